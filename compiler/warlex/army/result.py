"""An army, priced and checked in one snapshot. None means unknown."""

from dataclasses import asdict, dataclass, field

from pydantic import JsonValue

from warlex.army.findings import Finding
from warlex.army.formats.written import ListFormat
from warlex.army.mustering.settling import ArmyConditions
from warlex.store import Datasheet, Detachment, Rule, Snapshot, Weapon


@dataclass(frozen=True)
class Carried:
    """A weapon with its profiles, or other wargear."""

    name: str
    count: int
    weapons: tuple[Weapon, ...] = ()

    def to_dict(self) -> dict[str, JsonValue]:
        return {"name": self.name, "count": self.count, "weapon_ids": [weapon.id for weapon in self.weapons]}


@dataclass(frozen=True)
class ModelGroup:
    """Models that are alike, and what each of them carries."""

    name: str
    count: int
    wargear: tuple[Carried, ...]

    def to_dict(self) -> dict[str, JsonValue]:
        return {"name": self.name, "count": self.count, "wargear": [each.to_dict() for each in self.wargear]}


@dataclass(frozen=True)
class ArmyUnit:
    """One unit of the list. A leader and its bodyguard are two."""

    name: str
    datasheet: Datasheet | None
    line: int | None
    models: int | None
    model_groups: tuple[ModelGroup, ...]
    # All that the unit carries. Where that could not be shared out, its model groups have none of it.
    wargear: tuple[Carried, ...]
    wargear_checked: bool
    enhancement: str | None
    enhancement_id: str | None
    choices: tuple[str, ...]
    warlord: bool
    # Its bodyguard's name, and its place in the army's `units`.
    attached_to: str | None
    bodyguard_index: int | None
    points: int | None
    stated_points: int | None
    rules: tuple[Rule, ...] = field(repr=False)

    @property
    def datasheet_id(self) -> str | None:
        return self.datasheet.id if self.datasheet else None

    def to_dict(self) -> dict[str, JsonValue]:
        return {
            "name": self.name,
            "datasheet_id": self.datasheet_id,
            "line": self.line,
            "models": self.models,
            "model_groups": [group.to_dict() for group in self.model_groups],
            "wargear": [each.to_dict() for each in self.wargear],
            "wargear_checked": self.wargear_checked,
            "enhancement": self.enhancement,
            "enhancement_id": self.enhancement_id,
            "choices": list(self.choices),
            "warlord": self.warlord,
            "attached_to": self.attached_to,
            "bodyguard_index": self.bodyguard_index,
            "points": self.points,
            "stated_points": self.stated_points,
            "rules": [rule.id for rule in self.rules],
        }


@dataclass(frozen=True)
class Army:
    format: ListFormat
    snapshot: Snapshot
    title: str | None
    faction: str | None
    chapter: str | None
    detachments: tuple[Detachment, ...]
    force_disposition: str | None
    battle_size: str | None
    data_version: int | None
    stated_points: int | None
    units: tuple[ArmyUnit, ...]
    problems: tuple[Finding, ...]
    unchecked: tuple[Finding, ...]
    # What was assumed or matched loosely, and where the list's own prices differ.
    notes: tuple[Finding, ...]
    conditions: ArmyConditions = field(repr=False, compare=False)

    @property
    def points(self) -> int | None:
        """None if any unit has no price."""
        return None if any(unit.points is None for unit in self.units) else self.known_points

    @property
    def known_points(self) -> int:
        """What the units that have a price cost."""
        return sum(unit.points or 0 for unit in self.units)

    @property
    def legal(self) -> bool | None:
        return False if self.problems else None if self.unchecked else True

    def attached_to(self, bodyguard: ArmyUnit) -> tuple[ArmyUnit, ...]:
        """The leader and support units that have joined it."""
        joined = (unit for unit in self.units if unit.bodyguard_index is not None)
        return tuple(unit for unit in joined if self.units[unit.bodyguard_index or 0] is bodyguard)

    def to_dict(self) -> dict[str, JsonValue]:
        """What `warlex army --json` prints."""
        return {
            "format": self.format,
            "snapshot": self.snapshot.id,
            "title": self.title,
            "faction": self.faction,
            "chapter": self.chapter,
            "detachments": [detachment.name for detachment in self.detachments],
            "force_disposition": self.force_disposition,
            "battle_size": self.battle_size,
            "data_version": self.data_version,
            "points": self.points,
            "stated_points": self.stated_points,
            "units": [unit.to_dict() for unit in self.units],
            "problems": [asdict(finding) for finding in self.problems],
            "unchecked": [asdict(finding) for finding in self.unchecked],
            "notes": [asdict(finding) for finding in self.notes],
            "legal": self.legal,
        }

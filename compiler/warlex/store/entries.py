"""Datasheets, weapons, rules, detachments and parameters, linked to each other.

None means unknown, and an empty tuple that there are none. Each has its plain, frozen `record` too.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Literal, cast

from pydantic import JsonValue

from warlex.model import records
from warlex.model.base import Mode, Place, RuleKind, Status
from warlex.model.compiled import NameTags, Sentence
from warlex.model.ir import RuleIR
from warlex.model.names import Names
from warlex.model.values import CoreAbility, Dice, OtherWeaponAbility, WeaponAbility
from warlex.store import tables
from warlex.store.entry import Entry, Link
from warlex.store.lookup import Address, find

if TYPE_CHECKING:
    from warlex.store.snapshot import Faction


class Rule(Entry):
    """A rule of any kind. Its text, status, meaning and IR are those of its preferred wording."""

    _table = tables.RULES

    id: str
    kind: RuleKind
    mode: Mode
    name: str | None
    owner_id: str | None
    cp: int | None
    points: int | None
    category: str | None
    label: str | None
    number: str | None
    turn: str | None
    phase: str | None
    about: str | None
    flavour: str | None
    examples: tuple[str, ...]
    notes: tuple[str, ...]
    only_in: tuple[str, ...]
    external_ids: tuple[str, ...]

    @cached_property
    def record(self) -> records.RuleRecord:
        return cast("records.RuleRecord", self._record())

    @property
    def faction(self) -> Faction | None:
        """None for core rules and core stratagems."""
        return self._faction() if self._row["faction"] else None

    @cached_property
    def owner(self) -> Datasheet | Detachment | None:
        return cast("Datasheet | Detachment", self.snapshot.get(self.owner_id)) if self.owner_id else None

    @property
    def tags(self) -> NameTags:
        return NameTags.model_validate(self._row["tags"])

    @cached_property
    def weapons(self) -> tuple[Weapon, ...]:
        """The weapons that the rule brings, as some enhancements do."""
        return self._registry.select(Weapon, "parent = ?", self._row["key"])

    @cached_property
    def wordings(self) -> tuple[records.Wording, ...]:
        """Each way in which the sources word the rule, the preferred one first."""
        return cast("tuple[records.Wording, ...]", self._part("wordings"))

    @property
    def text(self) -> str:
        """Empty in a corpus that was compiled without text."""
        return self._summary[0]

    @property
    def status(self) -> Status:
        return self._summary[1]

    @property
    def meaning(self) -> str | None:
        return self._summary[2]

    @property
    def ir(self) -> RuleIR | None:
        """None for a rule that is kept only for reference."""
        return self.wordings[0].ir

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return self.wordings[0].sentences

    @property
    def items(self) -> tuple[Link[Weapon], ...]:
        """The weapons that the text names."""
        return self._linked(self.wordings[0].items)

    @cached_property
    def provenance(self) -> tuple[Place, ...]:
        return self.wordings[0].provenance

    @cached_property
    def address(self) -> Address:
        faction, owner = self._row["faction"] or "Core", self._row["owner"]
        return Address(
            self.id,
            "/".join(filter(None, (faction, owner, self.name))) if self.name else self.id,
            spellings=(self.name, self.name and " ".join([self.name, *self._row["tags"]["flags"]])),
            qualifiers=(faction, owner, self.mode, self.kind),
            minor=self.mode != "standard" or self.kind in ("faq", "erratum"),
        )

    @cached_property
    def _summary(self) -> tuple[str, Status, str | None]:
        """Read apart from the wordings, so that listing rules never loads their IR."""
        sql = "SELECT text, status, meaning FROM wordings WHERE parent = ? AND position = 0"
        text, status, meaning = self._registry.database.query(sql, self._row["key"])[0]
        return text, status, meaning


class RuleOwner(Entry):
    """A datasheet or a detachment: something of one faction that has rules of its own."""

    id: str
    name: str
    subfaction: str | None
    mode: Mode
    flavour: str | None
    external_ids: tuple[str, ...]

    @property
    def faction(self) -> Faction:
        return self._faction()

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """Its own rules, of every kind."""
        return self._registry.select(Rule, "owner_key = ?", self._row["key"])

    def rule(self, name: str) -> Rule:
        return find(name, [self.rules], "rule", self.name)

    @cached_property
    def address(self) -> Address:
        faction, legends = self._row["faction"], "Legends" if self._row.get("legends") else None
        return Address(
            self.id,
            f"{self.subfaction or faction}/{self.name}",
            spellings=(self.name,),
            qualifiers=(faction, self.subfaction, self.mode, legends),
            variant=self.subfaction is not None,
            minor=self.mode != "standard",
        )

    def _rules_of(self, kind: RuleKind) -> tuple[Rule, ...]:
        return tuple(rule for rule in self.rules if rule.kind == kind)


class Datasheet(RuleOwner):
    """A unit's datasheet."""

    _table = tables.DATASHEETS

    legends: bool | None
    role: str | None
    book: str | None
    # The kinds of rule that no source could show, so that their absence from `rules` proves nothing.
    unknown_rules: tuple[RuleKind, ...]

    @cached_property
    def record(self) -> records.DatasheetRecord:
        return cast("records.DatasheetRecord", self._record())

    @cached_property
    def models(self) -> tuple[records.ModelRecord, ...] | None:
        return cast("tuple[records.ModelRecord, ...] | None", self._part("models"))

    @cached_property
    def weapons(self) -> tuple[Weapon, ...] | None:
        """One for each profile."""
        if "weapons" in self._row["unknown"]:
            return None
        return self._registry.select(Weapon, "parent = ?", self._row["key"])

    @property
    def unknown_weapons(self) -> tuple[str, ...]:
        """Wargear that the sources name but give no profile for. If there is any, `weapons` is incomplete."""
        return tuple(self._row.get("unknown_weapons", ()))

    def weapon(self, name: str) -> Weapon:
        """One profile, by `Name`, `Name – profile` or `melee/Name`."""
        return find(name, [self.weapons or ()], "weapon", self.name)

    @cached_property
    def prices(self) -> tuple[records.Price, ...] | None:
        return cast("tuple[records.Price, ...] | None", self._part("prices"))

    @cached_property
    def keywords(self) -> tuple[records.Keyword, ...] | None:
        return cast("tuple[records.Keyword, ...] | None", self._part("keywords"))

    @cached_property
    def core_abilities(self) -> tuple[CoreAbility, ...] | None:
        abilities = self._row["core_abilities"]
        return None if abilities is None else tuple(map(CoreAbility.model_validate, abilities))

    @property
    def abilities(self) -> tuple[Rule, ...]:
        return self._rules_of("ability")

    @cached_property
    def army_rules(self) -> tuple[Link[Rule], ...] | None:
        return self._links("army_rules")

    @cached_property
    def leads(self) -> tuple[Link[Datasheet], ...] | None:
        return self._links("leads")

    @cached_property
    def supports(self) -> tuple[Link[Datasheet], ...] | None:
        return self._links("supports")

    @cached_property
    def led_by(self) -> tuple[Link[Datasheet], ...] | None:
        return self._links("led_by")

    @cached_property
    def stratagems(self) -> tuple[Link[Rule], ...] | None:
        """Those that the sources list for this datasheet. A missing one proves nothing."""
        return self._links("stratagems")

    @cached_property
    def enhancements(self) -> tuple[Link[Rule], ...] | None:
        return self._links("enhancements")

    @cached_property
    def detachment_rules(self) -> tuple[Link[Rule], ...] | None:
        return self._links("detachment_rules")

    @property
    def names(self) -> Names:
        """The names that its rules can use, which makes it a `context` for `parse_rule`."""
        return self._registry.scopes.datasheet(self.id)


class Detachment(RuleOwner):
    """A detachment, with its rules, enhancements and stratagems."""

    _table = tables.DETACHMENTS

    detachment_points: int | None
    chapter_points: dict[str, int]
    force_dispositions: tuple[str, ...]

    @cached_property
    def record(self) -> records.DetachmentRecord:
        return cast("records.DetachmentRecord", self._record())

    @property
    def detachment_rules(self) -> tuple[Rule, ...]:
        return self._rules_of("detachment_rule")

    @property
    def enhancements(self) -> tuple[Rule, ...]:
        return self._rules_of("enhancement")

    @property
    def stratagems(self) -> tuple[Rule, ...]:
        return self._rules_of("stratagem")


class Weapon(Entry):
    """One profile of a weapon. `printed` keeps each cell that is no number or dice, such as N/A."""

    _table = tables.WEAPONS

    id: str
    name: str
    profile: str | None
    kind: Literal["ranged", "melee"]
    range: int | None
    attacks: int | Dice | None
    skill: int | None
    strength: int | Dice | None
    ap: int | None
    damage: int | Dice | None
    printed: dict[str, str]

    @cached_property
    def record(self) -> records.WeaponRecord:
        return cast("records.WeaponRecord", self._record())

    @property
    def abilities(self) -> tuple[WeaponAbility | OtherWeaponAbility, ...]:
        return self.record.abilities

    @property
    def owner(self) -> Datasheet | Rule:
        """The datasheet that has the weapon, or the rule that brings it."""
        return cast("Datasheet | Rule", self._registry.find("key = ?", self._row["parent"]))

    @property
    def datasheet(self) -> Datasheet | None:
        return owner if isinstance(owner := self.owner, Datasheet) else None

    @property
    def full_name(self) -> str:
        return f"{self.name} – {self.profile}" if self.profile else self.name

    @cached_property
    def address(self) -> Address:
        return Address(self.id, self.full_name, (self.name, self.full_name), qualifiers=(self.kind,))


class Parameter(Entry):
    """A number or switch of the edition. `span` is the stretch of its rule's `wording` that gives it."""

    _table = tables.PARAMETERS

    name: str
    rule_id: str
    wording: int
    span: tuple[int, int]

    @cached_property
    def record(self) -> records.Parameter:
        return cast("records.Parameter", self._record())

    @property
    def value(self) -> JsonValue:
        return cast("JsonValue", self._row["value"])

    @property
    def rule(self) -> Rule:
        return cast("Rule", self.snapshot.get(self.rule_id))

    @property
    def address(self) -> Address:
        return Address(self.name, self.name, (self.name,))

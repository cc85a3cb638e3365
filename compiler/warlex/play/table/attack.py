"""One attack, as the facts about it see it."""

from dataclasses import dataclass, replace
from typing import Literal

from warlex.model.records import WeaponRecord
from warlex.model.values import WeaponAbility
from warlex.play.table.situation import Situation
from warlex.play.table.units import Model, Side, Unit
from warlex.play.truth import Truth, unknown

Critical = Literal["hit", "wound"]

# An engaged unit is at least this near in every edition.
_MELEE_REACH = 2


@dataclass(slots=True, eq=False)
class Attack:
    """One attack at one point of its sequence. It also stands for the weapon that it is made with."""

    weapon: WeaponRecord
    count: int
    attacking_model: Model
    target_model: Model
    situation: Situation
    # With the changes that are known so far. A random Strength is None.
    abilities: tuple[WeaponAbility, ...]
    strength: int | None
    toughness: int | None
    critical: frozenset[Critical] = frozenset()
    # Its damage is being inflicted as mortal wounds.
    mortal: bool = False
    # What rules add to the weapon's Range.
    extra_range: int = 0

    @property
    def side(self) -> Side:
        return "attacker"

    @property
    def target(self) -> Unit:
        return self.target_model.unit

    @property
    def phase(self) -> str:
        return "fight" if self.weapon.kind == "melee" else "shooting"

    def allocated_to(self, model: Model) -> "Attack":
        return self if model is self.target_model else replace(self, target_model=model)

    def has(self, name: str) -> bool:
        return name in [ability.name for ability in self.abilities]

    def within(self, inches: float) -> Truth:
        """Whether the two units are this near each other."""
        if self.situation.distance is not None:
            return self.situation.distance <= inches
        reach = _MELEE_REACH if self.weapon.kind == "melee" else self._range(self.situation.half_range)
        return True if reach is not None and reach <= inches else unknown("distance", f"{inches:g}")

    def within_half_range(self) -> Truth:
        half = self._range(halved=True)
        if self.situation.half_range or half is None or self.situation.distance is None:
            return self.situation.half_range or unknown("half_range")
        return self.situation.distance <= half

    def _range(self, halved: bool) -> float | None:
        if self.weapon.range is None:
            return None
        return (self.weapon.range + self.extra_range) / (2 if halved else 1)

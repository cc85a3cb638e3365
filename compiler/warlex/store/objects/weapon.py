"""A weapon profile."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Literal, cast

from warlex.model import records
from warlex.model.values import Dice, OtherWeaponAbility, WeaponAbility
from warlex.store import tables
from warlex.store.lookup import Address
from warlex.store.objects.entry import Entry

if TYPE_CHECKING:
    from warlex.store.objects.owners import Datasheet
    from warlex.store.objects.rule import Rule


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

    @cached_property
    def owner(self) -> Datasheet | Rule:
        """The datasheet that has the weapon, or the rule that brings it."""
        return cast("Datasheet | Rule", self._registry.find("key = ?", self._row["parent"]))

    @property
    def datasheet(self) -> Datasheet | None:
        owner = self.owner
        return cast("Datasheet", owner) if owner._table is tables.DATASHEETS else None

    @property
    def full_name(self) -> str:
        return f"{self.name} – {self.profile}" if self.profile else self.name

    @cached_property
    def address(self) -> Address:
        return Address(self.id, self.full_name, (self.name, self.full_name), qualifiers=(self.kind,))

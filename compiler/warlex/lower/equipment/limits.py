"""Lowers limits.lark."""

from typing import Literal, NamedTuple

from warlex.lower.equipment._names import Name
from warlex.lower.equipment.options import WeaponType
from warlex.lower.forest import amend, require
from warlex.model.ir.base import Node
from warlex.model.ir.equipment.wargear import (
    Irreplaceable,
    Item,
    ItemLimit,
    NotTogether,
    OnePerModel,
    PerModels,
    UnitSize,
    WeaponLimit,
    WeaponProviso,
)
from warlex.model.values import WeaponAbility

Limits = tuple[Node, ...]


class LargerUnit(NamedTuple):
    size: UnitSize
    most: int


def more_limits(first: Limits, second: Limits) -> Limits:
    return first + second


def irreplaceable(items: tuple[Item, ...] = ()) -> Limits:
    # "These models’ chainswords" is one apiece.
    return (Irreplaceable(items=tuple(item.but(count=item.count or 1) for item in items)),)


def irreplaceable_item(item: Item) -> Limits:
    return irreplaceable((item,))


def barring(limits: Limits) -> Limits:
    return tuple(map(amend, limits))


def one_per_model(others: Limits | None = None) -> Limits:
    return (OnePerModel(), *(others or ()))


def no_duplicates() -> Limits:
    return most_taken(1, "model")


def once_each_in_unit() -> Limits:
    return most_taken(1, "unit")


def most_taken(most: int, per: Literal["model", "unit"]) -> Limits:
    return (ItemLimit(most=most, per=per),)


def most_per_models(most: int, models: int) -> Limits:
    return (ItemLimit(most=most, per="unit", every=PerModels(count=models)),)


def most_in_unit(most: int, larger: LargerUnit | None) -> Limits:
    size, then_most = larger or (None, None)
    return (ItemLimit(most=most, per="unit", unless=size, then_most=then_most),)


def larger_unit(size: UnitSize, most: int) -> LargerUnit:
    return LargerUnit(size, most)


def two() -> int:
    return 2


def weapon_proviso(count: int, type: WeaponType, ability: WeaponAbility) -> Limits:
    return (WeaponProviso(count=count, type=type, ability=ability),)


def ability_limit(most: int, ability: WeaponAbility) -> Limits:
    return (WeaponLimit(most=most, ability=ability),)


def weapon_limit(most: int, type: WeaponType) -> WeaponLimit:
    return WeaponLimit(most=most, type=type)


def item_limit(most: int, name: Name) -> ItemLimit:
    return ItemLimit(most=most, per="model", item=Item(name=name.text if most == 1 else name.one, count=1))


def forbidden(*items: Item) -> Limits:
    plain = all(item == Item(name=item.name, count=1) for item in items)
    require(plain, "a ban on an item cannot have a number")
    return tuple(ItemLimit(most=0, per="model", item=item) for item in items)


def not_together(*items: Item) -> Limits:
    return (NotTogether(items=items),)

"""Lowers common.lark: numbers, dice, weapon abilities and core abilities."""

from typing import TypeVar

from warlex.lower.forest import require
from warlex.model.values import (
    CoreAbility,
    CoreAbilityName,
    Dice,
    TargetKeywords,
    WeaponAbility,
    WeaponAbilityName,
)

T = TypeVar("T")


def word(name: str) -> str:
    """A word of a closed set, named by the alias."""
    return name


def yes() -> bool:
    return True


def items(*children: T) -> tuple[T, ...]:
    return children


def dice_plus(dice: Dice, bonus: int) -> Dice:
    return Dice(count=dice.count, sides=dice.sides, bonus=bonus)


def roll_needed(number: int) -> int:
    require(1 <= number <= 20, "the result of a roll must be from 1 to 20")
    return number


def weapon_rule(name: WeaponAbilityName, value: int | Dice | None = None) -> WeaponAbility:
    return WeaponAbility(name=name, value=value)


def anti(against: TargetKeywords, value: int) -> WeaponAbility:
    return WeaponAbility(name="anti", value=value, against=against)


def only_against(ability: WeaponAbility, against: TargetKeywords) -> WeaponAbility:
    require(ability.against is None, "the ability has two sets of targets")
    return ability.model_copy(update={"against": against})


def target_keywords(negated: bool | None, *keywords: str) -> TargetKeywords:
    return TargetKeywords(keywords=keywords, negated=bool(negated))


def core_rule(name: CoreAbilityName, value: int | Dice | None = None) -> CoreAbility:
    return CoreAbility(name=name, value=value)

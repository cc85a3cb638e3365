"""Lowers terms.lark."""

from warlex.lower.forest import require
from warlex.lower.parameters.conditions import Conditions, condition, settled
from warlex.model.values import Dice

_MOST_SIDES = 20


def numbered(_step: int, topic: str) -> str:
    return topic


def pointer(_chapter: int, _section: int) -> Conditions:
    return settled()


def any_of(*names: str) -> tuple[str, ...]:
    return tuple(sorted(set(names)))


def results_between(least: int, most: int) -> tuple[int, ...]:
    require(1 <= least <= most <= _MOST_SIDES, "those are no results of a roll")
    return tuple(range(least, most + 1))


def results_up_to(most: int) -> tuple[int, ...]:
    return results_between(1, most)


def negative(number: int) -> int:
    return -number


def several_dice(count: int, dice: Dice) -> Dice:
    return Dice(count=count * dice.count, sides=dice.sides)


def reach_upwards_first(vertical: int, horizontal: int) -> Conditions:
    return condition("reach", horizontal, vertical)

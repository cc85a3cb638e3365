"""Lowers conditions.lark."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from warlex.model.values import Dice

# What the grammar's rules give: a word, a number, dice, conditions, or several of those.
Value: TypeAlias = "str | int | Dice | Conditions | tuple[Value, ...] | None"


class Condition(NamedTuple):
    """Something that must be so for a claim to hold."""

    kind: str
    values: tuple[Any, ...] = ()


Conditions = frozenset[Condition]


def part(children: Sequence[Value]) -> tuple[tuple[Value, ...], Conditions]:
    """The children that are plain values, and the conditions that the others bring."""
    values = tuple(child for child in children if child is not None and not isinstance(child, frozenset))
    return values, frozenset().union(*(child for child in children if isinstance(child, frozenset)))


def condition(kind: str, *children: Value) -> Conditions:
    values, others = part(children)
    return others | {Condition(kind, values)}


def settled() -> Conditions:
    return frozenset()


def whatever(_ignored: Value) -> Conditions:
    return settled()


def together(*children: Conditions | None) -> Conditions:
    return part(children)[1]

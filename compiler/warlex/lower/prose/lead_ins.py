"""Lowers lead_ins.lark."""

from typing import Any

from warlex.lower.forest import require
from warlex.lower.prose._shared import Effects, Passages
from warlex.lower.prose.conditions import all_of, any_of
from warlex.lower.syntax import (
    Clause,
    Group,
    Named,
    Select,
    walk,
)


def areas_within(area: Any, passages: Passages) -> Clause:
    """The lead-in adds nothing, so long as each item names the same area."""
    require(isinstance(area, Named), "that area has no name")
    for passage in passages:
        names = {getattr(node, "name", getattr(node, "named_range", None)) for node in walk(passage)}
        require(area.name in names, "an item is about another area")
    return Clause(items=passages)


def all_true(conditions: tuple[Any, ...]) -> Any:
    return all_of(*conditions)


def any_true(conditions: tuple[Any, ...]) -> Any:
    return any_of(*conditions)


def select_either(*abilities: Any) -> Effects:
    return (Select(selected=Group(conjunction="or", members=abilities)),)

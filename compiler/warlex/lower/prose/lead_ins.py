"""Lowers lead_ins.lark."""

from typing import Any

from warlex.lower.forest import require
from warlex.lower.prose._shared import Effects, Passages
from warlex.lower.prose.conditions import all_of, any_of
from warlex.lower.syntax import (
    Clause,
    Compare,
    Count,
    Group,
    Half,
    Named,
    Phrase,
    Relation,
    Role,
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


def controls_half(markers: Any) -> Compare:
    require(isinstance(markers, Phrase) and markers.noun == "objective_marker", "that is not controlled")
    markers = markers.but(quantifier="all", bare=False)
    yours = markers.but(
        filters=(*markers.filters, Relation(relation="controlled_by", object=Role(role="your_army")))
    )
    return Compare(left=Count(things=yours), comparison="at_least", right=Half(amount=Count(things=markers)))


def select_either(*abilities: Any) -> Effects:
    return (Select(selected=Group(conjunction="or", members=abilities)),)

"""Lowers lead_ins.lark."""

from warlex.lower.forest import MisfitError, require
from warlex.lower.prose._shared import Effects, Passages
from warlex.lower.syntax import (
    Called,
    Clause,
    Group,
    Named,
    Select,
    Thing,
    Within,
    walk,
)


def areas_within(area: Thing, passages: Passages) -> Clause:
    """The lead-in adds nothing, so long as each item names the same area."""
    if not isinstance(area, Named):
        raise MisfitError("that area has no name")
    for passage in passages:
        names = {node.name for node in walk(passage) if isinstance(node, Named | Called)}
        names |= {node.named_range or "" for node in walk(passage) if isinstance(node, Within)}
        require(area.name in names, "an item is about another area")
    return Clause(items=passages)


def select_either(*abilities: Thing) -> Effects:
    return (Select(selected=Group(conjunction="or", members=abilities)),)

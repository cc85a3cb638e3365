"""Lowers variables.lark."""

from warlex.lower.forest import amend, require
from warlex.lower.syntax import (
    Amount,
    Clause,
    Distance,
    FromTable,
    Heal,
    ModifyCharacteristic,
    ModifyRoll,
    MortalWounds,
    Roll,
    Spent,
    Timing,
    walk,
)
from warlex.model.ir.base import SomeTree, map_children
from warlex.model.values import Dice


class _Unknown(FromTable):
    """ "X", until the words that say what it is take its place. Binding refuses one that is left."""


def unknown() -> FromTable:
    return _Unknown()


def with_x(clause: Clause, value: Amount) -> Clause:
    places = sum(isinstance(node, _Unknown) for node in walk(clause))
    require(places, "there is no X before ‘where X is’")
    fresh = isinstance(value, Dice | Roll) or any(isinstance(node, Dice) for node in walk(value))
    require(places == 1 or not fresh, "one roll of the dice would give several changes")
    return amend(_filled(clause, value))


def _filled(node: SomeTree, value: Amount) -> SomeTree:
    if isinstance(node, ModifyCharacteristic | ModifyRoll | MortalWounds | Heal):
        return amend(node, amount=value) if isinstance(node.amount, _Unknown) else node
    if isinstance(node, Distance) and isinstance(node.up_to, _Unknown):
        return amend(node, up_to=value)
    return map_children(node, lambda child: _filled(child, value))


def spent_in(resource: str, during: Timing) -> Spent:
    require(during == Timing(period="use", which="current"), "only what this use has spent is counted")
    return Spent(resource=resource)

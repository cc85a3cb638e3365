"""Lowers rulings.lark."""

from typing import Any

from warlex.lower.forest import amend, require
from warlex.lower.prose._shared import Bounds, Effects
from warlex.lower.prose.orders import change
from warlex.lower.prose.traits import cost_bonus
from warlex.lower.syntax import (
    Anaphor,
    Characteristic,
    Holds,
    Keyword,
    NoBar,
    NotCumulative,
    Relation,
    Require,
    Role,
    Roll,
    RollCounts,
)


def being_no_bar(cause: Any, subject: Any, condition: Any) -> Effects:
    return (NoBar(cause=cause, subject=subject, condition=condition),)


def use_costs(operation: Any, amount: Any) -> Effects:
    return (cost_bonus(operation, amount)[0].but(subject=Role(role="that_use")),)


def roll_scores(roll: Roll, kind: str) -> Effects:
    require(roll.types == (kind,) and (roll.lowest or roll.successful), "that roll does not score that")
    return (RollCounts(roll=roll, outcome="critical"),)


def scored_on(kind: str, roll: Roll) -> Effects:
    return roll_scores(roll, kind)


def roll_required(roll: Roll) -> Effects:
    require(roll.types == ("hit",) and roll.lowest, "that roll scores no hit")
    return (RollCounts(roll=roll, outcome="success", only=True),)


def roll_counts(outcome: Any, roll: Roll) -> Effects:
    return (RollCounts(roll=roll, outcome=outcome),)


def not_cumulative(negative: bool | None = None, roll: Roll | None = None) -> Effects:
    return (NotCumulative(negative_only=bool(negative)),)


def rather_than(effects: Effects, usual: int) -> Effects:
    require(isinstance(effects[0], RollCounts), "that needs no result")
    return (amend(effects[0], instead_of=usual),)


def demise_is_certain() -> Effects:
    return roll_counts("success", Roll(types=("deadly_demise",)))


def recounted(changed: tuple[Characteristic, ...]) -> Effects:
    require([part.characteristic for part in changed] == ["starting_strength"], "that is not counted")
    return change("recount", None, changed, None)


def required(condition: Any) -> Effects:
    return (Require(condition=condition),)


def room_required() -> Effects:
    transport: Any = Anaphor(pointer="that", filters=(Keyword(keyword="TRANSPORT"),))
    unit: Any = Anaphor(pointer="your", noun="unit")
    return required(Holds(subject=transport, predicate=Relation(relation="with_room_for", object=unit)))


def is_changed(changed: tuple[Any, ...], operation: Any, amount: Any, bounds: Bounds | None) -> Effects:
    return change(operation, amount, changed, bounds)


def costs_less(amount: int) -> Effects:
    return use_costs("subtract", amount)

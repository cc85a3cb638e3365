"""Lowers tallies.lark."""

from typing import Literal

from warlex.lower.forest import require
from warlex.lower.prose._shared import GAP, Bound, Effects
from warlex.lower.prose.conditions import compared
from warlex.lower.syntax import (
    AddPoints,
    Amount,
    Anaphor,
    Called,
    ChangeTally,
    Count,
    Half,
    Keyword,
    Phrase,
    State,
    Tally,
    Thing,
    Unique,
    While,
    noun_in,
    pointer_to,
)


def tally_of(name: str) -> Tally:
    return Tally(name=name)


def goal_of(name: str) -> Tally:
    return Tally(name=name, goal=True)


def set_tally(tally: Tally, amount: Amount) -> Effects:
    return (ChangeTally(tally=tally, operation="set", amount=amount),)


def add_to_tally(amount: Amount, tally: Tally) -> Effects:
    return (ChangeTally(tally=tally, operation="add", amount=amount),)


def set_to_half(tally: Tally, things: Thing, rounding: Literal["up", "down"] | None) -> Effects:
    return set_tally(tally, Half(amount=Count(things=things), rounding=rounding))


def once_reached(tally: Tally, bound: Bound) -> While:
    """A tally only rises, so what it has once reached it stays at."""
    test = compared(tally, bound)
    require(test.comparison in ("at_least", "greater_than"), "a tally can pass that number again")
    return While(condition=test)


def listed_keywords(*keywords: str) -> tuple[Keyword, ...]:
    return tuple(Keyword(keyword=keyword) for keyword in keywords)


def pay_for_it(unit: Thing) -> Effects:
    require(noun_in(unit) in ("unit", "model"), "only units and models have a points cost")
    require(not (isinstance(unit, Anaphor) and unit.plural), "each unit has a price of its own")
    return (AddPoints(subject=unit),)


def pay_for_each() -> Effects:
    """It follows "each unit has…", which speaks of one at a time."""
    return pay_for_it(pointer_to("unit"))


def is_unique() -> Effects:
    return (Unique(things=GAP),)


def relevant_ability(name: str) -> Phrase:
    return Phrase(
        noun="ability", quantifier="the", filters=(State(state="relevant"), Called(name=name)), owned=True
    )

"""Lowers conditions.lark."""

from typing import Any

from warlex.lower.forest import amend, require
from warlex.lower.prose._fit import fits
from warlex.lower.syntax import (
    AllOf,
    Anaphor,
    AnyOf,
    Compare,
    Count,
    During,
    Exists,
    Holds,
    Is,
    Not,
    Phrase,
    Relation,
    Role,
    Roll,
    State,
    Timing,
)
from warlex.model.ir.vocabulary import LOWER_IS_BETTER
from warlex.parser.words import Word

# What "it" may be, where the predicate does not suit a unit.
_OTHER_NOUNS = ("attack", "objective_marker", "weapon")


def any_of(*conditions: Any) -> Any:
    return _combined(AnyOf, conditions)


def all_of(*conditions: Any) -> Any:
    return _combined(AllOf, conditions)


def _combined(kind: type[AnyOf | AllOf], conditions: tuple[Any, ...]) -> Any:
    parts = tuple(part for c in conditions for part in (c.conditions if isinstance(c, kind) else (c,)))
    return parts[0] if len(parts) == 1 else kind(conditions=parts)


def negated(condition: Any) -> Not:
    return Not(condition=condition)


def holds(subject: Any, predicate: Any) -> Holds:
    if isinstance(subject, Anaphor) and subject.pointer == "it":
        sort: Any = predicate.thing if isinstance(predicate, Is) else None
        if State(state="eligible") in getattr(sort, "filters", ()):
            # What must be an eligible target is the thing aimed at, not the subject.
            subject = subject.but(pointer="that", noun="unit")
        else:
            subject = subject.but(
                noun=noun_wanted(predicate) or (sort.noun if isinstance(sort, Phrase) else None)
            )
    noun = getattr(subject, "noun", None)
    if noun and not isinstance(subject, Roll) and subject.kind != "named":
        require(fits(noun, predicate), "that cannot be said of such a thing")
    return Holds(subject=subject, predicate=predicate)


def roll_is(outcome: Any, roll: Any) -> Holds:
    return holds(roll, State(state=outcome))


def noun_wanted(predicate: Any) -> Any:
    """The sort of thing that a predicate must be about, or None for a unit or model."""
    inner = predicate.condition if isinstance(predicate, Not) else predicate
    if isinstance(inner, Is):
        noun = getattr(inner.thing, "noun", None)
        return noun if noun in _OTHER_NOUNS else None
    return None if fits("unit", predicate) else next((n for n in _OTHER_NOUNS if fits(n, predicate)), None)


def compare_to_bound(left: Any, bound: Compare, *, words: list[Word]) -> Compare:
    return compared(left, bound, words)


def compared(left: Any, bound: Compare, words: list[Word]) -> Compare:
    """ "16+" is at least 16, but a Save of 3+ is just that."""
    written_so = getattr(left, "characteristic", None) in LOWER_IS_BETTER
    plus = any(word.text == "+" and bound.span and word.end == bound.span[1] for word in words)
    if plus and bound.comparison == "equal_to" and not written_so:
        return amend(bound, left=left, comparison="at_least")
    return amend(bound, left=left)


def bounded(comparison: Any, right: Any) -> Compare:
    """The left side is filled in by the phrase that takes the bound."""
    return Compare(left=0, comparison=comparison, right=right)


def minus(number: int) -> int:
    return -number


def exists(things: Any) -> Exists:
    return Exists(things=things)


def during(timings: tuple[Timing, ...]) -> Any:
    return any_of(*(During(timing=timing) for timing in timings))


def not_during(timings: tuple[Timing, ...]) -> Not:
    return negated(during(timings))


def you_have(resource: Any) -> Holds:
    return Holds(subject=Role(role="you"), predicate=Relation(relation="having", object=resource))


def holds_either(subject: Any, first: Any, second: Any) -> Holds:
    return holds(subject, any_of(first, second))


def outnumber(more: Any, fewer: Any) -> Compare:
    """In "more enemy models than friendly models within 6" of it", both are within 6" of it."""
    shared = fewer.filters[len(fewer.filters) - fewer.modifiers :]
    counted = more.but(quantifier="all", filters=more.filters + shared, modifiers=len(shared))
    return Compare(
        left=Count(things=counted), comparison="greater_than", right=Count(things=fewer.but(bare=False))
    )

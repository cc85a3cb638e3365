"""Conditions: `all`, `any` and `not` over facts, and the algebra that keeps them short."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated, TypeAlias

from pydantic import ConfigDict, Field

from warlex.modifiers.facts import FactName, Measure, Who
from warlex.text.memory import remembered


class _Closed:
    __pydantic_config__ = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class Fact(_Closed):
    """One fact about the attack, the player or a unit."""

    fact: FactName
    of: Who | None = None
    value: int | str | None = None
    # For `at_least`, the number that is meant.
    stat: Measure | None = None
    # What the `other` model must be like.
    which: Condition | None = None
    # For a distance or an area, the unit must be wholly within it.
    wholly: bool = False


@dataclass(frozen=True)
class Every(_Closed):
    """All of these hold. With none, it is always true."""

    all: tuple[Condition, ...]


@dataclass(frozen=True)
class Some(_Closed):
    """At least one of these holds."""

    any: tuple[Condition, ...]


@dataclass(frozen=True)
class Negation(_Closed):
    """This does not hold. With `or_unknown`, it is enough that it is not known to hold."""

    negated: Annotated[Condition, Field(alias="not")]
    or_unknown: bool = False


@dataclass(frozen=True)
class Gap(_Closed):
    """A condition that the facts cannot express, and why. It is only ever found in an omission."""

    gap: str
    of: Who | None = None
    span: tuple[int, int] | None = None


Condition: TypeAlias = Fact | Every | Some | Negation | Gap
# While a condition is being built, it may be known to be true or false.
Formula: TypeAlias = Condition | bool

ALWAYS = Every(())
NEVER = Some(())


def every(parts: Iterable[Formula]) -> Formula:
    found: dict[Condition, None] = {}
    for part in parts:
        if part is False:
            return False
        found.update(dict.fromkeys(conjuncts(part)))
    return Every(tuple(found)) if len(found) > 1 else next(iter(found), True)


def some(parts: Iterable[Formula]) -> Formula:
    found: dict[Condition, None] = {}
    for part in parts:
        if part is True:
            return True
        if part is not False:
            found.update(dict.fromkeys(part.any if isinstance(part, Some) else (part,)))
    return Some(tuple(found)) if len(found) > 1 else next(iter(found), False)


def negated(formula: Formula, *, or_unknown: bool = False) -> Formula:
    if isinstance(formula, bool):
        return not formula
    if isinstance(formula, Negation) and not (or_unknown or formula.or_unknown):
        return formula.negated
    return Negation(formula, or_unknown)


def conjuncts(formula: Formula) -> tuple[Condition, ...]:
    """The conditions that must all hold."""
    if isinstance(formula, bool):
        return () if formula else (NEVER,)
    return formula.all if isinstance(formula, Every) else (formula,)


def as_condition(formula: Formula) -> Condition:
    return formula if not isinstance(formula, bool) else ALWAYS if formula else NEVER


def atoms(formula: Formula) -> Iterator[Fact | Gap]:
    """The facts and gaps in a formula, those of a `which` included."""
    match formula:
        case Every(parts) | Some(parts):
            for part in parts:
                yield from atoms(part)
        case Negation(inner):
            yield from atoms(inner)
        case Fact() | Gap():
            yield formula
            if isinstance(formula, Fact) and formula.which:
                yield from atoms(formula.which)


def gaps(formula: Formula) -> list[Gap]:
    return [atom for atom in atoms(formula) if isinstance(atom, Gap)]


def rewritten(formula: Formula, change: Callable[[Fact | Gap, bool], Formula], sign: bool = True) -> Formula:
    """The formula with each atom changed. `change` is also given the value that helps the formula to hold."""
    match formula:
        case Every(parts):
            return every(rewritten(part, change, sign) for part in parts)
        case Some(parts):
            return some(rewritten(part, change, sign) for part in parts)
        case Negation(inner, or_unknown):
            return negated(rewritten(inner, change, not sign), or_unknown=or_unknown)
        case Fact() | Gap():
            return change(formula, sign)
    return formula


def keeping(formula: Formula, names: Iterable[FactName]) -> Formula:
    """What the formula demands of these facts alone, with all else granted."""
    kept = set(names)
    return rewritten(
        formula, lambda atom, sign: atom if isinstance(atom, Fact) and atom.fact in kept else sign
    )


@remembered(1 << 12)
def simplified(formula: Formula) -> Formula:
    """An equivalent formula, without the parts that its other parts settle."""
    while (shorter := _given(formula, {})) != formula:
        formula = shorter
    return formula


def _given(formula: Formula, known: dict[Formula, bool]) -> Formula:
    if formula in known:
        return known[formula]
    match formula:
        case Negation(inner, or_unknown):
            return negated(_given(inner, known), or_unknown=or_unknown)
        case Every(parts):
            return every(_among_each_other(parts, known, True))
        case Some(parts):
            lists = [conjuncts(part) for part in parts]
            if (
                shared := [each for each in lists[0] if all(each in other for other in lists)]
                if lists
                else []
            ):
                rests = (every(each for each in part if each not in shared) for part in lists)
                return _given(every((*shared, some(rests))), known)
            needed = (p for p, own in zip(parts, lists, strict=True) if not any({*o} < {*own} for o in lists))
            return some(_among_each_other(tuple(needed), known, False))
    return formula


def _among_each_other(parts: tuple[Condition, ...], known: dict[Formula, bool], value: bool) -> list[Formula]:
    """A part of an `all` matters only if the others are true, and one of an `any` only if they are false."""
    done: list[Formula] = list(parts)
    for index in reversed(range(len(done))):
        assumed = dict(known)
        for other in (*done[:index], *done[index + 1 :]):
            _assume(other, value, assumed)
        done[index] = _given(done[index], assumed)
    return done


def _assume(formula: Formula, value: bool, known: dict[Formula, bool]) -> None:
    if isinstance(formula, bool) or formula in known:
        return
    known[formula] = value
    follows: Iterable[tuple[Formula, bool]] = ()
    match formula, value:
        case Negation(inner, False), _:
            follows = ((inner, not value),)
        case (Every(parts), True) | (Some(parts), False):
            follows = ((part, value) for part in parts)
        case Fact("melee"), _:
            follows = ((Fact("ranged"), not value),)
        case Fact("ranged"), True:
            follows = ((Fact("melee"), False),)
        case Fact("ranged"), False:
            follows = ((Fact("melee"), True), (Fact("shooting_phase"), False))
        case Fact("shooting_phase"), True:
            follows = ((Fact("ranged"), True),)
        case Fact("bearer") as fact, True:
            follows = ((replace(fact, fact="bearers_unit"), True),)
        case Fact("bearers_unit") as fact, False:
            follows = ((replace(fact, fact="bearer"), False),)
        case Fact("model_keyword") as fact, True:
            follows = ((replace(fact, fact="keyword"), True),)
    for each, truth in follows:
        _assume(each, truth, known)

"""Lowers mustering.lark."""

from typing import Literal

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import Determiner, Effects
from warlex.lower.prose.conditions import any_of
from warlex.lower.prose.nouns import determined
from warlex.lower.prose.traits import grant
from warlex.lower.syntax import (
    Act,
    Action,
    Anaphor,
    Clause,
    Condition,
    Group,
    LimitAbove,
    LimitBelow,
    Named,
    Phrase,
    PointsLimit,
    Ref,
    Role,
    Select,
    Sentence,
    State,
    Thing,
    noun_in,
)
from warlex.model.ir.armies import ByBattleSize, ExclusiveTag, OneChapter, SelectionLimit

# A battle size, its number, and what the number counts.
Row = tuple[str, int, str | None]
Table = tuple[ByBattleSize, frozenset[str]]


def tag_name(*parts: str) -> str:
    require(all(part.isupper() for part in parts), "a tag is in capitals")
    return " ".join(parts)


def exclusive_tag(tag: str, barred: str) -> Sentence:
    require(tag == barred, "the two tags differ")
    return (Clause(effects=(ExclusiveTag(tag=tag),)),)


def one_chapter(chapter: str, among: str) -> Sentence:
    return (Clause(effects=(OneChapter(chapter=chapter, among=among),)),)


def army_faction() -> Named:
    return Named(name="army faction")


def points_limit(units: Thing, points: int | ByBattleSize) -> Effects:
    described = isinstance(units, Phrase | Anaphor | Ref | Named)
    require(
        described and noun_in(units) in ("unit", "model", None), "only units and models have a points cost"
    )
    return (PointsLimit(units=units, points=points),)


def points_by_size(units: Thing, table: Table) -> Effects:
    require(table[1] <= {"points"}, "the table is not of points")
    return points_limit(units, table[0])


def selection_limit(counted: Phrase | None, table: Table) -> Effects:
    limit = SelectionLimit(most=table[0])
    require(table[1] <= {counted.noun if counted else None}, "the table counts something else")
    return (LimitAbove(noun=counted.noun, limit=limit) if counted and counted.noun else limit,)


def size_row(
    size: Literal["incursion", "strike_force", "onslaught"],
    cell: tuple[int, Literal["unit", "model", "points"] | None],
) -> Row:
    return size, *cell


def size_table(*rows: Row) -> Table:
    require(sorted(size for size, _, _ in rows) == sorted(ByBattleSize.DEFAULTS), "a battle size is missing")
    numbers = {size: number for size, number, _ in rows}
    return ByBattleSize(
        incursion=numbers["incursion"], strike_force=numbers["strike_force"], onslaught=numbers["onslaught"]
    ), frozenset(measure for _, _, measure in rows if measure)


def select_several(things: Phrase | Group) -> Effects:
    if not isinstance(things, Phrase) or not things.plural:
        raise MisfitError("‘a number of’ needs a plural")
    return Select(selected=things.but(quantifier="any_number")), LimitBelow(noun=things.noun)


def select_to_gain(things: Thing, granted: Thing) -> Effects:
    if not isinstance(things, Phrase) or things.noun not in ("unit", "model"):
        raise MisfitError("only units and models can be selected to gain something")
    chosen = Anaphor(pointer="that", noun=things.noun, plural=things.plural, selected=True)
    return Select(selected=things), *(gain.but(subject=chosen) for gain in grant(granted, None, None))


def include_each(size: Determiner, noun: Phrase, names: tuple[Condition, ...]) -> Effects:
    return tuple(_inclusion(determined(size, noun.but(filters=(name,)))) for name in names)


def include_listed(units: Phrase, names: tuple[Condition, ...]) -> Effects:
    require(units.plural and units.noun in ("unit", "model"), "an army includes no such things")
    return (_inclusion(amend(units, quantifier="all", bare=True, filters=(*units.filters, any_of(*names)))),)


def _inclusion(units: Phrase) -> Act:
    action = Action(verb="include", object=units.but(filters=(*units.filters, State(state="friendly"))))
    return Act(subject=Role(role="you"), modality="must", action=action)

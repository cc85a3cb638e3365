"""Lowers mustering.lark."""

from typing import Literal

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import FRIENDLY, GAP, Determiner, Effects, NameList
from warlex.lower.prose.nouns import determined
from warlex.lower.prose.traits import grant
from warlex.lower.syntax import (
    Act,
    Action,
    Amount,
    Anaphor,
    Clause,
    Condition,
    Did,
    Exempt,
    Grant,
    Group,
    IfDone,
    Involving,
    LimitAbove,
    LimitBelow,
    LostIfEmpty,
    Manner,
    May,
    Modifier,
    Named,
    Not,
    Phrase,
    PointsLimit,
    RaiseLimit,
    Ref,
    Relation,
    Role,
    Select,
    Sentence,
    State,
    Thing,
    UnitLimit,
    noun_in,
)
from warlex.model.ir.armies import ByBattleSize, ExclusiveTag, FactionBan, SelectionLimit, SkipStep
from warlex.model.ir.holes import Hole
from warlex.model.ir.vocabulary import StepName
from warlex.parser.words import Word

# A battle size, its number, and what the number counts.
Row = tuple[str, int, str | None]
Table = tuple[ByBattleSize | Hole, frozenset[str]]

_FACTION_KEYWORDS = Role(role="its_faction_keywords")
_INCLUDED_IN_THIS_WAY = Did(action=Action(verb="be_included", details=(Manner(manner="in_this_way"),)))


def tag_name(*parts: str) -> str:
    require(all(part.isupper() for part in parts), "a tag is in capitals")
    return " ".join(parts)


def exclusive_tag(tag: str, barred: str) -> Sentence:
    require(tag == barred, "the two tags differ")
    return (Clause(effects=(ExclusiveTag(tag=tag),)),)


def army_faction() -> Named:
    return Named(name="army faction")


def having_the_army_faction() -> Relation:
    return Relation(relation="having", object=army_faction())


def points_limit(units: Thing, points: int | ByBattleSize | Hole) -> Effects:
    described = isinstance(units, Phrase | Anaphor | Ref | Named)
    require(
        described and noun_in(units) in ("unit", "model", None), "only units and models have a points cost"
    )
    return (PointsLimit(units=units, points=points),)


def points_by_size(units: Thing, table: Table) -> Effects:
    require(table[1] <= {"points"}, "the table is not of points")
    return points_limit(units, table[0])


def _missing_table() -> Table:
    return Hole(missing="table", depends_on="battle_size"), frozenset()


def points_unknown(units: Thing, *, words: list[Word]) -> Effects:
    by_size = any(word.text == "size" for word in words)
    return points_limit(units, _missing_table()[0] if by_size else Hole(missing="table"))


def selection_limit(counted: Phrase | None, table: Table | None) -> Effects:
    table = table or _missing_table()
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


def _inclusion(units: Phrase) -> Act:
    action = Action(verb="include", object=units.but(filters=(*units.filters, State(state="friendly"))))
    return Act(subject=Role(role="you"), modality="must", action=action)


def faction_bans(factions: NameList) -> Effects:
    return tuple(FactionBan(keyword=keyword) for keyword in factions.names)


def skip_step(step: StepName) -> Effects:
    return (SkipStep(step=step),)


def _counted(things: Thing) -> Phrase:
    """A limit is on the army's own things, whether or not it says so."""
    if not isinstance(things, Phrase) or things.noun not in ("unit", "model", "enhancement"):
        raise MisfitError("an army includes no such things")
    return things.but(filters=tuple(part for part in things.filters if part != FRIENDLY))


def most_units(units: Thing, most: Amount | ByBattleSize) -> Effects:
    return (UnitLimit(units=_counted(units), most=most),)


def no_more_units(units: Thing, most: Amount) -> Effects:
    admitted = isinstance(units, Phrase) and {FRIENDLY, _INCLUDED_IN_THIS_WAY} & set(units.filters)
    require(admitted, "nothing says that these are the units of your army")
    return most_units(units, most)


def most_units_by_size(units: Thing, table: Table | None) -> Effects:
    table = table or _missing_table()
    require(table[1] <= {noun_in(units)}, "the table counts something else")
    return most_units(units, table[0])


def unit_row(size: str, *numbers: int) -> tuple[Row, ...]:
    return tuple((size, number, "unit") for number in numbers)


def unit_table(sorts: tuple[Condition, ...], *rows: tuple[Row, ...]) -> tuple[tuple[Condition, Table], ...]:
    require(all(len(row) == len(sorts) for row in rows), "a row does not have a number for each column")
    return tuple((sort, size_table(*column)) for sort, *column in zip(sorts, *rows, strict=True))


def most_units_by_sort(units: Thing, columns: tuple[tuple[Condition, Table], ...]) -> Effects:
    all_sorts = _counted(units)
    return tuple(
        limit
        for sort, table in columns
        for limit in most_units_by_size(all_sorts.but(filters=(*all_sorts.filters, sort)), table)
    )


def in_that_case(limits: tuple[UnitLimit, ...]) -> Clause:
    """The limits are on the units that the sentence before lets the army include."""
    return Clause(openers=(IfDone(who="you"),), effects=limits)


def raise_limit(units: Thing, amount: int) -> Effects:
    return (RaiseLimit(units=_counted(units), amount=amount),)


def exempt_from_number(limit_on: Thing) -> Effects:
    return (Exempt(subject=GAP, limit_on=limit_on if noun_in(limit_on) == "order" else _counted(limit_on)),)


def exempt_from_points(subject: Thing, limit_on: Thing) -> Effects:
    return (Exempt(subject=subject, limit_on=_counted(limit_on), measure="points"),)


def include_exempt(units: Thing, limit_on: Thing) -> Clause:
    included = _counted(units)
    those = Anaphor(pointer="that", noun=included.noun, plural=included.plural)
    exempt = Exempt(subject=those, limit_on=_counted(limit_on))
    return Clause(inner=(May(),), effects=(_inclusion(included), exempt))


def with_the_exception_of(kind: Condition, clause: Clause) -> Clause:
    match clause.effects:
        case [Act(action=Action(verb="include", object=Phrase() as units) as action) as act]:
            others = units.but(filters=(*units.filters, Not(condition=kind)))
            return amend(clause, effects=(act.but(action=action.but(object=others)),))
    raise MisfitError("nothing shows what the exception is to")


def lost_if_empty(transports: Thing, each: Phrase) -> Clause:
    units = _counted(transports)
    require(each.noun == units.noun, "‘each’ speaks of something else")
    # The demand is on every such transport, whichever leave it was included by.
    every = units.but(quantifier="all", bare=False, filters=(*units.filters, FRIENDLY))
    effects = _inclusion(units).but(modality="can"), LostIfEmpty(transports=every)
    # "Such an army" is one that has taken up the leave before it.
    return Clause(openers=(IfDone(who="you"),), effects=effects)


def each_lost_if_empty(transports: Thing) -> Clause:
    return Clause(effects=(LostIfEmpty(transports=transports),))


def lose_if_held(lost: Thing) -> Effects:
    return tuple(effect.but(operation="lose") for effect in grant(lost, None, None))


def replaced_with(old: Thing, new: Thing) -> Effects:
    return grant(new, None, old)


def in_place_of_faction_keywords(new: Thing) -> Effects:
    return replaced_with(_FACTION_KEYWORDS, new)


def faction_keywords_replaced(subject: Thing, new: str) -> Effects:
    return (Grant(subject=subject, granted=Named(name=new, noun="keyword"), instead_of=_FACTION_KEYWORDS),)


def included_in_this_way() -> Modifier:
    return Modifier(condition=_INCLUDED_IN_THIS_WAY)


def include_in_this_way(units: Phrase) -> Action:
    return Action(
        verb="include",
        object=units,
        details=(Involving(preposition="using", thing=Role(role="this_ability")),),
    )


def from_this_detachment() -> Relation:
    return Relation(relation="listed_in", object=Role(role="this_detachment"))

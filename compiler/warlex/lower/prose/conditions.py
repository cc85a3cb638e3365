"""Lowers conditions.lark."""

from warlex.lower.forest import MisfitError, require
from warlex.lower.prose._fit import fits
from warlex.lower.prose._shared import (
    FRIENDLY,
    YOU,
    Bound,
    Results,
    Timings,
    after_the_noun,
    conjuncts,
    filters_of,
    is_relation,
    without_not,
)
from warlex.lower.syntax import (
    Action,
    AllOf,
    Amount,
    Anaphor,
    AnyOf,
    Characteristic,
    Compare,
    Condition,
    Count,
    Does,
    During,
    Exists,
    Group,
    Half,
    Holds,
    Is,
    Not,
    Phrase,
    Ref,
    Relation,
    Resource,
    Role,
    Roll,
    State,
    Thing,
    is_pronoun,
    noun_in,
)
from warlex.model.ir.vocabulary import LOWER_IS_BETTER, Comparison, Noun, StateName
from warlex.parser.words import Word

# What "it" may be, where the predicate does not suit a unit.
_OTHER_NOUNS: tuple[Noun, ...] = ("attack", "objective_marker", "weapon", "hatchway")
_PLAYERS = (YOU, Role(role="your_opponent"))


def any_of(*conditions: Condition) -> Condition:
    parts = tuple(part for c in conditions for part in (c.conditions if isinstance(c, AnyOf) else (c,)))
    return parts[0] if len(parts) == 1 else AnyOf(conditions=parts)


def all_of(*conditions: Condition) -> Condition:
    parts = tuple(part for condition in conditions for part in conjuncts(condition))
    return parts[0] if len(parts) == 1 else AllOf(conditions=parts)


def negated(condition: Condition) -> Not:
    return Not(condition=condition)


def _in_play(things: Thing) -> Holds | None:
    """To have a model on the battlefield is for one of yours to be there, and is no part of mustering."""
    if not isinstance(things, Phrase) or not things.filters:
        return None
    *sort, place = things.filters
    places = place.conditions if isinstance(place, AnyOf) else (place,)
    if Relation(relation="in", object=Role(role="the_battlefield")) not in places:
        return None
    yours = (FRIENDLY, *(part for part in sort if part != FRIENDLY))
    return Holds(subject=things.but(filters=yours), predicate=place)


def holds(subject: Thing, predicate: Condition) -> Holds:
    if subject == YOU and is_relation(predicate, "containing"):
        if placed := _in_play(predicate.object):
            return placed
        # A player includes a unit in an army, and does not contain it.
        predicate = Does(action=Action(verb="include", object=predicate.object), span=predicate.span)
    if is_pronoun(subject):
        sort = predicate.thing if isinstance(predicate, Is) else None
        if {State(state="eligible"), State(state="otherwise_eligible")}.intersection(filters_of(sort)):
            # What must be an eligible target is the thing aimed at, not the subject.
            subject = subject.but(pointer="that", noun="unit")
        else:
            subject = subject.but(
                noun=noun_wanted(predicate) or (sort.noun if isinstance(sort, Phrase) else None)
            )
    if isinstance(subject, Phrase | Anaphor | Ref) and subject.noun:
        require(fits(subject.noun, predicate), "the condition cannot be true of that sort of subject")
    return Holds(subject=subject, predicate=predicate)


def holds_either(subject: Thing, first: Condition, second: Condition) -> Holds:
    return holds(subject, any_of(first, second))


def roll_is(outcome: StateName, roll: Roll | Group) -> Holds:
    return holds(roll, State(state=outcome))


def noun_wanted(predicate: Condition) -> Noun | None:
    """The sort of thing that a predicate must be about, or None for a unit or model."""
    inner = without_not(predicate)
    if isinstance(inner, Is):
        return next((noun for noun in _OTHER_NOUNS if noun == noun_in(inner.thing)), None)
    return None if fits("unit", predicate) else next((n for n in _OTHER_NOUNS if fits(n, predicate)), None)


def compared(left: Amount, bound: Bound) -> Compare:
    """A figure such as 16+ is at least 16, but a Save of 3+ is just that."""
    needs_a_roll = isinstance(left, Characteristic) and left.characteristic in LOWER_IS_BETTER
    at_least = bound.plus and bound.comparison == "equal_to" and not needs_a_roll
    return Compare(left=left, comparison="at_least" if at_least else bound.comparison, right=bound.amount)


def bounded(comparison: Comparison, amount: Amount, *, words: list[Word]) -> Bound:
    return Bound(comparison, amount, plus=words[-1].text == "+")


def minus(number: int) -> int:
    return -number


def exists(things: Thing) -> Exists:
    return Exists(things=things)


def during(timings: Timings) -> Condition:
    return any_of(*(During(timing=timing) for timing in timings))


def is_that_time(negative: bool | None, timings: Timings) -> Condition:
    return negated(during(timings)) if negative else during(timings)


def player_has(player: Role, resource: Resource) -> Holds:
    require(player in _PLAYERS, "only a player has that resource")
    return Holds(subject=player, predicate=Relation(relation="having", object=resource))


def player_lacks(player: Role, resource: Resource) -> Holds:
    has = player_has(player, resource)
    return has.but(predicate=negated(has.predicate))


def outnumber(degree: Comparison, more: Phrase, fewer: Phrase) -> Compare:
    """In "more enemy models than friendly models within 6" of it", both are within 6" of it."""
    shared = after_the_noun(fewer)
    counted = more.but(quantifier="all", filters=more.filters + shared, modifiers=len(shared))
    return Compare(left=Count(things=counted), comparison=degree, right=Count(things=fewer.but(bare=False)))


def share_that(comparison: Comparison, things: Thing, condition: Condition) -> Compare:
    """Compares the number of the things that meet the condition with half of them all."""
    if not isinstance(things, Phrase) or not (
        things.plural or any(is_relation(f, "among") for f in things.filters)
    ):
        raise MisfitError("‘half of’ must be followed by a plural")
    require(fits(things.noun, condition), "the condition cannot be true of that sort of subject")
    meeting = things.but(filters=(*things.filters, *conjuncts(condition)))
    return Compare(left=Count(things=meeting), comparison=comparison, right=Half(amount=Count(things=things)))


def or_equal(degree: Comparison) -> Comparison:
    return "at_least" if degree == "greater_than" else "at_most"


def no_further_than(degree: Comparison) -> Comparison:
    return "at_most" if degree == "greater_than" else "at_least"


def or_beyond(amount: Amount, degree: Comparison) -> Bound:
    return Bound(or_equal(degree), amount)


def measures_up(left: Amount, comparison: Comparison, right: Amount) -> Compare:
    return compared(left, Bound(comparison, right))


def rolled_so(results: Results) -> Compare:
    require(results.highest in (None, results.lowest), "one result, or the least, must be given")
    return measures_up(Roll(types=()), "equal_to" if results.highest else "at_least", results.lowest)


def controls_more(first: Thing, degree: Comparison, markers: Phrase, second: Thing) -> Compare:
    require(markers.noun == "objective_marker" and markers.plural, "only objectives are controlled")
    require(first in _PLAYERS and second in _PLAYERS, "only a player controls objectives")

    def held_by(player: Thing) -> Count:
        army = Role(role="your_army") if player == YOU else player
        held = Relation(relation="controlled_by", object=army)
        return Count(things=markers.but(quantifier="all", filters=(*markers.filters, held)))

    return Compare(left=held_by(first), comparison=degree, right=held_by(second))

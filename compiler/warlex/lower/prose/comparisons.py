"""Lowers comparisons.lark."""

from warlex.lower.forest import MisfitError, require
from warlex.lower.prose._shared import SAME, Bound, NameList
from warlex.lower.prose.conditions import all_of, any_of, negated
from warlex.lower.prose.descriptions import relation
from warlex.lower.prose.outcomes import in_the_act
from warlex.lower.syntax import (
    Action,
    Amount,
    Characteristic,
    Compare,
    Condition,
    Count,
    Did,
    Distance,
    Doing,
    Holds,
    Including,
    InTurnOf,
    Keyword,
    Modifier,
    Phrase,
    Relation,
    State,
    SuchThat,
    Thing,
    Timing,
    noun_in,
)
from warlex.model.ir.vocabulary import LOWER_IS_BETTER, CharacteristicName, Comparison
from warlex.parser.words import Word


def compared_with(comparison: Comparison, name: CharacteristicName, other: Thing | Amount) -> Compare:
    require(name not in LOWER_IS_BETTER, "ambiguous: ‘higher’ may mean the better value or the larger one")
    theirs = other if isinstance(other, Amount) else Characteristic(characteristic=name, subject=other)
    return Compare(left=Characteristic(characteristic=name), comparison=comparison, right=theirs)


def outcontrols(marker: Thing) -> SuchThat:
    require(noun_in(marker) == "objective_marker", "only an objective marker is controlled")
    return SuchThat(
        condition=Holds(subject=marker, predicate=Relation(relation="outcontrolled_by", object=SAME))
    )


def unmodified_characteristic(name: CharacteristicName, subject: Thing | None) -> tuple[Characteristic]:
    return (Characteristic(characteristic=name, subject=subject, unmodified=True),)


def models_compared(comparison: Comparison, other: Thing) -> SuchThat:
    require(noun_in(other) in ("unit", None), "only a unit contains models")
    own, theirs = (
        Count(things=Phrase(noun="model", quantifier="all", filters=(Relation(relation="in", object=unit),)))
        for unit in (SAME, other)
    )
    return SuchThat(condition=Compare(left=own, comparison=comparison, right=theirs))


def beyond_distance(length: Amount) -> Distance:
    return Distance(up_to=length, exceeded=True)


def moved_so_far(negative: bool | None, bound: Bound, during: Timing) -> Condition:
    told = bound.comparison in ("greater_than", "at_most")
    require(told, "a move is known only to be longer than a distance, or not")
    did = Did(action=Action(verb="move", details=(beyond_distance(bound.amount),)), during=during)
    return did if bool(negative) == (bound.comparison == "at_most") else negated(did)


def did_not_move(bound: Bound, during: Timing) -> Condition:
    return moved_so_far(True, bound, during)


def sharing_a_keyword(other: Thing, keywords: NameList) -> Modifier:
    require(keywords.conjunction == "or" or len(keywords.names) == 1, "a keyword is shared one at a time")
    both = (
        all_of(keyword, SuchThat(condition=Holds(subject=other, predicate=keyword)))
        for keyword in (Keyword(keyword=name) for name in keywords.names)
    )
    # Nothing shares a keyword with itself.
    return Modifier(condition=all_of(State(state="other"), any_of(*both)), relative=True)


def aimed_among_others(target: Thing) -> Modifier:
    return Modifier(condition=relation("targeting", target), relative=True, nouns=("charge",))


def including_those(*parts: Phrase | Modifier) -> Modifier:
    """The parts are the noun, if it is said again, and its description."""
    *said, modifier = parts
    nouns = tuple(noun.noun for noun in said if isinstance(noun, Phrase) and noun.plural)
    if not isinstance(modifier, Modifier) or len(nouns) < len(said):
        raise MisfitError("‘including’ must be followed by a plural")
    return Modifier(condition=counted_even_if(modifier.condition), nouns=nouns)


def counted_even_if(condition: Condition) -> Including:
    return Including(condition=condition)


def in_the_turn_of(action: Doing, *, words: list[Word]) -> InTurnOf:
    own = [word for word in words if action.span and word.start >= action.span[0]]
    return InTurnOf(action=in_the_act(action, words=own).action)

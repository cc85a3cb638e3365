"""Lowers relatives.lark. The thing that is left out is the role `the_same`."""

from warlex.lower.forest import MisfitError, amend, nearest, require
from warlex.lower.prose._fit import sorts_of, takes
from warlex.lower.prose._shared import SAME, THIS_ABILITY, YOU, filters_of, is_relation, without_not
from warlex.lower.prose._words import forms_of, require_form
from warlex.lower.prose.actions import declares_a_charge
from warlex.lower.prose.conditions import all_of, negated, share_that
from warlex.lower.syntax import (
    Able,
    Action,
    Anaphor,
    Called,
    Condition,
    Did,
    Does,
    Group,
    Holds,
    Involving,
    Modifier,
    Named,
    Not,
    Phrase,
    Relation,
    Role,
    Roll,
    SuchThat,
    Thing,
    Timing,
    Trigger,
    UnitOf,
    Was,
    Within,
    noun_in,
)
from warlex.model.ir.vocabulary import Comparison, Preposition, RelationName, Verb
from warlex.parser.words import Word

_CONTROLS_IT = Action(verb="control", object=SAME)


@nearest
def gap(subject: Thing, predicate: Condition, during: Timing | None = None) -> Condition:
    some = isinstance(subject, Phrase) and subject.quantifier in ("some", "no")
    known = isinstance(subject, Anaphor | Role | UnitOf | Group) or _belongs_to_a_known_thing(subject)
    require(known or some, "a clause without ‘that’ needs a subject that is already known")
    require(during is None or isinstance(predicate, Did), "only a past action can be given a time")
    if without_not(predicate) == Does(action=_CONTROLS_IT):
        controlled = Relation(
            relation="controlled_by", object=Role(role="your_army") if subject == YOU else subject
        )
        return negated(controlled) if isinstance(predicate, Not) else controlled
    predicate = predicate.but(during=during) if during else predicate
    return SuchThat(condition=Holds(subject=subject, predicate=predicate))


def share_as_object(subject: Thing, predicate: Condition, comparison: Comparison, things: Thing) -> Condition:
    """In "you control more than half of the objective markers", those that you control are counted."""
    compared = share_that(comparison, things, gap(subject, without_not(predicate)))
    return negated(compared) if isinstance(predicate, Not) else compared


@nearest
def gap_was(subject: Thing, place: Within, at: Trigger | None) -> Condition:
    return gap(subject, Was(condition=place, at=at, span=place.span))


def either_was(first: Thing, second: Thing, place: Within, at: Trigger | None) -> Condition:
    return gap_was(Group(conjunction="or", members=(first, second)), place, at)


def gap_was_controlling(subject: Thing, at: Trigger | None) -> Condition:
    return gap(subject, Was(condition=Does(action=_CONTROLS_IT), at=at))


def roll_taken_for(roll: Roll) -> Did:
    return Did(action=Action(verb="make", object=roll), just=True)


def gap_verb(verb: Verb, *, words: list[Word]) -> Did | Does:
    return _in_tense(Action(verb=verb, object=SAME), words)


def gap_via(verb: Verb, preposition: Preposition, *, words: list[Word]) -> Did | Does:
    if verb == "shoot" and preposition == "against":
        return gap_verb(verb, words=words)
    way = Involving(preposition=preposition, thing=SAME)
    require(takes(verb, way) and preposition != "by", "the verb does not take the phrase that follows it")
    return _in_tense(Action(verb=verb, details=(way,)), words)


def gap_attacked(*, words: list[Word]) -> Did | Does:
    require_form("past", words)
    return gap_verb("attack", words=words)


def gap_charged(*, words: list[Word]) -> Did | Does:
    return _in_tense(declares_a_charge(Involving(preposition="against", thing=SAME)), words)


def _in_tense(action: Action, words: list[Word]) -> Did | Does:
    forms = forms_of(words[0].text)
    require(forms != {"ing"}, "the verb needs ‘is’ or ‘has’ before it")
    return Did(action=action) if "past" in forms else Does(action=action)


def gap_not(verb: Verb) -> Not:
    return Not(condition=Does(action=Action(verb=verb, object=SAME)))


def gap_able(verb: Verb) -> Able:
    return Able(action=Action(verb=verb, object=SAME))


def gap_attachable(normally: bool | None) -> Able:
    attached = Action(verb="be_attached", details=(Involving(preposition="to", thing=SAME),))
    return Able(action=attached, normally=bool(normally))


def gap_perfect(done: Condition) -> Did:
    if not isinstance(done, Did):
        raise MisfitError("‘has’ and ‘just’ must be followed by a verb in the past")
    return amend(done)


def gap_just(done: Condition) -> Did:
    return amend(gap_perfect(done), just=True)


def gap_relation(name: RelationName) -> Relation:
    return Relation(relation=name, object=SAME)


def gap_engaged() -> Within:
    return Within(range="engagement_range", of=SAME)


def gap_within(wholly: bool | None, reach: Within) -> Within:
    return amend(reach, of=SAME, wholly=bool(wholly))


def _belongs_to_a_known_thing(subject: Thing) -> bool:
    """ "Its Bodyguard unit", "models in this unit"."""
    last = filters_of(subject)[-1:]
    owned = any(
        is_relation(part, "in", "belonging_to") and not isinstance(part.object, Phrase) for part in last
    )
    return owned and noun_in(subject) in ("unit", "model")


def gap_both(subject: Thing, first: Condition, second: Condition) -> Condition:
    states = not any(isinstance(without_not(part), Did | Does) for part in (first, second))
    require(states, "‘and’ joins two states here, and not two actions")
    return gap(subject, all_of(first, second))


def controlled_and(predicate: Condition, *, words: list[Word]) -> Condition:
    require(words[3].text in ("is", "are"), "‘and’ goes on with ‘is’ or ‘are’ here")
    return all_of(gap(YOU, Does(action=_CONTROLS_IT)), predicate)


def selected_for(before: Timing | None, rule: Thing, after: Timing | None) -> Modifier:
    require(not (before and after), "the time is given twice")
    match rule:
        case Anaphor(pointer="your", noun="ability", filters=[Called(name=name)]):
            rule = Named(name=name, noun="ability", span=rule.span)
    require(rule == THIS_ABILITY or sorts_of(rule) == {"name"}, "a thing is selected ‘for’ a rule")
    select = Action(verb="be_selected", details=(Involving(preposition="for", thing=rule),))
    return Modifier(condition=Did(action=select, during=before or after))


def gap_able_to_start() -> Able:
    return Able(action=Action(verb="start_the_battle", details=(Involving(preposition="with", thing=SAME),)))


def gap_related(name: RelationName, *, words: list[Word]) -> Relation:
    require(name not in ("containing", "among"), "the clause lacks its object")
    require(words[0].text != "being", "the verb needs ‘is’ or ‘has’ before it")
    return gap_relation(name)


def that_do_so() -> Modifier:
    return Modifier(condition=Does(action=Action(verb="do_so")))

"""Lowers extensions.lark."""

from warlex.lower.forest import amend, require
from warlex.lower.prose._shared import GAP, YOU, Bounds, Determiner, Effects, Sign
from warlex.lower.prose._words import require_form
from warlex.lower.prose.clauses import ordered, said
from warlex.lower.prose.conditions import all_of, any_of
from warlex.lower.prose.descriptions import within
from warlex.lower.prose.nouns import modified
from warlex.lower.prose.orders import change
from warlex.lower.prose.outcomes import act
from warlex.lower.prose.overrides import determined_rather
from warlex.lower.prose.relatives import gap_was
from warlex.lower.prose.rolls import named_range
from warlex.lower.prose.scopes import for_each_that_does, on_event
from warlex.lower.prose.timing import Events, this_move
from warlex.lower.syntax import (
    Ability,
    Act,
    Action,
    Amount,
    Benefit,
    Called,
    Characteristic,
    Clause,
    Compare,
    Condition,
    Does,
    Doing,
    Either,
    Event,
    Grant,
    Involving,
    Modifier,
    Named,
    Not,
    Phrase,
    Relation,
    Role,
    Roll,
    RollCounts,
    SetState,
    State,
    SuchThat,
    Thing,
    Trigger,
    When,
    Within,
    noun_in,
    pointer_to,
    walk,
)
from warlex.model.ir.base import span_over
from warlex.model.values import Dice
from warlex.parser.words import Word


def more_issued(number: int | Dice, officers: Thing) -> Effects:
    more = Phrase(noun="order", quantifier="up_to", count=number, filters=(State(state="additional"),))
    return (Act(subject=officers, modality="can", action=Action(verb="issue", object=more)),)


def selects_to_be_active(rules: Thing, beneficiary: Thing) -> Action:
    require(noun_in(rules) in ("ability", "instance"), "only a rule can be active")
    return Action(verb="select", object=rules, details=(Involving(preposition="for", thing=beneficiary),))


def counts_only_for(rule: Thing, units: Thing) -> Clause:
    require(noun_in(rule) == "instance", "only what a rule defines is called for some units")
    performed = Action(verb="perform", object=rule, details=(Involving(preposition="for", thing=units),))
    return ordered((Act(subject=YOU, modality="only", action=performed),))


def chosen_instead(name: str, again: str) -> Clause:
    require(name == again, "an option replaces only another of its set")
    filters = State(state="other"), State(state="chosen"), Called(name=name)
    others = Phrase(noun="instance", quantifier="a", filters=filters)
    option = pointer_to("instance").but(selected=True)
    return ordered((SetState(subject=option, state=State(state="chosen"), instead_of=others),))


def makes_roll_for(roll: Roll, rule: Thing) -> Action:
    return Action(verb="make", object=roll, details=(Involving(preposition="for", thing=rule),))


def passes_for(roll: Roll, rule: Thing) -> Effects:
    when = When(triggers=(Trigger(events=(Event(subject=GAP, action=makes_roll_for(roll, rule)),)),))
    return when, RollCounts(roll=Roll(types=roll.types), outcome="success")


def lacks_by_default(granted: Thing) -> Effects:
    """ "Except as described in this rule" takes away what other rules give."""
    elsewhere = Not(condition=Relation(relation="given_by", object=Role(role="this_ability")))
    given = Phrase(
        noun="ability",
        quantifier="all",
        filters=(Relation(relation="among", object=granted), elsewhere),
        plural=True,
    )
    return (Grant(subject=GAP, granted=given, operation="deny"),)


def those_listed_below(series: str) -> Phrase:
    return Phrase(noun="ability", quantifier="a", filters=(Called(name=series),), plural=True)


def range_bonus(operation: Sign, amount: Amount, name: str, bounds: Bounds | None) -> Effects:
    return change(operation, amount, named_range(name, GAP), bounds)


def given_otherwise(granted: Thing) -> Relation:
    require(isinstance(granted, Ability | Benefit | Named), "‘for any other reason’ must follow one ability")
    return Relation(relation="given_otherwise", object=granted)


def on_both_events(first: Events, second: Events, clause: Clause) -> Clause:
    """The second is part of the first if it speaks of "those attacks"."""
    attacks = pointer_to("attack").but(plural=True)
    require(attacks in walk(second), "ambiguous: the two events may or may not come together")
    scopes = (on_event(events).but(span=span_over(*events)) for events in (first, second))
    return amend(clause, openers=(*scopes, *clause.openers))


def set_up_or_selected(unit: Phrase, purpose: Doing) -> Events:
    actions = Action(verb="be_set_up"), Action(verb="be_selected", purpose=purpose)
    return (Event(subject=unit, action=Either(actions=actions)),)


def selected_except(unit: Phrase, purpose: Doing, exception: Modifier) -> Events:
    require(unit.noun == "unit" and exception.nouns, "the exception belongs to the words just before it")
    return (Event(subject=modified(unit, exception), action=Action(verb="be_selected", purpose=purpose)),)


def each_that_does(effects: Effects) -> Clause:
    each = for_each_that_does()
    return said(pointer_to("unit"), effects).but(openers=(each.but(things=each.things.but(noun="unit")),))


def counted_rather(determiner: Determiner, nominal: Phrase, usual: int | Dice) -> Phrase:
    require(determiner.number is not None, "there is no number to replace")
    return determined_rather(determiner, usual, nominal, None)


def nearer_or_while(near: Within, thing: Thing, far: Within, again: Thing, condition: Condition) -> Condition:
    require(thing == again, "the two distances are from different things")
    return any_of(within(None, near, thing), all_of(within(None, far, again), SuchThat(condition=condition)))


def before_resolving(rule: Thing) -> When:
    require(noun_in(rule) in ("instance", "ability"), "only a rule has effects to resolve")
    event = Event(moment="before", action=Action(verb="resolve", object=rule))
    return When(triggers=(Trigger(events=(event,)),))


def you_still_cannot(action: Doing, *, words: list[Word]) -> Clause:
    return said(YOU, act("cannot", (action,), words=words))


def passed_by(mover: Thing, place: Within) -> Modifier:
    return Modifier(condition=gap_was(mover, place, Trigger(timings=this_move())))


def either_place(first: Condition, second: Condition) -> Modifier:
    return Modifier(condition=any_of(first, second))


def one_disembarking(nominal: Phrase) -> Thing:
    require(nominal.noun == "unit" and not nominal.filters, "only a unit disembarks")
    return pointer_to("unit").but(plural=nominal.plural, filters=(State(state="disembark"),))


def marker_of_size(millimetres: int, name: str, noun: Phrase) -> Phrase:
    require(noun.noun == "marker", "only a marker is given a size")
    size = Compare(left=Characteristic(characteristic="diameter"), comparison="equal_to", right=millimetres)
    return amend(noun, filters=(Called(name=name), size))


def described_in(action: Doing, _book: str) -> Doing:
    """The book only says where to find the rule that is used."""
    require(
        isinstance(action, Action) and action.verb == "use", "only the use of a rule is described in a book"
    )
    return amend(action)


def does_indeed(action: Doing, *, words: list[Word]) -> Does:
    require_form("base", words, action)
    require(action != Action(verb="do_so"), "that points back to the step before")
    return Does(action=action)

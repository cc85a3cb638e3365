"""Lowers occasions.lark."""

from warlex.lower.forest import amend, require
from warlex.lower.prose._shared import THIS_ABILITY, Results, Timings, is_role, without_not
from warlex.lower.prose._words import first_verb
from warlex.lower.prose.actions import becomes, verb
from warlex.lower.prose.conditions import holds
from warlex.lower.prose.details import detailed_passive, involving
from warlex.lower.prose.nouns import modified
from warlex.lower.prose.scopes import in_timings, on_result, unless
from warlex.lower.prose.sentences import linked, opened
from warlex.lower.prose.things import it
from warlex.lower.prose.timing import (
    Events,
    at_moment,
    event_of,
    on_events,
    one_timing,
    this_move,
    this_period,
)
from warlex.lower.syntax import (
    Able,
    Action,
    Anaphor,
    Called,
    Clause,
    Condition,
    Did,
    Doing,
    Event,
    If,
    Involving,
    Is,
    Limit,
    Limited,
    Modifier,
    OnResult,
    Phrase,
    Role,
    Roll,
    Scope,
    Sentence,
    State,
    Thing,
    Timing,
    Trigger,
    Was,
    When,
    noun_in,
    pointer_to,
)
from warlex.model.ir.sorts import UNIT_OR_MODEL_ROLES
from warlex.model.ir.vocabulary import EventMoment, Phase, RollName
from warlex.parser.words import Word


def if_at_battle_end(condition: Condition) -> When:
    return When(triggers=(Trigger(timings=(Timing(period="battle", moment="end"),), condition=condition),))


def on_any_result(unmodified: bool | None, results: Results) -> OnResult:
    return on_result(unmodified, results).but(any_dice=True)


def before_it_begins(periods: Timings) -> When:
    require(
        all(period.period in ("turn", "battle_round") for period in periods), "only a turn or round begins"
    )
    return in_timings(at_moment(("before",), periods))


def either_occasion(first: Trigger, second: Trigger) -> When:
    """ "In your Shooting phase, after it has shot, and in the Fight phase, after it has fought"."""
    require(bool(first.events) == bool(second.events), "ambiguous: the event may belong to one time or both")
    if not first.events:
        return in_timings(first.timings + second.timings)
    return When(triggers=(first, second))


def limited_in_each(times: int, periods: Timings, clause: Clause, *, words: list[Word]) -> Clause:
    timing = one_timing(periods)
    a_players = timing.turn != "either" and (timing.phase or timing.period == "turn") and not timing.step
    each = first_verb(words, timing) == "of" and not (timing.which or timing.ordinal)
    require(a_players and each, "that is not each of a player’s phases or turns")
    span = words[0].start, timing.span[1] if timing.span else words[0].end
    limit = Limited(limit=Limit(times=times, period=timing.period, span=span), span=span)
    return amend(clause, openers=(limit, in_timings((timing,)).but(span=span), *clause.openers))


def event_except(subject: Thing, action: Doing, exception: Modifier, *, words: list[Word]) -> Events:
    """In "an attack is made against it (excluding Psychic Attacks)", the exception is to the attack."""
    excluded = without_not(exception.condition)
    attacks = isinstance(excluded, Is) and noun_in(excluded.thing) == noun_in(subject) == "attack"
    require(attacks, "the exception belongs to the words just before it")
    return event_of(modified(subject, exception), action, words=words)


def gets_state(subject: Thing, state: Called, cause: Thing | None) -> Events:
    details = (involving("by", cause),) if cause else ()
    return (Event(subject=subject, action=becomes(state).but(details=details)),)


def is_over(*, words: list[Word]) -> Trigger:
    if words[1].text == "move":
        return Trigger(timings=at_moment(("end",), this_move()))
    return Trigger(events=(Event(moment="after", subject=it(), action=Action(verb="fight")),))


def starts_a_sentence(opener: Scope, clause: Clause, *, words: list[Word]) -> Clause:
    require(words[0].written.istitle(), "a comma alone does not join these clauses")
    return opened(opener, clause, words=words)


def after_a_slip(sentence: Sentence, clause: Clause) -> Sentence:
    """A capital after a comma shows that the comma was meant for a full stop."""
    return linked(sentence, "stop", clause)


def if_it_was(timings: Timings, subject: Thing, state: Condition) -> If:
    once = all(timing.period == "battle" and timing.moment == "start" for timing in timings)
    require(once, "ambiguous: that time may be when to test the condition, or when it must have held")
    return If(condition=holds(subject, Was(condition=state, at=Trigger(timings=timings))))


def if_it_results(subject: Phrase, action: Action) -> If:
    caused = detailed_passive(action, Involving(preposition="by", thing=THIS_ABILITY))
    return If(condition=holds(subject, Did(action=caused, during=this_period("use"))))


def if_when(subject: Thing, state: Condition, events: Events, *, words: list[Word]) -> When:
    """ "If it is on the battlefield when a unit is destroyed" is asked at that event."""
    yours = isinstance(subject, Anaphor) and subject.pointer == "your"
    require(isinstance(subject, Role) or yours, "the condition may be about something in the event")
    lead = [word.text for word in words if state.span and word.start >= state.span[1]][:1]
    if lead == ["after"]:
        require(state != State(state="destroyed"), "that says when it is destroyed, not when to ask")
        events = on_events("after", events)
    return When(triggers=(Trigger(events=events, condition=holds(subject, state)),))


def around_roll(moment: EventMoment, maker: Thing, types: tuple[RollName, ...]) -> Events:
    return (Event(moment=moment, subject=maker, action=Action(verb="make", object=Roll(types=types))),)


def if_it_cannot_join(model: Thing, unit: Thing) -> If:
    return unless(holds(model, Able(action=verb("join", unit))))


def when_its_subject_is(action: Action, clause: Clause, *, words: list[Word]) -> Clause:
    """In "when selected to shoot, this unit can…", the subject is what was selected."""
    subject = clause.subject
    require(action.purpose or action.details, "‘when’ and a participle need more words")
    if isinstance(subject, Phrase) and subject.noun and (subject.count == 1 or subject.quantifier == "a"):
        the_one = subject.but(filters=(*subject.filters, Is(thing=pointer_to(subject.noun))))
        clause = clause.but(subject=the_one if subject.count else pointer_to(subject.noun))
        subject = subject.but(quantifier="a", count=None)
    else:
        require(is_role(subject, UNIT_OR_MODEL_ROLES), "nothing says who that is done to")
    span = words[0].start, action.span[1] if action.span else words[0].end
    when = When(triggers=(Trigger(events=(Event(subject=subject, action=action),)),), span=span)
    return amend(clause, openers=(when, *clause.openers))


def limited_in_a_phase(times: int, phase: Phase, clause: Clause, *, words: list[Word]) -> Clause:
    span = words[0].start, next(word.end for word in words if word.text == "phase")
    limit = Limited(limit=Limit(times=times, period="phase", span=span), span=span)
    when = in_timings((Timing(period="phase", phase=phase),)).but(span=span)
    return amend(clause, openers=(limit, when, *clause.openers))

"""Lowers occasions.lark."""

from typing import Literal

from warlex.lower.forest import amend, require
from warlex.lower.prose._shared import Results, Timings, without_not
from warlex.lower.prose.actions import becomes
from warlex.lower.prose.descriptions import relation
from warlex.lower.prose.nouns import modified
from warlex.lower.prose.scopes import in_timings
from warlex.lower.prose.sentences import linked, opened
from warlex.lower.prose.things import it
from warlex.lower.prose.timing import Events, at_moment, event_of, this_move
from warlex.lower.syntax import (
    Action,
    Called,
    Clause,
    Condition,
    Doing,
    Event,
    Holds,
    If,
    Is,
    Limit,
    Limited,
    Modifier,
    OnResult,
    Role,
    Scope,
    Sentence,
    Thing,
    Timing,
    Trigger,
    When,
    noun_in,
)
from warlex.model.ir.vocabulary import Period, Phase
from warlex.parser.words import Word


def if_at_battle_end(condition: Condition) -> When:
    return When(triggers=(Trigger(timings=(Timing(period="battle", moment="end"),), condition=condition),))


def on_any_result(results: Results) -> OnResult:
    return OnResult(lowest=results.lowest, highest=results.highest, any_dice=True)


def before_it_begins(periods: Timings) -> When:
    require(
        all(period.period in ("turn", "battle_round") for period in periods), "only a turn or round begins"
    )
    return in_timings(at_moment(("before",), periods))


def if_equipped(wargear: Thing) -> If:
    return If(condition=Holds(subject=Role(role="this_model"), predicate=relation("equipped_with", wargear)))


def either_occasion(first: Trigger, second: Trigger) -> When:
    """ "In your Shooting phase, after it has shot, and in the Fight phase, after it has fought"."""
    require(bool(first.events) == bool(second.events), "ambiguous: the event may belong to one time or both")
    if not first.events:
        return in_timings(first.timings + second.timings)
    return When(triggers=(first, second))


def each_period_of(turn: Literal["your", "opponent"], phase: Phase | None, period: Period) -> Timing:
    require(
        period in ("phase", "turn") and (period == "phase") == bool(phase), "that is no time of a player’s"
    )
    return Timing(period=period, phase=phase, turn=turn)


def limited_in_each(times: int, timing: Timing, clause: Clause, *, words: list[Word]) -> Clause:
    span = words[0].start, timing.span[1] if timing.span else words[0].end
    limit = Limited(limit=Limit(times=times, period=timing.period, span=span), span=span)
    return amend(clause, openers=(limit, in_timings((timing,)).but(span=span), *clause.openers))


def event_except(subject: Thing, action: Doing, exception: Modifier, *, words: list[Word]) -> Events:
    """In "an attack is made against it (excluding Psychic Attacks)", the exception is to the attack."""
    excluded = without_not(exception.condition)
    attacks = isinstance(excluded, Is) and noun_in(excluded.thing) == noun_in(subject) == "attack"
    require(attacks, "the exception belongs to the words just before it")
    return event_of(modified(subject, exception), action, words=words)


def gets_state(subject: Thing, state: Called) -> Events:
    return (Event(subject=subject, action=becomes(state)),)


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

"""Lowers timing.lark."""

from typing import Any

from warlex.lower.forest import amend, require
from warlex.lower.prose._words import first_verb, forms_of
from warlex.lower.prose.actions import alternatives
from warlex.lower.prose.conditions import during, not_during
from warlex.lower.prose.rolls import roll_choice
from warlex.lower.syntax import (
    Action,
    Anaphor,
    Called,
    Did,
    Event,
    Holds,
    Involving,
    Limit,
    Phrase,
    Proviso,
    Role,
    Roll,
    Timing,
    Trigger,
)
from warlex.model.ir.verbs import VERBS
from warlex.parser.words import Word

Timings = tuple[Timing, ...]
Events = tuple[Event, ...]

_PHASE_OF = {
    "battle_shock": "command",
    "command": "command",
    "move_units": "movement",
    "reinforcements": "movement",
    "fight": "fight",
}


def timing_list(*groups: Timings, words: list[Word]) -> Timings:
    """In "the start of your Shooting phase or the Fight phase", both are starts."""
    found = list(groups[0])
    for group in groups[1:]:
        moment = found[-1].moment
        if group[0].phase == first_verb(words, group[0]):
            # With no word of its own for whose it is, it is the same player's.
            group = tuple(timing.but(turn=found[-1].turn) for timing in group)
        found += [timing.but(moment=moment) if timing.moment is None else timing for timing in group]
    return tuple(found)


def at_moment(moments: tuple[Any, ...], periods: Timings) -> Timings:
    return tuple(amend(period, moment=moment) for period in periods for moment in moments)


def _timing(period: Any, whose: str | None, which: Any = None, **fields: Any) -> Timing:
    turn: Any = whose if whose in ("your", "opponent") else "either"
    return Timing(period=period, turn=turn, which=which or ("current" if whose == "this" else None), **fields)


def phase_period(whose: str | None, which: Any, phases: tuple[Any, ...]) -> Timings:
    return tuple(_timing("phase", whose, which, phase=phase) for phase in phases)


def whole_period(whose: str, which: Any, period: str) -> Timings:
    if period == "battle":
        require(whose in ("the", "this") and not which, "there is one battle")
        return (Timing(period="battle"),)
    return (_timing(period, "this" if whose == "the" else whose, which),)


def step_period(whose: str | None, step: Any, periods: Timings | None) -> Timings:
    if periods is None:
        return (_timing("step", whose, step=step, phase=_PHASE_OF.get(step)),)
    require(
        all(_PHASE_OF.get(step) in (None, p.phase) or not p.phase for p in periods),
        "that phase has no such step",
    )
    require(whose in (None, "the") and all(p.period == "phase" for p in periods), "a step is part of a phase")
    return tuple(amend(period, period="step", step=step) for period in periods)


def nth_period(whose: str | None, ordinals: tuple[int, ...], period: str, onwards: bool | None) -> Timings:
    return tuple(_timing(period, whose, ordinal=ordinal, onwards=bool(onwards)) for ordinal in ordinals)


def nth_phase(whose: str | None, ordinals: tuple[int, ...], phases: tuple[Any, ...]) -> Timings:
    return tuple(_timing("phase", whose, phase=p, ordinal=ordinal) for ordinal in ordinals for p in phases)


def nth(number: str) -> int:
    return int(number)


def this_period(period: str) -> Timing:
    return whole_period("this", None, period)[0]


def one_timing(timings: Timings) -> Timing:
    require(len(timings) == 1, "a deed has one occasion")
    return timings[0]


def event_list(*groups: Events) -> Events:
    return tuple(event for group in groups for event in group)


def event_of(subject: Any, action: Any, *, words: list[Word]) -> Events:
    verb = first_verb(words, action)
    require(forms_of(verb) & {"base", "third"} and verb != "be", "an event is in the present tense")
    require(action != Action(verb="do_so"), "‘doing so’ has its own node")
    body = getattr(subject, "noun", None) in ("unit", "model")
    require(not body or action != Action(verb="activate"), "only a rule activates by itself")
    return _events("when", subject, action)


def finished_event(subject: Any, action: Any, *, words: list[Word]) -> Events:
    require("past" in forms_of(first_verb(words, action)), "‘has’ needs a participle")
    return _events("after", subject, action)


def past_event(subject: Any, action: Any, *, words: list[Word]) -> Events:
    """ "Just after it destroyed a unit" leaves out the "has"."""
    require(not forms_of(first_verb(words, action)) & {"base", "third"}, "that is the present tense")
    return finished_event(subject, action, words=words)


def _events(moment: Any, subject: Any, action: Any) -> Events:
    if subject == Role(role="you") and isinstance(action, Action) and VERBS[action.verb].makes_roll:
        # "You take a test for a unit" is that unit taking it.
        roll = action.object
        if isinstance(roll, Roll) and roll.subject is not None:
            subject, action = roll.subject, action.but(object=roll.but(subject=None))
    return (_at(moment, Event(subject=subject, action=action)),)


def _at(moment: Any, event: Event) -> Event:
    if moment == "after" and not any(VERBS[action.verb].lasting for action in alternatives(event.action)):
        moment = "when"
    return event.but(moment=moment)


def on_events(moment: Any, events: Events) -> Events:
    require(moment != "before" or all(e.moment == "when" for e in events), "‘before’ is not ‘after’")
    return tuple(amend(event if moment == "when" else _at(moment, event)) for event in events)


def first_time(events: Events) -> Events:
    return first_time_each("battle", events)


def first_time_each(period: Any, events: Events) -> Events:
    return tuple(amend(event, first_in=period) for event in events)


def first_time_in(events: Events, period: Any) -> Events:
    return first_time_each(period, events)


def in_doing(moment: Any, action: Any, *, words: list[Word]) -> Events:
    """ "When resolving those attacks" names no subject."""
    require(forms_of(first_verb(words, action)) == {"ing"}, "that needs a verb in -ing")
    require(action != Action(verb="do_so"), "‘doing so’ has its own node")
    return (_at(moment, Event(action=action)),)


def at_move(moments: tuple[Any, ...], move: Any) -> Events:
    require(isinstance(move, Anaphor | Phrase) and move.noun == "move", "that has no start or end")
    return tuple(Event(action=Action(verb=moment, object=move)) for moment in moments)


def on_listed_rolls(subject: Any, *rolls: Roll) -> Events:
    (roll,) = roll_choice(*rolls)
    return (Event(moment="after", subject=subject, action=Action(verb="make", object=roll)),)


def trigger_of(timings: Timings, events: Events | None, condition: Any) -> Trigger:
    return Trigger(timings=timings, events=events or (), condition=condition)


def event_trigger(events: Events, condition: Any) -> Trigger:
    return Trigger(events=events, condition=condition)


def limit_of(times: int, period: Any, owner: Any) -> Limit:
    return Limit(times=times, period=period, per=owner)


def limit_for(times: int, owner: Any, period: Any) -> Limit:
    return limit_of(times, period, owner)


def name_tags(*tags: Any) -> tuple[Any, ...]:
    """In "once per turn, twice per battle, per unit", both limits are each unit's."""
    limits = [tag for tag in tags if isinstance(tag, Limit)]
    if len(limits) < 2:
        return tags
    require(len(limits) == 2, "those are too many limits")
    first, second = limits
    return *(tag for tag in tags if tag not in limits), first.but(per=first.per or second.per), second


def only_once() -> Limit:
    return Limit(times=1, period="battle")


def all_for(events: Events, subject: Any) -> Events:
    """ "After you make a Hit roll, or after you make a Wound roll, for it" has it make either."""
    rolls = [getattr(event.action, "object", None) for event in events]
    require(all(isinstance(roll, Roll) and roll.subject is None for roll in rolls), "those are not rolls")
    require(len({(event.moment, event.subject) for event in events}) == 1, "those events differ")
    return on_listed_rolls(subject, *rolls)  # type: ignore[arg-type]


def has_allocated(subject: Any, harm: Any) -> Events:
    return (
        Event(
            subject=harm,
            action=Action(verb="be_allocated", details=(Involving(preposition="to", thing=subject),)),
        ),
    )


def roll_event(roll: Any, verb: Any, subject: Any) -> Events:
    require(isinstance(roll, Roll) and bool(subject) != bool(roll.subject), "the roll must be someone’s")
    return (Event(subject=subject or roll.subject, action=Action(verb=verb, object=roll.but(subject=None))),)


def event_provided(subject: Any, action: Any, predicate: Any, *, words: list[Word]) -> Events:
    (event,) = event_of(subject, action, words=words)
    require(isinstance(event.action, Action), "ambiguous: the condition may cover one deed or all")
    return _provided(event, Anaphor(pointer="it"), predicate)


def next_time(events: Events) -> Events:
    return tuple(amend(event, next_only=True) for event in events)


def trigger_from(trigger: Trigger, timings: Timings) -> Trigger:
    require(trigger.condition is None and all(timing.onwards for timing in timings), "‘from’ needs ‘onwards’")
    return amend(trigger, condition=during(timings))


def would(subject: Any, action: Any, *, words: list[Word]) -> Events:
    require("base" in forms_of(first_verb(words, action)), "‘would’ needs a plain verb")
    return _events("before", subject, action)


def is_made(subject: Any, sort: Phrase) -> Events:
    """ "Each time this unit is a Spotter unit" is each time that it becomes one."""
    require(
        sort.quantifier == "a" and any(isinstance(f, Called) for f in sort.filters), "that is no named state"
    )
    return _events("when", subject, Action(verb="be", object=sort))


def in_time_for(events: Events, later: Events) -> Events:
    require(
        len(later) == 1 and all(e.before is None and e.moment != "before" for e in events), "that is no limit"
    )
    return tuple(amend(event, before=later[0]) for event in events)


def step_within(periods: Timings, step: Any) -> Timings:
    return step_period(None, step, periods)


def step_moment(periods: Timings, moments: tuple[Any, ...], step: Any) -> Timings:
    return at_moment(moments, step_within(periods, step))


def step_before(periods: Timings, step: Any) -> Timings:
    return step_moment(periods, ("before",), step)


def two_phases(whose: str, first: Any, whose_too: str, second: Any) -> Timings:
    return phase_period(whose, None, (first,)) + phase_period(whose_too, None, (second,))


def trigger_except(trigger: Trigger, timings: Timings) -> Trigger:
    require(trigger.condition is None and not trigger.events, "that is no exception to a time")
    return amend(trigger, condition=not_during(timings))


def before_step(step: Any, periods: Timings) -> Timings:
    return step_before(periods, step)


def this_move() -> Timings:
    return (this_period("move"),)


def event_after(subject: Any, action: Any, transport: Any, earlier: Any, *, words: list[Word]) -> Events:
    """ "Disembarks from X after X has moved" is one event, which that move must have come before."""
    require(getattr(action, "verb", None) == "disembark", "ambiguous: ‘after’ may come before the trigger")
    require(getattr(transport, "pointer", None) != "it", "ambiguous: ‘it’ may be the unit or its transport")
    require("past" in forms_of(first_verb(words, earlier)), "‘has’ needs a participle")
    (event,) = event_of(subject, action, words=words)
    return _provided(event, transport, Did(action=earlier))


def set_up_after(subject: Any, earlier: Any, *, words: list[Word]) -> Events:
    require(forms_of(first_verb(words, earlier)) == {"ing"}, "that needs a verb in -ing")
    event = Event(subject=subject, action=Action(verb="be_set_up"))
    return _provided(event, Anaphor(pointer="it"), Did(action=earlier, just=True))


def _provided(event: Any, subject: Any, predicate: Any) -> Events:
    proviso = Proviso(proviso="provided", condition=Holds(subject=subject, predicate=predicate))
    return (event.but(action=event.action.but(details=(*event.action.details, proviso))),)

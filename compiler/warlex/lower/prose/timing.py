"""Lowers timing.lark."""

from itertools import pairwise
from typing import Literal

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import ENEMY, FRIENDLY, YOU, Timings, alternatives, is_relation, without_not
from warlex.lower.prose._words import first_verb, forms_at, require_form, require_present
from warlex.lower.prose.actions import becomes
from warlex.lower.prose.conditions import during, negated
from warlex.lower.prose.rolls import roll_choice
from warlex.lower.syntax import (
    Able,
    Action,
    Anaphor,
    Called,
    Condition,
    Did,
    Does,
    Doing,
    Event,
    Group,
    Holds,
    Involving,
    Limit,
    Manner,
    Named,
    Phrase,
    Proviso,
    Role,
    Roll,
    Thing,
    Timing,
    Trigger,
    noun_in,
    pointer_to,
)
from warlex.model.ir.sorts import UNIT_OR_MODEL_ROLES, UNITS_AND_MODELS
from warlex.model.ir.verbs import VERBS
from warlex.model.ir.vocabulary import EventMoment, LimitOwner, Period, Phase, StepName, Verb
from warlex.parser.words import Word

Events = tuple[Event, ...]
Moment = Literal["start", "end", "before"]
Whose = Literal["your", "opponent", "either", "the", "this"]
Which = Literal["next", "previous"]

_PHASE_OF: dict[StepName, Phase] = {
    "battle_shock": "command",
    "command": "command",
    "move_units": "movement",
    "reinforcements": "movement",
    "fight": "fight",
}
_DOING_SO = "‘doing so’ refers to the step before, and is not an event"

# Times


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


def at_moment(moments: tuple[Moment, ...], periods: Timings) -> Timings:
    return tuple(amend(period, moment=moment) for period in periods for moment in moments)


def _timing(period: Period, whose: Whose | None, which: Which | None = None) -> Timing:
    return Timing(
        period=period,
        turn=whose if whose in ("your", "opponent") else "either",
        which=which or ("current" if whose == "this" else None),
    )


def phase_period(whose: Whose | None, which: Which | None, phases: tuple[Phase, ...]) -> Timings:
    return tuple(_timing("phase", whose, which).but(phase=phase) for phase in phases)


def two_phases(whose: Whose, first: Phase, whose_too: Whose, second: Phase) -> Timings:
    return phase_period(whose, None, (first,)) + phase_period(whose_too, None, (second,))


def whole_period(whose: Whose, which: Which | None, period: Period) -> Timings:
    if period == "battle":
        require(whose in ("the", "this") and not which, "there is only one battle")
        return (Timing(period="battle"),)
    return (_timing(period, "this" if whose == "the" else whose, which),)


def this_period(period: Period) -> Timing:
    return whole_period("this", None, period)[0]


def this_move() -> Timings:
    return (this_period("move"),)


def nth_period(
    whose: Whose | None, ordinals: tuple[int, ...], period: Period, onwards: bool | None
) -> Timings:
    return tuple(_timing(period, whose).but(ordinal=ordinal, onwards=bool(onwards)) for ordinal in ordinals)


def nth_phase(whose: Whose | None, ordinals: tuple[int, ...], phases: tuple[Phase, ...]) -> Timings:
    return tuple(
        phase.but(ordinal=ordinal) for ordinal in ordinals for phase in phase_period(whose, None, phases)
    )


def nth(number: Literal["1", "2", "3", "4", "5"]) -> int:
    return int(number)


def step_period(whose: Whose | None, step: StepName, periods: Timings | None) -> Timings:
    if periods is None:
        return (_timing("step", whose).but(step=step, phase=_PHASE_OF.get(step)),)
    in_its_phase = all(_PHASE_OF.get(step) in (None, period.phase) or not period.phase for period in periods)
    require(in_its_phase, "that phase has no such step")
    of_a_phase = whose in (None, "the") and all(period.period == "phase" for period in periods)
    require(of_a_phase, "a step must be ‘the’ step of a phase")
    return tuple(amend(period, period="step", step=step) for period in periods)


def step_within(periods: Timings, step: StepName) -> Timings:
    return step_period(None, step, periods)


def step_moment(periods: Timings, moments: tuple[Moment, ...], step: StepName) -> Timings:
    return at_moment(moments, step_within(periods, step))


def step_before(periods: Timings, step: StepName) -> Timings:
    return step_moment(periods, ("before",), step)


def before_step(step: StepName, periods: Timings) -> Timings:
    return step_before(periods, step)


def one_timing(timings: Timings) -> Timing:
    require(len(timings) == 1, "an action can be given one time, but not several")
    return timings[0]


def in_this_turn(timings: Timings) -> Timing:
    phase = one_timing(timings)
    require(
        phase.phase and phase.turn != "either" and not phase.which, "‘this turn’ must follow a player’s phase"
    )
    return amend(phase, which="current")


def require_onwards(timings: Timings) -> None:
    whole_battle = timings == (Timing(period="battle", moment="start"),)
    require(whole_battle or all(timing.onwards for timing in timings), "‘from’ a time needs ‘onwards’")


# Events


def event_list(*groups: Events) -> Events:
    return tuple(event for group in groups for event in group)


def event_of(subject: Thing, action: Doing, *, words: list[Word]) -> Events:
    require_present(words, action)
    require(action != Action(verb="do_so"), _DOING_SO)
    body = noun_in(subject) in ("unit", "model")
    require(not body or action != Action(verb="activate"), "only a rule activates by itself")
    if isinstance(action, Action) and action.verb == "be_set_up" and "back" in (word.text for word in words):
        # It is met by a return, and by no other arrival.
        action = amend(action, details=(*action.details, Manner(manner="again")))
    match action:
        case Action(verb="be", object=Named(noun=None, owner=None) as name) if _follows_become(name, words):
            action = amend(action, object=becomes(Called(name=name.name, span=name.span)).object)
    return _events("when", subject, action)


def _follows_become(name: Named, words: list[Word]) -> bool:
    """With no "the" or "your" before it, as in "becomes Kindled", a name is that of a state."""
    return any(
        verb.text in ("become", "becomes") and name.name.startswith(after.text)
        for verb, after in pairwise(words)
    )


def finished_event(subject: Thing, action: Doing, *, words: list[Word]) -> Events:
    require_form("past", words, action)
    return _events("after", subject, action)


def past_event(subject: Thing, action: Doing, *, words: list[Word]) -> Events:
    """The words "just after it destroyed a unit" leave out the "has"."""
    require(not forms_at(words, action) & {"base", "third"}, "the verb is in the present tense, not the past")
    return finished_event(subject, action, words=words)


def would(subject: Thing, action: Doing, *, words: list[Word]) -> Events:
    require_form("base", words, action)
    return _events("before", subject, action)


def is_made(subject: Thing, sort: Phrase) -> Events:
    """The words "each time this unit is a Spotter unit" mean each time that it becomes one."""
    named = sort.quantifier == "a" and any(isinstance(part, Called) for part in sort.filters)
    require(named, "‘is’ gives an event only with a named state")
    return _events("when", subject, Action(verb="be", object=sort))


def _events(moment: EventMoment, subject: Thing, action: Doing) -> Events:
    if subject == YOU and isinstance(action, Action) and VERBS[action.verb].makes_roll:
        # "You take a test for a unit" is that unit taking it.
        roll = action.object
        if isinstance(roll, Roll) and roll.subject is not None:
            subject, action = _as_yours(roll.subject), action.but(object=roll.but(subject=None))
    return (_at(moment, Event(subject=subject, action=action)),)


def _as_yours(thing: Thing) -> Thing:
    """You roll only for your own units and models."""
    if isinstance(thing, Group):
        return thing.but(members=tuple(map(_as_yours, thing.members)))
    if isinstance(thing, Phrase) and thing.noun in UNITS_AND_MODELS and not _has_a_side(thing):
        return thing.but(filters=(FRIENDLY, *thing.filters))
    return thing


def _has_a_side(thing: Thing) -> bool:
    """Whether the words already settle whose it is."""
    if isinstance(thing, Role):
        return thing.role in UNIT_OR_MODEL_ROLES
    if isinstance(thing, Group):
        return all(map(_has_a_side, thing.members))
    if not isinstance(thing, Phrase) or thing.points_back:
        return True
    owners = (
        f.object for f in thing.filters if is_relation(f, "in", "among", "belonging_to", "equipped_with")
    )
    return FRIENDLY in thing.filters or ENEMY in thing.filters or any(map(_has_a_side, owners))


def _at(moment: EventMoment, event: Event) -> Event:
    if moment == "after" and not any(VERBS[action.verb].lasting for action in alternatives(event.action)):
        moment = "when"
    return event.but(moment=moment)


def has_allocated(subject: Thing, harm: Thing) -> Events:
    allocated = Action(verb="be_allocated", details=(Involving(preposition="to", thing=subject),))
    return (Event(subject=harm, action=allocated),)


def roll_event(roll: Roll | Group, verb: Verb, subject: Thing | None) -> Events:
    if not isinstance(roll, Roll) or bool(subject) == bool(roll.subject):
        raise MisfitError("the words must say, once, whose roll it is")
    return (Event(subject=subject or roll.subject, action=Action(verb=verb, object=roll.but(subject=None))),)


def all_for(events: Events, subject: Thing) -> Events:
    """In "after you make a Hit roll, or after you make a Wound roll, for it", it makes either."""
    made = [event.action.object for event in events if isinstance(event.action, Action)]
    rolls = tuple(roll for roll in made if isinstance(roll, Roll) and roll.subject is None)
    require(len(rolls) == len(events), "‘, for’ must follow events that are all rolls")
    alike = len({(event.moment, event.subject) for event in events}) == 1
    require(alike, "events that share ‘, for’ must differ only in their rolls")
    return _after_rolling(_as_yours(subject) if events[0].subject == YOU else subject, rolls)


def _after_rolling(subject: Thing, rolls: tuple[Roll, ...]) -> Events:
    (roll,) = roll_choice(*rolls)
    return (Event(moment="after", subject=subject, action=Action(verb="make", object=roll)),)


def event_provided(subject: Thing, action: Doing, predicate: Condition, *, words: list[Word]) -> Events:
    (event,) = event_of(subject, action, words=words)
    return _provided(event, Anaphor(pointer="it"), predicate)


def event_while(subject: Thing, action: Doing, test: Condition, *, words: list[Word]) -> Events:
    """ "Each time it declares a charge and your unit is a target"."""
    if not isinstance(test, Holds):
        raise MisfitError("the words after ‘and’ say nothing of a thing")
    said = without_not(test.predicate)
    require(not isinstance(said, Does | Able), "ambiguous: the words after ‘and’ may be a second event")
    (event,) = event_of(subject, action, words=words)
    return _provided(event, test.subject, test.predicate)


def set_up_after(subject: Thing, earlier: Doing, *, words: list[Word]) -> Events:
    require_form("ing", words, earlier)
    event = Event(subject=subject, action=Action(verb="be_set_up"))
    return _provided(event, Anaphor(pointer="it"), Did(action=earlier, just=True))


def _provided(event: Event, subject: Thing, predicate: Condition) -> Events:
    if not isinstance(event.action, Action):
        raise MisfitError("ambiguous: the condition may cover the last action or all of them")
    proviso = Proviso(proviso="provided", condition=Holds(subject=subject, predicate=predicate))
    return (event.but(action=event.action.but(details=(*event.action.details, proviso))),)


def on_events(moment: EventMoment, events: Events) -> Events:
    ongoing = all(event.moment == "when" for event in events)
    require(moment != "before" or ongoing, "‘before’ cannot go with ‘has’ or ‘would’")
    return tuple(amend(event if moment == "when" else _at(moment, event)) for event in events)


def first_time(before: Period | None, events: Events, after: Period | None) -> Events:
    require(not (before and after), "the period is given twice")
    return for_the_first_time(events, before or after)


def for_the_first_time(events: Events, period: Period | None) -> Events:
    return tuple(amend(event, first_in=period or "battle") for event in events)


def next_time(events: Events) -> Events:
    return tuple(amend(event, next_only=True) for event in events)


def in_doing(moment: EventMoment, action: Doing, *, words: list[Word]) -> Events:
    """The words "when resolving those attacks" name no subject."""
    require_form("ing", words, action)
    require(action != Action(verb="do_so"), _DOING_SO)
    return (_at(moment, Event(action=action)),)


def at_move(moments: tuple[Literal["start", "end"], ...], move: Thing) -> Events:
    is_a_move = isinstance(move, Anaphor | Phrase) and move.noun == "move"
    require(is_a_move, "only a period or a move has a start and an end")
    return tuple(Event(action=Action(verb=moment, object=move)) for moment in moments)


def move_ends(move: Thing) -> Events:
    return at_move(("end",), move)


def after_that_move() -> Events:
    return (Event(moment="after", action=Action(verb="make", object=pointer_to("move"))),)


def in_time_for(events: Events, later: Events) -> Events:
    require(len(later) == 1, "an event can come ‘before’ only one other")
    return tuple(_before(event, later[0]) for event in events)


def _before(event: Event, later: Event) -> Event:
    """Of "before A and before B", the moment before A is also before B."""
    return amend(event, before=_before(event.before, later) if event.before else later)


# Triggers and limits


def trigger_of(timings: Timings, events: Events | None = None, condition: Condition | None = None) -> Trigger:
    return Trigger(timings=timings, events=events or (), condition=condition)


def event_trigger(events: Events, condition: Condition | None = None) -> Trigger:
    return Trigger(events=events, condition=condition)


def trigger_from(trigger: Trigger, timings: Timings) -> Trigger:
    require_onwards(timings)
    require(trigger.condition is None, "‘from … onwards’ cannot follow a condition")
    return amend(trigger, condition=during(timings))


def trigger_from_the_start(trigger: Trigger) -> Trigger:
    return trigger_from(trigger, nth_period("the", (1,), "battle_round", onwards=True))


def trigger_except(trigger: Trigger, timings: Timings) -> Trigger:
    require(trigger.condition is None and not trigger.events, "a time can be excluded only from another time")
    return amend(trigger, condition=negated(during(timings)))


def limit_of(times: int, period: Period, owner: LimitOwner | None) -> Limit:
    return Limit(times=times, period=period, per=owner)


def limit_for(times: int, owner: LimitOwner, period: Period) -> Limit:
    return limit_of(times, period, owner)


def limit_in_a_move(times: int) -> Limit:
    return Limit(times=times, period="move")


def name_tags(
    *tags: Limit | int | Literal["aura", "psychic", "pain", "bondsman", "upgrade", "ritual"],
) -> tuple[Limit | int | str, ...]:
    """In "once per turn, twice per battle, per unit", both limits are each unit's."""
    limits = [tag for tag in tags if isinstance(tag, Limit)]
    if len(limits) < 2:
        return tags
    require(len(limits) == 2, "a rule’s name can carry at most two limits")
    first, second = limits
    return *(tag for tag in tags if tag not in limits), first.but(per=first.per or second.per), second


def times_in_the_battle(times: int) -> Limit:
    return Limit(times=times, period="battle")

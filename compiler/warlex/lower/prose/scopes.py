"""Lowers scopes.lark."""

from collections.abc import Sequence
from typing import Literal

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._attacks import attack_trigger
from warlex.lower.prose._shared import THIS_ABILITY, Results, Timings, filters_of, is_relation
from warlex.lower.prose._words import AUXILIARIES, first_verb, forms_of, require_present
from warlex.lower.prose.actions import verb
from warlex.lower.prose.conditions import all_of, during, holds, negated
from warlex.lower.prose.nouns import possessed
from warlex.lower.prose.outcomes import in_the_act
from warlex.lower.prose.rolls import that_test
from warlex.lower.prose.timing import (
    Events,
    at_moment,
    on_events,
    require_onwards,
    this_period,
    trigger_except,
)
from warlex.lower.syntax import (
    Action,
    Anaphor,
    AsAResult,
    Called,
    Compare,
    Condition,
    Despite,
    Did,
    Does,
    Doing,
    DoingSo,
    Done,
    Event,
    ForEach,
    ForPurposes,
    Holds,
    If,
    IfDone,
    InPlaceOf,
    Involving,
    Limit,
    Limited,
    May,
    Not,
    OnAttack,
    OnResult,
    Otherwise,
    Phrase,
    Relation,
    Role,
    Roll,
    Scope,
    State,
    Thing,
    Timing,
    Trigger,
    Until,
    Usually,
    When,
    While,
    pointer_to,
)
from warlex.model.ir.base import Span
from warlex.model.ir.vocabulary import Comparison, Period, StateName
from warlex.parser.words import Word


def limited(limit: Limit) -> Limited:
    return Limited(limit=limit)


def once_for_each(period: Period, *, words: list[Word]) -> Limited:
    return limited(Limit(times=1, period=period, per="unit" if words[-1].text == "unit" else "model"))


def limited_for_each(limit: Limit, things: Thing) -> Limited:
    require(filters_of(things), "a bare ‘for each unit’ says whose limit it is, and counts nothing")
    return limited(amend(limit, for_each=things))


def if_then(condition: Condition, *, words: list[Word]) -> If | When:
    """What is done in the next phase cannot be asked about now, so "if it arrives then" waits for that."""
    match condition:
        case Holds(predicate=Did(during=Timing(which="next") as time, just=False) as deed):
            return _when_done(condition.subject, deed.action, time, (words[0].start, words[-1].end))
    return if_so(condition)


def as_a_trigger(opener: Scope, words: Sequence[Word]) -> Scope:
    """In the present tense, "if it destroys a unit in the Fight phase" is met each time that it does."""
    match opener:
        case If(condition=Holds(subject=subject, predicate=Did(during=Timing() as time, just=False) as deed)):
            verb = first_verb(words, deed)
            present = "third" in forms_of(verb) and verb not in AUXILIARIES
            if present and time.phase and not (time.which or time.moment):
                return _when_done(subject, deed.action, time, opener.span)
    return opener


def _when_done(subject: Thing, action: Doing, time: Timing, span: Span | None) -> When:
    event = Event(subject=subject, action=action, span=span)
    return When(triggers=(Trigger(timings=(time,), events=(event,), span=span),), span=span)


def if_so(condition: Condition) -> If:
    return If(condition=condition)


def unless(condition: Condition) -> If:
    return If(condition=negated(condition))


def while_so(condition: Condition) -> While:
    return While(condition=condition)


def despite(condition: Condition) -> Despite:
    return Despite(condition=condition)


def including_timings(timings: Timings) -> Despite:
    return Despite(condition=during(timings))


def while_this_unit(state: Called) -> While:
    return While(condition=Holds(subject=Role(role="this_unit"), predicate=state))


def own_position(position: Condition) -> Condition:
    """With no subject, "while leading a unit" is said only of what a model is with."""
    own = is_relation(position, "leading", "attached_to", "embarked_within", "equipped_with")
    require(own, "the condition needs a subject")
    return position


def of_this_model(position: Condition, *, words: list[Word]) -> If | While:
    condition = Holds(subject=Role(role="this_model"), predicate=position)
    return If(condition=condition) if words[0].text == "if" else While(condition=condition)


def if_done(who: Literal["you", "it", "is", "plain"]) -> IfDone:
    return IfDone(who=who)


def if_not_done() -> If:
    return unless(Done())


def otherwise() -> Otherwise:
    return Otherwise()


def as_a_result() -> AsAResult:
    return AsAResult()


def doing_so() -> DoingSo:
    return DoingSo()


def optionally(by: Thing | None = None) -> May:
    return May(by=by)


def usually() -> Usually:
    return Usually()


def if_roll(outcome: StateName) -> If:
    return If(condition=Holds(subject=that_test(), predicate=State(state=outcome)))


def on_result(unmodified: bool | None, results: Results) -> OnResult:
    return OnResult(lowest=results.lowest, highest=results.highest, unmodified=bool(unmodified))


def on_each_result(unmodified: bool | None, results: Results) -> OnResult:
    return on_result(unmodified, results).but(each=True)


def on_roll(roll: Roll) -> If:
    if not (roll.lowest and roll.types and roll.highest in (None, roll.lowest)):
        raise MisfitError(
            "‘on’ must be followed by a type of roll with one result, such as ‘a Hit roll of 6’"
        )
    comparison: Comparison = "equal_to" if roll.highest else "at_least"
    return If(
        condition=Compare(left=roll.but(lowest=None, highest=None), comparison=comparison, right=roll.lowest)
    )


def on_critical(roll_type: Literal["hit", "wound"]) -> If:
    critical = Phrase(noun="critical_hit" if roll_type == "hit" else "critical_wound", quantifier="a")
    scores = Does(action=Action(verb="score", object=critical))
    return If(condition=Holds(subject=pointer_to("attack"), predicate=scores))


def until(ends: tuple[Trigger, ...]) -> Until:
    return Until(ends=ends)


def for_the_rest(periods: Timings) -> Until:
    return Until(ends=(Trigger(timings=at_moment(("end",), periods)),))


def at_the_end_of(periods: Timings) -> Trigger:
    require(not any(period.moment for period in periods), "‘after’ must be followed by a whole period")
    return for_the_rest(periods).ends[0]


def for_this_period(period: Period) -> Until:
    return for_the_rest((this_period(period),))


def until_outcontrolled(marker: Thing, timings: Timings) -> Trigger:
    return until_controlled(Role(role="your_opponent"), marker, timings)


def until_controlled(player: Thing, marker: Thing, timings: Timings) -> Trigger:
    """Such a duration fixes who controls the marker, so only Levels of Control can end it."""
    known = isinstance(marker, Anaphor) or (isinstance(marker, Phrase) and marker.points_back)
    require(known, "the objective marker must be one that was spoken of")
    taken = Relation(relation="outcontrolled_by", object=player)
    return Trigger(
        timings=timings, condition=Holds(subject=marker.but(noun="objective_marker"), predicate=taken)
    )


def on_triggers(triggers: tuple[Trigger, ...]) -> When:
    return When(triggers=triggers)


def in_timings(timings: Timings) -> When:
    return When(triggers=(Trigger(timings=timings),))


def at_timings(timings: Timings) -> When:
    require(all(timing.moment for timing in timings), "‘at’ must be followed by the start or end of a period")
    return in_timings(timings)


def from_timings(timings: Timings) -> When:
    match timings:
        case [Timing(period="battle_round", ordinal=int(), moment=None) as first]:
            timings = (first.but(onwards=True),)
    require_onwards(timings)
    return in_timings(timings)


def in_timings_except(timings: Timings, excepted: Timings) -> When:
    return When(triggers=(trigger_except(Trigger(timings=timings), excepted),))


def before_the_battle() -> When:
    return in_timings((Timing(period="battle", moment="before"),))


def in_that_move() -> When:
    return in_timings((this_period("move"),))


def on_event(events: Events, period: Period | None = None) -> When | OnAttack:
    if len(events) == 1 and not period and (scope := attack_trigger(events[0])):
        return scope
    return When(triggers=(Trigger(timings=(this_period(period),) if period else (), events=events),))


def once_done(events: Events) -> When:
    return When(triggers=(Trigger(events=on_events("after", events)),))


def on_the_first(events: Events, timings: Timings) -> When:
    once = all(timing.which == "current" for timing in timings)
    require(once, "‘whichever comes first’ needs a time that comes only once, such as the end of this phase")
    return When(triggers=(Trigger(events=events), Trigger(timings=timings)), first_only=True)


def if_weapon_targets(owner: Thing, weapon: Phrase, target: Thing, *, words: list[Word]) -> When | OnAttack:
    aims = weapon.noun == "weapon" and not any(word.text == "targeted" for word in words)
    require(aims, "only a weapon that ‘targets’ something makes ‘if’ a trigger")
    return on_event((Event(subject=possessed(owner, weapon), action=verb("target", target)),))


def if_at_that_time(
    subject: Thing, action: Doing, timings: Timings, rest: Condition, *, words: list[Word]
) -> When:
    """In "if you control it at the end of your turn and it is near", both are asked at that time."""
    require_present(words, action)
    return _asked_at(timings, all_of(holds(subject, Does(action=action, span=action.span)), rest))


def if_so_at_that_time(subject: Thing, state: Condition, timings: Timings, rest: Condition) -> When:
    return _asked_at(timings, holds(subject, all_of(state, rest)))


def _asked_at(timings: Timings, condition: Condition) -> When:
    recurring = all(timing.moment and timing.phase and not timing.which for timing in timings)
    require(recurring, "only the start or end of a named phase makes ‘if’ a trigger")
    return When(triggers=(Trigger(timings=timings, condition=condition),))


def in_period_of(period: Period, subject: Thing, done: Condition) -> While:
    """The words "in a turn in which it Advanced" mean "while it has Advanced this turn"."""
    return While(condition=holds(subject, _dated(done, this_period(period))))


def at_end_of_period_of(timings: Timings, subject: Thing, done: Condition) -> When:
    (end, *others) = timings
    require(end.moment == "end" and not others, "‘in which’ must follow the end of one period")
    if done == State(state="destroyed"):
        done = Did(action=Action(verb="be_destroyed"), span=done.span)
    elif isinstance(done, Does):
        done = Did(action=done.action, span=done.span)
    condition = holds(subject, _dated(done, this_period(end.period)))
    return When(triggers=(Trigger(timings=timings, condition=condition),))


def _dated(done: Condition, period: Timing) -> Did | Not:
    if isinstance(done, Not):
        return done.but(condition=_dated(done.condition, period))
    if not isinstance(done, Did) or done.during or done.just:
        raise MisfitError("‘in which’ must be followed by a past action that has no time of its own")
    return done.but(during=period)


def for_each(things: Thing) -> ForEach:
    return ForEach(things=things)


def for_each_so_many(every: int, things: Thing) -> ForEach:
    return ForEach(things=things, every=every)


def for_each_target() -> ForEach:
    targeted = Relation(relation="targeted_by", object=THIS_ABILITY)
    return ForEach(things=Phrase(noun="unit", quantifier="all", filters=(targeted,)))


def for_purposes(purposes: Thing | Doing) -> ForPurposes:
    return ForPurposes(purposes=purposes)


def in_that_act(action: Doing, *, words: list[Word]) -> Doing:
    return in_the_act(action, words=words).action


def rather_than_doing(action: Doing, *, words: list[Word]) -> InPlaceOf:
    return InPlaceOf(action=in_that_act(action, words=words[2:]))


def for_each_that_does() -> ForEach:
    """After "one or more models can use that ability", each of them that chooses to."""
    those = Anaphor(pointer="it", plural=True)
    filters = (Relation(relation="among", object=those), Did(action=Action(verb="do_so"), just=True))
    return ForEach(things=Phrase(noun=None, quantifier="all", filters=filters))


def when_measuring() -> ForPurposes:
    for_this_rule = Involving(preposition="for", thing=THIS_ABILITY)
    return for_purposes(Action(verb="measure_distances", details=(for_this_rule,)))

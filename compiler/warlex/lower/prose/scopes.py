"""Lowers scopes.lark."""

from typing import Any

from warlex.lower.forest import amend, require
from warlex.lower.prose._attacks import attack_trigger
from warlex.lower.prose._shared import THIS_ABILITY
from warlex.lower.prose._words import first_verb, forms_of
from warlex.lower.prose.actions import verb
from warlex.lower.prose.conditions import all_of, during, holds, negated
from warlex.lower.prose.nouns import possessed
from warlex.lower.prose.outcomes import in_the_act
from warlex.lower.prose.rolls import that_test
from warlex.lower.prose.timing import at_moment, next_time, on_events, this_period, trigger_except
from warlex.lower.syntax import (
    Action,
    Anaphor,
    AsAResult,
    Compare,
    Despite,
    Did,
    Does,
    DoingSo,
    Done,
    Event,
    ForEach,
    ForPurposes,
    Holds,
    If,
    IfDone,
    InPlaceOf,
    Limit,
    Limited,
    May,
    OnAttack,
    OnResult,
    Otherwise,
    Phrase,
    Relation,
    Role,
    Roll,
    State,
    Timing,
    Trigger,
    Until,
    Usually,
    When,
    While,
    pointer_to,
)
from warlex.parser.words import Word


def once_for_each(period: Any, *, words: list[Word]) -> Limited:
    return limited(Limit(times=1, period=period, per="unit" if words[-1].text == "unit" else "model"))


def limited(limit: Limit) -> Limited:
    return Limited(limit=limit)


def if_done(who: Any) -> IfDone:
    return IfDone(who=who)


def if_not_done() -> If:
    return If(condition=negated(Done()))


def if_roll(outcome: Any) -> If:
    return If(condition=Holds(subject=that_test(), predicate=State(state=outcome)))


def otherwise() -> Otherwise:
    return Otherwise()


def doing_so() -> DoingSo:
    return DoingSo()


def optionally(by: Any = None) -> May:
    return May(by=by)


def usually() -> Usually:
    return Usually()


def on_result(unmodified: bool | None, results: tuple[int, int | None]) -> OnResult:
    return OnResult(lowest=results[0], highest=results[1], unmodified=bool(unmodified))


def on_each_result(unmodified: bool | None, results: tuple[int, int | None]) -> OnResult:
    return on_result(unmodified, results).but(each=True)


def for_this_period(period: str) -> Until:
    return for_the_rest((this_period(period),))


def if_so(condition: Any) -> If:
    return If(condition=condition)


def unless(condition: Any) -> If:
    return If(condition=negated(condition))


def while_so(condition: Any) -> While:
    return While(condition=condition)


def until(ends: tuple[Trigger, ...]) -> Until:
    return Until(ends=ends)


def for_the_rest(periods: tuple[Timing, ...]) -> Until:
    return Until(ends=(Trigger(timings=at_moment(("end",), periods)),))


def in_timings(timings: tuple[Timing, ...]) -> When:
    return When(triggers=(Trigger(timings=timings),))


def at_timings(timings: tuple[Timing, ...]) -> When:
    require(all(timing.moment for timing in timings), "‘at’ needs a start or an end")
    return in_timings(timings)


def before_the_battle() -> When:
    return in_timings((Timing(period="battle", moment="before"),))


def from_timings(timings: tuple[Timing, ...]) -> When:
    require(all(timing.onwards for timing in timings), "‘from’ needs ‘onwards’")
    return in_timings(timings)


def on_event(events: tuple[Event, ...], period: str | None = None) -> When | OnAttack:
    if len(events) == 1 and not period and (scope := attack_trigger(events[0])):
        return scope
    return When(triggers=(Trigger(timings=(this_period(period),) if period else (), events=events),))


def on_triggers(triggers: tuple[Trigger, ...]) -> When:
    return When(triggers=triggers)


def for_each(things: Any) -> ForEach:
    return ForEach(things=things)


def for_each_so_many(every: int, things: Any) -> ForEach:
    return ForEach(things=things, every=every)


def timed_end(timings: tuple[Timing, ...]) -> Trigger:
    return Trigger(timings=timings)


def event_end(events: tuple[Event, ...]) -> Trigger:
    return Trigger(events=events)


def until_outcontrolled(marker: Any, timings: tuple[Timing, ...]) -> Trigger:
    return until_controlled(Role(role="your_opponent"), marker, timings)


def until_controlled(player: Any, marker: Any, timings: tuple[Timing, ...]) -> Trigger:
    """Such a duration fixes who controls the marker, so only Levels of Control can end it."""
    require(
        isinstance(marker, Anaphor) or getattr(marker, "points_back", False), "that is no known objective"
    )
    taken = Relation(relation="outcontrolled_by", object=player)
    return Trigger(
        timings=timings, condition=Holds(subject=marker.but(noun="objective_marker"), predicate=taken)
    )


def despite(condition: Any) -> Despite:
    return Despite(condition=condition)


def as_a_result() -> AsAResult:
    return AsAResult()


def once_done(events: tuple[Event, ...]) -> When:
    return When(triggers=(Trigger(events=on_events("after", events)),))


def while_this_unit(state: Any) -> While:
    return While(condition=Holds(subject=Role(role="this_unit"), predicate=state))


def on_critical(kind: str) -> If:
    critical = Phrase(noun="critical_hit" if kind == "hit" else "critical_wound", quantifier="a")
    return If(
        condition=Holds(
            subject=pointer_to("attack"), predicate=Does(action=Action(verb="score", object=critical))
        )
    )


def for_each_target() -> ForEach:
    targeted = Relation(relation="targeted_by", object=THIS_ABILITY)
    return ForEach(things=Phrase(noun="unit", quantifier="all", filters=(targeted,)))


def including_timings(timings: tuple[Timing, ...]) -> Despite:
    return Despite(condition=during(timings))


def for_purposes(purposes: Any) -> ForPurposes:
    return ForPurposes(purposes=purposes)


def in_that_act(action: Any, *, words: list[Word]) -> Any:
    return in_the_act(action, words=words).action


def in_that_move() -> When:
    return in_timings((this_period("move"),))


def on_roll(roll: Roll) -> If:
    require(roll.lowest and roll.types and roll.highest in (None, roll.lowest), "that is no one result")
    result = roll.but(lowest=None, highest=None)
    return If(
        condition=Compare(
            left=result, comparison="equal_to" if roll.highest else "at_least", right=roll.lowest or 0
        )
    )


def in_timings_except(timings: tuple[Timing, ...], excepted: tuple[Timing, ...]) -> When:
    return When(triggers=(trigger_except(Trigger(timings=timings), excepted),))


def on_the_first(events: tuple[Event, ...], timings: tuple[Timing, ...]) -> When:
    require(all(timing.which == "current" for timing in timings), "that time may come more than once")
    return When(triggers=(Trigger(events=next_time(events)), Trigger(timings=timings)))


def rather_than_doing(action: Any, *, words: list[Word]) -> InPlaceOf:
    return InPlaceOf(action=in_that_act(action, words=words[2:]))


def of_this_model(position: Any, *, words: list[Word]) -> If | While:
    condition = Holds(subject=Role(role="this_model"), predicate=position)
    return If(condition=condition) if words[0].text == "if" else While(condition=condition)


def limited_for_each(limit: Limit, things: Any) -> Limited:
    require(things.filters, "that says whose limit it is")
    return limited(amend(limit, for_each=things))


def in_period_of(period: str, subject: Any, deed: Any) -> While:
    """ "In a turn in which it Advanced" is "while it has Advanced this turn"."""
    return While(condition=holds(subject, _dated(deed, this_period(period))))


def at_end_of_period_of(timings: tuple[Timing, ...], subject: Any, deed: Any) -> When:
    (end, *others) = timings
    require(end.moment == "end" and not others, "that is not the end of one period")
    if deed in (State(state="destroyed"), Does(action=Action(verb="be_destroyed"))):
        deed = Did(action=Action(verb="be_destroyed"), span=deed.span)
    elif isinstance(deed, Does):
        deed = Did(action=deed.action, span=deed.span)
    condition = holds(subject, _dated(deed, this_period(end.period)))
    return When(triggers=(Trigger(timings=timings, condition=condition),))


def _dated(deed: Any, period: Timing) -> Did:
    require(isinstance(deed, Did) and not deed.during and not deed.just, "that is no undated deed")
    return deed.but(during=period)  # type: ignore[no-any-return]


def if_weapon_targets(owner: Any, weapon: Phrase, target: Any, *, words: list[Word]) -> When | OnAttack:
    require(weapon.noun == "weapon" and not any(word.text == "targeted" for word in words), "that is no aim")
    return on_event((Event(subject=possessed(owner, weapon), action=verb("target", target)),))


def if_at_that_time(subject: Any, action: Any, timings: Any, rest: Any, *, words: list[Word]) -> When:
    """In "if you control it at the end of your turn and it is near", both are asked at that time."""
    require(forms_of(first_verb(words, action)) & {"base", "third"}, "that tells of the past")
    require(
        all(timing.moment and timing.phase and not timing.which for timing in timings), "that is no trigger"
    )
    condition = all_of(holds(subject, Does(action=action, span=action.span)), rest)
    return When(triggers=(Trigger(timings=timings, condition=condition),))

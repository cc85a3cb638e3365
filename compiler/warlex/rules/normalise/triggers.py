"""Passes over triggers and the events in them."""

from itertools import zip_longest

from warlex.model.ir import (
    Action,
    AllOf,
    Did,
    Does,
    Either,
    Event,
    GrantRule,
    Holds,
    If,
    Instead,
    Limit,
    Limited,
    Node,
    Not,
    Part,
    Ref,
    Role,
    RuleIR,
    Selector,
    State,
    Timing,
    Trigger,
    Until,
    Was,
    When,
    While,
    walk,
)
from warlex.model.ir.descriptions import Condition
from warlex.model.ir.scopes import Effect, is_standing
from warlex.model.ir.vocabulary import Phase, Verb
from warlex.rules.normalise.durations import is_lasting
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import ATTACKING, Effects, alternatives, leans_on_the_step_before, span_over

# What happens at a moment. "If it is using X" and "if it starts the battle in Reserves" tell of states.
_HAPPENINGS: frozenset[Verb] = frozenset({
    "be_destroyed", "destroy", "fail", "pass", "suffer", "lose", "regain", "make", "end", "declare", "shoot",
    "fight", "embark", "disembark", "arrive", "be_set_up", "be_selected", "be_hit", "be_charged",
    "remain_stationary",
})  # fmt: skip
_USUAL_PHASE: dict[Verb, Phase] = {
    "be_set_up": "movement", "arrive": "movement", "disembark": "movement", "embark": "movement",
    "shoot": "shooting", "declare": "charge", "fight": "fight",
}  # fmt: skip


@node_pass
def phase_joins_its_event(node: When) -> When:
    """A phase that holds only an event is one trigger with it.

    Before: in the Fight phase: each time this unit fights: you gain 1CP
    After:  each time this unit fights in the Fight phase: you gain 1CP
    """
    match node.triggers, node.effects:
        case (
            (Trigger(events=(), condition=None, timings=timings),),
            (When(triggers=(Trigger(timings=()) as event,)) as inner,),
        ) if not any(timing.moment for timing in timings):
            span = span_over(node, inner)
            return inner.but(triggers=(event.but(timings=timings, span=span),), span=span)
    return node


@node_pass
def event_joins_its_phase(node: When) -> When:
    """A phase named after an event that happens in it says when that event counts.

    Before: when this unit is set up: in your Movement phase: you gain 1CP
    After:  when this unit is set up in your Movement phase: you gain 1CP
    """
    match node.triggers, node.effects:
        case (
            (Trigger(timings=(), events=events) as event,),
            (When(triggers=(Trigger(events=(), condition=None, timings=(timing,)),)) as inner,),
        ) if timing.phase and not (timing.moment or timing.which):
            verbs = [action.verb for one in events for action in alternatives(one.action)]
            if verbs and all(_USUAL_PHASE.get(verb) == timing.phase for verb in verbs):
                span = span_over(node, inner)
                return inner.but(triggers=(event.but(timings=(timing,), span=span),), span=span)
    return node


@node_pass
def first_time_in_the_limit(node: Limited) -> Node:
    """Under a limit, "the first time" is counted in the limit's period, and then says all that "once" does.

    Before: once per turn, the first time in the battle that this model fails a saving throw
    After:  the first time in each turn that this model fails a saving throw
    """
    limit = node.limit
    if len(node.effects) != 1 or limit.period not in ("phase", "turn", "battle_round", "battle"):
        return node
    counted = _counted_in(node.effects[0], limit)
    if counted is None:
        return node
    if limit.times == 1 and not (limit.per or limit.for_each):
        return counted.but(span=span_over(node, limit, counted))
    return node.but(effects=(counted,))


def _counted_in(effect: Effect, limit: Limit) -> Effect | None:
    """The effect with its one "first time" counted in the period. None if it has no such event."""
    period = limit.period
    match effect:
        case When(triggers=(Trigger(events=(event,)) as trigger,)) if event.first_in in ("battle", period):
            event = event.but(first_in=period, span=span_over(event, limit))
            return effect.but(triggers=(trigger.but(events=(event,), span=span_over(trigger, event)),))
        case If(effects=(inner,)) | While(effects=(inner,)) if counted := _counted_in(inner, limit):
            return effect.but(effects=(counted,))
    return None


@node_pass
def if_as_event(node: RuleIR | Part | GrantRule | Until | When) -> Node:
    """Where no trigger gives a moment at which to test it, "if something happens" is the trigger.

    Before: if this model is destroyed by a melee attack, roll one D6
    After:  each time this model is destroyed by a melee attack, roll one D6
    """
    if isinstance(node, RuleIR) and (node.when or node.targets):
        return node
    if isinstance(node, When) and not all(map(_is_a_whole_phase, node.triggers)):
        return node
    # "In your Command phase, if it is destroyed" may well ask about its state.
    effects = _with_events(node.effects, states=not isinstance(node, When))
    return node if effects == node.effects else node.but(effects=effects)


def _is_a_whole_phase(trigger: Trigger) -> bool:
    return not (trigger.events or trigger.condition or any(timing.moment for timing in trigger.timings))


def _with_events(body: Effects, *, states: bool) -> Effects:
    found: list[Effect] = []
    for effect, following in zip_longest(body, body[1:]):
        if following is None or not leans_on_the_step_before(following):
            if isinstance(effect, If) and (when := _as_trigger(effect, states=states)):
                effect = when
            elif isinstance(effect, (If, While, Limited)):
                effect = effect.but(effects=_with_events(effect.effects, states=states))
        found.append(effect)
        if not (isinstance(effect, (When, Limited)) or is_standing(effect)):
            # After a step such as "that unit suffers 1 mortal wound", an "if" asks what came of that step.
            return (*found, *body[len(found) :])
    return tuple(found)


def _as_trigger(scope: If, *, states: bool) -> When | None:
    first, *rest = _statements(scope.condition)
    event = _event(first, states=states)
    # "If it becomes engaged" has a moment of its own, whatever follows.
    becomes = event and isinstance(event.action, Action) and event.action.verb == "be"
    if event is None or (all(map(is_lasting, scope.effects)) and not becomes):
        return None
    effects = (
        (scope.but(condition=AllOf(conditions=tuple(rest), span=span_over(*rest))),)
        if rest
        else scope.effects
    )
    # The event stands for the word "if" too.
    span = (scope.span[0], first.span[1]) if scope.span and first.span else None
    trigger = Trigger(events=(event.but(span=span),), span=span)
    return When(triggers=(trigger,), effects=effects, span=scope.span)


def _statements(condition: Condition) -> tuple[Condition, ...]:
    match condition:
        case Holds(subject=Role() | Ref(), predicate=AllOf(conditions=said)):
            return tuple(condition.but(predicate=part) for part in said)
    return condition.conditions if isinstance(condition, AllOf) else (condition,)


def _event(condition: Condition, *, states: bool) -> Event | None:
    match condition:
        case Holds(subject=subject, predicate=State(state="destroyed") as state) if states:
            destroyed = Action(verb="be_destroyed", span=state.span)
            return Event(subject=subject, action=destroyed, span=condition.span)
        case Holds(subject=subject, predicate=Does(action=action)):
            if all(part.verb in (*_HAPPENINGS, "be") for part in alternatives(action)):
                return Event(subject=subject, action=action, span=condition.span)
    return None


@node_pass
def duration_starts_with_its_cause(node: RuleIR) -> RuleIR:
    """A duration needs a moment at which to start. With no trigger, it is the one that its condition names.

    Before: if this unit was engaged at the start of the battle, until the end of the battle, it has Stealth
    After:  at the start of the battle, if this unit is engaged, until the end of the battle, it has Stealth
    """
    return node if node.when or node.targets else node.but(effects=_all_started(node.effects))


def _all_started(body: Effects) -> Effects:
    # "Otherwise" needs the test before it to stay a test.
    return body if any(map(leans_on_the_step_before, body)) else tuple(map(_started, body))


def _started(effect: Effect) -> Effect:
    match effect:
        case While() | Part():
            return effect.but(effects=_all_started(effect.effects))
        case If(condition=Holds() as test, effects=[Until()]):
            return _at_its_moment(test, effect) or effect
        case Instead(condition=Holds() as test, effects=[Until()]) if when := _at_its_moment(test, effect):
            return effect.but(condition=None, effects=(when,))
    return effect


def _at_its_moment(test: Holds, scope: If | Instead) -> When | None:
    span = scope.span
    match test.predicate:
        case Was(at=Trigger(events=[], timings=[Timing(period="battle", moment="start")]) as start) as was:
            then = If(condition=test.but(predicate=was.condition), effects=scope.effects, span=span)
            return When(triggers=(start,), effects=(then,), span=span)
        case Did(action=Action() as deed, during=Timing(phase=str(), which=None, moment=None) as phase):
            if deed.verb in _HAPPENINGS:
                event = Event(subject=test.subject, action=deed, span=span)
                trigger = Trigger(timings=(phase,), events=(event,), span=span)
                return When(triggers=(trigger,), effects=scope.effects, span=span)
    return None


@node_pass
def attacks_of_the_shooting_phase(node: Trigger) -> Trigger:
    """To have made one's attacks in a Shooting phase is to have shot.

    Before: in your Shooting phase, after this unit has resolved its attacks
    After:  in your Shooting phase, after this unit has shot
    """
    match node.timings, node.events:
        case [Timing(phase="shooting")], [Event(moment="after") as event]:
            if event.action == Action(verb="attack"):
                return node.but(events=(event.but(action=event.action.but(verb="shoot")),))
    return node


@node_pass
def asked_once_it_has_attacked(node: RuleIR) -> RuleIR:
    """A stratagem for a unit that has yet to attack asks what came of its attacks once it has made them.

    Before: TARGET: A unit that has not been selected to fight. EFFECT: If it destroyed a model this phase, …
    After:  … EFFECT: After it has attacked, if it destroyed a model this phase, …
    """
    if not any(map(_has_yet_to_attack, walk(node.targets))):
        return node
    done = Event(moment="after", subject=Role(role="your_unit"), action=Action(verb="attack"))
    effects = tuple(
        When(triggers=(Trigger(events=(done,)),), effects=(effect,), span=effect.span)
        if isinstance(effect, If) and any(map(_comes_of_its_attacks, walk(effect.condition)))
        else effect
        for effect in node.effects
    )
    return node.but(effects=effects)


def _has_yet_to_attack(part: object) -> bool:
    match part:
        case Not(condition=Did(action=Action(verb="be_selected", purpose=Action() | Either() as purpose))):
            return all(action.verb in ATTACKING for action in alternatives(purpose))
    return False


def _comes_of_its_attacks(part: object) -> bool:
    match part:
        case Holds(subject=subject, predicate=Did(action=Action() as deed, during=Timing(period="phase"))):
            if deed.verb == "destroy":
                return subject == Role(role="your_unit")
            by_attacks = any(isinstance(thing, Selector) and thing.noun == "attack" for thing in walk(deed))
            return deed.verb in ("be_destroyed", "be_hit") and by_attacks and _is_enemy(subject)
    return False


def _is_enemy(thing: object) -> bool:
    return isinstance(thing, Selector) and State(state="enemy") in thing.filters

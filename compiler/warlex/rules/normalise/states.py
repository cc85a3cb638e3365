"""Passes that say what a rule leaves unsaid of a state: when it ends, whose it is and what it changes."""

from collections.abc import Iterator
from typing import TypeGuard

from warlex.model.ir import (
    Action,
    Called,
    Did,
    Event,
    Holds,
    Involving,
    ModifyCharacteristic,
    Named,
    Node,
    OnAttack,
    Ref,
    Relation,
    Role,
    RuleIR,
    Scope,
    Selector,
    SetState,
    State,
    SuchThat,
    Timing,
    Trigger,
    Until,
    When,
    While,
    walk,
)
from warlex.model.ir.descriptions import Condition, Thing
from warlex.model.ir.scopes import Effect
from warlex.model.ir.vocabulary import Period, Phase
from warlex.rules.normalise.durations import with_ends
from warlex.rules.normalise.engine import Context, node_pass, rule_pass
from warlex.rules.normalise.nodes import Effects, is_same, noun_of, with_children

_Phases = frozenset[Phase | None]
_SHOCKED = State(state="battle_shocked")
_ISSUED = Action(verb="be_issued", object=Selector(noun="order", quantifier="a"))


@rule_pass
def given_state_ends(ir: RuleIR, context: Context) -> RuleIR:
    """A rule's own state, given in a phase with no duration, ends with it, unless a later time asks for it.

    Before: In your Shooting phase, select one unit. It is scorched. While a unit is scorched, it has -1 T.
    After:  … Until the end of the phase, it is scorched. While a unit is scorched, it has -1 T.
    """
    if not any(map(_state_given, walk(ir.effects))):
        return ir

    def in_phases(body: Effects, phases: _Phases) -> Effects:
        def period_of(effect: Effect, _: Effects) -> Period | None:
            state = _state_given(effect)
            asked = list(_times_asked(ir.effects, state)) if state else []
            return "phase" if asked and all(time is None or time == phases for time in asked) else None

        # What is given in the Command phase, or before the battle, is often meant to stay.
        return with_ends(body, period_of) if phases and phases.isdisjoint((None, "command")) else body

    def ended(node: Node) -> Node:
        if isinstance(node, When):
            return node.but(effects=in_phases(node.effects, _phases_of(node.triggers)))
        goes_on = isinstance(node, Scope) and not isinstance(node, Until | While | OnAttack)
        return with_children(node, ended) if goes_on else node

    if context.stratagem:
        return ir.but(effects=in_phases(ir.effects, _phases_of(ir.when)))
    return with_children(ir, ended)


def _state_given(effect: object) -> Called | None:
    if isinstance(effect, SetState) and isinstance(effect.state, Called):
        return effect.state if noun_of(effect.subject) in ("unit", "model") else None
    return None


def _phases_of(triggers: tuple[Trigger, ...]) -> _Phases:
    """None stands for a time that is not in a named phase."""
    return frozenset(
        phase for trigger in triggers for phase in [timing.phase for timing in trigger.timings] or [None]
    )


def _times_asked(body: Effects, state: Called) -> Iterator[_Phases | None]:
    """The phases of each trigger under which the state is spoken of, and None for a standing rule."""
    for effect in body:
        if _state_given(effect) or state not in walk(effect):
            continue
        if isinstance(effect, When):
            if _is_asked(effect, state):
                yield _phases_of(effect.triggers)
                yield from _later_times(effect, state)
        elif isinstance(effect, Scope) and state not in walk(effect.but(effects=())):
            yield from _times_asked(effect.effects, state)
        else:
            yield None


def _is_asked(scope: When, state: Called) -> bool:
    parts = list(walk(scope))
    return parts.count(state) > [_state_given(part) for part in parts].count(state)


def _later_times(scope: When, state: Called) -> Iterator[_Phases]:
    for inner in walk(scope.effects):
        if isinstance(inner, When) and _is_asked(inner, state):
            timings = (timing for trigger in inner.triggers for timing in trigger.timings)
            if any(timing.period != "phase" or timing.phase or timing.which == "next" for timing in timings):
                yield _phases_of(inner.triggers)


@node_pass
def order_lasts_with_the_other(node: When) -> Node:
    """An Order that comes with any other, and has no duration of its own, lasts as long as that one.

    Before: when this unit is issued an Order, it is also affected by the Dig In! Order
    After:  while this unit is affected by another Order that was issued to it, it is affected by
            Dig In! in addition to any other Order
    """
    match node.triggers, node.effects:
        case (
            [Trigger(timings=[], condition=None, events=[Event(subject=unit) as issued])],
            [SetState(state=Relation(relation="affected_by", object=Named(noun="order"))) as given],
        ) if unit and issued == Event(subject=unit, action=_ISSUED) and is_same(unit, given.subject):
            to_it = Action(verb="be_issued", details=(Involving(preposition="to", thing=given.subject),))
            filters = State(state="other"), Did(action=to_it, during=Timing(period="battle"))
            others = Selector(noun="order", quantifier="some", filters=filters, span=issued.span)
            affected = Relation(relation="affected_by", object=others, span=issued.span)
            condition = Holds(subject=unit, predicate=affected, span=issued.span)
            also = given.but(besides=given.besides or others.but(quantifier="all", filters=filters[:1]))
            return While(condition=condition, effects=(also,), span=node.span)
    return node


@node_pass
def active_for_its_holder(node: SetState) -> SetState:
    """A unit's abilities take effect for that unit, and not for the army.

    Before: all Ember abilities that unit #1 has are active
    After:  all Ember abilities that unit #1 has are active for unit #1
    """
    match node:
        case SetState(state=State(state="active") as active, subject=Selector(noun="ability") as abilities):
            if holder := next(filter(None, map(_holder, abilities.filters)), None):
                unit = holder.but(span=active.span)
                return node.but(state=Relation(relation="active_for", object=unit, span=active.span))
    return node


def _holder(part: Condition) -> Thing | None:
    """The known unit that has some abilities, itself or through its Leader and Bodyguard."""
    match part:
        case (
            SuchThat(condition=Holds(subject=unit, predicate=Relation(relation="having")))
            | Relation(
                relation="belonging_to", object=Selector(filters=[*_, Relation(relation="in", object=unit)])
            )
            | Relation(relation="belonging_to", object=unit)
        ) if isinstance(unit, Ref | Role) and noun_of(unit) == "unit":
            return unit
    return None


@node_pass
def control_despite_the_shock(node: ModifyCharacteristic | While) -> Node:
    """An Objective Control that is set for Battle-shocked models takes the place of the core rules' 0.

    Before: Battle-shocked BEAST models have an Objective Control characteristic of 1
    After:  Battle-shocked BEAST models have an Objective Control characteristic of 1, instead of 0
    """
    match node:
        case ModifyCharacteristic(subject=Selector() as models) if _sets_control(node):
            return node.but(instead_of=0) if _SHOCKED in models.filters else node
        case While(condition=Holds(subject=unit, predicate=State(state="battle_shocked"))):
            effects = (
                step.but(instead_of=0) if _sets_control(step) and is_same(unit, step.subject) else step
                for step in node.effects
            )
            return node.but(effects=tuple(effects))
    return node


def _sets_control(effect: Node) -> TypeGuard[ModifyCharacteristic]:
    match effect:
        case ModifyCharacteristic(characteristic="objective_control", operation="set", instead_of=None):
            return True
    return False

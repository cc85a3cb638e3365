"""Passes over the triggers of abilities and other rules that are always in force."""

from warlex.model.ir import (
    Action,
    Called,
    Event,
    Grant,
    ModifyCharacteristic,
    Node,
    OnAttack,
    Role,
    RollCounts,
    RuleIR,
    Scope,
    Selector,
    Trigger,
    Until,
    When,
    While,
    walk,
)
from warlex.model.ir.scopes import Effect
from warlex.model.ir.vocabulary import Period
from warlex.rules.normalise.durations import is_lasting, with_ends
from warlex.rules.normalise.engine import Context, node_pass, rule_pass
from warlex.rules.normalise.nodes import Effects, with_children


@node_pass
def while_targeting_is_the_target(node: When) -> Node:
    """What weapons have while they target something, their attacks on it have.

    Before: while targeting a VEHICLE unit, each time this model makes an attack, it has [LANCE]
    After:  each time this model makes an attack against a VEHICLE unit, it has [LANCE]
    """
    match node.triggers, node.effects:
        case [
            Trigger(
                timings=[],
                condition=None,
                events=[Event(moment="during", subject=None, action=Action() as aim)],
            )
        ], [OnAttack(against=None, allocated=False) as attack] if aim.verb == "target" and not aim.details:
            any_one = isinstance(aim.object, Selector) and aim.object.quantifier == "some"
            target = aim.object.but(quantifier="a") if aim.object and any_one else aim.object
            return attack.but(against=target, span=node.span)
    return node


@rule_pass
def triggered_effect_ends(ir: RuleIR, context: Context) -> RuleIR:
    """A lasting effect that a moment of a phase sets off, and that has no duration, ends with that phase.

    Before: When this unit is selected to fight, its melee attacks have [LANCE].
    After:  When this unit is selected to fight, until the end of the phase, its melee attacks have [LANCE].
    """

    def ended(node: Node) -> Node:
        if isinstance(node, When) and all(map(_is_a_moment_in_a_phase, node.triggers)):
            return node.but(effects=with_ends(node.effects, _period_of))
        return (
            node
            if isinstance(node, Until | OnAttack) or not isinstance(node, Scope | RuleIR)
            else with_children(node, ended)
        )

    return ir if context.stratagem else with_children(ir, ended)


def _is_a_moment_in_a_phase(trigger: Trigger) -> bool:
    """What is given in the Command phase, or before the battle, is often meant to stay."""
    if not trigger.events:
        return all(
            t.period == "phase" and t.moment == "start" and t.phase != "command" for t in trigger.timings
        )
    return all(map(_opens_attacks, trigger.events))


def _opens_attacks(event: Event) -> bool:
    if event.moment != "when" or not isinstance(action := event.action, Action):
        return False
    attacks = any(
        isinstance(part, Action) and part.verb in ("shoot", "fight") for part in walk(action.purpose)
    )
    return attacks or (action.verb == "target" and event.subject != Role(role="you"))


def _period_of(effect: Effect, _: Effects) -> Period | None:
    if isinstance(effect, While) and any(isinstance(part, Called) for part in walk(effect.condition)):
        # It lasts as long as the state does.
        return None
    changes = isinstance(effect, OnAttack | Grant | ModifyCharacteristic | RollCounts | While) and is_lasting(
        effect
    )
    return "phase" if changes and Role(role="those_attacks") not in walk(effect) else None

"""Passes over the order and the sort of scopes: limits, choices and conditions."""

from warlex.model.ir import (
    Action,
    Characteristic,
    Despite,
    Does,
    Done,
    During,
    Event,
    GrantRule,
    Heal,
    If,
    Instead,
    Limited,
    Node,
    OnAttack,
    Otherwise,
    Part,
    Role,
    Roll,
    RuleIR,
    Scope,
    Trigger,
    Until,
    When,
    While,
    walk,
)
from warlex.model.ir.scopes import Effect, is_standing
from warlex.rules.normalise.attacks import with_the_total_inside
from warlex.rules.normalise.durations import is_lasting
from warlex.rules.normalise.engine import Context, node_pass, rule_pass
from warlex.rules.normalise.nodes import PASSING_ROLES, Effects, map_bodies, replace_effects

_DURING_THE_ATTACKS = (Trigger(events=(Event(moment="during", action=Action(verb="attack")),)),)


@node_pass
def limit_goes_outside(node: When | While | If) -> Scope:
    """A limit goes outside a trigger or condition that holds nothing else.

    Before: in your Command phase, once per battle, you gain 1CP
    After:  once per battle, in your Command phase, you gain 1CP
    """
    match node.effects:
        case (Limited() as limited,) if not _holds_replies(node, limited.effects):
            return limited.but(effects=(node.but(effects=limited.effects),))
    return node


@node_pass
def limit_counts_the_replies(node: Limited) -> Node:
    """Where each attack of a phase could draw a reply, the limit is on the replies and not on the phase.

    Before: once per turn: in the Shooting phase: when it is attacked, after that unit has shot, it can shoot
    After:  in the Shooting phase: once per turn: when it is attacked, after that unit has shot, it can shoot
    """
    match node.effects:
        case [When() as phase] if _holds_replies(phase, phase.effects):
            return phase.but(effects=(node.but(effects=phase.effects),))
    return node


def _holds_replies(scope: Scope, effects: Effects) -> bool:
    match effects:
        case [OnAttack(effects=[When()])]:
            return isinstance(scope, When) and _is_a_whole_period(scope)
    return False


def _is_a_whole_period(scope: When) -> bool:
    return all(
        trigger.timings and not trigger.events and not any(t.moment or t.step for t in trigger.timings)
        for trigger in scope.triggers
    )


@node_pass
def excuse_waits_with_its_step(node: Despite) -> Node:
    """ "Even in your first turn" is said of the time that the step waits for, and not of now.

    Before: even if it is your first turn: in your next Movement phase, it can make an ingress move
    After:  in your next Movement phase: even if it is your first turn, it can make an ingress move
    """
    match node.effects:
        case [When() as later] if isinstance(node.condition, During):
            return later.but(effects=(node.but(effects=later.effects),))
    return node


@rule_pass
def opening_if_is_while(ir: RuleIR, context: Context) -> RuleIR:
    """An ability's opening "if" over lasting effects is tested all the time.

    Before: if this unit is engaged, it has Stealth
    After:  while this unit is engaged, it has Stealth
    """
    return ir if context.stratagem else ir.but(effects=_all_continuous(ir.effects))


def _all_continuous(body: Effects) -> Effects:
    return tuple(part for effect in body for part in with_the_total_inside(_continuous(effect)))


def _continuous(effect: Effect) -> Effect:
    if isinstance(effect, If) and is_standing(effect) and not isinstance(effect.condition, Done):
        effect = While(condition=effect.condition, effects=effect.effects, span=effect.span)
    if isinstance(effect, Part | While | GrantRule):
        return effect.but(effects=_all_continuous(effect.effects))
    return effect


@node_pass
def one_case_of_wounds(node: When) -> Node:
    """Two tests of wounds in a row are cases of one question, so healing in one does not bring on the other.

    Before: if a model has lost wounds, it regains one; if none has, one is returned
    After:  if a model has lost wounds, it regains one; otherwise, if none has, one is returned
    """
    return map_bodies(node, _as_cases)


def _as_cases(body: Effects) -> Effects:
    match body:
        case [If() as first, If() as second, *rest] if _tests_wounds(first) and _tests_wounds(second):
            if any(isinstance(effect, Heal) for effect in first.effects):
                return (first, Otherwise(effects=(second,), span=second.span), *rest)
    return body


def _tests_wounds(branch: If) -> bool:
    return any(
        isinstance(n, Characteristic) and n.characteristic == "wounds_remaining"
        for n in walk(branch.condition)
    )


@node_pass
def if_in_a_period_is_while(node: When) -> When:
    """A whole phase, turn or round gives no moment at which to test a condition over lasting effects.

    Before: in the first battle round, if this unit is engaged, it has Stealth
    After:  in the first battle round, while this unit is engaged, it has Stealth
    """
    match node.effects:
        case [If() as test] if _is_a_whole_period(node) and all(map(is_lasting, test.effects)):
            if not any(isinstance(part, Does | Done | Roll) for part in walk(test.condition)):
                return node.but(effects=(test.as_a(While),))
    return node


@node_pass
def replacement_is_settled_first(node: Until) -> Node:
    """Where a replacement states the duration again, its condition is tested once, before either starts.

    Before: until the end of the phase: X or, if it is engaged, until the end of the phase Y instead
    After:  until the end of the phase X or, if it is engaged, until the end of the phase Y instead
    """
    match node.effects:
        case [Instead(effects=[Until() as again]) as choice] if choice.condition and choice.usual:
            if again.ends == node.ends:
                return choice.but(usual=(node.but(effects=choice.usual),))
    return node


@node_pass
def allowance_is_settled_first(node: When) -> Node:
    """A number of re-rolls is for all of a unit's attacks, so which number it has is settled before them.

    Before: when it is selected to shoot, while it attacks: if it is engaged, re-roll two rolls; otherwise one
    After:  when it is selected to shoot: if it is engaged, while it attacks, re-roll two rolls; otherwise…
    """
    return replace_effects(node, _cases_outside)


def _cases_outside(scope: Effect) -> Effects:
    match scope:
        case When(effects=[If() as test, Otherwise() as other]) if scope.triggers == _DURING_THE_ATTACKS:
            if _counts_rolls(test) and _counts_rolls(other) and not any(map(_varies, walk(test.condition))):
                return tuple(case.but(effects=(scope.but(effects=case.effects),)) for case in (test, other))
    return (scope,)


def _counts_rolls(case: Scope) -> bool:
    return any(isinstance(part, Roll) and part.count for part in walk(case.effects))


def _varies(part: object) -> bool:
    return isinstance(part, Roll | Does | Done) or (isinstance(part, Role) and part.role in PASSING_ROLES)

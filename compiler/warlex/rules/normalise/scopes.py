"""Passes over the order and the sort of scopes: limits, choices and conditions."""

from warlex.model.ir import Done, If, Limited, Part, RuleIR, Scope, When, While
from warlex.model.ir.scopes import Effect, is_standing
from warlex.rules.normalise.engine import Context, node_pass, rule_pass


@node_pass
def limit_goes_outside(node: When | While | If) -> Scope:
    """A limit goes outside a trigger or condition that holds nothing else.

    Before: in your Command phase, once per battle, you gain 1CP
    After:  once per battle, in your Command phase, you gain 1CP
    """
    match node.effects:
        case (Limited() as limited,):
            return limited.but(effects=(node.but(effects=limited.effects),))
    return node


@rule_pass
def opening_if_is_while(ir: RuleIR, context: Context) -> RuleIR:
    """An ability's opening "if" over lasting effects is tested all the time.

    Before: if this unit is engaged, it has Stealth
    After:  while this unit is engaged, it has Stealth
    """
    return ir if context.stratagem else ir.but(effects=tuple(map(_continuous, ir.effects)))


def _continuous(effect: Effect) -> Effect:
    if isinstance(effect, Part):
        return effect.but(effects=tuple(map(_continuous, effect.effects)))
    if isinstance(effect, If) and is_standing(effect) and not isinstance(effect.condition, Done):
        return While(condition=effect.condition, effects=effect.effects, span=effect.span)
    return effect

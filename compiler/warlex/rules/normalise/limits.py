"""Passes over what a limit counts."""

from warlex.model.ir import ForEach, Limited, May, Node, Reroll, RuleIR, Selector, State, When, While, walk
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import HAS_THIS_ABILITY, Effects, replace_effects


@node_pass
def one_user_for_the_army(node: Limited) -> Limited:
    """Where one of the models that have the ability uses it, they all share the limit.

    Before: once per turn, one model from your army with this ability can use it
    After:  once per turn per army, one model from your army with this ability can use it
    """
    if node.limit.per is None and any(map(_names_one_user, walk(node.effects))):
        return node.but(limit=node.limit.but(per="army"))
    return node


def _names_one_user(node: object) -> bool:
    match node:
        case May(by=Selector(count=1) as one):
            return State(state="friendly") in one.filters
        case Selector(count=1):
            return HAS_THIS_ABILITY in node.filters
    return False


@node_pass
def once_for_each(node: Limited) -> Limited:
    """A "for each" between a limit and its trigger raises the limit, and repeats nothing.

    Before: once per battle: for each flare that it has: when it ends a move, you can use one
    After:  once per battle for each flare that it has: when it ends a move, you can use one
    """
    match node.effects:
        case [ForEach(things=Selector(label=None) as things, every=1, effects=[When()]) as each]:
            if node.limit.for_each is None:
                return node.but(limit=node.limit.but(for_each=things), effects=each.effects)
    return node


@node_pass
def each_reroll_has_the_limit(node: RuleIR | While) -> Node:
    """Single re-rolls that no trigger ties to one occasion are each used by themselves.

    Before: once per phase, you can re-roll one Hit roll and one Wound roll
    After:  once per phase, you can re-roll one Hit roll; once per phase, you can re-roll one Wound roll
    """
    return replace_effects(node, _one_limit_each)


def _one_limit_each(effect: Effect) -> Effects:
    if not isinstance(effect, Limited) or len(effect.effects) < 2:
        return (effect,)
    single = all(isinstance(e, Reroll) and e.optional and e.roll.count for e in effect.effects)
    if not single or any(isinstance(part, Selector) and part.label for part in walk(effect)):
        return (effect,)
    return tuple(effect.but(effects=(reroll,)) for reroll in effect.effects)

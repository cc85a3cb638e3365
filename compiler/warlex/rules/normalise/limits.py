"""Passes over what a limit counts."""

from warlex.model.ir import (
    Act,
    Action,
    ForEach,
    Holds,
    LimitAct,
    Limited,
    May,
    Node,
    Reroll,
    RuleIR,
    Selector,
    State,
    When,
    While,
    walk,
)
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import (
    FRIENDLY,
    HAS_THIS_ABILITY,
    OWNERS,
    Effects,
    is_same,
    merge_neighbours,
    replace_effects,
    span_over,
)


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
            return FRIENDLY in one.filters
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


@node_pass
def each_copy_gives_one_more(node: RuleIR | While) -> Node:
    """Leave to do something an additional time is counted for each copy of the rule, so the copies add up.

    Before: it can perform an additional Rite; it can only perform an additional Rite once per phase
    After:  once per phase, it can perform an additional Rite
    """
    match node:
        case While(condition=Holds(subject=Selector(quantifier="a") as unit) as test, effects=[leave, bar]):
            if isinstance(bar, LimitAct) and is_same(unit, bar.subject) and _gives_one_more(leave, bar):
                limit = bar.limit.but(for_each=unit.but(quantifier="all"))
                held = node.but(condition=test.but(subject=bar.subject.but(span=unit.span)), effects=(leave,))
                return Limited(limit=limit, effects=(held,), span=span_over(node, bar))
    return merge_neighbours(node, _with_the_owners_count)


def _with_the_owners_count(leave: Effect, bar: Effect) -> Limited | None:
    if isinstance(bar, LimitAct) and bar.subject in OWNERS and _gives_one_more(leave, bar):
        return Limited(limit=bar.limit, effects=(leave,), span=span_over(leave, bar))
    return None


def _gives_one_more(leave: Effect, bar: LimitAct) -> bool:
    match leave:
        case Act(modality="can", action=Action(object=Selector() as more)) if not bar.lifted:
            alike = (leave.subject, leave.action) == (bar.subject, bar.action)
            return alike and State(state="additional") in more.filters
    return False

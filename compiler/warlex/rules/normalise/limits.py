"""Passes over what a limit counts."""

from warlex.model.ir import ForEach, Limited, May, Selector, State, When, walk
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import HAS_THIS_ABILITY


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

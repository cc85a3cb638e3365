"""Passes over what units and players do, may do and may not do."""

from warlex.model.ir import Action, Role, Selector
from warlex.rules.normalise.engine import node_pass

_ATTACKS = (Role(role="those_attacks"), Selector(noun="attack", quantifier="some"))


@node_pass
def attacking(node: Action) -> Action:
    """To make attacks, or to resolve those attacks, is to attack.

    Before: after this unit has resolved those attacks
    After:  after this unit has attacked
    """
    if node.verb in ("resolve", "make") and node.object in _ATTACKS:
        return node.but(verb="attack", object=None)
    return node

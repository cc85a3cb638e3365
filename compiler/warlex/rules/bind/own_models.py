"""Ties the bare name of a model to the unit whose rule names it."""

from warlex.model.ir import Keyword, Node, Relation, Role, RuleIR, Selector
from warlex.model.ir.base import map_children
from warlex.parser.lexicon import Lexicon


def with_own_models(rule: RuleIR, lexicon: Lexicon) -> RuleIR:
    """On a datasheet that has a model called Orsolya, "Orsolya" is that model in this unit."""

    def tied(node: Node) -> Node:
        match node:
            case Selector(noun=None, quantifier="all", filters=[Keyword() as name]):
                if lexicon.is_own_model(name.keyword):
                    unit = Role(role="this_unit", span=node.span)
                    inside = Relation(relation="in", object=unit, span=node.span)
                    return node.but(noun="model", filters=(name, inside))
        changed: Node = map_children(node, tied)
        return changed

    return rule.but(effects=tuple(map(tied, rule.effects)))

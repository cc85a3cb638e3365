"""Ties the name of a model to the unit whose rule names it."""

from warlex.model.ir import Event, Keyword, Node, Relation, Role, RuleIR, Selector, Within
from warlex.model.ir.base import map_children
from warlex.parser.lexicon import Lexicon


def with_own_models(rule: RuleIR, lexicon: Lexicon) -> RuleIR:
    """On a datasheet that has a model called Orsolya, "Orsolya" is that model in this unit.

    So is "an Orsolya model" that sets off a trigger, where no side is said.
    """

    def own(things: Selector) -> Selector:
        match things.filters:
            case [Keyword() as name] if lexicon.is_own_model(name.keyword):
                unit = Role(role="this_unit", span=things.span)
                inside = Relation(relation="in", object=unit, span=things.span)
                return things.but(noun="model", filters=(name, inside))
        return things

    def names_a_model(part: Node) -> bool:
        return isinstance(part, Keyword) and lexicon.is_own_model(part.keyword)

    def tied(node: Node) -> Node:
        match node:
            case Selector(noun=None, quantifier="all", filters=[Keyword()]):
                return own(node)
            case Selector(noun=None, filters=filters) if any(map(names_a_model, filters)):
                node = node.but(noun="model")
            case Within(of=Selector(noun=None, quantifier="a" | "some") as origin):
                node = node.but(of=own(origin))
            case Event(subject=Selector(noun="model", quantifier="a") as model):
                node = node.but(subject=own(model))
        changed: Node = map_children(node, tied)
        return changed

    return rule.but(effects=tuple(map(tied, rule.effects)))

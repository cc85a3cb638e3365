"""Restates an aura that a rule gives to many models, so that it need not be followed from each of them."""

from warlex.model import ir
from warlex.model.ir.base import map_children

_HOLDER = (ir.Role(role="this_model"), ir.Role(role="this_unit"))
_FRIENDLY = ir.State(state="friendly")


def with_auras_measured(rule: ir.RuleIR) -> ir.RuleIR:
    """Before: TOTEM models have "while a unit is within 6" of this model, ...".

    After: while a unit is within 6" of a TOTEM model, ...
    """
    return map_children(rule, _restated)


def _restated(node: ir.Node) -> ir.Node:
    if not isinstance(node, ir.Scope):
        return node
    node = map_children(node, _restated)
    if not (isinstance(node, ir.GrantRule) and isinstance(node.subject, ir.Selector)):
        return node
    auras = [effect for effect in node.effects if _is_only_measured_from(effect)]
    if not auras or _FRIENDLY not in node.subject.filters or node.subject.label:
        return node
    holder = node.subject.but(quantifier="some")

    def measured(part: ir.Node) -> ir.Node:
        return holder if part in _HOLDER else map_children(part, measured)

    rest = node.but(effects=tuple(effect for effect in node.effects if effect not in auras))
    return ir.Part(name=node.name or "", span=node.span).but(effects=(*map(measured, auras), rest))


def _is_only_measured_from(effect: ir.Node) -> bool:
    nodes = list(ir.walk(effect))
    distances = sum(isinstance(node, ir.Within) and node.of in _HOLDER for node in nodes)
    return 0 < distances == sum(node in _HOLDER for node in nodes)

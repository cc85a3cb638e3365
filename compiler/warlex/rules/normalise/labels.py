"""Passes over labels and the references to them."""

from collections.abc import Iterator, Mapping
from functools import partial

from warlex.model.ir import (
    Grant,
    Group,
    Node,
    OnAttack,
    Ref,
    Relation,
    Role,
    RuleIR,
    Scope,
    Selector,
    Until,
    When,
    walk,
)
from warlex.model.ir.base import set_fields
from warlex.model.ir.descriptions import Thing
from warlex.model.ir.vocabulary import RoleName
from warlex.rules.normalise.engine import Context, rule_pass
from warlex.rules.normalise.nodes import CHILDLESS, stated_noun, with_children


@rule_pass
def attack_roles(ir: RuleIR, context: Context) -> RuleIR:
    """A reference to an attack's maker, target or weapon is its role, up to the next trigger.

    Before: each time it attacks a unit #1, if unit #1 is Battle-shocked
    After:  each time it attacks a unit #1, if the target is Battle-shocked
    """
    return with_children(ir, lambda child: _with_attack_roles(child, {}))


def _with_attack_roles(node: Node, roles: Mapping[int, RoleName]) -> Node:
    if not roles and not isinstance(node, Scope):
        return node
    if isinstance(node, Ref) and node.label in roles:
        return Role(role=roles[node.label], span=node.span)
    if isinstance(node, OnAttack):
        own = _roles_of(node)
        return node.but(effects=tuple(_with_attack_roles(effect, own) for effect in node.effects))
    inner = {} if isinstance(node, (When, Until)) else roles
    return with_children(node, lambda child: _with_attack_roles(child, inner))


def _roles_of(scope: OnAttack) -> dict[int, RoleName]:
    wounded = scope.allocated and stated_noun(scope.against) == "model"
    parts: list[tuple[Thing | None, RoleName]] = [
        (scope.by, "the_attacking_unit" if stated_noun(scope.by) == "unit" else "the_attacking_model"),
        (scope.against, "the_wounded_model" if wounded else "the_target"),
    ]
    for part in scope.filters:
        if isinstance(part, Relation) and part.relation == "made_with":
            parts.append((part.object, "the_attacking_weapon"))
    return {thing.label: role for thing, role in parts if isinstance(thing, Selector | Group) and thing.label}


@rule_pass
def stratagem_target_role(ir: RuleIR, context: Context) -> RuleIR:
    """A reference to a stratagem's one friendly target is its role.

    Before: TARGET: One friendly unit #1. EFFECT: Unit #1 can shoot.
    After:  TARGET: One friendly unit #1. EFFECT: Your unit can shoot.
    """

    def substituted(node: Node) -> Node:
        if isinstance(node, Ref) and node.label in context.roles:
            return context.roles[node.label].but(span=node.span)
        return with_children(node, substituted)

    if not context.roles:
        return ir
    return ir.but(
        targeting=tuple(map(substituted, ir.targeting)),
        effects=tuple(map(substituted, ir.effects)),
        restrictions=tuple(map(substituted, ir.restrictions)),
    )


@rule_pass
def drop_unused_labels(ir: RuleIR, context: Context) -> RuleIR:
    """A thing has a label only if something refers to it.

    Before: while it is within 6" of a friendly unit #1, it has Stealth
    After:  while it is within 6" of a friendly unit, it has Stealth
    """
    nodes = _with_labels(ir)
    used = {node.label for node in nodes if isinstance(node, Ref)}
    return _relabelled(ir, {node.label: None for node in nodes if node.label not in used})


@rule_pass
def number_labels(ir: RuleIR, context: Context) -> RuleIR:
    """Labels count from 1, in the order in which they are read.

    Before: select one enemy unit #3; unit #3 suffers 1 mortal wound
    After:  select one enemy unit #1; unit #1 suffers 1 mortal wound
    """
    nodes = _with_labels(ir)
    # A pass may have taken away the last reference to a thing.
    used = {node.label for node in nodes if isinstance(node, Ref)}
    changes: dict[int | None, int | None] = {node.label: None for node in nodes if node.label not in used}
    in_order = used if len(used) < 2 else dict.fromkeys(label for label in _labels(ir) if label in used)
    changes |= {label: number for number, label in enumerate(in_order, 1) if label != number}
    return _relabelled(ir, changes)


def _with_labels(ir: RuleIR) -> list[Ref | Selector | Group]:
    return [node for node in walk(ir) if isinstance(node, (Ref, Selector, Group)) and node.label is not None]


def _labels(node: Node) -> Iterator[int]:
    """A scope's own labels come before those inside it."""
    fields = set_fields(node)
    for name in sorted(fields, key=lambda name: name in ("effects", "restrictions")):
        value = fields[name]
        for child in value if isinstance(value, tuple) else (value,):
            if isinstance(child, Node):
                yield from _labels(child)
    if isinstance(node, (Selector, Group)) and node.label is not None:
        yield node.label


def _relabelled(ir: RuleIR, changes: Mapping[int | None, int | None]) -> RuleIR:
    def relabel(node: Node) -> Node:
        if type(node) in CHILDLESS:
            return node
        node = with_children(node, relabel)
        if isinstance(node, (Ref, Selector, Group)) and node.label in changes:
            return node.but(label=changes[node.label])
        return node

    return with_children(ir, relabel) if changes else ir


@rule_pass
def same_models_again(ir: RuleIR, context: Context) -> RuleIR:
    """The models of a known unit that are only given things need no label, and are said in full each time.

    Before: models in this unit #1 have Stealth, and models #1 have Scouts 6"
    After:  models in this unit have Stealth, and models in this unit have Scouts 6"
    """
    given = [node.subject for node in walk(ir.effects) if isinstance(node, Grant)]
    for models in given:
        match models:
            case Selector(noun="model", quantifier="all", label=int(), filters=[Relation(object=Role())]):
                refs = [node for node in walk(ir) if isinstance(node, Ref) and node.label == models.label]
                if refs and all(any(ref is subject for subject in given) for ref in refs):
                    ir = with_children(ir, partial(_said_in_full, models))
    return ir


def _said_in_full(models: Selector, node: Node) -> Node:
    if isinstance(node, Ref | Selector) and node.label == models.label:
        return models.but(label=None, span=node.span)
    return with_children(node, partial(_said_in_full, models))

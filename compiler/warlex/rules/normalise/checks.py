"""Refuses a rule whose normal form lacks something that it needs."""

from warlex.model.ir import (
    Benefit,
    Called,
    Characteristic,
    Grant,
    Group,
    May,
    ModifyCharacteristic,
    Named,
    OnAttack,
    Ref,
    Role,
    RuleIR,
    Selector,
    State,
    walk,
)
from warlex.model.ir.vocabulary import OF_WEAPONS
from warlex.model.refusal import RefusalError
from warlex.rules.normalise.nodes import THAT_ATTACK, stated_noun

_CHECKED = (Characteristic, ModifyCharacteristic, Grant, May, OnAttack, Ref, Selector, Group)


def check(ir: RuleIR) -> None:
    used, defined = set(), set()
    for node in walk(ir):
        if type(node) not in _CHECKED:
            continue
        if isinstance(node, Ref):
            used.add(node.label)
        elif isinstance(node, Selector | Group):
            defined.add(node.label)
        elif isinstance(node, May) and not node.effects:
            raise RefusalError("invalid_ir", "nothing says what using the ability does")
        elif isinstance(node, OnAttack) and _is_anyones(node):
            raise RefusalError("invalid_ir", "nothing says whose attacks those are")
        elif isinstance(node, Characteristic | ModifyCharacteristic | Grant) and _misfits_a_weapon(node):
            raise RefusalError("invalid_ir", "a weapon or attack has no such characteristic")
    if not used <= defined:
        raise RefusalError("invalid_ir", "a label refers to nothing")


def _is_anyones(scope: OnAttack) -> bool:
    return not (scope.by or scope.against) and not any(
        isinstance(part, Role | Ref | Named | Called)
        or part in (State(state="friendly"), State(state="enemy"))
        for part in walk(scope.filters)
    )


def _misfits_a_weapon(node: Characteristic | ModifyCharacteristic | Grant) -> bool:
    if stated_noun(node.subject) not in ("weapon", "attack") and node.subject != THAT_ATTACK:
        return False
    if isinstance(node, Grant):
        return isinstance(node.granted, Benefit) and bool(node.granted.value)
    return node.characteristic not in {*OF_WEAPONS, "any"}

"""A rule's effects as flat rows, for SQL."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from warlex.model.ir.as_json import noted
from warlex.model.ir.descriptions import Ability, Either, Named, UnitOf
from warlex.model.ir.effects import Act, Grant, ModifyCharacteristic, SetState
from warlex.model.ir.rule import RuleIR
from warlex.model.ir.scopes import GrantRule, Instead, OnAttack, Part, Scope, Until
from warlex.model.ir.simple_descriptions import Benefit, Role, State
from warlex.model.values import Dice


@dataclass(frozen=True)
class EffectRow:
    """One effect. `subject` is the roll, characteristic, ability or action that it bears on.

    In an attack, `role` is the side of those whom the rule names: "attacker" for "-1 to hit" and "target"
    for "-1 to be hit". `conditional` is false only for an effect with nothing to check but its duration.
    """

    kind: str = ""
    subject: str | None = None
    role: str | None = None
    operation: str | None = None
    value: int | str | None = None
    attack: str | None = None
    conditional: bool = False


EFFECT_COLUMNS = tuple(field.name for field in fields(EffectRow))


def effect_rows(ir: RuleIR) -> Iterator[EffectRow]:
    yield from _rows((*ir.effects, *ir.restrictions), EffectRow())


def effect_cells(ir: RuleIR | None) -> Sequence[Sequence[object]]:
    """Each row's values, in the order of `EFFECT_COLUMNS`."""
    return noted(ir, "effects", lambda: [[*vars(row).values()] for row in effect_rows(ir)]) if ir else ()


def _rows(effects: tuple[Any, ...], outer: EffectRow) -> Iterator[EffectRow]:
    for effect in effects:
        if isinstance(effect, Instead):
            yield from _rows(effect.usual, replace(outer, conditional=True))
        if isinstance(effect, Scope):
            yield from _rows(effect.effects, _inside(effect, outer))
        else:
            yield _row(effect, outer)


def _inside(scope: Scope, outer: EffectRow) -> EffectRow:
    if not isinstance(scope, OnAttack):
        plain = isinstance(scope, Until | GrantRule) or (isinstance(scope, Part) and not scope.optional)
        return outer if plain else replace(outer, conditional=True)
    sorts = [f.state for f in scope.filters if isinstance(f, State) and f.state in ("ranged", "melee")]
    incoming = scope.by is None or (_is_enemy(scope.by) and _is_own(scope.against))
    narrowed = len(sorts) < len(scope.filters) or (scope.by is not None and scope.against is not None)
    return replace(
        outer,
        role="target" if incoming and not _is_enemy(scope.against) else "attacker",
        attack=sorts[0] if sorts else outer.attack,
        conditional=outer.conditional or narrowed,
    )


def _is_enemy(thing: Any) -> bool:
    return State(state="enemy") in getattr(thing, "filters", ())


def _is_own(thing: Any) -> bool:
    return isinstance(thing, Role | UnitOf) or State(state="friendly") in getattr(thing, "filters", ())


def _row(effect: Any, outer: EffectRow) -> EffectRow:
    subject, operation = None, getattr(effect, "operation", None)
    value = getattr(effect, "amount", getattr(effect, "value", None))
    if hasattr(effect, "roll"):
        subject, value = "/".join(effect.roll.types), value or effect.roll.lowest
        operation = operation or getattr(effect, "outcome", None)
        operation = operation or ("may" if getattr(effect, "optional", False) else "must")
    elif isinstance(effect, ModifyCharacteristic):
        subject = effect.characteristic
    elif isinstance(effect, Grant):
        subject, value = _granted(effect.granted)
    elif isinstance(effect, SetState):
        state = getattr(effect.state, "condition", effect.state)
        subject = getattr(state, "state", getattr(state, "name", None))
        operation = "gain" if state is effect.state else "lose"
    elif isinstance(effect, Act):
        actions = effect.action.actions if isinstance(effect.action, Either) else (effect.action,)
        subject, operation = "/".join(action.verb for action in actions), effect.modality
    plain = str(value) if isinstance(value, Dice) else value if isinstance(value, int) else None
    limited = outer.conditional or getattr(effect, "against", None) is not None
    return replace(
        outer, kind=effect.kind, subject=subject, operation=operation, value=plain, conditional=limited
    )


def _granted(granted: Any) -> tuple[str | None, Any]:
    if isinstance(granted, Ability):
        return granted.ability.name, granted.ability.value
    if isinstance(granted, Benefit):
        return granted.benefit, granted.value
    return (granted.name if isinstance(granted, Named) else None), None

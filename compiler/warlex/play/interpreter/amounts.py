"""The numbers that a condition names, and how they compare."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from warlex.model import ir
from warlex.model.ir.vocabulary import LOWER_IS_BETTER
from warlex.play.interpreter.vocabulary import understood
from warlex.play.table.scene import Attack, Entity
from warlex.play.table.units import Model, Unit
from warlex.play.truth import Truth, unknown

if TYPE_CHECKING:
    from warlex.play.interpreter.judge import Judge

_COMPARISONS = {
    "equal_to": operator.eq,
    "greater_than": operator.gt,
    "less_than": operator.lt,
    "at_least": operator.ge,
    "at_most": operator.le,
}


def compared(judge: Judge, compare: ir.Compare, entity: Entity | None) -> Truth:
    left, right = (amount_of(judge, amount, entity) for amount in (compare.left, compare.right))
    if left is None or right is None:
        return unknown()
    if compare.comparison in ("at_least_as_good_as", "at_least_as_bad_as"):
        lower = getattr(compare.left, "characteristic", None) in LOWER_IS_BETTER
        return left <= right if lower == (compare.comparison == "at_least_as_good_as") else left >= right
    return _COMPARISONS[compare.comparison](left, right) if compare.comparison in _COMPARISONS else unknown()


def amount_of(judge: Judge, amount: Any, entity: Entity | None = None) -> int | None:
    """A fixed amount, or None if it is not known."""
    if isinstance(amount, int):
        return amount
    if not (isinstance(amount, ir.Characteristic) and understood(amount)):
        return None
    subject = _only(judge, amount.subject) if amount.subject else entity
    if isinstance(subject, Attack):
        weapon = subject.weapon
        values = {"strength": subject.strength, "armour_penetration": weapon.ap, "damage": weapon.damage}
        value = values.get(amount.characteristic)
        return value if isinstance(value, int) else None
    return (
        _characteristic(judge, amount.characteristic, subject) if isinstance(subject, Unit | Model) else None
    )


def _only(judge: Judge, thing: Any) -> Entity | None:
    return judge.bound(thing) or next((e for e in judge.candidates(thing) if judge.fits(thing, e)), None)


def _characteristic(judge: Judge, name: str, body: Unit | Model) -> int | None:
    unit = body if isinstance(body, Unit) else body.unit
    if name == "toughness" and judge.attack and unit is judge.attack.target:
        return judge.attack.toughness
    if name == "wounds_remaining" and (unit.wounds_left or not judge.attack):
        return unit.wounds_left
    if name == "starting_strength":
        return unit.size if judge.attack else None
    ranks = (
        [m.rank for m in unit.models]
        if isinstance(body, Unit)
        else [body.rank]
        if body.rank
        else body.part.ranks
    )
    field = {"wounds_remaining": "wounds", "objective_control": "oc"}.get(name, name)
    values = {getattr(rank.line, field, None) if rank else None for rank in ranks}
    return values.pop() if len(values) == 1 else None

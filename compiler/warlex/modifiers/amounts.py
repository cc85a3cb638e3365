"""Turns comparisons of numbers into facts."""

from collections.abc import Callable
from typing import get_args

from warlex.model import ir
from warlex.model.ir.vocabulary import LOWER_IS_BETTER
from warlex.modifiers.conditions import Fact, Formula, every, negated
from warlex.modifiers.facts import Measure
from warlex.modifiers.view import ATTACK, TARGET, Body, Entity, View, gap, used
from warlex.modifiers.vocabulary import understood

_MEASURES: dict[str, Measure] = {name: name for name in get_args(Measure)}
_OF_THE_ATTACK = ("strength", "armour_penetration", "damage")
_COUNTS = {"exactly": "equal_to", "more_than": "greater_than", "fewer_than": "less_than", "up_to": "at_most"}
_MIRRORED = {
    "greater_than": "less_than",
    "less_than": "greater_than",
    "at_least": "at_most",
    "at_most": "at_least",
}


def compared(view: View, compare: ir.Compare, entity: Entity | None) -> Formula:
    left, right, comparison = compare.left, compare.right, str(compare.comparison)
    if comparison in ("at_least_as_good_as", "at_least_as_bad_as"):
        lower = isinstance(left, ir.Characteristic) and left.characteristic in LOWER_IS_BETTER
        comparison = "at_most" if lower == (comparison == "at_least_as_good_as") else "at_least"
    if isinstance(left, int) or (_is(left, "toughness") and _is(right, "strength")):
        left, right, comparison = right, left, _MIRRORED.get(comparison, comparison)
    formula: Formula | None = None
    if isinstance(right, int) and (at_least := _at_least(view, left, entity)):
        formula = in_range(at_least, comparison, right)
    elif _is(left, "strength") and _is(right, "toughness") and _subject(view, left, entity) == ATTACK:
        whose = _subject(view, right, entity)
        if isinstance(whose, Body) and (targeted := view.same(TARGET.unit, whose)):
            formula = every((targeted, in_range(_stronger_by, comparison, 0)))
    return gap(compare, entity) if formula is None else formula


def counted(models: ir.Selector, body: Body) -> Formula:
    """When a unit has so many models."""
    comparison = _COUNTS.get(models.quantifier, models.quantifier)
    if models.filters or not isinstance(models.count, int) or comparison not in (*_MIRRORED, "equal_to"):
        return gap(models, body)
    return in_range(lambda number: Fact("at_least", body.who, number, "models"), comparison, models.count)


def in_range(at_least: Callable[[int], Formula], comparison: str, number: int) -> Formula:
    """Any comparison of whole numbers, said with "at least"."""
    lowest = {"at_least": number, "greater_than": number + 1, "equal_to": number}.get(comparison)
    beyond = {"at_most": number + 1, "less_than": number, "equal_to": number + 1}.get(comparison)
    return every((lowest is None or at_least(lowest), beyond is None or negated(at_least(beyond))))


def _stronger_by(margin: int) -> Formula:
    return Fact("stronger") if margin else negated(Fact("weaker"))


def _is(amount: object, name: str) -> bool:
    return isinstance(amount, ir.Characteristic) and amount.characteristic == name and understood(amount)


def _subject(view: View, amount: object, entity: Entity | None) -> Entity | None:
    return view.bound(amount.subject) if isinstance(amount, ir.Characteristic) and amount.subject else entity


def _at_least(view: View, amount: object, entity: Entity | None) -> Callable[[int], Formula] | None:
    match amount:
        case ir.BattleRound():
            return lambda number: number <= 1 or Fact("battle_round", value=number)
        case ir.Spent():
            return lambda number: every((used("cost"), Fact("spent", value=number)))
        case ir.Roll(types=("dice" | "psychic",), lowest=None, highest=None, unmodified=False):
            return lambda number: every((used("roll"), Fact("rolled", value=number)))
        case ir.Characteristic(characteristic=name) if understood(amount.but(unmodified=False)):
            whose, stat = (
                _subject(view, amount, entity),
                _MEASURES.get("unmodified_" * amount.unmodified + name),
            )
            if stat and (whose == ATTACK if name in _OF_THE_ATTACK else isinstance(whose, Body)):
                who = whose.who if isinstance(whose, Body) else None
                return lambda number: Fact("at_least", who, number, stat)
    return None

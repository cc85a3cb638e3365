"""Lowers equipment.lark."""

from warlex.lower.equipment._pending import Mark, Remark
from warlex.lower.forest import amend, require
from warlex.model.ir.base import Node
from warlex.model.ir.equipment.composition import Loadout
from warlex.model.ir.equipment.wargear import PerModels, UnitSize, WargearOption
from warlex.parser.words import Word
from warlex.text.nouns import singular

Statements = tuple[WargearOption | Loadout, ...]


def mark(*, words: list[Word]) -> Mark:
    return Mark(len(words))


def remark(marked: Mark | None, limits: tuple[Node, ...]) -> Remark:
    return Remark(marked, limits)


def standing(_: Mark | None, rules: Node | tuple[Node, ...]) -> tuple[Node, ...]:
    return rules if isinstance(rules, tuple) else (rules,)


def guarded(guard: PerModels | UnitSize, *groups: Statements) -> Statements:
    field = "every" if isinstance(guard, PerModels) else "size"
    statements = [statement for group in groups for statement in group]
    require(all(getattr(statement, field) is None for statement in statements), "a condition is given twice")
    return tuple(amend(statement, **{field: guard}) for statement in statements)


def guarded_unit(guard: PerModels | UnitSize, option: WargearOption) -> Statements:
    return guarded(guard, (option,))


def per_models(count: int, name: str | None) -> PerModels:
    require(count > 0, "a unit cannot be counted in groups of none")
    return PerModels(count=count, name=name and singular(name).upper())


def size(bound: str, count: int) -> UnitSize:
    return UnitSize(least=None if bound == "most" else count, most=None if bound == "least" else count)

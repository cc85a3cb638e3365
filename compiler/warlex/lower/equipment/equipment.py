"""Lowers equipment.lark."""

from typing import Literal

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
    statements = [statement for group in groups for statement in group]
    if isinstance(guard, PerModels):
        require(all(statement.every is None for statement in statements), "‘for every’ is given twice")
        return tuple(amend(statement, every=guard) for statement in statements)
    require(all(statement.size is None for statement in statements), "the unit’s size is given twice")
    return tuple(amend(statement, size=guard) for statement in statements)


def guarded_unit(guard: PerModels | UnitSize, option: WargearOption) -> Statements:
    return guarded(guard, (option,))


def per_models(count: int, name: str | None) -> PerModels:
    require(count > 0, "a unit cannot be counted in groups of none")
    return PerModels(count=count, name=name and singular(name).upper())


def size(bound: Literal["exactly", "least", "most"], count: int) -> UnitSize:
    return UnitSize(least=None if bound == "most" else count, most=None if bound == "least" else count)

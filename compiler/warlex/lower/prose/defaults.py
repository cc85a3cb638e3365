"""Lowers defaults.lark."""

from typing import Literal

from warlex.lower.forest import require
from warlex.lower.prose._shared import Effects
from warlex.lower.syntax import BreakTies, ByDefault, Clause, Role, Sentence, Thing, UseMajority, pointer_to
from warlex.model.ir.armies import RangeLimit
from warlex.model.ir.army_conditions import Mixed
from warlex.model.ir.vocabulary import CharacteristicName

Extreme = Literal["highest", "lowest"]
_THE_TARGET = Role(role="the_target")


def by_default() -> ByDefault:
    return ByDefault()


def range_limit(name: str, most: int) -> Effects:
    require(name.endswith(" range"), "only a range is measured in inches")
    return (RangeLimit(name=name, most=most),)


def mixed(characteristic: CharacteristicName) -> Mixed:
    return Mixed(characteristic=characteristic)


def use_majority(characteristic: CharacteristicName, unit: Thing, ties: Extreme | None) -> Effects:
    require(characteristic == "toughness", "a wound roll does not depend on that characteristic")
    require(unit in (pointer_to("unit"), _THE_TARGET), "a wound roll depends only on the attack’s target")
    return (UseMajority(unit=_THE_TARGET.but(span=unit.span), characteristic=characteristic, ties=ties),)


def break_ties(tied: CharacteristicName, ties: Extreme, used: CharacteristicName | None = None) -> Sentence:
    require(used in (None, tied), "the two characteristics differ")
    return (Clause(effects=(BreakTies(characteristic=tied, ties=ties),)),)

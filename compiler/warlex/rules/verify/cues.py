"""The nodes that can be the typed home of each cue word in prose."""

from typing import Any

from warlex.model.ir import (
    Able,
    Act,
    Choose,
    Despite,
    Distance,
    Grant,
    Heal,
    If,
    InPlaceOf,
    Instead,
    Keyword,
    Limit,
    LimitAct,
    Manner,
    May,
    NoBar,
    Not,
    NotCumulative,
    Obscured,
    OnAttack,
    Proviso,
    Require,
    Roll,
    Selector,
    SetState,
    SuchThat,
    Trigger,
    Until,
    While,
    Within,
)
from warlex.model.ir.armies import ByBattleSize, ExclusiveTag, OneChapter, PointsLimit, SelectionLimit
from warlex.rules.verify.words import Homes

_ARMY_LIMITS = (OneChapter, PointsLimit, SelectionLimit)


def _permits(node: Any) -> bool:
    allowed = (isinstance(node, Act) and node.modality != "must") or getattr(
        node, "purpose", None
    ) is not None
    return allowed or isinstance(node, May | Able | LimitAct | Keyword) or getattr(node, "optional", False)


def _forbids(node: Any) -> bool:
    if isinstance(node, Act):
        return node.modality in ("cannot", "ineligible", "need_not")
    if isinstance(node, Grant):
        return node.operation == "deny"
    excused = getattr(node, "cause", None) is not None or getattr(node, "proviso", None) == "unless"
    return (
        excused or isinstance(node, Not | Obscured | NoBar | NotCumulative | LimitAct) or _says(node, "not")
    )


def _says(node: Any, word: str) -> bool:
    return isinstance(node, Manner) and word in node.manner.split("_")


def _tests(node: Any) -> bool:
    tested = isinstance(node, Trigger | Instead) and node.condition is not None
    tested = tested or (isinstance(node, OnAttack) and node.against is not None)
    return (
        tested
        or isinstance(node, If | While | Despite | SuchThat | Require | Proviso | May | SetState)
        or _says(node, "if")
    )


def _excludes(node: Any) -> bool:
    against = getattr(getattr(node, "ability", None), "against", None)
    return (
        isinstance(node, Not)
        or bool(isinstance(node, Roll) and node.excluding)
        or bool(against and against.negated)
    )


def _replaces(node: Any) -> bool:
    return (
        isinstance(node, Instead | InPlaceOf)
        or getattr(node, "instead_of", None) is not None
        or getattr(node, "preposition", None) == "instead_of"
    )


def _caps(node: Any) -> bool:
    counted = isinstance(node, Selector | Choose) or node.kind == "resource"
    return (
        (counted and node.quantifier == "up_to")
        or isinstance(node, Distance | Limit | Within | ByBattleSize)
        or (isinstance(node, Heal) and node.up_to)
    )


HOMES: Homes = {
    "can": lambda node: (
        _permits(node) or isinstance(node, _ARMY_LIMITS) or bool(isinstance(node, Choose) and node.each)
    ),
    "cannot": lambda node: _forbids(node) or isinstance(node, (*_ARMY_LIMITS, ExclusiveTag)),
    "not": _forbids,
    "if": _tests,
    "unless": lambda node: isinstance(node, Not) or getattr(node, "proviso", None) == "unless",
    "non": _excludes,
    "excluding": _excludes,
    "instead": _replaces,
    "until": lambda node: isinstance(node, Until),
    "unmodified": lambda node: (
        getattr(getattr(node, "roll", node), "unmodified", False) or getattr(node, "unmodified", False)
    ),
    "wholly": lambda node: getattr(node, "wholly", False),
    "once per": lambda node: isinstance(node, Limit),
    "up to": _caps,
}

"""The core rules that the checks stand on: their limits, which are parameters, and their ids."""

from dataclasses import dataclass

from pydantic import JsonValue

from warlex.army.findings import ProblemKind
from warlex.store import Snapshot, UnknownNameError
from warlex.text.normalise import fold

BATTLE_SIZES = ("Incursion", "Strike Force", "Onslaught")
# The rule on each matter, as each edition names it.
_RULES: dict[ProblemKind, tuple[str, ...]] = {
    "detachment": ("select-detachment-rules", "fill-your-army-roster"),
    "enhancement": ("select-units", "fill-your-army-roster"),
    "faction": ("select-units", "fill-your-army-roster"),
    "leader": ("forming-attached-units", "leader", "fill-your-army-roster"),
    "warlord": ("select-warlord", "fill-your-army-roster"),
}


@dataclass(frozen=True)
class Limit:
    most: int
    rule_id: str
    # The keywords of the units that it is for, if it is not for all.
    keywords: tuple[str, ...] = ()


def size_key(battle_size: str) -> str:
    return fold(battle_size).replace(" ", "_")


def limit(snapshot: Snapshot, topic: str, name: str) -> Limit | None:
    """`topic` is a battle size, or "army"."""
    for parameter in snapshot.parameters:
        if parameter.name == f"{size_key(topic)}.{name}":
            return _limit(parameter.value, parameter.rule_id)
    return None


def _limit(value: JsonValue, rule_id: str) -> Limit | None:
    match value:
        case int():
            return Limit(value, rule_id)
        case {"most": int(most), "keywords": list(keywords)}:
            return Limit(most, rule_id, tuple(map(str, keywords)))
    return None


def core_rule(snapshot: Snapshot, kind: ProblemKind) -> str | None:
    for name in _RULES[kind]:
        try:
            return snapshot.get(f"core/rule/{name}").address.id
        except UnknownNameError:
            continue
    return None

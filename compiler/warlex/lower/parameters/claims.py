"""Lowers claims.lark."""

from dataclasses import dataclass, replace
from typing import Any

from warlex.lower.forest import require
from warlex.lower.parameters.conditions import Conditions, Value, part


@dataclass(frozen=True)
class Claim:
    """What one clause says, and every condition that its sentence puts on it."""

    kind: str
    values: tuple[Any, ...] = ()
    conditions: Conditions = frozenset()

    def under(self, conditions: Conditions) -> "Claim":
        return replace(self, conditions=self.conditions | conditions)

    def given(self, kind: str) -> tuple[Any, ...]:
        """The values of the condition of this kind."""
        return next(found.values for found in self.conditions if found.kind == kind)


Claims = tuple[Claim, ...]
# The roll, if it is named, and its results.
Unmodified = tuple[str | None, tuple[int, ...]]


def claim(kind: str, *children: Value) -> Claims:
    return (Claim(kind, *part(children)),)


def unnamed_roll(results: tuple[int, ...]) -> Unmodified:
    return None, results


def critical_roll(unmodified: Unmodified, roll: str) -> Claims:
    named, results = unmodified
    require(named in (None, roll), "one kind of roll cannot make another critical")
    return claim("roll_critical", (roll, results))


def critical_roll_defined(roll: str, unmodified: Unmodified) -> Claims:
    return critical_roll(unmodified, roll)


def save_order(first: str, last: str) -> Claims:
    require(first != last, "an order runs from one end to the other")
    return (Claim("save_order", (f"{first}_first",)),)

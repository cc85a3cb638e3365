"""Works a set of changes into the dice that are rolled."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import ceil, prod
from typing import TypeVar

from warlex.model.ir.vocabulary import LOWER_IS_BETTER
from warlex.model.values import Dice
from warlex.play.changes import (
    Adjust,
    Again,
    Automatic,
    Bonus,
    Change,
    Counts,
    Gain,
    Ignore,
    Lose,
    NoReroll,
    results_from,
)
from warlex.play.dice.odds import Odds, collect, mean, odds_of
from warlex.play.dice.volley import CRITICAL, FAILED, PASSED, Face, Throw

C = TypeVar("C")

D6 = results_from(1)
_ORDER = ("set", "multiply", "add", "divide", "subtract")
_LIMITS: dict[str, tuple[int | None, int | None]] = {
    "ballistic_skill": (2, 6),
    "weapon_skill": (2, 6),
    "save": (2, None),
    "armour_penetration": (None, 0),
}


class Modifiers:
    """The changes that are in force at one point of an attack."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self.changes = tuple(changes)

    def of(self, kind: type[C]) -> list[C]:
        return [change for change in self.changes if isinstance(change, kind)]

    def renamed(self, roll: str, name: str) -> "Modifiers":
        """The same, with what is said of one roll said of another."""
        named = (Bonus, Again, Counts, NoReroll)
        return Modifiers(
            replace(c, roll=name) if isinstance(c, named) and c.roll == roll else c for c in self.changes
        )

    def gained(self, name: str) -> list[Gain]:
        return [] if self.lacks(name) else [gain for gain in self.of(Gain) if gain.ability.name == name]

    def lacks(self, name: str) -> bool:
        return Lose(name) in self.changes

    def bonus(self, roll: str, cap: tuple[int, int] | None = None) -> int:
        bonuses = (each.value for each in self.of(Bonus) if each.roll == roll)
        total = sum(value for value in bonuses if self._counts(roll, harmful=value < 0))
        return max(cap[0], min(cap[1], total)) if cap else total

    def fixed(self, name: str, printed: int) -> int:
        """A characteristic that no dice decide."""
        return min(self.characteristic(name, printed))

    def characteristic(self, name: str, printed: int | Dice) -> Odds:
        return collect((value, chance) for _, value, chance in self._values(name, printed, 0))

    def amount(self, name: str, printed: int | Dice) -> Throw:
        """The roll for a weapon's Attacks or Damage. A result below the average is a poor one."""
        printed = self._replaced(name, printed)
        if isinstance(printed, int):
            return Throw("", tuple(Face(*each) for each in self.characteristic(name, printed).items()))
        average = mean(odds_of(printed))
        rolled = [(base - printed.bonus, base < average - 1e-9, value, chance)
                  for base, value, chance in self._values(name, printed, self.bonus(name))]  # fmt: skip
        faces = tuple(Face(v, p, poor, self._rerolls(name, shows, poor)) for shows, poor, v, p in rolled)
        six = (Face(v, p * printed.sides) for shows, _, v, p in rolled if shows == printed.sides)
        return Throw(name, faces, tuple(six) if printed.count == 1 else (), self._can_reroll(name))

    def test(
        self, roll: str, passing: Iterable[int], critical: Iterable[int], failing: Iterable[int]
    ) -> Throw:
        """A D6 test, given the unmodified results that pass, that are critical and that always fail."""
        if Automatic(roll) in self.changes:
            return Throw.certain(PASSED)
        passing, critical, failing = set(passing), set(critical), set(failing)
        counts = [each for each in self.of(Counts) if each.roll == roll]
        for each in counts:
            if each.outcome == "failure":
                failing |= each.results
            elif each.outcome == "success":
                passing |= each.results
        if only := [each.results for each in counts if each.only and each.outcome == "success"]:
            failing |= D6.difference(*only)
        for each in counts:
            if each.outcome == "critical":
                critical |= each.results & (passing if each.successful else D6)

        def face(shows: int) -> Face:
            value = CRITICAL if shows in critical else PASSED if shows in passing else FAILED
            poor = value == FAILED or shows in failing
            return Face(FAILED if poor else value, 1 / 6, poor, self._rerolls(roll, shows, poor))

        return Throw(roll, tuple(map(face, sorted(D6))), (Face(face(6).value, 1.0),), self._can_reroll(roll))

    def _can_reroll(self, roll: str) -> bool:
        return NoReroll(roll) not in self.changes

    def _rerolls(self, roll: str, shows: int, poor: bool) -> bool:
        return self._can_reroll(roll) and any(
            each.roll == roll
            and (each.results is None or shows in each.results)
            and (poor or not each.optional)
            for each in self.of(Again)
        )

    def _counts(self, name: str, *, harmful: bool) -> bool:
        return not any(each.name == name and (harmful or not each.optional) for each in self.of(Ignore))

    def _adjustments(self, name: str) -> list[Adjust]:
        def harmful(each: Adjust) -> bool:
            if each.operation == "set":
                return each.amount == 0
            return (each.operation in ("divide", "subtract")) != (name in LOWER_IS_BETTER)

        found = (each for each in self.of(Adjust) if each.characteristic == name)
        kept = (each for each in found if self._counts(f"{name} characteristic", harmful=harmful(each)))
        return sorted(kept, key=lambda each: _ORDER.index(each.operation))

    def _replaced(self, name: str, printed: int | Dice) -> int | Dice:
        """Of several new values the best is taken, but nothing undoes a 0."""
        values = [each.amount for each in self._adjustments(name) if each.operation == "set"]
        best = min if name in LOWER_IS_BETTER else max
        return 0 if 0 in values else best(values, key=lambda value: mean(odds_of(value)), default=printed)

    def _values(self, name: str, printed: int | Dice, bonus: int) -> Iterator[tuple[int, int, float]]:
        """Each unmodified value, with what modifiers make of it and the chance of that."""
        adjustments = self._adjustments(name)
        if any(each.operation == "set" and each.amount == 0 for each in adjustments):
            yield 0, 0, 1.0
            return
        steps = [each for each in adjustments if each.operation != "set"]
        amounts = (
            odds_of(amount).items() for amount in (self._replaced(name, printed), *(s.amount for s in steps))
        )
        for (base, chance), *rolled in product(*amounts):
            value: Fraction | int = base + bonus
            for step, (amount, _) in zip(steps, rolled, strict=True):
                value = _stepped(value, step, amount)
            yield (
                base,
                _within(ceil(value), *_LIMITS.get(name, (1, None))),
                chance * prod(p for _, p in rolled),
            )


def _stepped(value: Fraction | int, step: Adjust, amount: int) -> Fraction | int:
    new = {
        "multiply": value * amount,
        "add": value + amount,
        "divide": Fraction(value, amount or 1),
        "subtract": value - amount,
    }[step.operation]
    # A rule's own limit stops the change, and never moves a value that was already past it.
    if step.minimum is not None:
        new = max(new, min(value, step.minimum))
    return new if step.maximum is None else min(new, max(value, step.maximum))


def _within(value: int, least: int | None, most: int | None) -> int:
    value = value if least is None else max(value, least)
    return value if most is None else min(value, most)

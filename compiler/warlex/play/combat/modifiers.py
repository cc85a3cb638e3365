"""Works a set of changes into the dice that are rolled."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import ceil, prod
from typing import Any, TypeVar

from warlex.model.ir.vocabulary import LOWER_IS_BETTER
from warlex.model.values import Dice
from warlex.play.changes import (
    Adjust,
    Automatic,
    Bonus,
    Change,
    CountsAs,
    Gain,
    Ignore,
    Lose,
    NoReroll,
    Reroll,
    results_from,
)
from warlex.play.dice.odds import Odds, collect, mean, odds_of
from warlex.play.dice.volley import CRITICAL, FAILED, PASSED, Face, Roll, SingleUse, SingleUses

C = TypeVar("C")

D6 = results_from(1)
_NONE: frozenset[int] = frozenset()
_OF_A_ROLL = (Bonus, Reroll, CountsAs, NoReroll, Automatic)
_ORDER = ("set", "multiply", "add", "divide", "subtract")
_SIGNS = {"multiply": "×", "add": "+", "divide": "÷", "subtract": "-"}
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
        self._by_kind: dict[type, list[Any]] = {}
        # The rolls and characteristics that are changed. Most are not, and then need no working out.
        self._changed: set[str] = set()
        for change in self.changes:
            self._by_kind.setdefault(type(change), []).append(change)
            if isinstance(change, _OF_A_ROLL):
                self._changed.add(change.roll)
            elif isinstance(change, Adjust):
                self._changed.add(change.characteristic)
            elif isinstance(change, SingleUse):
                self._changed.update(change.rolls)

    def of(self, kind: type[C]) -> Sequence[C]:
        return self._by_kind.get(kind, ())

    def renamed(self, roll: str, name: str) -> "Modifiers":
        """The same, with what is said of one roll said of another."""
        named = (Bonus, Reroll, CountsAs, NoReroll)
        if roll not in self._changed:
            return self
        return Modifiers(
            replace(c, roll=name) if isinstance(c, named) and c.roll == roll else c for c in self.changes
        )

    def gained(self, name: str) -> list[Gain]:
        if Gain not in self._by_kind or self.lacks(name):
            return []
        return [gain for gain in self.of(Gain) if gain.ability.name == name]

    def lacks(self, name: str) -> bool:
        return any(each.name == name for each in self.of(Lose)) if Lose in self._by_kind else False

    def bonus(self, roll: str, cap: tuple[int, int] | None = None) -> int:
        if roll not in self._changed:
            return 0
        bonuses = (each.value for each in self.of(Bonus) if each.roll == roll)
        total = sum(value for value in bonuses if self._counts(roll, harmful=value < 0))
        return max(cap[0], min(cap[1], total)) if cap else total

    def fixed(self, name: str, printed: int) -> int:
        """A characteristic that no dice decide."""
        return min(self.characteristic(name, printed)) if name in self._changed else _limited(name, printed)

    def characteristic(self, name: str, printed: int | Dice) -> Odds:
        if isinstance(printed, int) and name not in self._changed:
            return {_limited(name, printed): 1.0}
        return collect((value, chance) for _, value, chance in self._values(name, printed, 0))

    def shown(self, name: str, printed: int | Dice) -> int | str:
        """A characteristic as a profile would print it."""
        if name not in self._changed:
            return _limited(name, printed) if isinstance(printed, int) else str(printed)
        if len(values := self.characteristic(name, printed)) == 1:
            return min(values)
        base, rest = self._replaced(name, printed), ""
        for step in (each for each in self._adjustments(name) if each.operation != "set"):
            sign = _SIGNS[step.operation]
            if isinstance(base, Dice) and isinstance(step.amount, int) and sign in "+-" and not rest:
                base = base.model_copy(update={"bonus": base.bonus + int(f"{sign}{step.amount}")})
            else:
                rest += f"{sign}{step.amount}" if sign in "+-" else f"){sign}{step.amount}"
        return f"{'(' * rest.count(')')}{base}{rest}"

    def amount(self, name: str, printed: int | Dice) -> Roll:
        """The roll for a weapon's Attacks or Damage. A result below the average is a poor one."""
        return self._amount(name, printed) if name in self._changed else _unchanged_amount(name, printed)

    def _amount(self, name: str, printed: int | Dice) -> Roll:
        printed = self._replaced(name, printed)
        if isinstance(printed, int):
            return Roll(tuple(Face(*each) for each in self.characteristic(name, printed).items()))
        average = mean(odds_of(printed))
        rolled = [(base - printed.bonus, base < average - 1e-9, value, chance)
                  for base, value, chance in self._values(name, printed, self.bonus(name))]  # fmt: skip
        faces = tuple(Face(v, p, poor, self._rerolls(name, shows, poor)) for shows, poor, v, p in rolled)
        six = (Face(v, p * printed.sides) for shows, _, v, p in rolled if shows == printed.sides)
        return Roll(
            faces, tuple(six) if printed.count == 1 else (), self._can_reroll(name), self._single_uses(name)
        )

    def test(self, roll: str, needed: int, critical_on: int = 7, fails_on: Iterable[int] = ()) -> Roll:
        """A D6 test, given the least unmodified results that pass and that are critical."""
        if roll in self._changed:
            return self._test(roll, needed, critical_on, fails_on)
        return _unchanged_test(needed, critical_on, tuple(fails_on))

    def _test(self, roll: str, needed: int, critical_on: int, fails_on: Iterable[int]) -> Roll:
        if Automatic in self._by_kind and Automatic(roll) in self.changes:
            return Roll.certain(PASSED)
        passing, critical, failing = _at_least(needed), _at_least(critical_on), set(fails_on)
        counts = [each for each in self.of(CountsAs) if each.roll == roll]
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

        passed = frozenset((passing | critical) - failing)
        rerolled = (
            frozenset(n for n in D6 if self._rerolls(roll, n, n not in passed)) if self.of(Reroll) else _NONE
        )
        faces, six = _faces(passed, frozenset(critical), rerolled)
        return Roll(faces, six, self._can_reroll(roll), self._single_uses(roll))

    def _can_reroll(self, roll: str) -> bool:
        return NoReroll not in self._by_kind or NoReroll(roll) not in self.changes

    def _single_uses(self, roll: str) -> SingleUses:
        return tuple([single_use for single_use in self.of(SingleUse) if roll in single_use.rolls])

    def _rerolls(self, roll: str, shows: int, poor: bool) -> bool:
        return self._can_reroll(roll) and any(
            each.roll == roll
            and (each.results is None or shows in each.results)
            and (poor or not each.optional)
            for each in self.of(Reroll)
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
        if not (values := [each.amount for each in self._adjustments(name) if each.operation == "set"]):
            return printed
        best = min if name in LOWER_IS_BETTER else max
        return 0 if 0 in values else best(values, key=lambda value: mean(odds_of(value)))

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
                _limited(name, ceil(value)),
                chance * prod(p for _, p in rolled),
            )


@lru_cache(maxsize=1 << 10)
def _unchanged_amount(name: str, printed: int | Dice) -> Roll:
    return Modifiers(())._amount(name, printed)


@lru_cache(maxsize=1 << 10)
def _unchanged_test(needed: int, critical_on: int, fails_on: tuple[int, ...]) -> Roll:
    return Modifiers(())._test("", needed, critical_on, fails_on)


def _at_least(result: int) -> set[int]:
    return set(range(max(result, 1), 7))


@lru_cache(maxsize=1 << 10)
def _faces(
    passed: frozenset[int], critical: frozenset[int], rerolled: frozenset[int]
) -> tuple[tuple[Face, ...], tuple[Face, ...]]:
    """The faces of a D6 test, and what a 6 in place of one is worth."""
    values = {n: FAILED if n not in passed else CRITICAL if n in critical else PASSED for n in sorted(D6)}
    faces = tuple(Face(value, 1 / 6, value == FAILED, n in rerolled) for n, value in values.items())
    return faces, (Face(values[6], 1.0),)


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


@lru_cache(maxsize=1 << 10)
def _limited(name: str, value: int) -> int:
    least, most = _LIMITS.get(name, (1, None))
    value = value if least is None else max(value, least)
    return value if most is None else min(value, most)

"""The exact odds of a few dice, as dictionaries from each outcome to its probability."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from math import comb
from operator import mul
from typing import TypeVar

from warlex.model.values import Dice
from warlex.text.diagnostics import UsageError

T = TypeVar("T", bound=Hashable)
Odds = dict[int, float]

# Below what a float can add to 1. Keeping such outcomes would only cost time.
NEGLIGIBLE = 1e-18
# The time that the odds of a roll take grows with the square of its largest result.
LARGEST_ROLL = 600


def collect(outcomes: Iterable[tuple[T, float]]) -> dict[T, float]:
    """The outcomes with the chances of equal ones added up."""
    odds: dict[T, float] = defaultdict(float)
    for outcome, chance in outcomes:
        odds[outcome] += chance
    return {outcome: chance for outcome, chance in odds.items() if chance > NEGLIGIBLE}


def total(parts: Sequence[Odds]) -> Odds:
    """The sum of independent amounts."""
    odds = parts[0] if parts else {0: 1.0}
    for part in parts[1:]:
        odds = collect((a + b, p * q) for a, p in odds.items() for b, q in part.items())
    return odds


def odds_of(amount: int | Dice) -> Odds:
    if isinstance(amount, int):
        return {amount: 1.0}
    return _odds_of_dice(amount)


@lru_cache(maxsize=256)
def _odds_of_dice(amount: Dice) -> Odds:
    if (most := amount.count * amount.sides) > LARGEST_ROLL:
        raise UsageError(f"{amount} can roll up to {most + amount.bonus:,}, and the limit is {LARGEST_ROLL}")
    die = dict.fromkeys(range(1, amount.sides + 1), 1 / amount.sides)
    return total([{amount.bonus: 1.0}, *[die] * amount.count])


def successes(tries: int, chance: float) -> Odds:
    if chance == 1:
        return {tries: 1.0}
    return collect((n, comb(tries, n) * chance**n * (1 - chance) ** (tries - n)) for n in range(tries + 1))


def mean(odds: Odds) -> float:
    return sum(value * chance for value, chance in odds.items())


def from_zero(odds: Odds) -> tuple[float, ...]:
    """The chance of 0, of 1 and so on, up to the most that can happen."""
    return tuple(odds.get(value, 0.0) for value in range(max(odds) + 1))


def mean_from_zero(chances: Sequence[float]) -> float:
    return sum(map(mul, chances, range(len(chances))), 0.0)

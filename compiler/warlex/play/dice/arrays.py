"""Odds as arrays, in which an index is a count and its cell the probability."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from warlex.play.dice.odds import NEGLIGIBLE
from warlex.text.diagnostics import UsageError

Array = NDArray[np.float64]

# About 300 MB for an array and one copy of it.
MOST_CELLS = 20_000_000


def check_size(cells: int, most: int = MOST_CELLS) -> None:
    if cells > most:
        raise UsageError("that has too many outcomes to work out exactly; give fewer weapons or models")


def box(start: Sequence[int], shape: Sequence[int]) -> tuple[slice, ...]:
    return tuple(slice(first, first + size) for first, size in zip(start, shape, strict=True))


def padded(odds: Array, shape: Sequence[int]) -> Array:
    larger = np.zeros(shape)
    larger[tuple(map(slice, odds.shape))] = odds
    return larger


def added(one: Array | None, other: Array) -> Array:
    if one is None:
        return other
    both = padded(one, tuple(map(max, one.shape, other.shape)))
    both[tuple(map(slice, other.shape))] += other
    return both


def convolved(odds: Array, small: Array) -> Array:
    """The odds of the sum of two independent sets of counts."""
    if odds.ndim == 1:
        return np.convolve(odds, small)
    total = np.zeros([a + b - 1 for a, b in zip(odds.shape, small.shape, strict=True)])
    check_size(total.size)
    for counts in np.argwhere(small).tolist():
        total[box(counts, odds.shape)] += small[tuple(counts)] * odds
    return total


def compounded(numbers: Sequence[float], each: Array) -> Array:
    """The odds of the sum of a random number of equal amounts, by Horner's rule."""
    total, backwards = np.array(numbers[-1:]), each[::-1]
    for chance in numbers[-2::-1]:
        total = np.correlate(total, backwards, "full")
        if chance:
            total[0] += chance
    return total if total[-1] > NEGLIGIBLE else trimmed(total, [0])


def trimmed(odds: Array, axes: Iterable[int]) -> Array:
    """Without the negligible counts at the far end of these axes."""
    for axis in axes:
        others = tuple(each for each in range(odds.ndim) if each != axis)
        size = len(as_tuple(odds.sum(axis=others) if others else odds))
        odds = odds[(*[slice(None)] * axis, slice(size))]
    return odds


def as_tuple(odds: Array) -> tuple[float, ...]:
    """The chance of 0, of 1 and so on, up to the most that can happen."""
    chances: list[float] = odds.tolist()
    while len(chances) > 1 and chances[-1] <= NEGLIGIBLE:
        chances.pop()
    return tuple(chances)

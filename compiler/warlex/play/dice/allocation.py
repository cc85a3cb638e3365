"""Takes the target through wounds.

Its odds are an array whose last axis is the state: the spares that are left, and the wounds that are lost.
The axis before that is the total damage, and has length 1 where that is not counted. Any axes in front of
those count wounds that are still to be resolved.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from warlex.play.dice.arrays import Array, check_size, padded, trimmed
from warlex.play.dice.saves import by_save_result, damage_odds
from warlex.play.dice.target import TargetStates
from warlex.play.dice.volley import Spares, Wound

# Sorting n saves takes about n times the work of rolling them one by one. This is some seconds' worth.
_MOST_SORTING = 600_000_000


class _Step(NamedTuple):
    """One wound, as a function from the odds before it to the odds after."""

    take: Callable[[Array], Array]
    most_damage: int
    # Its share of the wounds, where they are split by the result of the save.
    chance: float


class Allocation:
    def __init__(
        self, target: TargetStates, spare_sets: Sequence[Spares], save_order: str | None, *, counting: bool
    ) -> None:
        self._target = target
        self._spare_sets = spare_sets
        self._save_order = save_order
        self._counting = counting
        self.size = len(spare_sets) * target.size

    def after_counts(self, odds: Array, wound: Wound, counts: Array) -> Array:
        """Resolves the wounds that the first axis of `counts` counts. Its other axes go in front."""
        number = len(counts)
        after = self._after_each_number(odds, self._steps(wound), number - 1)
        check_size(counts.size // number * after[0].size)
        mixed = counts.reshape(number, -1).T @ after.reshape(number, -1)
        return mixed.reshape(counts.shape[1:] + after.shape[1:])

    def after_waiting(self, odds: Array, wound: Wound) -> Array:
        """Resolves the wounds that the first axis of `odds` counts."""
        steps = self._steps(wound)
        odds = self._with_room(odds, steps, len(odds) - 1)
        if len(steps) > 1:
            each = (self._sorted(part, steps, number)[-1] for number, part in enumerate(odds))
            return sum(each, np.zeros(odds.shape[1:]))
        after: Array = odds[-1]
        for part in odds[-2::-1]:
            after = steps[0].take(after) + part
        return after

    def tidied(self, odds: Array) -> Array:
        return trimmed(odds, odds.ndim - 1)

    def _with_room(self, odds: Array, steps: list[_Step], wounds: int) -> Array:
        """With room for the damage of so many wounds."""
        if not self._counting:
            return odds
        *waiting, damage, states = odds.shape
        damage += wounds * max(step.most_damage for step in steps)
        check_size(odds.size // odds.shape[-2] * damage)
        return padded(odds, (*waiting, damage, states))

    def _after_each_number(self, odds: Array, steps: list[_Step], most: int) -> Array:
        return self._sorted(self._with_room(odds, steps, most), steps, most)

    def _sorted(self, odds: Array, steps: list[_Step], most: int) -> Array:
        """The odds after each number of wounds up to `most`, when all of each step come before the next."""
        check_size((most + 1) * odds.size)
        after = np.empty((most + 1, *odds.shape))
        after[0], take = odds, steps[0].take
        for number in range(1, most + 1):
            after[number] = odds = take(odds)
        share = steps[0].chance
        for step in steps[1:]:
            check_size(most * after.size, _MOST_SORTING)
            # Of n wounds that belong to the steps so far, a binomial number belong to this one.
            share += step.chance
            chances = _binomials(most, step.chance / share).reshape(most + 1, most + 1, *[1] * odds.ndim)
            earlier, after = after, chances[:, 0] * after
            for number in range(1, most + 1):
                earlier = step.take(earlier[:-1])
                after[number:] += chances[number:, number] * earlier
        return after

    def _steps(self, wound: Wound) -> list[_Step]:
        parts = by_save_result(wound) if self._save_order else [(wound, 1.0)]
        if self._save_order == "highest_first":
            parts.reverse()
        return [self._step(*part) for part in parts]

    def _step(self, wound: Wound, share: float) -> _Step:
        chances = self._damage_chances(wound)
        most, size = chances.shape[-1] - 1, self.size
        if most == 0 and len(self._spare_sets) == 1:
            return _Step(lambda odds: odds, 0, share)
        if self._counting and size == 1:
            return _Step(lambda odds: _shifted_by(odds, chances[0, 0, 0]), most, share)
        # The cell of the matrix for each set of spares before, set after, state and damage.
        target = self._target
        cells = np.arange(0, target.size * size, size)[:, None] + target.after(wound.order, most)
        if size > target.size:
            starts = np.arange(0, size, target.size)
            cells = (starts[:, None] * size + starts)[:, :, None, None] + cells
        weights = chances[:, :, target.next_group(wound.order)].ravel()
        if not self._counting:
            matrix = np.bincount(cells.ravel(), weights, size * size).reshape(size, size)
            return _Step(lambda odds: odds @ matrix, most, share)
        check_size((most + 1) * size * size)
        cells = cells + np.arange(most + 1) * size * size
        matrices = np.bincount(cells.ravel(), weights, (most + 1) * size * size).reshape(-1, size, size)
        by_damage = [(damage, each.astype(float)) for damage, each in enumerate(matrices) if each.any()]
        return _Step(lambda odds: _moved_and_shifted(odds, by_damage), most, share)

    def _damage_chances(self, wound: Wound) -> Array:
        """By the spares before, the spares after, the group and the damage."""
        sets = self._spare_sets
        cells = {
            (before, sets.index(left), group, damage): chance
            for before, spares in enumerate(sets)
            for group, effect in enumerate(wound.effects)
            for (damage, left), chance in damage_odds(effect, spares).items()
        }
        chances = np.zeros((len(sets), len(sets), len(wound.effects), max(cell[-1] for cell in cells) + 1))
        for cell, chance in cells.items():
            chances[cell] = chance
        return chances


def _shifted_by(odds: Array, damage: Array) -> Array:
    """There is room at the end of each row, so all the rows can be taken as one."""
    return np.convolve(odds.ravel(), damage)[: odds.size].reshape(odds.shape)


def _moved_and_shifted(odds: Array, by_damage: list[tuple[int, Array]]) -> Array:
    rows = odds.reshape(-1, odds.shape[-1])
    after = np.zeros(rows.shape)
    for damage, matrix in by_damage:
        after[damage:] += rows[: len(rows) - damage] @ matrix
    return after.reshape(odds.shape)


def _binomials(most: int, chance: float) -> Array:
    """The chance of each number of successes, for each number of tries up to `most`."""
    table = np.zeros((most + 1, most + 1))
    row = np.ones(1)
    for tries in range(most + 1):
        table[tries, : tries + 1] = row
        row = np.convolve(row, (1 - chance, chance))
    return table

"""Takes the target through a random number of wounds, with their saves in the edition's order."""

import numpy as np

from warlex.play.dice.arrays import Array, check_size
from warlex.play.dice.saves import by_save_result
from warlex.play.dice.steps import Losses, Step
from warlex.play.dice.volley import Wound

# Sorting n saves takes about n times the work of rolling them one by one. This is some seconds' worth.
_MOST_SORTING = 600_000_000


class Allocation:
    """The wounds of one kind."""

    def __init__(self, wound: Wound, follower: Losses, save_order: str | None) -> None:
        parts = by_save_result(wound) if save_order else [(wound, 1.0)]
        if save_order == "highest_first":
            parts.reverse()
        # The wounds of each step, with their share of all, come before those of the next.
        self._steps: list[tuple[Step, float]] = [(follower.step(part), share) for part, share in parts]
        self._most_damage = max(step.most_damage for step, _ in self._steps)
        self._follower = follower

    def of_counts(self, odds: Array, counts: Array) -> Array:
        """Resolves the wounds that the first axis of `counts` counts. Its other axes go in front."""
        most = len(counts) - 1
        after = self._after_each_number(self._follower.with_room(odds, most * self._most_damage), most)
        check_size(counts.size // len(counts) * after[0].size)
        mixed: Array = counts.reshape(most + 1, -1).T.dot(after.reshape(most + 1, -1))
        return mixed.reshape(counts.shape[1:] + after.shape[1:])

    def of_waiting(self, odds: Array) -> Array:
        """Resolves the wounds that the first axis of `odds` counts."""
        odds = self._follower.with_room(odds, (len(odds) - 1) * self._most_damage)
        if len(self._steps) > 1:
            each = (self._after_each_number(part, number)[-1] for number, part in enumerate(odds))
            return sum(each, np.zeros(odds.shape[1:]))
        take = self._steps[0][0].take
        after: Array = odds[-1]
        for part in odds[-2::-1]:
            after = take(after) + part
        return after

    def _after_each_number(self, odds: Array, most: int) -> Array:
        check_size((most + 1) * odds.size)
        (first, so_far), *rest = self._steps
        after = np.empty((most + 1, *odds.shape))
        after[0] = odds
        for number in range(1, most + 1):
            after[number] = odds = first.take(odds)
        for step, share in rest:
            # Of n wounds that belong to the steps so far, a binomial number belong to this one.
            so_far += share
            after = _followed_by(after, step, _binomials(most, share / so_far))
        return after


def _followed_by(earlier: Array, step: Step, chances: Array) -> Array:
    """`earlier` is by the number of wounds. `chances` says how many of each number are this step's."""
    most = len(earlier) - 1
    if step.most_damage == 0 and earlier.shape[-2] == 1:
        # These are saved by every model, so only the number of the others matters.
        tries, others = np.indices(chances.shape)
        mixed: Array = np.tril(chances[tries, tries - others]).dot(earlier.reshape(most + 1, -1))
        return mixed.reshape(earlier.shape)
    check_size(most * earlier.size, _MOST_SORTING)
    chances = chances.reshape(*chances.shape, *[1] * (earlier.ndim - 1))
    after: Array = chances[:, 0] * earlier
    for number in range(1, most + 1):
        earlier = step.take(earlier[:-1])
        after[number:] += chances[number:, number] * earlier
    return after


def _binomials(most: int, chance: float) -> Array:
    """The chance of each number of successes, for each number of tries up to `most`."""
    table = np.zeros((most + 1, most + 1))
    row, once = np.ones(1), np.array((1 - chance, chance))
    for tries in range(most + 1):
        table[tries, : tries + 1] = row
        row = np.convolve(row, once)
    return table

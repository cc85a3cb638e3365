"""What one wound does to the odds of the target's states.

The odds are an array whose last two axes are the single uses that are left, and a cell for each state of the
target. Any axes in front of those count wounds that are still to be resolved.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from warlex.play.dice.arrays import Array, check_size, padded, trimmed
from warlex.play.dice.saves import damage_odds
from warlex.play.dice.target import Indices, TargetStates
from warlex.play.dice.volley import SingleUses, Wound, WoundEffect


class Step(NamedTuple):
    """From the odds before a wound to the odds after it."""

    take: Callable[[Array], Array]
    most_damage: int


class Losses:
    """Follows the wounds that the target loses. Each state has one cell."""

    def __init__(self, target: TargetStates, single_use_sets: tuple[SingleUses, ...]) -> None:
        self.target = target
        self.single_use_sets = single_use_sets
        self._cells = target.size

    def start(self, waiting: int) -> Array:
        odds = np.zeros((*[1] * waiting, len(self.single_use_sets), self._cells))
        odds.flat[0] = 1
        return odds

    def states(self, odds: Array) -> Indices:
        """The state that each cell belongs to."""
        return np.arange(self.target.size)

    def with_room(self, odds: Array, damage: int) -> Array:
        return odds

    def tidied(self, odds: Array) -> Array:
        return trimmed(odds, range(odds.ndim - 2))

    def step(self, wound: Wound) -> Step:
        by_single_uses, most = damage_chances(wound.effects, self.single_use_sets)
        matrices = {pair: self._matrices(wound, chances, None)[0] for pair, chances in by_single_uses.items()}
        if len(self.single_use_sets) == 1:
            matrix = matrices[0, 0]
            return Step(lambda odds: odds.dot(matrix) if odds.ndim == 2 else _times(odds, matrix), most)
        return Step(_by_single_uses({pair: _multiplier(each) for pair, each in matrices.items()}), most)

    def _matrices(self, wound: Wound, chances: Array, layers: Indices | None) -> Array:
        """From each state to each other. `layers` says which matrix each state and damage goes into."""
        size, depth = self.target.size, 1 if layers is None else chances.shape[1]
        check_size(depth * size * size)
        cells = self.target.moves(wound.order, chances.shape[1] - 1)
        if layers is not None:
            cells = cells + layers * size * size
        weights = chances[self.target.next_group(wound.order)]
        matrices = np.bincount(cells.ravel(), weights.ravel(), depth * size * size)
        return matrices.astype(float, copy=False).reshape(depth, size, size)


class Damage(Losses):
    """Follows the excess damage too, which with the wounds lost makes up the total.

    There are `rows` rows of cells, one for each amount of excess. Only the final state, in which all damage
    is excess, can have more than that, and its further cells come after the rows.
    """

    def __init__(self, target: TargetStates, single_use_sets: tuple[SingleUses, ...], rows: int) -> None:
        super().__init__(target, single_use_sets)
        self._rows = rows
        self._cells = rows * target.size

    def states(self, odds: Array) -> Indices:
        states = np.full(odds.shape[-1], self.target.final)
        states[: self._cells] = np.arange(self._cells) % self.target.size
        return states

    def total(self, odds: Array) -> Array:
        cells: Array = odds.sum(axis=0)
        if self.target.size == 1:
            return cells
        excess = np.arange(len(cells)) - self._cells + self._rows
        excess[: self._cells] = np.arange(self._cells) // self.target.size
        return np.bincount(excess + self.target.wounds_lost[self.states(odds)], cells).astype(float)

    def with_room(self, odds: Array, damage: int) -> Array:
        check_size(odds.size // odds.shape[-1] * (odds.shape[-1] + damage))
        return padded(odds, (*odds.shape[:-1], odds.shape[-1] + damage))

    def tidied(self, odds: Array) -> Array:
        further = trimmed(odds[..., self._cells - 1 :], [odds.ndim - 1]).shape[-1] - 1
        return super().tidied(odds[..., : self._cells + further])

    def step(self, wound: Wound) -> Step:
        by_single_uses, most = damage_chances(wound.effects, self.single_use_sets)
        takes = {pair: self._take(wound, chances) for pair, chances in by_single_uses.items()}
        return Step(takes[0, 0] if len(self.single_use_sets) == 1 else _by_single_uses(takes), most)

    def _take(self, wound: Wound, chances: Array) -> Callable[[Array], Array]:
        target, rows, cells, most = self.target, self._rows, self._cells, chances.shape[1] - 1
        to_final = chances[target.next_group(wound.order)[target.final]]
        if target.size == 1:
            return lambda odds: _shifted(odds, to_final)
        matrices = self._matrices(wound, chances, target.excess(wound.order, most))
        by_excess = [(excess, matrix) for excess, matrix in enumerate(matrices) if matrix.any()]

        def take(odds: Array) -> Array:
            flat = odds.reshape(-1, odds.shape[-1])
            table = flat[:, :cells].reshape(-1, target.size)
            moved = np.zeros((len(flat), rows + most, target.size))
            for excess, matrix in by_excess:
                moved[:, excess : excess + rows] += table.dot(matrix).reshape(-1, rows, target.size)
            further = _shifted(flat[:, cells:], to_final)
            further[:, :most] += moved[:, rows : rows + further.shape[1], target.final]
            return np.hstack((moved[:, :rows].reshape(-1, cells), further)).reshape(odds.shape)

        return take


@lru_cache(maxsize=1 << 10)
def damage_chances(
    effects: tuple[WoundEffect, ...], single_use_sets: tuple[SingleUses, ...]
) -> tuple[dict[tuple[int, int], Array], int]:
    """For the single uses before and after, the chance of each damage to each group; and the most damage."""
    found = [
        (before, single_use_sets.index(left), group, damage, chance)
        for before, single_uses in enumerate(single_use_sets)
        for group, effect in enumerate(effects)
        for (damage, left), chance in damage_odds(effect, single_uses).items()
    ]
    most = max(each[3] for each in found)
    by_single_uses: dict[tuple[int, int], Array] = {}
    for before, after, group, damage, chance in found:
        if (before, after) not in by_single_uses:
            by_single_uses[before, after] = np.zeros((len(effects), most + 1))
        by_single_uses[before, after][group, damage] = chance
    return by_single_uses, most


def _times(odds: Array, matrix: Array) -> Array:
    product: Array = odds.reshape(-1, len(matrix)).dot(matrix)
    return product.reshape(odds.shape)


def _multiplier(matrix: Array) -> Callable[[Array], Array]:
    return lambda odds: _times(odds, matrix)


def _by_single_uses(takes: dict[tuple[int, int], Callable[[Array], Array]]) -> Callable[[Array], Array]:
    def take(odds: Array) -> Array:
        result = np.zeros(odds.shape)
        for (before, after), each in takes.items():
            result[..., after, :] += each(odds[..., before, :])
        return result

    return take


def _shifted(odds: Array, damage: Array) -> Array:
    """There is room at the end of each row, so all the rows can be taken as one."""
    return (
        np.correlate(odds.ravel(), damage[::-1], "full")[: odds.size].reshape(odds.shape)
        if odds.size
        else odds
    )

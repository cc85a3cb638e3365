"""Every state that damage can leave the target in."""

from bisect import bisect_right
from functools import cache, lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from warlex.play.dice.volley import Order
from warlex.text.diagnostics import UsageError

# The Wounds of each model, group by group. An empty group stands for one whose losses do not matter.
Groups = tuple[tuple[int, ...], ...]
Indices = NDArray[np.intp]

MOST_STATES = 3000


class TargetStates:
    """A state is the wounds that each group has lost. They are numbered from 0, the unharmed unit."""

    def __init__(self, groups: Groups, orders: tuple[Order, ...]) -> None:
        self._ends = [list(accumulate(group)) for group in groups]
        self._states = [(0,) * len(groups)]
        numbers = {self._states[0]: 0}
        # For each order and state: the group that is next, its model's wounds, and the state a wound later.
        steps: dict[Order, list[tuple[int, int, int]]] = {order: [] for order in orders}
        for state in self._states:
            for order, found in steps.items():
                group = self._next_group(state, order)
                left = self._wounds_left(group, state[group])
                after = (*state[:group], state[group] + bool(left), *state[group + 1 :])
                if after not in numbers:
                    numbers[after] = len(self._states)
                    self._states.append(after)
                found.append((group, left, numbers[after]))
            if len(numbers) > MOST_STATES:
                raise UsageError(
                    f"the target can be wounded in over {MOST_STATES:,} ways, which is the limit"
                )
        self._steps = {order: np.array(found).T for order, found in steps.items()}
        self.moves = cache(self._moves)
        self.size = len(numbers)
        self.wounds_lost = np.array(list(map(sum, self._states)))
        # The state in which nothing more can be lost.
        self.final = int(self.wounds_lost.argmax())
        self.models_destroyed = np.array([sum(map(bisect_right, self._ends, each)) for each in self._states])

    def next_group(self, order: Order) -> Indices:
        """For each state, the group to which a wound is allocated."""
        groups: Indices = self._steps[order][0]
        return groups

    def _moves(self, order: Order, most: int) -> Indices:
        """For each state and each damage up to `most`, its cell in a matrix from states to states."""
        _, left, following = self._steps[order]
        after = [np.arange(self.size)]
        for damage in range(1, most + 1):
            after.append(np.where(damage <= left, following[after[-1]], after[-1]))
        cells: Indices = np.column_stack(after) + (after[0] * self.size)[:, None]
        return cells

    def excess(self, order: Order, most: int) -> Indices:
        """Likewise, the damage that the model cannot lose."""
        excess: Indices = np.maximum(np.arange(most + 1) - self._steps[order][1][:, None], 0)
        return excess

    def have_lost(self, groups: tuple[int, ...], order: Order) -> NDArray[np.bool_]:
        """For each state, whether these groups are all destroyed. One that takes the excess is not."""
        lost = np.array([not any(self._stands(n, state[n]) for n in groups) for state in self._states])
        lost[self.final] &= order[-1][-1] not in groups
        return lost

    def _stands(self, group: int, lost: int) -> bool:
        return not self._ends[group] or lost < self._ends[group][-1]

    def _wounds_left(self, group: int, lost: int) -> int:
        return next((end - lost for end in self._ends[group] if end > lost), 0)

    def _next_group(self, state: tuple[int, ...], order: Order) -> int:
        """Once the unit is destroyed, the last group takes the excess."""
        if len(state) == 1:
            return 0
        for tier in order:
            if standing := [group for group in tier if self._stands(group, state[group])]:
                return max(standing, key=lambda group: state[group] not in (0, *self._ends[group]))
        return order[-1][-1]


target_states = lru_cache(maxsize=256)(TargetStates)

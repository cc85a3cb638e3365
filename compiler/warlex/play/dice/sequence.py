"""The attack sequence as exact odds: volley after volley against one unit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from warlex.play.dice.allocation import Allocation
from warlex.play.dice.arrays import Array, added, as_tuple, box, check_size, compounded
from warlex.play.dice.rolls import Counts, check_attacks, count_wounds, kinds_of_wound
from warlex.play.dice.steps import Damage, Losses, damage_chances
from warlex.play.dice.target import Groups, target_states
from warlex.play.dice.volley import NORMAL, SingleUse, SingleUses, Volley, Wound

# Each doubles the work.
_MOST_SINGLE_USES = 10


class Procedure(NamedTuple):
    """What differs between the editions' sequences."""

    # The order in which a volley's saves are resolved, if they are rolled together.
    save_order: str | None = None
    # Mortal wounds wait for the normal damage of every volley, and not only of their own.
    mortal_wounds_last: bool = False


class _Rolled:
    """A volley with the counts of its wounds, kept for each set of single uses that it starts with."""

    def __init__(self, volley: Volley) -> None:
        self.kinds = kinds_of_wound(volley)
        self._volley = volley
        self._counts: dict[SingleUses, Counts] = {}

    def counts(self, single_uses: SingleUses) -> Counts:
        if single_uses not in self._counts:
            self._counts[single_uses] = count_wounds(self._volley, self.kinds, single_uses)
        return self._counts[single_uses]


class Outcome:
    """The odds of each total, from 0 up. Each is worked out when it is first asked for."""

    def __init__(self, volleys: Sequence[Volley], groups: Groups, procedure: Procedure) -> None:
        check_attacks(volleys)
        self._groups = groups
        self._procedure = procedure
        # Each volley as it is once certain groups are destroyed, the unharmed unit first.
        self._volleys = [list(_versions(volley, first=not n)) for n, volley in enumerate(_pooled(volleys))]
        self._kinds = [kind for volley in self._volleys for _, rolled in volley for kind in rolled.kinds]
        self._orders = tuple(dict.fromkeys(kind.order for kind in self._kinds))
        self._single_use_sets = _single_use_sets(volleys)
        self._target = target_states(groups, self._orders)
        # The usual case, one kind of wound and no single uses, takes a shorter way.
        usual = len(self._kinds) == len(self._single_use_sets) == 1
        self._only_counts = self._volleys[0][0][1].counts(())[()] if usual else None

    @cached_property
    def wounds_lost(self) -> tuple[float, ...]:
        return as_tuple(np.bincount(self._target.wounds_lost, self._final_states).astype(float))

    @cached_property
    def models_destroyed(self) -> tuple[float, ...]:
        return as_tuple(np.bincount(self._target.models_destroyed, self._final_states).astype(float))

    @cached_property
    def damage(self) -> tuple[float, ...]:
        """What gets past saves and Feel No Pain, excess included. Only who takes the next wound matters."""
        alike = all(each == kind.effects[0] for kind in self._kinds for each in kind.effects[1:])
        if alike and all(len(volley) == 1 for volley in self._volleys):
            if self._only_counts is not None:
                chances = damage_chances(self._kinds[0].effects, self._single_use_sets)[0]
                return as_tuple(compounded(self._only_counts.tolist(), chances[0, 0][0]))
            groups: Groups = ((),)
        else:
            last = {order[-1][-1] for order in self._orders}
            groups = tuple(() if last == {n} else group for n, group in enumerate(self._groups))
        rows = 1 + self._most_excess(models) if (models := sum(map(len, groups))) else 1
        follower = Damage(target_states(groups, self._orders), self._single_use_sets, rows)
        return as_tuple(follower.total(self._run(follower)))

    @cached_property
    def _final_states(self) -> Array:
        follower = Losses(self._target, self._single_use_sets)
        if self._only_counts is None:
            states: Array = self._run(follower).sum(axis=0)
        else:
            allocation = Allocation(self._kinds[0], follower, self._procedure.save_order)
            states = allocation.of_counts(follower.start(0), self._only_counts)[0]
        return states

    def _most_excess(self, models: int) -> int:
        """The most damage that can be lost in destroying so many models."""
        each: list[int] = []
        for _, rolled in (version for volley in self._volleys for version in volley):
            for axis, kind in enumerate(rolled.kinds):
                wounds = (
                    max(counts.shape[axis] for counts in rolled.counts(self._single_use_sets[0]).values()) - 1
                )
                damage = max(face.value for effect in kind.effects for face in effect.damage.faces)
                each += [max(damage - 1, 0)] * wounds
        return sum(sorted(each, reverse=True)[:models])

    def _run(self, follower: Losses) -> Array:
        save_order, last = self._procedure.save_order, self._volleys and self._volleys[-1]
        # Those of the last volley have nothing to wait for, and against one state the order cannot matter.
        waiting: list[Wound] = []
        if self._procedure.mortal_wounds_last and follower.target.size > 1:
            earlier = (kind for volley in self._volleys[:-1] for _, each in volley for kind in each.kinds)
            waiting = sorted(dict.fromkeys(k for k in earlier if k.stage != NORMAL), key=lambda k: k.stage)
        odds = follower.start(len(waiting))
        for volley in self._volleys:
            after = None
            for part, kinds, counts in self._rolls(odds, volley, follower):
                part = Allocation(kinds[0], follower, save_order).of_counts(part, counts)
                later = [] if volley is last else [kind for kind in kinds if kind in waiting]
                for kind in kinds[1 : len(kinds) - len(later)]:
                    part = Allocation(kind, follower, save_order).of_waiting(part)
                after = added(after, _joined(part, [waiting.index(kind) for kind in later]))
            odds = odds if after is None else after
            odds = follower.tidied(odds) if waiting or volley is not last else odds
        for kind in waiting:
            odds = Allocation(kind, follower, save_order).of_waiting(odds)
        return odds

    def _rolls(
        self, odds: Array, volley: list[tuple[tuple[int, ...], _Rolled]], follower: Losses
    ) -> Iterator[tuple[Array, list[Wound], Array]]:
        """Splits the odds by what the Hit and Wound rolls depend on, and by the single uses left."""
        sets, target = self._single_use_sets, follower.target
        if len(volley) == len(sets) == 1:
            yield odds, volley[0][1].kinds, volley[0][1].counts(())[()]
            return
        version = np.zeros(target.size, int)
        for number, (destroyed, rolled) in enumerate(volley):
            version[target.have_lost(destroyed, rolled.kinds[0].order)] = number
        for number, (_, rolled) in enumerate(volley):
            for before, single_uses in enumerate(sets):
                part = odds[..., before, :] * (version[follower.states(odds)] == number)
                for left, counts in rolled.counts(single_uses).items() if part.any() else ():
                    moved = np.zeros(odds.shape)
                    moved[..., sets.index(left), :] = part
                    yield moved, rolled.kinds, counts


def _pooled(volleys: Sequence[Volley]) -> list[Volley]:
    """Weapons that make identical attacks roll their dice together."""
    pools: list[Volley] = []
    for volley in volleys:
        for number, pool in enumerate(pools):
            if pool._replace(weapons=volley.weapons) == volley:
                pools[number] = pool._replace(weapons=pool.weapons + volley.weapons)
                break
        else:
            pools.append(volley)
    return pools


def _versions(volley: Volley, *, first: bool) -> Iterator[tuple[tuple[int, ...], _Rolled]]:
    yield (), _Rolled(volley)
    for each in () if first else volley.weakened:
        yield (
            each.destroyed,
            _Rolled(volley._replace(on_hit=each.on_hit, on_critical_hit=each.on_critical_hit)),
        )


def _single_use_sets(volleys: Sequence[Volley]) -> tuple[SingleUses, ...]:
    """Each set of single uses that can be left, the whole first. One that several volleys have is shared."""
    if not any(volley.single_uses for volley in volleys):
        return ((),)
    shared: Counter[SingleUse] = Counter()
    for volley in volleys:
        shared |= Counter(volley.single_uses)
    # One that suits fewer rolls is spent first.
    single_uses = sorted(shared.elements(), key=lambda single_use: len(single_use.rolls))
    check_size(len(single_uses), _MOST_SINGLE_USES)
    return tuple(
        dict.fromkeys(each for n in range(len(single_uses), -1, -1) for each in combinations(single_uses, n))
    )


def _joined(odds: Array, axes: list[int]) -> Array:
    """Adds the count on each of the first axes to the count of waiting wounds that `axes` names for it."""
    if not axes:
        return odds
    old = odds.shape[len(axes) :]
    shape = list(old)
    for axis, size in zip(axes, odds.shape, strict=False):
        shape[axis] += size - 1
    check_size(int(np.prod(shape)))
    joined = np.zeros(shape)
    for counts in np.ndindex(odds.shape[: len(axes)]):
        start = [counts[axes.index(axis)] if axis in axes else 0 for axis in range(len(old))]
        joined[box(start, old)] += odds[counts]
    return joined

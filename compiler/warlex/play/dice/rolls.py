"""The Hit and Wound rolls of a volley: the odds of each number of wounds of each kind."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import attrgetter

import numpy as np

from warlex.play.dice.arrays import Array, added, as_tuple, compounded, convolved, trimmed
from warlex.play.dice.odds import Odds, total
from warlex.play.dice.volley import CRITICAL, FAILED, Hit, Results, Roll, SingleUses, Volley, Wound, Wounds
from warlex.text.diagnostics import UsageError

MOST_ATTACKS = 600
# Within one attack, each kind of wound is counted in one digit of this base, so counts add as integers.
_BASE = 1 << 24
# A count with several axes is trimmed after this many attacks.
_TRIM_EVERY = 16

# For each set of single uses that can be left, an array with an axis for each thing that is counted.
Counts = dict[SingleUses, Array]


def kinds_of_wound(volley: Volley) -> list[Wound]:
    """In the order in which they are resolved."""
    kinds: list[Wound] = []
    for hit in (volley.on_hit, volley.on_critical_hit):
        # These are mostly one object, which is quicker to compare than to hash.
        for wound, _ in hit.on_wound + hit.on_critical_wound + hit.besides:
            if wound not in kinds:
                kinds.append(wound)
    return sorted(kinds, key=attrgetter("stage"))


def check_attacks(volleys: Sequence[Volley]) -> None:
    """If even the average is too many, no time is spent on the exact odds."""
    weapons = [each for volley in volleys for each in volley.weapons]
    if sum(count * roll.mean() for count, roll in weapons) > MOST_ATTACKS + 1:
        raise _too_many(sum(count * max(face.value for face in roll.faces) for count, roll in weapons))


def count_wounds(volley: Volley, kinds: Sequence[Wound], single_uses: SingleUses) -> Counts:
    """By Horner's rule: the chance of n attacks joins in when there are n attacks to go."""
    attacks = _count_attacks(volley.weapons, single_uses)
    one_attack = _OneAttack(volley, kinds)
    if len(kinds) == 1 and not single_uses:
        results = one_attack.results(())
        each = [results.get((number, ()), 0.0) for number in range(max(results)[0] + 1)]
        return {(): compounded(attacks[()], np.array(each))}
    origin = (0,) * len(kinds)
    step = _as_step(one_attack.results, len(kinds))
    counts: Counts = {}
    for to_go in range(max(map(len, attacks.values())) - 1, -1, -1):
        counts = _then(counts, step)
        for left, chances in attacks.items():
            if to_go < len(chances) and chances[to_go]:
                if left not in counts:
                    counts[left] = np.zeros((1,) * len(kinds))
                counts[left][origin] += chances[to_go]
        if to_go % _TRIM_EVERY == 0 and (len(kinds) > 1 or not to_go):
            counts = {left: trimmed(odds, range(odds.ndim)) for left, odds in counts.items()}
    return counts


@lru_cache(maxsize=256)
def _count_attacks(
    weapons: tuple[tuple[int, Roll], ...], single_uses: SingleUses
) -> dict[SingleUses, list[float]]:
    fixed = sum(count * roll.faces[0].value for count, roll in weapons if len(roll.faces) == 1)
    attacks = {single_uses: [0.0] * fixed + [1.0]}
    if random := [(count, _as_step(roll.results, 1)) for count, roll in weapons if len(roll.faces) > 1]:
        counts = {single_uses: np.ones(1)}
        for count, one_weapon in random:
            for _ in range(count):
                counts = _then(counts, one_weapon)
        attacks = {left: [0.0] * fixed + list(as_tuple(odds)) for left, odds in counts.items()}
    if (most := max(map(len, attacks.values())) - 1) > MOST_ATTACKS:
        raise _too_many(most)
    return attacks


def _too_many(attacks: int) -> UsageError:
    return UsageError(f"that is up to {attacks:,} attacks, and the limit is {MOST_ATTACKS}")


def _then(counts: Counts, step: Callable[[SingleUses], Counts]) -> Counts:
    after: Counts = {}
    for single_uses, odds in counts.items():
        for left, more in step(single_uses).items():
            after[left] = added(after.get(left), convolved(odds, more))
    return after


def _as_step(results: Callable[[SingleUses], Results], axes: int) -> Callable[[SingleUses], Counts]:
    """The same results as arrays, each made once."""
    known: dict[SingleUses, Counts] = {}

    def step(single_uses: SingleUses) -> Counts:
        if single_uses not in known:
            cells: dict[SingleUses, Cells] = defaultdict(dict)
            for (number, left), chance in results(single_uses).items():
                cells[left][tuple([number // _BASE**axis % _BASE for axis in range(axes)])] = chance
            known[single_uses] = {left: _array(each) for left, each in cells.items()}
        return known[single_uses]

    return step


Cells = dict[tuple[int, ...], float]


def _array(cells: Cells) -> Array:
    odds = np.zeros([max(counts) + 1 for counts in zip(*cells, strict=True)])
    for counts, chance in cells.items():
        odds[counts] = chance
    return odds


class _OneAttack:
    def __init__(self, volley: Volley, kinds: Sequence[Wound]) -> None:
        self._volley = volley
        self._kinds = kinds

    def results(self, single_uses: SingleUses) -> Results:
        volley = self._volley
        results: Results = defaultdict(float)
        hits: Results = defaultdict(float)
        criticals: Results = defaultdict(float)
        special = volley.on_critical_hit != volley.on_hit or any(volley.sustained_hits)
        for (result, left), chance in volley.hit_roll.results(single_uses).items():
            into = results if result == FAILED else criticals if result == CRITICAL and special else hits
            into[0, left] += chance
        if criticals:
            criticals = self._hit(volley.on_critical_hit, criticals)
            for extra in range(max(volley.sustained_hits) + 1):
                criticals = self._hit(volley.on_hit, criticals) if extra else criticals
                for outcome, chance in criticals.items() if extra in volley.sustained_hits else ():
                    results[outcome] += chance * volley.sustained_hits[extra]
        for outcome, chance in self._hit(volley.on_hit, hits).items():
            results[outcome] += chance
        return results

    def _hit(self, hit: Hit, so_far: Results) -> Results:
        """Adds the wounds of one more hit."""
        inflicted = [self._number(hit.besides + more) for more in ((), hit.on_wound, hit.on_critical_wound)]
        results: Results = defaultdict(float)
        for (before, single_uses), chance in so_far.items():
            for roll, weight in hit.wound_rolls:
                for (result, left), own in roll.results(single_uses).items():
                    for number, number_chance in inflicted[result].items():
                        results[before + number, left] += chance * weight * own * number_chance
        return results

    def _number(self, wounds: Wounds) -> Odds:
        if not wounds:
            return {0: 1.0}
        digits = [(_BASE ** self._kinds.index(wound), many) for wound, many in wounds]
        return total([{n * digit: p for n, p in many.items()} for digit, many in digits])

"""The attack sequence, as exact odds: first how many wounds of each sort, then what they do to the unit."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from warlex.play.dice.odds import Odds, collect, successes, total
from warlex.play.dice.volley import CRITICAL, FAILED, Hit, Spares, Strike, Strikes, Volley
from warlex.text.diagnostics import UsageError

MOST_ATTACKS = 600
# A tally counts each sort of strike in one digit of this base, so that adding tallies is adding integers.
_BASE = 1 << 24

# The odds of a number together with the spares that are left.
States = dict[tuple[int, Spares], float]
Step = Callable[[Spares], States]
# Where a strike leaves a number, given the damage that it does there.
Track = Callable[[int, int], int]


@dataclass(frozen=True)
class Outcome:
    """The odds of each total. `damage` is what gets past saves and Feel No Pain, excess included."""

    damage: Odds
    wounds_lost: Odds
    models_destroyed: Odds


def resolve(volley: Volley) -> Outcome:
    sorts = _sorts_of_strike(volley)
    tallies = _Rolls(volley, sorts).tallies()
    unit = _Unit(volley.ranks, sorts)
    wounds_lost = unit.wounds_lost(tallies)
    destroyed = collect((bisect_right(unit.ends, lost), chance) for lost, chance in wounds_lost.items())
    return Outcome(unit.damage(tallies), wounds_lost, destroyed)


def _sorts_of_strike(volley: Volley) -> list[Strike]:
    hits = (volley.on_hit, volley.on_critical_hit)
    found = (strike for hit in hits for strike, _ in hit.on_wound + hit.on_critical_wound + hit.besides)
    return sorted(dict.fromkeys(found), key=lambda strike: strike.turn)


def _then(states: States, step: Step) -> States:
    return collect(
        ((number + more, left), chance * next_chance)
        for (number, spares), chance in states.items()
        for (more, left), next_chance in step(spares).items()
    )


def _repeated(step: Step, times: Odds, states: States) -> States:
    """The states after the step is taken a random number of times."""
    outcomes: list[tuple[tuple[int, Spares], float]] = []
    for taken in range(max(times) + 1):
        states = _then(states, step) if taken else states
        if taken in times:
            outcomes += _scaled(states, times[taken])
    return collect(outcomes)


def _scaled(states: States, chance: float) -> Iterator[tuple[tuple[int, Spares], float]]:
    return ((state, own * chance) for state, own in states.items())


class _Rolls:
    """The Hit and Wound rolls, one attack at a time."""

    def __init__(self, volley: Volley, sorts: list[Strike]) -> None:
        self._volley = volley
        self._digits = {strike: _BASE**place for place, strike in enumerate(sorts)}

    def tallies(self) -> States:
        volley = self._volley
        faces = volley.attacks.faces
        # If even the average is too many, do not spend the time to find the exact odds.
        if volley.weapons * sum(face.value * face.chance for face in faces) > MOST_ATTACKS + 1:
            raise _too_many(volley.weapons * max(face.value for face in faces))
        attacks = _repeated(cache(self._weapon), {volley.weapons: 1.0}, {(0, volley.spares): 1.0})
        if (most := max(number for number, _ in attacks)) > MOST_ATTACKS:
            raise _too_many(most)
        attack = cache(self._attack)
        return collect(
            outcome
            for spares, times in _by_spares(attacks).items()
            for outcome in _repeated(attack, times, {(0, spares): 1.0}).items()
        )

    def _weapon(self, spares: Spares) -> States:
        return collect(((n, left), chance) for n, left, chance in self._volley.attacks.results(spares))

    def _attack(self, spares: Spares) -> States:
        volley = self._volley
        ordinary = cache(lambda left: self._hit(volley.on_hit, left))
        outcomes: list[tuple[tuple[int, Spares], float]] = []
        for (result, left), chance in collect(((r, s), p) for r, s, p in volley.hit.results(spares)).items():
            if result == CRITICAL:
                states = _repeated(ordinary, volley.sustained_hits, self._hit(volley.on_critical_hit, left))
            else:
                states = {(0, left): 1.0} if result == FAILED else ordinary(left)
            outcomes += _scaled(states, chance)
        return collect(outcomes)

    def _hit(self, hit: Hit, spares: Spares) -> States:
        tallies = [self._tally(hit.besides + more) for more in ((), hit.on_wound, hit.on_critical_wound)]
        return collect(
            ((tally, left), weight * chance * tally_chance)
            for throw, weight in hit.wound
            for result, left, chance in throw.results(spares)
            for tally, tally_chance in tallies[result].items()
        )

    def _tally(self, strikes: Strikes) -> Odds:
        return total({n * self._digits[strike]: p for n, p in many.items()} for strike, many in strikes)


def _too_many(attacks: int) -> UsageError:
    return UsageError(f"that is up to {attacks:,} attacks, and the limit is {MOST_ATTACKS}")


def _by_spares(states: States) -> dict[Spares, Odds]:
    split: dict[Spares, Odds] = defaultdict(dict)
    for (number, spares), chance in states.items():
        split[spares][number] = chance
    return split


class _Unit:
    """The target as one line of wounds, model after model. A position is the wounds lost so far."""

    def __init__(self, ranks: tuple[tuple[int, ...], ...], sorts: list[Strike]) -> None:
        self.ends = list(accumulate(wounds for rank in ranks for wounds in rank))
        self._rank_starts = list(accumulate(map(sum, ranks[:-1]), initial=0))
        self._sorts = sorts
        self._blow = cache(self._damage_of_blow)

    def wounds_lost(self, tallies: States) -> Odds:
        return self._follow(tallies, self._after)

    def damage(self, tallies: States) -> Odds:
        # The damage rides in the next digit. Once the last rank is reached, the position no longer matters.
        def track(number: int, damage: int) -> int:
            before, position = divmod(number, _BASE)
            return (before + damage) * _BASE + min(self._after(position, damage), self._rank_starts[-1])

        return collect((number // _BASE, chance) for number, chance in self._follow(tallies, track).items())

    def _after(self, position: int, damage: int) -> int:
        """What a model cannot lose is lost."""
        model = min(bisect_right(self.ends, position), len(self.ends) - 1)
        return min(position + damage, self.ends[model])

    def _follow(self, tallies: States, track: Track) -> Odds:
        track = cache(track)
        return collect(
            (number, chance)
            for spares, odds in _by_spares(tallies).items()
            for (number, _), chance in self._allocate(
                odds, len(self._sorts), [{(0, spares): 1.0}], track
            ).items()
        )

    def _allocate(self, tallies: Odds, sorts: int, first: list[States], track: Track) -> States:
        """The states after the first so many sorts of strike, in their order.

        By Horner's rule, so that no strike is resolved anew for each tally. `first` grows to hold the states
        after each number of strikes of the first sort.
        """
        if sorts == 1:
            while len(first) <= max(tallies):
                first.append(self._strike(first[-1], 0, track))
            return collect(each for n, chance in tallies.items() for each in _scaled(first[n], chance))
        earlier: dict[int, Odds] = defaultdict(dict)
        for tally, chance in tallies.items():
            number, rest = divmod(tally, _BASE ** (sorts - 1))
            earlier[number][rest] = chance
        states: States = {}
        for number in range(max(earlier), -1, -1):
            joining = self._allocate(earlier[number], sorts - 1, first, track) if number in earlier else {}
            states = collect([*self._strike(states, sorts - 1, track).items(), *joining.items()])
        return states

    def _strike(self, states: States, sort: int, track: Track) -> States:
        return collect(
            ((track(number, damage), left), chance * blow_chance)
            for (number, spares), chance in states.items()
            for (damage, left), blow_chance in self._blow(sort, self._rank(number), spares).items()
        )

    def _rank(self, number: int) -> int:
        return bisect_right(self._rank_starts, number % _BASE) - 1

    def _damage_of_blow(self, sort: int, rank: int, spares: Spares) -> States:
        blow = self._sorts[sort].blows[rank]

        def outcomes() -> Iterable[tuple[tuple[int, Spares], float]]:
            for result, left, chance in blow.save.results(spares):
                if result != FAILED:
                    yield (0, left), chance
                    continue
                for damage, still, damage_chance in blow.damage.results(left):
                    for felt, felt_chance in successes(damage, blow.felt).items():
                        yield (felt, still), chance * damage_chance * felt_chance

        return collect(outcomes())

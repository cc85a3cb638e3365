"""An attack with every rule already worked in: only dice, and what their results lead to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from warlex.play.dice.odds import Odds

FAILED, PASSED, CRITICAL = 0, 1, 2


@dataclass(frozen=True)
class Spare:
    """Something that can be done once, to any of these rolls. It is spent on the first poor result.

    `six` changes the result to a 6. `pass` makes a success of it, and `skip` does so before the dice is seen.
    """

    rolls: tuple[str, ...]
    use: Literal["reroll", "six", "pass", "skip"] = "reroll"


Spares = tuple[Spare, ...]


@dataclass(frozen=True)
class Face:
    """One way in which the dice can fall, and what it is worth after modifiers."""

    value: int
    chance: float
    poor: bool = False
    rerolled: bool = False


@dataclass(frozen=True)
class Throw:
    """A roll, with what a 6 is worth where one can be put in its place."""

    roll: str
    faces: tuple[Face, ...]
    six: tuple[Face, ...] = ()
    can_reroll: bool = True

    @staticmethod
    def certain(value: int) -> "Throw":
        return Throw("", (Face(value, 1.0),))

    def results(self, spares: Spares = ()) -> Iterator[tuple[int, Spares, float]]:
        """Each value, with the spares that are left after it and its chance."""
        for face in self.faces:
            if face.rerolled and not any(
                spare.use == "skip" and self.roll in spare.rolls for spare in spares
            ):
                for again in self.faces:
                    yield from self._mended(again, spares, face.chance * again.chance, can_reroll=False)
            else:
                yield from self._mended(face, spares, face.chance, can_reroll=self.can_reroll)

    def _mended(
        self, face: Face, spares: Spares, chance: float, *, can_reroll: bool
    ) -> Iterator[tuple[int, Spares, float]]:
        passed = (Face(PASSED, 1.0),)
        instead = {
            "reroll": self.faces if can_reroll else (),
            "six": self.six,
            "pass": passed,
            "skip": passed,
        }
        for index, spare in enumerate(spares):
            if self.roll in spare.rolls and instead[spare.use] and (face.poor or spare.use == "skip"):
                left = spares[:index] + spares[index + 1 :]
                for new in instead[spare.use]:
                    yield from self._mended(new, left, chance * new.chance, can_reroll=False)
                return
        yield face.value, spares, chance


@dataclass(frozen=True)
class Blow:
    """What one wound does to one sort of model."""

    save: Throw
    damage: Throw
    # The chance that each point of damage gets past Feel No Pain.
    felt: float = 1.0


@dataclass(frozen=True)
class Strike:
    """One wound, with a blow for each of the target's ranks. Lower `turn`s are resolved first."""

    blows: tuple[Blow, ...]
    turn: int = 0


# Strikes, each with the odds of how many of it there are.
Strikes = tuple[tuple[Strike, Odds], ...]


@dataclass(frozen=True)
class Hit:
    """What follows a hit. There are several Wound rolls, with their chances, if the Strength is random."""

    wound: tuple[tuple[Throw, float], ...]
    on_wound: Strikes
    on_critical_wound: Strikes
    # What it inflicts whatever the Wound roll.
    besides: Strikes = ()


@dataclass(frozen=True)
class Volley:
    """The attacks of some weapons with one profile against one unit."""

    weapons: int
    attacks: Throw
    hit: Throw
    on_hit: Hit
    on_critical_hit: Hit
    # The Wounds of each model, rank by rank, in the order in which attacks are allocated.
    ranks: tuple[tuple[int, ...], ...]
    sustained_hits: Odds = field(default_factory=lambda: {0: 1.0})
    spares: Spares = ()

"""An attack with every rule already worked in: only dice, and what their results lead to.

These are named tuples because they are made, compared and hashed many times for each question.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from warlex.play.dice.odds import Odds, collect

FAILED, PASSED, CRITICAL = 0, 1, 2
# Normal damage is resolved first, then Devastating Wounds, then other mortal wounds.
NORMAL, DEVASTATING, MORTAL = 0, 1, 2


@dataclass(frozen=True)
class SingleUse:
    """Something that can be done once, to any of these rolls. It is spent on the first poor result.

    `six` changes the result to a 6. `pass` makes a success of it, and `skip` does so before the dice is seen.
    `until_failed` is an invulnerable save that is lost when it first fails.
    """

    rolls: tuple[str, ...]
    use: Literal["reroll", "six", "pass", "skip", "until_failed"] = "reroll"


SingleUses = tuple[SingleUse, ...]
SAVE_UNTIL_FAILED = SingleUse(("invulnerable_save",), "until_failed")
# The odds of a number together with the single uses that are left.
Results = dict[tuple[int, SingleUses], float]


def without(single_uses: SingleUses, spent: SingleUse) -> SingleUses:
    index = single_uses.index(spent)
    return single_uses[:index] + single_uses[index + 1 :]


class Face(NamedTuple):
    """One way in which the dice can fall, and what it is worth after modifiers."""

    value: int
    chance: float
    poor: bool = False
    rerolled: bool = False


class Roll(NamedTuple):
    """A D6 test has its six faces in order."""

    faces: tuple[Face, ...]
    # What a 6 is worth, where one can be put in place of the result.
    six: tuple[Face, ...] = ()
    can_reroll: bool = True
    # The single uses that can be spent on it.
    single_uses: SingleUses = ()
    # The face that has come up, if the dice is already rolled.
    shown: Face | None = None

    @staticmethod
    def certain(value: int) -> "Roll":
        return Roll((Face(value, 1.0),))

    def results(self, single_uses: SingleUses = ()) -> Results:
        return _results(self, single_uses)

    def chance_of(self, value: int) -> float:
        return self.results().get((value, ()), 0.0)

    def mean(self) -> float:
        return sum(value * chance for (value, _), chance in self.results().items())


@lru_cache(maxsize=1 << 10)
def _results(roll: Roll, single_uses: SingleUses) -> Results:
    skipped = any(single_use.use == "skip" for single_use in single_uses if single_use in roll.single_uses)
    outcomes: list[tuple[tuple[int, SingleUses], float]] = []
    for face in (roll.shown,) if roll.shown else roll.faces:
        if face.rerolled and not skipped:
            for again in roll.faces:
                outcomes += _spending(roll, again, single_uses, face.chance * again.chance, can_reroll=False)
        else:
            outcomes += _spending(roll, face, single_uses, face.chance, can_reroll=roll.can_reroll)
    return collect(outcomes)


def _spending(
    roll: Roll, face: Face, single_uses: SingleUses, chance: float, *, can_reroll: bool
) -> Iterator[tuple[tuple[int, SingleUses], float]]:
    """What becomes of a result once every single use that can help it is spent."""
    for single_use in single_uses:
        if single_use not in roll.single_uses or not (face.poor or single_use.use == "skip"):
            continue
        instead = {"reroll": roll.faces if can_reroll else (), "six": roll.six}
        if faces := instead.get(single_use.use, (Face(PASSED, 1.0),)):
            for new in faces:
                yield from _spending(
                    roll, new, without(single_uses, single_use), chance * new.chance, can_reroll=False
                )
            return
    yield (face.value, single_uses), chance


class WoundEffect(NamedTuple):
    """What one wound does to a model of one group."""

    save: Roll
    damage: Roll
    # The chance that each point of damage gets past Feel No Pain.
    not_ignored: float = 1.0
    # A better save, which the model has while SAVE_UNTIL_FAILED is among the single uses.
    save_until_failed: Roll | None = None


# The target's groups in the order of allocation, in tiers. Within a tier, a wounded model comes first.
Order = tuple[tuple[int, ...], ...]


class Wound(NamedTuple):
    """One kind of wound, with its effect on each of the target's groups."""

    effects: tuple[WoundEffect, ...]
    order: Order
    stage: int = NORMAL


# Kinds of wound, each with the odds of how many there are.
Wounds = tuple[tuple[Wound, Odds], ...]


class Hit(NamedTuple):
    """What follows a hit. There are several Wound rolls, with their chances, if the Strength is random."""

    wound_rolls: tuple[tuple[Roll, float], ...]
    on_wound: Wounds
    on_critical_wound: Wounds
    # What it inflicts whatever the Wound roll.
    besides: Wounds = ()


class Weakened(NamedTuple):
    """What hits do if these groups, the toughest, were destroyed by earlier weapons."""

    destroyed: tuple[int, ...]
    on_hit: Hit
    on_critical_hit: Hit


class Volley(NamedTuple):
    """Identical attacks, whose dice are rolled together."""

    # How many weapons there are with each roll for their Attacks.
    weapons: tuple[tuple[int, Roll], ...]
    hit_roll: Roll
    on_hit: Hit
    on_critical_hit: Hit
    sustained_hits: Odds
    single_uses: SingleUses = ()
    # Its skill, Strength and AP. Attacks that differ in these are not identical, even if their odds are.
    profile: tuple[object, ...] = ()
    # The last that holds takes the place of `on_hit` and `on_critical_hit`.
    weakened: tuple[Weakened, ...] = ()

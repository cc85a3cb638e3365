"""What rules and abilities can change about an attack, once it is settled that they apply."""

from dataclasses import dataclass
from typing import Literal

from warlex.model.values import CoreAbility, Dice, WeaponAbility
from warlex.play.dice.volley import SingleUse
from warlex.play.table.units import Side


@dataclass(frozen=True)
class Bonus:
    """Added to a roll."""

    roll: str
    value: int


@dataclass(frozen=True)
class Reroll:
    """A re-roll of these results or, with None, of any. An optional one is taken only on a poor result."""

    roll: str
    results: frozenset[int] | None = None
    optional: bool = True


@dataclass(frozen=True)
class CountsAs:
    """These unmodified results have this outcome. `only` lets no others succeed."""

    roll: str
    results: frozenset[int]
    outcome: Literal["success", "failure", "critical"]
    only: bool = False
    # Only where the result succeeds anyway.
    successful: bool = False


@dataclass(frozen=True)
class Adjust:
    """A change to a characteristic. The amount is in the direction of its number, so AP improves by -1."""

    characteristic: str
    operation: Literal["set", "multiply", "add", "divide", "subtract"]
    amount: int | Dice
    minimum: int | None = None
    maximum: int | None = None


@dataclass(frozen=True)
class Ignore:
    """The modifiers to a roll or characteristic do not count: only the harmful ones, if `optional`."""

    name: str
    optional: bool = True


@dataclass(frozen=True)
class Gain:
    """The weapon, or the model that is attacked, has an ability."""

    ability: WeaponAbility | CoreAbility


@dataclass(frozen=True)
class Lose:
    """The weapon, or the model that is attacked, cannot have the ability or benefit of this name."""

    name: str


@dataclass(frozen=True)
class Cover:
    pass


@dataclass(frozen=True)
class Invulnerable:
    value: int


@dataclass(frozen=True)
class Automatic:
    """The roll succeeds without being made."""

    roll: str


@dataclass(frozen=True)
class NoReroll:
    roll: str


@dataclass(frozen=True)
class Mortal:
    """Mortal wounds on top of any normal damage, for a critical hit or a critical wound."""

    amount: int | Dice
    on: Literal["hit", "wound"]


@dataclass(frozen=True)
class GainState:
    """A unit is in a state that other effects can ask about."""

    side: Side
    state: str


Change = (
    Bonus | Reroll | CountsAs | Adjust | Ignore | Gain | Lose | Cover | Invulnerable | Automatic | NoReroll
    | Mortal | GainState | SingleUse
)  # fmt: skip


def results_from(lowest: int | None, highest: int | None = None) -> frozenset[int]:
    """The results of a D6 in that range."""
    return frozenset(range(lowest or 1, (highest or 6) + 1))

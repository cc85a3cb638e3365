"""A unit as a player fields it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from warlex.store import Datasheet, Rule


@dataclass(frozen=True)
class ModelSetup:
    """Models that have one name and the same wargear."""

    # As the datasheet's composition or its stat lines name them.
    name: str
    count: int = 1
    # What each one of them has: the names of weapons and other wargear, with how many of each.
    wargear: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class UnitSetup:
    """With no `models`, it has its datasheet's default models and wargear."""

    datasheet: Datasheet
    models: Sequence[ModelSetup] = ()
    leaders: Sequence["UnitSetup | Datasheet"] = ()
    enhancement: Rule | str | None = None
    # What it costs without its leaders; None for its datasheet's plain price.
    points: int | None = None


def as_setup(unit: UnitSetup | Datasheet) -> UnitSetup:
    return unit if isinstance(unit, UnitSetup) else UnitSetup(unit)

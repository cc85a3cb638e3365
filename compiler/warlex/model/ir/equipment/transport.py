"""What a transport or a fortification can hold."""

from typing import Literal

from warlex.model.ir.base import Node
from warlex.model.ir.equipment.filters import ModelFilter
from warlex.model.ir.equipment.wargear import Carries


class SpaceByWounds(Node):
    """As many models as the passenger's Wounds characteristic. The text may work through an `example`."""

    example: int | None = None


class Berths(Node):
    """Room for `count` such models, or whole units."""

    count: int
    passengers: ModelFilter
    of: Literal["models", "units"] = "models"
    # How many models of the main capacity each one takes up.
    space: int | SpaceByWounds | None = None


class Capacity(Node):
    """The transport holds all of `berths` at once.

    The `main` capacity is the transport's own, and one with `carries` overrides it while the transport has
    those items. `also` is room besides the main capacity, and `instead` is an alternative to it.
    """

    berths: tuple[Berths, ...]
    role: Literal["main", "also", "instead"] = "main"
    carries: Carries | None = None
    # What is left of the main capacity while this room is in use.
    leaves: Berths | None = None

    def unordered(self) -> tuple[str, ...]:
        return ("berths",)


class Bulk(Node):
    """Each such model takes up the space of `space` models, in this transport or, with `anywhere`, in any."""

    passengers: ModelFilter
    space: int
    anywhere: bool = False


class CannotTransport(Node):
    """The transport cannot hold such models."""

    passengers: ModelFilter


class CannotEmbark(Node):
    """This unit cannot embark within such a transport."""

    transport: ModelFilter


class SplitUnit(Node):
    """As the Declare Battle Formations step starts, you can select one such friendly unit to be split."""

    unit: ModelFilter
    only_if_unsplit: bool = False


class SplitsEvenly(Node):
    """The selected unit becomes `into` units, as equal in size as possible."""

    into: int
    # An ability that only one of the new units keeps.
    undivided: str | None = None


class SplitEmbarks(Node):
    """One new unit must start the battle in this transport; the other can be in another, or deployed."""

"""Which units a Leader joins, and on what terms."""

from typing import Literal

from warlex.model.ir.base import Node
from warlex.model.ir.equipment.filters import ModelFilter
from warlex.model.ir.equipment.wargear import Carries


class Leads(Node):
    """This model can be attached to each of these units."""

    units: tuple[str, ...]

    def unordered(self) -> tuple[str, ...]:
        return ("units",)


class CoLeader(Node):
    """Leaders that a unit already has: `count` of them, or any number if that is null."""

    leaders: ModelFilter
    count: int | None = 1
    other: bool = False


class LeaderLimit(Node):
    """A unit has at most `most` such Leaders; with no `leaders`, at most that many of any one Leader."""

    most: int
    leaders: ModelFilter | None = None
    # Set where the number is one that the unit cannot reach, as in "cannot have two".
    exclusive: bool = False


class Attachment(Node):
    """This model can be attached although the unit has a Leader. With no `to`, it is any that it leads."""

    despite: CoLeader
    to: ModelFilter | None = None
    compulsory: bool = False
    only_if_unattached: bool = False
    limit: LeaderLimit | None = None


class AttachmentNeeds(Node):
    """This model can be attached to such a unit only if it carries the items."""

    to: ModelFilter
    carries: Carries


class LeaderSlots(Node):
    """This unit can have up to `most` Leader units attached, within the limit."""

    most: int
    limit: LeaderLimit | None = None


class LeadersSeparate(Node):
    """When their Bodyguard unit is destroyed, each Leader becomes a unit at its own Starting Strength."""


class LostIfUnattached(Node):
    """If this model cannot be attached, it takes no part in the battle and counts as destroyed."""

    to: ModelFilter | None = None
    # When it counts as having been destroyed, if the text says.
    during: Literal["first_battle_round"] | None = None


class LosesKeyword(Node):
    """This model loses a keyword while it is attached to such a unit."""

    keyword: str
    attached_to: ModelFilter


class Merger(Node):
    """As the Declare Battle Formations step starts, this unit can join a friendly one, unless Attached."""

    to: ModelFilter
    limit: LeaderLimit | None = None


class MergesInto(Node):
    """For the battle, this unit's models are part of the unit joined, and add to its Starting Strength."""

"""The nodes that say what an army can include, and whom a choice made for the army concerns."""

from typing import TypeAlias

from warlex.model.ir.base import Node
from warlex.model.ir.descriptions import Thing


class ByBattleSize(Node):
    """A number that depends on the size of the battle."""

    incursion: int
    strike_force: int
    onslaught: int


class ExclusiveTag(Node):
    """This detachment has the tag, and cannot be taken with another that has it."""

    tag: str


class OneChapter(Node):
    """Of the units with the keyword `among`, the army can include this Chapter's but no other Chapter's."""

    chapter: str
    among: str


class PointsLimit(Node):
    """The most points that these units of the army can cost together."""

    units: Thing
    points: int | ByBattleSize


class SelectionLimit(Node):
    """The most things that the `select` just before this can select."""

    most: ByBattleSize


class ActiveFor(Node):
    """The enclosing option is active for the subject. Its other effects say whom each of them changes."""

    subject: Thing


ArmyLeaf: TypeAlias = ExclusiveTag | OneChapter | PointsLimit | SelectionLimit | ActiveFor

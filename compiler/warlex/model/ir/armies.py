"""The nodes that say what an army can include, and whom a choice made for the army concerns."""

from typing import Literal, TypeAlias

from warlex.model.ir.base import Node
from warlex.model.ir.descriptions import Amount, Thing
from warlex.model.ir.holes import Hole
from warlex.model.ir.vocabulary import CharacteristicName, StepName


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


class ChapterKeyword(Node):
    """A unit with the faction keyword `among` and a second one is of the Chapter that the second names."""

    among: str


class SingleChapter(Node):
    """The army cannot include units of two different Chapters. A unit of no Chapter is no bar."""


class FactionBan(Node):
    """This keyword cannot be the army faction: the one faction keyword that is chosen for the whole army."""

    keyword: str


class DetachmentBan(Node):
    """The army cannot use the detachment of this name, in lower case."""

    name: str


class SkipStep(Node):
    """This step is left out for your army."""

    step: StepName


class UnitLimit(Node):
    """The most of these units that the army can include.

    Where they are those of one datasheet, it replaces that datasheet's own limit. Otherwise both hold.
    """

    units: Thing
    most: Amount | ByBattleSize


class RaiseLimit(Node):
    """Adds to the `unit_limit` that another rule sets on these units."""

    units: Thing
    amount: int


class Exempt(Node):
    """The subject is left out when the things of `limit_on` are counted, or priced, against their limit."""

    subject: Thing
    limit_on: Thing
    measure: Literal["number", "points"] = "number"


class RangeLimit(Node):
    """The range of this name is at most so many inches, whatever modifies it."""

    name: str
    most: int


class LostIfEmpty(Node):
    """Each of these transports that would start the battle with no unit embarked is not deployed.

    It counts as destroyed in the first battle round.
    """

    transports: Thing


class UseMajority(Node):
    """For wound rolls against the unit, its characteristic is the value that most of its models have.

    They are counted as the targets are selected, once for all of the attacking unit's attacks.
    """

    unit: Thing
    characteristic: CharacteristicName
    # Which value to take when several are equally common, if the rule says.
    ties: Literal["highest", "lowest"] | None = None


class PointsLimit(Node):
    """The most points that these units of the army can cost together.

    A ref stands for all that this rule has let you include, at whatever time.
    """

    units: Thing
    points: int | ByBattleSize | Hole


class AddPoints(Node):
    """The subject costs more, by the points listed for the ability or enhancement that it was just given."""

    subject: Thing


class Unique(Node):
    """The army cannot include the same one of these twice."""

    things: Thing


class SelectionLimit(Node):
    """The most things that the `select` just before this can select. It is part of that step."""

    most: ByBattleSize | Hole


class ActiveFor(Node):
    """The enclosing option is active for the subject. Its other effects say whom each of them changes."""

    subject: Thing


ArmyLeaf: TypeAlias = (
    ExclusiveTag | OneChapter | PointsLimit | SelectionLimit | ActiveFor | ChapterKeyword | SingleChapter
    | FactionBan | DetachmentBan | SkipStep | UnitLimit | RaiseLimit | Exempt | LostIfEmpty | UseMajority
    | RangeLimit
    | AddPoints | Unique
)  # fmt: skip

"""The nodes with which a rule says how the things that it defines behave."""

from typing import TypeAlias

from warlex.model.ir.base import Node
from warlex.model.ir.descriptions import Doing, Thing


class DicePattern(Node):
    """So many dice of one roll show the same result, which is `lowest` or more."""

    alike: int
    lowest: int


class LimitAtOnce(Node):
    """No more than `most` of these rules can apply to the subject at the same time.

    They are different ones: the same rule never applies to it twice. A `most` above 1 takes the place of
    the usual limit on those rules.
    """

    subject: Thing
    rules: Thing
    most: int
    # One more can still be applied, and takes the place of the one before.
    newest_replaces: bool = False


class Cumulative(Node):
    """The effect before this one adds to that of the other rule, though the two are alike."""

    other: Thing


class Precedes(Node):
    """When both are due at the same time, one is done before the other. This causes neither.

    To `determine` abilities is to run the steps that grant them.
    """

    first: Doing
    then: Doing


class NoEffect(Node):
    """Nothing happens."""


DefinitionLeaf: TypeAlias = LimitAtOnce | Cumulative | Precedes | NoEffect

"""The conditions that say what an army is made of, and where its units come from."""

from typing import TypeAlias

from warlex.model.ir.base import Node
from warlex.model.ir.vocabulary import CharacteristicName


class UsesDetachment(Node):
    """Your army uses the detachment of this name, in lower case. With no field set, it is the rule's own."""

    name: str | None = None
    # The detachment is one of those published together with this rule.
    same_book: bool = False


class FromBook(Node):
    """Its datasheet is the one in the Codex of this title, and not one of the same name in another book."""

    book: str


class FromChapter(Node):
    """It belongs to the Chapter that has this keyword for its name. See `chapter_keyword`.

    A unit with no such keyword of its own is drawn from the Chapter of its army.
    """

    chapter: str


class PricedUnder(Node):
    """The published list of points has it in the section of any of these factions, by their keywords."""

    factions: tuple[str, ...]


class SameDatasheet(Node):
    """It is of the same datasheet as the unit that has this rule."""


class Mixed(Node):
    """The models of this unit do not all have the same value for the characteristic."""

    characteristic: CharacteristicName


ArmyCondition: TypeAlias = UsesDetachment | FromBook | FromChapter | PricedUnder | SameDatasheet | Mixed

"""Nodes for words that lean on another part of their rule. Its outline replaces each, or refuses it."""

from typing import Any

from warlex.lower.syntax import Anaphor
from warlex.model.ir.base import Node
from warlex.model.ir.scopes import Choose, Scope


class Heading(Node):
    """The title of a part. KEYWORDS and RESTRICTIONS, which any rule can have, have no name."""

    name: str | None = None
    tags: tuple[str, ...] = ()


class Offer(Scope):
    """A choice among the options that follow. `series` is what the rule calls them."""

    choice: Choose
    series: str | None = None
    beneficiary: Any = None


class Applies(Node):
    """ "That Hymn is active and its effects apply to" the beneficiary."""

    series: str | None = None
    beneficiary: Any = None


class ListedAbilities(Node):
    """Options that are abilities, listed under the sentence that grants the chosen one."""

    abilities: tuple[Node, ...]


class SuchAOne(Anaphor):
    """ "Such a unit" or, with `each`, "each such unit"."""

    each: bool = False


class WhileChosen(Scope):
    """ "While this Hymn is active", in one of the options."""

    series: str


class WithChosen(Node):
    """ "With this Hymn", in one of the options."""

    series: str


class LimitBelow(Node):
    """Stands after "select a number of" until a later sentence says how many."""

    noun: str | None


class LimitAbove(Node):
    """The limit that a `LimitBelow` waits for."""

    noun: str
    limit: Node

"""Nodes that stand between a sentence and the IR. Binding replaces every one; none reaches a corpus."""

from typing import Any, Literal

from warlex.model.ir.base import Node
from warlex.model.ir.descriptions import Condition, Limit, Selector
from warlex.model.ir.scopes import OnAttack, OnResult, Scope
from warlex.model.ir.vocabulary import Noun


class Phrase(Selector):
    """A selector with what attachment needs to know of its words."""

    plural: bool = False
    # The filters that followed the noun.
    modifiers: int = 0
    relative: bool = False
    braced: bool = False
    # It has no determiner.
    bare: bool = False
    # It follows a possessive.
    owned: bool = False

    @property
    def points_back(self) -> bool:
        """ "The model" is a reference; "the closest model" and "the model that fired" are descriptions."""
        unique = any(
            getattr(part, "state", None) in ("closest", "same", "last", "warlord") for part in self.filters
        )
        described = (
            self.modifiers
            or self.owned
            or any(getattr(f, "relation", "") == "targeted_by" for f in self.filters)
        )
        return self.quantifier == "the" and not (unique or described or self.label)


class Modifier(Node):
    """What follows a noun. A relative clause agrees with it in number."""

    condition: Condition
    relative: bool = False
    plural: bool | None = None
    follows: Literal["modifier", "relative"] | None = None
    # The only nouns that it can follow.
    nouns: tuple[Noun | None, ...] = ()


class Anaphor(Node):
    """Words that point back: "that enemy unit", "your model", "it"."""

    pointer: Literal["that", "your", "it", "rolled"]
    noun: Noun | None = None
    plural: bool = False
    filters: tuple[Condition, ...] = ()
    selected: bool = False


def pointer_to(noun: Noun) -> Any:
    """ "That" and the noun, in a place where the IR wants a thing."""
    return Anaphor(pointer="that", noun=noun)


class Gap(Node):
    """The subject of the clause before."""


class IfDone(Scope):
    """ "If you do" or "if it does"."""

    who: Literal["you", "it", "plain"]


class OnAttacks(OnAttack):
    """ "When its attacks target…", under which "those attacks" are each one of them."""


class Usually(Scope):
    """The effects that the next "instead" replaces."""


class Limits(Limit):
    """A limit with a second one that also holds: "once per turn, twice per battle"."""

    also: Limit


class Eligibility(Node):
    """Who can have an enhancement."""

    bearer: Any


Link = Literal["stop", "and", "then", "but", "or", "semicolon", "colon", "comma", "aside"]


class Clause(Node):
    """Effects with the scopes written before and after them, and the list that they lead in to."""

    link: Link = "stop"
    # A comma comes before its link.
    parted: bool = False
    openers: tuple[Scope, ...] = ()
    closers: tuple[Scope, ...] = ()
    # The scopes that the verb itself opens, such as "you can".
    inner: tuple[Scope, ...] = ()
    effects: tuple[Node, ...] = ()
    marks: tuple[str, ...] = ()
    # The effects of the later clauses that its "instead" covers.
    replacing_too: tuple[Node, ...] = ()
    # The subject of the items that have none.
    subject: Any = None
    items: tuple["Passage", ...] = ()

    @property
    def lists_results(self) -> bool:
        """Whether it is only a list, which opens with a result of the roll before it."""
        first = self.items[0].clauses[0].openers[:1] if self.items else ()
        return bool(first) and isinstance(first[0], OnResult) and not (self.openers or self.inner)


class Passage(Node):
    """The clauses of one list item."""

    clauses: tuple[Clause, ...]

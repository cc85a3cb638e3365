"""The syntax of sentences: flat chains of clauses, and the lists that they lead in to."""

from typing import Literal, TypeAlias

from warlex.lower.syntax.descriptions import Syntax, Thing
from warlex.lower.syntax.effects import Effect, OnResult, Scope
from warlex.model.ir import DicePattern
from warlex.model.ir.rule import Remark
from warlex.model.ir.vocabulary import Conjunction

Link = Literal["stop", "and", "then", "but", "or", "semicolon", "colon", "comma", "aside"]
# Words that bear on where a clause belongs. A "gloss" says what a named state means.
Mark = Literal["instead", "also", "addition", "as_well", "either_case", "bracketed", "gloss", "not_so"]


class Clause(Syntax):
    """Effects with the scopes written before and after them, and the list that they lead in to."""

    link: Link = "stop"
    # A comma comes before its link.
    parted: bool = False
    # A comma comes before its last closer.
    set_off: bool = False
    # A bracket closes after it.
    ends_aside: bool = False
    openers: tuple[Scope, ...] = ()
    closers: tuple[Scope, ...] = ()
    # The scopes that the verb itself opens, such as "you can".
    inner: tuple[Scope, ...] = ()
    effects: tuple[Effect, ...] = ()
    marks: tuple[Mark, ...] = ()
    # The effects of the later clauses that its "instead" covers.
    replacing_too: tuple[Effect, ...] = ()
    # What the gaps in its effects, and in the items that have no subject, stand for.
    subject: Thing | None = None
    items: tuple["Passage", ...] = ()
    remarks: tuple[Remark, ...] = ()

    @property
    def lists_results(self) -> bool:
        """Whether it is only a list, which opens with a result of the roll before it."""
        first = self.items[0].clauses[0].openers[:1] if self.items else ()
        return bool(first) and isinstance(first[0], OnResult) and not (self.openers or self.inner)


Sentence: TypeAlias = tuple[Clause, ...]


class Passage(Syntax):
    """The clauses of one list item."""

    clauses: Sentence


class ListPointer(Syntax):
    """ "One of the following" and the like, whose place each item of the list takes."""

    conjunction: Conjunction | None = None


class Eligibility(Syntax):
    """Who can have an enhancement."""

    bearer: Thing


class Heading(Syntax):
    """The title of a part. KEYWORDS and RESTRICTIONS, which any rule can have, have no name."""

    name: str | None = None
    tags: tuple[str, ...] = ()
    # The dice results that it is listed under.
    lowest: int | None = None
    highest: int | None = None
    # Its price, if it is an option's.
    value: int | None = None
    value_name: str | None = None
    needs: tuple[DicePattern, ...] = ()

"""One row of the table of terms."""

from typing import Literal, NamedTuple

Phrase = tuple[str, ...]
Sort = Literal["state", "resource", "verb", "option_set", "option", "range", "area"]


class Term(NamedTuple):
    """A name that a text declares. `declared_by` names the declaring rule that fired.

    `sort` is None where the declaration does not show it. A term of the core rules has no span.
    """

    words: Phrase
    sort: Sort | None
    span: tuple[int, int] | None
    declared_by: str

    @property
    def name(self) -> str:
        """The name as the IR has it."""
        return joined(self.words)


def joined(phrase: Phrase) -> str:
    """Words and marks as one name, spaced as it is written."""
    return " ".join(phrase).replace("’ ", "’").replace(" ’s", "’s").replace(" !", "!").replace(" ,", ",")

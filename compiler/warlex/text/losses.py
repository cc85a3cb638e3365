"""What a reader knows that its source has lost from a rule."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias


class Loss(NamedTuple):
    """A picture in place of words, a part with no words, or a named section that the file lacks."""

    # How many lines of the rule's text come before it.
    line: int
    missing: Literal["picture", "text", "section"]
    name: str | None = None


# True says only that something is lost.
Losses: TypeAlias = bool | Sequence[Loss]

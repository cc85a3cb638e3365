"""What the source of a rule shows to be missing."""

from typing import Literal

from warlex.model.ir.base import Node

Missing = Literal["table", "picture", "text", "section", "full_text", "words"]


class Hole(Node):
    """Something that the source lacks. Its span is the words that lead up to it, and its rule is never whole.

    A `table` stands in the place of the number that it would give: that number is unknown, not zero and not
    unlimited. A `picture` may hold any part of the rule. `text` is what should follow a heading or a colon.
    Lost `words` could be anywhere, so no part of such a rule is safe to use.
    """

    missing: Missing
    # The heading that it comes under, the `section` that is missing, or the book that has the `full_text`.
    name: str | None = None
    # What the rows of the table are for, where the words say.
    depends_on: Literal["battle_size", "battle_round"] | None = None

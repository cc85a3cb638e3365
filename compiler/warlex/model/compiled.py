"""What compiling one rule's text gives."""

from typing import Literal

from warlex.model.base import Block, Record, Status
from warlex.model.ir.as_json import HeldIR


class NameTags(Record):
    """What the brackets in a rule's name say. A usage limit given there is in the IR instead."""

    # In lower case: "aura", "psychic", "pain", "bondsman", "upgrade" and the like.
    flags: tuple[str, ...] = ()
    psychic_level: int | None = None


class Sentence(Record):
    """One sentence of a rule, with the list that it leads in to. `span` counts characters of the text."""

    block: Block | None
    text: str
    span: tuple[int, int]
    status: Literal["compiled", "unparsed"]
    reason: str | None = None
    # Where in the rule's text parsing stopped, if it did.
    stopped_at: int | None = None


class CompiledText(Record):
    """A rule's text and what it means. Only a `compiled` rule has a `meaning`, the hash of its IR."""

    text: str
    status: Status
    meaning: str | None = None
    # The meaning of each block of a stratagem that compiled whole.
    block_meanings: dict[Block, str] = {}
    ir: HeldIR | None = None
    sentences: tuple[Sentence, ...] = ()

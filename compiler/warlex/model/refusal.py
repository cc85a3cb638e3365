"""Why a sentence does not compile."""

from typing import NamedTuple

from warlex.model.ir.base import Span
from warlex.model.ir.rule import RefusalCode


class Refusal(NamedTuple):
    """`span` is the words at fault, counted in the rule's text. With none, it is the whole sentence."""

    code: RefusalCode
    reason: str
    span: Span | None = None


class RefusalError(Exception):
    """Raised by a stage that cannot go on. The sentence at fault is left out, and the rest go again."""

    def __init__(self, code: RefusalCode, reason: str, span: Span | None = None) -> None:
        super().__init__(reason)
        self.refusal = Refusal(code, reason, span)


def word_lost(words: str, span: Span) -> Refusal:
    return Refusal("word_lost", f"the IR would leave out ‘{words}’", span)

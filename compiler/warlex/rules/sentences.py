"""A rule's sentences on their way to the IR."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from warlex.lower.language import Parse, Parsed
from warlex.lower.lists import lower_with_lists
from warlex.model.ir.base import Span, Tree, shifted, walk
from warlex.model.ir.holes import Hole
from warlex.model.ir.rule import Remark
from warlex.model.refusal import Refusal
from warlex.parser.words import Word
from warlex.text.document import Document
from warlex.text.sentences import SentenceSpan


@dataclass
class ParsedSentence:
    """One sentence. `refusal` says why it does not compile, and any later stage may set it."""

    source: SentenceSpan
    parsed: Parsed
    refusal: Refusal | None

    def span_of(self, first: Word, last: Word) -> Span:
        """Where a run of the sentence's words is in the rule's text."""
        return self.source.start + first.start, self.source.start + last.end

    @property
    def nodes(self) -> tuple[Tree, ...]:
        """The nodes of its one reading, if it has one. Their spans count from the sentence's start."""
        return self.parsed.nodes

    @property
    def remarks(self) -> list[Remark]:
        """Its remarks, with spans that count from the start of the rule."""
        return [shifted(node, self.source.start) for node in self._remarks]

    @cached_property
    def _remarks(self) -> list[Remark]:
        found = walk(self.nodes) if "(" in self.source.text else self.nodes
        return [node for node in found if isinstance(node, Remark)]

    @property
    def holes(self) -> list[Hole]:
        """The page reference that is the whole of it, if it is one."""
        return [node for node in self.nodes if isinstance(node, Hole)]

    def is_remark(self, word: Word) -> bool:
        """Whether the word is part of a remark or a page reference."""
        spans = (node.span for node in (*self._remarks, *self.holes) if node.span)
        return any(start <= word.start < end for start, end in spans)


def lower_sentences(document: Document, parses: Sequence[Parse]) -> list[ParsedSentence]:
    """The lower stage: each sentence's forest to its syntax tree."""
    sentences = []
    for source, parse in zip(document.sentences, parses, strict=True):
        parsed = lower_with_lists(parse)
        sentences.append(ParsedSentence(source, parsed, _refusal(parsed, source.start)))
    return sentences


def _refusal(parsed: Parsed, start: int) -> Refusal | None:
    if len(parsed.readings) > 1:
        return Refusal("ambiguous_parse", f"ambiguous: it has {len(parsed.readings)} readings")
    if parsed.refusal and (span := parsed.refusal.span):
        return parsed.refusal._replace(span=(start + span[0], start + span[1]))
    return parsed.refusal


def sentence_at_fault(sentences: Sequence[ParsedSentence], refusal: Refusal) -> int:
    """Of those not yet refused, the position of the one in which the span starts, or else of the last."""
    left = [position for position, sentence in enumerate(sentences) if not sentence.refusal]
    start = refusal.span[0] if refusal.span else None
    return next((at for at in left if start is not None and start < sentences[at].source.span[1]), left[-1])


def refuse(sentences: Sequence[ParsedSentence], position: int, refusal: Refusal) -> None:
    """A reference to nothing may well be to something in an earlier sentence that did not compile."""
    follows = refusal.code == "unknown_reference" and any(earlier.refusal for earlier in sentences[:position])
    sentences[position].refusal = refusal._replace(code="follows_failure") if follows else refusal

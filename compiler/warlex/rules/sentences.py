"""A rule's sentences on their way to the IR."""

from dataclasses import dataclass
from typing import Any

from warlex.lower.language import Parsed, read
from warlex.model.ir import RuleIR
from warlex.model.ir.base import Span, Tree
from warlex.model.refusal import Refusal
from warlex.parser.lexicon import Lexicon
from warlex.parser.words import Word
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
    def reading(self) -> Any:
        """The sentence's one reading, with spans that count from the sentence's start."""
        return self.parsed.readings[0]

    @property
    def nodes(self) -> tuple[Tree, ...]:
        """The nodes of its one reading, if it has one."""
        if len(self.parsed.readings) != 1:
            return ()
        return self.reading if isinstance(self.reading, tuple) else (self.reading,)


@dataclass
class Draft:
    """A rule before it is verified. `ir` holds the sentences that have not failed."""

    steps: list[ParsedSentence]
    ir: RuleIR


def parse_sentence(language: str, start: str, stretch: SentenceSpan, lexicon: Lexicon) -> ParsedSentence:
    parsed = read(language, start, stretch.text, lexicon)
    count = len(parsed.readings)
    ambiguous = Refusal("ambiguous_parse", f"ambiguous: it has {count} readings") if count > 1 else None
    refusal = ambiguous or parsed.refusal
    if refusal and refusal.span:
        refusal = refusal._replace(span=(stretch.start + refusal.span[0], stretch.start + refusal.span[1]))
    return ParsedSentence(stretch, parsed, refusal)

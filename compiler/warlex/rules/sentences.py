"""A rule's sentences on their way to the IR."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from warlex.lower.language import Parsed, read
from warlex.model.ir import Node, RuleIR
from warlex.model.refusal import Refusal
from warlex.parser.lexicon import Lexicon
from warlex.text.sentences import SentenceSpan

# For each cue word, whether a node gives it a typed home.
Homes = Mapping[str, Callable[[Node], bool]]


@dataclass
class ParsedSentence:
    """One sentence. `refusal` says why it does not compile, and any later stage may set it."""

    source: SentenceSpan
    parsed: Parsed
    refusal: Refusal | None

    @property
    def reading(self) -> Any:
        """The sentence's one reading, with spans that count from the sentence's start."""
        return self.parsed.readings[0]


@dataclass
class Draft:
    """A rule before its audit. `ir` holds the sentences that have not failed."""

    steps: list[ParsedSentence]
    ir: RuleIR
    homes: Homes


def parse_sentence(language: str, start: str, stretch: SentenceSpan, lexicon: Lexicon) -> ParsedSentence:
    parsed = read(language, start, stretch.text, lexicon)
    count = len(parsed.readings)
    ambiguous = Refusal("ambiguous_parse", f"ambiguous: it has {count} readings") if count > 1 else None
    return ParsedSentence(stretch, parsed, ambiguous or parsed.refusal)

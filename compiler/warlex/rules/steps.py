"""A rule's sentences on their way to the IR."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from warlex.lower.language import Parsed, read
from warlex.model.ir import Node, RuleIR
from warlex.parser.lexicon import Lexicon
from warlex.text.sentences import Stretch

# For each cue word, whether a node gives it a typed home.
Homes = Mapping[str, Callable[[Node], bool]]


@dataclass
class Step:
    """One sentence. `failure` says why it does not compile, and any later stage may set it."""

    stretch: Stretch
    parsed: Parsed
    failure: str | None

    @property
    def reading(self) -> Any:
        """The sentence's one reading, with spans that count from the sentence's start."""
        return self.parsed.readings[0]


@dataclass
class Draft:
    """A rule before its audit. `ir` holds the sentences that have not failed."""

    steps: list[Step]
    ir: RuleIR
    homes: Homes


def read_step(language: str, start: str, stretch: Stretch, lexicon: Lexicon) -> Step:
    parsed = read(language, start, stretch.text, lexicon)
    count = len(parsed.readings)
    return Step(stretch, parsed, f"ambiguous: it has {count} readings" if count > 1 else parsed.reason)

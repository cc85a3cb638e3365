"""Checks that each number and cue word of a sentence has a typed home in the IR.

Lark drops quoted words, so a careless production could lose "not" or "wholly" and still parse.
"""

from collections.abc import Callable, Iterator, Mapping

from warlex.model.base import Record
from warlex.model.ir import Node
from warlex.model.refusal import Refusal
from warlex.model.values import Dice
from warlex.parser.tokens import NUMBER_WORDS
from warlex.parser.words import word_texts
from warlex.rules.sentences import ParsedSentence

# For each cue word, whether a node accounts for it.
Homes = Mapping[str, Callable[[Node], bool]]

CUES = frozenset(
    {
        *("can", "cannot", "if", "unless", "not", "non", "excluding", "instead", "until"),
        *("unmodified", "wholly", "once per", "up to"),
    }
)
_WATCHED = {cue.split()[0] for cue in CUES} | NUMBER_WORDS.keys()


def first_dropped_word(step: ParsedSentence, nodes: list[Node], homes: Homes) -> Refusal | None:
    """The first number or cue word of the sentence that no node over it accounts for."""
    words = step.parsed.words
    for at, word in enumerate(words):
        if word.text not in _WATCHED and not word.text[-1].isdigit():
            continue
        pair = f"{word.text} {words[at + 1].text}" if at + 1 < len(words) else None
        cue = word.text if word.text in CUES else pair if pair in CUES else None
        number = _number(word.text)
        one_or_more = number == 1 and [later.text for later in words[at + 1 : at + 3]] == ["or", "more"]
        if (cue is None and number is None) or one_or_more or (at and words[at - 1].text == "#"):
            continue
        offset = step.source.start + word.start
        over = [node for node in nodes if node.span and node.span[0] <= offset < node.span[1]]
        if cue and cue in homes and any(map(homes[cue], over)):
            continue
        # The smallest nodes come last, and are the likeliest homes.
        values = (v for node in reversed(over) for f in node.DEFAULTS for v in _values(node.__dict__[f]))
        if not any((cue is None and value == number) or _is_in_name(word.text, value) for value in values):
            reason = f"the audit found no typed home for ‘{cue or word.written}’"
            return Refusal("word_lost", reason, (offset, step.source.start + word.end))
    return None


def _is_in_name(word: str, value: int | str) -> bool:
    return isinstance(value, str) and word in word_texts(value)


def _number(text: str) -> int | str | None:
    if text.isdecimal():
        return int(text)
    if text[-1].isdigit():
        return text.removeprefix("1") if text.startswith("1d") else text
    # "One" is as often an article as a count.
    return NUMBER_WORDS.get(text) if text != "one" else None


def _values(value: object) -> Iterator[int | str]:
    """The numbers, dice and names that a node holds itself, rather than in the nodes under it."""
    if value is None or isinstance(value, Node):
        return
    if isinstance(value, tuple):
        for part in value:
            yield from _values(part)
    elif isinstance(value, int):
        if not isinstance(value, bool):
            yield abs(value)
    elif isinstance(value, str):
        yield value
    elif isinstance(value, Dice):
        yield from (f"{value.count if value.count > 1 else ''}d{value.sides}", f"d{value.sides}")
        yield from (value.count, abs(value.bonus))
    elif isinstance(value, Record):
        yield from _values(tuple(value.__dict__.values()))

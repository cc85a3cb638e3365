"""Cuts a sentence into words, numbers, marks and the markers of its lists."""

import re
import unicodedata
from functools import partial
from typing import NamedTuple

from warlex.text.lists import BULLET, INLINE_ABILITY, ItemList, Line, lay_out
from warlex.text.memory import remembered

OPEN, ITEM, CLOSE = "⟨", "•", "⟩"

_PIECE = re.compile(
    r"""
    (?!\s)(?:
    (?P<skip>  # A cross-reference is layout, unless it slips in a condition.
        (?!(?<=units\ in\ your\ army\ )\(see\ codex:)  # This one says which book's units are meant.
        \((?:\d\d(?:\.\d\d)*|(?:see|pg|page)\ (?![^()]*\b(?:not|when|if|unless)\b)[^()]{1,45})\)
        | \[see\ (?:above|below)\]
        | (?<=[^\W\d])-(?=[^\W\d]) | ‘ | (?<![s])’(?![^\W\d]))
    | (?P<possessive>’s\b|’(?![^\W\d]))
    | \d*d(?=\d)\d+\b | \d+
    | [^\W\d_]+(?:’(?!s\b)[^\W\d_]+)*
    | \S)
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Word(NamedTuple):
    """`text` is in lower case without accents; `written` is as the source has it."""

    text: str
    written: str
    start: int
    end: int
    # It is joined to the word before it.
    hyphenated: bool = False


# Quicker than the class's own constructor, and takes every field.
_word = partial(tuple.__new__, Word)


def split_words(sentence: str) -> list[Word]:
    """The words of a sentence. Hyphens between letters, and full stops that end a line, are left out."""
    if "\n" not in sentence and not (BULLET.match(sentence) or INLINE_ABILITY.search(sentence)):
        return _line_words(sentence, 0, len(sentence))
    words: list[Word] = []
    # Lists can nest deeper than Python's calls can.
    waiting: list[Line | ItemList | Word] = [*reversed(lay_out(sentence))]
    while waiting:
        match part := waiting.pop():
            case Line():
                words += _line_words(sentence, part.start, part.end)
            case ItemList():
                waiting.append(_marker(CLOSE, part.end))
                for item in reversed(part.items):
                    waiting += [*reversed(item.parts), _marker(ITEM, item.start)]
                words.append(_marker(OPEN, part.items[0].start))
            case Word():
                words.append(part)
    return words


def _marker(text: str, at: int) -> Word:
    return Word(text, "", at, at)


def _line_words(sentence: str, start: int, end: int) -> list[Word]:
    words = []
    for piece in _PIECE.finditer(sentence, start, end):
        if (sort := piece.lastgroup) != "skip":
            written, (first, last) = piece[0], piece.span()
            hyphenated = first > start and sentence[first - 1] == "-"
            words.append(_word(("’s" if sort else _plain(written), written, first, last, hyphenated)))
    while words and words[-1].text == ".":
        words.pop()
    return words


@remembered(1 << 15)
def _plain(written: str) -> str:
    letters = unicodedata.normalize("NFKD", written.lower())
    plain = "".join(c for c in letters if not unicodedata.combining(c)) or written
    # Only a list's layout opens or closes it, whatever marks the text has.
    return {OPEN: "<", CLOSE: ">"}.get(plain, plain)


@remembered(1 << 16)
def word_texts(phrase: str) -> tuple[str, ...]:
    """A name or phrase as the words that it would be in a sentence."""
    # Most names are plain words, which need no pattern.
    if phrase.isascii() and phrase.replace(" ", "").isalpha():
        return tuple(phrase.lower().split())
    phrase = phrase.replace("'", "’")
    return tuple(word.text for word in _line_words(phrase, 0, len(phrase)))

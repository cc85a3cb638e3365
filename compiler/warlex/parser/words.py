"""Cuts a sentence into words, numbers, marks and the markers of its lists."""

import re
import unicodedata
from functools import partial
from typing import NamedTuple

from warlex.text.memory import remembered

OPEN, ITEM, CLOSE = "⟨", "•", "⟩"

_PIECE = re.compile(
    r"""
    (?!\s)(?:
    (?P<skip>  # A cross-reference is layout, unless it slips in a condition.
        \((?:\d\d(?:\.\d\d)*|(?:see|pg|page)\ (?![^()]*\b(?:not|when|if|unless)\b)[^()]{1,45})\)
        | (?<=[^\W\d])-(?=[^\W\d]) | ‘ | (?<![s])’(?![^\W\d]))
    | (?P<possessive>’s\b|’(?![^\W\d]))
    | \d*d(?=\d)\d+\b | \d+
    | [^\W\d_]+(?:’(?!s\b)[^\W\d_]+)*
    | \S)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BULLET = re.compile(r"( *)- ")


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
    words: list[Word] = []
    indents: list[int] = []
    leads = False
    for number, line in enumerate(re.finditer(r".+", sentence)):
        start = line.start()
        bullet = _BULLET.match(line[0])
        if bullet or (number and leads):
            words += _markers(indents, len(bullet[1]) if bullet else 0, leads, start)
            start += bullet.end() if bullet else 0
        elif number:
            words += _close(indents, 1, start)
        words += _line_words(sentence, start, line.end())
        leads = line[0].endswith(":")
    return words + _close(indents, 0, len(sentence))


def _markers(indents: list[int], indent: int, leads: bool, at: int) -> list[Word]:
    if not indents or leads or indent > indents[-1]:
        indents.append(indent)
        return [Word(OPEN, "", at, at), Word(ITEM, "", at, at)]
    keep = max(1, sum(level <= indent for level in indents))
    return [*_close(indents, keep, at), Word(ITEM, "", at, at)]


def _close(indents: list[int], keep: int, at: int) -> list[Word]:
    closed = [Word(CLOSE, "", at, at)] * len(indents[keep:])
    del indents[keep:]
    return closed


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
    return "".join(c for c in letters if not unicodedata.combining(c)) or written


@remembered(1 << 16)
def word_texts(phrase: str) -> tuple[str, ...]:
    """A name or phrase as the words that it would be in a sentence."""
    phrase = phrase.replace("'", "’")
    return tuple(word.text for word in _line_words(phrase, 0, len(phrase)))

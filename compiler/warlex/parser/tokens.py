"""Turns words and the names found in them into a lattice of the tokens that a grammar knows."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from warlex.model.values import Dice
from warlex.parser.glr import Token
from warlex.parser.tables import Tables
from warlex.parser.terms.core import in_core_words, is_core_word
from warlex.parser.terms.term import joined
from warlex.parser.words import CLOSE, ITEM, OPEN, Word
from warlex.text.memory import remembered

MAX_DIGITS = 5
MAX_DICE = 100

NUMBER_WORDS = {
    word: value
    for value, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"], 1
    )
} | {"fifteen": 15, "eighteen": 18, "twenty": 20}
_MARKERS = {OPEN: "_OPEN", ITEM: "_ITEM", CLOSE: "_CLOSE"}
_DICE = re.compile(r"([0-9]{0,3})d([0-9]{1,3})")
_LONGEST_HEADING = 12
_SMALL_WORDS = frozenset({"of", "the", "and", "with", "in", "on"})
_LONGEST_RESULTS = 6
_AFTER_A_HEADING = frozenset(":([+")
_AFTER_A_PART = frozenset({"section", "sections", "terrain", "or", "/"})
_BEFORE_A_SERIES = frozenset(
    {"the", "following", "selected", "this", "that", "those", "which", "same", "a", "duplicated", ","}
)
# Quicker than the class's own constructor.
_token = partial(tuple.__new__, Token)


def lattice(tables: Tables, words: list[Word], names: Iterable[Token]) -> list[list[Token]]:
    """For each word, the tokens that begin there."""
    tokens: list[list[Token]] = [[] for _ in words]
    for at, word in enumerate(words):
        for terminal, value in _known_readings(tables, word.text, word.written):
            tokens[at].append(_token((terminal, value, at, at + 1)))
    for token in (*names, *_headings(words), *_series(words), *_parts(words)):
        if token.terminal in tables.terminals:
            tokens[token.start].append(token)
    return tokens


@remembered(1 << 14)
def _known_readings(tables: Tables, text: str, written: str) -> list[tuple[str, object]]:
    return [reading for reading in _readings(tables, text, written) if reading[0] in tables.terminals]


def _readings(tables: Tables, text: str, written: str) -> Iterator[tuple[str, object]]:
    for terminal in tables.spellings.get(text, ()):
        yield terminal, text
    if text in _MARKERS:
        yield _MARKERS[text], text
    elif text in NUMBER_WORDS:
        yield "NUMBER", NUMBER_WORDS[text]
    elif text.isdecimal():
        if len(text) <= MAX_DIGITS:
            yield "NUMBER", int(text)
    elif dice := _DICE.fullmatch(text):
        count, sides = int(dice[1] or 1), int(dice[2])
        if 0 < count <= MAX_DICE and 1 < sides <= MAX_DICE:
            yield "DICE", Dice(count=count, sides=sides)
    elif text[0].isalpha():
        yield "WORD", written
    if text[0].isalpha() and (written[0].isupper() or text in _SMALL_WORDS):
        yield "TITLE_WORD", written


def _headings(words: list[Word]) -> Iterator[Token]:
    """The capitalised name that opens a sentence or list item, up to a colon, a bracket or the end.

    Dice results can stand before or after it.
    """
    first = next((at for at, word in enumerate(words[:_LONGEST_RESULTS]) if not _is_a_result(word)), 0)
    for at, word in enumerate(words):
        if (at in (0, first) or words[at - 1].text == ITEM) and word.written[:1].isupper():
            ahead = words[at : at + _LONGEST_HEADING + 1]
            whole = len(ahead) if len(words) - at <= _LONGEST_HEADING and at in (0, first) else 0
            length = next((n for n, later in enumerate(ahead) if later.text in _AFTER_A_HEADING), whole)
            bare = length
            while bare and length == whole and _is_a_result(ahead[bare - 1]):
                bare -= 1
            unpriced = next((n for n, later in enumerate(ahead[:length]) if later.text.isdecimal()), length)
            for end in {length, bare, unpriced}:
                if _is_capitalised(ahead[:end]) and not any(_DICE.fullmatch(w.text) for w in ahead[:end]):
                    name = joined(tuple(later.text for later in ahead[:end]))
                    yield Token("HEADING", name, at, at + end)


def _is_a_result(word: Word) -> bool:
    return word.text.isdecimal() or word.written in ("|", ".", "–", "-", "N", "/", "A")


def _is_capitalised(words: list[Word]) -> bool:
    """Short words count only where there are no others."""
    named = [word for word in words if len(word.text) > 3 and not word.hyphenated]
    if named:
        return sum(word.written.islower() for word in named) * 2 < len(named)
    if len(words) == 1:
        return not is_core_word(words[0].text)
    return bool(words) and all(word.written.istitle() for word in words)


def _is_titled(word: Word) -> bool:
    """An apostrophe does not start a new word, as it does for `str.istitle`."""
    return word.written.replace("’", "").istitle()


def _series(words: list[Word]) -> Iterator[Token]:
    """Each stretch of up to four words, after "the" or the like, that could be a rule’s own term."""
    for at, word in enumerate(words[1:], 1):
        if words[at - 1].text in _BEFORE_A_SERIES and _is_titled(word):
            for end, last in enumerate(words[at : at + 4], at + 1):
                texts = [named.text for named in words[at:end]]
                if not (_is_titled(last) or last.hyphenated):
                    if last.text not in ("of", "the"):
                        break
                elif not in_core_words(texts):
                    yield Token("SERIES", " ".join(texts), at, end)


def _parts(words: list[Word]) -> Iterator[Token]:
    """One or two words that could name a section of a model, in a sentence that speaks of one."""
    texts = [word.text for word in words]
    for at in range(len(texts)) if "section" in texts or "sections" in texts else ():
        for end in (at + 1, at + 2):
            if texts[end:] and texts[end] in _AFTER_A_PART and not any(map(is_core_word, texts[at:end])):
                yield Token("SECTION_NAME", " ".join(texts[at:end]), at, end)

"""Mends typing errors, from the table in corrections.tsv. Spans still point at what is written."""

import csv
from collections import defaultdict
from functools import cache
from importlib.resources import files
from itertools import chain, pairwise
from typing import NamedTuple

from warlex.parser.words import Word, word_texts


class Correction(NamedTuple):
    written: str
    meant: str
    reason: str


_ROUND = {"[": "(", "]": ")"}


@cache
def _by_first_word() -> dict[str, list[Correction]]:
    lines = files(__package__).joinpath("corrections.tsv").read_text(encoding="utf-8").splitlines()
    table = defaultdict(list)
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        table[word_texts(row["written"])[0]].append(Correction(**row))
    return dict(table)


@cache
def _openings() -> set[str | tuple[str, ...]]:
    """The first two words of each error, or its only one."""
    errors = (word_texts(found.written) for group in _by_first_word().values() for found in group)
    return {error[:2] if len(error) > 1 else error[0] for error in errors}


def correct(words: list[Word]) -> tuple[list[Word], tuple[Correction, ...]]:
    """The words as they were meant, and the corrections that this took."""
    table, texts = _by_first_word(), [word.text for word in words]
    if _openings().isdisjoint(chain(texts, pairwise(texts))) and texts.count("[") == texts.count("]"):
        return words, ()
    mended: list[Word] = []
    used = []
    position = 0
    while position < len(words):
        for correction in table.get(words[position].text, ()):
            written = word_texts(correction.written)
            found = words[position : position + len(written)]
            if tuple(word.text for word in found) == written:
                start, end = found[0].start, found[-1].end
                mended += [Word(text, text, start, end) for text in word_texts(correction.meant)]
                used.append(correction)
                position += len(written)
                break
        else:
            mended.append(words[position])
            position += 1
    for at in _wrong_brackets(mended):
        square = mended[at].text
        mended[at] = Word(_ROUND[square], _ROUND[square], mended[at].start, mended[at].end)
        used.append(Correction(square, _ROUND[square], "wrong bracket"))
    return mended, tuple(used)


def _wrong_brackets(words: list[Word]) -> list[int]:
    """The positions of the square brackets that are paired with a round one."""
    opened: list[int] = []
    wrong: list[int] = []
    for at, word in enumerate(words):
        if word.text in ("(", "["):
            opened.append(at)
        elif word.text in (")", "]") and opened:
            square = [end for end in (opened.pop(), at) if words[end].text in _ROUND]
            wrong += square if len(square) == 1 else ()
    return wrong

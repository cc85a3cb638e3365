"""The lists and tables inside one sentence, as a tree. Offsets count from the start of the sentence."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

BULLET = re.compile(r"( *)- ")
# What opens an item or a paragraph that is an alternative to the one before.
ALTERNATIVE = re.compile(r"Or:")
_ALTERNATIVE_PARAGRAPH = re.compile(rf"(?<=\n){ALTERNATIVE.pattern}")
# A table is set with bars, or as a line for each battle size.
TABLE_ROW = re.compile(
    r"\||(?:- )?(?:Battle Size|Battle Round \d(?: onwards)?|"
    r"Incursion|Strike Force|Onslaught)(?::|(?: Up)? –)",
    re.IGNORECASE,
)
# A granted ability can follow its lead-in on the same line.
INLINE_ABILITY = re.compile(r"(?<=following ability:) (?=[A-Z][^.:]*: )")
_LINE = re.compile(rf".+?(?={INLINE_ABILITY.pattern})|.+")


class Line(NamedTuple):
    start: int
    end: int

    def is_a_row(self, sentence: str) -> bool:
        return bool(TABLE_ROW.match(sentence, self.start))


@dataclass
class Item:
    """Its words, then any list that it leads in to."""

    start: int
    parts: "list[Line | ItemList]" = field(default_factory=list)


@dataclass
class ItemList:
    indent: int
    items: list[Item] = field(default_factory=list)
    end: int = 0


def lay_out(sentence: str) -> list[Line | ItemList]:
    """The sentence's lines and lists. Paragraphs that are alternatives are a list with no lead-in."""
    starts = [0, *(found.start() for found in _ALTERNATIVE_PARAGRAPH.finditer(sentence))]
    if len(starts) == 1 or BULLET.match(sentence):
        return _parts(sentence, 0, len(sentence))
    items = [Item(start, _parts(sentence, start, end)) for start, end in pairwise([*starts, len(sentence)])]
    return [ItemList(0, items, len(sentence))]


def _parts(sentence: str, start: int, end: int) -> list[Line | ItemList]:
    top: list[Line | ItemList] = []
    open_lists: list[ItemList] = []

    def close(keep: int, at: int) -> None:
        while len(open_lists) > keep:
            open_lists.pop().end = at

    def current() -> list[Line | ItemList]:
        return open_lists[-1].items[-1].parts if open_lists else top

    leads = False
    for line in _LINE.finditer(sentence, start, end):
        first, bullet = line.start(), BULLET.match(line[0])
        indent = len(bullet[1]) if bullet else 0
        if leads or (bullet and (not open_lists or indent > open_lists[-1].indent)):
            current().append(nested := ItemList(indent))
            open_lists.append(nested)
        else:
            close(max(1, sum(level.indent <= indent for level in open_lists)) if bullet else 1, first)
        if leads or bullet:
            open_lists[-1].items.append(Item(first))
        current().append(Line(first + (bullet.end() if bullet else 0), line.end()))
        leads = line[0].endswith(":")
    close(0, end)
    return top

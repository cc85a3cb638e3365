"""Cuts a rule's normal text into blocks and sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from warlex.text.headings import heading_end

_LABEL = re.compile(r"(WHEN|TRIGGER|TARGET|EFFECT|RESTRICTION)S?: ?", re.IGNORECASE)
_BULLET = re.compile(r"( *)- ")
_SURCHARGE = re.compile(r"\+\d+ ?CP")
_ROW = re.compile(r"\||(?:- )?(?:Battle Size|Incursion|Strike Force|Onslaught)(?::| –)", re.IGNORECASE)
_STOP = re.compile(r"[()]|(?<!\be\.g)(?<!\bi\.e)(?<!\betc)\.’?(?: +|(?=[A-Z][a-z]))")


@dataclass(frozen=True)
class Stretch:
    """One sentence, with the list that it leads in to. `start` is its offset in the rule's text."""

    text: str
    start: int
    block: str | None = None
    # Whether it begins a list item that has no lead-in, or else a paragraph.
    starts_item: bool = False
    starts_paragraph: bool = False
    is_heading: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


def split_sentences(text: str, *, labelled: bool = False, outlined: bool = False) -> list[Stretch]:
    """The sentences of `text`. With `labelled`, WHEN: and the like name the block that follows.

    With `outlined`, a heading is a stretch of its own, and a table belongs to the sentence before it.
    """
    found: list[Stretch] = []
    lines = list(re.finditer(r".+", text))
    block = None
    while lines:
        line = lines.pop(0)
        start = line.start()
        if labelled and (label := _LABEL.match(line[0])):
            block = label[1].lower().replace("restriction", "restrictions")
            start += label.end()
        if bullet := _BULLET.match(text, start):
            start = bullet.end()
        title = heading_end(line[0], start - line.start()) if outlined else None
        if title is not None and line[0][title - 1 :] == ":" and lines and _BULLET.match(lines[0][0]):
            title = None
        if title is not None:
            end = line.start() + title
            found.append(Stretch(text[start:end], start, block, bool(bullet), True, is_heading=True))
            start = end + 1
        spans = list(_sentence_spans(text, start, line.end()))
        led = _rows(lines) if outlined else 0
        if not led and line[0].endswith(":"):
            led = _lines_led(lines, len(bullet[1]) if bullet else -1, labelled)
        if spans and led:
            spans[-1] = (spans[-1][0], lines[led - 1].end())
            del lines[:led]
        for index, (first, last) in enumerate(spans):
            opens = index == 0 and title is None
            found.append(Stretch(text[first:last], first, block, opens and bool(bullet), opens))
    return found


def _sentence_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    depth = 0
    for stop in _STOP.finditer(text, start, end):
        if stop[0] in "()":
            depth = max(0, depth + (1 if stop[0] == "(" else -1))
        elif depth == 0:
            yield start, stop.start() + len(stop[0].rstrip())
            start = stop.end()
    if start < end:
        yield start, end


def _rows(lines: list[re.Match[str]]) -> int:
    return next((count for count, line in enumerate(lines) if not _ROW.match(line[0])), len(lines))


def _paragraph_led(lines: list[re.Match[str]], indent: int) -> int:
    """A lead-in takes one paragraph, with any list that a named one leads in to. It takes no bare heading."""
    paragraph = lines[0][0]
    title = heading_end(paragraph)
    if title is None:
        return 1 if indent < 0 else 0
    if title == len(paragraph):
        return 0
    leads = paragraph.endswith(":") and len(lines) > 1 and _BULLET.match(lines[1][0])
    return 1 + (_lines_led(lines[1:], -1, False) if leads else 0)


def _lines_led(lines: list[re.Match[str]], indent: int, labelled: bool) -> int:
    """How many of the lines belong to the lead-in before them."""
    if not lines or (labelled and _LABEL.match(lines[0][0])):
        return 0
    first = _BULLET.match(lines[0][0])
    if not first:
        return _paragraph_led(lines, indent)
    # A source that flattens lists prints the items level with their lead-in.
    least = min(indent + 1, len(first[1]))
    for count, line in enumerate(lines):
        bullet = _BULLET.match(line[0])
        if not (len(bullet[1]) >= least if bullet else _SURCHARGE.fullmatch(line[0])):
            return count
    return len(lines)

"""Cuts a rule's normal text into blocks and sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from warlex.text.headings import PRICE, heading_end
from warlex.text.lists import BULLET, INLINE_ABILITY, TABLE_ROW

Block = Literal["when", "trigger", "target", "effect", "restrictions"]
# What a sentence is read as. Each has the start rule of its name in the grammar.
Form = Literal["sentence", "heading", "when", "target", "alternatives", "composition"]

_BLOCKS: dict[str, Block] = {
    "when": "when", "trigger": "trigger", "target": "target",
    "effect": "effect", "restriction": "restrictions",
}  # fmt: skip
# The first sentence of these blocks is no whole sentence.
_FIRST_FORMS: dict[Block | None, Form] = {"when": "when", "trigger": "when", "target": "target"}
_LABEL = re.compile(r"(WHEN|TRIGGER|TARGET|EFFECT|RESTRICTION)S?: ?", re.IGNORECASE | re.ASCII)
_OPTION_LABEL = re.compile(r"(TRIGGER|EFFECT): ")
_SURCHARGE = re.compile(r"\+\d+ ?CP")
_LINE = re.compile(r".+")
_GOES_ON = re.compile(r"\n[a-z]")
# A source can break a line in the middle of a sentence, between two words in lower case.
_BROKEN_LINE = re.compile(r"(?:.* [a-z’]+,?\n(?=[a-z]))*.+")
# A condition that fills its line leads in to the bullets under it, though its colon is missing.
_BARE_LEAD_IN = re.compile(r"(?:While|If|When|Each time) [^.,:;]*[a-z]")
# A full stop, or the space where the capital of a new sentence shows that one was dropped.
_STOP = re.compile(
    r"[][()]|\.(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\betc\.)’?(?: +|(?=[A-Z][a-z]))"
    r"| (?<=[a-z] )(?<! and )(?<! but )(?<! or )(?<! then )"
    r"(?=(?:If|Until|In addition, if) (?:the|your|that) [a-z])"
)


@dataclass(frozen=True)
class SentenceSpan:
    """One sentence, with the list that it leads in to. `start` is its offset in the rule's text."""

    text: str
    start: int
    block: Block | None = None
    form: Form = "sentence"
    # Whether it begins a list item that has no lead-in, or else a paragraph.
    starts_item: bool = False
    starts_paragraph: bool = False
    # How far its line's bullet is indented; -1 outside a list.
    indent: int = -1

    @property
    def is_heading(self) -> bool:
        return self.form == "heading"

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


def split_sentences(text: str, *, labelled: bool = False, outlined: bool = False) -> list[SentenceSpan]:
    """The sentences of `text`. With `labelled`, WHEN: and the like name the block that follows.

    With `outlined`, a heading is a sentence of its own, and a table belongs to the sentence before it.
    """
    found: list[SentenceSpan] = []
    lines = list((_BROKEN_LINE if _GOES_ON.search(text) else _LINE).finditer(text))
    block: Block | None = None
    while lines:
        line = lines.pop(0)
        start, indent = line.start(), -1
        if labelled and (label := _LABEL.match(line[0])):
            block = _BLOCKS[label[1].casefold()]
            start += label.end()
        # An option of a long rule can have a trigger and an effect, as a stratagem has.
        own_label = _OPTION_LABEL.match(line[0]) if outlined and "\nTRIGGER: " in text else None
        start += own_label.end() if own_label else 0
        if bullet := BULLET.match(text, start):
            start, indent = bullet.end(), len(bullet[1])
        title = _title_end(line, start, lines) if outlined else None
        if title == line.end() and lines and PRICE.fullmatch(lines[0][0]) and _takes_a_price(line, lines[0]):
            line = lines.pop(0)
            title = line.end()
        end = line.end() - len(" |") * bool(title and line[0].endswith(" |"))
        spans = list(_sentence_spans(text, title + 1 if title else start, end))
        led = _rows(lines) if outlined else 0
        bare_lead_in = lines and BULLET.match(lines[0][0]) and _BARE_LEAD_IN.fullmatch(line[0])
        if not led and (line[0].endswith(":") or bare_lead_in):
            led = _lines_led(lines, indent, labelled)
        if spans and led:
            spans[-1] = (spans[-1][0], lines[led - 1].end())
            del lines[:led]
        for index, (first, last) in enumerate([(start, title), *spans] if title else spans):
            opens = index == 0
            form: Form = "heading" if opens and title else "sentence"
            if not found or found[-1].block != block:
                form = _FIRST_FORMS.get(block, form)
            if opens and own_label and own_label[1] == "TRIGGER":
                form = "when"
            found.append(
                SentenceSpan(text[first:last], first, block, form, opens and bool(bullet), opens, indent)
            )
    return found


def _title_end(line: re.Match[str], start: int, later: list[re.Match[str]]) -> int | None:
    """Where the line's heading ends, if it has one. Capitalised words that lead in to a list are none."""
    end = heading_end(line[0], start - line.start())
    if end == len(line[0]) and later and later[0][0].startswith("|") and _rows(later):
        return None
    if end is None or (line[0][end - 1 :] == ":" and later and BULLET.match(later[0][0])):
        return None
    return line.start() + end


def _takes_a_price(title: re.Match[str], price: re.Match[str]) -> bool:
    """A named number could be a heading of its own, unless tags show where the first one's name ends."""
    return price[0][0].isdecimal() or title[0].endswith(")")


def _sentence_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    depth = 0
    # The rest of the line belongs to an ability that is granted in it.
    granted = INLINE_ABILITY.search(text, start, end)
    for stop in _STOP.finditer(text, start, granted.start() if granted else end):
        if stop[0] in "()[]":
            # The sources sometimes close one sort of bracket with the other.
            depth = max(0, depth + (1 if stop[0] in "([" else -1))
        elif depth == 0:
            yield start, stop.start() + len(stop[0].rstrip())
            start = stop.end()
    if start < end:
        yield start, end


def _rows(lines: list[re.Match[str]]) -> int:
    """How many of the lines are a table. A row that has a name of its own is a heading and its sentences."""
    rows = (TABLE_ROW.match(line[0]) and not (line[0][0] == "|" and heading_end(line[0])) for line in lines)
    return next((count for count, is_a_row in enumerate(rows) if not is_a_row), len(lines))


def _paragraph_led(lines: list[re.Match[str]], indent: int) -> int:
    """A lead-in takes one paragraph, with any list that a named one leads in to. It takes no bare heading."""
    paragraph = lines[0][0]
    title = heading_end(paragraph)
    if title is None:
        return 1 if indent < 0 else 0
    if title == len(paragraph):
        return 0
    leads = paragraph.endswith(":") and len(lines) > 1 and BULLET.match(lines[1][0])
    items = _lines_led(lines[1:], -1, False) if leads else 0
    # Of several items level with the lead-in, some may be its fellows rather than the paragraph's.
    return 1 if items > 1 and indent >= 0 else 1 + items


def _lines_led(lines: list[re.Match[str]], indent: int, labelled: bool) -> int:
    """How many of the lines belong to the lead-in before them."""
    if not lines or (labelled and _LABEL.match(lines[0][0])):
        return 0
    first = BULLET.match(lines[0][0])
    if not first:
        return _paragraph_led(lines, indent)
    # A source that flattens lists prints the items level with their lead-in.
    least = min(indent + 1, len(first[1]))
    for count, line in enumerate(lines):
        bullet = BULLET.match(line[0])
        # Among such items, one that leads a list of its own is the first lead-in's neighbour.
        neighbour = bullet and len(bullet[1]) == indent and line[0].endswith(":")
        if neighbour or not (len(bullet[1]) >= least if bullet else _SURCHARGE.fullmatch(line[0])):
            return count
    return len(lines)

"""A rule's text as HTML, with its uncompiled sentences marked and its terms linked.

Each piece of text is in an element whose `data-at` is its offset in the rule's text, so that the page's
script can mark the span of any node.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import groupby, pairwise
from textwrap import shorten
from typing import NamedTuple

from markupsafe import Markup
from pydantic import JsonValue

from warlex.model.records import Wording
from warlex.text.headings import heading_end
from warlex.text.memory import remembered

_LINE = re.compile(r".+")
_ITEM = re.compile(r"( *)- ")
_CELL = re.compile(r"\| ?([^|]*?) ?(?=\|)")
_LABEL = re.compile(r"(?:WHEN|TRIGGER|TARGET|EFFECT|RESTRICTIONS?|Q|A):")
_QUOTED_LENGTH = 40


class Failure(NamedTuple):
    """A part of a rule that did not compile. `words` quotes where the fault is, if that is known."""

    start: int
    end: int
    reason: str
    words: str


class TermLink(NamedTuple):
    """Words that name a term, and the address of its definition."""

    start: int
    end: int
    address: str


class _Marks(NamedTuple):
    failures: Sequence[Failure]
    links: Sequence[TermLink]


def failures_of(wording: Wording, ir_json: str | None, stops: Mapping[tuple[int, int], int]) -> list[Failure]:
    if wording.status == "compiled" or ir_json is None:
        return []
    found = []
    for node in _unparsed_nodes(json.loads(ir_json)):
        start, end = _span(node.get("span")) or (0, 0)
        stop = stops.get((start, end))
        fault = _span(node.get("at")) or (end if stop is None else stop, end)
        words = wording.text[slice(*fault)].split("\n")[0]
        words = shorten(words, _QUOTED_LENGTH, placeholder="…")
        found.append(Failure(start, end, str(node["reason"]), words if words.strip(".…") else ""))
    return sorted(found)


def text_html(text: str, failures: Sequence[Failure] = (), links: Sequence[TermLink] = ()) -> Markup:
    return _marked_html(text, _Marks(failures, links)) if failures or links else _plain_html(text)


@remembered(1 << 12)
def _plain_html(text: str) -> Markup:
    """Many datasheets of a faction share a text."""
    return _marked_html(text, _Marks((), ()))


def _marked_html(text: str, marks: _Marks) -> Markup:
    parts = []
    for is_table, lines in groupby(_LINE.finditer(text), lambda line: _is_row(line[0])):
        if is_table:
            rows = "".join(_row(text, line, marks) for line in lines)
            parts.append(f'<div class="scroll"><table>{rows}</table></div>')
        else:
            parts += (_paragraph(text, line, marks) for line in lines)
    return Markup("".join(parts))


def _is_row(line: str) -> bool:
    return line.startswith("| ") and line.endswith(" |")


def _row(text: str, line: re.Match[str], marks: _Marks) -> str:
    cells = (_pieces(text, *cell.span(1), marks) for cell in _CELL.finditer(text, *line.span()))
    return f"<tr><td>{'</td><td>'.join(cells)}</td></tr>"


def _paragraph(text: str, line: re.Match[str], marks: _Marks) -> str:
    start, end = line.span()
    opening = "<p>"
    if item := _ITEM.match(text, start, end):
        start = item.end()
        opening = '<p class="item nested">' if item[1] else '<p class="item">'
    if label := _LABEL.match(text, start, end):
        bold_end = label.end()
    else:
        # A list's items are often names, which look like headings.
        is_heading = not item and end < len(text) and heading_end(line[0]) == len(line[0])
        bold_end = end if is_heading else start
    bold = f"<b>{_pieces(text, start, bold_end, marks)}</b>" if bold_end > start else ""
    return f"{opening}{bold}{_pieces(text, bold_end, end, marks)}</p>"


def _pieces(text: str, start: int, end: int, marks: _Marks) -> str:
    """A stretch of the text, cut wherever a failure or a link starts or ends."""
    failures, links = marks
    if not (failures or links):
        return f'<span data-at="{start}">{escape(text[start:end])}</span>'
    spans = [(each.start, each.end) for each in failures] + [(each.start, each.end) for each in links]
    cuts = {at for span in spans for at in span if start < at < end}
    pieces = []
    for first, last in pairwise(sorted({start, end, *cuts})):
        failed = ""
        for number, failure in enumerate(failures, 1):
            if failure.start <= first < failure.end:
                failed = f' class="failed" title="Not compiled: {escape(failure.reason)}"'
                failed += f' data-note="{number}"' if last == failure.end and len(failures) > 1 else ""
        piece = f'<span data-at="{first}"{failed}>{escape(text[first:last])}</span>'
        address = next((link.address for link in links if link.start <= first < link.end), None)
        pieces.append(f'<a class="term" href="{escape(address)}">{piece}</a>' if address else piece)
    return "".join(pieces)


def _unparsed_nodes(value: JsonValue) -> Iterator[dict[str, JsonValue]]:
    if isinstance(value, dict) and value.get("kind") == "unparsed":
        yield value
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _unparsed_nodes(child)


def _span(value: JsonValue) -> tuple[int, int] | None:
    match value:
        case [int(start), int(end)]:
            return start, end
    return None

"""Cutting a rule's text into sentences and clauses that can be quoted without misleading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from warlex.model.ir.base import Span
from warlex.text.headings import heading_end
from warlex.text.sentences import split_sentences

BLOCKS = ("when", "trigger", "target", "effect", "restriction", "restrictions")
NEGATION = re.compile(
    r"\b(?:not|no|non|cannot|never|neither|nor|unless|without|except|excluding)\b|n’t\b", re.I
)

_BULLET = re.compile(r"( *)- ")
_STEP = re.compile(r"\d+\. ")
_OPENERS = "if|while|when|whenever|each time|until|unless|at|in|once|after|before|during|then|otherwise"
_INTRODUCTION = re.compile(rf"(?:{_OPENERS})\b", re.I)
# A comma ends a clause only before a word that can start one. Other commas part the items of a list.
_COMMA = re.compile(
    rf", (?=(?:{_OPENERS}|just|you|your|it|its|that|this|those|they|the|models|add|subtract|improve|worsen"
    r"|select|roll|re-roll|change|remove|place|set)\b)"
)
_GOVERNS_THE_REST = re.compile(r"\b(?:until|unless)\b", re.I)


@dataclass(frozen=True)
class Piece:
    """A sentence, list item, table row or title."""

    text: str
    span: Span
    # The titles above it, such as an option's name or EFFECT, the innermost last.
    sections: tuple[str, ...]
    # The sentence that leads in to its list, or the first row of its table.
    lead_in: str | None = None
    is_title: bool = False
    starts_item: bool = False


@dataclass
class _LeadIn:
    text: str
    indent: int
    # Whether a line at its own level has stopped belonging to it. Some sources flatten their lists.
    closed: bool = False


@lru_cache(maxsize=1 << 13)
def split_pieces(text: str) -> tuple[Piece, ...]:
    pieces: list[Piece] = []
    lead_ins: list[_LeadIn] = []
    heading, block, option, option_indent, first_row = "", "", "", 0, None
    for line in re.finditer(r".+", text):
        bullet = _BULLET.match(line[0])
        start, indent = (bullet.end(), len(bullet[1])) if bullet else (0, -1)
        if step := _STEP.match(line[0], start):
            start = step.end()
        _close_lists(lead_ins, indent, line[0])
        title_end = _title_end(line[0], start)
        title = line[0][start:title_end].removesuffix(":")
        if indent <= option_indent and not (lead_ins and lead_ins[-1].indent >= option_indent):
            option = ""
        if title.lower() in BLOCKS and title_end < len(line[0]):
            block, option = f"{heading} {title}".lstrip(), ""
        elif title_end == len(line[0]):
            heading, block, option = title, "", ""
        elif title:
            option, option_indent = title, indent
        sections = tuple(filter(None, (heading, block, option)))
        is_row = line[0].startswith("|")
        lead_in = (first_row if is_row else " ".join(each.text for each in lead_ins)) or None
        first_row = (first_row or line[0]) if is_row else None
        spans = [(start, title_end)] if title else []
        rest = line[0][title_end:]
        found = [(0, len(rest))] if is_row else [each.span for each in split_sentences(rest)]
        spans += [(title_end + first, title_end + last) for first, last in found]
        for number, (first, last) in enumerate(spans):
            span, opens = (line.start() + first, line.start() + last), number == 0
            words = text[slice(*span)].strip()
            pieces.append(
                Piece(words, span, sections, lead_in, opens and bool(title), opens and bool(bullet))
            )
        if line[0].endswith(":") and found:
            lead_ins.append(_LeadIn(pieces[-1].text, indent))
    return tuple(pieces)


def _title_end(line: str, start: int) -> int:
    """Where the line's title ends, which is at `start` if it has none. A name alone in a list is an item."""
    end = heading_end(line, start)
    if end is None or (start and end == len(line)) or line[start:end] == "Or:":
        return start
    return end


def _close_lists(lead_ins: list[_LeadIn], indent: int, line: str) -> None:
    while lead_ins:
        last = lead_ins[-1]
        if indent > last.indent or (indent == last.indent and not last.closed and not line.endswith(":")):
            last.closed = indent > last.indent or indent < 0
            return
        lead_ins.pop()


def overlaps(span: Span | None, pieces: Sequence[Piece]) -> bool:
    return span is not None and any(span[0] < piece.span[1] and piece.span[0] < span[1] for piece in pieces)


def split_clauses(sentence: str) -> list[str]:
    """The introductory clauses of a sentence ("If…,", "Each time…,"), and then all the rest as one."""
    clauses, start = [], 0
    for comma in _COMMA.finditer(sentence):
        before, after = sentence[start : comma.end()], sentence[comma.end() :]
        in_brackets = before.count("(") > before.count(")") or before.count("[") > before.count("]")
        # In "if it cannot move, roll or shoot", the negation reaches past the comma.
        in_list = NEGATION.search(before) and re.search(r"\bn?or\b", after)
        if _INTRODUCTION.match(before) and not in_brackets and not in_list:
            clauses.append(before)
            start = comma.end()
    clauses.append(sentence[start:])
    # An "until" or "if" at the end introduces nothing, and qualifies the clause before it.
    while len(clauses) > 1 and _INTRODUCTION.match(clauses[-1]) and not clauses[-1].startswith("then "):
        clauses[-2:] = ["".join(clauses[-2:])]
    return clauses


def governs_the_rest(clause: str) -> bool:
    """Whether the later clauses of its sentence would mislead without this one."""
    return bool(_GOVERNS_THE_REST.search(clause))

"""The outline stage: a rule's text to its document tree."""

import re
from collections.abc import Iterator
from dataclasses import replace

from warlex.model.base import EQUIPMENT_KINDS, RuleKind
from warlex.text.document import Document, document_of, prose_document
from warlex.text.losses import Losses
from warlex.text.sentences import SentenceSpan, split_sentences

# A line, with the rest of it where the source broke it, and then its list. Sources forget the colon.
_PARAGRAPH = re.compile(r"(.+(?:(?:(?<=;)\n(?! *- )|\n(?=[a-z])).+)*)((?:\n *- .*)*)")
_ROWS = re.compile(
    r"(?:^.*:\n)?^ *- .*(?:\n(?: *- .*|(?i:or)$))*|^\d.*(?:\n(?:\d.*|(?i:or)$))*|\A.+ – EPIC HERO\Z",
    re.MULTILINE,
)


def outline(text: str, kind: RuleKind, *, incomplete: Losses = False) -> Document:
    if kind in EQUIPMENT_KINDS:
        return document_of(text, _equipment_sentences(text, kind), incomplete=incomplete)
    return prose_document(text, stratagem=kind == "stratagem", incomplete=incomplete)


def _equipment_sentences(text: str, kind: RuleKind) -> Iterator[SentenceSpan]:
    """The rows of a composition are one sentence."""
    done = 0
    for rows in _ROWS.finditer(text) if kind == "composition" else ():
        yield from _sentences(text, done, rows.start())
        yield SentenceSpan(rows[0], rows.start(), form="composition", starts_paragraph=True)
        done = rows.end()
    yield from _sentences(text, done, len(text))


def _sentences(text: str, start: int, end: int) -> Iterator[SentenceSpan]:
    for paragraph in _PARAGRAPH.finditer(text, start, end):
        found = split_sentences(paragraph[1].replace("\n", " "))
        for sentence in found:
            first, last = (paragraph.start() + offset for offset in sentence.span)
            last = paragraph.end() if sentence is found[-1] else last
            yield replace(sentence, text=text[first:last], start=first)

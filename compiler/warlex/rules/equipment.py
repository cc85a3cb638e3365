"""Compiles wargear options, unit composition, loadouts, leader text and transport text."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace

from warlex.lower.equipment._names import NameFinder
from warlex.model.base import RuleKind
from warlex.model.ir import RuleIR
from warlex.model.refusal import Refusal
from warlex.parser.lexicon import Lexicon
from warlex.rules.bind.equipment import bind
from warlex.rules.sentences import Draft, parse_sentence
from warlex.text.sentences import SentenceSpan, split_sentences

KINDS: tuple[RuleKind, ...] = ("wargear_option", "composition", "loadout", "leader", "transport")

# A line, with the rest of it where the source broke it, and then its list. Sources forget the colon.
_PARAGRAPH = re.compile(r"(.+(?:(?:(?<=;)\n(?! *- )|\n(?=[a-z])).+)*)((?:\n *- .*)*)")
_ROWS = re.compile(
    r"(?:^.*:\n)?^ *- .*(?:\n(?: *- .*|(?i:or)$))*|^\d.*(?:\n(?:\d.*|(?i:or)$))*", re.MULTILINE
)


def draft_equipment(text: str, kind: RuleKind, lexicon: Lexicon, *, skip: Container[int] = ()) -> Draft:
    """Parses and binds one rule, leaving out the sentences that start at the offsets in `skip`."""
    steps = []
    for start, stretch in stretches(text, kind):
        step = parse_sentence("equipment", start, stretch, NameFinder(lexicon, stretch.text))
        if stretch.start in skip:
            step.refusal = step.refusal or Refusal("word_lost", "the audit found a word with no typed home")
        steps.append(step)
    return Draft(steps, RuleIR(equipment=bind(steps)))


def stretches(text: str, kind: RuleKind) -> Iterator[tuple[str, SentenceSpan]]:
    """Each sentence with its start rule. The rows of a composition are one sentence."""
    done = 0
    for rows in _ROWS.finditer(text) if kind == "composition" else ():
        yield from _sentences(text, done, rows.start())
        yield "start_composition", SentenceSpan(rows[0], rows.start(), starts_paragraph=True)
        done = rows.end()
    yield from _sentences(text, done, len(text))


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[str, SentenceSpan]]:
    for paragraph in _PARAGRAPH.finditer(text, start, end):
        found = split_sentences(paragraph[1].replace("\n", " "))
        for sentence in found:
            first, last = (paragraph.start() + offset for offset in sentence.span)
            last = paragraph.end() if sentence is found[-1] else last
            yield "start_sentence", replace(sentence, text=text[first:last], start=first)

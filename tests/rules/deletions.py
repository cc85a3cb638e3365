"""Deletes each word of a rule in turn, and finds those that make no difference and are not listed.

A word is listed if it is filler, or if redundant_words.tsv has a pattern for it. The words there do reach the
tree, but the sentence says the same without them. In a pattern, «» marks the word.
"""

import re
import zlib
from collections import defaultdict
from pathlib import Path
from unittest import mock

from warlex.lower.filler import filler_rows, places_of
from warlex.lower.forest import Lowering
from warlex.model.base import DEFINING_KINDS
from warlex.model.ir import State, walk
from warlex.parser.glr import Forest
from warlex.rules import parse_rule
from warlex.text.memory import forget

SEED = 40

_WORD = re.compile(r"[^\W_]+(?:’\w+)?")
_ROWS = Path(__file__).with_name("redundant_words.tsv").read_text(encoding="utf-8").splitlines()[1:]
_REDUNDANT = re.compile("|".join(row.partition("\t")[0] for row in _ROWS), re.IGNORECASE)


def is_drawn(text, one_in):
    """A draw that stays the same for each text when others come and go."""
    return zlib.crc32(text.encode(), SEED) % one_in == 0


def unlisted_words(rules):
    """For rules given as (text, kind, names): each such word, marked in the text around it."""
    return [marked for rule in rules for marked in _unnoticed(*rule)]


def _marked(text, word):
    return f"{text[: word.start()][-60:]}«{word[0]}»{text[word.end() :][:60]}"


def _unnoticed(text, kind, names):
    """The unlisted words without which the rule has the same meaning, with no typing error reported."""
    rule, places = _compile_with_places(text, kind, names)
    filler = _filler(rule, places)
    for word in _WORD.finditer(text) if rule.meaning else ():
        if word.start() in filler or _REDUNDANT.search(_marked(text, word)):
            continue
        if kind in DEFINING_KINDS and _is_kept_as_friendly(rule, word):
            continue
        rest = text[word.end() :].removeprefix("-").removeprefix(" ")
        shorter = parse_rule(text[: word.start()] + rest, kind, context=names)
        if (shorter.meaning, shorter.diagnostics) == (rule.meaning, rule.diagnostics):
            yield _marked(text, word)


def _is_kept_as_friendly(rule, word):
    """An army's rule helps only its own units without saying so, so there the word need only reach the IR."""
    sides = (node.span for node in walk(rule.ir) if node == State(state="friendly") and node.span)
    return word[0].lower() == "friendly" and any(start <= word.start() < end for start, end in sides)


def _filler(rule, places):
    """The offsets in the text that filler covers."""
    rows = filler_rows("equipment" if rule.ir.equipment else "prose")
    return {
        offset
        for sentence in rule.steps
        for row in rows
        for word in _matches(row, sentence.parsed.words, places)
        if not row.places or row.places & places[word]
        for offset in range(*sentence.span_of(word, word))
    }


def _matches(row, words, places):
    """The words that are part of one of the row's phrases, or of one of its kinds of name."""
    texts = tuple(word.text for word in words)
    for at, word in enumerate(words):
        if row.terminals & places[word]:
            yield word
        for phrase in row.phrases:
            if texts[at : at + len(phrase)] == phrase:
                yield from words[at : at + len(phrase)]


def _compile_with_places(text, kind, names):
    """The rule, and for each word the terminals it can be and the rules and aliases that can hold it."""
    places, lower = defaultdict(set), Lowering.lower

    def note(forest, words, seen):
        seen.add(forest)
        for (_, parts), production in forest.derivations.items():
            for symbol, part in zip(production.symbols, parts, strict=True):
                is_phrase = isinstance(part, Forest) and not symbol.startswith(("_", "keyword"))
                for word in () if is_phrase else words[part.start : part.end]:
                    places[word] |= {symbol, *places_of(production)}
                if isinstance(part, Forest) and part not in seen:
                    note(part, words, seen)

    def noting_lower(lowering, forest, words):
        note(forest, words, set())
        return lower(lowering, forest, words)

    # A sentence that is remembered is not lowered again.
    forget()
    with mock.patch.object(Lowering, "lower", noting_lower):
        return parse_rule(text, kind, context=names), places

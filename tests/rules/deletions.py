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
    unnoticed = [(rule, list(_unnoticed(*rule))) for rule in rules]
    return [
        _marked(rule[0], word) for rule, words in unnoticed if words for word in _not_listed(*rule, words)
    ]


def _marked(text, word):
    return f"{text[: word.start()][-60:]}«{word[0]}»{text[word.end() :][:60]}"


def _unnoticed(text, kind, names):
    """The words without which the rule compiles to the same meaning, with no typing error reported."""
    rule = parse_rule(text, kind, context=names)
    for word in _WORD.finditer(text) if rule.meaning else ():
        rest = text[word.end() :].removeprefix("-").removeprefix(" ")
        shorter = parse_rule(text[: word.start()] + rest, kind, context=names)
        same = (shorter.meaning, shorter.diagnostics) == (rule.meaning, rule.diagnostics)
        if same and not _REDUNDANT.search(_marked(text, word)):
            yield word


def _not_listed(text, kind, names, suspects):
    rule, places = _compile_with_places(text, kind, names)
    rows = filler_rows("equipment" if rule.ir.equipment else "prose")
    listed = set()
    for sentence in rule.steps:
        words = sentence.parsed.words
        for row in rows:
            for word in _matches(row, words):
                if not row.places or row.places & places[word]:
                    listed.update(range(*sentence.span_of(word, word)))
    return [word for word in suspects if word.start() not in listed]


def _matches(row, words):
    """The words that are part of one of the row's phrases. A kind of name can be any capitalised word."""
    texts = tuple(word.text for word in words)
    for at, word in enumerate(words):
        if row.terminals and row.places and not word.written.islower():
            yield word
        for phrase in row.phrases:
            if texts[at : at + len(phrase)] == phrase:
                yield from words[at : at + len(phrase)]


def _compile_with_places(text, kind, names):
    """The rule, and for each word the grammar rules and aliases that can hold it directly or as a name."""
    places, lower = defaultdict(set), Lowering.lower

    def note(forest, words, seen):
        seen.add(forest)
        for (_, parts), production in forest.derivations.items():
            for symbol, part in zip(production.symbols, parts, strict=True):
                is_phrase = isinstance(part, Forest) and not symbol.startswith(("_", "keyword"))
                for word in () if is_phrase else words[part.start : part.end]:
                    places[word] |= places_of(production)
                if isinstance(part, Forest) and part not in seen:
                    note(part, words, seen)

    def noting_lower(lowering, forest, words):
        note(forest, words, set())
        return lower(lowering, forest, words)

    forget()
    with mock.patch.object(Lowering, "lower", noting_lower):
        return parse_rule(text, kind, context=names), places

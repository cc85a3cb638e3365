"""The words that may be left out of the tree: a language's filler.tsv."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

from warlex.model.ir.verbs import every_form
from warlex.parser.grammar import Production
from warlex.parser.words import word_texts

Phrase = tuple[str, ...]

# Lark names the rule that it makes for `x*` or `x+` after the rule that holds it.
_REPETITION = re.compile(r"__(.+)_(?:star|plus)_\d+")


class FillerRow(NamedTuple):
    phrases: tuple[Phrase, ...]
    # The kinds of name, such as KEYWORD, that can go whatever they say.
    terminals: frozenset[str]
    # The rules and aliases in which they are filler; none for all.
    places: frozenset[str]
    reason: str

    def holds_in(self, places: set[str]) -> bool:
        """`places` are those of a production."""
        return not self.places or not self.places.isdisjoint(places)


class Filler(NamedTuple):
    """What one production may leave out."""

    phrases: frozenset[Phrase]
    terminals: frozenset[str]

    @staticmethod
    def of(production: Production, rows: Iterable[FillerRow]) -> "Filler":
        places = places_of(production)
        found = [row for row in rows if row.holds_in(places)]
        return Filler(
            frozenset(phrase for row in found for phrase in row.phrases),
            frozenset(terminal for row in found for terminal in row.terminals),
        )

    def covers(self, words: Phrase) -> bool:
        """Whether the words are listed phrases, one after another."""
        return words in self.phrases or any(
            words[:length] in self.phrases and self.covers(words[length:]) for length in range(1, len(words))
        )


def places_of(production: Production) -> set[str]:
    """The names by which the list can speak of a production: its rule, its alias and its function."""
    repeated = _REPETITION.fullmatch(production.rule)
    rule = (repeated[1] if repeated else production.rule).partition("{")[0]
    return {rule, production.name, production.name.partition("__")[0]}


@cache
def filler_rows(language: str) -> tuple[FillerRow, ...]:
    """A language with no list has no filler."""
    file = files("warlex_grammar").joinpath(language, "filler.tsv")
    lines = file.read_text(encoding="utf-8").splitlines() if file.is_file() else []
    return tuple(map(_row, csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)))


def _row(cells: dict[str, str]) -> FillerRow:
    entries = cells["words"].split(" | ")
    return FillerRow(
        phrases=tuple(phrase for entry in entries if not entry.isupper() for phrase in _forms(entry)),
        terminals=frozenset(filter(str.isupper, entries)),
        places=frozenset(cells["only in"].split()),
        reason=cells["reason"],
    )


def _forms(entry: str) -> Iterator[Phrase]:
    """As in the grammar, "unit*" stands for every form of the word."""
    choices: list[set[str]] = []
    # A full stop alone would be taken for the end of a sentence.
    for word in word_texts(entry) or (entry,):
        choices.append(every_form(choices.pop().pop()) if word == "*" and choices else {word})
    return product(*choices)

"""A word may be left out of the tree only if the language's filler.tsv lists it."""

from itertools import product

import pytest

from warlex.lower.filler import Filler, filler_rows, places_of
from warlex.lower.language import lowering_for
from warlex.lower.silent_words import SilentWords
from warlex.model.ir.verbs import every_form
from warlex.parser.tables import tables_for

LANGUAGES = ("prose", "equipment", "cells")


def forms(word):
    return every_form(word[:-1]) if word.endswith("*") and word != "*" else [word]


def wordings(symbols, productions):
    """Each run of words that some quoted words and inlined rules stand for."""
    choices = [
        [(form,) for form in forms(symbol[1:-1])]
        if symbol.startswith('"')
        else [run for p in productions if p.rule == symbol for run in wordings(p.symbols, productions)]
        for symbol in symbols
    ]
    return [sum(choice, ()) for choice in product(*choices)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_word_that_the_grammar_can_leave_out_is_listed(language):
    productions = tables_for(language).productions
    silent = SilentWords(productions, lowering_for(language).functions)
    unlisted = set()
    for production in productions:
        for first, last in silent.runs(production):
            symbols = production.symbols[first : last + 1]
            # A repetition has no end of wordings, and its own productions have the same words.
            for words in wordings([s for s in symbols if not s.startswith("__")], productions):
                if words and not Filler.of(production, filler_rows(language)).covers(words):
                    unlisted.add(f"‘{' '.join(words)}’ in {production.name}")
    assert not unlisted, "give these words an alias, or list them in filler.tsv: " + "; ".join(
        sorted(unlisted)
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_row_has_a_reason_and_names_rules_that_exist(language):
    places = {place for production in tables_for(language).productions for place in places_of(production)}
    for row in filler_rows(language):
        assert row.reason.endswith(".")
        assert row.places - places == set()

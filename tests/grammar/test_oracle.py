"""Holds the GLR driver equal to stock Lark."""

import os
import random

import pytest
from lark import Tree
from lark.parse_tree_builder import ParseTreeBuilder

from tests.grammar.earley import earley_for, glr_steps
from tests.grammar.languages import LANGUAGES, example_lattices
from warlex.parser.tables import tables_for

# Earley is slow, so each language gets a seeded sample. Raise this to compare every example.
SENTENCES = int(os.environ.get("WARLEX_ORACLE_SENTENCES", "24"))


@pytest.fixture(scope="module")
def lattices():
    return example_lattices()


@pytest.mark.parametrize("language", LANGUAGES)
def test_both_parsers_find_the_same_trees_and_reject_the_same_sentences(language, lattices):
    sentences = [sentence for sentence in lattices[language] if sentence[2]]
    rejected = [s for s in sentences if glr_steps(language, s[0], s[2]) is None]
    accepted = [s for s in sentences if s not in rejected]
    assert accepted
    assert rejected
    for pool, most in ((accepted, SENTENCES), (rejected, SENTENCES // 2)):
        for start, text, lattice in random.Random(1).sample(pool, min(most, len(pool))):
            assert glr_steps(language, start, lattice) == earley_for(language).steps(start, lattice), text


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_production_keeps_the_children_that_lark_would(language):
    earley = earley_for(language)
    shapers = ParseTreeBuilder(earley.lark.rules, Tree, maybe_placeholders=True).create_callback()
    stock = set()
    for rule, shape in shapers.items():
        inlined = [not symbol.is_term and symbol.name.startswith("_") for symbol in rule.expansion]
        tree = shape([Tree("", [at]) if inline else at for at, inline in enumerate(inlined)])
        children = tuple(-1 if child is None else child for child in tree.children)
        stock.add((str(rule.origin.name), earley.symbols(rule), children))
    assert stock == {(p.rule, p.symbols, p.children) for p in tables_for(language).productions}

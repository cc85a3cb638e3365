"""Each .lark file and its twin in lower/ must account for each other."""

import inspect
import re
from importlib import import_module

import pytest

from tests.grammar.languages import LANGUAGES
from warlex.lower.language import lowering_for
from warlex.parser.grammar import grammar_text
from warlex.parser.tables import tables_for


def function_name(production):
    return production.name.split("__")[0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_alias_has_a_function(language):
    aliases = {name.split("__")[0] for name in re.findall(r"-> (\w+)", grammar_text(language))}
    assert aliases - lowering_for(language).functions.keys() == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_function_has_a_production(language):
    """But for helpers: those that another function of the language calls."""
    functions = lowering_for(language).functions
    own = {name: f.call for name, f in functions.items() if f.call.__module__ != "warlex.lower.common"}
    modules = {import_module(function.__module__) for function in own.values()}
    called = set(re.findall(r"(?<!def )(?<![\w.])(\w+)\(", "".join(map(inspect.getsource, modules))))
    assert own.keys() - called - set(map(function_name, tables_for(language).productions)) == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_function_can_take_the_children_of_its_productions(language):
    lowering = lowering_for(language)
    rules = {production.rule for production in tables_for(language).productions}
    misfits = set()
    for production in tables_for(language).productions:
        kept = [production.symbols[at] for at in production.children if at >= 0]
        # An inlined rule gives any number of children.
        if any(symbol.startswith("_") and symbol in rules for symbol in kept):
            continue
        _, function, takes_words, *_ = lowering.plan(production)
        try:
            inspect.signature(function).bind(*production.children, **{"words": []} if takes_words else {})
        except TypeError:
            misfits.add(f"{production.name}: {' '.join(production.symbols)}")
    assert misfits == set()

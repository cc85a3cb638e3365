"""No function in lower/ may outlive the productions that it lowered."""

import inspect
import re
from importlib import import_module

import pytest

from tests.grammar.languages import LANGUAGES
from warlex.lower.language import lowering_for
from warlex.parser.tables import tables_for


def function_name(production):
    return production.name.split("__")[0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_function_has_a_production(language):
    """But for helpers: those that another function of the language calls."""
    functions = lowering_for(language).functions
    own = {name: f.call for name, f in functions.items() if f.call.__module__ != "warlex.lower.common"}
    modules = {import_module(function.__module__) for function in own.values()}
    called = set(re.findall(r"(?<!def )(?<![\w.])(\w+)\(", "".join(map(inspect.getsource, modules))))
    assert own.keys() - called - set(map(function_name, tables_for(language).productions)) == set()

"""Matches each production with the function that lowers it.

That is the function named after its alias or rule. An alias `name__a__b` calls `name("a", "b", *children)`. A
production with no function passes on its only child. A function that takes the keyword `words` is also given
the words that it spans.
"""

import inspect
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import NamedTuple

from warlex.parser.grammar import GrammarError, Production


class Function(NamedTuple):
    """A lowering function."""

    call: Callable[..., object]
    signature: inspect.Signature

    @property
    def takes_words(self) -> bool:
        return "words" in self.signature.parameters

    @property
    def gives_nothing(self) -> bool:
        return self.signature.return_annotation in (None, tuple[()])


def functions_in(modules: Iterable[ModuleType]) -> dict[str, Function]:
    """The public functions of the modules, by name."""
    functions = {}
    for module in modules:
        for name, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__ and not name.startswith("_"):
                if name in functions:
                    raise GrammarError(f"two modules lower {name}")
                functions[name] = Function(function, inspect.signature(function))
    return functions


def split_alias(production: Production) -> tuple[str, list[str]]:
    """The name of a production's function, and the arguments that its alias gives."""
    name, *arguments = [production.name] if production.name.startswith("_") else production.name.split("__")
    return name, arguments

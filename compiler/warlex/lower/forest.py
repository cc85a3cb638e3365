"""Lowers a packed forest to its distinct readings.

Each production is lowered by the function named after its alias or rule. An alias `name__a__b` calls
`name("a", "b", *children)`. A production with no function passes on its only child. A function that takes
the keyword `words` is also given the words that it spans.
"""

import inspect
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import product
from operator import itemgetter
from types import ModuleType
from typing import Any, TypeVar

from warlex.model.ir.base import Tree
from warlex.parser.glr import Children, Forest, Token, TooAmbiguousError
from warlex.parser.grammar import Production
from warlex.parser.words import Word

MAX_READINGS = 6
# Phrases built for one sentence, over all its readings. A real sentence takes under a tenth of this.
MAX_PHRASES = 20_000
# A rule's priority outweighs any distance of attachment.
_PRIORITY_WEIGHT = 1000

Function = TypeVar("Function", bound=Callable[..., Any])
Amended = TypeVar("Amended", bound=Tree)
Reading = tuple[int, Any]
_Plan = tuple[Callable[..., Any], bool, bool]

# The one reading of an [optional] part that is left out.
_ABSENT: list[Reading] = [(0, None)]


class MisfitError(Exception):
    """Raised by a lowering function when the parts do not fit together, which rules that reading out."""


class _Inline(tuple[Any, ...]):
    """The children of a rule whose name starts with an underscore, which its parent takes as its own."""


def nearest(function: Function) -> Function:
    """Marks a production whose last part attaches to the nearest phrase that can take it."""
    function.nearest = True  # type: ignore[attr-defined]
    return function


def require(fits: object, why: str) -> None:
    if not fits:
        raise MisfitError(why)


def amend(node: Amended, **changes: Any) -> Amended:
    """A copy of a node that will take the span of all the words now being lowered."""
    return node.but(span=None, **changes)


class Lowering:
    """The public functions of some modules, by the names of the productions that they lower."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        self.functions: dict[str, Callable[..., Any]] = {}
        for module in modules:
            for name, function in inspect.getmembers(module, inspect.isfunction):
                if function.__module__ == module.__name__ and not name.startswith("_"):
                    if name in self.functions:
                        raise ValueError(f"two modules lower {name}")
                    self.functions[name] = function
        self.plan = cache(self._plan)

    def readings(self, forest: Forest, words: list[Word]) -> list[Any]:
        """The readings that the attachment rules leave. Raises MisfitError when none is well typed."""
        run = _Run(self, words)
        found = run.lower(forest)
        if not found:
            raise MisfitError(run.misfit)
        return [value for cost, value in found if cost == found[0][0]]

    def _plan(self, name: str) -> _Plan:
        """A production's function, whether that takes the words, and whether it attaches to the nearest."""
        head, *arguments = name.split("__") if not name.startswith("_") else [name]
        function = self.functions.get(head) or (_inline if name.startswith("_") else _only_child)
        takes_words = "words" in inspect.signature(function).parameters
        bound = partial(function, *arguments) if arguments else function
        return bound, takes_words, hasattr(function, "nearest")


def _inline(*children: Any) -> _Inline:
    return _Inline(children)


def _only_child(child: Any) -> Any:
    return child


class _Run:
    def __init__(self, lowering: Lowering, words: list[Word]) -> None:
        self.plan = lowering.plan
        self.words = words
        self.done: dict[Forest, list[Reading]] = {}
        self.budget = MAX_PHRASES
        self.misfit = "its parts do not fit together"

    def lower(self, forest: Forest | Token) -> list[Reading]:
        if not isinstance(forest, Forest):
            return [(0, forest.value)]
        found = self.done.get(forest)
        if found is None:
            found = []
            for (_, parts), production in forest.derivations.items():
                function, _, _ = plan = self.plan(production.name)
                if function is not _only_child or production.children != (0,) or production.priority:
                    found += self._derive(forest, production, plan, parts)
                elif len(forest.derivations) > 1:
                    found += self.lower(parts[0])
                else:
                    return self.lower(parts[0])
            self.done[forest] = found = _cheapest(found) if len(found) > 1 else found
        return found

    def _derive(self, forest: Forest, production: Production, plan: _Plan, parts: Children) -> list[Reading]:
        _, _, _, kept, priority = production
        function, takes_words, attaches = plan
        if takes_words:
            function = partial(function, words=self.words[forest.start : forest.end])
        base = -priority * _PRIORITY_WEIGHT + (parts[-1].start - forest.start if attaches else 0)
        options, found = [], []
        for index in kept:
            options.append(self.lower(parts[index]) if index >= 0 else _ABSENT)
        for choice in product(*options):
            self.budget -= 1
            if self.budget < 0:
                raise TooAmbiguousError
            cost = base
            children: list[Any] = []
            for price, child in choice:
                cost += price
                if type(child) is _Inline:
                    children += child
                else:
                    children.append(child)
            try:
                value = function(*children)
            except MisfitError as misfit:
                self.misfit = str(misfit)
                continue
            if function is not _only_child:
                self._place(value, forest)
            found.append((cost, value))
        return found

    def _place(self, value: Any, forest: Forest) -> None:
        """Gives the nodes that a function has just made the span of its words."""
        for node in value if type(value) is tuple else (value,):
            if isinstance(node, Tree) and node.span is None:
                node.__dict__["span"] = self.words[forest.start].start, self.words[forest.end - 1].end


def _cheapest(found: list[Reading]) -> list[Reading]:
    distinct: list[Reading] = []
    values = []
    for reading in sorted(found, key=itemgetter(0)):
        if reading[1] not in values:
            distinct.append(reading)
            values.append(reading[1])
            if len(distinct) == MAX_READINGS:
                break
    return distinct

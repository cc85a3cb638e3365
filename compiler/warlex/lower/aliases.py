"""Matches each production with the function that lowers it, and checks that they fit.

That is the function named after its alias or rule. An alias `name__a__b` calls `name("a", "b", *children)`. A
production with no function passes on its only child. A function that takes the keyword `words` is also given
the words that it spans.
"""

import inspect
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Literal, get_args, get_origin

from warlex.model.ir import vocabulary
from warlex.parser.grammar import GrammarError, Production

# The function that passes on its argument, for whichever function takes the rule as a child.
_WORD = "word"
# The fewest and the most of something. The most can be infinite.
_Range = tuple[float, float]


@dataclass(frozen=True)
class Function:
    """A lowering function."""

    call: Callable[..., object]
    signature: inspect.Signature

    @cached_property
    def takes_words(self) -> bool:
        return "words" in self.signature.parameters

    @property
    def gives_nothing(self) -> bool:
        return self.signature.return_annotation in (None, tuple[()])

    @cached_property
    def arity(self) -> _Range:
        parameters = self.signature.parameters.values()
        placed = [p for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
        takes_more = any(p.kind is p.VAR_POSITIONAL for p in parameters)
        return sum(p.default is p.empty for p in placed), math.inf if takes_more else len(placed)

    def arguments(self, written: Sequence[str]) -> list[str]:
        """The words that an alias's arguments stand for. One outside its closed set is a KeyError."""
        pairs = zip(written, self._closed_sets, strict=False)
        return [words[word] if words else word for word, words in pairs]

    @cached_property
    def _closed_sets(self) -> list[dict[str, str]]:
        return [_closed_set(parameter.annotation) for parameter in self.signature.parameters.values()]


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


def check_aliases(productions: Sequence[Production], functions: Mapping[str, Function]) -> None:
    """Raises GrammarError at the first production that its function could not lower."""
    counts = _ChildCounts(productions)
    distinct = {(p.name, counts.of(p)): p for p in productions if not p.rule.startswith("_")}
    for (alias, children), production in distinct.items():
        if fault := _fault(production, children, functions):
            rule = production.rule
            where = f"the rule {rule}" if alias == rule else f"the alias {alias} in the rule {rule}"
            raise GrammarError(f"{where} {fault}")


def _fault(production: Production, children: _Range, functions: Mapping[str, Function]) -> str | None:
    name, arguments = split_alias(production)
    function = functions.get(name)
    if function is None:
        if production.name != production.rule:
            return f"has no function ‘{name}’"
        return None if children == (1, 1) else "needs a function, since it has no only child to pass on"
    fewest, most = function.arity
    for given in (children[0] + len(arguments), children[1] + len(arguments)):
        if not fewest <= given <= most:
            count = "any number of" if given == math.inf else given
            return f"gives {count} arguments and children, which the function ‘{name}’ cannot take"
    try:
        if arguments:
            function.arguments(arguments)
    except KeyError as unknown:
        return f"gives ‘{unknown.args[0]}’, which is not among the words that the function ‘{name}’ takes"
    return None


def check_words(productions: Sequence[Production], functions: Mapping[str, Function]) -> None:
    """The `word__…` aliases of one rule must all name words of one closed set.

    The sets are the IR's vocabulary, and the `Literal` types in the annotations of the functions.
    """
    annotations = [p.annotation for f in functions.values() for p in f.signature.parameters.values()]
    annotations += [value for _, value in inspect.getmembers(vocabulary) if get_origin(value) is Literal]
    sets = [
        words for annotation in {id(a): a for a in annotations}.values() if (words := _closed_set(annotation))
    ]
    by_rule = defaultdict(set)
    for production in productions:
        if production.name.startswith(f"{_WORD}__"):
            by_rule[production.rule].update(split_alias(production)[1])
    for rule, given in by_rule.items():
        if strays := min((given - known.keys() for known in sets), key=len):
            alias = f"{_WORD}__{min(strays)}"
            raise GrammarError(
                f"the alias {alias} in the rule {rule} is not in the closed set of that rule: "
                "one Literal type must have all of the rule’s words"
            )


def _closed_set(annotation: object) -> dict[str, str]:
    """The words that an annotation allows, by their spelling in an alias."""
    return {word.replace(" ", "_").replace("-", "_"): word for word in _literals(annotation)}


def _literals(annotation: object) -> Iterator[str]:
    for part in get_args(annotation):
        if get_origin(annotation) is not Literal:
            yield from _literals(part)
        elif isinstance(part, str):
            yield part


class _ChildCounts:
    """How many children a production gives, when those of its inlined rules are spread out."""

    def __init__(self, productions: Sequence[Production]) -> None:
        self._inlined: dict[str, list[Production]] = defaultdict(list)
        for production in productions:
            if production.rule.startswith("_"):
                self._inlined[production.rule].append(production)
        self._known: dict[str, _Range] = {}

    def of(self, production: Production) -> _Range:
        if self._inlined.keys().isdisjoint(production.symbols):
            return len(production.children), len(production.children)
        fewest: float = 0
        most: float = 0
        for at in production.children:
            is_inlined = at >= 0 and production.symbols[at] in self._inlined
            least, greatest = self._of_rule(production.symbols[at]) if is_inlined else (1, 1)
            fewest, most = fewest + least, most + greatest
        return fewest, most

    def _of_rule(self, rule: str) -> _Range:
        if rule not in self._known:
            # While it is being counted, a rule that repeats counts as nothing within itself.
            self._known[rule] = (0, 0)
            ranges = [self.of(production) for production in self._inlined[rule]]
            repeats = any(rule in production.symbols for production in self._inlined[rule])
            most = max(greatest for _, greatest in ranges)
            self._known[rule] = min(least for least, _ in ranges), math.inf if repeats and most else most
        return self._known[rule]

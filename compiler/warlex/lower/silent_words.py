"""Works out which of a production's quoted words make no difference to the tree.

Lark drops quoted words, so a word counts only by choosing the production that it is in. It is silent if the
same function would get the same children without it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby

from warlex.lower.aliases import Function, split_alias
from warlex.parser.grammar import Production

# The positions of a production's first silent symbol and of the last one that follows it without a gap.
Run = tuple[int, int]


class SilentWords:
    def __init__(self, productions: Sequence[Production], functions: Mapping[str, Function]) -> None:
        self._functions = functions
        self._by_rule: dict[str, list[Production]] = defaultdict(list)
        self._by_alias: dict[tuple[str, str], list[Production]] = defaultdict(list)
        for production in productions:
            self._by_rule[production.rule].append(production)
            self._by_alias[production.rule, production.name].append(production)
        self._only_words = cache(self._is_only_words)

    def runs(self, production: Production) -> list[Run]:
        """The stretches of the production that could be left out."""
        symbols = production.symbols
        words = {at for at, symbol in enumerate(symbols) if self._only_words(symbol)}
        if not words:
            return []
        if self._gives_nothing(production) or (
            self._passes_on(production) and self._child_can_stand_alone(production, words)
        ):
            return list(_runs(words))
        silent: set[int] = set()
        for other in self._by_alias[production.rule, production.name]:
            if len(other.symbols) < len(symbols) and (extra := _extra(symbols, other.symbols)) <= words:
                silent |= extra
        return list(_runs(silent))

    def _gives_nothing(self, production: Production) -> bool:
        function = self._functions.get(split_alias(production)[0])
        return function is not None and function.gives_nothing

    def _passes_on(self, production: Production) -> bool:
        return production.name == production.rule and production.name not in self._functions

    def _is_only_words(self, symbol: str) -> bool:
        """True of a quoted word, and of an inlined rule that holds nothing else."""
        if symbol not in self._by_rule:
            return symbol.startswith('"')
        parts = {part for production in self._by_rule[symbol] for part in production.symbols}
        return symbol.startswith("_") and all(map(self._only_words, parts - {symbol}))

    def _child_can_stand_alone(self, production: Production, words: set[int]) -> bool:
        """Whether the rule also takes the production's child with no words around it."""
        children = [production.symbols[at] for at in production.children if at >= 0 and at not in words]
        reached, waiting = {production.rule}, [production.rule]
        while waiting:
            for other in self._by_rule.get(waiting.pop(), ()):
                if len(other.symbols) == 1 and other.symbols[0] not in reached and self._passes_on(other):
                    reached.add(other.symbols[0])
                    waiting.append(other.symbols[0])
        return len(children) == 1 and children[0] in reached


def _extra(longer: Sequence[str], shorter: Sequence[str]) -> set[int]:
    """The positions that must go from `longer` to leave `shorter`: none if that cannot be done."""
    extra, matched = set(), 0
    for at, symbol in enumerate(longer):
        if matched < len(shorter) and symbol.replace("*", "") == shorter[matched].replace("*", ""):
            matched += 1
        else:
            extra.add(at)
    return extra if matched == len(shorter) else set()


def _runs(positions: set[int]) -> Iterator[Run]:
    for _, run in groupby(enumerate(sorted(positions)), key=lambda pair: pair[1] - pair[0]):
        found = [position for _, position in run]
        yield found[0], found[-1]

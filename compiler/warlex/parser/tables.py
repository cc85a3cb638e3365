"""SLR parse tables with their conflicts kept. A state is built when a sentence first reaches it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from warlex.model.ir.verbs import every_form
from warlex.parser.grammar import Production, load_productions

END = "$END"

# A production's number, and how many of its symbols have been read.
Item = tuple[int, int]


class State(dict[str, "State | None"]):
    """Maps each symbol to the state after it, or to None where it cannot come next."""

    __slots__ = ("accepts", "advances", "predicted", "reductions", "shifts", "tables")
    __hash__ = object.__hash__  # type: ignore[assignment]

    def __init__(self, tables: "Tables", items: Iterable[Item], awaited: Iterable[str] = ()) -> None:
        self.tables = tables
        self.advances: dict[str, list[Item]] = defaultdict(list)
        # Each finished production with its rule, its length and the terminals that can follow it.
        self.reductions: list[tuple[Production, str, int, int]] = []
        for number, dot in items:
            production = tables.productions[number]
            if dot < len(production.symbols):
                self.advances[production.symbols[dot]].append((number, dot + 1))
            else:
                self.reductions.append((production, production.rule, dot, tables.follow[production.rule]))
        self.predicted = self.shifts = 0
        for symbol in (*self.advances, *awaited):
            self.predicted |= tables.left_corners.get(symbol, 0)
            self.shifts |= tables.first[symbol]
        # The terminals that this state can shift or reduce on.
        self.accepts = self.shifts
        for *_, follow in self.reductions:
            self.accepts |= follow

    def __missing__(self, symbol: str) -> "State | None":
        begun = [(number, 1) for number, rule in self.tables.begun_by[symbol] if rule & self.predicted]
        items = frozenset((*self.advances.get(symbol, ()), *begun))
        self[symbol] = state = self.tables.state(items) if items else None
        return state


class Tables:
    """One language's productions, with sets of terminals and of rules held as bit masks."""

    def __init__(self, productions: list[Production]) -> None:
        self.productions = productions
        rules = {rule: 1 << bit for bit, rule in enumerate(dict.fromkeys(p.rule for p in productions))}
        terminals = {symbol for p in productions for symbol in p.symbols} - rules.keys()
        self.terminals = {name: 1 << bit for bit, name in enumerate([END, *sorted(terminals)])}
        self.begun_by: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for number, production in enumerate(productions):
            self.begun_by[production.symbols[0]].append((number, rules[production.rule]))
        corners = {(p.rule, p.symbols[0]) for p in productions}
        self.first = _spread(dict.fromkeys(rules, 0) | self.terminals, corners)
        self.left_corners = _spread(rules, {pair for pair in corners if pair[1] in rules})
        self.follow = self._follow_sets(rules)
        self.spellings = _spellings(terminals)
        self._states: dict[frozenset[Item], State] = {}
        self.starts = {rule: State(self, (), [rule]) for rule in rules if rule.startswith("start_")}

    def state(self, items: frozenset[Item]) -> State:
        if items not in self._states:
            self._states[items] = State(self, sorted(items))
        return self._states[items]

    def _follow_sets(self, rules: Iterable[str]) -> dict[str, int]:
        follow = {rule: self.terminals[END] if rule.startswith("start_") else 0 for rule in rules}
        for production in self.productions:
            for symbol, after in zip(production.symbols, production.symbols[1:], strict=False):
                if symbol in follow:
                    follow[symbol] |= self.first[after]
        return _spread(follow, {(p.symbols[-1], p.rule) for p in self.productions if p.symbols[-1] in follow})


def _spread(masks: dict[str, int], flows: set[tuple[str, str]]) -> dict[str, int]:
    """Adds the second mask of each pair to the first, until nothing changes."""
    masks, changed = dict(masks), True
    while changed:
        changed = False
        for to, source in flows:
            if masks[source] & ~masks[to]:
                masks[to] |= masks[source]
                changed = True
    return masks


def _spellings(terminals: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The quoted terminals that each word matches. "unit*" matches every form of the word."""
    found: dict[str, list[str]] = defaultdict(list)
    for terminal in sorted(terminals):
        if terminal.startswith('"'):
            word = terminal[1:-1]
            for form in every_form(word[:-1]) if len(word) > 1 and word.endswith("*") else (word,):
                found[form].append(terminal)
    return {word: tuple(matches) for word, matches in found.items()}


@cache
def tables_for(language: str) -> Tables:
    """The tables of a folder of warlex_grammar."""
    return Tables(load_productions(language))

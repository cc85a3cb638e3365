"""A GLR driver: every parse of a token lattice at once, as a packed forest. No rule may be empty."""

from collections.abc import Sequence
from typing import NamedTuple

from warlex.parser.grammar import Production
from warlex.parser.tables import END, State, Tables

# The longest real sentence takes under a tenth of this.
MAX_REDUCTIONS = 50_000


class Token(NamedTuple):
    """A terminal that the words from `start` up to `end` can be read as."""

    terminal: str
    value: object
    start: int
    end: int


class Forest:
    """Every way to derive one rule from one run of words."""

    __slots__ = ("derivations", "end", "start")

    start: int
    end: int
    derivations: "dict[tuple[int, Children], Production]"


Children = tuple[Forest | Token, ...]


class StuckError(Exception):
    """No parse gets past the word at `position`. `expected` holds the terminals that could have come."""

    def __init__(self, position: int, tables: Tables, accepted: int) -> None:
        super().__init__(position)
        self.position = position
        self._tables = tables
        self._accepted = accepted

    @property
    def expected(self) -> list[str]:
        return [name for name, bit in self._tables.terminals.items() if bit & self._accepted]


class TooAmbiguousError(Exception):
    """Parsing or lowering a sentence took more work than its limit."""


class _Top:
    """A node of the graph-structured stack."""

    __slots__ = ("below", "position", "state")

    def __init__(self, state: State, position: int, below: "dict[_Top, Forest | Token]") -> None:
        self.state = state
        self.position = position
        self.below = below


# The tops that end at one word.
_Level = dict[State, _Top]


def parse(tables: Tables, start: str, lattice: Sequence[Sequence[Token]]) -> Forest:
    """Parses a lattice, which lists for each word the tokens that begin there."""
    first = tables.starts[start]
    levels: list[_Level] = [{} for _ in range(len(lattice) + 1)]
    levels[0][first] = _Top(first, 0, {})
    budget, reached = MAX_REDUCTIONS, 0
    for position, tokens in enumerate(lattice):
        if level := levels[position]:
            reached, lookahead = position, 0
            for token in tokens:
                lookahead |= tables.terminals[token.terminal]
            _, budget = _reduce(level, position, lookahead, budget)
            _shift(level, tokens, levels)
    if levels[-1]:
        reached = len(lattice)
        forests, _ = _reduce(levels[-1], reached, tables.terminals[END], budget)
        if (start, 0) in forests:
            return forests[start, 0]
    raise StuckError(reached, tables, _acceptable(levels[reached], reached, start))


def _shift(level: _Level, tokens: Sequence[Token], levels: list[_Level]) -> None:
    for token in tokens:
        terminal, end = token.terminal, token.end
        for state, top in level.items():
            if (after := state[terminal]) is None:
                continue
            if after in levels[end]:
                levels[end][after].below[top] = token
            else:
                levels[end][after] = _Top(after, end, {top: token})


def _reduce(
    level: _Level, position: int, lookahead: int, budget: int
) -> tuple[dict[tuple[str, int], Forest], int]:
    """Makes every reduction that the next word allows. A compile spends more time here than anywhere."""
    forests: dict[tuple[str, int], Forest] = {}
    linked: set[tuple[str, _Top]] = set()
    # As no rule is empty, each new link needs only the reductions that end with it.
    links = []
    for state, top in level.items():
        if state.reductions:
            for below, last in top.below.items():
                links.append((state, below, last))
    while links:
        state, below, last = links.pop()
        for production, rule, length, follow in state.reductions:
            if not follow & lookahead:
                continue
            for base, children in ((below, (last,)),) if length == 1 else _paths(below, last, length):
                budget -= 1
                if budget < 0:
                    raise TooAmbiguousError
                after, start = base.state[rule], base.position
                if start and (after is None or not after.accepts & lookahead):
                    continue
                forest = forests.get(key := (rule, start))
                if forest is None:
                    # Filled in here, since a call of `__init__` would take twice as long.
                    forest = forests[key] = Forest()
                    forest.start, forest.end, forest.derivations = start, position, {}
                forest.derivations[id(production), children] = production
                if after is None or (link := (rule, base)) in linked:
                    continue
                linked.add(link)
                if after.reductions:
                    links.append((after, base, forest))
                # Most states only pass their phrase on to a wider rule, and need no place on the stack.
                if after.shifts & lookahead:
                    if after in level:
                        level[after].below[base] = forest
                    else:
                        level[after] = _Top(after, position, {base: forest})
    return forests, budget


def _paths(below: _Top, last: Forest | Token, length: int) -> list[tuple[_Top, Children]]:
    """Each way down the stack over `length` symbols: where it ends, and what it passed."""
    paths: list[tuple[_Top, Children]] = []
    for under, child in below.below.items():
        paths.append((under, (child, last)))
    for _ in range(length - 2):
        shorter, paths = paths, []
        for top, rest in shorter:
            for under, child in top.below.items():
                paths.append((under, (child, *rest)))
    return paths


def _acceptable(level: _Level, position: int, start: str) -> int:
    """The terminals that could be shifted here, whatever had to be reduced first."""
    forests, _ = _reduce(level, position, -1, MAX_REDUCTIONS)
    accepted = next(iter(level)).tables.terminals[END] if (start, 0) in forests else 0
    for state in level:
        accepted |= state.shifts
    return accepted

"""A GLR driver: every parse of a token lattice at once, as a packed forest. No rule may be empty."""

from collections.abc import Sequence
from typing import NamedTuple

from warlex.parser.grammar import Production
from warlex.parser.tables import END, State, Tables

# The longest real sentence takes under a tenth of this.
MAX_REDUCTIONS = 200_000


class Token(NamedTuple):
    """A terminal that the words from `start` up to `end` can be read as."""

    terminal: str
    value: object
    start: int
    end: int


class Forest:
    """Every way to derive one rule from one run of words."""

    __slots__ = ("derivations", "end", "start")

    def __init__(self, start: int, end: int) -> None:
        self.start = start
        self.end = end
        self.derivations: dict[tuple[int, Children], Production] = {}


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
    """The forest outgrew its limit."""


class _Top:
    """A node of the graph-structured stack."""

    __slots__ = ("below", "position", "state")

    def __init__(self, state: State, position: int) -> None:
        self.state = state
        self.position = position
        self.below: dict[_Top, Forest | Token] = {}


def parse(tables: Tables, start: str, lattice: Sequence[Sequence[Token]]) -> Forest:
    """Parses a lattice, which lists for each word the tokens that begin there."""
    first = tables.starts[start]
    # States are dictionaries, so each level keys its tops by the state's identity.
    levels: list[dict[int, _Top]] = [{} for _ in range(len(lattice) + 1)]
    levels[0][id(first)] = _Top(first, 0)
    budget, reached = MAX_REDUCTIONS, 0
    for position, tokens in enumerate([*lattice, [Token(END, None, 0, 0)]]):
        level = levels[position]
        if not level:
            continue
        reached, lookahead = position, 0
        for token in tokens:
            lookahead |= tables.terminals[token.terminal]
        forests, budget = _reduce(level, position, lookahead, budget)
        for token in tokens:
            if token.terminal == END and (start, 0) in forests:
                return forests[start, 0]
            _shift(level, token, levels[token.end])
    raise StuckError(reached, tables, _acceptable(levels[reached], reached, start))


def _shift(level: dict[int, _Top], token: Token, target: dict[int, _Top]) -> None:
    for top in level.values():
        state = top.state[token.terminal]
        if state is not None:
            new = target.get(id(state)) or target.setdefault(id(state), _Top(state, token.end))
            new.below[top] = token


def _reduce(
    level: dict[int, _Top], position: int, lookahead: int, budget: int
) -> tuple[dict[tuple[str, int], Forest], int]:
    forests: dict[tuple[str, int], Forest] = {}
    # As no rule is empty, each new link needs only the reductions that end with it.
    links = [(top.state, below, last) for top in level.values() for below, last in top.below.items()]
    while links:
        state, below, last = links.pop()
        for production, rule, length, follow in state.reductions:
            if not follow & lookahead:
                continue
            paths: list[tuple[_Top, Children]] = [(below, (last,))]
            for _ in range(length - 1):
                paths = [(under, (child, *rest)) for top, rest in paths for under, child in top.below.items()]
            budget -= len(paths)
            if budget < 0:
                raise TooAmbiguousError
            for base, children in paths:
                after = base.state[rule]
                if base.position and (after is None or not after.accepts & lookahead):
                    continue
                forest = forests.get((rule, base.position))
                if forest is None:
                    forest = forests[rule, base.position] = Forest(base.position, position)
                forest.derivations[id(production), children] = production
                if after is None:
                    continue
                top = level.get(id(after)) or level.setdefault(id(after), _Top(after, position))
                if base not in top.below:
                    top.below[base] = forest
                    links.append((after, base, forest))
    return forests, budget


def _acceptable(level: dict[int, _Top], position: int, start: str) -> int:
    """The terminals that could be shifted here, whatever had to be reduced first."""
    forests, _ = _reduce(level, position, -1, MAX_REDUCTIONS)
    tables = next(iter(level.values())).state.tables
    accepted = tables.terminals[END] if (start, 0) in forests else 0
    for top in level.values():
        for symbol in top.state.advances if position else (start,):
            accepted |= tables.first[symbol]
    return accepted

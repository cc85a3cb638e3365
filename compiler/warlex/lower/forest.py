"""Lowers a packed forest to its distinct readings."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from operator import itemgetter
from typing import NamedTuple, TypeVar

from warlex.lower.aliases import Function, split_alias
from warlex.lower.filler import Filler, FillerRow
from warlex.lower.silent_words import Run, SilentWords
from warlex.model.ir.base import Tree
from warlex.parser.glr import Children, Forest, Token, TooAmbiguousError
from warlex.parser.grammar import Production
from warlex.parser.words import Word

MAX_READINGS = 6
# Phrases built for one sentence, over all its readings. A real sentence takes under a tenth of this.
MAX_PHRASES = 20_000
# A rule's priority outweighs any distance of attachment, and a lost word outweighs any priority.
_PRIORITY_WEIGHT = 1000
_LOST_WORD_WEIGHT = 10**9
# Stands among a reading's names for words that it leaves out although they are not filler.
_LOST = "LOST"
_NUMBERS = ("NUMBER", "DICE")

AnyFunction = TypeVar("AnyFunction", bound=Callable[..., object])
Amended = TypeVar("Amended", bound=Tree)
# Its cost, its value, and the names that it has read. It is a plain tuple for speed.
_Reading = tuple[int, object, tuple[Token, ...]]

# The one reading of an [optional] part that is left out.
_ABSENT: list[_Reading] = [(0, None, ())]
_ATTACH_TO_NEAREST: set[Callable[..., object]] = set()


class MisfitError(Exception):
    """Raised by a lowering function when the parts do not fit together, which rules that reading out."""


class WordLostError(Exception):
    """Every reading leaves out words that are not filler, such as those from `start` up to `end`."""

    def __init__(self, start: int, end: int) -> None:
        super().__init__(start, end)
        self.start = start
        self.end = end


def nearest(function: AnyFunction) -> AnyFunction:
    """Marks a production whose last part attaches to the nearest phrase that can take it."""
    _ATTACH_TO_NEAREST.add(function)
    return function


def require(fits: object, why: str) -> None:
    if not fits:
        raise MisfitError(why)


def amend(node: Amended, **changes: object) -> Amended:
    """A copy of a node that will take the span of all the words now being lowered."""
    return node.but(span=None, **changes)


class Lowered(NamedTuple):
    readings: tuple[object, ...]
    # The names that the first reading is made from, which must reach the IR.
    names: tuple[Token, ...]


class Plan(NamedTuple):
    """How one production is lowered."""

    production: Production
    call: Callable[..., object]
    takes_words: bool
    attaches_to_nearest: bool
    # Where it has words that make no difference, and which words may do so.
    silent: Sequence[Run]
    filler: Filler
    # It has no words, function or priority of its own, so its readings are its child's.
    is_transparent: bool


class Lowering:
    """A language's productions and functions. With no list of `filler`, any word can be left out."""

    def __init__(
        self,
        productions: Sequence[Production],
        functions: Mapping[str, Function],
        filler: Sequence[FillerRow] | None,
    ) -> None:
        self.functions = functions
        self._filler = filler
        self._silent_words = SilentWords(productions, functions)
        # By the production's identity, which is quicker to hash.
        self.plans: dict[int, Plan] = {}

    def lower(self, forest: Forest, words: list[Word]) -> Lowered:
        """The readings that the attachment rules leave. Raises MisfitError when none is well typed."""
        run = _Run(self, words)
        found = run.lower(forest)
        if not found:
            raise MisfitError(run.misfit)
        least, _, names = found[0]
        for name in names:
            if name.terminal == _LOST:
                raise WordLostError(name.start, name.end)
        return Lowered(tuple(value for cost, value, _ in found if cost == least), names)

    def plan(self, production: Production) -> Plan:
        """Worked out when a sentence first uses the production."""
        name, arguments = split_alias(production)
        function = self.functions.get(name)
        call = function.call if function else _inline if name.startswith("_") else _only_child
        silent = self._silent_words.runs(production) if self._filler is not None else ()
        filler = Filler.of(production, self._filler or ())
        plain = call is _only_child and production.children == (0,)
        self.plans[id(production)] = plan = Plan(
            production,
            partial(call, *function.arguments(arguments)) if function and arguments else call,
            takes_words=function is not None and function.takes_words,
            attaches_to_nearest=call in _ATTACH_TO_NEAREST,
            silent=silent,
            filler=filler,
            is_transparent=plain and not (production.priority or silent or filler.terminals),
        )
        return plan


class _Inline(tuple[object, ...]):
    """The children of a rule whose name starts with an underscore, which its parent takes as its own."""


def _inline(*children: object) -> _Inline:
    return _Inline(children)


def _only_child(child: object) -> object:
    return child


class _Run:
    """The lowering of one sentence."""

    def __init__(self, lowering: Lowering, words: list[Word]) -> None:
        self.lowering = lowering
        self.plans = lowering.plans
        self.words = words
        self.budget = MAX_PHRASES
        self.texts = tuple(word.text for word in words)
        self.done: dict[Forest, list[_Reading]] = {}
        self.misfit = "its parts do not fit together"

    def lower(self, forest: Forest | Token) -> list[_Reading]:
        if not isinstance(forest, Forest):
            is_name = forest.terminal[0] not in '"_' and forest.terminal not in _NUMBERS
            return [(0, forest.value, (forest,) if is_name else ())]
        found = self.done.get(forest)
        if found is None:
            found = []
            for (_, parts), production in forest.derivations.items():
                plan = self.plans.get(id(production)) or self.lowering.plan(production)
                if not plan.is_transparent:
                    found += self._derive(forest, plan, parts)
                elif len(forest.derivations) > 1:
                    found += self.lower(parts[0])
                else:
                    return self.lower(parts[0])
            self.done[forest] = found = _cheapest(found) if len(found) > 1 else found
        return found

    def _derive(self, forest: Forest, plan: Plan, parts: Children) -> list[_Reading]:
        production, call, takes_words, attaches_to_nearest, silent, filler, _ = plan
        if takes_words:
            call = partial(call, words=self.words[forest.start : forest.end])
        base = -production.priority * _PRIORITY_WEIGHT
        if attaches_to_nearest:
            base += parts[-1].start - forest.start
        lost: tuple[Token, ...] = ()
        for first, last in silent:
            start, end = parts[first].start, parts[last].end
            if not filler.covers(self.texts[start:end]):
                base += _LOST_WORD_WEIGHT
                lost += (Token(_LOST, None, start, end),)
        options, found = [], []
        for index in production.children:
            options.append(self.lower(parts[index]) if index >= 0 else _ABSENT)
        for choice in product(*options):
            self.budget -= 1
            if self.budget < 0:
                raise TooAmbiguousError
            cost, names = base, lost
            children: list[object] = []
            for price, child, its_names in choice:
                cost += price
                names += its_names
                if type(child) is _Inline:
                    children += child
                else:
                    children.append(child)
            try:
                value = call(*children)
            except MisfitError as misfit:
                self.misfit = str(misfit)
                continue
            if call is not _only_child:
                self._place(value, forest)
            if filler.terminals:
                names = tuple(name for name in names if name.terminal not in filler.terminals)
            found.append((cost, value, names))
        return found

    def _place(self, value: object, forest: Forest) -> None:
        """Gives the nodes that a function has just made the span of its words."""
        for node in value if type(value) is tuple else (value,):
            if isinstance(node, Tree) and node.span is None:
                # Nodes are frozen, but nothing else holds this one yet, and a copy of each would be slow.
                span = self.words[forest.start].start, self.words[forest.end - 1].end
                object.__setattr__(node, "span", span)


def _cheapest(found: list[_Reading]) -> list[_Reading]:
    distinct: list[_Reading] = []
    values = []
    for reading in sorted(found, key=itemgetter(0)):
        if reading[1] not in values:
            distinct.append(reading)
            values.append(reading[1])
            if len(distinct) == MAX_READINGS:
                break
    return distinct

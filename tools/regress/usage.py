"""Which alternatives of the prose grammar, and which words of the vocabulary, each rule is compiled with.

The worker runs this beside the compiler of any revision, so it imports nothing else of the tools.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, get_args, get_origin
from unittest import mock

from pydantic import JsonValue

from warlex.lower import forest
from warlex.model.ir import vocabulary
from warlex.parser.glr import Children, Forest, Token
from warlex.parser.grammar import Production, grammar_text
from warlex.parser.words import Word
from warlex.rules import ParsedRule

# A reading carries the names that it is made from, so its productions can travel among them.
_PRODUCTION = "PRODUCTION"
_LINE = re.compile(r"(?:(?:%extend )?(\w+)(?:\{\w+\})?(?:\.-?\d+)?:| +\|) (.+?)(?: -> (\w+))?")
_SYMBOL = re.compile(r'"(?:[^"\\]|\\.)+"|\w+')
# The fields that hold a name from the text, which may happen to be spelt like a word of the vocabulary.
_NAMES = ("kind", "name", "named_range", "resource")


class Tracer:
    """Notes the productions of each sentence that is lowered after `start`."""

    def __init__(self) -> None:
        self._of_sentence: dict[tuple[Word, ...], set[Production]] = {}
        self._fresh: set[Production] = set()

    def start(self) -> None:
        derive, lower = forest._Run._derive, forest.Lowering.lower

        def marked(run: forest._Run, node: Forest, plan: forest.Plan, parts: Children) -> object:
            mark = Token(_PRODUCTION, plan.production, 0, 0)
            return [(cost, value, (*names, mark)) for cost, value, names in derive(run, node, plan, parts)]

        def noted(lowering: forest.Lowering, node: Forest, words: list[Word]) -> forest.Lowered:
            found = lower(lowering, node, words)
            used = {name.value for name in found.names if isinstance(name.value, Production)}
            self._of_sentence[tuple(words)] = used
            self._fresh |= used
            return found._replace(names=tuple(name for name in found.names if name.terminal != _PRODUCTION))

        mock.patch.object(forest._Run, "_derive", marked).start()
        mock.patch.object(forest.Lowering, "lower", noted).start()

    def alternatives(self, rule: ParsedRule) -> list[str]:
        """Those of the rule that was compiled last. A sentence is lowered only once, and a list in pieces."""
        fresh, self._fresh = self._fresh, set()
        used = fresh.union(*(self._of_sentence.setdefault(tuple(s.parsed.words), fresh) for s in rule.steps))
        return sorted(set(filter(None, map(_alternative, used))))


@cache
def _lines() -> dict[tuple[str, str], list[tuple[set[str], str]]]:
    """The symbols and the text of each alternative, by its rule and its alias."""
    found = defaultdict(list)
    rule = ""
    for line in filter(None, map(_LINE.fullmatch, grammar_text("prose").splitlines())):
        rule = line[1] or rule
        symbols = {symbol.replace("'", "").replace("\\", "") for symbol in _SYMBOL.findall(line[2])}
        text = " ".join(re.sub(r'\(("[^()|]+")\)', r"\1", line[2]).replace('" "', " ").split())
        found[rule, line[3] or rule].append((symbols, f"{rule}: {text}"))
    return dict(found)


@cache
def _alternative(production: Production) -> str | None:
    """Lark makes several productions of a line with optional parts. This is the shortest line that fits."""
    symbols = {symbol.partition("{")[0] for symbol in production.symbols if not symbol.startswith("__")}
    lines = _lines().get((production.rule, production.name), ())
    fitting = [(len(own), text) for own, text in lines if symbols <= own]
    return min(fitting)[1] if fitting else None


@cache
def _vocabulary() -> set[str]:
    closed = (value for value in vars(vocabulary).values() if get_origin(value) is Literal)
    return {word for words in closed for word in get_args(words)}


def words_in(ir: JsonValue) -> list[str]:
    return sorted(set(_strings(ir)) & _vocabulary())


def _strings(value: JsonValue) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    parts: Sequence[JsonValue] = value if isinstance(value, list) else ()
    if isinstance(value, dict):
        parts = [part for field, part in value.items() if field not in _NAMES]
    for part in parts:
        yield from _strings(part)

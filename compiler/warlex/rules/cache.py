"""Compiles a text once, however many datasheets and snapshots repeat it."""

from typing import NamedTuple

from warlex.model.base import RuleKind
from warlex.model.compiled import CompiledText
from warlex.model.names import Names
from warlex.parser.lexicon import Lookups
from warlex.rules import parse_rule
from warlex.text.diagnostics import Diagnostic
from warlex.text.losses import Losses

_Key = tuple[str, RuleKind, str | None, Losses]


class CachedRule(NamedTuple):
    """What a text compiled to. That holds wherever the names that it looked up are the same."""

    compiled: CompiledText
    diagnostics: tuple[Diagnostic, ...]
    lookups: Lookups


class RuleCache:
    """The rules of this snapshot and of the one before, so that memory does not grow with their number."""

    def __init__(self) -> None:
        self._current: dict[_Key, list[CachedRule]] = {}
        self._previous: dict[_Key, list[CachedRule]] = {}

    def compile(
        self, text: str, kind: RuleKind, name: str | None, names: Names, *, incomplete: Losses = False
    ) -> CachedRule:
        key = text, kind, name, incomplete
        known = self._current.setdefault(key, [])
        found = _valid_in(known, names)
        if found is None:
            found = _valid_in(self._previous.get(key, []), names)
            if found is None:
                parsed = parse_rule(text, kind, name, names, incomplete=incomplete)
                found = CachedRule(parsed.compiled, parsed.diagnostics, parsed.lookups)
            known.append(found)
        return found

    def end_snapshot(self) -> None:
        self._current, self._previous = {}, self._current


def _valid_in(results: list[CachedRule], names: Names) -> CachedRule | None:
    return next((found for found in reversed(results) if found.lookups.hold_in(names)), None)

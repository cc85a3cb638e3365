"""Compiles a text once, however many datasheets, snapshots and runs repeat it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache as once
from functools import partial
from typing import NamedTuple

from pydantic import TypeAdapter
from pydantic_core import to_json

from warlex import cache
from warlex.model.base import RuleKind
from warlex.model.compiled import CompiledText
from warlex.model.ir import dump
from warlex.model.names import Names
from warlex.parser.lexicon import Lookups
from warlex.rules import parse_rule
from warlex.text.diagnostics import Diagnostic
from warlex.text.losses import Losses
from warlex.workers import Workers

# Below this many, workers would take longer to start than they save.
FEWEST_RULES_TO_SHARE = 1000
_RULES_IN_A_BATCH = 100
# One text can mean several things, as the names around it differ.
_MOST_READINGS_ON_DISK = 8


class RuleText(NamedTuple):
    """All that a rule is compiled from, but for the names in its scope."""

    text: str
    kind: RuleKind
    name: str | None
    incomplete: Losses


class CachedRule(NamedTuple):
    """What a text compiled to. That holds wherever the names that it looked up are the same."""

    compiled: CompiledText
    diagnostics: tuple[Diagnostic, ...]
    lookups: Lookups


class RuleCache:
    """Memory holds this snapshot's rules and the last one's, and so does not grow with their number."""

    def __init__(self, workers: Workers | None = None, *, on_disk: bool = False) -> None:
        self._workers = workers or Workers()
        self._on_disk = on_disk
        self._current: dict[RuleText, list[CachedRule]] = {}
        self._previous: dict[RuleText, list[CachedRule]] = {}

    def compile(
        self, text: str, kind: RuleKind, name: str | None, names: Names, *, incomplete: Losses = False
    ) -> CachedRule:
        rule = RuleText(text, kind, name, incomplete)
        found = self._known(rule, names)
        if found is None:
            found = _compiled(rule, names)
            self._current[rule].append(found)
            if self._on_disk:
                _store(rule, _encoded(found))
        return found

    def prepare(self, rules: Iterable[tuple[RuleText, Names]], on_progress: Callable[[float], None]) -> None:
        """Has the workers compile each new text, in the first scope that has it, if there are enough."""
        if self._workers.jobs < 2:
            return
        first_scopes: dict[RuleText, Names] = {}
        for rule, names in rules:
            first_scopes.setdefault(rule, names)
        new = [(rule, names) for rule, names in first_scopes.items() if self._known(rule, names) is None]
        if len(new) < FEWEST_RULES_TO_SHARE:
            return
        starts = range(0, len(new), _RULES_IN_A_BATCH)
        batches = self._workers.map(partial(_compile_batch, new, self._on_disk), starts, share=True)
        for start, batch in zip(starts, batches, strict=True):
            for position, encoded in batch:
                self._current[new[position][0]].append(_adapter().validate_json(encoded))
            on_progress(start / len(new))

    def end_snapshot(self) -> None:
        self._current, self._previous = {}, self._current

    def _known(self, rule: RuleText, names: Names) -> CachedRule | None:
        known = self._current.setdefault(rule, [])
        found = _valid_in(reversed(known), names)
        if found is None:
            found = _valid_in(reversed(self._previous.get(rule, [])), names)
            if found is None and self._on_disk:
                found = _valid_in(map(_adapter().validate_json, _stored(rule)), names)
            known += [found] if found else []
        return found


def _valid_in(results: Iterable[CachedRule], names: Names) -> CachedRule | None:
    return next((found for found in results if found.lookups.hold_in(names)), None)


def _compiled(rule: RuleText, names: Names) -> CachedRule:
    parsed = parse_rule(rule.text, rule.kind, rule.name, names, incomplete=rule.incomplete)
    return CachedRule(parsed.compiled, parsed.diagnostics, parsed.lookups)


def _compile_batch(rules: list[tuple[RuleText, Names]], on_disk: bool, start: int) -> list[tuple[int, bytes]]:
    done = []
    for position, (rule, names) in enumerate(rules[start : start + _RULES_IN_A_BATCH], start):
        # A rule that trips the compiler is left to the parent, which reports it with its place.
        with suppress(Exception):
            done.append((position, encoded := _encoded(_compiled(rule, names))))
            if on_disk:
                _store(rule, encoded)
    return done


@once
def _adapter() -> TypeAdapter[CachedRule]:
    return TypeAdapter(CachedRule)


def _encoded(rule: CachedRule) -> bytes:
    return to_json([{**vars(rule.compiled), "ir": dump(rule.compiled.ir)}, rule.diagnostics, rule.lookups])


def _stored(rule: RuleText) -> Iterator[bytes]:
    """Its readings, one to a line and the newest first."""
    return filter(None, (cache.read(cache.result_name(rule)) or b"").split(b"\n"))


def _store(rule: RuleText, encoded: bytes) -> None:
    cache.write(cache.result_name(rule), b"\n".join([encoded, *_stored(rule)][:_MOST_READINGS_ON_DISK]))

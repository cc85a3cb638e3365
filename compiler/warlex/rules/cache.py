"""Compiles a text once, however many datasheets, snapshots and runs repeat it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from warlex.cache.shelf import Shelf
from warlex.model.base import RuleKind
from warlex.model.compiled import CompiledText, Sentence
from warlex.model.ir.as_json import ir_from_json, ir_to_json, notes_to_json
from warlex.model.names import Names
from warlex.parser.lexicon import Lookups
from warlex.rules import in_stages
from warlex.rules.taking_turns import Staged, alone, in_turns
from warlex.text.diagnostics import Diagnostic
from warlex.text.losses import Losses
from warlex.text.memory import collector_paused
from warlex.workers import Workers

# Below this many, workers would take longer to start than they save.
FEWEST_RULES_TO_SHARE = 1000
# Large batches are quicker, and small ones let the processes end together.
_LARGEST_BATCH, _BATCHES_FOR_A_JOB = 150, 3
# A text is compiled again in each scope where its names differ. After a few rounds, few are left.
_ROUNDS = 3
# A copy of this is quicker to make than a new record.
_NO_TEXT = CompiledText.model_construct(text="", status="unparsed")
_SENTENCES = TypeAdapter(tuple[Sentence, ...])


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


Scoped = tuple[RuleText, Names]
# Makes notes on the IR of a text that has just been compiled, given its kind and its name without tags.
TakeNotes = Callable[[CompiledText, RuleKind, str | None], None]


class RuleCache:
    """Memory holds this snapshot's rules and the last one's, and so does not grow with their number."""

    def __init__(
        self, workers: Workers | None = None, *, on_disk: bool = False, take_notes: TakeNotes | None = None
    ) -> None:
        self.on_disk = on_disk
        self._workers, self._take_notes = workers or Workers(), take_notes
        self._shelf = Shelf("rules") if on_disk else None
        self._current: dict[RuleText, list[CachedRule]] = {}
        self._previous: dict[RuleText, list[CachedRule]] = {}
        self._settled: dict[Scoped, CachedRule] = {}

    def compile(
        self, text: str, kind: RuleKind, name: str | None, names: Names, *, incomplete: Losses = False
    ) -> CachedRule:
        rule = RuleText(text, kind, name, incomplete)
        found = self._known(rule, names)
        if found is None:
            found = alone(_compiled(rule, names, self._take_notes))
            self._current[rule].append(found)
            if self._shelf:
                self._shelf.add(rule, _encoded(found))
        return found

    def prepare(
        self,
        rules: Iterable[Scoped],
        on_progress: Callable[[float], None],
        meanwhile: Callable[[], object] = lambda: None,
    ) -> None:
        """Compiles the texts that are not known in batches, which any workers share.

        This process does `meanwhile` before it joins them. If few texts are new, it then need not.
        """
        waiting = list(rules)
        new = _first_scopes(each for each in waiting if self._is_new(each[0]))
        if len(new) >= FEWEST_RULES_TO_SHARE:
            self._workers.start()
        for number in range(_ROUNDS):
            size = _batch_size(len(new), len(waiting), self._workers.jobs)
            batches = [slice(start, start + size) for start in range(0, len(new), size)]
            compile_batch = partial(_compile_batch, new, self._take_notes)
            results = self._workers.map(compile_batch, batches, from_the_end=True)
            # The others are looked up while the workers compile.
            under_way = {rule for rule, _ in new}
            waiting = [each for each in waiting if each[0] in under_way or not self._known(*each)]
            if number == 0:
                meanwhile()
            for batch, done in zip(batches, results, strict=True):
                for position, encoded in done.items():
                    self._add(new[position][0], encoded)
                on_progress(batch.start / len(waiting))
            waiting = [each for each in waiting if not self._known(*each)]
            new = _first_scopes(waiting)

    def is_settled(self, rule: Scoped) -> bool:
        """Whether its result in that scope has been found already."""
        return rule in self._settled

    def end_snapshot(self) -> None:
        self._current, self._previous, self._settled = {}, self._current, {}
        if self._shelf:
            self._shelf.save()

    def _is_new(self, rule: RuleText) -> bool:
        return not (self._current.get(rule) or self._previous.get(rule) or self._stored(rule))

    def _known(self, rule: RuleText, names: Names) -> CachedRule | None:
        if found := self._settled.get((rule, names)):
            return found
        known = self._current.setdefault(rule, [])
        found = _valid_in(reversed(known), names)
        if found is None:
            found = _valid_in(reversed(self._previous.get(rule, [])), names)
            found = found or next(_decoded_if_valid(self._stored(rule), names), None)
            known += [found] if found else []
        if found:
            self._settled[rule, names] = found
        return found

    def _stored(self, rule: RuleText) -> Sequence[bytes]:
        return self._shelf.get(rule) if self._shelf else ()

    def _add(self, rule: RuleText, encoded: bytes) -> None:
        self._current.setdefault(rule, []).append(_decoded(encoded, _lookups(encoded)))
        if self._shelf:
            self._shelf.add(rule, encoded)


def _batch_size(new: int, in_all: int, jobs: int) -> int:
    """A few new texts go to the workers in equal shares, since this process has all the rest to look up."""
    return min(_LARGEST_BATCH, in_all // (_BATCHES_FOR_A_JOB * jobs) + 1, new // max(jobs - 1, 1) + 1)


def _first_scopes(rules: Iterable[Scoped]) -> list[Scoped]:
    """Each text once, with those of a kind together."""
    first: dict[RuleText, Names] = {}
    for rule, names in rules:
        first.setdefault(rule, names)
    return sorted(first.items(), key=lambda each: each[0].kind)


def _valid_in(results: Iterable[CachedRule], names: Names) -> CachedRule | None:
    return next((found for found in results if found.lookups.hold_in(names)), None)


def _compiled(rule: RuleText, names: Names, take_notes: TakeNotes | None) -> Staged[CachedRule]:
    parsed = yield from in_stages(rule.text, rule.kind, rule.name, names, rule.incomplete)
    yield
    if take_notes:
        take_notes(parsed.compiled, rule.kind, parsed.name)
    return CachedRule(parsed.compiled, parsed.diagnostics, parsed.lookups)


@collector_paused()
def _compile_batch(rules: list[Scoped], take_notes: TakeNotes | None, batch: slice) -> dict[int, bytes]:
    """A rule that trips the compiler is left to `compile`, whose caller reports it with its place."""

    def encoded(rule: RuleText, names: Names) -> Staged[bytes]:
        compiled = yield from _compiled(rule, names, take_notes)
        yield
        return _encoded(compiled)

    done = in_turns(encoded(*each) for each in rules[batch])
    return {batch.start + position: data for position, data in sorted(done.items())}


def _encoded(rule: CachedRule) -> bytes:
    """Four pieces of JSON with tabs between them, so that the lookups can be read without the rest."""
    rest = [vars(rule.compiled) | {"ir": None}, rule.diagnostics]
    ir = rule.compiled.ir
    return b"\t".join((to_json(rule.lookups), to_json(rest), ir_to_json(ir), notes_to_json(ir)))


def _lookups(encoded: bytes) -> Lookups:
    unknown, known = from_json(encoded[: encoded.index(b"\t")])
    return Lookups(tuple(unknown), tuple(map(tuple, known)))


def _decoded(encoded: bytes, lookups: Lookups) -> CachedRule:
    _, rest, ir, notes = encoded.split(b"\t")
    fields, diagnostics = from_json(rest)
    fields["ir"], fields["sentences"] = (
        ir_from_json(ir, notes),
        _SENTENCES.validate_python(fields["sentences"]),
    )
    compiled = _NO_TEXT.model_copy(update=fields)
    return CachedRule(compiled, tuple(Diagnostic(**each) for each in diagnostics), lookups)


def _decoded_if_valid(stored: Sequence[bytes], names: Names) -> Iterator[CachedRule]:
    for encoded in reversed(stored):
        if (lookups := _lookups(encoded)).hold_in(names):
            yield _decoded(encoded, lookups)

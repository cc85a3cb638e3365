"""Makes the snapshots of one date, or takes them from the cache: their JSON files and their rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path

from pydantic import TypeAdapter

from warlex import cache, export
from warlex.build.flattening import begin_flattening
from warlex.build.garbage_collection import no_collections
from warlex.build.idle_work import get_ready, get_ready_for_reports, write_schema
from warlex.build.inputs import Entry, Inputs
from warlex.build.options import Options
from warlex.build.pending_readings import PendingReadings
from warlex.build.progress import Progress
from warlex.build.reading import FolderReader, SnapshotKey
from warlex.build.summary import Summary
from warlex.build.unchanged import identity
from warlex.cache import archives
from warlex.link.amendments import Amendments, Fate
from warlex.link.notes import take_notes
from warlex.link.snapshot import link_snapshot, snapshot_id
from warlex.model.records import SnapshotRecord
from warlex.rules.cache import RuleCache
from warlex.store.parts import PartWriter
from warlex.text.diagnostics import InputError

# The folder of the draft that holds each snapshot's rows until they are in the corpus.
PARTS = ".parts"


@dataclass
class Made:
    """What the rest of a compile needs to know of one date's snapshots."""

    summary: Summary = field(default_factory=lambda: Summary(Path()))
    snapshots: list[export.SnapshotSummary] = field(default_factory=list)
    # The path and cause of each file that could not be read.
    refused: list[tuple[str, str]] = field(default_factory=list)
    fates: list[Fate] = field(default_factory=list)
    # Their name in the cache, if they have one.
    name: str | None = None


_MADE = TypeAdapter(Made)


def part_path(snapshot: str) -> str:
    return f"{PARTS}/{snapshot}.sqlite"


class SnapshotMaker:
    """Files in undated folders are read at once, since they can be of any date."""

    def __init__(
        self, inputs: Inputs, options: Options, draft: Path, progress: Progress, pending: PendingReadings
    ) -> None:
        self._inputs, self._options, self._draft = inputs, options, draft
        self._progress, self._pending = progress, pending
        self._rule_cache = RuleCache(options.workers, on_disk=options.cache, take_notes=take_notes)
        self._identities = {e: identity(e) for e in (*inputs.entries, *inputs.amendments) if options.cache}
        self._saving: list[Callable[[], None]] = []
        self._write_schema = partial(write_schema, draft, options.cache)
        self._schema_written: Callable[[], None] | None = None
        reader = self._new_reader()
        self.amendments = list(reader.read_amendments(inputs.amendments))
        self._read(reader, self._entries_of(None))
        self.refused: list[InputError] = reader.refused

    def dates(self) -> list[str | None]:
        dated = {entry.date for entry in self._inputs.entries if entry.date}
        return sorted({*dated, *(key.date for key in self._pending.waiting())}, key=lambda date: date or "")

    def make(self, date: str | None) -> Made:
        own = self._entries_of(date) if date else []
        undated = self._entries_of(None) if self._waiting(date) else []
        causes = [*own, *undated, *self._inputs.amendments]
        if not self._options.cache:
            return self._make(date, own)
        known = [self._identities[entry] for entry in causes]
        name = cache.result_name("snapshots", date, known, self._options.edition, self._options.text)
        if note := archives.restore(name, self._draft):
            self._pass_over(date, own)
            return _MADE.validate_json(note)
        made = self._make(date, own)
        # An input may have been edited while it was compiled.
        if known == list(map(identity, causes)):
            made.name = name
            paths = [path for snapshot in made.snapshots for path in self._files_of(snapshot.id)]
            keep = partial(archives.keep, name, _MADE.dump_json(made), self._draft, paths)
            self._saving.append(self._options.workers.begin(keep))
        return made

    def unfinished(self) -> list[Callable[[], None]]:
        """Each waits until the schema is written, or until the cache has something that was made."""
        return [self._schema_written or self._write_schema, *self._saving]

    def _make(self, date: str | None, entries: Sequence[Entry]) -> Made:
        reader, amendments = self._new_reader(), Amendments(self.amendments)
        self._read(reader, entries)
        made = Made(refused=[(error.path, error.cause) for error in reader.refused], fates=amendments.fates)
        for key in self._waiting(date):
            with no_collections():
                made.snapshots.append(self._write(key, amendments, made.summary))
        return made

    def _write(self, key: SnapshotKey, amendments: Amendments, summary: Summary) -> export.SnapshotSummary:
        name, options = snapshot_id(*key), self._options
        on_progress = partial(self._progress.compiling, name)
        self._use_idle_workers()
        readings, workers = self._pending.take(key), options.workers
        (self._draft / PARTS).mkdir(exist_ok=True)
        part = PartWriter(self._draft / part_path(name), name, workers)
        lines: dict[str, bytes] = {}

        def meanwhile(outline: SnapshotRecord) -> None:
            part.add_outline(outline := self._as_stored(outline))
            lines.update(export.datasheet_lines(outline))
            get_ready_for_reports()

        snapshot = link_snapshot(
            *key, readings, on_progress, self._rule_cache, amendments, workers, on_outline=meanwhile
        )
        summary.add(snapshot)
        self._progress.writing(name)
        modifiers = begin_flattening(snapshot, workers, on_disk=options.cache)
        snapshot = self._as_stored(snapshot)
        part.add_rules(snapshot)
        written = export.write_snapshot(snapshot, self._draft, modifiers, lines)
        part.finish(modifiers())
        return written

    def _as_stored(self, snapshot: SnapshotRecord) -> SnapshotRecord:
        return snapshot if self._options.text else export.without_text(snapshot)

    def _use_idle_workers(self) -> None:
        """They would have nothing to do while the readings are merged."""
        if not self._schema_written:
            self._options.workers.begin(get_ready)
            self._schema_written = self._options.workers.begin(self._write_schema)

    def _pass_over(self, date: str | None, entries: Sequence[Entry]) -> None:
        for entry in entries:
            self._progress.reading(entry)
        self._progress.writing(f"the snapshots of {date or 'no date'}, from the cache")
        for key in self._waiting(date):
            self._pending.take(key)

    def _files_of(self, snapshot: str) -> list[str]:
        found = (*self._draft.glob(f"json/{snapshot}/*"), *self._draft.glob(f"modifiers/{snapshot}/*"))
        return [part_path(snapshot), *sorted(path.relative_to(self._draft).as_posix() for path in found)]

    def _entries_of(self, date: str | None) -> list[Entry]:
        return [entry for entry in self._inputs.entries if entry.date == date]

    def _waiting(self, date: str | None) -> list[SnapshotKey]:
        return [key for key in self._pending.waiting() if key.date == date]

    def _new_reader(self) -> FolderReader:
        options = self._options
        return FolderReader(options.edition, self._progress.reading, options.workers, options.cache)

    def _read(self, reader: FolderReader, entries: Sequence[Entry]) -> None:
        for _, folder in groupby(sorted(entries, key=_folders), _folders):
            for key, reading in reader.read(list(folder)):
                self._pending.put(key, reading)


def _folders(entry: Entry) -> tuple[str, ...]:
    return entry.folders

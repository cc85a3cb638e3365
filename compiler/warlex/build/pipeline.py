"""The stages of a compile, from the inputs to a whole output folder."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from warlex import export
from warlex.build.garbage_collection import few_collections, no_collections
from warlex.build.inputs import Entry, Inputs
from warlex.build.pending_readings import PendingReadings
from warlex.build.progress import Progress
from warlex.build.reading import FolderReader, SnapshotKey
from warlex.build.summary import Summary
from warlex.link.amendments import Amendments
from warlex.link.snapshot import link_snapshot, snapshot_id
from warlex.model.base import Edition
from warlex.modifiers import snapshot_modifiers
from warlex.report import write_reports
from warlex.rules.cache import RuleCache
from warlex.store import DATABASE, load_corpus
from warlex.store.writer import CorpusWriter
from warlex.text.diagnostics import Diagnostic, InputError
from warlex.text.memory import forget
from warlex.workers import Workers


class Options(NamedTuple):
    edition: Edition | None
    text: bool
    cache: bool
    workers: Workers


def build(inputs: Inputs, options: Options, draft: Path, progress: Progress, summary: Summary) -> None:
    """Fills the folder `draft`, and says in `summary` what went into it."""
    with few_collections():
        _write_corpus(inputs, options, draft, progress, summary)
        if summary.snapshots:
            progress.reporting()
            # The memory that the compiler's caches hold, here and in the workers, is needed for the diffs.
            forget()
            options.workers.stop()
            with no_collections(), load_corpus(draft) as corpus:
                write_reports(corpus, draft / "reports", options.workers)


def _write_corpus(
    inputs: Inputs, options: Options, draft: Path, progress: Progress, summary: Summary
) -> None:
    reader, text = FolderReader(options.edition, progress.reading, options.workers), options.text
    written, rule_cache = [], RuleCache(options.workers, on_disk=options.cache)
    amendments = Amendments(list(reader.read_amendments(inputs.amendments)))
    with CorpusWriter(draft / DATABASE, has_text=text) as writer, closing(PendingReadings(draft)) as pending:
        for key in _complete_snapshots(inputs.entries, reader, pending):
            with no_collections():
                name = snapshot_id(*key)
                snapshot = link_snapshot(
                    *key, pending.take(key), partial(progress.compiling, name), rule_cache, amendments
                )
                summary.add(snapshot)
                progress.writing(name)
                modifiers = snapshot_modifiers(snapshot)
                snapshot = snapshot if text else export.without_text(snapshot)
                writer.add(snapshot, modifiers)
                written.append(export.write_snapshot(snapshot, draft, modifiers))
                del snapshot, modifiers
        refused = _refusals(inputs.refused + reader.refused)
        summary.refused = sorted(summary.refused + refused, key=lambda error: error.path or "")
        unapplied = list(amendments.warnings())
        summary.add_warnings(unapplied)
        loose = (*refused, *unapplied) if text else export.without_messages((*refused, *unapplied))
        writer.add_diagnostics(loose)
    if written:
        export.write_schema(draft)
        export.write_manifest(written, draft, diagnostics=loose, has_text=text)


def _complete_snapshots(
    entries: list[Entry], reader: FolderReader, pending: PendingReadings
) -> Iterator[SnapshotKey]:
    """Read the inputs into `pending`, and yield each snapshot as soon as no input can add to it.

    Files in undated folders come first, since they can be of any date.
    """
    ordered = sorted(entries, key=lambda entry: (entry.date or "", entry.folders))
    for date, dated in groupby(ordered, lambda entry: entry.date):
        for _, folder in groupby(dated, lambda entry: entry.folders):
            _read_folder(reader, list(folder), pending)
        if date:
            yield from (key for key in pending.waiting() if key.date == date)
    yield from pending.waiting()


def _read_folder(reader: FolderReader, folder: list[Entry], pending: PendingReadings) -> None:
    for key, reading in reader.read(folder):
        pending.put(key, reading)


def _refusals(errors: list[InputError]) -> list[Diagnostic]:
    return [
        Diagnostic(severity="error", code="rejected_input", message=error.cause, path=error.path)
        for error in sorted(errors, key=str)
    ]

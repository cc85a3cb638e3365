"""The stages of a compile, from paths to a published corpus."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import get_args

from warlex import export
from warlex.build.garbage_collection import few_collections, no_collections
from warlex.build.inputs import Entry, Inputs, find_inputs
from warlex.build.pending_readings import PendingReadings
from warlex.build.progress import OnProgress, Progress
from warlex.build.publish import publishing
from warlex.build.reading import FolderReader, SnapshotKey
from warlex.build.summary import NothingToCompile, Summary
from warlex.link.amendments import Amendments
from warlex.link.snapshot import link_snapshot, snapshot_id
from warlex.model.base import Edition
from warlex.modifiers import snapshot_modifiers
from warlex.report import write_reports
from warlex.rules.cache import RuleCache
from warlex.store import DATABASE, load_corpus
from warlex.store.writer import CorpusWriter
from warlex.text.diagnostics import Diagnostic, InputError, UsageError, WarlexError, internal_error
from warlex.text.memory import forget

AnyPath = str | os.PathLike[str]


def compile_corpus(
    paths: AnyPath | Iterable[AnyPath],
    out: AnyPath = "output",
    *,
    edition: Edition | None = None,
    text: bool = True,
    on_progress: OnProgress | None = None,
) -> Summary:
    """Compile files, folders and zips into the folder `out`.

    `edition` is that of the inputs that do not tell their own. Without `text`, the corpus holds none of the
    publisher's sentences. Inputs that cannot be used are listed in the result's `refused`; if none can be,
    this raises NothingToCompile. After any error, `out` is unchanged.
    """
    asked = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    if not asked:
        raise UsageError("give at least one file or folder to compile")
    if edition not in (None, *get_args(Edition)):
        raise UsageError(f"the edition is 10e or 11e, not {edition}")
    inputs = find_inputs(asked)
    progress = Progress.over([*inputs.entries, *inputs.amendments], on_progress)
    summary = Summary(Path(out), inputs.only_sample)
    try:
        with publishing(summary.out, {DATABASE, "manifest.json"}) as draft, few_collections():
            _write_corpus(inputs, FolderReader(edition, progress.reading), draft, text, progress, summary)
            if not summary.snapshots:
                lack = "amendments, but no rules to amend" if inputs.amendments else "no files to compile"
                raise NothingToCompile(summary.refused, f"{', '.join(map(str, asked))}: {lack}")
            progress.reporting()
            forget()
            with no_collections(), load_corpus(draft) as corpus:
                write_reports(corpus, draft / "reports")
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise WarlexError(f"{out}: the output cannot be written ({cause})") from error
    except WarlexError:
        raise
    except Exception as error:
        raise WarlexError(f"{internal_error(error)}. {out} is unchanged") from error
    return summary


def _write_corpus(
    inputs: Inputs, reader: FolderReader, draft: Path, text: bool, progress: Progress, summary: Summary
) -> None:
    written, rule_cache = [], RuleCache()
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

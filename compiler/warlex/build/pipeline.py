"""The stages of a compile, from the inputs to a whole output folder."""

import shutil
from contextlib import closing
from pathlib import Path

from warlex import export
from warlex.build.garbage_collection import no_collections
from warlex.build.inputs import Inputs
from warlex.build.options import Options
from warlex.build.pending_readings import PendingReadings
from warlex.build.progress import Progress
from warlex.build.snapshots import PARTS, Made, SnapshotMaker, part_path
from warlex.build.summary import Summary
from warlex.link.amendments import Amendments
from warlex.report import write_reports
from warlex.store import DATABASE, load_corpus
from warlex.store.writer import CorpusWriter
from warlex.text.diagnostics import Diagnostic, InputError
from warlex.text.memory import forget


def build(inputs: Inputs, options: Options, draft: Path, progress: Progress, summary: Summary) -> None:
    """Fills the folder `draft`, and says in `summary` what went into it."""
    with closing(PendingReadings(draft)) as pending:
        maker = SnapshotMaker(inputs, options, draft, progress, pending)
        made = [maker.make(date) for date in maker.dates()]
    for each in made:
        summary.include(each.summary)
    refused = inputs.refused + maker.refused + [InputError(*error) for m in made for error in m.refused]
    amendments = Amendments(maker.amendments, [fate for each in made for fate in each.fates])
    loose = _loose_diagnostics(refused, amendments, summary)
    if not summary.snapshots:
        return
    _write_corpus(made, loose, draft, has_text=options.text)
    unfinished = maker.unfinished()
    progress.reporting()
    # The memory that the compiler's caches hold is needed for the diffs.
    del maker
    forget()
    names = {snapshot.id: each.name for each in made for snapshot in each.snapshots if each.name}
    with no_collections(), load_corpus(draft) as corpus:
        write_reports(corpus, draft / "reports", options.workers, names)
    for finish in unfinished:
        finish()
    shutil.rmtree(draft / PARTS)


def _loose_diagnostics(
    refused: list[InputError], amendments: Amendments, summary: Summary
) -> list[Diagnostic]:
    """Those that belong to no snapshot. The summary gets them too."""
    errors = [
        Diagnostic(severity="error", code="rejected_input", message=error.cause, path=error.path)
        for error in sorted(refused, key=str)
    ]
    summary.refused = sorted(summary.refused + errors, key=lambda error: error.path or "")
    unapplied = list(amendments.warnings())
    summary.add_warnings(unapplied)
    return errors + unapplied


def _write_corpus(made: list[Made], loose: list[Diagnostic], draft: Path, *, has_text: bool) -> None:
    snapshots = [snapshot for each in made for snapshot in each.snapshots]
    diagnostics = loose if has_text else export.without_messages(loose)
    with CorpusWriter(draft / DATABASE, has_text=has_text) as writer:
        for snapshot in snapshots:
            writer.add_part(draft / part_path(snapshot.id))
        writer.add_diagnostics(diagnostics)
    export.write_manifest(snapshots, draft, diagnostics=diagnostics, has_text=has_text)

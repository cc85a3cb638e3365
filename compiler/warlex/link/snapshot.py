"""The steps from the readings of one snapshot to its record."""

from collections.abc import Callable, Iterable
from functools import partial

from warlex.link.amendments import Amendments
from warlex.link.compiling import RuleCompiler
from warlex.link.datasheets import merge_datasheets
from warlex.link.detachments import merge_detachments
from warlex.link.ids import Ids
from warlex.link.parameters import can_state_parameters, find_parameters
from warlex.link.parameters.kept import kept_parameters
from warlex.link.read_ahead import read_ahead
from warlex.link.references import References
from warlex.link.rules import Rule, merge_rules
from warlex.link.source_records import Origin, SourceRecord
from warlex.link.spelling import name_key
from warlex.link.terms import link_terms
from warlex.link.unknowns import report_unknowns
from warlex.model.base import Edition, Listing
from warlex.model.raw import Reading
from warlex.model.records import DatasheetRecord, DetachmentRecord, SnapshotRecord
from warlex.rules.cache import RuleCache
from warlex.text.diagnostics import Diagnostic
from warlex.workers import Workers


def snapshot_id(edition: Edition, date: str | None) -> str:
    return f"{edition}-{date or 'undated'}"


def link_snapshot(
    edition: Edition,
    date: str | None,
    readings: Iterable[Reading],
    on_progress: Callable[[float], None] = lambda share: None,
    rule_cache: RuleCache | None = None,
    amendments: Amendments | None = None,
    workers: Workers | None = None,
    on_outline: Callable[[SnapshotRecord], object] = lambda outline: None,
) -> SnapshotRecord:
    """Merge the readings, in whatever order they come. `on_progress` gets the share of rules compiled.

    While the workers compile, `on_outline` gets the snapshot without its rules, parameters and diagnostics.
    """
    ordered, workers = sorted(readings, key=Origin.of), workers or Workers()
    ahead = read_ahead(ordered, workers)
    diagnostics = [found for reading in ordered for found in reading.diagnostics]
    sources = sorted((source for reading in ordered for source in reading.sources), key=lambda s: s.path)
    holdings = sorted({held for reading in ordered for held in reading.holdings}, key=str)
    datasheets, detachments, drafts = _merge(ordered, diagnostics, ahead.learn_names)
    outline = SnapshotRecord(
        id=snapshot_id(edition, date),
        edition=edition,
        date=date,
        sources=tuple(sources),
        holdings=tuple(holdings),
        listings=tuple(_listings(ordered, datasheets)),
        datasheets=tuple(datasheets),
        detachments=tuple(detachments),
        rules=(),
        parameters=(),
        diagnostics=(),
    )
    # The rows of a whole game's lists take more memory than all of its IR.
    ordered.clear()
    rule_cache = rule_cache or RuleCache()
    compiler = RuleCompiler(datasheets, drafts, outline.listings, rule_cache)
    done = 0.0

    def advance(share: float) -> None:
        nonlocal done
        on_progress(done := max(done, share))

    ahead.learn_terms()
    stating = [draft.record for draft in drafts if can_state_parameters(draft.record)]
    find = kept_parameters if rule_cache.on_disk else find_parameters
    parameters_found = workers.begin(partial(find, stating))
    rules = compiler.rules(advance, partial(on_outline, outline))
    rules = (amendments or Amendments()).apply(edition, date, rules, compiler.amendment, diagnostics)
    rule_cache.end_snapshot()
    rules = link_terms(rules, datasheets)
    parameters, parameter_warnings = parameters_found()
    reported = sorted({*diagnostics, *parameter_warnings, *report_unknowns(datasheets)}, key=_by_place)
    return outline.model_copy(
        update={"rules": tuple(rules), "parameters": parameters, "diagnostics": tuple(reported)}
    )


def _merge(
    readings: list[Reading], diagnostics: list[Diagnostic], before_rules: Callable[[], None]
) -> tuple[list[DatasheetRecord], list[DetachmentRecord], list[Rule]]:
    ids = Ids()
    origins = [(reading, Origin.of(reading)) for reading in readings]
    sheets = [SourceRecord(raw, origin) for reading, origin in origins for raw in reading.datasheets]
    described = [SourceRecord(raw, origin) for reading, origin in origins for raw in reading.detachments]
    loose = [SourceRecord(raw, origin) for reading, origin in origins for raw in reading.rules]
    datasheets = merge_datasheets(sheets, ids, diagnostics)
    detachments = merge_detachments(described, loose, ids, diagnostics)
    before_rules()
    rules = merge_rules(loose, datasheets, detachments, ids, diagnostics)
    references = References(datasheets, rules, (held for reading in readings for held in reading.holdings))
    return [references.link(datasheet) for datasheet in datasheets], list(detachments.values()), rules


def _listings(readings: list[Reading], datasheets: list[DatasheetRecord]) -> list[Listing]:
    """The names for which the snapshot has no datasheet, each with the first file that lists it."""
    known = {(sheet.faction, name_key(sheet.name)) for sheet in datasheets}
    listings = []
    for listing in (listing for reading in readings for listing in reading.listings):
        if names := tuple(name for name in listing.names if (listing.faction, name_key(name)) not in known):
            known.update((listing.faction, name_key(name)) for name in names)
            listings.append(listing.model_copy(update={"names": names}))
    return listings


def _by_place(found: Diagnostic) -> tuple[str, int, str, str, str, str]:
    return found.path or "", found.line or 0, found.code, found.record_id or "", found.message, found.severity

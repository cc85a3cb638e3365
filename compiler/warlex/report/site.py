"""The reports that every compile writes. They are made in pieces, which are shared out and cached."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from warlex import cache
from warlex.cache import archives
from warlex.diff import diff_snapshots
from warlex.diff.changes import ChangeType, SnapshotInfo
from warlex.model.base import Record
from warlex.report.coverage import newest_snapshots
from warlex.report.coverage_page import PAGE, write_coverage_page
from warlex.report.diff_html import diff_html
from warlex.report.diff_markdown import diff_markdown
from warlex.report.diff_outline import mechanics, tally
from warlex.report.page import Written, load_template, render_page, write_page
from warlex.report.rules_pages import Faction, RuleAddresses, write_faction_pages, write_shared_pages
from warlex.report.rules_pages.templates import load_rules_templates
from warlex.report.stored_diff import diff_name, sign_reports
from warlex.report.wording import credit
from warlex.store import Corpus, Snapshot
from warlex.text.memory import collector_paused
from warlex.workers import Workers

# With fewer rules than this on the pages, workers would take longer to start than they save.
FEWEST_RULES_TO_SHARE = 3000
_RULES = "SELECT snapshot, faction, count(*) FROM rules WHERE snapshot = ? GROUP BY faction"

Pair = tuple[str, str]


class _Site(NamedTuple):
    corpus: Corpus
    addresses: RuleAddresses
    pairs: list[Pair]
    folder: Path


class _Piece(NamedTuple):
    """Some of the reports, and their name in the cache if they are to be kept."""

    write: Callable[[_Site], Written]
    name: str | None


class _DiffNote(Record):
    """What the index says of a diff."""

    name: str
    sides: tuple[SnapshotInfo, SnapshotInfo]
    tally: dict[ChangeType, int]
    lead: list[str]


def write_site(corpus: Corpus, folder: Path, workers: Workers, names: Mapping[str, str]) -> None:
    """`names` has the name in the cache of each snapshot that is there."""
    pairs, newest = standing_pairs(corpus.snapshots), newest_snapshots(corpus)
    site = _Site(corpus, RuleAddresses(corpus, newest), pairs, folder)
    newest_ids = [snapshot.id for snapshot in newest]
    rules = {row[:2]: row[2] for each in newest_ids for row in corpus.checked_query(_RULES, each)}
    if sum(rules.values()) >= FEWEST_RULES_TO_SHARE:
        workers.start()
    factions = {each: [(each.id, name) for name in site.addresses.of(each.id).factions] for each in newest}

    def name(subject: object, shown: Sequence[str]) -> str | None:
        """Links make a piece depend on which diffs and rules pages there are."""
        if names.keys() >= set(shown):
            return cache.result_name("report", subject, [names[each] for each in shown], pairs, newest_ids)
        return None

    # The longest come first, so that the processes end together.
    pieces: dict[object, _Piece] = {
        **{pair: _Piece(partial(_write_diff, pair), name(pair, pair)) for pair in sorted(pairs)},
        PAGE: _Piece(_write_coverage, name(PAGE, newest_ids)),
    }
    for faction in sorted(chain(*factions.values()), key=lambda each: -rules.get(each, 0)):
        pieces[faction] = _Piece(partial(_write_faction, *faction), name(faction, faction[:1]))
    notes = dict(zip(pieces, workers.map(partial(_note, site), pieces.values()), strict=True))
    write_shared_pages(
        {snapshot: [notes[each] for each in own] for snapshot, own in factions.items()}, folder
    )
    if pairs:
        sign_reports(folder, corpus)
    index = render_page(
        "index.html",
        reports=[_DiffNote.model_validate_json(notes[pair]) for pair in pairs],
        snapshots=corpus.snapshots,
        addresses=site.addresses,
        credit=credit(*corpus.snapshots),
    )
    write_page(folder / "index.html", index)


def load_templates() -> None:
    """Compiles those that every site is made from."""
    load_rules_templates()
    for name in ("base.html", "index.html", PAGE):
        load_template(name)


def standing_pairs(snapshots: Sequence[Snapshot]) -> list[Pair]:
    """The two editions' newest snapshots, and then each edition's last two."""
    editions: dict[str, list[str]] = {}
    for snapshot in sorted(snapshots, key=lambda snapshot: (snapshot.edition, snapshot.date or "")):
        editions.setdefault(snapshot.edition, []).append(snapshot.id)
    series = [[names[-1] for names in editions.values()], *editions.values()]
    return [(names[-2], names[-1]) for names in series if len(names) > 1]


@collector_paused()
def _note(site: _Site, piece: _Piece) -> bytes:
    """Writes a piece or takes it from the cache, and gives what the other pages say of it."""
    if piece.name and (note := archives.restore(piece.name, site.folder)) is not None:
        return note
    written = piece.write(site)
    if piece.name:
        archives.keep(piece.name, written.note, site.folder, written.paths)
    return written.note


def _write_diff(pair: Pair, site: _Site) -> Written:
    diff, name = diff_snapshots(*map(site.corpus.snapshot, pair)), diff_name(*pair)
    pages = {
        f"{name}.html": diff_html(diff, index="index.html", addresses=site.addresses),
        f"{name}.md": diff_markdown(diff),
        f"{name}.json": diff.to_json(),
    }
    for path, text in pages.items():
        write_page(site.folder / path, text)
    lead = [change.summary for change in mechanics(diff)]
    note = _DiffNote(name=name, sides=diff.snapshots, tally=tally(diff.changes), lead=lead)
    return Written(list(pages), note.model_dump_json().encode())


def _write_coverage(site: _Site) -> Written:
    write_coverage_page(site.corpus, site.folder, site.addresses)
    return Written([PAGE], b"")


def _write_faction(snapshot: str, name: str | None, site: _Site) -> Written:
    named = site.corpus.snapshot
    diffs = [(f"{diff_name(old, new)}.html", named(old), named(new)) for old, new in site.pairs]
    faction = Faction(site.corpus, named(snapshot), name, site.addresses.of(snapshot))
    return write_faction_pages(faction, diffs, site.folder)

"""The reports that every compile writes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from warlex.diff import diff_snapshots
from warlex.report.coverage import newest_snapshots
from warlex.report.coverage_page import write_coverage_page
from warlex.report.diff_html import diff_html
from warlex.report.diff_markdown import diff_markdown
from warlex.report.diff_outline import mechanics, tally
from warlex.report.page import render_page, write_page
from warlex.report.rules_pages import RuleAddresses, write_rules_pages
from warlex.report.stored_diff import diff_name, sign_reports
from warlex.report.wording import credit
from warlex.store import Corpus, Snapshot
from warlex.workers import Workers

# Below this size of database, workers would take longer to start than they save.
FEWEST_BYTES_TO_SHARE = 10_000_000

Pair = tuple[str, str]


def write_site(corpus: Corpus, folder: Path, workers: Workers) -> None:
    pairs = standing_pairs(corpus.snapshots)
    addresses = RuleAddresses(corpus, newest_snapshots(corpus))
    share = bool(pairs) and corpus.database.stat().st_size >= FEWEST_BYTES_TO_SHARE
    # In order of age, so that one process reads a snapshot in two pairs only once.
    parts: list[Pair | None] = [None, *sorted(pairs)]
    written = workers.map(partial(_write_part, corpus, addresses, folder), parts, share=share)
    reports = dict(zip(parts, written, strict=True))
    sign_reports(folder, corpus)
    index = render_page(
        "index.html",
        reports=[reports[pair] for pair in pairs],
        snapshots=corpus.snapshots,
        addresses=addresses,
        credit=credit(*corpus.snapshots),
    )
    write_page(folder / "index.html", index)


def standing_pairs(snapshots: Sequence[Snapshot]) -> list[tuple[str, str]]:
    """The two editions' newest snapshots, and then each edition's last two."""
    editions: dict[str, list[str]] = {}
    for snapshot in sorted(snapshots, key=lambda snapshot: (snapshot.edition, snapshot.date or "")):
        editions.setdefault(snapshot.edition, []).append(snapshot.id)
    series = [[names[-1] for names in editions.values()], *editions.values()]
    return [(names[-2], names[-1]) for names in series if len(names) > 1]


def _write_part(corpus: Corpus, addresses: RuleAddresses, folder: Path, pair: Pair | None) -> object:
    """Writes one pair's diff, and gives what the index says of it. With no pair, writes the other pages."""
    if pair is None:
        pairs = standing_pairs(corpus.snapshots)
        diffs = [
            (f"{diff_name(old, new)}.html", corpus.snapshot(old), corpus.snapshot(new)) for old, new in pairs
        ]
        write_rules_pages(corpus, addresses, diffs, folder)
        write_coverage_page(corpus, folder, addresses)
        return None
    diff, name = diff_snapshots(*map(corpus.snapshot, pair)), diff_name(*pair)
    write_page(folder / f"{name}.html", diff_html(diff, index="index.html", addresses=addresses))
    write_page(folder / f"{name}.md", diff_markdown(diff))
    write_page(folder / f"{name}.json", diff.to_json())
    lead = [change.summary for change in mechanics(diff)]
    return {"name": name, "sides": diff.snapshots, "tally": tally(diff.changes), "lead": lead}

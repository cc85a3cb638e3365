"""The reports that every compile writes."""

from collections.abc import Sequence
from pathlib import Path

from warlex.diff import diff_snapshots
from warlex.report.coverage import newest_snapshots
from warlex.report.coverage_page import write_coverage_page
from warlex.report.diff_html import diff_html
from warlex.report.diff_markdown import diff_markdown
from warlex.report.diff_outline import tally
from warlex.report.page import render_page, write_page
from warlex.report.rules_pages import RuleAddresses, write_rules_pages
from warlex.report.wording import credit
from warlex.store import Corpus, Snapshot


def write_site(corpus: Corpus, folder: Path) -> None:
    reports: dict[tuple[str, str], object] = dict.fromkeys(standing_pairs(corpus.snapshots))
    addresses = RuleAddresses(corpus, newest_snapshots(corpus))
    diffs = [
        (f"{_diff_name(*pair)}.html", corpus.snapshot(pair[0]), corpus.snapshot(pair[1])) for pair in reports
    ]
    # Before the diffs, which keep two whole snapshots in memory.
    write_rules_pages(corpus, addresses, diffs, folder)
    # In order of age, so that a snapshot in two pairs is read once.
    for old, new in sorted(reports):
        diff = diff_snapshots(corpus.snapshot(old), corpus.snapshot(new))
        name = _diff_name(old, new)
        write_page(folder / f"{name}.html", diff_html(diff, index="index.html", addresses=addresses))
        write_page(folder / f"{name}.md", diff_markdown(diff))
        write_page(folder / f"{name}.json", diff.to_json())
        mechanics = [change.summary for change in diff.changes if change.kind == "parameter"]
        reports[old, new] = {
            "name": name,
            "sides": diff.snapshots,
            "tally": tally(diff.changes),
            "lead": mechanics,
        }
    write_coverage_page(corpus, folder, addresses)
    index = render_page(
        "index.html",
        reports=list(reports.values()),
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


def _diff_name(old: str, new: str) -> str:
    return f"diff-{old}-to-{new}"

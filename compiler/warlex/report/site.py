"""The reports that every compile writes."""

from collections.abc import Sequence
from pathlib import Path

from warlex.diff import diff_snapshots
from warlex.report.coverage_views import write_coverage_page
from warlex.report.diff_html import diff_html
from warlex.report.diff_markdown import diff_markdown
from warlex.report.outline import tally
from warlex.report.page import render_page
from warlex.report.wording import credit
from warlex.store import Corpus, Snapshot


def write_site(corpus: Corpus, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    reports: dict[tuple[str, str], object] = dict.fromkeys(standing_pairs(corpus.snapshots))
    # In order of age, so that a snapshot in two pairs is read once.
    for old, new in sorted(reports):
        diff = diff_snapshots(corpus.snapshot(old), corpus.snapshot(new))
        name = f"diff-{old}-to-{new}"
        _write(folder / f"{name}.html", diff_html(diff, index="index.html"))
        _write(folder / f"{name}.md", diff_markdown(diff))
        _write(folder / f"{name}.json", diff.to_json())
        mechanics = [change.summary for change in diff.changes if change.kind == "parameter"]
        reports[old, new] = {
            "name": name,
            "sides": diff.snapshots,
            "tally": tally(diff.changes),
            "lead": mechanics,
        }
    write_coverage_page(corpus, folder)
    index = render_page(
        "index.html",
        reports=list(reports.values()),
        snapshots=corpus.snapshots,
        credit=credit(*corpus.snapshots),
    )
    _write(folder / "index.html", index)


def standing_pairs(snapshots: Sequence[Snapshot]) -> list[tuple[str, str]]:
    """The two editions' newest snapshots, and then each edition's last two."""
    editions: dict[str, list[str]] = {}
    for snapshot in sorted(snapshots, key=lambda snapshot: (snapshot.edition, snapshot.date or "")):
        editions.setdefault(snapshot.edition, []).append(snapshot.id)
    series = [[names[-1] for names in editions.values()], *editions.values()]
    return [(names[-2], names[-1]) for names in series if len(names) > 1]


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")

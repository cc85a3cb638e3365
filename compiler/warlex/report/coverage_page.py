"""coverage.html: the coverage of each edition's newest snapshot, whole and for each faction."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from warlex.report.coverage import NO_FACTION, CoverageData, newest_snapshots
from warlex.report.coverage_gaps import Gap
from warlex.report.coverage_views import Rows, faction_rows, kind_rows, whole_rows
from warlex.report.wording import credit
from warlex.store import Corpus

if TYPE_CHECKING:
    from warlex.report.rules_pages import RuleAddresses

PAGE = "coverage.html"
_GAPS_IN_ALL, _GAPS_OF_A_FACTION = 100, 25


class _View(NamedTuple):
    """What the page shows for one faction or, where `faction` is empty, for all."""

    faction: str
    whole: Rows
    kinds: Rows
    gaps: tuple[Gap, ...]
    most_gaps: int


def write_coverage_page(corpus: Corpus, folder: Path, addresses: "RuleAddresses | None" = None) -> None:
    """Without `addresses`, there are no rules pages to link to."""
    # Imported here so that the terminal view does not load Jinja.
    from warlex.report.page import render_page, write_page

    snapshots = newest_snapshots(corpus)
    data = CoverageData(corpus, snapshots)
    overall = data.measure()
    factions = faction_rows(overall)
    views = [_View("", whole_rows(overall), kind_rows(overall), overall.failures, _GAPS_IN_ALL)]
    for name, _ in factions:
        own = data.measure(faction=name)
        views.append(_View(name, whole_rows(own), kind_rows(own), own.failures, _GAPS_OF_A_FACTION))
    page = render_page(
        PAGE,
        index="index.html",
        snapshots=snapshots,
        credit=credit(*snapshots),
        has_text=corpus.has_text,
        views=views,
        factions=factions,
        core=NO_FACTION,
        addresses=addresses,
    )
    write_page(folder / PAGE, page)

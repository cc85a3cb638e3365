"""reports/rules/: each edition's newest snapshot as a static site that needs no server."""

from collections.abc import Sequence
from pathlib import Path

from warlex.report.page import write_page
from warlex.report.rules_pages.addresses import FOLDER, RuleAddresses
from warlex.report.rules_pages.contents import Edition, FactionSummary
from warlex.report.rules_pages.search import search_script
from warlex.report.rules_pages.templates import render_rules_page
from warlex.report.wording import credit
from warlex.store import Corpus, Snapshot

__all__ = ["DiffLink", "RuleAddresses", "write_rules_pages"]

# The file name of a diff's page, and its old and new snapshots.
DiffLink = tuple[str, Snapshot, Snapshot]


def write_rules_pages(
    corpus: Corpus, addresses: RuleAddresses, diffs: Sequence[DiffLink], reports: Path
) -> None:
    folder = reports / FOLDER
    editions = [
        (snapshot, _write_edition(Edition(corpus, snapshot, addresses.of(snapshot.id)), diffs, folder))
        for snapshot in reversed(addresses.snapshots)
    ]
    index = render_rules_page("index.html", editions=editions, credit=credit(*addresses.snapshots))
    write_page(folder / "index.html", index)
    for name in ("rules.css", "rules.js"):
        write_page(folder / name, render_rules_page(name))


def _write_edition(edition: Edition, diffs: Sequence[DiffLink], root: Path) -> list[FactionSummary]:
    folder = root / edition.snapshot.edition
    shared = {"edition": edition, "diffs": diffs, "credit": credit(edition.snapshot)}

    def write(name: str, template: str, **values: object) -> None:
        write_page(folder / name, render_rules_page(template, **shared, **values))

    for faction in edition.factions:
        write(faction.page, "faction.html", faction=faction)
        if faction.faqs:
            write(faction.faq_page, "faq.html", faction=faction)
        for sheet in faction.datasheets:
            write(edition.address(sheet.id), "datasheet.html", faction=faction, owner=sheet)
        for detachment in faction.detachments:
            write(edition.address(detachment.id), "detachment.html", faction=faction, owner=detachment)
    write_page(folder / "search.js", search_script(edition))
    return [edition.summary(faction) for faction in edition.factions]

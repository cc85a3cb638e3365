"""reports/rules/: each edition's newest snapshot as a static site that needs no server."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from warlex.model.base import Record
from warlex.report.page import Written, write_page
from warlex.report.rules_pages.addresses import FOLDER, RuleAddresses
from warlex.report.rules_pages.contents import Faction
from warlex.report.rules_pages.search import search_entries, search_script
from warlex.report.rules_pages.templates import render_rules_page
from warlex.report.wording import credit
from warlex.store import Snapshot

__all__ = ["DiffLink", "Faction", "RuleAddresses", "write_faction_pages", "write_shared_pages"]

# The file name of a diff's page, and its old and new snapshots.
DiffLink = tuple[str, Snapshot, Snapshot]


class _FactionNote(Record):
    """What the index and the search box need of a faction."""

    name: str
    page: str
    datasheets: int
    detachments: int
    is_core: bool
    searched: str


def write_faction_pages(faction: Faction, diffs: Sequence[DiffLink], reports: Path) -> Written:
    """The core rules have no pages, and no note, if the snapshot holds none."""
    if faction.is_core and not (faction.rules or faction.faqs):
        return Written([], b"")
    snapshot, paths = faction.snapshot, []
    shared = {"faction": faction, "diffs": diffs, "credit": credit(snapshot)}

    def write(name: str, template: str, **values: object) -> None:
        paths.append(f"{FOLDER}/{snapshot.edition}/{name}")
        write_page(reports / paths[-1], render_rules_page(template, **shared, **values))

    write(faction.page, "faction.html")
    if faction.faqs:
        write(faction.faq_page, "faq.html")
    for sheet in faction.datasheets:
        write(faction.address(sheet.id), "datasheet.html", owner=sheet)
    for detachment in faction.detachments:
        write(faction.address(detachment.id), "detachment.html", owner=detachment)
    note = _FactionNote(
        name=faction.name,
        page=faction.page,
        datasheets=len(faction.datasheets),
        detachments=len(faction.detachments),
        is_core=faction.is_core,
        searched=search_entries(faction),
    )
    return Written(paths, note.model_dump_json().encode())


def write_shared_pages(notes: Mapping[Snapshot, Sequence[bytes]], reports: Path) -> None:
    """The index, the search scripts and the assets, from the notes of each snapshot's factions."""
    folder = reports / FOLDER
    editions = [
        (snapshot, [_FactionNote.model_validate_json(note) for note in notes[snapshot] if note])
        for snapshot in reversed(list(notes))
    ]
    for snapshot, factions in editions:
        script = search_script(snapshot, (faction.searched for faction in factions))
        write_page(folder / snapshot.edition / "search.js", script)
    write_page(
        folder / "index.html", render_rules_page("index.html", editions=editions, credit=credit(*notes))
    )
    for name in ("rules.css", "rules.js"):
        write_page(folder / name, render_rules_page(name))

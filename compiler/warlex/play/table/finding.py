"""Finds the units and detachments that a player names, each in the light of the others."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from warlex.model.base import Mode
from warlex.store import AmbiguousNameError, Corpus, Datasheet, Detachment, Snapshot, UnknownNameError
from warlex.store.lookup import find
from warlex.text.normalise import fold

T = TypeVar("T")


def in_newest(corpus: Corpus, snapshot: str | None, search: Callable[[Snapshot], T]) -> T:
    """What `search` finds in the snapshot that is named, or else in the newest that knows all its names."""
    newest = corpus.snapshot(snapshot)
    errors = []
    for each in reversed(corpus.snapshots) if snapshot is None else (newest,):
        try:
            return search(each)
        except UnknownNameError as error:
            errors.append(error)
    raise errors[0]


def units_of(snapshot: Snapshot, faction: str | None) -> list[Datasheet]:
    """The datasheets of the standard game. A chapter has its own, and those that all chapters share."""
    sheets = [
        each
        for each in (snapshot.faction(faction) if faction else snapshot).datasheets
        if each.mode == "standard"
    ]
    own = [each for each in sheets if faction and fold(each.subfaction or "") == fold(faction)]
    replaced = {each.name for each in own}
    return own + [each for each in sheets if not (own and (each.subfaction or each.name in replaced))]


def find_leaders(unit: Datasheet, leaders: Iterable[Datasheet | str]) -> list[Datasheet]:
    """A name is sought in the unit's own faction first."""
    return [
        find(
            leader, (each.datasheets for each in (unit.faction, unit.snapshot)), "datasheet", unit.snapshot.id
        )
        if isinstance(leader, str)
        else leader
        for leader in leaders
    ]


def find_detachment(unit: Datasheet, name: str) -> Detachment:
    return find(
        name, (each.detachments for each in (unit.faction, unit.snapshot)), "detachment", unit.snapshot.id
    )


def unit_in_detachments(
    snapshot: Snapshot, unit: str, detachments: Sequence[str], mode: Mode | None = None
) -> tuple[Datasheet, list[Detachment]]:
    sheet, first = unit_in_detachment(snapshot, unit, next(iter(detachments), None), mode)
    return sheet, list(filter(None, (first, *(find_detachment(sheet, name) for name in detachments[1:]))))


def unit_in_detachment(
    snapshot: Snapshot, unit: str, detachment: str | None, mode: Mode | None = None
) -> tuple[Datasheet, Detachment | None]:
    """Where either name fits several factions, the other decides."""
    try:
        army = snapshot.detachment(detachment) if detachment else None
    except AmbiguousNameError:
        sheet = snapshot.datasheet(unit)
        return sheet, find_detachment(sheet, detachment or "")
    own = army.faction.datasheets if army else ()
    chapter = [sheet for sheet in own if army and sheet.subfaction in (None, army.subfaction)]
    of_mode = [sheet for sheet in own or snapshot.datasheets if sheet.mode == (mode or (army and army.mode))]
    pools = ([] if mode in (None, "standard") else of_mode, chapter, own, snapshot.datasheets)
    return find(unit, pools, "datasheet", snapshot.id), army

"""A diff as a report lays it out: mechanics, then factions, then units."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from warlex.diff import Change, Diff, FieldChange
from warlex.diff.arrange import heading
from warlex.diff.changes import CORE, ChangeType
from warlex.report.wording import CHANGE_TITLES


@dataclass(frozen=True)
class Unit:
    """The changes to one datasheet or detachment, or to the rules that have neither."""

    title: str
    changes: list[Change]


@dataclass(frozen=True)
class Section:
    """The changes to one faction. Rewordings are kept apart."""

    faction: str
    units: list[Unit]
    reworded: list[Change]
    tally: dict[ChangeType, int]

    def reworded_names(self) -> str:
        return ", ".join(dict.fromkeys(change.name or unit_title(change) for change in self.reworded))


def mechanics(diff: Diff) -> list[Change]:
    return [change for change in diff.changes if change.kind == "parameter"]


def sections(diff: Diff) -> list[Section]:
    rest = (change for change in diff.changes if change.kind != "parameter")
    # An army rule that several factions share is filed under the first, which may not be the one asked for.
    return [
        _section(faction, list(changes))
        for faction, changes in groupby(rest, lambda change: diff.faction or change.faction or CORE)
    ]


def tally(changes: Iterable[Change]) -> dict[ChangeType, int]:
    counts = Counter(change.change for change in changes)
    return {change: counts[change] for change in CHANGE_TITLES}


def listed(change: Change) -> Sequence[Change | FieldChange]:
    """What gets a line. A datasheet's summary would repeat its title and run its fields together."""
    itemised = change.kind in ("datasheet", "detachment") and change.change == "changed"
    return change.fields if itemised else (change,)


def _section(faction: str, changes: list[Change]) -> Section:
    units: dict[str, list[Change]] = {}
    for change in changes:
        if change.change != "reworded":
            units.setdefault(unit_title(change), []).append(change)
    reworded = [change for change in changes if change.change == "reworded"]
    return Section(faction, [Unit(*unit) for unit in units.items()], reworded, tally(changes))


def unit_title(change: Change) -> str:
    loose = {"ability": "Shared abilities", "stratagem": "Stratagems", "faq": "FAQ", "erratum": "Errata"}
    title = heading(change) or loose.get(change.kind, "Army rules" if change.faction else "Rules")
    notes = [change.subfaction] if change.subfaction and heading(change) else []
    if change.mode != "standard":
        notes.append(change.mode.replace("_", " ").title())
    return f"{title} ({', '.join(notes)})" if notes else title

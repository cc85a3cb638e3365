"""A diff as a report lays it out: mechanics, then factions, then units."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from warlex.diff import Change, Diff, Note, OwnerInfo
from warlex.diff.changes import CORE, ChangeType, Verdict
from warlex.report.wording import CHANGE_TITLES
from warlex.text.normalise import fold

_LOOSE_TITLES = {"core_rule": "Core rules", "stratagem": "Stratagems", "faq": "FAQ", "erratum": "Errata"}


@dataclass
class Unit:
    """The changes to one datasheet or detachment, or to some rules that have neither."""

    title: str
    owner: OwnerInfo | None
    changes: list[Change] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


@dataclass(frozen=True)
class Section:
    """The changes to one faction. Rewordings are kept apart."""

    faction: str
    units: list[Unit]
    reworded: list[Unit]
    tally: dict[ChangeType, int]

    def reworded_names(self) -> str:
        names = (change.name or unit.title for unit in self.reworded for change in unit.changes)
        return ", ".join(dict.fromkeys(names))


def mechanics(diff: Diff) -> list[Change]:
    """The changed parameters. One that is an exception to another shares that one's row."""
    rows: dict[str, Change] = {}
    for change in diff.changes:
        if change.kind == "parameter":
            rows.setdefault(change.summary, change)
    return list(rows.values())


def sections(diff: Diff) -> list[Section]:
    """A change that several datasheets or armies share is under each of them."""
    owners = {owner.key: owner for owner in diff.owners}
    factions: dict[str, dict[tuple[bool, str], Unit]] = defaultdict(dict)

    def unit(faction: str | None, key: str | None, title: str, *, reworded: bool = False) -> Unit:
        owner = owners.get(key or "")
        blank = Unit(owner_title(owner) if owner else title, owner)
        return factions[diff.faction or faction or CORE].setdefault((reworded, key or title), blank)

    for change in diff.changes:
        for faction, key in _places(change, diff, owners):
            title = _loose_title(change.kind, faction, change.owner, change.mode)
            unit(faction, key, title, reworded=change.change == "reworded").changes.append(change)
    for note in diff.notes:
        unit(note.faction, note.owner_key, _loose_title(note.kind, note.faction)).notes.append(note)
    return [
        _section(name, factions[name])
        for name in sorted(factions, key=lambda name: (name != CORE, fold(name)))
    ]


def tally(changes: Iterable[Change]) -> dict[ChangeType, int]:
    """A parameter and its exception are one row of a report, and count once."""
    rows: dict[object, ChangeType] = {}
    for change in changes:
        rows.setdefault(change.summary if change.kind == "parameter" else id(change), change.change)
    counts = Counter(rows.values())
    return {change: counts[change] for change in CHANGE_TITLES}


def lines_of(change: Change) -> list[tuple[str, Verdict | None]]:
    """What gets a line of text. A datasheet's summary would repeat its title and run its fields together."""
    if change.kind not in ("datasheet", "detachment") or change.change != "changed":
        return [(change.summary, change.verdict)]
    return [(each.summary, each.verdict) for each in change.fields]


def contents_of(change: Change) -> list[str]:
    """What an added datasheet or detachment holds, but for the costs that its summary gives."""
    if change.kind not in ("datasheet", "detachment") or change.change != "added":
        return []
    return list(dict.fromkeys(each.summary for each in change.fields if each.summary not in change.summary))


def detachments_by_cost(diff: Diff) -> dict[int, list[Change]]:
    """The detachments by their detachment points, if the new snapshot is the first to have those."""
    costs: dict[int, list[Change]] = defaultdict(list)
    for change in diff.changes:
        for each in change.fields:
            if each.path == "detachment_points" and each.old is None and isinstance(each.new, int):
                costs[each.new].append(change)
    is_news = any(change.change == "changed" for changes in costs.values() for change in changes)
    return dict(sorted(costs.items())) if is_news else {}


def owner_title(owner: OwnerInfo) -> str:
    return _qualified(owner.name, owner.subfaction, owner.mode)


def _places(
    change: Change, diff: Diff, owners: dict[str, OwnerInfo]
) -> Iterator[tuple[str | None, str | None]]:
    """Each faction and owner's key under which a change is listed."""
    if change.kind == "army_rule" and change.shared_by and not diff.faction:
        yield from ((faction, None) for faction in change.shared_by)
    elif keys := [key for key in dict.fromkeys(change.owner_keys) if key in owners]:
        yield from ((change.faction, key) for key in keys)
    elif change.kind != "parameter":
        yield change.faction, None


def _loose_title(kind: str, faction: str | None, owner: str | None = None, mode: str = "standard") -> str:
    return _qualified(owner or _LOOSE_TITLES.get(kind, "Army rules" if faction else "Rules"), None, mode)


def _qualified(title: str, subfaction: str | None, mode: str) -> str:
    other_mode = None if mode == "standard" else mode.replace("_", " ").title()
    notes = ", ".join(filter(None, (subfaction, other_mode)))
    return f"{title} ({notes})" if notes else title


def _section(faction: str, units: dict[tuple[bool, str], Unit]) -> Section:
    def order(unit: Unit) -> tuple[bool, bool, str]:
        owner = unit.owner
        return (
            (owner.mode != "standard", owner.kind == "datasheet", fold(unit.title))
            if owner
            else (False, False, "")
        )

    changed, reworded = (
        sorted((unit for (is_reworded, _), unit in units.items() if is_reworded == wanted), key=order)
        for wanted in (False, True)
    )
    distinct = {id(change): change for unit in units.values() for change in unit.changes}
    return Section(faction, changed, reworded, tally(distinct.values()))

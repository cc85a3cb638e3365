"""The words and sentences that all forms of a report share."""

from collections import Counter
from typing import Protocol

from warlex import store
from warlex.diff import Change, Diff
from warlex.diff.changes import ArmyChange, ArmyState, ChangeType, SnapshotInfo
from warlex.diff.describe import kind_title
from warlex.model.base import Place, RuleKind
from warlex.model.parameters import parameter_title
from warlex.model.records import TermSort

CHANGE_TITLES: dict[ChangeType, str] = {
    "changed": "changed",
    "text_changed": "text changed",
    "added": "added",
    "removed": "removed",
    "reworded": "reworded",
}


class Dated(Protocol):
    @property
    def edition(self) -> str: ...

    @property
    def date(self) -> str | None: ...


def snapshot_title(snapshot: Dated) -> str:
    edition = snapshot.edition.replace("e", "th edition")
    return f"{edition}, {snapshot.date}" if snapshot.date else edition


def arrows(text: str) -> str:
    return text.replace(" -> ", " → ")


def counted(count: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("y") else {"erratum": "errata"}.get(noun, noun + "s")
    return f"{count:,} {noun if count == 1 else plural}"


def headline(counts: dict[ChangeType, int]) -> str:
    """How many changes there are of each type."""
    parts = ", ".join(f"{count:,} {CHANGE_TITLES[change]}" for change, count in counts.items() if count)
    return f"{counted(sum(counts.values()), 'change')}: {parts}." if parts else "No changes."


def army_headline(army: ArmyChange) -> str:
    """A list's old and new price, and whether it is still legal."""

    def price(state: ArmyState) -> str:
        return str(state.points) if state.points is not None else f"at least {state.known_points}"

    was_illegal = army.old.legal is False
    if army.new.legal is False:
        verdict = "still not legal" if was_illegal else "no longer legal"
    else:
        verdict = "now legal" if was_illegal else "still legal"
        verdict += "" if army.new.legal else " as far as could be checked"
    return f"{army.title or 'The army'}: {price(army.old)} -> {price(army.new)} points, and {verdict}."


def army_findings(army: ArmyChange) -> list[str]:
    return [*army.new.problems, *(f"Unchecked: {each}" for each in army.new.unchecked)]


def side_by_side(mechanic: Change) -> tuple[str, str, str]:
    """A parameter's title, and its old and new values in English."""
    return parameter_title(mechanic.name or ""), mechanic.old_phrase or "", mechanic.new_phrase or ""


def detachment_points_line(costs: dict[int, list[Change]]) -> str:
    parts = (
        f"{counted(len(changes), 'detachment')} at {counted(points, 'point')}"
        for points, changes in costs.items()
    )
    return f"Detachments now cost detachment points: {', '.join(parts)}."


def sharers(change: Change) -> str:
    return f"Shared by {', '.join(change.shared_by)}." if change.shared_by else ""


def place_title(place: Place) -> str:
    first, last = place.first_line or place.last_line, place.last_line or place.first_line
    if first:
        return f"{place.path}:{first}" if first == last else f"{place.path}:{first}–{last}"
    return f"{place.path} {place.locator}" if place.locator else place.path


def caveats(diff: Diff) -> list[str]:
    """What the report does not show, and what its silence does not prove."""
    same = sum(count.count for count in diff.counts if count.why == "same")
    if diff.army:
        return ["Only what touches the army is shown. A source can lag behind the official rules."]
    notes = [
        f"{counted(same, 'record')} {'is' if same == 1 else 'are'} the same in these snapshots. "
        "A source can lag behind the official rules, so this says nothing of those."
    ]
    apart = {
        "only_old": f"Only in {diff.old}, and no change, because {diff.new} would not list them",
        "only_new": f"Only in {diff.new}, and no change, because {diff.old} would not list them",
        "no_text": "Not compared, because they did not compile and the corpus lacks their text",
    }
    for why, reason in apart.items():
        kinds: Counter[str] = Counter()
        for count in diff.counts:
            if count.why == why:
                kinds[count.kind] += count.count
        if kinds:
            listed = ", ".join(counted(count, kind_title(kind)) for kind, count in kinds.most_common())
            notes.append(f"{reason}: {listed}.")
    if gaps := sum(note.why == "gap" for note in diff.notes):
        notes.append(
            f"{counted(gaps, 'gap')} in the sources could not be compared. Each is named under its unit."
        )
    if diff.faction not in (None, "Core"):
        notes.append("Changes to the core rules apply to this faction too, and are left out here.")
    return notes


def identities(diff: Diff, most: int = 5) -> list[str]:
    """The date and hashes of each snapshot, with its files when they are few."""
    lines = []
    for side in diff.snapshots[: 1 if diff.snapshots[0] == diff.snapshots[1] else 2]:
        files = counted(len(side.sources), "file")
        line = f"{side.id}: {side.date or 'undated'}, {files}, SHA-256 {side.sha256[:12]}"
        if len(side.sources) <= most:
            line += f" ({', '.join(f'{source.path} {source.sha256[:12]}' for source in side.sources)})"
        lines.append(line)
    return lines


def credit(*snapshots: store.Snapshot | SnapshotInfo) -> str:
    """Whose data a report shows."""
    formats = (source.format for snapshot in snapshots for source in snapshot.sources)
    return f"{store.credit_for(formats)}. The rules belong to Games Workshop; warlex is unofficial."


def sort_title(sort: TermSort | None) -> str:
    return {None: "term", "option_set": "set of options", "rule": "rule’s name"}.get(sort, str(sort))


def rule_title(name: str | None, kind: RuleKind, owner: str | None) -> str:
    """A rule as it is named in a list of rules of many owners."""
    return f"{name or kind_title(kind).capitalize()} ({owner or kind_title(kind)})"

"""What a comparison of two snapshots gives."""

from typing import Literal, Self

from pydantic import JsonValue

from warlex.model.base import Edition, Format, Mode, Place, Record, RuleKind, Status
from warlex.model.factions import CHAPTERS, faction_name
from warlex.text.diagnostics import UsageError
from warlex.text.normalise import fold

Kind = Literal["parameter", "datasheet", "detachment"] | RuleKind
ChangeType = Literal["changed", "text_changed", "added", "removed", "reworded"]
PairedBy = Literal[
    "id", "spelling", "erratum", "words", "meaning", "near_name", "contents", "only_one", "topic"
]
Verdict = Literal["better", "worse", "mixed"]
# The same in these two snapshots; held by one side of a partial pair; or with neither text nor meaning.
NoChange = Literal["same", "only_old", "only_new", "no_text"]

CORE = "Core"


class FieldChange(Record):
    """One value that differs. None is a value that its side does not have."""

    path: str
    old: JsonValue
    new: JsonValue
    # For the owner, and only where the direction is beyond doubt.
    verdict: Verdict | None = None
    summary: str


class Passage(Record):
    """Whole clauses of a rule that differ, in the source's words. None is a side that has no such passage."""

    # The option, heading or block that it is in, and the sentence that leads in to its list, or that it
    # points back to.
    section: str | None = None
    lead_in: str | None = None
    old: str | None
    new: str | None
    # If not, only the words are known to differ.
    compiled: bool = True
    summary: str


class Provenance(Record):
    """Where each side came from. A side that does not exist has no places."""

    old: tuple[Place, ...] = ()
    new: tuple[Place, ...] = ()


class Change(Record):
    """What happened to one record. `old_name` is set only when the name changed."""

    kind: Kind
    change: ChangeType
    mode: Mode = "standard"
    faction: str | None = None
    subfaction: str | None = None
    owner: str | None = None
    name: str | None
    old_name: str | None = None
    summary: str
    verdict: Verdict | None = None
    fields: tuple[FieldChange, ...] = ()
    passages: tuple[Passage, ...] = ()
    paired_by: PairedBy | None = None
    # All the datasheets, or for an army rule all the factions, when several have this same change.
    shared_by: tuple[str, ...] = ()
    # The `key` of each datasheet or detachment in `Diff.owners` that the change concerns.
    owner_keys: tuple[str, ...] = ()
    old_id: str | None = None
    new_id: str | None = None
    # The whole values of a parameter.
    old_value: JsonValue = None
    new_value: JsonValue = None
    # The same in English, each with its exceptions.
    old_phrase: str | None = None
    new_phrase: str | None = None
    old_text: str | None = None
    new_text: str | None = None
    old_status: Status | None = None
    new_status: Status | None = None
    provenance: Provenance


class OwnerInfo(Record):
    """A datasheet or detachment of either snapshot, whether or not it changed."""

    kind: Literal["datasheet", "detachment"]
    mode: Mode
    faction: str
    subfaction: str | None
    name: str
    old_name: str | None = None
    old_id: str | None = None
    new_id: str | None = None
    # Why it was not compared, if it was not.
    not_compared: str | None = None

    @property
    def key(self) -> str:
        """An id can pass to another record, so a key says which snapshot its id is from."""
        return f"new/{self.new_id}" if self.new_id else f"old/{self.old_id}"


class Note(Record):
    """Something that looks like a change and is none: a gap in a source, or a rule merged into another."""

    why: Literal["gap", "merged"]
    kind: Kind
    faction: str | None
    owner: str | None
    owner_key: str | None
    name: str | None
    summary: str


class Count(Record):
    """How many records of one kind and faction are no change, and why."""

    why: NoChange
    kind: Kind
    faction: str | None
    count: int


class SourceFile(Record):
    """One input file of a snapshot."""

    path: str
    sha256: str
    format: Format = "export"


class SnapshotInfo(Record):
    """One of the two snapshots. `sha256` is the hash of its sources' hashes."""

    id: str
    edition: Edition
    date: str | None
    sha256: str
    factions: tuple[str, ...]
    sources: tuple[SourceFile, ...]


class ArmyState(Record):
    """An army list in one snapshot. `points` is None if a unit has no price; the rest cost `known_points`."""

    points: int | None
    known_points: int
    # None if it has no problems, but something could not be checked.
    legal: bool | None
    problems: tuple[str, ...]
    unchecked: tuple[str, ...]


class ArmyChange(Record):
    """What became of the army list that a diff is limited to."""

    title: str | None
    old: ArmyState
    new: ArmyState


class Diff(Record):
    """All that differs between two snapshots, core mechanics first and then by faction and unit."""

    old: str
    new: str
    faction: str | None = None
    army: ArmyChange | None = None
    changes: tuple[Change, ...]
    counts: tuple[Count, ...]
    owners: tuple[OwnerInfo, ...] = ()
    notes: tuple[Note, ...] = ()
    snapshots: tuple[SnapshotInfo, SnapshotInfo]

    def to_json(self) -> str:
        return self.model_dump_json(indent=2) + "\n"

    def for_faction(self, name: str) -> Self:
        """The part that concerns one faction or chapter or, for "core", no faction."""
        faction = self._find_faction(name)
        wanted = None if faction == CORE else faction
        chapter = next((chapter for chapter in CHAPTERS if fold(chapter) == fold(name)), None)
        changes = tuple(
            change
            for change in self.changes
            if change.faction == wanted or (change.kind == "army_rule" and faction in change.shared_by)
            if chapter is None or change.subfaction in (None, chapter)
        )
        counts = tuple(count for count in self.counts if count.faction == wanted)
        owners = tuple(
            owner
            for owner in self.owners
            if owner.faction == wanted and (chapter is None or owner.subfaction in (None, chapter))
        )
        keys = {None, *(owner.key for owner in owners)}
        notes = tuple(note for note in self.notes if note.faction == wanted and note.owner_key in keys)
        parts = {"changes": changes, "counts": counts, "owners": owners, "notes": notes}
        return self.model_copy(update={"faction": chapter or faction, **parts})

    def _find_faction(self, name: str) -> str:
        known = [CORE, *sorted({faction for side in self.snapshots for faction in side.factions})]
        for faction in known:
            if fold(faction) == fold(faction_name(name)):
                return faction
        raise UsageError(f"no faction {name!r} in {self.old} or {self.new}; there are: {', '.join(known)}")

"""What changed in the game between two snapshots."""

from typing import Protocol, runtime_checkable

from warlex.diff.arrange import arranged
from warlex.diff.changes import Change, Diff, FieldChange, Note, OwnerInfo, Passage
from warlex.diff.comparison import Comparison
from warlex.diff.side import Side
from warlex.model.records import SnapshotRecord
from warlex.text.memory import collector_paused
from warlex.text.normalise import fold

__all__ = ["Change", "Diff", "FieldChange", "Note", "OwnerInfo", "Passage", "diff_snapshots"]

_NOT_COMPARED = (
    *("stratagems", "enhancements", "detachment_rules", "items", "terms", "term_uses"),
    *("flavour", "examples", "notes", "external_ids", "weapons.provenance", "prices.provenance"),
)


class HasRecord(Protocol):
    """A snapshot of a loaded corpus."""

    @property
    def record(self) -> SnapshotRecord: ...


@runtime_checkable
class _HasMeaningVersion(Protocol):
    @property
    def meaning_version(self) -> int: ...


@runtime_checkable
class _IsStored(Protocol):
    def record_without(self, *fields: str) -> SnapshotRecord: ...


@collector_paused()
def diff_snapshots(old: HasRecord | SnapshotRecord, new: HasRecord | SnapshotRecord) -> Diff:
    """Pair the records of two snapshots, and say how each pair differs.

    Snapshots of corpora with different meaning versions are compared by their words. A plain record does not
    know its version, and is taken to have the other side's.
    """
    versions = {each.meaning_version for each in (old, new) if isinstance(each, _HasMeaningVersion)}
    before, after = (Side(_record(each).unamended()) for each in (old, new))
    comparison = Comparison(before, after, same_compiler=len(versions) < 2)
    comparison.run()
    return Diff(
        old=before.record.id,
        new=after.record.id,
        changes=arranged(comparison.changes, after),
        counts=comparison.counts(),
        owners=tuple(sorted(comparison.owners, key=lambda owner: (fold(owner.name), owner.key))),
        notes=tuple(
            sorted(
                set(comparison.notes),
                key=lambda note: (note.faction or "", note.owner_key or "", note.summary),
            )
        ),
        snapshots=(before.info(), after.info()),
    )


def _record(snapshot: HasRecord | SnapshotRecord) -> SnapshotRecord:
    if isinstance(snapshot, SnapshotRecord):
        return snapshot
    return snapshot.record_without(*_NOT_COMPARED) if isinstance(snapshot, _IsStored) else snapshot.record

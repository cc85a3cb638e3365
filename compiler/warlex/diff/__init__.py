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


class HasRecord(Protocol):
    """A snapshot of a loaded corpus."""

    @property
    def record(self) -> SnapshotRecord: ...


@runtime_checkable
class _HasMeaningVersion(Protocol):
    @property
    def meaning_version(self) -> int: ...


@collector_paused()
def diff_snapshots(old: HasRecord | SnapshotRecord, new: HasRecord | SnapshotRecord) -> Diff:
    """Pair the records of two snapshots, and say how each pair differs.

    Snapshots of corpora with different meaning versions are compared by their words. A plain record does not
    know its version, and is taken to have the other side's.
    """
    versions = {each.meaning_version for each in (old, new) if isinstance(each, _HasMeaningVersion)}
    records = (each if isinstance(each, SnapshotRecord) else each.record for each in (old, new))
    before, after = (Side(record.unamended()) for record in records)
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

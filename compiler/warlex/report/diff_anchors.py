"""The places on a diff's page that other pages can link to."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from warlex.diff.changes import Change, OwnerInfo
from warlex.text.normalise import slug


def owner_anchor(owner_id: str, side: Literal["old", "new"]) -> str:
    """The anchor of a datasheet or detachment, by its id in the diff's old or new snapshot.

    The page has one for every datasheet and detachment of both snapshots, changed or not.
    """
    return f"{side}.{'.'.join(map(slug, owner_id.split('/')))}"


class Anchors:
    """The anchors of one page. A change's is made of its record's id, so a link outlives a new compile."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self._names: Counter[str] = Counter()
        self._first = {id(change): self._unique(_name(change)) for change in changes}
        self._taken: set[str] = set()

    def of(self, change: Change) -> str:
        return self._first[id(change)]

    def take(self, change: Change) -> str:
        """The anchor for a place that shows a change. A shared change is shown in several."""
        first = self.of(change)
        anchor = self._unique(_name(change)) if first in self._taken else first
        self._taken.add(anchor)
        return anchor

    def take_owner(self, owner: OwnerInfo) -> list[str]:
        """The anchors of a datasheet or detachment, for the first place that shows it."""
        names = (
            owner.new_id and owner_anchor(owner.new_id, "new"),
            owner.old_id and owner_anchor(owner.old_id, "old"),
        )
        free = [name for name in names if name and name not in self._taken]
        self._taken.update(free)
        return free

    def _unique(self, name: str) -> str:
        self._names[name] += 1
        return name if self._names[name] == 1 else f"{name}--{self._names[name]}"


def _name(change: Change) -> str:
    return slug(
        f"mechanic {change.name}" if change.kind == "parameter" else change.new_id or change.old_id or ""
    )

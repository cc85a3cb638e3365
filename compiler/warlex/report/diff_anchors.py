"""The places on a diff's page that other pages can link to."""

from typing import Literal

from warlex.diff.changes import OwnerInfo
from warlex.text.normalise import slug


def owner_anchor(owner_id: str, side: Literal["old", "new"]) -> str:
    """The anchor of a datasheet or detachment, by its id in the diff's old or new snapshot.

    The page has one for every datasheet and detachment of both snapshots, changed or not.
    """
    return f"{side}.{'.'.join(map(slug, owner_id.split('/')))}"


def owner_anchors(owner: OwnerInfo) -> list[str]:
    new = [owner_anchor(owner.new_id, "new")] if owner.new_id else []
    return new + ([owner_anchor(owner.old_id, "old")] if owner.old_id else [])

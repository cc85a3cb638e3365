"""Putting changes in the order of a report, with each shared rule once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import get_args

from warlex.diff.changes import Change, Provenance
from warlex.diff.side import Side
from warlex.diff.words import spelling, wording_key
from warlex.model.base import Mode
from warlex.model.parameters import PARAMETER_NAMES
from warlex.text.normalise import fold

_DETACHMENT_KINDS = ("detachment", "detachment_rule", "enhancement", "stratagem")
_DATASHEET_KINDS = (
    "datasheet",
    "ability",
    "damaged",
    "composition",
    "loadout",
    "wargear_option",
    "leader",
    "transport",
)
_KINDS = ("parameter", "army_rule", *_DETACHMENT_KINDS, *_DATASHEET_KINDS, "core_rule", "erratum", "faq")
_PARAMETERS = {name: place for place, name in enumerate(PARAMETER_NAMES)}


def arranged(changes: Iterable[Change], new: Side) -> tuple[Change, ...]:
    groups: dict[Hashable, list[Change]] = defaultdict(list)
    for number, change in enumerate(sorted(changes, key=_order)):
        groups[_sharing(change) or number].append(change)
    return tuple(sorted((_merged(copies, new) for copies in groups.values()), key=_order))


def _heading(change: Change) -> str | None:
    """The datasheet or detachment under which a report files a change."""
    if change.kind in ("datasheet", "detachment"):
        return change.name
    return None if change.shared_by else change.owner


def _sharing(change: Change) -> Hashable:
    """What the copies of one rule have in common: several datasheets, or factions, print it."""
    if change.kind not in ("ability", "army_rule") or not change.name:
        return None
    if not change.old_text or not change.new_text:
        return None
    return (
        change.kind,
        change.change,
        change.mode,
        change.faction if change.kind == "ability" else None,
        spelling(change.name),
        spelling(change.old_name or change.name),
        wording_key(change.old_text),
        wording_key(change.new_text),
        len(change.passages),
    )


def _merged(copies: list[Change], new: Side) -> Change:
    # An army rule is filed under the army in which most datasheets have it.
    first = max(copies, key=lambda copy: new.army_rule_users[copy.new_id])
    if len(copies) == 1:
        return first
    provenance = Provenance(
        old=tuple(dict.fromkeys(place for copy in copies for place in copy.provenance.old)),
        new=tuple(dict.fromkeys(place for copy in copies for place in copy.provenance.new)),
    )
    holders = {(copy.owner if first.kind == "ability" else copy.faction) or "" for copy in copies}
    subfaction = first.subfaction if all(copy.subfaction == first.subfaction for copy in copies) else None
    return first.model_copy(
        update={
            "shared_by": tuple(sorted(holders - {""})),
            "owner_keys": tuple(key for copy in copies for key in copy.owner_keys),
            "provenance": provenance,
            "subfaction": subfaction,
        }
    )


def _order(change: Change) -> tuple[object, ...]:
    if change.kind == "parameter":
        return 0, _PARAMETERS.get(change.name or "", len(_PARAMETERS)), change.name
    under = _heading(change)
    return (
        1,
        fold(change.faction or ""),
        get_args(Mode).index(change.mode),
        (change.kind in _DATASHEET_KINDS, fold(under), change.subfaction or "") if under else (),
        _KINDS.index(change.kind),
        fold(change.name or ""),
        change.new_id or "",
        change.old_id or "",
    )

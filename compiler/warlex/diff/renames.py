"""Telling when a datasheet's rule only calls a weapon or a model by another name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from warlex.diff.changes import Change, FieldChange
from warlex.diff.fields import is_rename
from warlex.diff.side import Owner, Side
from warlex.diff.words import name_likeness, singular
from warlex.model.records import DatasheetRecord


@dataclass(frozen=True)
class Renames:
    # The old and new names that the owner's own change reports.
    renames: frozenset[tuple[str, str]] = frozenset()
    # The names of the weapons on each side.
    weapons: tuple[frozenset[str], ...] = ()
    # The two compositions, if it is a datasheet.
    compositions: tuple[str, ...] = ()

    @classmethod
    def of(cls, old: Owner, new: Owner, fields: Sequence[FieldChange], sides: Sequence[Side]) -> Self:
        sheets = (owner for owner in (old, new) if isinstance(owner, DatasheetRecord))
        return cls(
            frozenset(_names(field) for field in fields if is_rename(field)),
            tuple(frozenset(singular(weapon.name) for weapon in sheet.weapons or ()) for sheet in sheets),
            (sides[0].text_of(old, "composition"), sides[1].text_of(new, "composition")),
        )

    def explain(self, change: Change) -> bool:
        """Whether there is nothing else to a change."""
        if not all(passage.compiled for passage in change.passages):
            return False
        if change.kind == "composition" and change.fields:
            return all(field.path.endswith(".name") for field in change.fields)
        return bool(change.fields) and all(map(self._is_renaming, change.fields))

    def _is_renaming(self, field: FieldChange) -> bool:
        if not field.path.startswith("ir.") or not field.old or not field.new:
            return False
        if _names(field) in self.renames:
            return True
        if field.path.endswith(".holder.name") and self._is_renamed_model(field):
            return True
        if not field.path.startswith("ir.equipment") or not field.path.endswith(".name"):
            return False
        # Sources mistype and shorten names here, but two weapons of one datasheet are never one.
        distinct = any(len(names.intersection(_names(field))) == 2 for names in self.weapons)
        likeness = name_likeness(str(field.old), str(field.new))
        return not distinct and (likeness >= 0.85 or (likeness >= 0.6 and self._can_mean_one_weapon(field)))

    def _is_renamed_model(self, field: FieldChange) -> bool:
        """Whether the two compositions are the same but for these two names."""
        old, new = (
            singular(text).replace(name, "#")
            for text, name in zip(self.compositions, _names(field), strict=True)
        )
        return old == new and "#" in old

    def _can_mean_one_weapon(self, field: FieldChange) -> bool:
        """Whether one name is a weapon on both sides, and the other is none and is nearest to that one."""
        every = [name for names in self.weapons for name in names]
        for known, stray in (_names(field), _names(field)[::-1]):
            if all(known in names for names in self.weapons) and stray not in every:
                return all(
                    name_likeness(stray, name) < name_likeness(stray, known)
                    for name in every
                    if name != known
                )
        return False


def _names(field: FieldChange) -> tuple[str, str]:
    return singular(str(field.old)), singular(str(field.new))

"""What a snapshot's errata say about a datasheet."""

from collections.abc import Iterable

from warlex.diff.side import Side
from warlex.diff.words import singular
from warlex.model.records import DatasheetRecord


def errata_on(sheet: DatasheetRecord, sides: Iterable[Side]) -> list[str]:
    """The heading and text of each erratum that names a unit, in any faction."""
    name = singular(sheet.name)
    return [text for side in sides for text, spelt in side.errata.items() if name in spelt]


def is_named(name: str, errata: Iterable[str]) -> bool:
    return any(singular(name) in singular(text) for text in errata)

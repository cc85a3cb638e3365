"""What a snapshot's errata say about a datasheet."""

from collections.abc import Iterable

from warlex.diff.side import Side
from warlex.diff.words import singular
from warlex.model.records import DatasheetRecord


def errata_on(sheet: DatasheetRecord, sides: Iterable[Side]) -> list[str]:
    """The heading and text of each erratum that names a unit, in any faction."""
    texts = (
        f"{rule.name or ''}\n{rule.wordings[0].text}"
        for side in sides
        for rule in side.rules_of(None)
        if rule.kind == "erratum"
    )
    return [text for text in texts if singular(sheet.name) in singular(text)]


def is_named(name: str, errata: Iterable[str]) -> bool:
    return any(singular(name) in singular(text) for text in errata)

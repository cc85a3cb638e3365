"""Datasheets from a book that another format does not cover."""

from warlex.diff.side import Owner, Side
from warlex.model.records import DatasheetRecord


def uncovered_book(owner: Owner, home: Side, other: Side) -> str | None:
    """Why `other` lacks a datasheet of `home`, if it has nothing of that book, nor of that subfaction."""
    if not isinstance(owner, DatasheetRecord) or not owner.book or not owner.subfaction:
        return None
    if home.formats(owner.provenance) <= other.all_formats:
        return None
    if any(sheet.subfaction == owner.subfaction for sheet in other.record.datasheets):
        return None
    book = (sheet for sheet in home.record.datasheets if sheet.book == owner.book)
    if any(other.has_datasheet(sheet.faction, sheet.name) for sheet in book):
        return None
    return f"{other.record.id} has no {owner.subfaction} datasheet, and none from {owner.book}"

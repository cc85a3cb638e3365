"""One report for all that a snapshot's sources do not show."""

from collections import Counter
from collections.abc import Iterator, Sequence

from warlex.model.records import DatasheetRecord
from warlex.text.diagnostics import Diagnostic

_FIELDS = {
    "models": "stat lines",
    "weapons": "weapons",
    "prices": "points",
    "keywords": "keywords",
    "core_abilities": "core abilities",
    "leads": "leader lists",
}


def report_unknowns(datasheets: Sequence[DatasheetRecord]) -> list[Diagnostic]:
    counts = Counter(unknown for sheet in datasheets for unknown in _unknowns(sheet))
    if not counts:
        return []
    unknowns = ", ".join(f"{unknown} ({count})" for unknown, count in counts.items())
    message = f"in no source, and so unknown (with how many datasheets lack each): {unknowns}"
    return [Diagnostic(severity="info", code="unknown_fields", message=message)]


def _unknowns(sheet: DatasheetRecord) -> Iterator[str]:
    yield from (name for field, name in _FIELDS.items() if getattr(sheet, field) is None)
    if sheet.unknown_weapons:
        yield "some weapon profiles"
    if sheet.models is None or any(model.invulnerable_saves is None for model in sheet.models):
        yield "invulnerable saves"
    yield from (f"{kind.replace('_', ' ')} rules" for kind in sheet.unknown_rules)

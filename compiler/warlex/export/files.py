"""json/<snapshot>/: one file for each faction and one for the core rules, with one record a line."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field
from pydantic_core import from_json, to_json

from warlex.export.manifest import SnapshotSummary, summarise
from warlex.export.modifiers import write_modifiers
from warlex.model.base import FORMAT_VERSION, Edition, Record
from warlex.model.ir.as_json import ir_to_json
from warlex.model.records import DatasheetRecord, DetachmentRecord, Parameter, RuleRecord, SnapshotRecord
from warlex.modifiers.records import FlatJson, flat_json, snapshot_modifiers
from warlex.store import credit_for
from warlex.text.diagnostics import Diagnostic
from warlex.text.normalise import slug

RULES_SCHEMA = "schema/rules.schema.json"
# The tags that every rule states, true or false. Any other is there only where it is true.
COMMON_TAGS = ("aura", "pain", "psychic")

_CORE = "core"
_BUFFER_BYTES = 1 << 18
# In characters, which can take four bytes each.
_LONGEST_STEM = 56
_WINDOWS_DEVICES = {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))}


class RulesFile(Record):
    """All that one snapshot holds of one faction or, where `faction` is null, of the core rules."""

    json_schema: str = Field(default=f"../../{RULES_SCHEMA}", alias="$schema")
    format_version: int
    credit: str
    snapshot: str
    edition: Edition
    date: str | None
    faction: str | None
    datasheets: tuple[DatasheetRecord, ...]
    detachments: tuple[DetachmentRecord, ...]
    rules: tuple[RuleRecord, ...]
    parameters: tuple[Parameter, ...]
    diagnostics: tuple[Diagnostic, ...]


def datasheet_lines(snapshot: SnapshotRecord) -> dict[str, bytes]:
    """By id. They can be made before the rules are compiled."""
    return {sheet.id: _line(sheet) for sheet in snapshot.datasheets}


def write_snapshot(
    snapshot: SnapshotRecord,
    folder: Path,
    modifiers: Callable[[], FlatJson] | None = None,
    lines: dict[str, bytes] | None = None,
) -> SnapshotSummary:
    """Writes a snapshot's files under the output folder, and gives what the manifest says of it.

    `modifiers` is called last, as they may still be under way. `lines` is emptied as it is written.
    """
    files = _split(snapshot)
    stems = _file_stems(file.faction for file in files)
    paths = {faction: f"json/{snapshot.id}/{stem}.json" for faction, stem in stems.items()}
    (folder / "json" / snapshot.id).mkdir(parents=True, exist_ok=True)
    for file in files:
        with (folder / paths[file.faction]).open("wb", _BUFFER_BYTES) as written:
            written.writelines(_pieces(file, lines or {}))
    flat = modifiers() if modifiers else flat_json(snapshot_modifiers(snapshot))
    write_modifiers(snapshot, flat, paths, folder)
    return summarise(snapshot, paths)


def json_of(record: BaseModel) -> dict[str, Any]:
    """A record as the JSON files have it."""
    fields: dict[str, Any] = from_json(_line(record))
    return fields


def _line(record: BaseModel) -> bytes:
    if type(record) is not RuleRecord:
        return _serialised(record)
    tags = {tag_field(tag): tag in record.tags.flags for tag in (*COMMON_TAGS, *record.tags.flags)}
    wordings = (
        b'%b,"ir":%b}' % (_serialised(each, "ir")[:-1], ir_to_json(each.ir)) for each in record.wordings
    )
    fields = _serialised(record, "wordings")[:-1]
    return b'%b,%b,"wordings":[%b]}' % (fields, to_json(tags)[1:-1], b",".join(wordings))


def _serialised(record: BaseModel, but: str | None = None) -> bytes:
    return record.__pydantic_serializer__.to_json(record, exclude={but} if but else None)


@cache
def tag_field(tag: str) -> str:
    """The field for a tag in a rule's name: isAura for (Aura)."""
    return "is" + slug(tag).title().replace("-", "")


def _split(snapshot: SnapshotRecord) -> list[RulesFile]:
    """The core file, then each faction's. A diagnostic goes with its record, if it has one."""
    parts: dict[str | None, dict[str, Any]] = defaultdict(
        lambda: {name: [] for name in ("datasheets", "detachments", "rules", "parameters", "diagnostics")}
    )
    parts[None]["parameters"] += snapshot.parameters
    faction_of: dict[str | None, str | None] = {}
    for name in ("datasheets", "detachments", "rules"):
        for record in getattr(snapshot, name):
            parts[record.faction][name].append(record)
            for held in (record, *(getattr(record, "weapons", None) or ())):
                faction_of[held.id] = record.faction
    for diagnostic in snapshot.diagnostics:
        parts[faction_of.get(diagnostic.record_id)]["diagnostics"].append(diagnostic)
    return [
        RulesFile(
            format_version=FORMAT_VERSION,
            credit=credit_for(source.format for source in snapshot.sources),
            snapshot=snapshot.id,
            edition=snapshot.edition,
            date=snapshot.date,
            faction=faction,
            **parts[faction],
        )
        for faction in sorted(parts, key=lambda faction: faction or "")
    ]


def _file_stems(factions: Iterable[str | None]) -> dict[str | None, str]:
    """A name for each faction's file that is its own, and safe on any system."""
    stems: dict[str | None, str] = {None: _CORE}
    for faction in factions:
        if faction is not None:
            stem = slug(faction)[:_LONGEST_STEM] or "faction"
            choices = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
            stems[faction] = next(c for c in choices if c not in {*stems.values(), *_WINDOWS_DEVICES})
    return stems


def _pieces(file: RulesFile, lines: dict[str, bytes]) -> Iterator[bytes]:
    """One record a line suits grep and diff, at a fraction of the size of indented IR."""
    for number, (name, value) in enumerate(file):
        yield (b",\n  %b: " if number else b"{\n  %b: ") % to_json(RulesFile.model_fields[name].alias or name)
        if value and isinstance(value, tuple):
            for position, record in enumerate(value):
                yield b",\n    " if position else b"[\n    "
                is_ready = name == "datasheets" and record.id in lines
                yield lines.pop(record.id) if is_ready else _line(record)
            yield b"\n  ]"
        else:
            yield to_json(value)
    yield b"\n}\n"

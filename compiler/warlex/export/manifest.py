"""manifest.json: what a corpus holds, and what it was made from."""

from collections import Counter
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path

from pydantic import Field

from warlex.model.base import (
    FORMAT_VERSION,
    MEANING_VERSION,
    Edition,
    Holding,
    Record,
    RuleKind,
    Source,
    Status,
)
from warlex.model.records import SnapshotRecord
from warlex.store import MANIFEST
from warlex.store.origin import credit_for, data_version_of
from warlex.text.diagnostics import Diagnostic, Severity

MANIFEST_SCHEMA = "schema/manifest.schema.json"


class Counts(Record):
    """How much a snapshot holds. A rule counts once, with the status of its best source's wording."""

    factions: int
    datasheets: int
    weapon_profiles: int
    detachments: int
    rules: int
    parameters: int
    amended_rules: int = 0
    kinds: dict[RuleKind, int]
    statuses: dict[Status, int]
    diagnostics: dict[Severity, int]


class JsonFile(Record):
    """One of a snapshot's JSON files. `path` starts at the manifest's folder; core rules have no faction."""

    path: str
    faction: str | None


class SnapshotSummary(Record):
    """One edition at one date. `data_version` is that of the official app's data, if a source gives it."""

    id: str
    edition: Edition
    date: str | None
    data_version: int | None = None
    counts: Counts
    files: tuple[JsonFile, ...]
    sources: tuple[Source, ...]
    holdings: tuple[Holding, ...]


class Manifest(Record):
    """What a corpus holds, oldest snapshot first. `diagnostics` are those that belong to no snapshot."""

    json_schema: str = Field(default=MANIFEST_SCHEMA, alias="$schema")
    format_version: int
    meaning_version: int = 1
    warlex_version: str | None = None
    credit: str
    has_text: bool
    snapshots: tuple[SnapshotSummary, ...]
    diagnostics: tuple[Diagnostic, ...]


def summarise(snapshot: SnapshotRecord, paths: Mapping[str | None, str]) -> SnapshotSummary:
    """`paths` has the JSON file of each faction, and that of the core rules under None."""
    counts = Counts(
        factions=len(paths.keys() - {None}),
        datasheets=len(snapshot.datasheets),
        weapon_profiles=sum(len(datasheet.weapons or ()) for datasheet in snapshot.datasheets),
        detachments=len(snapshot.detachments),
        rules=len(snapshot.rules),
        parameters=len(snapshot.parameters),
        amended_rules=sum(rule.wordings[0].amendment is not None for rule in snapshot.rules),
        kinds=Counter(sorted(rule.kind for rule in snapshot.rules)),
        statuses=Counter(sorted(rule.source_wording.status for rule in snapshot.rules)),
        diagnostics=Counter(sorted(diagnostic.severity for diagnostic in snapshot.diagnostics)),
    )
    return SnapshotSummary(
        id=snapshot.id,
        edition=snapshot.edition,
        date=snapshot.date,
        data_version=data_version_of(snapshot.sources),
        counts=counts,
        files=tuple(JsonFile(path=path, faction=faction) for faction, path in paths.items()),
        sources=snapshot.sources,
        holdings=snapshot.holdings,
    )


def write_manifest(
    summaries: Iterable[SnapshotSummary],
    folder: Path,
    *,
    diagnostics: Iterable[Diagnostic] = (),
    has_text: bool = True,
) -> Manifest:
    snapshots = tuple(sorted(summaries, key=lambda summary: (summary.edition, summary.date or "")))
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        meaning_version=MEANING_VERSION,
        warlex_version=version("warlex"),
        credit=credit_for(source.format for snapshot in snapshots for source in snapshot.sources),
        has_text=has_text,
        snapshots=snapshots,
        diagnostics=tuple(diagnostics),
    )
    (folder / MANIFEST).write_bytes(f"{manifest.model_dump_json(indent=2, by_alias=True)}\n".encode())
    return manifest

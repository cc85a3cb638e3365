"""The corpus as JSON, with its JSON Schema and its manifest. Each writer takes the output folder."""

from warlex.export.files import datasheet_lines, write_snapshot
from warlex.export.manifest import Counts, Manifest, SnapshotSummary, write_manifest
from warlex.export.no_text import without_messages, without_text
from warlex.export.schema import write_schema

__all__ = [
    "Counts",
    "Manifest",
    "SnapshotSummary",
    "datasheet_lines",
    "without_messages",
    "without_text",
    "write_manifest",
    "write_schema",
    "write_snapshot",
]

"""The diffs that a compile has already worked out."""

import hashlib
from pathlib import Path

from warlex.cache import source_digest
from warlex.diff import Diff
from warlex.store import Corpus

# Holds the hashes of the code that wrote the reports and of the database that they are about.
_WRITER = ".written-by"


def diff_name(old: str, new: str) -> str:
    return f"diff-{old}-to-{new}"


def sign_reports(reports: Path, corpus: Corpus) -> None:
    (reports / _WRITER).write_bytes(_signature(corpus))


def stored_diff(corpus: Corpus, old: str, new: str) -> Diff | None:
    """None if the pair has no report, or none that this code would write of this database."""
    reports = corpus.path / "reports"
    try:
        report = (reports / f"{diff_name(old, new)}.json").read_bytes()
        if (reports / _WRITER).read_bytes() != _signature(corpus):
            return None
        return Diff.model_validate_json(report)
    except (OSError, ValueError):
        return None


def _signature(corpus: Corpus) -> bytes:
    with corpus.database.open("rb") as file:
        return f"{source_digest()} {hashlib.file_digest(file, 'sha256').hexdigest()}\n".encode()

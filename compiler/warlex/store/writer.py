"""Writes snapshots to a new SQLite file. The same snapshots in the same order give the same bytes."""

import errno
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from importlib.resources import files
from itertools import count
from pathlib import Path
from types import TracebackType
from typing import Self

from warlex.model.base import FORMAT_VERSION, MEANING_VERSION, Format
from warlex.model.records import SnapshotRecord
from warlex.modifiers.records import Flattened, snapshot_modifiers
from warlex.store.eligibility.attachments import attachments
from warlex.store.modifiers import insert_modifiers
from warlex.store.origin import credit_for
from warlex.store.rows import Rows
from warlex.store.tables import APPLICATION_ID, ATTACHMENTS, DIAGNOSTICS, SNAPSHOT_PARTS
from warlex.text.diagnostics import Diagnostic

# The file is published only once it is whole, so it needs no journal.
_SETTINGS = f"""
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
"""
_ERRNOS = {
    sqlite3.SQLITE_FULL: errno.ENOSPC,
    sqlite3.SQLITE_IOERR: errno.EIO,
    sqlite3.SQLITE_CANTOPEN: errno.EACCES,
    sqlite3.SQLITE_READONLY: errno.EROFS,
}


class CorpusWriter:
    """A context manager that takes one snapshot at a time, and keeps none of them in memory."""

    def __init__(self, path: Path, *, has_text: bool = True) -> None:
        self._path = path
        self._has_text = has_text
        self._keys = count(1)
        self._file_keys = count(1)
        self._formats: set[Format] = set()

    def __enter__(self) -> Self:
        self._path.unlink(missing_ok=True)
        with self._as_os_errors():
            self._connection = sqlite3.connect(self._path)
            self._connection.executescript(
                _SETTINGS + _script("schema.sql") + _script("views.sql") + _script("modifiers.sql")
            )
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with closing(self._connection), self._as_os_errors():
            if error is None:
                credit = credit_for(self._formats)
                about = (FORMAT_VERSION, self._has_text, credit, version("warlex"), MEANING_VERSION)
                self._connection.execute("INSERT INTO corpus VALUES (?, ?, ?, ?, ?)", about)
                self._connection.executescript(_script("indexes.sql") + "ANALYZE;")

    def add(self, snapshot: SnapshotRecord, modifiers: Flattened | None = None) -> None:
        """Raises ValueError if an id is used twice, or names no record."""
        self._formats.update(source.format for source in snapshot.sources)
        rows = Rows(self._connection, snapshot.id, self._keys, self._file_keys)
        for part, table in SNAPSHOT_PARTS.items():
            rows.add(table, snapshot.id, getattr(snapshot, part))
        rows.add(ATTACHMENTS, snapshot.id, attachments(snapshot))
        with self._as_os_errors():
            about = (snapshot.id, snapshot.edition, snapshot.date)
            self._connection.execute("INSERT INTO snapshots VALUES (?, ?, ?)", about)
            rows.insert()
            insert_modifiers(self._connection, snapshot.id, modifiers or snapshot_modifiers(snapshot))

    def add_diagnostics(self, diagnostics: Iterable[Diagnostic]) -> None:
        """Stores the diagnostics that belong to no snapshot, such as those of rejected files."""
        rows = Rows(self._connection, None, self._keys, self._file_keys)
        rows.add(DIAGNOSTICS, None, diagnostics)
        with self._as_os_errors():
            rows.insert()

    @contextmanager
    def _as_os_errors(self) -> Iterator[None]:
        """A full or failing disk raises what it would for any other file."""
        try:
            yield
        except sqlite3.OperationalError as error:
            if (number := _ERRNOS.get(error.sqlite_errorcode & 0xFF)) is None:
                raise
            raise OSError(number, os.strerror(number), str(self._path)) from error


def _script(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")

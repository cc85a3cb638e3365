"""One snapshot as a database of its own, whose keys count from 1. A corpus is made of such parts."""

import errno
import marshal
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

from warlex.model.records import SnapshotRecord
from warlex.modifiers.records import FlatJson
from warlex.store.columns import codecs_of
from warlex.store.eligibility.attachments import attachments
from warlex.store.modifiers import modifier_rows
from warlex.store.rows import Codecs, Rows, TableRows, insert
from warlex.store.tables import ATTACHMENTS, SNAPSHOT_PARTS
from warlex.workers import Workers

_Connect = Callable[[Path], sqlite3.Connection]

_OUTLINE = ("sources", "holdings", "listings", "datasheets", "detachments")
# A file is used only once it is whole, so it needs no journal.
_SETTINGS = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
_ERRNOS = {
    sqlite3.SQLITE_FULL: errno.ENOSPC,
    sqlite3.SQLITE_IOERR: errno.EIO,
    sqlite3.SQLITE_CANTOPEN: errno.EACCES,
    sqlite3.SQLITE_READONLY: errno.EROFS,
}
_TABLES = "SELECT name FROM part.sqlite_master WHERE type = 'table' ORDER BY rowid"
# Each column of a table, and the table of the key that it holds, if it holds one.
_COLUMNS = """
SELECT c.name, CASE WHEN c.name = 'key' THEN :table WHEN c.type = 'INTEGER' THEN f."table" END
FROM pragma_table_info(:table) c LEFT JOIN pragma_foreign_key_list(:table) f ON f."from" = c.name
ORDER BY c.cid
"""


class PartWriter:
    """Writes a part in three steps, so that a worker can insert some rows while the others are made."""

    def __init__(self, path: Path, snapshot: str, workers: Workers | None = None) -> None:
        self._path, self._workers = path, workers or Workers()
        self._rows = Rows(all_codecs(), snapshot)
        self._inserted: Callable[[], None] = lambda: None

    def add_outline(self, snapshot: SnapshotRecord) -> None:
        """What is known before the rules are compiled."""
        self._add(snapshot, _OUTLINE)
        about = TableRows("snapshots", (), [(snapshot.id, snapshot.edition, snapshot.date)])
        self._insert(new_database, [about, *self._rows.take()])

    def add_rules(self, snapshot: SnapshotRecord) -> None:
        """The rest. Raises ValueError if an id is used twice, or names no record."""
        self._add(snapshot, [part for part in SNAPSHOT_PARTS if part not in _OUTLINE])
        self._rows.add(ATTACHMENTS, snapshot.id, attachments(snapshot))
        self._insert(open_database, self._rows.take_last())

    def finish(self, modifiers: FlatJson) -> None:
        rows = modifier_rows(modifiers, self._rows.keys)
        self._inserted()
        _write(open_database, self._path, rows)

    def _add(self, snapshot: SnapshotRecord, parts: Iterable[str]) -> None:
        for part in parts:
            self._rows.add(SNAPSHOT_PARTS[part], snapshot.id, getattr(snapshot, part))

    def _insert(self, connect: _Connect, tables: list[TableRows]) -> None:
        # Rows hold only plain values. Version 2 is the last that does not look for repeated ones.
        packed = marshal.dumps(list(map(tuple, tables)), 2)
        self._inserted()
        self._inserted = self._workers.begin(partial(_write_packed, connect, self._path, packed))


def _write_packed(connect: _Connect, path: Path, tables: bytes) -> None:
    _write(connect, path, marshal.loads(tables))


def _write(connect: _Connect, path: Path, tables: Iterable[TableRows]) -> None:
    with as_os_errors(path), closing(connect(path)) as connection, connection:
        insert(connection, tables)


@cache
def all_codecs() -> Codecs:
    with closing(new_database(":memory:")) as empty:
        tables = empty.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {table: codecs_of(empty, table) for (table,) in tables}


def copy_part(path: Path, corpus: sqlite3.Connection) -> None:
    """Its keys are moved up, to follow those that the corpus has."""
    last_record, last_file = (
        corpus.execute(f"SELECT coalesce(max(key), 0) FROM {table}").fetchone()[0]
        for table in ("records", "files")
    )
    corpus.execute("ATTACH ? AS part", (str(path),))
    with corpus:
        for (table,) in corpus.execute(_TABLES).fetchall():
            columns = (
                f'"{name}" + {last_file if of == "files" else last_record}' if of else f'"{name}"'
                for name, of in corpus.execute(_COLUMNS, {"table": table}).fetchall()
            )
            corpus.execute(f"INSERT INTO main.{table} SELECT {', '.join(columns)} FROM part.{table}")
    corpus.execute("DETACH part")


def new_database(path: Path | str) -> sqlite3.Connection:
    """With its tables and views, and no indexes yet."""
    connection = open_database(path)
    connection.executescript("".join(map(script, ("schema.sql", "views.sql", "modifiers.sql"))))
    return connection


def open_database(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(path)
    connection.executescript(_SETTINGS)
    return connection


def script(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


@contextmanager
def as_os_errors(path: Path) -> Iterator[None]:
    """A full or failing disk raises what it would for any other file."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if (number := _ERRNOS.get(error.sqlite_errorcode & 0xFF)) is None:
            raise
        raise OSError(number, os.strerror(number), str(path)) from error

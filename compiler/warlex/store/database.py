"""Opens the SQLite file, checks its format, and reads rows back as the fields of records."""

import json
import os
import sqlite3
import sys
import threading
import weakref
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from warlex.model.base import FORMAT_VERSION
from warlex.model.ir.as_json import ir_from_json
from warlex.model.records import Link
from warlex.store.columns import Codec, codecs_of
from warlex.store.errors import CorpusError, NoCorpusError
from warlex.store.tables import APPLICATION_ID, DATABASE, MANIFEST, Table

R = TypeVar("R", bound=BaseModel)
Fields = dict[str, Any]
_OF_PARENTS = "parent IN (SELECT value FROM json_each(?))"
_LINKS = f"""
SELECT parent, name, id, only_in, {{limits}} FROM links LEFT JOIN records ON key = target
WHERE {_OF_PARENTS} AND relation = ? ORDER BY parent, position
"""

# Threads take turns, as Python's sqlite3 mixes up the rows of queries that share a connection. A connection
# for each thread would not do: one opened after a recompile would see another file.
_LOCK = threading.RLock()
if sys.platform != "win32":
    # A process that is forked in the middle of another thread's query would wait for ever.
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release)


class Database:
    """A read-only connection. Whatever is wrong with the file is raised as a CorpusError."""

    def __init__(self, location: Path) -> None:
        self.path = location
        with self._reading():
            self.path = location if location.is_file() else location / DATABASE
            _check_version(self.path.parent, _manifest_version(self.path.parent / MANIFEST))
            if not self.path.is_file():
                raise NoCorpusError(f"{location}: no corpus here; make one with `warlex compile`")
            self.absolute_path = self.path.resolve()
            address = f"{self.absolute_path.as_uri()}?mode=ro"
            self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._close = weakref.finalize(self, self._connection.close)
        self._codecs: dict[str, dict[str, Codec | None]] = {}
        if self.query("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise self._damaged("it is not a warlex database")
        _check_version(self.path, self.query("PRAGMA user_version")[0][0])

    @property
    def is_open(self) -> bool:
        return self._close.alive

    def close(self) -> None:
        with _LOCK:
            self._close()

    def execute(self, sql: str, *values: object) -> list[Any]:
        """The rows of any query, with SQLite's own errors."""
        with _LOCK:
            return self._connection.execute(sql, values).fetchall()

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._reading():
            return self.execute(sql, *values)

    def has_table(self, table: Table) -> bool:
        return bool(self._codecs_of(table.name))

    def document(self, record: type[R], sql: str, *values: object) -> R | None:
        """The record whose JSON a query gives, if it gives any."""
        with self._reading():
            return next((record.model_validate_json(text) for (text,) in self.execute(sql, *values)), None)

    def has_column(self, table: str, column: str) -> bool:
        """A column that was added after the first release is not in every file of this format."""
        return column in self._codecs_of(table)

    def rows(self, table: Table, where: str, *values: object, without: Collection[str] = ()) -> list[Fields]:
        """The fields that are in a table's own rows, with `key`, `parent` and `unknown` where it has them."""
        with self._reading():
            codecs = self._codecs_of(table.name)
            if not codecs and table.optional:
                return []
            columns = _columns(table, [name for name in codecs if name not in without])
            sql = f"SELECT {', '.join(columns.values())} FROM {table.name} t WHERE {where}"
            sql += f" ORDER BY {table.parent}, position"
            rows = [dict(zip(columns, row, strict=True)) for row in self.execute(sql, *values)]
            readers = {name: codec.read for name in columns if (codec := codecs.get(name))}
            if without and "ir" in readers:
                # Whoever leaves fields out is in a hurry, and may never look at most of the trees.
                readers["ir"] = cache(lambda text: ir_from_json(text.encode(), checking=self._reading))
            for name, read in readers.items():
                for row in rows:
                    if row[name] is not None:
                        row[name] = read(row[name])
            return rows

    def records(
        self, table: Table, where: str, *values: object, without: Collection[str] = ()
    ) -> tuple[Any, ...]:
        """Whole records, but for the fields in `without`, such as ir or prices.provenance."""
        rows = self._with_children(table, self.rows(table, where, *values, without=without), without)
        for row in rows:
            del row["parent"]
        with self._reading():
            return tuple(map(table.record.model_validate, rows))

    def links(self, relation: str, parent: int) -> list[Link]:
        return [link for _, link in self._links(relation, json.dumps([parent]))]

    def _with_children(self, table: Table, rows: list[Fields], without: Collection[str]) -> list[Fields]:
        """Fills in the child tables' fields, with one query for each table however many rows there are."""
        if not rows or not table.children:
            return rows
        keys = [row.pop("key") for row in rows]
        unknown = [row.pop("unknown", ()) for row in rows]
        parents = json.dumps(keys)
        for name, child in table.children.items():
            by_parent = defaultdict(list)
            left_out = name in without or f"{table.name}.{name}" in without
            for parent, held in () if left_out else self._children(child, parents, without):
                by_parent[parent].append(held)
            for row, key, unknown_fields in zip(rows, keys, unknown, strict=True):
                row[name] = None if name in unknown_fields else by_parent[key]
        return rows

    def _children(self, table: Table, parents: str, without: Collection[str]) -> Sequence[tuple[int, object]]:
        if table.relation:
            return self._links(table.relation, parents)
        rows = self._with_children(table, self.rows(table, _OF_PARENTS, parents, without=without), without)
        return [(row.pop("parent"), row) for row in rows]

    def _links(self, relation: str, parents: str) -> list[tuple[int, Link]]:
        """Links are most of a snapshot's rows, and most of them are repeats, which can share one record."""

        @cache
        def link(name: str, id: str | None, only_in: str, not_in: str, keyword: str | None) -> Link:
            return Link(
                name=name, id=id, only_in=json.loads(only_in), not_in=json.loads(not_in), with_keyword=keyword
            )

        with self._reading():
            limits = "not_in, with_keyword" if self.has_column("links", "not_in") else "'[]', NULL"
            rows = self.query(_LINKS.format(limits=limits), parents, relation)
            return [(row[0], link(*row[1:])) for row in rows]

    def _codecs_of(self, table: str) -> dict[str, Codec | None]:
        if table not in self._codecs:
            with _LOCK, self._reading():
                self._codecs[table] = codecs_of(self._connection, table)
        return self._codecs[table]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            # A closed connection is the caller's mistake, not damage.
            raise
        except ValidationError as error:
            raise self._damaged(f"a stored {error.title} is not valid") from error
        except OSError as error:
            raise CorpusError(f"{self.path}: cannot read the corpus ({error.strerror})") from error
        except (sqlite3.DatabaseError, ValueError) as error:
            raise self._damaged(str(error)) from error

    def _damaged(self, cause: str) -> CorpusError:
        return CorpusError(
            f"{self.path}: cannot read the corpus ({cause}); make it again with `warlex compile`"
        )


def _columns(table: Table, present: Sequence[str]) -> dict[str, str]:
    """The SQL for each field. A field that an older file has no column for is left to its default."""
    columns = {"parent": table.parent}
    columns |= {name: f'"{name}"' for name in ("key", "unknown", *table.plain_fields) if name in present}
    for name, column in table.references.items():
        columns[name] = f"(SELECT id FROM records WHERE key = t.{column})"
    for name in table.file_fields:
        columns[name] = f"(SELECT {name} FROM files WHERE key = t.file)"
    return columns


def _manifest_version(path: Path) -> object:
    """A later format might not have this database at all, so the manifest is asked first."""
    try:
        return json.loads(path.read_bytes())["format_version"]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _check_version(path: Path, version: object) -> None:
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise CorpusError(
            f"{path}: the corpus has format version {version}, which is newer than this warlex reads "
            f"({FORMAT_VERSION}); upgrade warlex, or make the corpus again with `warlex compile`"
        )

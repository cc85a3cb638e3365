"""Flattens one snapshot's records into the rows of their tables."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

from pydantic import BaseModel

from warlex.model.records import Link
from warlex.store.columns import Codec, codecs_of, write_json
from warlex.store.tables import Table

Row = dict[str, Any]
_LINK_COLUMNS = ("parent", "relation", "position", "name", "target", "only_in", "not_in", "with_keyword")


class TableRows(NamedTuple):
    """With no `columns`, each row has all of the table's, in order."""

    table: str
    columns: tuple[str, ...]
    rows: list[tuple[object, ...]]


def insert(connection: sqlite3.Connection, tables: Iterable[TableRows]) -> None:
    for table, columns, rows in tables:
        if rows:
            names = "({})".format(", ".join(f'"{column}"' for column in columns)) if columns else ""
            marks = ", ".join("?" * len(rows[0]))
            connection.executemany(f"INSERT INTO {table} {names} VALUES ({marks})", rows)


class Rows:
    """Rows that wait to be inserted. A record gets its key when its id is first seen."""

    def __init__(self, connection: sqlite3.Connection, snapshot: str | None) -> None:
        """`connection` tells the types of the columns."""
        self._connection = connection
        self._snapshot = snapshot
        self._new_keys = count(1)
        self.keys: dict[str, int] = defaultdict(self._new_keys.__next__)
        self._key_of_file: dict[tuple[str, ...], int] = defaultdict(count(1).__next__)
        self._defined: set[str] = set()
        self._codecs: dict[str, dict[str, Codec | None]] = {}
        self._columns: dict[str, tuple[str, ...]] = {"links": _LINK_COLUMNS}
        self._waiting: dict[str, list[tuple[object, ...]]] = defaultdict(list)

    def add(self, table: Table, parent: int | str | None, records: Iterable[BaseModel]) -> None:
        """Adds records and all that they hold."""
        if table.name not in self._codecs:
            self._codecs[table.name] = codecs_of(self._connection, table.name)
        codecs = self._codecs[table.name]
        converted = [(name, codec.write) for name in table.plain_fields if (codec := codecs.get(name))]
        for position, record in enumerate(records):
            row = {**vars(record), table.parent: parent, "position": position}
            for name, write in converted:
                if row[name] is not None:
                    row[name] = write(row[name])
            for name, derive in table.derived.items():
                row[name] = derive(record)
            self._replace_ids_with_keys(table, row)
            if table.children:
                self._add_children(table, row)
            self._keep(table.name, row)
            for name, derive_rows in table.derived_tables.items():
                for number, derived in enumerate(derive_rows(record)):
                    self._keep(name, {"parent": row["key"], "position": number, **vars(derived)})

    def tables(self) -> list[TableRows]:
        if dangling := self.keys.keys() - self._defined:
            raise ValueError(f"{self._snapshot} refers to {min(dangling)!r}, which is no record's id")
        for (path, sha256), key in self._key_of_file.items():
            self._keep("files", {"key": key, "path": path, "sha256": sha256})
        return [TableRows(table, self._columns[table], rows) for table, rows in self._waiting.items()]

    def _replace_ids_with_keys(self, table: Table, row: Row) -> None:
        """Replaces the ids and files in a row by their keys."""
        for name, column in table.references.items():
            target = row.pop(name)
            row[column] = None if target is None else self.keys[target]
        if table.file_fields:
            row["file"] = self._key_of_file[tuple(map(row.pop, table.file_fields))]

    def _add_children(self, table: Table, row: Row) -> None:
        row["key"] = self._register(table, row.get("id"))
        if "unknown" in self._codecs[table.name]:
            row["unknown"] = write_json([name for name in table.children if row[name] is None])
        for name, child in table.children.items():
            if records := row.pop(name):
                (self._add_links if child.relation else self.add)(child, row["key"], records)

    def _add_links(self, table: Table, parent: int, links: Iterable[Link]) -> None:
        """Links are most of a snapshot's rows, so they have a faster path."""
        self._waiting[table.name] += [
            (
                parent,
                table.relation,
                n,
                link.name,
                link.id and self.keys[link.id],
                write_json(link.only_in) if link.only_in else "[]",
                write_json(link.not_in) if link.not_in else "[]",
                link.with_keyword,
            )
            for n, link in enumerate(links)
        ]

    def _register(self, table: Table, id: str | None) -> int:
        if id in self._defined:
            raise ValueError(f"two records of {self._snapshot} have the id {id!r}")
        if id is None:
            key = next(self._new_keys)
        else:
            key = self.keys[id]
            self._defined.add(id)
        self._keep("records", {"key": key, "snapshot": self._snapshot, "id": id, "stored_in": table.name})
        return key

    def _keep(self, table: str, row: Row) -> None:
        if table not in self._columns:
            self._columns[table] = tuple(row)
        self._waiting[table].append(tuple(map(row.__getitem__, self._columns[table])))

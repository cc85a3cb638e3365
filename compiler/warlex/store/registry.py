"""Turns the rows of one snapshot into objects, each of which reads the rest of its record when asked."""

from __future__ import annotations

import inspect
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar, cast

from warlex.model.scopes import Scopes
from warlex.store.database import Database, Fields
from warlex.store.eligibility.fit import keyword_key
from warlex.store.tables import DATASHEETS, LISTINGS, RULES, Table

# The class of the snapshot, which is defined with the objects that it holds.
S = TypeVar("S")
R = TypeVar("R", bound="StoredRow[Any]")

# Large fields that are not needed to collect names.
_BULKY_FIELDS = (
    "ir",
    "sentences",
    "items",
    "terms",
    "term_uses",
    "provenance",
    "stratagems",
    "enhancements",
    "detachment_rules",
)
_KEYWORDS = """
WITH sheets AS (SELECT key, name FROM datasheets WHERE snapshot = ?)
SELECT name FROM sheets UNION SELECT keyword FROM keywords WHERE parent IN (SELECT key FROM sheets)
"""


class Registry(Generic[S]):
    """Makes each object once, so that all routes, and all threads, lead to the same one."""

    def __init__(
        self, database: Database, snapshot: S, id: str, kinds: tuple[type[StoredRow[S]], ...]
    ) -> None:
        self.database = database
        self.snapshot = snapshot
        self._id = id
        self._kinds = {kind._table.name: kind for kind in kinds}
        self._objects: dict[int, StoredRow[S]] = {}

    def select(self, kind: type[R], where: str, *values: object) -> tuple[R, ...]:
        rows = self.database.rows(kind._table, where, *values)
        return tuple(self._object(kind, row) for row in rows)

    def find(self, where: str, *values: object) -> StoredRow[S] | None:
        """The object of any kind whose row in `records` fits."""
        for key, table in self.database.query(f"SELECT key, stored_in FROM records WHERE {where}", *values):
            return self._objects.get(key) or self.select(self._kinds[table], "key = ?", key)[0]
        return None

    @cached_property
    def scopes(self) -> Scopes:
        datasheets, rules, listings = (
            self.database.records(table, "snapshot = ?", self._id, without=_BULKY_FIELDS)
            for table in (DATASHEETS, RULES, LISTINGS)
        )
        return Scopes(datasheets, rules, listings)

    @cached_property
    def keywords(self) -> frozenset[str]:
        """The keys of the keywords and names that any datasheet has."""
        return frozenset(keyword_key(name) for (name,) in self.database.query(_KEYWORDS, self._id))

    def _object(self, kind: type[R], row: Fields) -> R:
        # Of two threads that make an object at once, both get the first.
        return cast(
            "R", self._objects.get(row["key"]) or self._objects.setdefault(row["key"], kind(self, row))
        )


class StoredRow(Generic[S]):
    """One row of a table. The attributes that a subclass declares without a value are its columns."""

    _table: ClassVar[Table]
    _columns: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._columns += tuple(inspect.get_annotations(cls))

    def __init__(self, registry: Registry[S], row: Fields) -> None:
        self._registry = registry
        self._row = row
        for name in self._columns:
            value = row.get(name)
            setattr(self, name, tuple(value) if isinstance(value, list) else value)

    def _record(self) -> Any:
        return self._registry.database.records(self._table, "key = ?", self._row["key"])[0]

    def _part(self, name: str) -> Any:
        """The records of one child table, or None if they are unknown."""
        if name in self._row.get("unknown", ()):
            return None
        return self._registry.database.records(self._table.children[name], "parent = ?", self._row["key"])

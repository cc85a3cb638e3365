"""What the objects of the API share: each is one row, and reads the rest of its record when asked."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, cast

from warlex.model import records
from warlex.model.base import Place, Record
from warlex.model.scopes import Scopes
from warlex.store.database import Database, Fields
from warlex.store.lookup import Address
from warlex.store.tables import DATASHEETS, DIAGNOSTICS, LISTINGS, RULES, Table
from warlex.text.diagnostics import Diagnostic

if TYPE_CHECKING:
    from warlex.store.snapshot import Faction, Snapshot

E = TypeVar("E", bound="Entry")
# The bulky fields that give a scope no names.
_NAMELESS = ("ir", "sentences", "items", "provenance", "stratagems", "enhancements", "detachment_rules")


class Registry:
    """Makes one snapshot's entries, each of them once, so that all routes lead to the same object."""

    def __init__(self, database: Database, snapshot: Snapshot, kinds: tuple[type[Entry], ...]) -> None:
        self.database = database
        self.snapshot = snapshot
        self._kinds = {kind._table.name: kind for kind in kinds}
        self._entries: dict[int, Entry] = {}

    def select(self, kind: type[E], where: str, *values: object) -> tuple[E, ...]:
        rows = self.database.rows(kind._table, where, *values)
        return tuple(self._entry(kind, row) for row in rows)

    def find(self, where: str, *values: object) -> Entry | None:
        """The entry of any kind whose row in `records` fits."""
        for key, table in self.database.query(f"SELECT key, stored_in FROM records WHERE {where}", *values):
            return self._entries.get(key) or self.select(self._kinds[table], "key = ?", key)[0]
        return None

    @cached_property
    def scopes(self) -> Scopes:
        datasheets, rules, listings = (
            self.database.records(table, "snapshot = ?", self.snapshot.id, without=_NAMELESS)
            for table in (DATASHEETS, RULES, LISTINGS)
        )
        return Scopes(datasheets, rules, listings)

    def _entry(self, kind: type[E], row: Fields) -> E:
        if row["key"] not in self._entries:
            self._entries[row["key"]] = kind(self, row)
        return cast("E", self._entries[row["key"]])


class Entry:
    """A datasheet, weapon, rule, detachment or parameter of one snapshot.

    The attributes that a subclass declares without a value are the columns of its row.
    """

    _table: ClassVar[Table]
    _columns: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls._columns += tuple(inspect.get_annotations(cls))

    def __init__(self, registry: Registry, row: Fields) -> None:
        self._registry = registry
        self._row = row
        for name in self._columns:
            value = row.get(name)
            setattr(self, name, tuple(value) if isinstance(value, list) else value)

    @property
    def snapshot(self) -> Snapshot:
        return self._registry.snapshot

    @property
    def record(self) -> Record:
        """All of this as a plain, frozen record."""
        raise NotImplementedError

    @property
    def address(self) -> Address:
        """The names by which a look-up finds this."""
        raise NotImplementedError

    @cached_property
    def provenance(self) -> tuple[Place, ...]:
        """The places in the input files that this came from."""
        return cast("tuple[Place, ...]", self._part("provenance"))

    @cached_property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """The repairs and doubts that concern this."""
        where = "snapshot = ? AND record_id = ?"
        return self._registry.database.records(DIAGNOSTICS, where, self.snapshot.id, self.address.id)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.address.label} ({self.snapshot.id})>"

    def _record(self) -> Any:
        return self._registry.database.records(self._table, "key = ?", self._row["key"])[0]

    def _part(self, name: str) -> Any:
        """The records of one child table, or None if they are unknown."""
        if name in self._row.get("unknown", ()):
            return None
        return self._registry.database.records(self._table.children[name], "parent = ?", self._row["key"])

    def _links(self, relation: str) -> tuple[Link[Any], ...] | None:
        if relation in self._row["unknown"]:
            return None
        return self._linked(self._registry.database.links(relation, self._row["key"]))

    def _linked(self, links: Iterable[records.Link]) -> tuple[Link[Any], ...]:
        return tuple(
            Link(link.name, link.id, link.only_in, self.snapshot, link.not_in, link.with_keyword)
            for link in links
        )

    def _faction(self) -> Faction:
        return self._registry.snapshot.faction(self._row["faction"])


@dataclass(frozen=True)
class Link(Generic[E]):
    """A name that a datasheet lists, and the chapters or detachments to which the listing is limited."""

    name: str
    id: str | None
    only_in: tuple[str, ...]
    _snapshot: Snapshot = field(repr=False)
    # The detachments in which the listing does not hold, and a keyword that the named unit must have.
    not_in: tuple[str, ...] = ()
    with_keyword: str | None = None

    @property
    def target(self) -> E | None:
        """What the name means, or None if the snapshot does not hold it."""
        return None if self.id is None else cast("E", self._snapshot.get(self.id))

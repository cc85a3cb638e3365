"""What every object of a snapshot has, and the links between them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from warlex.model import records
from warlex.model.base import Place, Record
from warlex.store import tables
from warlex.store.lookup import Address
from warlex.store.registry import StoredRow
from warlex.text.diagnostics import Diagnostic

if TYPE_CHECKING:
    from warlex.store.objects.snapshot import Faction, Snapshot

E = TypeVar("E", bound="Entry")
# What pickle calls, and with what, to find an object again.
Reduced = tuple[Callable[..., object], tuple[object, ...]]


class Entry(StoredRow["Snapshot"]):
    """A datasheet, weapon, rule, detachment or parameter of one snapshot."""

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
        return self._registry.database.records(tables.DIAGNOSTICS, where, self.snapshot.id, self.address.id)

    def __reduce__(self) -> Reduced:
        return methodcaller("get", self.address.id), (self.snapshot,)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.address.label} ({self.snapshot.id})>"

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
    # Whether it is worked out from the rules and the other datasheets, since no source has this list.
    derived: bool = False
    # False where it turns on a sentence that did not compile, or on a choice made for the army.
    certain: bool = True

    @cached_property
    def target(self) -> E | None:
        """What the name means, or None if the snapshot does not hold it."""
        return None if self.id is None else cast("E", self._snapshot.get(self.id))

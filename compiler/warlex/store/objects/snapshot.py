"""A snapshot and its factions, and how things are found in them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Protocol, cast

from pydantic import JsonValue

from warlex.model.base import Edition, Holding, RuleKind, Source
from warlex.model.factions import faction_name
from warlex.model.names import Names
from warlex.model.records import SnapshotRecord
from warlex.store import tables
from warlex.store.database import Database
from warlex.store.eligibility.attachments import LeaderPair, attachments
from warlex.store.eligibility.fit import keyword_key
from warlex.store.errors import UnknownNameError
from warlex.store.lookup import Address, find
from warlex.store.objects.entry import Entry, Reduced
from warlex.store.objects.owners import Datasheet, Detachment
from warlex.store.objects.rule import Parameter, Rule
from warlex.store.objects.term import Term
from warlex.store.objects.weapon import Weapon
from warlex.store.origin import credit_for, data_version_of
from warlex.store.registry import Registry
from warlex.store.search import search
from warlex.text.diagnostics import Diagnostic

if TYPE_CHECKING:
    from warlex.modifiers import Modifier

_FACTIONS = """
SELECT faction FROM datasheets WHERE snapshot = ?
UNION SELECT faction FROM detachments WHERE snapshot = ?
UNION SELECT faction FROM rules WHERE snapshot = ? AND faction IS NOT NULL
ORDER BY faction
"""


@dataclass(frozen=True)
class Hit:
    """A rule that a search found, and an excerpt of the wording that fits best."""

    rule: Rule
    wording: int
    excerpt: str
    # The stretches of the excerpt that match.
    matches: tuple[tuple[int, int], ...]


class Catalogue:
    """The datasheets, detachments and rules of a snapshot or of one faction.

    A name is `Name`, `Faction/Name` or an id. One that fits nothing raises UnknownNameError, and one that
    fits several raises AmbiguousNameError.
    """

    def __init__(self, registry: Registry[Snapshot], title: str, where: str, *values: object) -> None:
        self._registry = registry
        self._title = title
        self._where = where
        self._values = values

    @cached_property
    def datasheets(self) -> tuple[Datasheet, ...]:
        return self._registry.select(Datasheet, self._where, *self._values)

    @cached_property
    def detachments(self) -> tuple[Detachment, ...]:
        return self._registry.select(Detachment, self._where, *self._values)

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """Rules of every kind, those of datasheets and detachments included."""
        return self.rules_of()

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The terms that its rules define."""
        return self._registry.select(
            Term, f"parent IN (SELECT key FROM rules WHERE {self._where})", *self._values
        )

    def term(self, name: str) -> Term:
        """A term's name can also follow that of its rule, as in `Rule/term`."""
        return find(name, [self.terms], "term", self._title)

    def rules_of(self, *kinds: RuleKind) -> tuple[Rule, ...]:
        """The rules of the given kinds, such as "stratagem"."""
        of_kinds = f" AND kind IN ({', '.join('?' * len(kinds))})" if kinds else ""
        return self._registry.select(Rule, self._where + of_kinds, *self._values, *kinds)

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        """The flat rows of all these rules."""
        return tuple(row for rule in self.rules for row in rule.modifiers)

    def datasheet(self, name: str) -> Datasheet:
        return find(name, [self.datasheets], "datasheet", self._title)

    def detachment(self, name: str) -> Detachment:
        return find(name, [self.detachments], "detachment", self._title)

    def rule(self, name: str, kind: RuleKind | None = None) -> Rule:
        """A rule's name can also follow that of its owner, as in `Datasheet/Ability`."""
        rules = self.rules_of(kind) if kind else self.rules
        return find(name, [rules], (kind or "rule").replace("_", " "), self._title)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._title}>"


class Faction(Catalogue):
    """One faction in one snapshot."""

    def __init__(self, registry: Registry[Snapshot], name: str) -> None:
        self.name = name
        self.snapshot = registry.snapshot
        self.address = Address(name, name, (name,))
        title = f"{name} ({self.snapshot.id})"
        super().__init__(registry, title, "snapshot = ? AND faction = ?", self.snapshot.id, name)

    @property
    def army_rules(self) -> tuple[Rule, ...]:
        return self.rules_of("army_rule")

    @property
    def names(self) -> Names:
        return self._registry.scopes.faction(self.name)

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> Reduced:
        return methodcaller("faction", self.name), (self.snapshot,)


class SnapshotOwner(Protocol):
    """What a snapshot needs of its corpus."""

    snapshots: tuple[Snapshot, ...]

    @property
    def meaning_version(self) -> int: ...

    def read_record(self, snapshot: Snapshot, without: frozenset[str] = ...) -> SnapshotRecord: ...


class Snapshot(Catalogue):
    """One edition at one date. Nothing is read until it is asked for."""

    def __init__(
        self,
        database: Database,
        id: str,
        edition: Edition,
        date: str | None,
        corpus: SnapshotOwner,
    ) -> None:
        self.id = id
        self.edition = edition
        self.date = date
        self._corpus = corpus
        self._faction_objects: dict[str, Faction] = {}
        registry = Registry(database, self, id, (Datasheet, Detachment, Rule, Term, Weapon))
        super().__init__(registry, id, "snapshot = ?", id)

    @property
    def record(self) -> SnapshotRecord:
        """The whole snapshot as plain records. For a whole game this takes seconds."""
        return self._corpus.read_record(self)

    def record_without(self, *fields: str) -> SnapshotRecord:
        """The same, and sooner, with the fields of these names left empty in all that it holds."""
        return self._corpus.read_record(self, frozenset(fields))

    @property
    def meaning_version(self) -> int:
        """That of its corpus."""
        return self._corpus.meaning_version

    @property
    def siblings(self) -> tuple[Snapshot, ...]:
        """The corpus's other snapshots."""
        return tuple(other for other in self._corpus.snapshots if other is not self)

    def knows_keyword(self, keyword: str) -> bool:
        """Whether any datasheet has this keyword or name."""
        return keyword_key(keyword) in self._registry.keywords

    @property
    def factions(self) -> tuple[Faction, ...]:
        return tuple(self._factions.values())

    def faction(self, name: str) -> Faction:
        """A faction by any of its names. A chapter's name gives the Space Marines."""
        if name in self._factions:
            return self._factions[name]
        return find(faction_name(name), [self.factions], "faction", self.id)

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return self._registry.select(Parameter, self._where, self.id)

    def parameter(self, name: str) -> Parameter:
        return find(name, [self.parameters], "parameter", self.id)

    @property
    def parameter_values(self) -> dict[str, JsonValue]:
        """Each parameter's value by its name. One that the core rules do not give is absent."""
        return {parameter.name: parameter.value for parameter in self.parameters}

    @cached_property
    def sources(self) -> tuple[Source, ...]:
        return self._records(tables.SOURCES)

    @property
    def credit(self) -> str:
        """The line that names whose data this is."""
        return credit_for(source.format for source in self.sources)

    @property
    def data_version(self) -> int | None:
        """The version of the official app's data, if a source gives it."""
        return data_version_of(self.sources)

    @cached_property
    def holdings(self) -> tuple[Holding, ...]:
        """What the sources hold whole, so that what is absent from it does not exist."""
        return self._records(tables.HOLDINGS)

    @cached_property
    def attachments(self) -> tuple[LeaderPair, ...]:
        """Each leader with each unit that it can lead or support."""
        if self._registry.database.has_table(tables.ATTACHMENTS):
            return self._records(tables.ATTACHMENTS)
        return tuple(attachments(self.record))

    @cached_property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return self._records(tables.DIAGNOSTICS)

    @property
    def names(self) -> Names:
        """The names that its rules can use, which makes it a `context` for `parse_rule`."""
        return self._registry.scopes.snapshot

    def get(self, id: str) -> Entry:
        """The datasheet, weapon, rule, term or detachment with an id."""
        if (entry := self._registry.find("id = ? AND snapshot = ?", id, self.id)) is None:
            raise UnknownNameError(f"nothing in {self.id} has the id {id!r}")
        return cast("Entry", entry)

    def search(
        self, query: str, *, faction: str | None = None, kind: RuleKind | None = None, limit: int | None = 20
    ) -> tuple[Hit, ...]:
        """The rules whose name or text has all the words of a query, best first. Quotes mark a phrase."""
        matches = search(
            self._registry.database, self.id, query, faction and self.faction(faction).name, kind
        )
        return tuple(
            Hit(self._registry.select(Rule, "key = ?", key)[0], wording, excerpt, spans)
            for key, wording, excerpt, spans in islice(matches, limit)
        )

    def pools(self, kind: str | None = None) -> Iterator[Sequence[Entry]]:
        """The lists in which a name is looked up, in order. Each is read only if it is reached."""
        if kind in (None, "datasheet"):
            yield self.datasheets
        if kind in (None, "detachment"):
            yield self.detachments
        if kind in (None, "parameter"):
            yield self.parameters
        if kind == "term":
            yield self.terms
        elif kind not in ("datasheet", "detachment", "parameter"):
            yield [rule for rule in self.rules if kind in (None, "rule", rule.kind)]

    def __str__(self) -> str:
        return self.id

    def __reduce__(self) -> Reduced:
        return methodcaller("snapshot", self.id), (self._corpus,)

    @cached_property
    def _factions(self) -> dict[str, Faction]:
        return {
            name: self._faction_objects.setdefault(name, Faction(self._registry, name))
            for (name,) in self._registry.database.query(_FACTIONS, self.id, self.id, self.id)
        }

    def _records(self, table: tables.Table) -> tuple[Any, ...]:
        return self._registry.database.records(table, self._where, self.id)

"""The objects of the API: a snapshot, its factions, and their datasheets, weapons, rules and detachments.

They all refer to each other, and so share a module. None means unknown, and an empty tuple that there are
none. Each is pickled as a reference to its corpus.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from operator import methodcaller
from typing import Any, Generic, Literal, Protocol, TypeVar, cast

from pydantic import JsonValue

from warlex.model import records
from warlex.model.base import Edition, Holding, Mode, Place, Record, RuleKind, Source, Status
from warlex.model.compiled import NameTags, Sentence
from warlex.model.factions import faction_name
from warlex.model.ir import RuleIR
from warlex.model.names import Names
from warlex.model.records import SnapshotRecord
from warlex.model.values import CoreAbility, Dice, OtherWeaponAbility, WeaponAbility
from warlex.store import tables
from warlex.store.database import Database
from warlex.store.errors import UnknownNameError
from warlex.store.lookup import Address, find
from warlex.store.origin import credit_for, data_version_of
from warlex.store.registry import Registry, StoredRow
from warlex.store.search import search
from warlex.text.diagnostics import Diagnostic

E = TypeVar("E", bound="Entry")
# What pickle calls, and with what, to find an object again.
Reduced = tuple[Callable[..., object], tuple[object, ...]]

_FACTIONS = """
SELECT faction FROM datasheets WHERE snapshot = ?
UNION SELECT faction FROM detachments WHERE snapshot = ?
UNION SELECT faction FROM rules WHERE snapshot = ? AND faction IS NOT NULL
ORDER BY faction
"""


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

    @property
    def target(self) -> E | None:
        """What the name means, or None if the snapshot does not hold it."""
        return None if self.id is None else cast("E", self._snapshot.get(self.id))


class Rule(Entry):
    """A rule of any kind. Its text, status, meaning and IR are those of its preferred wording."""

    _table = tables.RULES

    id: str
    kind: RuleKind
    mode: Mode
    name: str | None
    owner_id: str | None
    cp: int | None
    points: int | None
    category: str | None
    label: str | None
    number: str | None
    turn: str | None
    phase: str | None
    about: str | None
    flavour: str | None
    examples: tuple[str, ...]
    notes: tuple[str, ...]
    only_in: tuple[str, ...]
    external_ids: tuple[str, ...]

    @cached_property
    def record(self) -> records.RuleRecord:
        return cast("records.RuleRecord", self._record())

    @property
    def faction(self) -> Faction | None:
        """None for core rules and core stratagems."""
        return self._faction() if self._row["faction"] else None

    @cached_property
    def owner(self) -> Datasheet | Detachment | None:
        return cast("Datasheet | Detachment", self.snapshot.get(self.owner_id)) if self.owner_id else None

    @property
    def tags(self) -> NameTags:
        return NameTags.model_validate(self._row["tags"])

    @cached_property
    def weapons(self) -> tuple[Weapon, ...]:
        """The weapons that the rule brings, as some enhancements do."""
        return self._registry.select(Weapon, "parent = ?", self._row["key"])

    @cached_property
    def wordings(self) -> tuple[records.Wording, ...]:
        """Each way in which the sources word the rule, the preferred one first."""
        return cast("tuple[records.Wording, ...]", self._part("wordings"))

    @property
    def text(self) -> str:
        """Empty in a corpus that was compiled without text."""
        return self._summary[0]

    @property
    def status(self) -> Status:
        return self._summary[1]

    @property
    def meaning(self) -> str | None:
        return self._summary[2]

    @property
    def ir(self) -> RuleIR | None:
        """None for a rule that is kept only for reference."""
        return self.wordings[0].ir

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return self.wordings[0].sentences

    @property
    def items(self) -> tuple[Link[Weapon], ...]:
        """The weapons that the text names."""
        return self._linked(self.wordings[0].items)

    @cached_property
    def provenance(self) -> tuple[Place, ...]:
        return self.wordings[0].provenance

    @cached_property
    def address(self) -> Address:
        faction, owner = self._row["faction"] or "Core", self._row["owner"]
        return Address(
            self.id,
            "/".join(filter(None, (faction, owner, self.name))) if self.name else self.id,
            spellings=(self.name, self.name and " ".join([self.name, *self._row["tags"]["flags"]])),
            qualifiers=(faction, owner, self.mode, self.kind),
            minor=self.mode != "standard" or self.kind in ("faq", "erratum"),
        )

    @cached_property
    def _summary(self) -> tuple[str, Status, str | None]:
        """Read apart from the wordings, so that listing rules never loads their IR."""
        sql = "SELECT text, status, meaning FROM wordings WHERE parent = ? AND position = 0"
        text, status, meaning = self._registry.database.query(sql, self._row["key"])[0]
        return text, status, meaning


class RuleOwner(Entry):
    """A datasheet or a detachment: something of one faction that has rules of its own."""

    id: str
    name: str
    subfaction: str | None
    mode: Mode
    flavour: str | None
    external_ids: tuple[str, ...]

    @property
    def faction(self) -> Faction:
        return self._faction()

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """Its own rules, of every kind."""
        return self._registry.select(Rule, "owner_key = ?", self._row["key"])

    def rule(self, name: str) -> Rule:
        return find(name, [self.rules], "rule", self.name)

    @cached_property
    def address(self) -> Address:
        faction, legends = self._row["faction"], "Legends" if self._row.get("legends") else None
        return Address(
            self.id,
            f"{self.subfaction or faction}/{self.name}",
            spellings=(self.name,),
            qualifiers=(faction, self.subfaction, self.mode, legends),
            variant=self.subfaction is not None,
            minor=self.mode != "standard",
        )

    def _rules_of(self, kind: RuleKind) -> tuple[Rule, ...]:
        return tuple(rule for rule in self.rules if rule.kind == kind)


class Datasheet(RuleOwner):
    """A unit's datasheet."""

    _table = tables.DATASHEETS

    legends: bool | None
    role: str | None
    book: str | None
    # The kinds of rule that no source could show, so that their absence from `rules` proves nothing.
    unknown_rules: tuple[RuleKind, ...]

    @cached_property
    def record(self) -> records.DatasheetRecord:
        return cast("records.DatasheetRecord", self._record())

    @cached_property
    def models(self) -> tuple[records.ModelRecord, ...] | None:
        return cast("tuple[records.ModelRecord, ...] | None", self._part("models"))

    @cached_property
    def weapons(self) -> tuple[Weapon, ...] | None:
        """One for each profile."""
        if "weapons" in self._row["unknown"]:
            return None
        return self._registry.select(Weapon, "parent = ?", self._row["key"])

    @property
    def unknown_weapons(self) -> tuple[str, ...]:
        """Wargear that the sources name but give no profile for. If there is any, `weapons` is incomplete."""
        return tuple(self._row.get("unknown_weapons", ()))

    def weapon(self, name: str) -> Weapon:
        """One profile, by `Name`, `Name – profile` or `melee/Name`."""
        return find(name, [self.weapons or ()], "weapon", self.name)

    @cached_property
    def prices(self) -> tuple[records.Price, ...] | None:
        return cast("tuple[records.Price, ...] | None", self._part("prices"))

    @cached_property
    def keywords(self) -> tuple[records.Keyword, ...] | None:
        return cast("tuple[records.Keyword, ...] | None", self._part("keywords"))

    @cached_property
    def core_abilities(self) -> tuple[CoreAbility, ...] | None:
        abilities = self._row["core_abilities"]
        return None if abilities is None else tuple(map(CoreAbility.model_validate, abilities))

    @property
    def abilities(self) -> tuple[Rule, ...]:
        return self._rules_of("ability")

    @cached_property
    def army_rules(self) -> tuple[Link[Rule], ...] | None:
        return self._links("army_rules")

    @cached_property
    def leads(self) -> tuple[Link[Datasheet], ...] | None:
        return self._links("leads")

    @cached_property
    def supports(self) -> tuple[Link[Datasheet], ...] | None:
        return self._links("supports")

    @cached_property
    def led_by(self) -> tuple[Link[Datasheet], ...] | None:
        return self._links("led_by")

    @cached_property
    def stratagems(self) -> tuple[Link[Rule], ...] | None:
        """Those that the sources list for this datasheet. A missing one proves nothing."""
        return self._links("stratagems")

    @cached_property
    def enhancements(self) -> tuple[Link[Rule], ...] | None:
        return self._links("enhancements")

    @cached_property
    def detachment_rules(self) -> tuple[Link[Rule], ...] | None:
        return self._links("detachment_rules")

    @property
    def names(self) -> Names:
        """The names that its rules can use, which makes it a `context` for `parse_rule`."""
        return self._registry.scopes.datasheet(self.id)


class Detachment(RuleOwner):
    """A detachment, with its rules, enhancements and stratagems."""

    _table = tables.DETACHMENTS

    detachment_points: int | None
    chapter_points: dict[str, int]
    force_dispositions: tuple[str, ...]

    @cached_property
    def record(self) -> records.DetachmentRecord:
        return cast("records.DetachmentRecord", self._record())

    @property
    def detachment_rules(self) -> tuple[Rule, ...]:
        return self._rules_of("detachment_rule")

    @property
    def enhancements(self) -> tuple[Rule, ...]:
        return self._rules_of("enhancement")

    @property
    def stratagems(self) -> tuple[Rule, ...]:
        return self._rules_of("stratagem")


class Weapon(Entry):
    """One profile of a weapon. `printed` keeps each cell that is no number or dice, such as N/A."""

    _table = tables.WEAPONS

    id: str
    name: str
    profile: str | None
    kind: Literal["ranged", "melee"]
    range: int | None
    attacks: int | Dice | None
    skill: int | None
    strength: int | Dice | None
    ap: int | None
    damage: int | Dice | None
    printed: dict[str, str]

    @cached_property
    def record(self) -> records.WeaponRecord:
        return cast("records.WeaponRecord", self._record())

    @property
    def abilities(self) -> tuple[WeaponAbility | OtherWeaponAbility, ...]:
        return self.record.abilities

    @property
    def owner(self) -> Datasheet | Rule:
        """The datasheet that has the weapon, or the rule that brings it."""
        return cast("Datasheet | Rule", self._registry.find("key = ?", self._row["parent"]))

    @property
    def datasheet(self) -> Datasheet | None:
        return owner if isinstance(owner := self.owner, Datasheet) else None

    @property
    def full_name(self) -> str:
        return f"{self.name} – {self.profile}" if self.profile else self.name

    @cached_property
    def address(self) -> Address:
        return Address(self.id, self.full_name, (self.name, self.full_name), qualifiers=(self.kind,))


class Parameter(Entry):
    """A number or switch of the edition. `span` is the stretch of its rule's `wording` that gives it."""

    _table = tables.PARAMETERS

    name: str
    rule_id: str
    wording: int
    span: tuple[int, int]

    @cached_property
    def record(self) -> records.Parameter:
        return cast("records.Parameter", self._record())

    @property
    def value(self) -> JsonValue:
        return cast("JsonValue", self._row["value"])

    @property
    def rule(self) -> Rule:
        return cast("Rule", self.snapshot.get(self.rule_id))

    @property
    def address(self) -> Address:
        return Address(self.name, self.name, (self.name,))

    def __reduce__(self) -> Reduced:
        return methodcaller("parameter", self.name), (self.snapshot,)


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

    def rules_of(self, *kinds: RuleKind) -> tuple[Rule, ...]:
        """The rules of the given kinds, such as "stratagem"."""
        of_kinds = f" AND kind IN ({', '.join('?' * len(kinds))})" if kinds else ""
        return self._registry.select(Rule, self._where + of_kinds, *self._values, *kinds)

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

    def read_record(self, snapshot: Snapshot) -> SnapshotRecord: ...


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
        registry = Registry(database, self, id, (Datasheet, Detachment, Rule, Weapon))
        super().__init__(registry, id, "snapshot = ?", id)

    @property
    def record(self) -> SnapshotRecord:
        """The whole snapshot as plain records. For a whole game this takes seconds."""
        return self._corpus.read_record(self)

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
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return self._records(tables.DIAGNOSTICS)

    @property
    def names(self) -> Names:
        """The names that its rules can use, which makes it a `context` for `parse_rule`."""
        return self._registry.scopes.snapshot

    def get(self, id: str) -> Entry:
        """The datasheet, weapon, rule or detachment with an id."""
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
        if kind not in ("datasheet", "detachment", "parameter"):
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

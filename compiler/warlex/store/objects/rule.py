"""A rule, and a parameter that a core rule gives."""

from __future__ import annotations

from functools import cached_property
from operator import methodcaller
from typing import TYPE_CHECKING, cast

from pydantic import JsonValue

from warlex.model import records
from warlex.model.base import Mode, Place, RuleKind, Status
from warlex.model.compiled import NameTags, Sentence
from warlex.model.ir import RuleIR
from warlex.store import tables
from warlex.store.lookup import Address
from warlex.store.objects.entry import Entry, Link, Reduced
from warlex.store.objects.term import Term, TermUse
from warlex.store.objects.weapon import Weapon

if TYPE_CHECKING:
    from warlex.modifiers import Modifier, RuleModifiers
    from warlex.store.objects.owners import Datasheet, Detachment
    from warlex.store.objects.snapshot import Faction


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

    @cached_property
    def flattened(self) -> RuleModifiers:
        """Its effects on attacks and characteristics as flat rows, with what those leave out."""
        # Imported here, so that a program that wants no modifiers opens a corpus sooner.
        from warlex.modifiers import modifiers_of
        from warlex.store.modifiers import stored_modifiers

        return stored_modifiers(self._registry.database, self._row["key"], self.id) or modifiers_of(
            self.wordings[0], self.kind, rule_id=self.id, name=self.name, label=self.label
        )

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        return self.flattened.modifiers

    @property
    def items(self) -> tuple[Link[Weapon], ...]:
        """The weapons that the text names."""
        return self._linked(self.wordings[0].items)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The terms that it defines."""
        return self._registry.select(Term, "parent = ?", self._row["key"])

    @cached_property
    def term_uses(self) -> tuple[TermUse, ...]:
        """The terms that its IR names, its own among them."""
        return tuple(
            TermUse(
                use.name, cast("Term", self.snapshot.get(use.term_id)) if use.term_id else None, use.spans
            )
            for use in self.wordings[0].term_uses
        )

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

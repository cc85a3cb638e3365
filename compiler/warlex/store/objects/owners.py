"""Datasheets and detachments."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, cast

from warlex.model import records
from warlex.model.base import Mode, RuleKind
from warlex.model.names import Names
from warlex.model.values import CoreAbility
from warlex.store import tables
from warlex.store.eligibility.taking import can_be_target, can_bear, doubting, serving_under
from warlex.store.lookup import Address, find
from warlex.store.objects.entry import Entry, Link
from warlex.store.objects.rule import Rule
from warlex.store.objects.weapon import Weapon
from warlex.text.diagnostics import UsageError
from warlex.text.normalise import fold

if TYPE_CHECKING:
    from warlex.store.objects.snapshot import Faction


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
        """Those that can lead or support it. With no list of its own, they come from the other datasheets."""
        if (listed := self._links("led_by")) is not None:
            return listed
        found = tuple(
            Link[Datasheet](a.leader, a.leader_id, a.only_in, self.snapshot, a.not_in, a.with_keyword, True)
            for a in self.snapshot.attachments
            if a.unit_id == self.id
        )
        return found or (() if self._faction_is_whole("datasheet") else None)

    @cached_property
    def stratagems(self) -> tuple[Link[Rule], ...] | None:
        """Those that the sources list for it or, with no such list, those that can target it."""
        return self._listed_or_derived("stratagems", "stratagem")

    @cached_property
    def enhancements(self) -> tuple[Link[Rule], ...] | None:
        """Those that the sources list for it or, with no such list, those that it can be given."""
        return self._listed_or_derived("enhancements", "enhancement")

    @cached_property
    def detachment_rules(self) -> tuple[Link[Rule], ...] | None:
        return self._links("detachment_rules")

    @property
    def names(self) -> Names:
        """The names that its rules can use, which makes it a `context` for `parse_rule`."""
        return self._registry.scopes.datasheet(self.id)

    def can_take(self, rule: Rule) -> bool | None:
        """Whether, by the compiled rules, a stratagem can target this unit or it can be given an enhancement.

        None where that turns on a sentence that did not compile, or on a choice made for the army.
        """
        if rule.kind not in ("stratagem", "enhancement"):
            raise UsageError(f"{rule.address.label} is not a stratagem or an enhancement")
        detachment = rule.owner if isinstance(rule.owner, Detachment) else None
        if detachment and len({self.subfaction, detachment.subfaction} - {None}) > 1:
            return False
        own = [ability.record for ability in self.abilities]
        granting = [each.record for each in detachment.detachment_rules] if detachment else []
        unit = serving_under(self.record, [*granting, *own])
        if any(each.wordings[0].status != "compiled" for each in granting):
            # What did not compile may give out a keyword that no datasheet has.
            unit = doubting(unit, rule.record, self._registry.keywords)
        if rule.kind == "stratagem":
            return can_be_target(unit, rule.record)
        return can_bear(unit, rule.record, own)

    def _listed_or_derived(self, relation: str, kind: RuleKind) -> tuple[Link[Rule], ...] | None:
        if (listed := self._links(relation)) is not None:
            return listed
        where = "snapshot = ? AND kind = ? AND mode = ? AND coalesce(faction, ?) = ?"
        faction = self._row["faction"]
        rules = self._registry.select(Rule, where, self.snapshot.id, kind, self.mode, faction, faction)
        if not rules and not self._faction_is_whole("detachment"):
            return None
        answers = ((rule, self.can_take(rule)) for rule in sorted(rules, key=lambda r: fold(r.name or "")))
        return tuple(
            Link(rule.name or rule.id, rule.id, (), self.snapshot, derived=True, certain=bool(answer))
            for rule, answer in answers
            if answer is not False
        )

    def _faction_is_whole(self, what: str) -> bool:
        wanted = what, self._row["faction"], self.mode
        return any((held.what, held.faction, held.mode) == wanted for held in self.snapshot.holdings)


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

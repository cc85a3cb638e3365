"""One snapshot, indexed for comparing: what it has, and what it would have if that existed."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from hashlib import sha256

from warlex.diff.changes import SnapshotInfo, SourceFile
from warlex.diff.rulebook import Rulebook
from warlex.diff.words import singular, spelling
from warlex.model.base import Holding, Mode, Place
from warlex.model.factions import faction_name
from warlex.model.ir import walk
from warlex.model.ir.equipment.wargear import Item
from warlex.model.records import DatasheetRecord, DetachmentRecord, RuleRecord, SnapshotRecord

Owner = DatasheetRecord | DetachmentRecord

_HOLDING_OF_RULE = {
    "stratagem": "core_stratagem",
    "core_rule": "core_rule",
    "army_rule": "army_rule",
    "faq": "faq",
    "erratum": "faq",
}
_ONLY_NAMED = re.compile(r"names the stratagem (.+) without its text")


def _faction_keywords(sheet: DatasheetRecord) -> set[str]:
    return {keyword.keyword for keyword in sheet.keywords or () if keyword.is_faction}


def _is_core_stratagem(rule: RuleRecord) -> bool:
    return (rule.kind, rule.faction, rule.mode) == ("stratagem", None, "standard")


class Side:
    def __init__(self, record: SnapshotRecord) -> None:
        self.record = record
        self.rules = {rule.id: rule for rule in record.rules}
        self.parameters = {parameter.name: parameter for parameter in record.parameters}
        self.incomplete_rules = {each.record_id for each in record.diagnostics if each.code == "missing_text"}
        self.all_formats: set[str] = {source.format for source in record.sources}
        self.hashes = {source.sha256 for source in record.sources}
        self._kinds = {rule.kind for rule in record.rules}
        self._formats = {source.sha256: source.format for source in record.sources}
        self._owned: dict[str | None, list[RuleRecord]] = defaultdict(list)
        self._faction_texts: dict[str | None, list[str]] = defaultdict(list)
        for rule in record.rules:
            self._owned[rule.owner_id].append(rule)
            if rule.kind in ("army_rule", "detachment_rule"):
                self._faction_texts[rule.faction].append(rule.wordings[0].text)
        self._namesakes: dict[str, list[DatasheetRecord]] = defaultdict(list)
        for sheet in record.datasheets:
            self._namesakes[spelling(sheet.name)].append(sheet)
        self._holdings: dict[tuple[str, str | None, Mode], list[Holding]] = defaultdict(list)
        for holding in record.holdings:
            self._holdings[holding.what, holding.faction, holding.mode].append(holding)

    def rules_of(self, owner: Owner | None) -> list[RuleRecord]:
        return self._owned[owner.id if owner else None]

    def formats(self, places: tuple[Place, ...]) -> set[str]:
        return {self._formats.get(place.sha256, "") for place in places}

    @cached_property
    def doubted_parameter_rules(self) -> set[str | None]:
        return {each.record_id for each in self.record.diagnostics if each.code.startswith("parameter_")}

    def has_files(self, places: tuple[Place, ...]) -> bool:
        return all(place.sha256 in self.hashes for place in places)

    def rule_formats(self, rule: RuleRecord) -> set[str]:
        return self.formats(rule.wordings[0].provenance)

    def text_of(self, owner: Owner, kind: str) -> str:
        return "\n".join(rule.wordings[0].text for rule in self.rules_of(owner) if rule.kind == kind)

    def abilities_named(self, name: str) -> list[RuleRecord]:
        """The abilities, of any datasheet, whose name has this spelling."""
        return self._abilities_by_name.get(name, [])

    @cached_property
    def _abilities_by_name(self) -> dict[str, list[RuleRecord]]:
        found = defaultdict(list)
        for rule in self.record.rules:
            if rule.kind == "ability" and rule.name:
                found[spelling(rule.name)].append(rule)
        return found

    def lacks_one_stratagem(self, owner: Owner) -> bool:
        """Whether a detachment is alone in its number of stratagems, which is one short of the usual."""
        rules = (rule for rule in self.record.rules if (rule.kind, rule.mode) == ("stratagem", owner.mode))
        counts = Counter(rule.owner_id for rule in rules if rule.owner_id)
        sizes, own = Counter(counts.values()), counts[owner.id]
        return sizes[own] == 1 < sizes[own + 1] == max(sizes.values())

    def named_wargear(self, sheet: DatasheetRecord) -> set[str]:
        """The singular spellings of the items in a datasheet's default wargear and options."""
        rules = (rule for rule in self.rules_of(sheet) if rule.kind in ("loadout", "wargear_option"))
        return {
            singular(node.name)
            for rule in rules
            for node in walk(rule.wordings[0].ir)
            if isinstance(node, Item)
        }

    def is_single_model(self, owner: Owner) -> bool:
        """Whether a unit is always one model: it has no other size, and is never attached to another."""
        if not isinstance(owner, DatasheetRecord) or owner.leads or owner.supports or owner.led_by:
            return False
        can_join = any(ability.name in ("leader", "support") for ability in owner.core_abilities or ())
        return not can_join and {price.models for price in owner.prices or () if not price.per_item} == {1}

    @cached_property
    def sheets_with(self) -> dict[str, list[DatasheetRecord]]:
        """The datasheets that have each keyword."""
        found = defaultdict(list)
        for sheet in self.record.datasheets:
            for keyword in sheet.keywords or ():
                found[keyword.keyword].append(sheet)
        return found

    @cached_property
    def lone_keywords(self) -> frozenset[str]:
        """The keywords that only units of one model have."""
        return frozenset(
            name for name, sheets in self.sheets_with.items() if all(map(self.is_single_model, sheets))
        )

    @property
    def has_rulebook(self) -> bool:
        return self._holds("core_rule", None, "standard")

    @cached_property
    def rulebook(self) -> Rulebook:
        rules = (rule for rule in self.rules_of(None) if rule.kind in ("core_rule", "stratagem"))
        return Rulebook((rule for rule in rules if rule.mode == "standard"), self.record.parameters)

    @cached_property
    def borrowed_rules(self) -> list[RuleRecord]:
        """The types of move and of shooting that only another rule can allow."""
        core = (rule for rule in self.rules_of(None) if (rule.kind, rule.mode) == ("core_rule", "standard"))
        return [rule for rule in core if rule.name and "rule allowing this" in rule.wordings[0].text]

    @cached_property
    def army_rule_users(self) -> Counter[str | None]:
        """How many datasheets have each army rule, by its id."""
        return Counter(
            link.id for sheet in self.record.datasheets for link in sheet.army_rules or () if link.id
        )

    @cached_property
    def abilities(self) -> set[str]:
        """The spellings of the core abilities and weapon abilities that any datasheet has."""
        sheets = self.record.datasheets
        names = {ability.name for sheet in sheets for ability in sheet.core_abilities or ()}
        weapons = (weapon for sheet in sheets for weapon in sheet.weapons or ())
        return {spelling(name) for name in {*names, *(a.name for each in weapons for a in each.abilities)}}

    @cached_property
    def has_zero_control(self) -> bool:
        return any(model.oc == 0 for sheet in self.record.datasheets for model in sheet.models or ())

    @cached_property
    def errata(self) -> dict[str, str]:
        """The heading and text of each, with the spelling in which a name is sought."""
        errata = (rule for rule in self.rules_of(None) if rule.kind == "erratum")
        texts = (f"{rule.name or ''}\n{rule.wordings[0].text}" for rule in errata)
        return {text: singular(text) for text in texts}

    @cached_property
    def footnotes(self) -> set[str | None]:
        """The ids of the rules that only qualify an invulnerable save, which is compared with the stats."""
        models = (model for sheet in self.record.datasheets for model in sheet.models or ())
        return {save.rule_id for model in models for save in model.invulnerable_saves or ()}

    @cached_property
    def core_formats(self) -> set[str]:
        core = (rule for rule in self.rules_of(None) if rule.kind == "core_rule")
        return self.formats(tuple(place for rule in core for place in rule.wordings[0].provenance))

    def faction_texts(self, faction: str) -> list[str]:
        """The texts of a faction's army rules and detachment rules."""
        return self._faction_texts[faction]

    def has_datasheet(self, faction: str, name: str) -> bool:
        return any(sheet.faction == faction for sheet in self._namesakes[spelling(name)])

    def original_of(self, sheet: DatasheetRecord) -> DatasheetRecord | None:
        """The other faction's datasheet of which this is a copy, listed under a faction that borrows it."""
        own = _faction_keywords(sheet)
        if all(faction_name(keyword) == sheet.faction for keyword in own):
            return None
        # A copy has its lender's faction keywords and its borrower's, so the original has fewer.
        others = (twin for twin in self._namesakes[spelling(sheet.name)] if twin.faction != sheet.faction)
        lenders = {faction_name(keyword) for keyword in own}
        originals = [twin for twin in others if not own < _faction_keywords(twin)]
        return min(originals, key=lambda twin: (twin.faction not in lenders, twin.id), default=None)

    def why_not_held(self, owner: Owner, home: "Side") -> str | None:
        """Why this side would not list a datasheet or detachment of `home` even if it existed, if so."""
        what = "detachment" if isinstance(owner, DetachmentRecord) else "datasheet"
        if not self._holds(what, owner.faction, owner.mode):
            mode = "" if owner.mode == "standard" else f"{owner.mode.replace('_', ' ').title()} "
            return f"{self.record.id} does not hold all of this faction’s {mode}{what}s"
        if isinstance(owner, DetachmentRecord):
            return None
        legends, allies = owner.legends is not False, home.original_of(owner) is not None
        if not self._holds(what, owner.faction, owner.mode, legends=legends):
            return f"{self.record.id} does not list Legends"
        if not self._holds(what, owner.faction, owner.mode, legends=legends, allies=allies):
            return f"{self.record.id} does not list copies of allied units"
        return None

    def would_hold_rule(self, rule: RuleRecord, owner: Owner | None) -> bool:
        """The same for a rule of the other snapshot. `owner` is this snapshot's twin of the rule's owner."""
        if isinstance(owner, DatasheetRecord):
            return rule.kind not in owner.unknown_rules
        # A snapshot without one rule of a kind lacks the table.
        if rule.kind not in self._kinds:
            return False
        if owner:
            return not self.why_not_held(owner, self)
        if _is_core_stratagem(rule) and self._has_listed_stratagems():
            return True
        return self._holds(_HOLDING_OF_RULE.get(rule.kind, "detachment"), rule.faction, rule.mode)

    def _has_listed_stratagems(self) -> bool:
        """Whether its whole rulebook only names the core stratagems, and other files give every one."""
        found = (_ONLY_NAMED.search(each.message) for each in self.record.diagnostics)
        listed = {spelling(each[1]) for each in found if each}
        given = {spelling(rule.name or "") for rule in self.rules_of(None) if _is_core_stratagem(rule)}
        return self.has_rulebook and bool(listed) and listed <= given

    def _holds(
        self, what: str, faction: str | None, mode: Mode, *, legends: bool = False, allies: bool = False
    ) -> bool:
        return any(
            holding.legends >= legends and holding.allies >= allies
            for holding in self._holdings[what, faction, mode]
        )

    def info(self) -> SnapshotInfo:
        record = self.record
        hashes = sorted(source.sha256 for source in record.sources)
        owners: tuple[Owner, ...] = (*record.datasheets, *record.detachments)
        factions = {owner.faction for owner in owners}
        return SnapshotInfo(
            id=record.id,
            edition=record.edition,
            date=record.date,
            sha256=sha256("\n".join(hashes).encode()).hexdigest(),
            factions=tuple(sorted(factions | {rule.faction for rule in record.rules if rule.faction})),
            sources=tuple(SourceFile(path=s.path, sha256=s.sha256, format=s.format) for s in record.sources),
        )

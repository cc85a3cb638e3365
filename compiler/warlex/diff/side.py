"""One snapshot, indexed for comparing: what it has, and what it would have if that existed."""

from collections import defaultdict
from functools import cached_property
from hashlib import sha256

from warlex.diff.changes import SnapshotInfo, SourceFile
from warlex.diff.words import spelling
from warlex.model.base import Mode, Place
from warlex.model.factions import faction_name
from warlex.model.records import DatasheetRecord, DetachmentRecord, RuleRecord, SnapshotRecord

Owner = DatasheetRecord | DetachmentRecord

_HOLDING_OF_RULE = {
    "stratagem": "core_stratagem",
    "core_rule": "core_rule",
    "army_rule": "army_rule",
    "faq": "faq",
    "erratum": "faq",
}


def _faction_keywords(sheet: DatasheetRecord) -> set[str]:
    return {keyword.keyword for keyword in sheet.keywords or () if keyword.is_faction}


class Side:
    def __init__(self, record: SnapshotRecord) -> None:
        self.record = record
        self.rules = {rule.id: rule for rule in record.rules}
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

    def rules_of(self, owner: Owner | None) -> list[RuleRecord]:
        return self._owned[owner.id if owner else None]

    def formats(self, places: tuple[Place, ...]) -> set[str]:
        return {self._formats.get(place.sha256, "") for place in places}

    @cached_property
    def abilities(self) -> set[str]:
        """The spellings of the core abilities and weapon abilities that any datasheet has."""
        sheets = self.record.datasheets
        names = {ability.name for sheet in sheets for ability in sheet.core_abilities or ()}
        weapons = (weapon for sheet in sheets for weapon in sheet.weapons or ())
        return {spelling(name) for name in {*names, *(a.name for each in weapons for a in each.abilities)}}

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

    def is_ally(self, sheet: DatasheetRecord) -> bool:
        """Whether this is a copy of another faction's datasheet, listed under a faction that borrows it."""
        own = _faction_keywords(sheet)
        if all(faction_name(keyword) == sheet.faction for keyword in own):
            return False
        # A copy has its lender's faction keywords and its borrower's, so the original has fewer.
        namesakes = self._namesakes[spelling(sheet.name)]
        return any(twin.faction != sheet.faction and not own < _faction_keywords(twin) for twin in namesakes)

    def would_hold(self, owner: Owner, home: "Side") -> bool:
        """Whether the lack here of a datasheet or detachment of `home` means that it does not exist."""
        if isinstance(owner, DetachmentRecord):
            return self._holds("detachment", owner.faction, owner.mode)
        legends, allies = owner.legends is not False, home.is_ally(owner)
        return self._holds("datasheet", owner.faction, owner.mode, legends=legends, allies=allies)

    def would_hold_rule(self, rule: RuleRecord, owner: Owner | None) -> bool:
        """The same for a rule of the other snapshot. `owner` is this snapshot's twin of the rule's owner."""
        if isinstance(owner, DatasheetRecord):
            return rule.kind not in owner.unknown_rules
        # A snapshot without one rule of a kind lacks the table.
        if rule.kind not in self._kinds:
            return False
        if owner:
            return self.would_hold(owner, self)
        return self._holds(_HOLDING_OF_RULE.get(rule.kind, "detachment"), rule.faction, rule.mode)

    def _holds(
        self, what: str, faction: str | None, mode: Mode, *, legends: bool = False, allies: bool = False
    ) -> bool:
        return any(
            (holding.what, holding.faction, holding.mode) == (what, faction, mode)
            and holding.legends >= legends
            and holding.allies >= allies
            for holding in self.record.holdings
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

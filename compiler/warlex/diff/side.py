"""One snapshot, indexed for comparing: what it has, and what it would have if that existed."""

from collections import defaultdict
from hashlib import sha256

from warlex.diff.changes import SnapshotInfo, SourceFile
from warlex.model.base import Mode, Place
from warlex.model.factions import FACTIONS, faction_name
from warlex.model.records import DatasheetRecord, DetachmentRecord, RuleRecord, SnapshotRecord

Owner = DatasheetRecord | DetachmentRecord

_HOLDING_OF_RULE = {
    "stratagem": "core_stratagem",
    "core_rule": "core_rule",
    "army_rule": "army_rule",
    "faq": "faq",
    "erratum": "faq",
}


class Side:
    def __init__(self, record: SnapshotRecord) -> None:
        self.record = record
        self.rules = {rule.id: rule for rule in record.rules}
        self._kinds = {rule.kind for rule in record.rules}
        self._formats = {source.sha256: source.format for source in record.sources}
        self._owned: dict[str | None, list[RuleRecord]] = defaultdict(list)
        for rule in record.rules:
            self._owned[rule.owner_id].append(rule)

    def rules_of(self, owner: Owner | None) -> list[RuleRecord]:
        return self._owned[owner.id if owner else None]

    def formats(self, places: tuple[Place, ...]) -> set[str]:
        return {self._formats.get(place.sha256, "") for place in places}

    def would_hold(self, owner: Owner) -> bool:
        """Whether the lack of this datasheet or detachment here means that it does not exist."""
        if isinstance(owner, DetachmentRecord):
            return self._holds("detachment", owner.faction, owner.mode)
        return self._holds(
            "datasheet", owner.faction, owner.mode, legends=owner.legends is not False, allies=is_ally(owner)
        )

    def would_hold_rule(self, rule: RuleRecord, owner: Owner | None) -> bool:
        """The same for a rule of the other snapshot. `owner` is this snapshot's twin of the rule's owner."""
        if isinstance(owner, DatasheetRecord):
            return rule.kind not in owner.unknown_rules
        # A snapshot without one rule of a kind lacks the table.
        if rule.kind not in self._kinds:
            return False
        if owner:
            return self.would_hold(owner)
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
            sources=tuple(SourceFile(path=source.path, sha256=source.sha256) for source in record.sources),
        )


def is_ally(sheet: DatasheetRecord) -> bool:
    """Whether this is another faction's datasheet, listed under a faction that may borrow it."""
    factions = {faction_name(keyword.keyword) for keyword in sheet.keywords or () if keyword.is_faction}
    return sheet.faction not in factions and not factions.isdisjoint(FACTIONS)

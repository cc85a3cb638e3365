"""One snapshot, grouped as the pages show it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from warlex.model.records import DatasheetRecord, DetachmentRecord, Link, RuleRecord, Term, Wording
from warlex.report.coverage import NO_FACTION
from warlex.report.rules_pages.addresses import FAQ_KINDS, SnapshotAddresses
from warlex.store import Corpus, LeaderPair, Snapshot, tables
from warlex.store.database import Database
from warlex.text.normalise import fold

_IR = "SELECT id, wording, ir FROM v_rules WHERE snapshot = ? AND ir IS NOT NULL"
# No page shows these links, and the IR is taken as stored JSON, which is far quicker than making its nodes.
_NOT_READ = ("ir", "stratagems", "enhancements", "detachment_rules", "items")
# The groups of an army list, by the keyword that puts a unit in each.
_ROLES = {
    "CHARACTER": "Characters",
    "BATTLELINE": "Battleline",
    "DEDICATED TRANSPORT": "Dedicated Transports",
    "FORTIFICATION": "Fortifications",
}
_ATTACHMENT_TITLES = ("Leads", "Supports", "Led by", "Supported by")
_OTHER, _LEGENDS = "Other datasheets", "Legends"


@dataclass
class FactionContents:
    """A faction, or the core rules. `rules` has those that belong to no datasheet or detachment."""

    name: str
    page: str
    faq_page: str
    datasheets: list[DatasheetRecord] = field(default_factory=list)
    detachments: list[DetachmentRecord] = field(default_factory=list)
    rules: list[RuleRecord] = field(default_factory=list)
    faqs: list[RuleRecord] = field(default_factory=list)

    @property
    def chapters(self) -> list[str]:
        named = [sheet.subfaction for sheet in self.datasheets] + [d.subfaction for d in self.detachments]
        return sorted({name for name in named if name})

    def datasheets_by_role(self) -> dict[str, list[DatasheetRecord]]:
        groups: dict[str, list[DatasheetRecord]] = {role: [] for role in (*_ROLES.values(), _OTHER, _LEGENDS)}
        for sheet in self.datasheets:
            groups.setdefault(_role(sheet), []).append(sheet)
        return {role: sheets for role, sheets in groups.items() if sheets}


class FactionSummary(NamedTuple):
    name: str
    page: str
    datasheets: int
    detachments: int
    is_core: bool


class Edition:
    """All that the pages of one snapshot show."""

    def __init__(self, corpus: Corpus, snapshot: Snapshot, addresses: SnapshotAddresses) -> None:
        self.snapshot = snapshot
        self.has_text = corpus.has_text
        self._addresses = addresses
        self._ir = {(id, number): ir for id, number, ir in corpus.checked_query(_IR, snapshot.id)}
        sheets, detachments, rules = _read_records(corpus, snapshot)

        factions = {
            name: FactionContents(name or NO_FACTION, page, addresses.faqs[name])
            for name, page in addresses.factions.items()
        }
        for sheet in sorted(sheets, key=lambda sheet: fold(sheet.name)):
            factions[sheet.faction].datasheets.append(sheet)
        for detachment in sorted(detachments, key=lambda detachment: fold(detachment.name)):
            factions[detachment.faction].detachments.append(detachment)
        self._users: dict[str | None, list[RuleRecord]] = defaultdict(list)
        for rule in rules:
            uses = (use for wording in rule.wordings for use in wording.term_uses)
            for term_id in {use.term_id for use in uses if use.defined_by != rule.id}:
                self._users[term_id].append(rule)
        self._rules: dict[str, list[RuleRecord]] = defaultdict(list)
        for rule in rules:
            if rule.owner_id:
                self._rules[rule.owner_id].append(rule)
            else:
                faction = factions[rule.faction]
                (faction.faqs if rule.kind in FAQ_KINDS else faction.rules).append(rule)
        self._core = factions[None]
        if not (self._core.rules or self._core.faqs):
            del factions[None]
        self.factions = list(factions.values())
        self._attachments = _attachment_links(snapshot.attachments)

    def address(self, id: str) -> str:
        return self._addresses.records[id]

    def rules_of(self, owner: DatasheetRecord | DetachmentRecord) -> list[RuleRecord]:
        return self._rules.get(owner.id, [])

    def users(self, term: Term) -> list[RuleRecord]:
        """The rules that use a term, but for the one that defines it."""
        return self._users.get(term.id, [])

    def rules_by_kind(self, owner: DatasheetRecord | DetachmentRecord) -> dict[str, list[RuleRecord]]:
        """An ability that comes with a piece of wargear is of the kind `wargear_ability` here."""
        kinds: dict[str, list[RuleRecord]] = {}
        for rule in self.rules_of(owner):
            of_wargear = rule.kind == "ability" and rule.label == "Wargear"
            kinds.setdefault("wargear_ability" if of_wargear else rule.kind, []).append(rule)
        return kinds

    def holds_all_of(self, detachment: DetachmentRecord) -> bool:
        wanted = "detachment", detachment.faction, detachment.mode
        return any((held.what, held.faction, held.mode) == wanted for held in self.snapshot.holdings)

    def ir_json(self, rule: RuleRecord, wording: Wording) -> str | None:
        return self._ir.get((rule.id, wording.number))

    def failed_rules(self, owner: DatasheetRecord | DetachmentRecord) -> int:
        return sum(map(has_failed, self.rules_of(owner)))

    def attachments(self, sheet: DatasheetRecord) -> dict[str, Sequence[Link]]:
        titled = ((title, self._attachments.get((sheet.id, title))) for title in _ATTACHMENT_TITLES)
        return {title: links for title, links in titled if links}

    def summary(self, faction: FactionContents) -> FactionSummary:
        counts = len(faction.datasheets), len(faction.detachments)
        return FactionSummary(faction.name, faction.page, *counts, is_core=faction is self._core)


def has_failed(rule: RuleRecord) -> bool:
    return any(wording.status in ("partial", "unparsed") for wording in rule.wordings)


def _read_records(
    corpus: Corpus, snapshot: Snapshot
) -> tuple[Sequence[DatasheetRecord], Sequence[DetachmentRecord], Sequence[RuleRecord]]:
    database = Database(corpus.path)
    try:
        sheets, detachments, rules = (
            database.records(table, "snapshot = ?", snapshot.id, without=_NOT_READ)
            for table in (tables.DATASHEETS, tables.DETACHMENTS, tables.RULES)
        )
    finally:
        database.close()
    return sheets, detachments, rules


def _attachment_links(attachments: Iterable[LeaderPair]) -> dict[tuple[str | None, str], list[Link]]:
    """The links of each datasheet under each title."""
    found = defaultdict(list)
    for each in attachments:
        active, passive = ("Supports", "Supported by") if each.relation == "supports" else ("Leads", "Led by")
        link = partial(Link, only_in=each.only_in, not_in=each.not_in, with_keyword=each.with_keyword)
        found[each.leader_id, active].append(link(name=each.unit, id=each.unit_id))
        found[each.unit_id, passive].append(link(name=each.leader, id=each.leader_id))
    return found


def _role(sheet: DatasheetRecord) -> str:
    if sheet.mode != "standard":
        return sheet.mode.replace("_", " ").title()
    if sheet.legends:
        return _LEGENDS
    keywords = {keyword.keyword for keyword in sheet.keywords or ()}
    return next((role for keyword, role in _ROLES.items() if keyword in keywords), _OTHER)

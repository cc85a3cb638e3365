"""One faction, grouped as the pages show it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from warlex.model.base import RuleKind
from warlex.model.ir.base import Span
from warlex.model.records import DatasheetRecord, DetachmentRecord, Link, RuleRecord, Term, Wording
from warlex.report.coverage import NO_FACTION
from warlex.report.rules_pages.addresses import FAQ_KINDS, SnapshotAddresses
from warlex.store import Corpus, LeaderPair, Snapshot, tables
from warlex.store.database import Database
from warlex.text.normalise import fold

_IR = """
SELECT r.id, w.number, w.ir FROM rules r JOIN wordings w ON w.parent = r.key
WHERE r.snapshot = ? AND r.faction IS ? AND w.ir IS NOT NULL
"""
_STOPS = """
SELECT r.id, w.number, json_extract(s.span, '$[0]'), json_extract(s.span, '$[1]'), s.stopped_at
FROM rules r JOIN wordings w ON w.parent = r.key JOIN sentences s ON s.parent = w.key
WHERE r.snapshot = ? AND r.faction IS ? AND w.status != 'compiled' AND s.stopped_at IS NOT NULL
"""
_USERS = """
SELECT DISTINCT t.id, r.id, r.name, r.kind, r.owner
FROM rules d JOIN terms t ON t.parent = d.key JOIN term_uses u ON u.term = t.key
    JOIN wordings w ON w.key = u.parent JOIN rules r ON r.key = w.parent
WHERE d.snapshot = ? AND d.faction IS ? AND r.key != d.key
"""
# No page shows these, and the IR is taken as stored JSON, which is far quicker than making its nodes.
_NOT_READ = (
    "ir", "stratagems", "enhancements", "detachment_rules", "leads", "supports", "led_by", "items",
    "sentences", "meaning", "block_meanings", "flavour", "external_ids", "models.provenance",
    "weapons.provenance", "prices.provenance", "terms.provenance",
)  # fmt: skip
# The groups of an army list, by the keyword that puts a unit in each.
_ROLES = {
    "CHARACTER": "Characters",
    "BATTLELINE": "Battleline",
    "DEDICATED TRANSPORT": "Dedicated Transports",
    "FORTIFICATION": "Fortifications",
}
_ATTACHMENT_TITLES = ("Leads", "Supports", "Led by", "Supported by")
_OTHER, _LEGENDS = "Other datasheets", "Legends"


class User(NamedTuple):
    """A rule that uses a term."""

    id: str
    name: str | None
    kind: RuleKind
    owner: str | None


class Faction:
    """All that the pages of one faction show or, with no name, those of the core rules."""

    def __init__(
        self, corpus: Corpus, snapshot: Snapshot, name: str | None, addresses: SnapshotAddresses
    ) -> None:
        self.snapshot = snapshot
        self.has_text = corpus.has_text
        self.name, self.is_core = name or NO_FACTION, name is None
        self.page, self.faq_page = addresses.factions[name], addresses.faqs[name]
        self._addresses = addresses
        self._ir = {(id, number): ir for id, number, ir in corpus.checked_query(_IR, snapshot.id, name)}
        self._stops: dict[tuple[str, int], dict[Span, int]] = defaultdict(dict)
        for id, number, start, end, stop in corpus.checked_query(_STOPS, snapshot.id, name):
            self._stops[id, number][start, end] = stop
        self._users: dict[str, list[User]] = defaultdict(list)
        # A corpus of the first release has no table of terms.
        for term_id, *user in corpus.checked_query(_USERS, snapshot.id, name) if snapshot.terms else ():
            self._users[term_id].append(User(*user))

        sheets, detachments, rules = _read_records(corpus, snapshot, name)
        self.datasheets = sorted(sheets, key=lambda sheet: fold(sheet.name))
        self.detachments = sorted(detachments, key=lambda detachment: fold(detachment.name))
        self._rules: dict[str | None, list[RuleRecord]] = defaultdict(list)
        for rule in rules:
            self._rules[rule.owner_id].append(rule)
        # Those that belong to no datasheet or detachment.
        self.rules = [rule for rule in self._rules[None] if rule.kind not in FAQ_KINDS]
        self.faqs = [rule for rule in self._rules[None] if rule.kind in FAQ_KINDS]
        own = {sheet.id for sheet in sheets}
        self._attachments = _attachment_links(
            each for each in snapshot.attachments if each.leader_id in own or each.unit_id in own
        )

    @property
    def chapters(self) -> list[str]:
        named = [sheet.subfaction for sheet in self.datasheets] + [d.subfaction for d in self.detachments]
        return sorted({name for name in named if name})

    def datasheets_by_role(self) -> dict[str, list[DatasheetRecord]]:
        groups: dict[str, list[DatasheetRecord]] = {role: [] for role in (*_ROLES.values(), _OTHER, _LEGENDS)}
        for sheet in self.datasheets:
            groups.setdefault(_role(sheet), []).append(sheet)
        return {role: sheets for role, sheets in groups.items() if sheets}

    def address(self, id: str) -> str:
        return self._addresses.records[id]

    def rules_of(self, owner: DatasheetRecord | DetachmentRecord) -> list[RuleRecord]:
        return self._rules.get(owner.id, [])

    def users(self, term: Term) -> list[User]:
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

    def stops(self, rule: RuleRecord, wording: Wording) -> dict[Span, int]:
        """Where parsing stopped, by the span of each sentence in which it did."""
        return self._stops.get((rule.id, wording.number), {})

    def failed_rules(self, owner: DatasheetRecord | DetachmentRecord) -> int:
        return sum(map(has_failed, self.rules_of(owner)))

    def attachments(self, sheet: DatasheetRecord) -> dict[str, Sequence[Link]]:
        titled = ((title, self._attachments.get((sheet.id, title))) for title in _ATTACHMENT_TITLES)
        return {title: links for title, links in titled if links}


def has_failed(rule: RuleRecord) -> bool:
    return any(wording.status in ("partial", "unparsed") for wording in rule.wordings)


def _read_records(
    corpus: Corpus, snapshot: Snapshot, faction: str | None
) -> tuple[Sequence[DatasheetRecord], Sequence[DetachmentRecord], Sequence[RuleRecord]]:
    database = Database(corpus.path)
    try:
        sheets, detachments, rules = (
            database.records(table, "snapshot = ? AND faction IS ?", snapshot.id, faction, without=_NOT_READ)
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

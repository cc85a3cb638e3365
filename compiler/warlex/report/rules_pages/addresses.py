"""Where each faction, datasheet, detachment, rule and term is in the rules pages."""

import re
from collections.abc import Sequence
from itertools import count
from urllib.parse import quote

from warlex.store import Corpus, Snapshot
from warlex.text.memory import remembered
from warlex.text.normalise import slug

FOLDER = "rules"
FAQ_KINDS = ("faq", "erratum")

_LONGEST_NAME = 100
_quoted = remembered(1 << 14)(quote)
_OWNERS = """
SELECT 'unit', id FROM datasheets WHERE snapshot = ?
UNION ALL SELECT 'detachment', id FROM detachments WHERE snapshot = ?
ORDER BY id
"""
_RULES = """
SELECT r.id, r.kind, r.faction, o.id FROM rules r LEFT JOIN records o ON o.key = r.owner_key
WHERE r.snapshot = ?
"""


class SnapshotAddresses:
    """Addresses within one edition's folder. They are made of ids, and so outlive a new compile."""

    def __init__(self, corpus: Corpus, snapshot: Snapshot) -> None:
        self._taken: set[str] = set()
        factions = [None, *(faction.name for faction in snapshot.factions)]
        self.factions = {name: self._new_page("faction", name or "core") for name in factions}
        self.faqs = {name: self._new_page("faq", name or "core") for name in factions}
        self.records = {
            id: self._new_page(kind, id.replace("/detachment/", "/"))
            for kind, id in corpus.checked_query(_OWNERS, snapshot.id, snapshot.id)
        }
        for id, kind, faction, owner_id in corpus.checked_query(_RULES, snapshot.id):
            faction_pages = self.faqs if kind in FAQ_KINDS else self.factions
            page = self.records[owner_id] if owner_id else faction_pages[faction]
            self.records[id] = f"{page}#{anchor(id, owner_id)}"
        for term in snapshot.terms:
            page = self.records[term.rule.id].partition("#")[0]
            self.records[term.id] = f"{page}#{anchor(term.id, term.rule.owner_id)}"

    def _new_page(self, kind: str, name: str) -> str:
        """A file name that is its own, and safe on any system whatever the name holds."""
        stem = "-".join([kind, *re.findall("[a-z0-9]+", slug(name))])[:_LONGEST_NAME]
        choices = (f"{stem}--{number}.html" if number > 1 else f"{stem}.html" for number in count(1))
        page = next(choice for choice in choices if choice not in self._taken)
        self._taken.add(page)
        return page


class RuleAddresses:
    """Addresses from the reports folder, or None for what has no page."""

    def __init__(self, corpus: Corpus, snapshots: Sequence[Snapshot]) -> None:
        self.snapshots = snapshots
        self._folders = {snapshot.id: f"{FOLDER}/{snapshot.edition}" for snapshot in snapshots}
        self._addresses = {snapshot.id: SnapshotAddresses(corpus, snapshot) for snapshot in snapshots}

    def of(self, snapshot: str) -> SnapshotAddresses:
        return self._addresses[snapshot]

    def record(self, snapshot: str, id: str | None) -> str | None:
        if snapshot not in self._addresses or id not in self.of(snapshot).records:
            return None
        return f"{self._folders[snapshot]}/{self.of(snapshot).records[id]}"

    def faction(self, snapshot: str, name: str | None) -> str | None:
        """A name of None gives the core rules."""
        if snapshot not in self._addresses or name not in self.of(snapshot).factions:
            return None
        return f"{self._folders[snapshot]}/{self.of(snapshot).factions[name]}"


def anchor(id: str, owner_id: str | None) -> str:
    """The anchor of a rule, a term or a weapon on its page."""
    return _quoted(id.removeprefix(f"{owner_id}/"))

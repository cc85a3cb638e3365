"""A term that a rule defines, and a rule's use of one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, cast

from warlex.model import records
from warlex.store import tables
from warlex.store.lookup import Address
from warlex.store.objects.entry import Entry
from warlex.text.inflect import with_s

if TYPE_CHECKING:
    from warlex.store.objects.rule import Rule
    from warlex.store.objects.snapshot import Faction

_USERS = """
SELECT DISTINCT r.key FROM term_uses u JOIN wordings w ON w.key = u.parent JOIN rules r ON r.key = w.parent
WHERE u.term = ? AND r.key != u.rule ORDER BY r.position
"""
# Players name some terms with a word that the IR leaves off.
_NOUNS = {"resource": ("token", "dice", "point"), "state": ("target",), None: ("marker",)}


class Term(Entry):
    """A name that a rule defines, in lower case. `span` is where the rule's text introduces it."""

    _table = tables.TERMS

    id: str
    name: str
    sort: records.TermSort | None
    span: tuple[int, int] | None

    @cached_property
    def record(self) -> records.Term:
        return cast("records.Term", self._record())

    @cached_property
    def rule(self) -> Rule:
        return cast("Rule", self._registry.find("key = ?", self._row["parent"]))

    @property
    def faction(self) -> Faction | None:
        return self.rule.faction

    @property
    def title(self) -> str:
        """The name as its rule writes it, where the corpus has the text."""
        return self.record.title_in(self.rule.name, self.rule.text)

    @cached_property
    def users(self) -> tuple[Rule, ...]:
        """The other rules that use it in a sentence that compiled."""
        keys = self._registry.database.query(_USERS, self._row["key"])
        return tuple(cast("Rule", self._registry.find("key = ?", key)) for (key,) in keys)

    @cached_property
    def address(self) -> Address:
        rule = self.rule.address
        names = [self.name, *(f"{self.name} {noun}" for noun in _NOUNS.get(self.sort, ()))]
        return Address(
            self.id,
            f"{rule.label}/{self.name}",
            spellings=(*names, *map(with_s, names), self.name.removesuffix("s")),
            qualifiers=(*rule.qualifiers, self.rule.name),
            minor=rule.minor,
        )


@dataclass(frozen=True)
class TermUse:
    """A name in a rule's IR. `term` is None if no definition is in scope, or if several fit equally."""

    name: str
    term: Term | None
    # Where the rule's text has the name.
    spans: tuple[tuple[int, int], ...]

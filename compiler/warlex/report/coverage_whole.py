"""Which datasheets and detachments have all their rules compiled, and so can be simulated."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import NamedTuple

from warlex.store import Corpus
from warlex.store.tables import FROM_A_SOURCE

_FAILED = f"SELECT parent FROM wordings w WHERE status IN ('partial', 'unparsed') AND {FROM_A_SOURCE}"
_ARMY_RULES = "links WHERE parent = d.key AND relation = 'army_rules'"
_DATASHEETS = f"""
SELECT faction,
    EXISTS (SELECT 1 FROM rules WHERE owner_key = d.key AND +key IN ({_FAILED}))
    OR EXISTS (SELECT 1 FROM {_ARMY_RULES} AND target IN ({_FAILED})),
    unknown_rules != '[]'
    OR 'army_rules' IN (SELECT value FROM json_each(unknown))
    OR EXISTS (SELECT 1 FROM {_ARMY_RULES} AND target IS NULL)
FROM datasheets d WHERE snapshot = ? AND mode = 'standard'
"""
_DETACHMENTS = f"""
SELECT faction,
    EXISTS (SELECT 1 FROM rules WHERE owner_key = d.key AND +key IN ({_FAILED})),
    NOT EXISTS (
        SELECT 1 FROM holdings
        WHERE snapshot = d.snapshot AND what = 'detachment' AND faction = d.faction AND mode = d.mode
    )
FROM detachments d WHERE snapshot = ? AND mode = 'standard'
"""


class Owner(NamedTuple):
    """A datasheet or a detachment of the standard game."""

    faction: str
    has_failed_rule: bool
    may_lack_rules: bool


@dataclass(frozen=True)
class WholeShare:
    """`unknown` counts those whose rules all compile, but of which the sources may lack some."""

    compiled: int
    unknown: int
    total: int

    @property
    def percent(self) -> float:
        """Rounded down, so that only all of them is 100."""
        return 1000 * self.compiled // self.total / 10

    def to_json(self) -> dict[str, float]:
        return {**asdict(self), "share": self.compiled / self.total}


def read_datasheets(corpus: Corpus, snapshot: str) -> list[Owner]:
    return list(map(Owner._make, corpus.checked_query(_DATASHEETS, snapshot)))


def read_detachments(corpus: Corpus, snapshot: str) -> list[Owner]:
    return list(map(Owner._make, corpus.checked_query(_DETACHMENTS, snapshot)))


def whole_share(owners: Iterable[Owner], faction: str | None) -> WholeShare | None:
    chosen = [owner for owner in owners if faction in (None, owner.faction)]
    unfailed = [owner for owner in chosen if not owner.has_failed_rule]
    unknown = sum(owner.may_lack_rules for owner in unfailed)
    return WholeShare(len(unfailed) - unknown, unknown, len(chosen)) if chosen else None

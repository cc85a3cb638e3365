"""Full-text search of rules. No query is an error: all that it holds is taken as words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from warlex.model.base import RuleKind
from warlex.store.database import Database
from warlex.text.normalise import tidy

_TERM = re.compile(r'"([^"]*)"(?![^\s"])|(\S+)')
_WORD = re.compile(r"[^\W_]+")
# Characters that rule text never holds, which mark the matches in an excerpt.
_OPEN, _CLOSE = "\x02", "\x03"
_EXCERPT_WORDS = 24
# A match in a rule's name counts for this many in its text.
_NAME_WEIGHT = 10

_SEARCH = f"""
SELECT r.key, w.number, snippet(rules_fts, 1, '{_OPEN}', '{_CLOSE}', '…', {_EXCERPT_WORDS})
FROM rules_fts CROSS JOIN wordings w ON w.key = rules_fts.rowid CROSS JOIN rules r ON r.key = w.parent
WHERE rules_fts MATCH ? AND r.snapshot = ?
    AND r.faction IS coalesce(?, r.faction) AND r.kind IS coalesce(?, r.kind)
ORDER BY bm25(rules_fts, {_NAME_WEIGHT}, 1), r.position, w.position
"""


class Match(NamedTuple):
    """The key of a rule, and an excerpt of its wording that fits best, with the stretches that match."""

    key: int
    wording: int
    excerpt: str
    spans: tuple[tuple[int, int], ...]


def search(
    database: Database, snapshot: str, query: str, faction: str | None, kind: RuleKind | None
) -> Iterator[Match]:
    """One match for each rule, best first."""
    if not (expression := _expression(query)):
        return
    seen = set()
    for key, wording, marked in database.query(_SEARCH, expression, snapshot, faction, kind):
        if key not in seen:
            seen.add(key)
            yield Match(key, wording, *_unmark(marked))


def _expression(query: str) -> str:
    """Each word or quoted phrase as an FTS5 string, in which nothing is an operator."""
    terms = (" ".join(_WORD.findall(phrase or word)) for phrase, word in _TERM.findall(tidy(query)))
    return " ".join(f'"{term}"' for term in terms if term)


def _unmark(marked: str) -> tuple[str, tuple[tuple[int, int], ...]]:
    excerpt, matches = "", []
    for index, piece in enumerate(re.split(f"[{_OPEN}{_CLOSE}]", marked.replace("\n", " "))):
        if index % 2:
            matches.append((len(excerpt), len(excerpt) + len(piece)))
        excerpt += piece
    return excerpt, tuple(matches)

"""Full-text search of rules. No query is an error: all that it holds is taken as words."""

import re
from dataclasses import dataclass

from warlex.model.base import RuleKind
from warlex.store.entries import Rule
from warlex.store.entry import Registry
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


@dataclass(frozen=True)
class Hit:
    """A rule that a search found, and an excerpt of the wording that fits best."""

    rule: Rule
    wording: int
    excerpt: str
    # The stretches of the excerpt that match.
    matches: tuple[tuple[int, int], ...]


def search(
    registry: Registry, query: str, faction: str | None, kind: RuleKind | None, limit: int | None
) -> tuple[Hit, ...]:
    if not (expression := _expression(query)):
        return ()
    best: dict[int, tuple[int, str]] = {}
    for key, wording, marked in registry.database.query(
        _SEARCH, expression, registry.snapshot.id, faction, kind
    ):
        best.setdefault(key, (wording, marked))
    return tuple(
        Hit(registry.select(Rule, "key = ?", key)[0], wording, *_unmark(marked))
        for key, (wording, marked) in list(best.items())[:limit]
    )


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

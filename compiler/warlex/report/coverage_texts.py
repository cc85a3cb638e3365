"""The stored wordings of a snapshot, with what coverage needs to know of each."""

import json
from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from warlex.model.ir.rule import RefusalCode
from warlex.store import Corpus
from warlex.store.tables import FROM_A_SOURCE

_WORDINGS = f"""
SELECT w.key, r.id, r.kind, r.mode, r.faction, w.text, w.status,
    CASE WHEN w.status != 'compiled' THEN json_extract(w.ir, '$.unparsed') END
FROM rules r JOIN wordings w ON w.parent = r.key
WHERE r.snapshot = ? AND w.status != 'reference' AND {FROM_A_SOURCE}
ORDER BY r.id, w.number
"""
_SENTENCES = """
SELECT s.parent, s.block, s.text, s.status, s.reason, s.stopped_at - json_extract(s.span, '$[0]'),
    CASE WHEN s.status != 'compiled' THEN (
        SELECT json_extract(value, '$.code') FROM json_each(w.ir, '$.unparsed')
        WHERE json_extract(value, '$.span') = json(s.span)
    ) END
FROM rules r JOIN wordings w ON w.parent = r.key JOIN sentences s ON s.parent = w.key
WHERE r.snapshot = ? AND (s.status != 'compiled' OR s.block IN ('when', 'target'))
ORDER BY s.parent, s.position
"""


class StoredSentence(NamedTuple):
    """`stopped_at` is an offset in the sentence."""

    block: str | None
    text: str
    status: str
    reason: str | None
    stopped_at: int | None
    code: RefusalCode | None = None


class RuleText(NamedTuple):
    """One wording of a rule. Of its compiled sentences, it has only those of WHEN and TARGET."""

    snapshot: str
    key: int
    rule_id: str
    kind: str
    mode: str
    faction: str | None
    text: str
    status: str
    sentences: list[StoredSentence]
    # Why it is not compiled, apart from its sentences: the source has lost some of it, for instance.
    other_reasons: list[str]

    @property
    def identity(self) -> Hashable:
        """Equal for copies of one text. In a corpus without text, no two are known to be copies."""
        return self.kind, self.text or self.key


def read_texts(corpus: Corpus, snapshot: str) -> list[RuleText]:
    sentences: dict[int, list[StoredSentence]] = defaultdict(list)
    for key, *fields in corpus.checked_query(_SENTENCES, snapshot):
        sentences[key].append(StoredSentence(*fields))
    texts = []
    for key, *fields, unparsed in corpus.checked_query(_WORDINGS, snapshot):
        explained = {sentence.reason for sentence in sentences[key]}
        others = [node["reason"] for node in json.loads(unparsed or "[]") if node["reason"] not in explained]
        texts.append(RuleText._make((snapshot, key, *fields, sentences[key], others)))
    return texts

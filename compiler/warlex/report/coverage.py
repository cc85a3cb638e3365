"""How much of a corpus is compiled, and where the rest stopped. It parses nothing itself."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, get_args

from warlex.model.base import RuleKind
from warlex.store import Corpus, Snapshot
from warlex.text.normalise import fold

NO_FACTION = "Core rules"
# The groups that are not a kind of rule.
WHEN, TARGET, CORE, NEW = "when", "target", "core_stratagem", "new_in_11e"
GROUPS = (WHEN, TARGET, CORE, *get_args(RuleKind), NEW)
_NEW_KINDS = ("ability", "stratagem", "enhancement")
_EXAMPLES = 3
_CLEAREST_LENGTH = 80
_PHRASE = re.compile(r"\S+(?: \S+)?")

# The last unparsed node gives the reason when a rule fails though none of its sentences does.
_WORDINGS = """
SELECT w.key, r.id, r.kind, r.mode, r.faction, w.text, w.status,
    CASE WHEN w.status != 'compiled' THEN json_extract(w.ir, '$.unparsed[#-1].reason') END
FROM rules r JOIN wordings w ON w.parent = r.key
WHERE r.snapshot = ? AND w.status != 'reference'
    AND r.kind IS coalesce(?, r.kind) AND r.faction IS coalesce(?, r.faction)
ORDER BY r.id, w.number
"""
_SENTENCES = """
SELECT s.parent, s.block, s.text, s.status, s.reason, s.stopped_at - json_extract(s.span, '$[0]')
FROM rules r JOIN wordings w ON w.parent = r.key JOIN sentences s ON s.parent = w.key
WHERE r.snapshot = ? AND (s.status != 'compiled' OR s.block IN ('when', 'target'))
ORDER BY s.parent, s.position
"""
_TEXTS_OF_10E = """
SELECT DISTINCT w.text FROM snapshots s JOIN rules r ON r.snapshot = s.id JOIN wordings w ON w.parent = r.key
WHERE s.edition = '10e' AND r.kind IN (?, ?, ?) AND w.text != ''
"""


@dataclass(frozen=True)
class Share:
    """Distinct texts by status."""

    compiled: int
    partial: int
    unparsed: int

    @property
    def total(self) -> int:
        return self.compiled + self.partial + self.unparsed

    @property
    def percent(self) -> float:
        """Rounded down, so that only all of them is 100."""
        return 1000 * self.compiled // self.total / 10

    def to_json(self) -> dict[str, float]:
        return {**asdict(self), "total": self.total, "share": self.compiled / self.total}


@dataclass(frozen=True)
class Example:
    """A sentence that did not compile. `stopped_at` is an offset in it."""

    snapshot: str
    rule_id: str
    text: str
    stopped_at: int | None


@dataclass(frozen=True)
class Failure:
    """The distinct sentences that stop at one phrase or, if they parse, that fail for one reason."""

    phrase: str | None
    reason: str | None
    count: int
    examples: tuple[Example, ...]


@dataclass(frozen=True)
class SnapshotCoverage:
    id: str
    overall: Share | None
    groups: dict[str, Share]
    factions: dict[str, Share]


@dataclass(frozen=True)
class Coverage:
    snapshots: tuple[SnapshotCoverage, ...]
    # Commonest first, over all the snapshots.
    failures: tuple[Failure, ...]

    def to_json(self) -> dict[str, Any]:
        snapshots = [
            {
                "snapshot": each.id,
                "overall": each.overall and each.overall.to_json(),
                "kinds": {name: share.to_json() for name, share in each.groups.items()},
                "factions": {name: share.to_json() for name, share in each.factions.items()},
            }
            for each in self.snapshots
        ]
        return {"snapshots": snapshots, "failures": [asdict(failure) for failure in self.failures]}


class _Sentence(NamedTuple):
    block: str | None
    text: str
    status: str
    reason: str | None
    stopped_at: int | None


class _Wording(NamedTuple):
    key: int
    rule_id: str
    kind: str
    mode: str
    faction: str | None
    text: str
    status: str
    reason: str | None
    sentences: list[_Sentence]

    @property
    def identity(self) -> Hashable:
        """Without its text, a wording cannot be told to be another's copy."""
        return self.kind, self.text or self.key


def newest_snapshots(corpus: Corpus) -> list[Snapshot]:
    """Each edition's newest."""
    return list({snapshot.edition: snapshot for snapshot in corpus.snapshots}.values())


def measure_coverage(
    corpus: Corpus, snapshots: Sequence[Snapshot], *, kind: RuleKind | None = None, faction: str | None = None
) -> Coverage:
    measured = []
    failed: dict[tuple[str | None, str | None], dict[str, Example]] = defaultdict(dict)
    for snapshot in snapshots:
        wordings = _wordings(corpus, snapshot, kind, faction)
        older = corpus.checked_query(_TEXTS_OF_10E, *_NEW_KINDS) if snapshot.edition == "11e" else []
        measured.append(_snapshot_coverage(snapshot, wordings, {_letters(text) for (text,) in older}))
        for cause, example in _failures(snapshot, wordings):
            failed[cause].setdefault(example.text, example)
    failures = [Failure(*cause, len(found), _clearest(found.values())) for cause, found in failed.items()]
    failures.sort(key=lambda failure: (-failure.count, failure.phrase or "", failure.reason or ""))
    return Coverage(tuple(measured), tuple(failures))


def _wordings(corpus: Corpus, snapshot: Snapshot, kind: str | None, faction: str | None) -> list[_Wording]:
    sentences = defaultdict(list)
    for key, *fields in corpus.checked_query(_SENTENCES, snapshot.id):
        sentences[key].append(_Sentence(*fields))
    rows = corpus.checked_query(_WORDINGS, snapshot.id, kind, faction)
    return [_Wording._make((*row, sentences[row[0]])) for row in rows]


def _snapshot_coverage(snapshot: Snapshot, wordings: list[_Wording], older: set[str]) -> SnapshotCoverage:
    groups: dict[str, list[tuple[Hashable, str]]] = {name: [] for name in GROUPS}
    factions = defaultdict(list)
    for wording in wordings:
        counted = wording.identity, wording.status
        factions[wording.faction or NO_FACTION].append(counted)
        groups[wording.kind].append(counted)
        if older and wording.kind in _NEW_KINDS and _letters(wording.text) not in older:
            groups[NEW].append(counted)
        if (wording.kind, wording.mode, wording.faction) == ("stratagem", "standard", None):
            groups[CORE].append(counted)
        for at, sentence in enumerate(wording.sentences):
            if sentence.block in (WHEN, TARGET):
                groups[sentence.block].append((sentence.text or (wording.key, at), sentence.status))
    return SnapshotCoverage(
        snapshot.id,
        _share((wording.identity, wording.status) for wording in wordings) if wordings else None,
        {name: _share(found) for name, found in groups.items() if found},
        {name: _share(factions[name]) for name in sorted(factions, key=fold)},
    )


def _share(found: Iterable[tuple[Hashable, str]]) -> Share:
    """A text that several rules share takes its worst status, since its names can differ among them."""
    order = ("compiled", "partial", "unparsed")
    worst: dict[Hashable, int] = {}
    for identity, status in found:
        worst[identity] = max(order.index(status), worst.get(identity, 0))
    return Share(*map(list(worst.values()).count, range(len(order))))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _failures(
    snapshot: Snapshot, wordings: list[_Wording]
) -> Iterator[tuple[tuple[str | None, str | None], Example]]:
    for wording in wordings:
        if wording.status == "compiled" or not wording.text:
            continue
        whole = _Sentence(None, wording.text, wording.status, wording.reason or "the parser failed", None)
        for sentence in [s for s in wording.sentences if s.status != "compiled"] or [whole]:
            example = Example(snapshot.id, wording.rule_id, sentence.text, sentence.stopped_at)
            yield _cause(sentence), example


def _clearest(examples: Iterable[Example]) -> tuple[Example, ...]:
    """A long sentence buries its fault, and a very short one is a scrap of a table."""
    return tuple(sorted(examples, key=lambda example: abs(len(example.text) - _CLEAREST_LENGTH))[:_EXAMPLES])


def _cause(sentence: _Sentence) -> tuple[str | None, str | None]:
    """The two words at which parsing stopped, with numbers masked, or else the reason."""
    if sentence.stopped_at is None:
        return None, sentence.reason
    phrase = _PHRASE.search(sentence.text.rstrip("."), sentence.stopped_at)
    if phrase is None:
        return None, "the sentence ends too soon"
    return re.sub(r"\d+", "N", phrase[0].lower().rstrip(",.;") or phrase[0]), None

"""The gaps in the compiler, ranked by how many rules each would unblock."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from warlex.model.ir.rule import RefusalCode
from warlex.report.coverage_texts import RuleText, StoredSentence

_EXAMPLES = 3
# A long sentence buries its fault, and a very short one is a scrap of a table.
_CLEAREST_LENGTH = 80
_TWO_WORDS = re.compile(r"\S+(?: \S+)?")


@dataclass(frozen=True)
class Example:
    """A sentence that did not compile. `stopped_at` is an offset in it."""

    snapshot: str
    rule_id: str
    text: str
    stopped_at: int | None


@dataclass(frozen=True)
class Gap:
    """The sentences that stop at one phrase or, if they parse, that fail for one reason."""

    phrase: str | None
    reason: str | None
    # Distinct rule texts: those that have no other gap, and all that have this one.
    blocks_alone: int
    blocks: int
    # Distinct sentences.
    count: int
    examples: tuple[Example, ...]


class _Cause(NamedTuple):
    phrase: str | None
    reason: str | None


def rank_gaps(texts: Iterable[RuleText]) -> tuple[Gap, ...]:
    causes_of: dict[Hashable, set[_Cause]] = defaultdict(set)
    examples: dict[_Cause, list[tuple[Hashable, Example]]] = defaultdict(list)
    for text in texts:
        if text.status == "compiled" or not text.text:
            continue
        for sentence in _root_failures(text):
            cause = _cause(sentence)
            causes_of[text.identity].add(cause)
            example = Example(text.snapshot, text.rule_id, sentence.text, sentence.stopped_at)
            examples[cause].append((text.identity, example))
    alone = {identity for identity, causes in causes_of.items() if len(causes) == 1}
    gaps = (_gap(cause, found, alone) for cause, found in examples.items())
    return tuple(
        sorted(gaps, key=lambda g: (-g.blocks_alone, -g.blocks, -g.count, g.phrase or "", g.reason or ""))
    )


def _root_failures(text: RuleText) -> list[StoredSentence]:
    """The failures of a text that do not merely follow from another. There is always one."""
    failed = [sentence for sentence in text.sentences if sentence.status != "compiled"]
    roots = [s for at, s in enumerate(failed) if not _is_consequence(s, after_failure=at > 0)]
    reasons = text.other_reasons or ([] if failed else ["the parser failed"])
    return (roots or failed[:1]) + [StoredSentence(None, text.text, text.status, r, None) for r in reasons]


def _is_consequence(sentence: StoredSentence, *, after_failure: bool) -> bool:
    """True if it leans on a failed sentence, or refers to something that one may have introduced."""
    code = sentence.code or _code_of_old_reason(sentence.reason or "")
    return code == "follows_failure" or (after_failure and code == "unknown_reference")


def _code_of_old_reason(reason: str) -> RefusalCode | None:
    """For a corpus stored before refusals had codes."""
    if "did not compile" in reason:
        return "follows_failure"
    unknown = ("refers to nothing", "follows no", "nothing to replace", "no option that")
    return "unknown_reference" if any(words in reason for words in unknown) else None


def _cause(sentence: StoredSentence) -> _Cause:
    """The two words at which parsing stopped, with numbers masked, or else the reason."""
    if sentence.stopped_at is None:
        return _Cause(None, sentence.reason)
    phrase = _TWO_WORDS.search(sentence.text.rstrip("."), sentence.stopped_at)
    if phrase is None:
        last_words = " ".join(sentence.text.split()[-2:])
        return _Cause(None, f"the sentence ends too soon, after ‘{_masked(last_words)}’")
    return _Cause(_masked(phrase[0]), None)


def _masked(words: str) -> str:
    return re.sub(r"\d+", "N", words.lower().rstrip(",.;") or words)


def _gap(cause: _Cause, found: list[tuple[Hashable, Example]], alone: set[Hashable]) -> Gap:
    """The examples come first from the rules that the gap alone blocks."""
    blocked = {identity for identity, _ in found}
    ranked = sorted(found, key=lambda pair: (pair[0] not in alone, abs(len(pair[1].text) - _CLEAREST_LENGTH)))
    distinct: dict[str, Example] = {}
    for _, example in ranked:
        distinct.setdefault(example.text, example)
    examples = tuple(distinct.values())[:_EXAMPLES]
    return Gap(cause.phrase, cause.reason, len(blocked & alone), len(blocked), len(distinct), examples)

"""Checks a rule’s IR against its words and against the invariants of the IR."""

from collections.abc import Sequence
from typing import NamedTuple

from warlex.model.ir import RuleIR
from warlex.model.refusal import Refusal
from warlex.rules.sentences import ParsedSentence
from warlex.rules.verify import anchors, misprints
from warlex.rules.verify.cues import cue_words_are_kept
from warlex.rules.verify.invariants import CHECKS
from warlex.rules.verify.names import names_are_kept
from warlex.rules.verify.quantities import numbers_are_kept
from warlex.rules.verify.tree import Tree
from warlex.rules.verify.whole_rule import what_is_missing

__all__ = ["Verdict", "verify"]

_WORD_CHECKS = (cue_words_are_kept, numbers_are_kept, names_are_kept)


class Verdict(NamedTuple):
    """What is wrong with a rule. Spans count from the start of the rule's text."""

    # The sentences at fault, by their position. The caller leaves them out and builds the IR again.
    sentences: dict[int, Refusal]
    # Why the rule is not whole, although none of its sentences is at fault.
    rule: Refusal | None = None


def verify(sentences: Sequence[ParsedSentence], ir: RuleIR) -> Verdict:
    """Checks the normalised IR of the sentences that have not been refused already. It changes nothing."""
    tree = Tree(ir)
    standing = {position: sentence for position, sentence in enumerate(sentences) if not sentence.refusal}
    faults: dict[int, Refusal] = {}
    for check in (*CHECKS, *anchors.CHECKS, *misprints.CHECKS) if standing else ():
        for refusal in check(tree):
            faults.setdefault(_sentence_at_fault(refusal, standing), refusal)
    for position, sentence in standing.items():
        for word_check in _WORD_CHECKS:
            for refusal in word_check(sentence, tree):
                faults.setdefault(position, refusal)
    return Verdict(faults, None if faults else what_is_missing(sentences, ir))


def _sentence_at_fault(refusal: Refusal, standing: dict[int, ParsedSentence]) -> int:
    """The position of the sentence in which the refusal's span starts, or else of the last one."""
    for position, sentence in standing.items():
        if refusal.span and refusal.span[0] < sentence.source.span[1]:
            return position
    return max(standing)

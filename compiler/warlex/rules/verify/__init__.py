"""Checks a rule’s IR against its words and against the invariants of the IR."""

from collections.abc import Sequence
from typing import NamedTuple

from warlex.model.ir import Node, RuleIR, walk
from warlex.model.refusal import Refusal
from warlex.rules.sentences import ParsedSentence
from warlex.rules.verify import cues, equipment_cues
from warlex.rules.verify.values import ill_typed
from warlex.rules.verify.whole_rule import what_is_missing
from warlex.rules.verify.words import first_dropped_word

__all__ = ["Verdict", "verify"]


class Verdict(NamedTuple):
    """What is wrong with a rule. Spans count from the start of the rule's text."""

    # The sentences at fault, by their position. The caller leaves them out and builds the IR again.
    sentences: dict[int, Refusal]
    # Why the rule is not whole, although none of its sentences is at fault.
    rule: Refusal | None = None


def verify(sentences: Sequence[ParsedSentence], ir: RuleIR) -> Verdict:
    """Checks the normalised IR of the sentences that have not been refused already. It changes nothing."""
    nodes = [node for node in walk(ir) if isinstance(node, Node)]
    homes = equipment_cues.HOMES if ir.equipment else cues.HOMES
    faults = {}
    for position, sentence in enumerate(sentences):
        if sentence.refusal:
            continue
        if not ir.equipment and (reason := ill_typed(sentence)):
            faults[position] = Refusal("invalid_value", reason)
        elif refusal := first_dropped_word(sentence, nodes, homes):
            faults[position] = refusal
    return Verdict(faults, None if faults else what_is_missing(sentences, ir))

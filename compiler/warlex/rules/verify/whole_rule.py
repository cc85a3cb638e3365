"""Checks that a rule, taken as a whole, does something."""

from collections.abc import Sequence
from itertools import chain
from typing import get_args

from warlex.model.ir import Action, Event, RuleIR, Select, walk
from warlex.model.ir.effects import Leaf
from warlex.model.refusal import Refusal
from warlex.rules.sentences import ParsedSentence

_LEAVES = get_args(Leaf)


def what_is_missing(sentences: Sequence[ParsedSentence], ir: RuleIR) -> Refusal | None:
    if not sentences:
        return Refusal("missing_text", "the rule has no text")
    if any(sentence.refusal for sentence in sentences):
        return None
    only_announces = {remark.sort for remark in ir.remarks} == {"signpost"} and len(sentences) == 1
    if not (ir.effects or ir.equipment or only_announces):
        return Refusal("no_effect", "the rule has no effect")
    if _only_selects(ir):
        return Refusal("no_effect", "the rule selects something and does nothing with it")
    return None


def _only_selects(ir: RuleIR) -> bool:
    """ "When selecting one, you can select…" adds to the choice that another rule offers."""
    events = (node for node in walk(ir.effects) if isinstance(node, Event) and node.moment == "during")
    if any(isinstance(event.action, Action) and event.action.verb == "select" for event in events):
        return False
    leaves = (node for node in walk(ir.effects) if isinstance(node, _LEAVES))
    first = next(leaves, None)
    return first is not None and all(isinstance(n, Select) and not n.by for n in chain([first], leaves))

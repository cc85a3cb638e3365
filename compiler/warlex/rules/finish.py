"""Audits a draft and gives the rule its status and meaning."""

from itertools import chain
from typing import cast, get_args

from warlex.model.base import Block, Status
from warlex.model.compiled import CompiledText, Sentence
from warlex.model.ir import Node, RuleIR, Select, Unparsed, walk
from warlex.model.ir.base import shifted
from warlex.model.ir.effects import Leaf
from warlex.rules.audit import homeless_word
from warlex.rules.meaning import meaning_of
from warlex.rules.steps import Draft, Step

_LEAVES = get_args(Leaf)
_BLOCK_FIELDS: dict[Block, tuple[str, ...]] = {
    "when": ("when",),
    "trigger": ("when", "targeting"),
    "target": ("targets", "targeting"),
    "effect": ("effects",),
    "restrictions": ("restrictions",),
}


def audit(draft: Draft) -> bool:
    """Fails the sentences that have a number or cue word with no home. True if there were none."""
    nodes = [node for node in walk(draft.ir) if isinstance(node, Node)]
    clean = True
    for step in draft.steps:
        if not step.failure and (word := homeless_word(step, nodes, draft.homes)):
            step.failure, clean = f"the audit found no typed home for ‘{word}’", False
    return clean


def finish(text: str, draft: Draft, lost: str | None) -> CompiledText:
    """`lost` says why the rule cannot be whole, whatever its sentences say."""
    failed = [step for step in draft.steps if step.failure]
    unparsed = [Unparsed(reason=step.failure or "", span=step.stretch.span) for step in failed]
    if reason := lost or _what_is_missing(draft):
        unparsed.append(Unparsed(reason=reason, span=(len(text), len(text))))
    ir = shifted(draft.ir.but(unparsed=tuple(unparsed), span=(0, len(text))), 0)
    status: Status = "unparsed" if len(failed) == len(draft.steps) else "partial" if unparsed else "compiled"
    return CompiledText.model_construct(
        text=text,
        status=status,
        meaning=meaning_of(ir) if status == "compiled" else None,
        block_meanings=_block_meanings(draft),
        ir=ir,
        sentences=tuple(_sentence(text, step) for step in draft.steps),
    )


def _what_is_missing(draft: Draft) -> str | None:
    if not draft.steps:
        return "the rule has no text"
    ir = draft.ir
    if not any(step.failure for step in draft.steps) and not (ir.effects or ir.equipment):
        return "the rule has no effect"
    if not any(step.failure for step in draft.steps) and _only_selects(ir):
        return "the rule selects something and does nothing with it"
    return None


def _only_selects(ir: RuleIR) -> bool:
    leaves = (node for node in walk(ir.effects) if isinstance(node, _LEAVES))
    first = next(leaves, None)
    return first is not None and all(isinstance(n, Select) and not n.by for n in chain([first], leaves))


def _block_meanings(draft: Draft) -> dict[Block, str]:
    whole = {s.stretch.block for s in draft.steps} - {s.stretch.block for s in draft.steps if s.failure}
    return {
        block: meaning_of(RuleIR(**{name: getattr(draft.ir, name) for name in names}))
        for block, names in _BLOCK_FIELDS.items()
        if block in whole
    }


def _sentence(text: str, step: Step) -> Sentence:
    stopped = step.parsed.stopped_at
    return Sentence(
        block=cast(Block | None, step.stretch.block),
        text=text[slice(*step.stretch.span)],
        span=step.stretch.span,
        status="unparsed" if step.failure else "compiled",
        reason=step.failure,
        stopped_at=None if stopped is None else step.stretch.start + stopped,
    )

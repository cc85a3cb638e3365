"""Audits a draft and gives the rule its status and meaning."""

from itertools import chain
from typing import cast, get_args

from warlex.model.base import Block, Status
from warlex.model.compiled import CompiledText, Sentence
from warlex.model.ir import Node, RuleIR, Select, Unparsed, walk
from warlex.model.ir.base import Span, shifted
from warlex.model.ir.effects import Leaf
from warlex.model.refusal import Refusal
from warlex.rules.meaning import meaning_of
from warlex.rules.sentences import Draft, ParsedSentence
from warlex.rules.verify.words import first_dropped_word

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
        if not step.refusal and (word := first_dropped_word(step, nodes, draft.homes)):
            step.refusal, clean = Refusal("word_lost", f"the audit found no typed home for ‘{word}’"), False
    return clean


def finish(text: str, draft: Draft, lost: Refusal | None) -> CompiledText:
    """`lost` says why the rule cannot be whole, whatever its sentences say."""
    failed = [step for step in draft.steps if step.refusal]
    unparsed = [_unparsed(step.refusal, step.source.span) for step in failed if step.refusal]
    if refusal := lost or _what_is_missing(draft):
        unparsed.append(_unparsed(refusal, (len(text), len(text))))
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


def _unparsed(refusal: Refusal, span: Span) -> Unparsed:
    return Unparsed(reason=refusal.reason, code=refusal.code, at=refusal.span, span=span)


def _what_is_missing(draft: Draft) -> Refusal | None:
    if not draft.steps:
        return Refusal("missing_text", "the rule has no text")
    ir = draft.ir
    if not any(step.refusal for step in draft.steps) and not (ir.effects or ir.equipment):
        return Refusal("no_effect", "the rule has no effect")
    if not any(step.refusal for step in draft.steps) and _only_selects(ir):
        return Refusal("no_effect", "the rule selects something and does nothing with it")
    return None


def _only_selects(ir: RuleIR) -> bool:
    leaves = (node for node in walk(ir.effects) if isinstance(node, _LEAVES))
    first = next(leaves, None)
    return first is not None and all(isinstance(n, Select) and not n.by for n in chain([first], leaves))


def _block_meanings(draft: Draft) -> dict[Block, str]:
    whole = {s.source.block for s in draft.steps} - {s.source.block for s in draft.steps if s.refusal}
    return {
        block: meaning_of(RuleIR(**{name: getattr(draft.ir, name) for name in names}))
        for block, names in _BLOCK_FIELDS.items()
        if block in whole
    }


def _sentence(text: str, step: ParsedSentence) -> Sentence:
    stopped = step.parsed.stopped_at
    return Sentence(
        block=cast(Block | None, step.source.block),
        text=text[slice(*step.source.span)],
        span=step.source.span,
        status="unparsed" if step.refusal else "compiled",
        reason=step.refusal.reason if step.refusal else None,
        stopped_at=None if stopped is None else step.source.start + stopped,
    )

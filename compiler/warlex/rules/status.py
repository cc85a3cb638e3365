"""Gives a verified rule its status and meaning."""

from typing import cast

from warlex.model.base import Block, Status
from warlex.model.compiled import CompiledText, Sentence
from warlex.model.ir import RuleIR, Unparsed
from warlex.model.ir.base import Span, shifted
from warlex.model.refusal import Refusal
from warlex.rules.meaning import meaning_of
from warlex.rules.sentences import Draft, ParsedSentence

_BLOCK_FIELDS: dict[Block, tuple[str, ...]] = {
    "when": ("when",),
    "trigger": ("when", "targeting"),
    "target": ("targets", "targeting"),
    "effect": ("effects",),
    "restrictions": ("restrictions",),
}


def finish(text: str, draft: Draft, lost: Refusal | None) -> CompiledText:
    """`lost` says why the rule cannot be whole, whatever its sentences say."""
    failed = [step for step in draft.steps if step.refusal]
    unparsed = [_unparsed(step.refusal, step.source.span) for step in failed if step.refusal]
    if lost:
        unparsed.append(_unparsed(lost, (len(text), len(text))))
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

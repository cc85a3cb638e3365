"""Audits a draft and gives the rule its status and meaning."""

from typing import cast


from warlex.model.base import Block, Status
from warlex.model.compiled import CompiledText, Sentence
from warlex.model.ir import Node, RuleIR, Unparsed, walk
from warlex.rules.audit import homeless_word
from warlex.rules.meaning import meaning_of
from warlex.rules.steps import Draft, Step


def audit(draft: Draft) -> bool:
    """Fails the sentences that have a number or cue word with no home. True if there were none."""
    nodes = [node for node in walk(draft.ir) if isinstance(node, Node)]
    clean = True
    for step in draft.steps:
        if not step.failure and (word := homeless_word(step, nodes, draft.homes)):
            step.failure, clean = f"the audit found no typed home for ‘{word}’", False
    return clean


def finish(text: str, draft: Draft, *, incomplete: bool) -> CompiledText:
    failed = [step for step in draft.steps if step.failure]
    unparsed = [Unparsed(reason=step.failure or "", span=step.stretch.span) for step in failed]
    if incomplete or not draft.steps:
        reason = "the source has lost part of the text" if incomplete else "the rule has no text"
        unparsed.append(Unparsed(reason=reason, span=(len(text), len(text))))
    ir = draft.ir.but(unparsed=tuple(unparsed), span=(0, len(text)))
    status: Status = "unparsed" if len(failed) == len(draft.steps) else "partial" if unparsed else "compiled"
    return CompiledText.model_construct(
        text=text,
        status=status,
        meaning=meaning_of(ir) if status == "compiled" else None,
        block_meanings={},
        ir=ir,
        sentences=tuple(map(_sentence, draft.steps)),
    )


def _sentence(step: Step) -> Sentence:
    stopped = step.parsed.stopped_at
    return Sentence(
        block=cast(Block | None, step.stretch.block),
        text=step.stretch.text,
        span=step.stretch.span,
        status="unparsed" if step.failure else "compiled",
        reason=step.failure,
        stopped_at=None if stopped is None else step.stretch.start + stopped,
    )

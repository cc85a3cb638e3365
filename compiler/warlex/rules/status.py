"""Gives a verified rule its status and meaning."""

from typing import get_args

from warlex.model.base import Block, Status
from warlex.model.compiled import CompiledText, Sentence
from warlex.model.ir import Hole, RuleIR, Unparsed, walk
from warlex.model.ir.base import Span, shifted
from warlex.model.refusal import Refusal
from warlex.render.holes import what_is_lacking
from warlex.rules.meaning import meaning_of
from warlex.rules.sentences import ParsedSentence


def with_status(
    text: str, sentences: list[ParsedSentence], ir: RuleIR, missing: Refusal | None
) -> CompiledText:
    """`missing` says why the rule cannot be whole, whatever its sentences say."""
    unparsed = [
        _unparsed(sentence.refusal, sentence.source.span) for sentence in sentences if sentence.refusal
    ]
    ir = shifted(ir.but(span=(0, len(text))), 0)
    holes = [node for node in walk(ir) if isinstance(node, Hole)]
    # A hole that has a place is itself something known of the rule.
    placed = any(hole.span and hole.span[0] < hole.span[1] for hole in holes)
    nothing_compiles = len(unparsed) == len(sentences) and not placed
    told = {(each.span, each.reason) for each in unparsed}
    unparsed += [
        Unparsed(reason=what_is_lacking(hole), code="missing_text", span=hole.span)
        for hole in holes
        if (hole.span, what_is_lacking(hole)) not in told
    ]
    if missing:
        unparsed.append(_unparsed(missing, (len(text), len(text))))
    ir = ir.but(unparsed=tuple(unparsed))
    status: Status = "unparsed" if nothing_compiles else "partial" if unparsed else "compiled"
    return CompiledText.model_construct(
        text=text,
        status=status,
        meaning=meaning_of(ir.but(remarks=())) if status == "compiled" else None,
        block_meanings=_block_meanings(sentences, ir),
        ir=ir,
        sentences=tuple(_record(text, sentence) for sentence in sentences),
    )


def _unparsed(refusal: Refusal, span: Span) -> Unparsed:
    return Unparsed(reason=refusal.reason, code=refusal.code, at=refusal.span, span=span)


def _block_meanings(sentences: list[ParsedSentence], ir: RuleIR) -> dict[Block, str]:
    whole = {s.source.block for s in sentences} - {s.source.block for s in sentences if s.refusal}
    return {block: meaning_of(_part(ir, block)) for block in get_args(Block) if block in whole}


def _part(ir: RuleIR, block: Block) -> RuleIR:
    match block:
        case "when":
            return RuleIR(when=ir.when)
        case "trigger":
            return RuleIR(when=ir.when, targeting=ir.targeting)
        case "target":
            return RuleIR(targets=ir.targets, targeting=ir.targeting)
        case "effect":
            return RuleIR(effects=ir.effects)
        case "restrictions":
            return RuleIR(restrictions=ir.restrictions)


def _record(text: str, sentence: ParsedSentence) -> Sentence:
    source, stopped = sentence.source, sentence.parsed.stopped_at
    return Sentence(
        block=source.block,
        text=text[slice(*source.span)],
        span=source.span,
        status="unparsed" if sentence.refusal else "compiled",
        reason=sentence.refusal.reason if sentence.refusal else None,
        stopped_at=None if stopped is None else source.start + stopped,
    )

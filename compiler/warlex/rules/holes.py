"""Turns what the source shows to be missing into holes, and says which sentences fail for want of it."""

from collections.abc import Iterator, Sequence

from warlex.model.ir import Hole, RuleIR, walk
from warlex.model.ir.base import Span, shifted
from warlex.model.refusal import Refusal
from warlex.render.holes import what_is_lacking
from warlex.rules.sentences import ParsedSentence
from warlex.text import document
from warlex.text.document import Document

# A sentence with one of these cannot be understood without what it points to.
_POINTING = frozenset({"below", "following", "opposite", "table"})


def refuse_before_holes(source: Document, sentences: Sequence[ParsedSentence]) -> None:
    """A sentence that fails just before a hole, and points to it, fails for that reason."""
    for hole in source.holes:
        refusal = Refusal("missing_text", what_is_lacking(_node(source, hole)))
        start, end = _line_before(source, hole)
        for sentence in sentences:
            points = start <= sentence.source.start < end and hole.missing != "section"
            points = points or _announces(sentence, hole)
            points = points and any(word.text in _POINTING for word in sentence.parsed.words)
            is_cut = hole.cuts and sentence.source is hole.after
            if (is_cut and sentence.source.is_heading) or (sentence.refusal and (is_cut or points)):
                sentence.refusal = refusal


def _announces(sentence: ParsedSentence, hole: document.Hole) -> bool:
    """Whether it opens with the words of the empty heading that comes straight after it."""
    if not (hole.after and hole.after.is_heading and hole.cuts and hole.name):
        return False
    source = sentence.source
    return source.span[1] + 1 == hole.after.start and source.text.lower().startswith(hole.name)


def with_holes(ir: RuleIR, source: Document, sentences: Sequence[ParsedSentence]) -> RuleIR:
    """The rule with each hole that none of its effects holds already."""
    if not source.holes and not any(_page_references(sentences)):
        return ir
    placed = [node.span[0] for node in walk(shifted(ir, 0)) if isinstance(node, Hole) and node.span]
    holes = [
        _node(source, hole)
        for hole in source.holes
        if hole.missing == "section" or not any(at in range(*_line_before(source, hole)) for at in placed)
    ]
    return ir.but(holes=(*holes, *_page_references(sentences)))


def _page_references(sentences: Sequence[ParsedSentence]) -> Iterator[Hole]:
    for sentence in sentences:
        yield from (shifted(node, sentence.source.start) for node in sentence.holes)


def _node(source: Document, hole: document.Hole) -> Hole:
    end = len(source.text)
    return Hole(missing=hole.missing, name=hole.name, span=hole.after.span if hole.after else (end, end))


def _line_before(source: Document, hole: document.Hole) -> Span:
    if hole.after is None:
        return 0, 0
    return source.text.rfind("\n", 0, hole.after.start) + 1, hole.after.span[1]

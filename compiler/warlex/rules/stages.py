"""One rule's way through the compiler. `run_stages` is the list, and each stage has a place of its own."""

from collections.abc import Sequence
from typing import NamedTuple

from warlex.lower.equipment._names import NameFinder
from warlex.lower.language import Parse, parse_sentence
from warlex.model.base import DEFINING_KINDS, EQUIPMENT_KINDS, RuleKind
from warlex.model.ir import Limit, RuleIR
from warlex.model.names import Names
from warlex.model.refusal import Refusal, RefusalError
from warlex.parser.lexicon import Lexicon
from warlex.rules.bind.equipment import bind_equipment
from warlex.rules.bind.rule import BoundRule, bind_prose
from warlex.rules.holes import refuse_before_holes, with_holes
from warlex.rules.normalise import normalise
from warlex.rules.outline import outline
from warlex.rules.sentences import ParsedSentence, lower_sentences, refuse, sentence_at_fault
from warlex.rules.taking_turns import Staged
from warlex.rules.verify import Verdict, verify
from warlex.text.document import Document
from warlex.text.losses import Losses


class Observer:
    """Is shown what each stage gives. The last three run again after each refusal."""

    wants_passes = False

    def outlined(self, document: Document) -> None: ...
    def declared(self, lexicon: Lexicon) -> None: ...
    def parsed(self, parses: Sequence[Parse]) -> None: ...
    def lowered(self, sentences: Sequence[ParsedSentence]) -> None: ...
    def bound(self, rule: BoundRule) -> None: ...
    def normalised(self, ir: RuleIR, passes: Sequence[str]) -> None: ...
    def verified(self, verdict: Verdict) -> None: ...
    def refused(self, sentence: ParsedSentence) -> None: ...


class Compilation(NamedTuple):
    """`ir` holds the sentences that were not refused. `missing` says why it is not whole even with them."""

    lexicon: Lexicon
    sentences: list[ParsedSentence]
    ir: RuleIR
    missing: Refusal | None


def run_stages(
    text: str,
    kind: RuleKind,
    names: Names | None,
    limits: Sequence[Limit],
    incomplete: Losses,
    show: Observer,
    name: str | None = None,
) -> Staged[Compilation]:
    """It pauses after each stage. `limits` are those in the rule's name."""
    document = outline(text, kind, incomplete=incomplete)
    show.outlined(document)
    yield

    lexicon = _declare(document, kind, names, name)
    show.declared(lexicon)
    yield

    parses = _parse(document, kind, lexicon)
    show.parsed(parses)
    yield

    sentences = lower_sentences(document, parses)
    refuse_before_holes(document, sentences)
    show.lowered(sentences)
    yield

    # Each round refuses at least one more sentence, since others may have leant on it, or is the last.
    while True:
        try:
            bound = _bind(document, sentences, kind, limits, lexicon)
            show.bound(bound)
            yield

            passes: list[str] = []
            on_pass = passes.append if show.wants_passes else None
            ir = bound.ir
            if kind not in EQUIPMENT_KINDS:
                stratagem, owned = kind == "stratagem", kind not in DEFINING_KINDS
                ir = normalise(ir, bound.roles, stratagem=stratagem, owned=owned, on_pass=on_pass)
            show.normalised(ir, passes)
            yield

            verdict = verify(sentences, ir)
            show.verified(verdict)
            yield
            faults = verdict.sentences
        except RefusalError as error:
            faults = {sentence_at_fault(sentences, error.refusal): error.refusal}
        if not faults:
            ir = with_holes(ir, document, sentences)
            return Compilation(lexicon, sentences, ir, None if ir.holes else verdict.rule)
        for position, refusal in faults.items():
            refuse(sentences, position, refusal)
            show.refused(sentences[position])


def _declare(document: Document, kind: RuleKind, names: Names | None, name: str | None) -> Lexicon:
    if kind in EQUIPMENT_KINDS:
        return Lexicon(names)
    # Other rules can speak of what an army rule calls its use, so there the name stays in the IR.
    defining = kind in DEFINING_KINDS
    return Lexicon(names, document.text, defining=defining, name=None if defining else name)


def _parse(document: Document, kind: RuleKind, lexicon: Lexicon) -> list[Parse]:
    if kind in EQUIPMENT_KINDS:
        return [
            parse_sentence("equipment", f"start_{s.form}", s.text, NameFinder(lexicon, s.text))
            for s in document.sentences
        ]
    return [parse_sentence("prose", f"start_{s.form}", s.text, lexicon) for s in document.sentences]


def _bind(
    document: Document,
    sentences: list[ParsedSentence],
    kind: RuleKind,
    limits: Sequence[Limit],
    lexicon: Lexicon,
) -> BoundRule:
    if kind in EQUIPMENT_KINDS:
        return BoundRule(RuleIR(equipment=bind_equipment(sentences)), {})
    bound = bind_prose(document, sentences, kind, limits, lexicon)
    remarks = tuple(remark for sentence in sentences if not sentence.refusal for remark in sentence.remarks)
    return bound._replace(ir=bound.ir.but(remarks=remarks))

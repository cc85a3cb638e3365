"""Compiles the rules that are written as prose: abilities, stratagems, enhancements and the like."""

from warlex.model.base import RuleKind
from warlex.model.ir import Limit
from warlex.model.refusal import RefusalError
from warlex.parser.lexicon import Lexicon
from warlex.rules.bind.rule import bind_prose
from warlex.rules.normalise import normalise
from warlex.rules.sentences import Draft, ParsedSentence, parse_sentence
from warlex.text.sentences import SentenceSpan, split_sentences


def read_prose(text: str, lexicon: Lexicon, *, stratagem: bool) -> list[ParsedSentence]:
    steps: list[ParsedSentence] = []
    stretches = split_sentences(text, labelled=stratagem, outlined=not stratagem)
    choice = _alternatives(text, stretches)
    for stretch in stretches:
        if choice and choice.start <= stretch.start < choice.span[1]:
            if not steps or steps[-1].source is not choice:
                steps.append(parse_sentence("prose", "start_alternatives", choice, lexicon))
            continue
        if stretch.is_heading:
            steps.append(parse_sentence("prose", "start_heading", stretch, lexicon))
            continue
        opens = not steps or steps[-1].source.block != stretch.block
        start = {"when": "start_when", "trigger": "start_when", "target": "start_target"}.get(
            stretch.block or ""
        )
        steps.append(
            parse_sentence("prose", start if start and opens else "start_sentence", stretch, lexicon)
        )
    return steps


def _alternatives(text: str, stretches: list[SentenceSpan]) -> SentenceSpan | None:
    """The lines of a choice with no lead-in, as one stretch. They must be all of the rule's effect."""
    if "Or:" not in text:
        return None
    effect = [stretch for stretch in stretches if stretch.block in (None, "effect")]
    lines = [s for s in effect if s.starts_paragraph and not s.text.startswith("+")]
    if len(lines) > 2 and lines[1].starts_item and not lines[0].starts_item:
        # The first line says who can have the enhancement.
        lines = lines[1:] if lines[0].text.endswith((" only.", ").")) else []
    if len(lines) < 2 or not all(text.startswith("Or:", line.start) for line in lines[1:]):
        return None
    start = lines[0].start - len("- ") * lines[0].starts_item
    return SentenceSpan(text[start : effect[-1].span[1]], start, lines[0].block, starts_paragraph=True)


def draft_prose(
    steps: list[ParsedSentence], limits: tuple[Limit, ...], lexicon: Lexicon, kind: RuleKind
) -> Draft:
    """Binds the sentences that have not failed. One that cannot be bound fails, and the rest go again."""
    while True:
        try:
            bound = bind_prose(steps, kind, limits, lexicon)
            return Draft(steps, normalise(bound.ir, bound.roles, stratagem=kind == "stratagem"))
        except RefusalError as error:
            left = [step for step in steps if not step.refusal]
            at = (error.refusal.span or (-1, -1))[0]
            step = next((s for s in left if s.source.span[0] <= at < s.source.span[1]), left[-1])
            step.refusal = error.refusal

"""One rule's text to its status and IR."""

from dataclasses import dataclass
from typing import Protocol

from warlex.model.base import DEFINING_KINDS, RuleKind, Status
from warlex.model.compiled import CompiledText, NameTags, Sentence
from warlex.model.ir import Limit, RuleIR
from warlex.model.names import Names
from warlex.model.refusal import Refusal
from warlex.parser.lexicon import Lexicon, Lookups
from warlex.render import render
from warlex.rules import equipment
from warlex.rules.capitals import capitalised
from warlex.rules.names import hides_a_limit, read_name, split_name
from warlex.rules.prose import draft_prose, read_prose
from warlex.rules.sentences import Draft, ParsedSentence
from warlex.rules.status import finish
from warlex.rules.verify import Verdict, verify
from warlex.text.diagnostics import Diagnostic, UsageError
from warlex.text.normalise import normalise

__all__ = ["HasNames", "ParsedRule", "parse_rule", "split_name"]

_REFERENCE_KINDS = ("core_rule", "faq", "erratum")
# These name models and items, which stay as written even where a keyword is spelt the same.
_NAMING_KINDS = ("wargear_option", "composition", "loadout")
_PROSE_KINDS = ("ability", "damaged", "stratagem", "enhancement", *DEFINING_KINDS)


class HasNames(Protocol):
    """A snapshot or a datasheet."""

    @property
    def names(self) -> Names: ...


@dataclass(frozen=True)
class ParsedRule:
    """A compiled rule, its name without tags, and the repairs that compiling it took."""

    name: str | None
    tags: NameTags
    compiled: CompiledText
    diagnostics: tuple[Diagnostic, ...] = ()
    steps: tuple[ParsedSentence, ...] = ()
    lookups: Lookups = Lookups()  # noqa: RUF009

    @property
    def text(self) -> str:
        return self.compiled.text

    @property
    def status(self) -> Status:
        return self.compiled.status

    @property
    def meaning(self) -> str | None:
        return self.compiled.meaning

    @property
    def ir(self) -> RuleIR | None:
        return self.compiled.ir

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return self.compiled.sentences

    def render(self) -> str:
        """Canonical English, which compiles to the same meaning. A reference rule has only its text."""
        return self.text if self.ir is None else render(self.ir)


def parse_rule(
    text: str,
    kind: RuleKind = "ability",
    name: str | None = None,
    context: HasNames | Names | None = None,
    *,
    incomplete: bool = False,
) -> ParsedRule:
    """Compile one rule. `context` supplies names; `incomplete` says that part of the text is lost."""
    kinds = (*_PROSE_KINDS, *equipment.KINDS, *_REFERENCE_KINDS)
    if kind not in kinds:
        raise UsageError(f"there is no rule kind {kind!r}; the kinds are {', '.join(kinds)}")
    text = normalise(text)
    if kind in _REFERENCE_KINDS:
        return ParsedRule(name, NameTags(), CompiledText(text=text, status="reference"))
    name, tags, limit = read_name(name) if name else (name, NameTags(), ())
    names = context if context is None or isinstance(context, Names) else context.names
    if kind in equipment.KINDS:
        lexicon = Lexicon(names)
        draft, verdict = _equipment(text, kind, lexicon)
    else:
        lexicon = Lexicon(names, text, defining=kind in DEFINING_KINDS)
        draft, verdict = _prose(text, kind, lexicon, limit)
    if kind not in _NAMING_KINDS:
        text = capitalised(text, draft.steps, lexicon)
    lost = Refusal("missing_text", "the source has lost part of the text") if incomplete else verdict.rule
    if name and hides_a_limit(name):
        lost = Refusal("no_parse", "the limit in the rule’s name is not understood")
    compiled = finish(text, draft, lost)
    return ParsedRule(name, tags, compiled, _corrections(draft.steps), tuple(draft.steps), lexicon.lookups)


def _prose(text: str, kind: RuleKind, lexicon: Lexicon, limit: tuple[Limit, ...]) -> tuple[Draft, Verdict]:
    steps = read_prose(text, lexicon, stratagem=kind == "stratagem")
    while True:
        draft = draft_prose(steps, limit, lexicon, kind)
        if not (verdict := _verified(draft)).sentences:
            return draft, verdict


def _equipment(text: str, kind: RuleKind, lexicon: Lexicon) -> tuple[Draft, Verdict]:
    draft = equipment.draft_equipment(text, kind, lexicon)
    while (verdict := _verified(draft)).sentences:
        failures = {step.source.start: step.refusal for step in draft.steps if step.refusal}
        draft = equipment.draft_equipment(text, kind, lexicon, skip=failures)
        for step in draft.steps:
            step.refusal = failures.get(step.source.start, step.refusal)
    return draft, verdict


def _verified(draft: Draft) -> Verdict:
    """Verifies a draft, and refuses its sentences that are at fault."""
    verdict = verify(draft.steps, draft.ir)
    for position, refusal in verdict.sentences.items():
        draft.steps[position].refusal = refusal
    return verdict


def _corrections(steps: list[ParsedSentence]) -> tuple[Diagnostic, ...]:
    used = dict.fromkeys(correction for step in steps for correction in step.parsed.corrections)
    return tuple(
        Diagnostic(
            severity="info", code="typo_corrected", message=f"read ‘{written}’ as ‘{meant}’ ({reason})"
        )
        for written, meant, reason in used
    )

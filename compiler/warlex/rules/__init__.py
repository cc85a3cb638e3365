"""One rule's text to its status and IR."""

from dataclasses import dataclass
from typing import Protocol, get_args

from warlex.model.base import RuleKind, Status
from warlex.model.compiled import CompiledText, NameTags, Sentence
from warlex.model.ir import RuleIR
from warlex.model.names import Names
from warlex.model.refusal import Refusal
from warlex.parser.lexicon import Lookups
from warlex.render import render
from warlex.rules.capitals import capitalised
from warlex.rules.names import hides_a_limit, read_name, split_name
from warlex.rules.sentences import ParsedSentence
from warlex.rules.stages import Observer, run_stages
from warlex.rules.status import with_status
from warlex.rules.taking_turns import Staged, alone
from warlex.text.diagnostics import Diagnostic, UsageError
from warlex.text.losses import Losses
from warlex.text.normalise import normalise

__all__ = ["HasNames", "ParsedRule", "parse_rule", "split_name"]

_REFERENCE_KINDS = ("core_rule", "faq", "erratum")
# These name models and items, which stay as written even where a keyword is spelt the same.
_NAMING_KINDS = ("wargear_option", "composition", "loadout")
_KINDS = get_args(RuleKind)
_UNOBSERVED = Observer()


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
    incomplete: Losses = False,
) -> ParsedRule:
    """Compile one rule. `context` supplies names; `incomplete` says that text is lost, or where."""
    return compile_rule(text, kind, name, context, incomplete=incomplete, observer=_UNOBSERVED)


def compile_rule(
    text: str,
    kind: RuleKind,
    name: str | None,
    context: HasNames | Names | None,
    *,
    incomplete: Losses = False,
    observer: Observer,
) -> ParsedRule:
    """`parse_rule`, with an observer that is shown each stage."""
    return alone(in_stages(text, kind, name, context, incomplete, observer))


def in_stages(
    text: str,
    kind: RuleKind,
    name: str | None,
    context: HasNames | Names | None,
    incomplete: Losses,
    observer: Observer = _UNOBSERVED,
) -> Staged[ParsedRule]:
    if kind not in _KINDS:
        raise UsageError(f"there is no rule kind {kind!r}; the kinds are {', '.join(_KINDS)}")
    text = normalise(text)
    if kind in _REFERENCE_KINDS:
        return ParsedRule(name, NameTags(), CompiledText(text=text, status="reference"))
    name, tags, limits = read_name(name) if name else (name, NameTags(), ())
    names = context if context is None or isinstance(context, Names) else context.names
    lexicon, sentences, ir, missing = yield from run_stages(
        text, kind, names, limits, incomplete, observer, name
    )
    if kind not in _NAMING_KINDS:
        text = capitalised(text, sentences, lexicon)
    if name and hides_a_limit(name):
        missing = Refusal("no_parse", "the limit in the rule’s name is not understood")
    compiled = with_status(text, sentences, ir, missing)
    return ParsedRule(name, tags, compiled, _corrections(sentences), tuple(sentences), lexicon.lookups)


def _corrections(sentences: list[ParsedSentence]) -> tuple[Diagnostic, ...]:
    used = dict.fromkeys(correction for sentence in sentences for correction in sentence.parsed.corrections)
    return tuple(
        Diagnostic(
            severity="info", code="typo_corrected", message=f"read ‘{written}’ as ‘{meant}’ ({reason})"
        )
        for written, meant, reason in used
    )

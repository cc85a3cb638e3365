"""One rule's text to its status and IR."""

from dataclasses import dataclass
from typing import Protocol

from warlex.model.base import RuleKind
from warlex.model.compiled import CompiledText, NameTags, Sentence
from warlex.model.ir import RuleIR, Unparsed
from warlex.model.names import Names
from warlex.text.diagnostics import Diagnostic
from warlex.text.normalise import normalise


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
    diagnostics: tuple[Diagnostic, ...]


def split_name(name: str) -> tuple[str, NameTags]:
    """A rule's name without its tags, and the tags."""
    return name, NameTags()


def parse_rule(
    text: str,
    kind: RuleKind = "ability",
    name: str | None = None,
    context: HasNames | Names | None = None,
    *,
    incomplete: bool = False,
) -> ParsedRule:
    """Compile one rule. `context` supplies names; `incomplete` says that part of the text is lost."""
    text = normalise(text)
    if kind in ("core_rule", "faq", "erratum"):
        return ParsedRule(name, NameTags(), CompiledText(text=text, status="reference"), ())
    span, reason = (0, len(text)), "no grammar rule fits"
    compiled = CompiledText(
        text=text,
        status="unparsed",
        ir=RuleIR(effects=(Unparsed(reason=reason, span=span),)),
        sentences=(Sentence(block=None, text=text, span=span, status="unparsed", reason=reason),),
    )
    return ParsedRule(name, NameTags(), compiled, ())

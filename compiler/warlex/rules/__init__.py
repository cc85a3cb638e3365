"""One rule's text to its status and IR."""

from dataclasses import dataclass
from typing import Protocol

from warlex.model.base import RuleKind
from warlex.model.compiled import CompiledText, NameTags
from warlex.model.names import Names
from warlex.parser.lexicon import Lexicon
from warlex.rules.equipment import draft_equipment
from warlex.rules.finish import audit, finish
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
    names = context if context is None or isinstance(context, Names) else context.names
    draft = draft_equipment(text, kind, Lexicon(names))
    audit(draft)
    return ParsedRule(name, NameTags(), finish(text, draft, incomplete=incomplete), ())

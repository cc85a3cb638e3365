"""All that linking and storing ask of a rule's IR. It is noted once, and cached with the rule."""

from warlex.link.items import item_names
from warlex.link.terms.definitions import NamedText
from warlex.link.terms.of_text import WITHOUT_TERMS, mentioned_in
from warlex.model.base import RuleKind
from warlex.model.compiled import CompiledText
from warlex.model.ir.effect_rows import effect_cells


def take_notes(compiled: CompiledText, kind: RuleKind, name: str | None) -> None:
    item_names(compiled.ir)
    effect_cells(compiled.ir)
    if kind not in WITHOUT_TERMS:
        mentioned_in(NamedText(compiled, kind, name))

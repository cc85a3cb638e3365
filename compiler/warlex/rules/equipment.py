"""Compiles wargear options, unit composition, loadouts, leader text and transport text."""

from warlex.lower.language import Parsed
from warlex.model.base import RuleKind
from warlex.model.ir import RuleIR
from warlex.parser.lexicon import Lexicon
from warlex.rules.steps import Draft, Step
from warlex.text.sentences import split_sentences

KINDS: tuple[RuleKind, ...] = ("wargear_option", "composition", "loadout", "leader", "transport")


def draft_equipment(text: str, kind: RuleKind, lexicon: Lexicon) -> Draft:
    steps = [Step(stretch, Parsed([]), "no grammar rule fits") for stretch in split_sentences(text)]
    return Draft(steps, RuleIR(), {})

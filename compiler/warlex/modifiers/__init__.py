"""Every rule's effects on attacks and characteristics, as flat rows over a closed list of facts."""

from warlex.modifiers.conditions import Condition, Every, Fact, Gap, Negation, Some
from warlex.modifiers.records import modifiers_of, snapshot_modifiers
from warlex.modifiers.relevance import is_attack_related
from warlex.modifiers.rows import Choice, Modifier, Omission, RuleModifiers

__all__ = [
    "Choice",
    "Condition",
    "Every",
    "Fact",
    "Gap",
    "Modifier",
    "Negation",
    "Omission",
    "RuleModifiers",
    "Some",
    "is_attack_related",
    "modifiers_of",
    "snapshot_modifiers",
]

"""Telling when two rulebooks put a rule in other words, and nothing shows that it plays differently."""

import re

from warlex.diff.clauses import NEGATION
from warlex.diff.passages import Edit, join_pieces
from warlex.diff.rulebook import figures, stems
from warlex.diff.synonyms import plainly

# The words on which a rule's effect turns. A restatement has the same ones.
_TERMS = stems(
    "hit wound save mortal critical unmodified modifier damage strength toughness leadership control armour "
    "penetration ballistic skill bs ws ap oc invulnerable cover visible half twice range within wholly "
    "ranged melee move normal advance charge fall stationary shoot fight pile consolidate engaged embark "
    "disembark reserves deployment battlefield terrain objective shock destroyed friendly enemy attached "
    "character monster vehicle infantry aircraft titanic phase turn round battle start end before after "
    "first once only must instead including subtract worsen improve reduce halve ignore re less fewer "
    "lowest highest automatically fail succeeds two three four five six"
)
_LETTERS = {"D": "Damage", "S": "Strength", "T": "Toughness", "M": "Move", "Ld": "Leadership"}
_ABBREVIATION = re.compile(rf"\b(?:{'|'.join(_LETTERS)})(?= characteristic)")
_PERMISSION = re.compile(r"\b(?:can|may)\b")
_NUMBER = re.compile(r"\b\d+\b")
# Cross-references, and where in its name an ability prints a value.
_REFERENCE = re.compile(r"\([\d.& ]+\)|\b(?:before|after) the word\b")
_LONGEST = 2


def is_restatement(edit: Edit) -> bool:
    """Whether a sentence or two have the same figures, negations, permissions and terms on both sides."""
    if not 0 < len(edit.old) == len(edit.new) <= _LONGEST:
        return False
    return _substance(join_pieces(edit.old)) == _substance(join_pieces(edit.new))


def _substance(text: str) -> tuple[object, ...]:
    text = _ABBREVIATION.sub(lambda found: _LETTERS[found[0]], _REFERENCE.sub("", plainly(text)))
    counts = [len(pattern.findall(text)) for pattern in (NEGATION, _PERMISSION)]
    return figures(text), _NUMBER.findall(text), counts, stems(text) & _TERMS

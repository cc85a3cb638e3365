"""Phrases that say the same, so that a sentence can be known as reworded whether or not it compiled."""

import re
from functools import lru_cache

from warlex.diff.passages import Edit, join_pieces
from warlex.diff.words import letters

_UNIT = r"(?:[A-Z][A-Z’/-]+ )*(?:unit|model)s?"
_KEPT = re.compile(r'\d"|•|\. ')
_ANY = r"(?:one or more|any)"

# Each pattern, in order, with the one way in which all that it matches is said.
_SYNONYMS = (
    # Where something is printed
    (r"\bas described (?:here|above|below|in Army Rules)\b", "as described"),
    (r" from those listed in the [\w’ -]+ Detachment rule\b", ""),
    (r"(?<=Enhancements) (?:shown below|in this [Dd]etachment)\b", ""),
    # Words
    (r"\b(?:[Ee]ach time|[Ww]henever)\b", "when"),
    (r"\busage\b", "use"),
    (r"\b(?:that|which) (?:was|were) (?=hit\b)", ""),
    (r" if you wish\b", ""),
    (r"\bobjective marker(?=s?\b)", "objective"),
    (r"\b([Bb]attle-shock|[Ll]eadership) test(?=s?\b)", r"\1 roll"),
    (r"\bhorizontally away from\b", "horizontally from"),
    (r"\breanimates\b(?= [^,.]*\bwounds?\b)", "heals"),
    (r"\bthe enemy unit you selected\b[^,.]* for the ([\w’ -]+) ability\b", r"your \1 target"),
    # Units and models
    (r"\b(attacking|enemy) model’s unit\b", r"\1 unit"),
    (r"\bthis model’s unit\b", "this unit"),
    (r"\bmodels in (?=th\w+ unit cannot be targeted\b)", ""),
    (r"(\bthis model is leading a unit, (?:(?!\bunit)[^.])*)that unit\b", r"\1this unit"),
    (rf"\bnot within Engagement Range of {_ANY} enemy (?:units|models)\b", "unengaged"),
    (rf"\bwithin Engagement Range of {_ANY} enemy (?:units|models)\b", "engaged"),
    (rf"(?<![\w’/-])(?<![Ff]riendly )({_UNIT}) from your army\b", r"friendly \1"),
    (rf'\b({_UNIT}) (is within \d+") (\(excluding [^()]+\))', r"\1 \3 \2"),
    (r'\b(not within \d+" of [^,.]+,? or) not within\b', r"\1"),
    (r"\b(if (this unit|this model) [^,.]+), if \2\b", r"\1, and"),
    # Attacks and weapons
    (r"\battack is made (?:that targets|against)\b", "attack targets"),
    (
        r"\battack is made with ([^,.]+), if a [Cc]ritical (\w+) is rolled\b",
        r"attack made with \1 scores a critical \2",
    ),
    (r"\bresults in (?=a (?:[Cc]ritical|number of additional hits)\b)", "scores "),
    (r"\bif the bearer made a (?=[Cc]harge move\b)", "if the attacking unit made a "),
    (r"\bthat attack’s (?=(?:[Hh]it|[Ww]ound) roll\b)", "the "),
    (r"\bweapons (models in \w+ unit) are equipped with\b", r"weapons equipped by \1"),
    (r"\bmust target only (?=th)", "must target "),
    (r"(?<=fully visible to )every model in (?=the attacking unit\b)", ""),
    (r"\bis selected to shoot, after resolving its attacks\b", "has shot"),
    (r"\b(?:after|when) (?=th\w+ (?:unit|model) has shot\b)", "when "),
    (
        r"(\b(this \w+) has shot, [^.]*\bhit by one or more) attacks made by \2 this phase\b",
        r"\1 of those attacks",
    ),
    (r"(?<=the target of one or more of )that enemy unit’s\b", "the attacking unit’s"),
    (r"(\bwhen th\w+ (?:unit|model)) fights?(?=,)", r"\1 is selected to fight"),
    # Moves and orders
    (r"(?<=as having made a Normal move) th(?:is|at) phase\b", ""),
    (r"(?<=cannot declare a charge )(?:in the same|that) turn\b", "this turn"),
    (r", but can otherwise act normally(?: in the remainder of the turn)?\b", ""),
    (r'(\b[Nn]ormal move of up to [\w+]+") as if it were your Movement phase\b', r"\1"),
    (r"(?<=can issue )up to (?=\w+ Orders?\b)", ""),
    (r"\bany of those units can be placed into\b", "you can set those units up in"),
    # Stratagems
    (r"\btarget (that \w+) with this [Ss]tratagem\b", r"use this Stratagem on \1"),
    (r"(?<=^)That (?=friendly [^.]+ that has not been selected\b)", "One "),
)
_PATTERNS = [(re.compile(pattern), replacement) for pattern, replacement in _SYNONYMS]


def is_rephrasing(edit: Edit, *, ability: str | None = None) -> bool:
    """Whether the two sides of an edit differ only in phrases that say the same.

    In the rule of a weapon `ability`, "such a weapon" is one that has it.
    """
    texts = [join_pieces(edit.old), join_pieces(edit.new)]
    if ability:
        texts = [re.sub(rf"\ban? \[{re.escape(ability.upper())}\]", "such a", text) for text in texts]
    return could_be_rephrased(*texts) and letters(plainly(texts[0])) == letters(plainly(texts[1]))


def could_be_rephrased(old: str, new: str) -> bool:
    """A quick test. No synonym touches a distance, a list or the end of a sentence."""
    return bool(old and new) and _KEPT.findall(old) == _KEPT.findall(new)


@lru_cache(maxsize=1 << 12)
def plainly(text: str) -> str:
    """A text with each synonym in its one spelling."""
    for pattern, replacement in _PATTERNS:
        text = pattern.sub(replacement, text)
    return text

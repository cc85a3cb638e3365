"""Checks that each number is written in the form of what it measures: a Toughness is never 4+ or 4"."""

from collections.abc import Iterator
from typing import Any

from warlex.model.ir import (
    Benefit,
    Characteristic,
    Compare,
    Heal,
    ModifyCharacteristic,
    ModifyRoll,
    MortalWounds,
    SetRoll,
    walk,
)
from warlex.model.values import Dice
from warlex.parser.words import Word
from warlex.rules.sentences import ParsedSentence

_INCHES, _NEEDED = '"', "+"
_DISTANCES = frozenset({"move", "range", "detection_range", "height", "advance", "charge"})
_ROLLED = frozenset({"save", "leadership", "ballistic_skill", "weapon_skill"})


def ill_typed(step: ParsedSentence) -> str | None:
    """Why a value of the sentence does not suit its place, if one does not."""
    words = step.parsed.words
    if not any(word.text in (_INCHES, _NEEDED, "-") for word in words):
        return None
    for node in walk(step.reading):
        if isinstance(node, Benefit) and node.value is not None and not 2 <= node.value <= 6:
            return "no saving throw needs that result"
        if _is_negative(node):
            return "that value cannot be below zero"
        amount, allowed = _value_of(node)
        if isinstance(amount, int | Dice) and (span := getattr(node, "span", None)):
            marks = set(_marks([word for word in words if span[0] <= word.start < span[1]], amount))
            if marks and not marks & {None, *allowed}:
                return f"that value cannot be written with {min(map(str, marks))}"
    return None


def _is_negative(node: Any) -> bool:
    amount = getattr(node, "amount", None)
    below = isinstance(amount, int) and amount < 0
    return below and not (
        getattr(node, "characteristic", "") == "armour_penetration" and node.operation == "set"
    )


def _value_of(node: Any) -> tuple[Any, str]:
    """A node's amount, and the marks that can follow it."""
    if isinstance(node, ModifyCharacteristic):
        needed = node.characteristic in _ROLLED and node.operation == "set"
        return node.amount, _INCHES * (node.characteristic in _DISTANCES) + _NEEDED * needed
    if isinstance(node, ModifyRoll):
        return node.amount, _INCHES * _DISTANCES.issuperset(node.roll.types)
    if isinstance(node, Compare) and isinstance(node.left, Characteristic):
        # "A Wounds characteristic of 16+" is 16 or more.
        return node.right, _NEEDED + _INCHES * (node.left.characteristic in _DISTANCES)
    if isinstance(node, SetRoll):
        return node.value, ""
    return (node.amount if isinstance(node, MortalWounds | Heal) else None), ""


def _marks(words: list[Word], amount: int | Dice) -> Iterator[str | None]:
    """What follows each place where the amount could be written."""
    texts = [word.text for word in words] + ["", ""]
    ending = str(abs(amount)) if isinstance(amount, int) else str(amount).lower().rpartition("+")[2]
    for at, text in enumerate(texts[:-2]):
        if text == ending:
            marked = texts[at + 1] in (_INCHES, _NEEDED) and not texts[at + 2].isdecimal()
            yield texts[at + 1] if marked else None

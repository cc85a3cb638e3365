"""Checks that each number of a sentence is in a node that spans it, and that its unit suits that node."""

from collections.abc import Iterator, Sequence

from warlex.model.ir import (
    Ability,
    Action,
    Benefit,
    Characteristic,
    Compare,
    Count,
    DicePattern,
    Distance,
    ForEach,
    Group,
    Half,
    Limit,
    LimitAct,
    Lookup,
    LookupRow,
    ModifyCharacteristic,
    ModifyRoll,
    OnResult,
    Option,
    Resource,
    Roll,
    Selector,
    SetRoll,
    Sum,
    Within,
)
from warlex.model.ir.armies import RangeLimit, UseMajority
from warlex.model.ir.vocabulary import CharacteristicName
from warlex.model.refusal import Refusal, word_lost
from warlex.parser.tokens import NUMBER_WORDS
from warlex.parser.words import Word, word_texts
from warlex.rules.sentences import ParsedSentence
from warlex.rules.verify.tree import Tree, Visit

_INCHES, _OR_MORE, _CP = '"', "+", "cp"
_UNIT_NAMES = {_INCHES: "in inches", _OR_MORE: "with a plus sign", _CP: "in CP"}
_LENGTHS = frozenset({"move", "range", "detection_range", "height", "maximum_distance"})
_ROLLED_AGAINST = frozenset({"save", "leadership", "ballistic_skill", "weapon_skill"})
_ROLLS_OF_A_LENGTH = frozenset({"advance", "charge", "distance"})


def numbers_are_kept(sentence: ParsedSentence, tree: Tree) -> Iterator[Refusal]:
    words = sentence.parsed.words
    for at, word in enumerate(words):
        if word.text not in NUMBER_WORDS and not word.text[-1].isdigit():
            continue
        number, after = _number(word.text), [later.text for later in words[at + 1 : at + 3]]
        is_label = at > 0 and words[at - 1].text == "#"
        if (
            number is None
            or is_label
            or (number == 1 and (after == ["or", "more"] or _is_one_or_more(sentence, word, tree)))
            or sentence.is_remark(word)
        ):
            continue
        span, unit = sentence.span_of(word, word), _unit(after)
        holders = [visit for visit in tree.over(span[0]) if _holds(visit, number, word)]
        if not holders:
            yield word_lost(word.written, span)
        elif unit and not any(unit in _units_of(visit) for visit in holders):
            yield Refusal(
                "invalid_value", f"‘{word.written}’ cannot be written {_UNIT_NAMES[unit]} here", span
            )


def _is_one_or_more(sentence: ParsedSentence, word: Word, tree: Tree) -> bool:
    """Whether it is the 1 of "1+ models"."""
    start = sentence.span_of(word, word)[0]
    phrases = (visit.node for visit in tree.over(start) if visit.node.span and visit.node.span[0] == start)
    return sentence.source.text[word.end :].startswith("+") and any(
        isinstance(node, Selector) for node in phrases
    )


def _number(text: str) -> int | str | None:
    """A whole number, or dice as text. "One" is as often an article as a count, so it is neither."""
    if text.isdecimal():
        return int(text)
    if text[-1].isdigit():
        return text.removeprefix("1") if text.startswith("1d") else text
    return NUMBER_WORDS[text] if text != "one" else None


def _unit(after: Sequence[str]) -> str | None:
    """The unit among the two words after a number. The plus of D6+3 is none."""
    if not after or after[0] not in _UNIT_NAMES:
        return None
    return None if after[0] == _OR_MORE and after[-1].isdecimal() else after[0]


def _holds(visit: Visit, number: int | str, word: Word) -> bool:
    if isinstance(visit.node, UseMajority):
        # A tie is between two or more.
        return number == 2 and visit.node.ties is not None
    if isinstance(visit.node, LimitAct) and number == visit.node.limit.times + 1:
        # It "cannot cause two tests" if it causes at most one.
        return isinstance(visit.node.action, Action) and visit.node.action.verb == "cause"
    if isinstance(visit.node, Selector) and isinstance(visit.node.count, Count) and number == 1:
        # "1 model for each" of some things is as many models as there are of those.
        return True
    if isinstance(visit.node, Group) and len(visit.node.members) == number:
        return True
    return any(
        value == number or (isinstance(value, str) and word.text in word_texts(value))
        for value in visit.values()
    )


def _units_of(visit: Visit) -> set[str]:
    """The units that a node's numbers can be written with. Any number can also stand bare."""
    match visit.node:
        case Within() | Distance() | RangeLimit():
            return {_INCHES}
        case DicePattern() | OnResult() | Roll() | Benefit() | Selector():
            return {_OR_MORE}
        case Ability():
            # The grammar fixes the unit of each ability's value.
            return {_INCHES, _OR_MORE}
        case Option() | Resource(resource="cp") | Limit() | ForEach():
            return {_CP}
        case ModifyRoll(roll=roll) | SetRoll(roll=roll):
            return {_INCHES} if _ROLLS_OF_A_LENGTH.issuperset(roll.types) else set()
        case ModifyCharacteristic(characteristic=name, minimum=int()) if name in _ROLLED_AGAINST:
            return {_OR_MORE}
        case ModifyCharacteristic(characteristic=name, operation=operation):
            return _units_of_characteristic(name) - (set() if operation == "set" else {_OR_MORE})
        case Compare(left=Characteristic(characteristic=name)):
            # "A Wounds characteristic of 16+" is 16 or more.
            return _units_of_characteristic(name) | {_OR_MORE}
        case Compare():
            return {_OR_MORE}
        case Half() | Sum() | Lookup() | LookupRow() if visit.parent:
            return _units_of(visit.parent)
    return set()


def _units_of_characteristic(name: CharacteristicName) -> set[str]:
    if name in _LENGTHS:
        return {_INCHES}
    if name in _ROLLED_AGAINST:
        return {_OR_MORE}
    return {_CP} if name == "cp_cost" else set()

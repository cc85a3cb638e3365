"""What the checks of a sentence's words share."""

from collections.abc import Iterator

from warlex.model.ir import Node
from warlex.model.ir.base import Span
from warlex.model.values import CoreAbility, Dice, TargetKeywords, WeaponAbility
from warlex.parser.words import Word
from warlex.rules.sentences import ParsedSentence
from warlex.rules.verify.tree import Visit


def span_of(sentence: ParsedSentence, first: Word, last: Word | None = None) -> Span:
    """Where some of a sentence's words are in the rule's text."""
    return sentence.source.start + first.start, sentence.source.start + (last or first).end


def values_of(visit: Visit) -> Iterator[int | str]:
    """The numbers, dice and names that a node holds itself, rather than in the nodes under it."""
    for value in (visit.node.DEFAULTS | dict(visit.fields)).values():
        if value is not None:
            yield from _plain_values(value)


def _plain_values(value: object) -> Iterator[int | str]:
    match value:
        case bool() | Node() | None:
            return
        case int():
            yield abs(value)
        case str():
            yield value
        case tuple():
            for part in value:
                yield from _plain_values(part)
        case Dice(count=count, sides=sides, bonus=bonus):
            yield from (f"{count}d{sides}", f"d{sides}", count, abs(bonus))
        case WeaponAbility():
            yield from _plain_values((value.name, value.value, value.against))
        case CoreAbility():
            yield from _plain_values((value.name, value.value))
        case TargetKeywords():
            yield from value.keywords

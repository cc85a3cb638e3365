"""Lowers definitions.lark."""

from warlex.lower.forest import require
from warlex.lower.prose._shared import Effects, Passages
from warlex.lower.prose.descriptions import unwounded, within
from warlex.lower.syntax import (
    Compare,
    DetachmentFrom,
    Group,
    Involving,
    Roll,
    Sentence,
    SetDice,
    Thing,
    Within,
    noun_in,
)
from warlex.model.ir.vocabulary import RollName
from warlex.model.values import Dice


def and_list(sentence: Sentence, passages: Passages) -> Sentence:
    *earlier, last = sentence
    require(last.effects and not last.items, "‘and:’ must follow an effect")
    require(not (last.closers or last.inner), "ambiguous: the words before the list may or may not cover it")
    return (*earlier, last.but(items=passages))


def before_its_effects(rule: Thing) -> Involving:
    require(noun_in(rule) in ("instance", "ability", "stratagem"), "only a rule has effects to resolve")
    return Involving(preposition="before", thing=rule)


def within_of_both(wholly: bool | None, reach: Within, first: Thing, second: Thing) -> Within:
    return within(wholly, reach, Group(conjunction="and", members=(first, second)))


def own_roll(types: tuple[RollName, ...]) -> Roll:
    return Roll(types=types, own=True)


def set_dice(roll: Roll, dice: Dice, usual: Dice | None) -> Effects:
    require(not roll.types and roll.lowest is None, "only ‘that roll’ or ‘that test’ can be given other dice")
    return (SetDice(roll=roll, dice=dice, instead_of=usual),)


def detachment_from(codex: str) -> DetachmentFrom:
    return DetachmentFrom(codex=codex)


def wounded() -> Compare:
    return unwounded().but(comparison="less_than")

"""Lowers orders.lark."""

from typing import Any

from warlex.lower.forest import amend, require
from warlex.lower.prose._shared import YOU, Bounds, Effects, of_a_roll, plain_rolls
from warlex.lower.prose.predicates import is_thing
from warlex.lower.syntax import (
    Act,
    Action,
    Anaphor,
    Characteristic,
    Group,
    IgnoreModifiers,
    Manner,
    ModifyCharacteristic,
    ModifyRoll,
    Phrase,
    Ref,
    Relation,
    Reroll,
    Roll,
    RollDice,
    Select,
    SetRoll,
    SetState,
    ShiftRound,
    members_of,
    pointer_to,
)
from warlex.model.ir.vocabulary import LOWER_IS_BETTER
from warlex.model.values import Dice
from warlex.parser.words import Word


def change_to(
    operation: Any, amount: Any, changed: tuple[Any, ...], bounds: Bounds | None, *, words: list[Word]
) -> Effects:
    """ "To the Hit roll or the Wound roll" is a choice of one, which no node holds."""
    said = [word.text for word in words]
    ors = [at for at, text in enumerate(said) if text == "or"]
    choice = any(said[at - 1] == "roll" or said[at + 2 : at + 3] == ["characteristic"] for at in ors)
    require(
        not choice or not (len(changed) > 1 or len(getattr(changed[0], "types", ())) > 1), "that is a choice"
    )
    return change(operation, amount, changed, bounds)


def change(operation: Any, amount: Any, changed: tuple[Any, ...], bounds: Bounds | None) -> Effects:
    require(len(changed) < 2 or not isinstance(amount, Dice), "one roll would give several changes")
    return tuple(_changed(part, operation, amount, bounds or {}) for part in changed)


def _changed(part: Any, operation: Any, amount: Any, bounds: Bounds) -> Any:
    higher: Any = {"improve": "add", "worsen": "subtract"}.get(operation, operation)
    if not isinstance(part, Characteristic):
        require(isinstance(part, Roll) and "minimum" not in bounds, "no such change")
        require(higher in ("add", "subtract", "halve"), "no such change")
        return ModifyRoll(
            roll=part, operation=higher, amount=amount, maximum=of_a_roll(bounds).get("maximum")
        )
    require(part.characteristic != "any", "that names no characteristic")
    return ModifyCharacteristic(
        subject=part.subject or pointer_to("attack"),
        characteristic=part.characteristic,
        operation=operation if part.characteristic in LOWER_IS_BETTER else higher,
        amount=amount,
        minimum=bounds.get("minimum"),
        maximum=bounds.get("maximum"),
        most_added=bounds.get("most_added"),
    )


def signed_change(operation: Any, amount: Any, rolls: tuple[Roll, ...], *, words: list[Word]) -> Effects:
    """A bare "+1 to that roll" is an order. "+1 to hit rolls" is something that a subject has."""
    at, preposition = next((at, word.text) for at, word in enumerate(words) if word.text in ("to", "from"))
    require(words[at + 1].text in ("the", "that", "those"), "nothing has that bonus")
    require(preposition == "to" or operation == "subtract", "nothing is added from a roll")
    return change(operation, amount, rolls, None)


def change_result(amount: int, *, words: list[Word]) -> Effects:
    return change("add" if words[0].text == "adding" else "subtract", amount, (Roll(types=()),), None)


def change_by(operation: Any, changed: tuple[Any, ...], amount: Any, bounds: Bounds | None) -> Effects:
    """AP is written below zero, so to reduce it is to worsen it."""
    of_ap = {"add": "improve", "subtract": "worsen"}.get(operation, operation)
    return tuple(
        _changed(part, of_ap if _is_ap(part) else operation, amount, bounds or {}) for part in changed
    )


def _is_ap(part: Any) -> bool:
    return isinstance(part, Characteristic) and part.characteristic == "armour_penetration"


def scale(operation: Any, changed: tuple[Any, ...], bounds: Bounds | None) -> Effects:
    return change(operation, None, changed, bounds)


def set_characteristics(changed: tuple[Any, ...], amount: Any) -> Effects:
    return change("set", amount, changed, None)


def set_rolls(rolls: tuple[Roll, ...], unmodified: bool | None, value: Any) -> Effects:
    return tuple(SetRoll(roll=roll, value=value, unmodified=bool(unmodified)) for roll in plain_rolls(rolls))


def set_result(value: Any) -> Effects:
    return set_rolls((Roll(types=()),), None, value)


def reroll(rolls: tuple[Roll, ...], *, words: list[Word]) -> Effects:
    """ "The Hit roll or the Wound roll" is one of them; "Hit or Wound rolls" is all."""
    singular = not any(word.text in ("rolls", "tests", "throws") for word in words)
    choice = singular and any(word.text == "or" for word in words)
    return tuple(
        Reroll(roll=roll.but(count=roll.count or 1) if choice and len(roll.types) > 1 else roll)
        for roll in plain_rolls(rolls)
    )


def reroll_one(roll: Roll) -> Effects:
    require(roll.count, "that selects no roll")
    return (Reroll(roll=roll),)


def select(thing: Any) -> Effects:
    return (Select(selected=thing),)


def roll_dice(rolled: RollDice, per: tuple[Any, int] | None, maximum: int | None) -> Effects:
    things, every = per or (None, 1)
    return (amend(rolled, per=things, every=every, maximum=maximum),)


def psychic_roll(rolled: RollDice) -> Effects:
    return (amend(rolled, psychic=True),)


def dice_times(dice: Dice, number: Any = 1) -> RollDice:
    return RollDice(dice=dice, number=number)


def times_dice(number: Any, dice: Dice) -> RollDice:
    return RollDice(dice=dice, number=number)


def for_every(things: Any) -> tuple[Any, int]:
    return things, 1


def for_every_so_many(every: int, things: Any) -> tuple[Any, int]:
    return things, every


def counted_nominal(nominal: Phrase, label: int | None) -> Phrase:
    return amend(nominal, quantifier="all", label=label)


def both_changed(first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
    """In "the Strength characteristic and the Damage characteristic of it", both are its."""
    if isinstance(first[0], Characteristic) and isinstance(second[0], Characteristic):
        first = tuple(part if part.subject else part.but(subject=second[0].subject) for part in first)
    return first + second


def at_lowest(minimum: int) -> Bounds:
    return {"minimum": minimum}


def at_highest(maximum: int) -> Bounds:
    return {"maximum": maximum}


def adding_at_most(most: int) -> Bounds:
    return {"most_added": most}


def ignore_modifiers(changed: tuple[Any, ...], *, words: list[Word]) -> Effects:
    return ignore_more((IgnoreModifiers(selective=any(word.text == "or" for word in words[:6])),), changed)


def ignore_more(ignored: Effects, changed: tuple[Any, ...]) -> Effects:
    (before,) = ignored
    parts = [part for found in changed for part in (members_of(found))]
    rolls = tuple(part for part in parts if isinstance(part, Roll))
    others = tuple(part for part in parts if isinstance(part, Characteristic))
    return (amend(before, rolls=before.rolls + rolls, characteristics=before.characteristics + others),)


def ignore_listed(*lists: tuple[Any, ...], words: list[Word]) -> Effects:
    return ignore_modifiers(tuple(part for changed in lists for part in changed), words=words)


def treat(subject: Any, state: Any) -> Effects:
    return (SetState(subject=subject, state=state, treated=True),)


def reroll_one_or_all(roll: Roll, whole: tuple[Any, ...]) -> Effects:
    in_full = Action(verb="reroll", object=Roll(types=whole), details=(Manner(manner="in_full"),))
    return *reroll_one(amend(roll, excluding=whole)), Act(subject=YOU, modality="only", action=in_full)


def ignore_penalty(roll: Roll, cause: Any) -> Effects:
    return (IgnoreModifiers(rolls=(roll,), cause=cause),)


def shift_round(amount: int) -> Effects:
    return (ShiftRound(amount=amount),)


def select_as(thing: Any, role: Any, *, words: list[Word]) -> Effects:
    chosen: Any = Anaphor(pointer="that", noun=getattr(thing, "noun", None), selected=True)
    return Select(selected=thing), SetState(
        subject=chosen, state=is_thing(role, words=[w for w in words if w.start >= role.span[0]])
    )


def roll_for_these(rolled: RollDice, things: Any, *, words: list[Word]) -> Effects:
    first = members_of(things)[0]
    require(not isinstance(first, Phrase) or first.quantifier == "the", "that is a roll for each")
    return roll_dice(rolled, (things, 1), None)


def also_rolled_for(first: Any, rolled: RollDice, second: Any) -> Group:
    require(rolled == RollDice(dice=Dice(sides=6)), "those rolls differ")
    return Group(conjunction="and", members=(first, second))


def each_among(things: Any) -> Any:
    if isinstance(things, Group):
        return things
    require(getattr(things, "plural", isinstance(things, Ref)), "‘each of’ needs several things")
    return Phrase(noun=things.noun, quantifier="all", filters=(Relation(relation="among", object=things),))

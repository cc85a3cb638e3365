"""Lowers rolls.lark."""

from typing import Any

from warlex.lower.forest import amend, nearest, require
from warlex.lower.syntax import (
    Anaphor,
    BattleRound,
    Characteristic,
    Count,
    Group,
    Half,
    Named,
    Phrase,
    Relation,
    Resource,
    Roll,
    Spent,
    Sum,
    pointer_to,
)
from warlex.model.ir.vocabulary import OF_WEAPONS
from warlex.model.values import Dice
from warlex.parser.words import Word

Results = tuple[int, int | None]


def roll_list(*rolls: Roll) -> tuple[Roll, ...]:
    """In "Advance rolls and Charge rolls made for it", both are made for it."""
    shared: list[Roll] = []
    for roll in reversed(rolls):
        shared.append(roll.but(subject=shared[-1].subject) if shared and not roll.subject else roll)
    return tuple(reversed(shared))


def roll_choice(*rolls: Roll) -> tuple[Roll, ...]:
    """Rolls that differ only in type are one roll of any of those types."""
    merged: list[Roll] = []
    for roll in roll_list(*rolls):
        if merged and merged[-1].but(types=()) == roll.but(types=()):
            merged[-1] = amend(roll, types=merged[-1].types + roll.types)
        else:
            merged.append(roll)
    return tuple(merged) if len(merged) == 1 else (Group(conjunction="or", members=tuple(merged)),)  # type: ignore[return-value]


def as_thing(rolls: tuple[Roll, ...]) -> Any:
    return rolls[0] if len(rolls) == 1 else Group(conjunction="and", members=rolls)


@nearest
def roll_for(roll: Roll, subject: Any) -> Roll:
    require(roll.subject is None, "the roll is already someone’s")
    each = (
        isinstance(subject, Phrase)
        and subject.quantifier == "all"
        and not subject.plural
        and not subject.bare
    )
    require(not each or subject.braced, "that counts the modifier once for each")
    require(subject.kind != "named" or subject.noun == "target", "no roll is made for that")
    return amend(roll, subject=subject)


def roll_against(roll: Roll, target: Any) -> Roll:
    if getattr(target, "noun", None) == "attack":
        return roll_for(roll, target)
    require(set(roll.types) <= {"hit", "wound", "damage"} and not roll.a_test, "that roll has no target")
    aimed = Relation(relation="targeting", object=target)
    return roll_for(roll, Phrase(noun="attack", quantifier="all", filters=(aimed,), plural=True))


def roll_excluding(roll: Roll, types: tuple[Any, ...]) -> Roll:
    return amend(roll, excluding=types)


def a_roll(
    count: tuple[()] | int | None, unmodified: bool | None, types: Any, results: Results | None
) -> Roll:
    lowest, highest = results or (None, None)
    return Roll(types=types, count=count or None, lowest=lowest, highest=highest, unmodified=bool(unmodified))


def successful_roll(unmodified: bool | None, types: Any, results: Results | None) -> Roll:
    return a_roll(None, unmodified, types, results).but(successful=True)


def roll_of(owner: Any, types: tuple[Any, ...]) -> Roll:
    return Roll(types=types, subject=owner)


def that_roll(unmodified: bool | None = None, results: Results | None = None) -> Roll:
    """Binding fills in the type."""
    return a_roll(None, unmodified, (), results)


def one_of_those_rolls() -> Roll:
    return Roll(types=(), count=1)


def any_roll() -> Roll:
    return Roll(types=("any",))


def nothing() -> tuple[()]:
    return ()


def result_of(lowest: int, highest: int | None = None) -> Results:
    require(highest is None or lowest <= highest, "the range runs backwards")
    return lowest, highest or lowest


def two_results(lowest: int, highest: int) -> Results:
    require(highest == lowest + 1, "those results are no range")
    return lowest, highest


def result_from(lowest: int) -> Results:
    return lowest, None


def kinds(name: str) -> tuple[str]:
    return (name,)


def characteristics_of(names: tuple[Any, ...], subject: Any) -> tuple[Characteristic, ...]:
    return tuple(Characteristic(characteristic=name, subject=subject) for name in names)


def owned_characteristics(owner: Any, names: tuple[Any, ...], *, words: list[Word]) -> Any:
    require(names != ("attacks",) or words[-1].text in ("a", "characteristic"), "those are its attacks")
    if isinstance(owner, Anaphor) and owner.pointer == "it" and set(names) <= OF_WEAPONS:
        owner = owner.but(noun="weapon")
    return characteristics_of(names, owner)


def any_characteristics(owner: Any) -> tuple[Characteristic, ...]:
    return characteristics_of(("any",), owner)


def one_characteristic(found: tuple[Characteristic, ...]) -> Characteristic:
    require(len(found) == 1, "an amount is one characteristic")
    return found[0]


def number_of(things: Any) -> Count:
    return Count(things=things)


def result_as_amount(roll: Roll) -> Roll:
    require(isinstance(roll, Roll) and roll.lowest is None and roll.count is None, "that is no result")
    return roll


def half(amount: Any, rounding: Any) -> Half:
    return Half(amount=amount, rounding=rounding)


def battle_round_number() -> BattleRound:
    return BattleRound()


def sum_of(*amounts: Any) -> Sum:
    return Sum(amounts=amounts)


def resource_of(quantifier: Any, amount: Any, name: str) -> Resource:
    return Resource(resource=name, amount=amount, quantifier=quantifier)


def roll_with(roll: Roll, weapon: Any) -> Roll:
    require(getattr(weapon, "noun", None) == "weapon" and roll.subject is None, "that is no weapon")
    any_weapon = isinstance(weapon, Phrase) and weapon.quantifier == "a" and not weapon.filters
    return amend(roll, subject=None if any_weapon else weapon)


def named_range(name: str, owner: Any) -> tuple[Characteristic, ...]:
    require(name.endswith(" range"), "that is no range")
    return characteristics_of(("range",), Named(name=name, owner=owner))


def owned_range(owner: Any, name: str) -> tuple[Characteristic, ...]:
    return named_range(name, owner)


def that_range() -> tuple[Characteristic, ...]:
    return characteristics_of(("range",), pointer_to("instance"))


def the_dice(dice: Dice, mover: Any = None) -> Roll:
    return Roll(types=(), dice=dice)


def dice_roll(dice: Dice, results: Results | None) -> Roll:
    return that_roll(None, results).but(dice=dice)


def some_resource(name: str) -> Resource:
    return Resource(resource=name, amount=1, quantifier="at_least")


def typed_dice_roll(dice: Dice, types: Any, results: Results | None) -> Roll:
    return a_roll(None, None, types, results).but(dice=dice)


def that_test() -> Roll:
    """Binding fills in the type of the last test."""
    return Roll(types=(), a_test=True)


def spent(resource: str) -> Spent:
    return Spent(resource=resource)


def other_roll(types: Any) -> Roll:
    return Roll(types=types, other=True)


def any_resource(name: str) -> Resource:
    return Resource(resource=name)


def roll_result(types: Any) -> Roll:
    return Roll(types=types)


def twice(amount: Any) -> Sum:
    return Sum(amounts=(amount, amount))


def roll_named(name: str) -> Roll:
    return Roll(types=("dice",), name=name)


def distance_roll(move: Any) -> Roll:
    require(isinstance(move, Anaphor) and move.noun == "move", "that is no known move")
    return Roll(types=("distance",))

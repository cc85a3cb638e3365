"""Lowers names.lark."""

import re
from typing import Literal, NamedTuple

from warlex.lower.equipment._names import Name
from warlex.lower.forest import amend, require
from warlex.model.ir.equipment.wargear import Carries, Holder, Item
from warlex.parser.words import Word
from warlex.text.nouns import singular

# These describe items rather than name one.
_CLASSES = frozenset({"weapon", "ranged weapon", "melee weapon", "wargear", "item", "piece of wargear"})


# "Each" and "a" are left for the option or the loadout to settle: any model may, but all models have.
Which = Literal["all", "any", "exactly", "up_to", "each", "a"]


class Quantifier(NamedTuple):
    which: Which
    number: int | None


def spaced(*parts: str) -> str:
    return " ".join(parts)


def possessed(owner: str, thing: str, *, words: list[Word]) -> str:
    ending = next(word.written for word in reversed(words) if word.text == "’s")
    return f"{owner}{ending.lower()} {thing}"


def open_name(article: str | None, term: str) -> Name:
    text = f"{article} {term}" if article else term
    require(singular(term) not in _CLASSES, f"‘{text}’ names no particular item")
    return Name(text, singular(text), singular(text) != text)


def ability_as_item(name: str) -> Name:
    return open_name(None, name)


def named_with(name: str, gear: str) -> str:
    return f"{name} with {gear}"


def weapon_text(name: Name) -> str:
    return name.text


def unnamed() -> None:
    return None


def one() -> int:
    return 1


def canonical_model(name: str, *, many: bool) -> str:
    """A model's name in the singular and in capitals. That of a lone model is taken to be singular."""
    # Each model has its own mount or wargear, so those are singular too.
    parts = re.split("( with | on )", name.removeprefix("the "))
    return "".join(map(singular, parts) if many else parts).upper()


def counted_item(count: int, additional: bool | None, name: Name) -> Item:
    require(count > 0, "an item is counted from one")
    return Item(name=name.text if count == 1 else name.one, count=count, additional=bool(additional))


def item_up_to(count: int, additional: bool | None, name: Name) -> Item:
    return counted_item(count, additional, name).but(up_to=True)


def bare_item(name: Name) -> Item:
    # With no table to say otherwise, a plural here is the item's name, as "plague knives" is.
    return Item(name=name.text, count=None if name.is_plural and name.text == name.one else 1)


def owned_item(count: int | None, name: Name) -> Item:
    if count is None:
        return Item(name=name.one, count=None if name.is_plural else 1)
    return counted_item(count, None, name)


def quantifier(which: Which, number: int | None = None) -> Quantifier:
    require(number != 0, "models are counted from one")
    return Quantifier(which, number)


def this(which: Literal["this_model", "this_unit"]) -> Holder:
    return Holder(which=which)


def the_model(name: str) -> Holder:
    return Holder(which="the", name=canonical_model(name, many=False))


def the_counted_models(count: int, name: str | None) -> Holder:
    return some_models(quantifier("exactly", count), None, name)


def some_models(
    counted: Quantifier, besides: Literal["other", "additional"] | None, name: str | None
) -> Holder:
    name = name and canonical_model(name, many=counted.number != 1)
    # The IR has no word for "each" or "a", which the caller replaces.
    return Holder(which="any", count=counted.number, name=name, besides=besides).but(which=counted.which)


def holder(head: Holder, carried: Carries | None) -> Holder:
    return amend(head, carries=carried)


def carries(has: Literal["all", "any", "none"], *items: Item) -> Carries:
    require(
        not any(item.up_to or item.additional for item in items),
        "‘up to’ and ‘additional’ cannot describe what a model already has",
    )
    return Carries(items=items, has=has)

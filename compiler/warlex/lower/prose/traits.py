"""Lowers traits.lark."""

from typing import Literal

from warlex.lower.forest import MisfitError, require
from warlex.lower.prose._shared import (
    GAP,
    SAME,
    THIS_ABILITY,
    Bounds,
    Effects,
    NameList,
    Rolls,
    Sign,
    for_the_subject,
    plain_rolls,
)
from warlex.lower.prose._words import is_abbreviation, require_abbreviation
from warlex.lower.prose.names import all_named
from warlex.lower.prose.orders import Changes, change, set_characteristics
from warlex.lower.syntax import (
    Ability,
    Amount,
    Anaphor,
    Benefit,
    Characteristic,
    Effect,
    Grant,
    Group,
    Phrase,
    Ref,
    Roll,
    Scope,
    Select,
    Thing,
    members_of,
    pointer_to,
)
from warlex.model.ir.vocabulary import LOWER_IS_BETTER, CharacteristicName, RollName
from warlex.model.values import Dice
from warlex.parser.known import CORE_KEYWORDS
from warlex.parser.terms.core import is_core_word
from warlex.parser.words import Word, word_texts

Names = tuple[CharacteristicName, ...]

_NEED_VALUES = {
    "deadly demise",
    "feel no pain",
    "firing deck",
    "melta",
    "rapid fire",
    "scouts",
    "sustained hits",
}


def all_traits(*traits: Effects, words: list[Word]) -> Effects:
    *earlier, last = (effect for trait in traits for effect in trait)
    against = _against(last)
    open_ended = against and not isinstance(against, Anaphor) and not any(word.text == "," for word in words)
    require(
        not open_ended or any(map(_against, earlier)), "ambiguous: ‘against’ may cover one ability or all"
    )
    return *earlier, last


def _against(effect: Effect | Scope) -> Thing | None:
    return effect.against if isinstance(effect, Grant) else None


def gain(granted: Thing, against: Thing | None, instead_of: Thing | None) -> tuple[Grant, ...]:
    for part in members_of(granted):
        if isinstance(part, Ability) and part.ability.name in _NEED_VALUES and part.ability.value is None:
            raise MisfitError(f"‘{part.ability.name}’ is given without its value")
    return grant(granted, against, instead_of)


def gain_each(*abilities: Ability) -> Effects:
    return gain(Group(conjunction="and", members=abilities), None, None)


def grant(granted: Thing, against: Thing | None, instead_of: Thing | None) -> tuple[Grant, ...]:
    if isinstance(granted, Group):
        require(granted.conjunction == "and", "ambiguous: nothing says who chooses among the abilities")
        require(not against, "ambiguous: ‘against’ may cover one ability or all")
    if against == Anaphor(pointer="that", plural=True):
        # What is had "against them" is had against attacks, and never against the subject.
        against = against.but(noun="attack")
    return tuple(
        Grant(subject=GAP, granted=part, against=against, instead_of=instead_of)
        for part in members_of(granted)
    )


def grant_besides(granted: Thing, other: Thing) -> Effects:
    return tuple(effect.but(besides=other) for effect in grant(granted, None, None))


def grant_choice(granted: Thing) -> Effects:
    choice = isinstance(granted, Group) and granted.conjunction == "or"
    require(choice, "‘your choice of’ must be followed by abilities joined by ‘or’")
    return Select(selected=granted), Grant(subject=GAP, granted=pointer_to("ability"))


def roll_bonus(operation: Sign, amount: Amount, rolls: Rolls) -> Changes:
    return change(operation, amount, tuple(map(for_the_subject, plain_rolls(rolls))), None)


def characteristic_bonus(sign: Sign, amount: Amount, names: Names, bounds: Bounds | None) -> Changes:
    """A plus always makes it better: +1 AP turns -1 into -2. Detection range and cost are plain numbers."""
    return change("improve" if sign == "add" else "worsen", amount, of_the_subject(names), bounds)


def bonus_to_each(sign: Sign, amount: Amount, *names: CharacteristicName) -> Changes:
    return characteristic_bonus(sign, amount, names, None)


def improved_against(usual: Thing, better: Thing, against: Thing) -> Effects:
    """Of two abilities of one name, only the better is used."""
    require(_name_of(usual) and _name_of(usual) == _name_of(better), "only the same ability can be improved")
    return *gain(usual, None, None), *gain(better, against, None)


def _name_of(granted: Thing) -> str | None:
    if isinstance(granted, Ability):
        return granted.ability.name
    return granted.benefit if isinstance(granted, Benefit) else None


def cost_bonus(operation: Sign, amount: Amount) -> Changes:
    return change(operation, amount, of_the_subject(("cp_cost",)), None)


def of_the_subject(names: Names) -> tuple[Characteristic, ...]:
    return tuple(Characteristic(characteristic=name, subject=GAP) for name in names)


def characteristic_set(names: Names, amount: Amount) -> Changes:
    return set_characteristics(of_the_subject(names), amount)


def characteristic_given(amount: Amount, names: Names, *, words: list[Word]) -> Changes:
    needs_a_roll = set(names) <= LOWER_IS_BETTER - {"armour_penetration"} and any(
        word.text == "+" for word in words
    )
    short = len(names) == 1 and is_abbreviation(words[-1])
    number = words[0].text.isdigit() and not any(word.text == "+" for word in words)
    rolled = isinstance(amount, Dice) and names[0] in ("attacks", "damage") and words[0].text != "a"
    plain = short and names[0] not in LOWER_IS_BETTER and (number or rolled)
    require(needs_a_roll or plain, "a number before a characteristic must be its value, as in 3+ Sv or 2 OC")
    return characteristic_set(names, amount)


def left_with(amount: Amount | None) -> Changes:
    full = Characteristic(characteristic="wounds", subject=GAP)
    return characteristic_set(("wounds_remaining",), full if amount is None else amount)


def abbreviated_value(name: CharacteristicName, amount: Amount, *, words: list[Word]) -> Changes:
    require_abbreviation(words[0])
    return characteristic_set((name,), amount)


def bonus_to(operation: Sign, amount: Amount, types: tuple[RollName, ...]) -> Changes:
    require(set(types) <= {"hit", "wound", "advance", "charge"}, "that word needs ‘roll’ after it")
    return roll_bonus(operation, amount, (Roll(types=types),))


def keywords_granted(keywords: NameList, *, words: list[Word]) -> Thing:
    ordinary = any(
        name not in CORE_KEYWORDS and any(map(is_core_word, word_texts(name))) for name in keywords.names
    )
    require(
        not ordinary or words[-1].text.startswith("keyword"),
        "ordinary words are a keyword only before ‘keyword’",
    )
    return all_named("keyword", keywords)


def invulnerable_save(value: int | None) -> Benefit:
    return Benefit(benefit="invulnerable_save", value=value)


def benefit(name: Literal["cover", "charge_bonus"]) -> Benefit:
    return Benefit(benefit=name)


def granted_thing(thing: Thing) -> Thing:
    spoken_of = isinstance(thing, Anaphor | Ref | Phrase) and thing.noun in (
        "ability",
        "keyword",
        "instance",
        "order",
    )
    grantable = spoken_of or thing in (THIS_ABILITY, SAME) or isinstance(thing, Ability)
    require(grantable, "‘has’ or ‘gains’ must be followed by an ability or a keyword")
    return thing

"""Lowers traits.lark."""

from typing import Any

from warlex.lower.forest import require
from warlex.lower.prose._shared import GAP, Bounds, Effects, for_the_subject, plain_rolls
from warlex.lower.prose.names import joined
from warlex.lower.prose.orders import change, set_characteristics
from warlex.lower.syntax import (
    Ability,
    Anaphor,
    Benefit,
    Characteristic,
    Grant,
    Group,
    Named,
    Phrase,
    Ref,
    Role,
    Roll,
    Select,
    members_of,
    pointer_to,
)
from warlex.parser.known import CORE_KEYWORDS
from warlex.parser.terms.core import is_core_word
from warlex.parser.words import Word, word_texts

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
    against = getattr(last, "against", None)
    open_ended = (
        against and getattr(against, "pointer", None) is None and not any(word.text == "," for word in words)
    )
    require(
        not open_ended or any(getattr(e, "against", None) for e in earlier),
        "ambiguous: ‘against’ may cover both",
    )
    return *earlier, last


def gain(granted: Any, against: Any, instead_of: Any) -> Effects:
    for part in members_of(granted):
        if isinstance(part, Ability) and part.ability.name in _NEED_VALUES:
            require(part.ability.value is not None, "that ability needs its value")
    return grant(granted, against, instead_of)


def grant(granted: Any, against: Any, instead_of: Any) -> Effects:
    several = isinstance(granted, Group) and granted.conjunction == "and"
    require(several or not isinstance(granted, Group), "ambiguous: nothing says who chooses")
    require(not (several and against), "ambiguous: ‘against’ may cover one ability or all")
    parts = granted.members if several else (granted,)
    return tuple(Grant(subject=GAP, granted=part, against=against, instead_of=instead_of) for part in parts)


def grant_choice(granted: Any) -> Effects:
    require(isinstance(granted, Group) and granted.conjunction == "or", "there is nothing to choose from")
    return Select(selected=granted), Grant(subject=GAP, granted=pointer_to("ability"))


def roll_bonus(operation: Any, amount: Any, rolls: tuple[Roll, ...]) -> Effects:
    return change(operation, amount, tuple(map(for_the_subject, plain_rolls(rolls))), None)


def characteristic_bonus(sign: str, amount: Any, names: tuple[Any, ...], bounds: Bounds | None) -> Effects:
    """A plus always makes it better: +1 AP turns -1 into -2. Detection range and cost are plain numbers."""
    operation = "improve" if sign == "add" else "worsen"
    return change(operation, amount, of_the_subject(names), bounds)


def of_the_subject(names: tuple[Any, ...]) -> tuple[Characteristic, ...]:
    return tuple(Characteristic(characteristic=name, subject=GAP) for name in names)


def cost_bonus(operation: Any, amount: Any) -> Effects:
    return change(operation, amount, of_the_subject(("cp_cost",)), None)


def characteristic_set(names: tuple[Any, ...], amount: Any) -> Effects:
    return set_characteristics(of_the_subject(names), amount)


def keywords_granted(keywords: tuple[str, ...] | list[str], *, words: list[Word]) -> Any:
    plain = [k for k in keywords if k not in CORE_KEYWORDS and any(map(is_core_word, word_texts(k)))]
    require(not plain or words[-1].text.startswith("keyword"), "those words may be no keyword")
    conjunction = "or" if isinstance(keywords, list) else "and"
    return joined(conjunction, *(Named(name=keyword, noun="keyword") for keyword in keywords))


def any_keywords(*keywords: str) -> list[str]:
    return list(keywords)


def invulnerable_save(value: int | None) -> Benefit:
    return Benefit(benefit="invulnerable_save", value=value)


def benefit(name: Any) -> Benefit:
    return Benefit(benefit=name)


def granted_thing(thing: Any) -> Any:
    ability = isinstance(thing, Anaphor | Ref | Phrase) and thing.noun in ("ability", "keyword", "instance")
    require(
        ability or thing in (Role(role="this_ability"), Role(role="the_same")) or isinstance(thing, Ability),
        "that is no ability",
    )
    return thing


def grant_besides(granted: Any, other: Any) -> Effects:
    return tuple(effect.but(besides=other) for effect in grant(granted, None, None))


def left_with(amount: Any) -> Effects:
    return characteristic_set(("wounds_remaining",), amount)


def characteristic_given(amount: Any, names: tuple[Any, ...], *, words: list[Word]) -> Effects:
    needs_a_roll = set(names) <= {"save", "leadership"} and any(word.text == "+" for word in words)
    require(needs_a_roll, "that is a count, not a characteristic")
    return characteristic_set(names, amount)

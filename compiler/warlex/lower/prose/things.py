"""Lowers things.lark."""

from typing import Any

from warlex.lower.forest import amend, nearest, require
from warlex.lower.prose._shared import RULES, pointing
from warlex.lower.syntax import (
    Ability,
    Anaphor,
    Group,
    Keyword,
    Named,
    Phrase,
    Ref,
    Role,
    State,
    UnitOf,
    pointer_to,
)

_UNIQUE: tuple[Any, ...] = ("closest", "same", "last")


def braced(thing: Any, label: int | None) -> Any:
    require(label is None or isinstance(thing, Group), "only a group takes a label after its braces")
    if isinstance(thing, Phrase):
        return thing.but(braced=True)
    return thing.but(label=label) if label else thing


@nearest
def group(conjunction: Any, *members: Any) -> Group:
    sorts = {_sort(member) for member in members if not (isinstance(member, Named) and member.noun is None)}
    require(len(sorts) <= 1, "these things cannot be listed together")
    require(Role(role="you") not in members, "a player cannot be listed with things")
    *earlier, last = members
    if isinstance(last, Phrase) and last.modifiers and not last.braced and not last.owned:
        earlier = [_sharing(member, last, conjunction) for member in earlier]
    first, *later = (*earlier, last)
    return Group(conjunction=conjunction, members=(first, *(_co_owned(member, first) for member in later)))


def _co_owned(member: Any, first: Any) -> Any:
    """In "this model’s cannon and missiles", the missiles are its own too."""
    weapons = all(isinstance(part, Phrase) and part.noun == "weapon" for part in (member, first))
    if not weapons or not first.owned or member.owned or member.braced or not member.bare:
        return member
    if any(getattr(part, "relation", None) == "belonging_to" for part in member.filters):
        return member
    owners = tuple(part for part in first.filters if getattr(part, "relation", None) == "belonging_to")
    return member.but(filters=member.filters + owners, quantifier="all", owned=True)


def _sort(thing: Any) -> str:
    noun = getattr(thing, "noun", None)
    if noun == "target":
        return "body"
    if isinstance(thing, Named | Ability) or noun in RULES or thing == Role(role="this_ability"):
        return "name"
    if isinstance(thing, Role) and not thing.role.endswith(("model", "unit", "target", "warlord")):
        return "attack" if "attack" in thing.role else "area"
    if noun in ("terrain_area", "battlefield_edge"):
        return "area"
    return "harm" if noun in ("attack", "mortal_wound", "weapon", "wound") else "body"


def _sharing(member: Any, last: Phrase, conjunction: str) -> Any:
    """In "one X unit or one Y unit from your army", both are from your army."""
    if not isinstance(member, Phrase) or member.braced or member.noun != last.noun:
        return member
    if conjunction == "and" and member.quantifier != "all":
        return member
    if len(last.filters) == last.modifiers and member.filters and not member.modifiers:
        # In "Psychic Attacks and attacks made by X", the last words are all that marks the second sort.
        return member
    shared = last.filters[-last.modifiers :]
    if not member.modifiers:
        return member.but(filters=member.filters + shared, modifiers=len(shared))
    own = member.filters[-member.modifiers :]
    require(own == shared or own != shared[: len(own)], "ambiguous: the last clause may cover both choices")
    return member


def ref(noun: Phrase, label: int) -> Ref:
    return Ref(label=label, noun=noun.noun)


def bare_ref(label: int) -> Ref:
    return Ref(label=label)


def unit_of(owner: Any) -> Any:
    if owner == Role(role="the_attacking_model"):
        return Role(role="the_attacking_unit")
    require(getattr(owner, "noun", None) in ("model", None), "only a model has a unit")
    require(not isinstance(owner, Role) or "model" in owner.role or "warlord" in owner.role, "no such unit")
    return UnitOf(model=owner)


def each_of(things: Any) -> Any:
    require(isinstance(things, Anaphor) and things.plural, "‘each of’ needs several things")
    return things


def role(name: Any) -> Role:
    return Role(role=name)


def role_of(name: Any, keywords: Any = None) -> Role:
    """In "this TRANSPORT" the keyword only says which word the rule uses for its owner."""
    return Role(role=name)


def that(selected: bool | None, nominal: Phrase) -> Any:
    require(
        not any(getattr(f, "relation", "") == "targeted_by" for f in nominal.filters), "that is a description"
    )
    require(nominal.noun or nominal.filters, "that is either of two things")
    require(not _is_unique(nominal), "that describes a thing rather than pointing back to one")
    return pointing("that", nominal, selected)


def each_chosen(selected: bool, nominal: Phrase) -> Any:
    require(nominal.noun in ("unit", "model") and not nominal.plural, "that is no one thing")
    return that(selected, nominal.but(plural=True))


def this_one(nominal: Phrase) -> Any:
    require(nominal.noun in ("move", "attack", "charge"), "‘this’ does not go with that noun")
    return pointing("that", nominal)


def your(selected: bool | None, nominal: Phrase) -> Any:
    require(Keyword(keyword="WARLORD") not in nominal.filters, "your Warlord is a role")
    return pointing("your", nominal, selected)


def _is_unique(nominal: Phrase) -> bool:
    return any(State(state=name) in nominal.filters for name in _UNIQUE)


def also_friendly(anaphor: Anaphor) -> Anaphor:
    require(anaphor.pointer == "that" and anaphor.noun in ("unit", "model", None), "that is in no army")
    return amend(anaphor, filters=(*anaphor.filters, State(state="friendly")))


def it() -> Anaphor:
    return Anaphor(pointer="it")


def they() -> Anaphor:
    return Anaphor(pointer="it", plural=True)


def that_unit_or_model() -> Group:
    return Group(conjunction="or", members=(pointer_to("unit"), pointer_to("model")))


@nearest
def group_aside(conjunction: Any, first: Any, second: Any) -> Group:
    return Group(conjunction=conjunction, members=(first, second))


def rolled_for_unit() -> Any:
    return Anaphor(pointer="rolled", noun="unit")


def this_and(other: Any) -> Group:
    require(getattr(other, "noun", None) == "stratagem", "‘this’ has no noun to share")
    return Group(conjunction="and", members=(Role(role="this_ability"), other))


def them() -> Anaphor:
    return Anaphor(pointer="that", plural=True)


def attack_or_mortal_wound() -> Group:
    nouns: tuple[Any, ...] = ("attack", "mortal_wound")
    members: Any = tuple(Phrase(noun=noun, quantifier="a") for noun in nouns)
    return Group(conjunction="or", members=members)

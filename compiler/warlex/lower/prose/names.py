"""Lowers names.lark."""

from typing import Any

from warlex.lower.forest import amend, require
from warlex.lower.syntax import Ability, Anaphor, Group, Named, Role
from warlex.model.values import CoreAbility, WeaponAbility


def owned(owner: Any, abilities: Any) -> Any:
    if isinstance(abilities, Group):
        require(isinstance(owner, Role | Anaphor), "several abilities cannot share that owner")
        return amend(abilities, members=tuple(member.but(owner=owner) for member in abilities.members))
    return amend(abilities, owner=owner)


def ability(value: WeaponAbility | CoreAbility) -> Ability:
    return Ability(ability=value)


def named(noun: Any, name: str) -> Named:
    return Named(name=name, noun=noun)


def all_named(noun: Any, names: tuple[str, ...] | list[str]) -> Any:
    return joined("and" if isinstance(names, list) else "or", *(named(noun, name) for name in names))


def joined(conjunction: Any, *members: Any) -> Any:
    return members[0] if len(members) == 1 else Group(conjunction=conjunction, members=members)


def your_target(name: str) -> Named:
    return Named(name=name, noun="target")


def target_of(owner: Any, name: str) -> Named:
    return Named(name=name, noun="target", owner=owner)


def just_named(name: str) -> Named:
    return Named(name=name)


def named_of(owner: Any, name: str) -> Named:
    return Named(name=name, owner=None if owner == Role(role="your_army") else owner)


def all_names(*names: str) -> list[str]:
    return list(names)


def any_named(*names: str) -> Any:
    return joined("or", *map(just_named, names))


def psychic_section() -> Named:
    return named("section", "psychic abilities")

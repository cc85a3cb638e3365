"""Lowers names.lark."""

from warlex.lower.forest import amend, require
from warlex.lower.prose._fit import sorts_of
from warlex.lower.prose._shared import NameList
from warlex.lower.syntax import Ability, Anaphor, Group, Named, Phrase, Relation, Role, Thing
from warlex.model.ir.sorts import UNITS_AND_MODELS
from warlex.model.ir.vocabulary import Conjunction, NamedNoun
from warlex.model.values import CoreAbility, WeaponAbility
from warlex.parser.words import Word


def owned(owner: Thing, abilities: Ability | Named | Group, *, words: list[Word]) -> Thing:
    several = isinstance(abilities, Named) and words[-1].text == "abilities"
    require(not several, "‘abilities’ after one name are a sort of ability, and not one of that name")
    return _with_owner(abilities, owner)


def _with_owner(abilities: Ability | Named | Group, owner: Thing) -> Thing:
    if isinstance(abilities, Group):
        require(isinstance(owner, Role | Anaphor), "the owner of several abilities must be already known")
        return amend(abilities, members=tuple(member.but(owner=owner) for member in abilities.members))
    return amend(abilities, owner=owner)


def ability_of(abilities: Ability | Named | Group, owner: Thing) -> Thing:
    require(sorts_of(owner) <= UNITS_AND_MODELS, "only a unit or a model has an ability")
    return _with_owner(abilities, owner)


def ability(value: WeaponAbility | CoreAbility) -> Ability:
    return Ability(ability=value)


def named(noun: NamedNoun, name: str) -> Named:
    require(noun != "ability" or not name.endswith(" detachment"), "‘Detachment rule’ is no part of a name")
    return Named(name=name, noun=noun)


def name_list(conjunction: Conjunction, *names: str) -> NameList:
    return NameList(conjunction, names)


def all_named(noun: NamedNoun, listed: NameList) -> Thing:
    return joined(listed.conjunction, *(named(noun, name) for name in listed.names))


def joined(conjunction: Conjunction, *members: Thing) -> Thing:
    return members[0] if len(members) == 1 else Group(conjunction=conjunction, members=members)


def target_of(owner: Thing, name: str) -> Named:
    return Named(name=name, noun="target", owner=owner)


def named_of(owner: Thing, name: str) -> Named:
    return Named(name=name, owner=None if owner == Role(role="your_army") else owner)


def any_named(*names: str) -> Thing:
    return joined("or", *(Named(name=name) for name in names))


def psychic_section() -> Named:
    return named("section", "psychic abilities")


def detachment_rules() -> Phrase:
    own = Relation(relation="listed_in", object=Role(role="this_detachment"))
    return Phrase(noun="rule", quantifier="all", filters=(own,), plural=True, owned=True, braced=True)

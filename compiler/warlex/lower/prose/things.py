"""Lowers things.lark."""

from typing import Literal

from warlex.lower.forest import amend, nearest, require
from warlex.lower.prose._fit import sorts_of
from warlex.lower.prose._shared import (
    ENEMY,
    FRIENDLY,
    RULES,
    THIS_ABILITY,
    YOU,
    after_the_noun,
    filters_of,
    is_relation,
    is_role,
    pointing,
)
from warlex.lower.prose.nouns import same_area_as
from warlex.lower.syntax import (
    Ability,
    Anaphor,
    Called,
    Condition,
    Group,
    Is,
    Keyword,
    Named,
    Not,
    Phrase,
    Ref,
    Relation,
    Role,
    State,
    Thing,
    UnitOf,
    Within,
    members_of,
    noun_in,
    pointer_to,
)
from warlex.model.ir.sorts import (
    ATTACK_ROLES,
    HARM,
    MODEL_ROLES,
    UNIT_OR_MODEL_ROLES,
    UNITS_AND_MODELS,
    WEAPON_ROLES,
)
from warlex.model.ir.vocabulary import Conjunction, RoleName

_SINGLING_OUT = (State(state="closest"), State(state="same"), State(state="last"))


def braced(thing: Thing, label: int | None) -> Thing:
    require(label is None or isinstance(thing, Group), "only a group takes a label after its braces")
    if isinstance(thing, Phrase):
        return thing.but(braced=True)
    return thing.but(label=label) if label else thing


@nearest
def group(conjunction: Conjunction, *members: Thing) -> Group:
    # A bare name could be of any family.
    known = (member for member in members if not (isinstance(member, Named) and member.noun is None))
    require(len(set(map(_family, known))) <= 1, "things of different sorts cannot be listed together")
    require(YOU not in members, "a player cannot be listed with things")
    require(
        not any(map(_shares_its_noun, members, members[1:])), "the noun after the keywords covers them all"
    )
    *earlier, last = members
    last = _in_the_area_of(last, earlier[0])
    if isinstance(last, Phrase) and last.modifiers and not last.braced and not last.owned:
        earlier = [_sharing(member, last, conjunction) for member in earlier]
    first, *later = (*earlier, last)
    return Group(conjunction=conjunction, members=(first, *(_co_owned(member, first) for member in later)))


def _shares_its_noun(first: Thing, second: Thing) -> bool:
    """ "Friendly MONSTER" is no whole phrase before "and VEHICLE models"."""
    lone = (
        isinstance(first, Phrase) and first.noun is None and first.bare and not (first.plural or first.braced)
    )
    headed = isinstance(second, Phrase) and second.noun is not None and second.bare and not second.braced
    sided = not {FRIENDLY, ENEMY}.isdisjoint(filters_of(first))
    return lone and sided and headed and any(isinstance(part, Keyword) for part in filters_of(second)[:1])


def _family(thing: Thing) -> Literal["body", "rule", "harm", "area"]:
    """Only things of one family can be listed together."""
    noun = noun_in(thing)
    if noun == "target" or is_role(thing, UNIT_OR_MODEL_ROLES):
        return "body"
    if isinstance(thing, Named | Ability) or noun in RULES or thing == THIS_ABILITY:
        return "rule"
    if noun in HARM or noun == "weapon" or is_role(thing, ATTACK_ROLES | WEAPON_ROLES):
        return "harm"
    return "area" if isinstance(thing, Role) or noun in ("terrain_area", "battlefield_edge") else "body"


def _sharing(member: Thing, last: Phrase, conjunction: Conjunction) -> Thing:
    """In "one X unit or one Y unit from your army", both are from your army."""
    if not isinstance(member, Phrase) or member.braced or member.noun != last.noun:
        return member
    if conjunction == "and" and member.quantifier != "all":
        return member
    if len(last.filters) == last.modifiers and member.filters and not member.modifiers:
        # In "Psychic Attacks and attacks made by X", the last words are all that marks the second sort.
        return member
    shared, own = after_the_noun(last), after_the_noun(member)
    if not own:
        # In "one MONSTER unit or two units (excluding MONSTERS)", the exception is the last one's own.
        shared = tuple(part for part in shared if not _rules_out(part, member))
        return member.but(filters=member.filters + shared, modifiers=len(shared))
    if State(state="other") in last.filters and all(map(_is_an_exception, shared[len(own) :])):
        # What is excluded from "one other unit" is excluded from the others.
        return member
    require(own == shared or own != shared[: len(own)], "ambiguous: the last clause may cover both choices")
    return member


def _rules_out(condition: Condition, phrase: Phrase) -> bool:
    match condition:
        case Not(condition=Is(thing=excluded)):
            sorts = [filters_of(member) for member in members_of(excluded)]
            return any(sort and all(part in phrase.filters for part in sort) for sort in sorts)
    return False


def _is_an_exception(condition: Condition) -> bool:
    return isinstance(condition, Not) and isinstance(condition.condition, Is)


def _co_owned(member: Thing, first: Thing) -> Thing:
    """In "this model’s cannon and missiles", the missiles are its own too."""
    if not (isinstance(first, Phrase) and first.noun in ("weapon", "move") and first.owned):
        return member
    if not (isinstance(member, Phrase) and member.noun == first.noun and member.bare):
        return member
    if member.owned or member.braced or _owners(member):
        return member
    return member.but(filters=member.filters + _owners(first), quantifier="all", owned=True)


def _owners(phrase: Phrase) -> tuple[Condition, ...]:
    return tuple(part for part in phrase.filters if is_relation(part, "belonging_to"))


@nearest
def group_aside(conjunction: Conjunction, first: Thing, second: Thing) -> Group:
    return Group(conjunction=conjunction, members=(first, second))


def attack_or_mortal_wound() -> Group:
    members = Phrase(noun="attack", quantifier="a"), Phrase(noun="mortal_wound", quantifier="a")
    return Group(conjunction="or", members=members)


def that_unit_or_model() -> Group:
    return Group(conjunction="or", members=(pointer_to("unit"), pointer_to("model")))


def this_and(other: Thing) -> Group:
    require(noun_in(other) == "stratagem", "‘this and’ must be followed by a Stratagem")
    return Group(conjunction="and", members=(role("this_ability"), other))


def ref(noun: Phrase, label: int) -> Ref:
    return Ref(label=label, noun=noun.noun)


def bare_ref(label: int) -> Ref:
    return Ref(label=label)


def unit_of(owner: Thing) -> Role | UnitOf:
    if owner == Role(role="the_attacking_model"):
        return Role(role="the_attacking_unit")
    model = owner.role in MODEL_ROLES if isinstance(owner, Role) else noun_in(owner) in ("model", None)
    require(model, "only a model has a unit")
    return UnitOf(model=owner)


def each_of(things: Thing) -> Thing:
    require(
        isinstance(things, Anaphor) and things.plural, "‘one of’ or ‘each of’ must be followed by a plural"
    )
    return things


def role(name: RoleName) -> Role:
    return Role(role=name)


def role_of(name: RoleName, keywords: Condition | None = None) -> Role:  # noqa: ARG001
    """In "this TRANSPORT" the keyword only says which word the rule uses for its owner. See filler.tsv."""
    return Role(role=name)


def that(selected: bool | None, nominal: Phrase) -> Anaphor:
    describes = any(is_relation(part, "targeted_by") or part in _SINGLING_OUT for part in nominal.filters)
    require(not describes, "the words describe a thing, and do not refer back to one")
    require(nominal.noun or nominal.filters, "‘that unit or model’ refers to two things, not one")
    return pointing("that", nominal, selected)


def each_chosen(selected: bool, nominal: Phrase) -> Anaphor:
    one = nominal.noun in ("unit", "model") and not nominal.plural
    require(one, "‘each selected’ must be followed by ‘unit’ or ‘model’")
    return that(selected, nominal.but(plural=True))


def this_one(nominal: Phrase) -> Anaphor:
    require(nominal.noun in ("move", "attack", "charge"), "‘this’ does not go with that noun")
    return pointing("that", nominal)


def your(selected: bool | None, nominal: Phrase) -> Anaphor:
    require(Keyword(keyword="WARLORD") not in nominal.filters, "‘your WARLORD’ is a role, not a keyword")
    return pointing("your", nominal, selected)


def also_friendly(anaphor: Anaphor) -> Anaphor:
    in_an_army = anaphor.pointer == "that" and anaphor.noun in UNITS_AND_MODELS
    require(in_an_army, "only a unit or a model can be ‘from your army’")
    return amend(anaphor, filters=(*anaphor.filters, FRIENDLY))


def it() -> Anaphor:
    return Anaphor(pointer="it")


def they() -> Anaphor:
    return Anaphor(pointer="it", plural=True)


def them() -> Anaphor:
    return Anaphor(pointer="that", plural=True)


def tested_unit() -> Anaphor:
    return Anaphor(pointer="it", noun="unit")


def rolled_for_unit() -> Anaphor:
    return Anaphor(pointer="rolled", noun="unit")


def that_with_this_ability(anaphor: Anaphor) -> Anaphor:
    return _narrowed(anaphor, Relation(relation="having", object=THIS_ABILITY))


def that_in_this_unit(anaphor: Anaphor) -> Anaphor:
    require(anaphor.noun == "model", "only a model is in a unit")
    return _narrowed(anaphor, Relation(relation="in", object=Role(role="this_unit")))


def user_of_this_ability(nominal: Phrase) -> Anaphor:
    return that_with_this_ability(that(None, nominal))


def _narrowed(anaphor: Anaphor, description: Relation) -> Anaphor:
    body = anaphor.pointer == "that" and anaphor.noun in ("unit", "model")
    require(body, "a thing that is already known cannot be described further")
    return amend(anaphor, filters=(*anaphor.filters, description))


def each_in_state(noun: Phrase, state: Called) -> Phrase:
    """It is the one that the last roll has put in that state, and none from an earlier use of the rule."""
    rolled = Relation(relation="among", object=rolled_for_unit().but(filters=(state,)))
    return each_in_state_this_phase(noun, state).but(filters=(state, rolled), modifiers=2)


def each_in_state_this_phase(noun: Phrase, state: Called) -> Phrase:
    """A state that is given with no duration ends with the phase, so these are all that are in it."""
    require(noun.noun == "unit" and not noun.plural, "‘each’ before a named state must be followed by ‘unit’")
    return Phrase(noun="unit", quantifier="all", filters=(state,), modifiers=1)


def including(every: Phrase, some: Thing) -> Group:
    """Only where the first words take in everything can the others be added to them."""
    whole = every.quantifier == "all" and not every.filters and sorts_of(some) == {every.noun}
    require(whole, "ambiguous: ‘including’ may widen the words before it, or only stress them")
    return Group(conjunction="and", members=(every, *members_of(some)))


def _in_the_area_of(thing: Thing, first: Thing) -> Thing:
    """In "this unit and one other within the same Entry Zone", that is the one that the first is in."""
    match filters_of(thing)[-1:]:
        case [Within(of=Phrase(noun="entry_zone", filters=[State(state="same")]) as area) as place]:
            shared = same_area_as(area.but(quantifier="a"), first).but(span=area.span)
            return thing.but(filters=(*filters_of(thing)[:-1], place.but(of=shared)))
    return thing

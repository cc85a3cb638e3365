"""Lowers descriptions.lark."""

from typing import Any

from warlex.lower.forest import amend, nearest, require
from warlex.lower.prose._fit import require_one_object
from warlex.lower.prose._shared import SAME, Determiner
from warlex.lower.prose._words import first_verb, is_plural_verb
from warlex.lower.prose.conditions import all_of, any_of, compared, negated
from warlex.lower.prose.nouns import determined
from warlex.lower.syntax import (
    Ability,
    Across,
    Action,
    AllOf,
    Characteristic,
    Compare,
    Did,
    Group,
    Holds,
    Is,
    Keyword,
    Modifier,
    Named,
    Not,
    Obscured,
    Phrase,
    Relation,
    Role,
    State,
    SuchThat,
    Timing,
    UnitOf,
    Within,
    members_of,
)
from warlex.parser.words import Word

_AREAS = ("terrain_feature", "terrain_area", "instance")


def plain_modifier(condition: Any) -> Modifier:
    return Modifier(condition=condition)


def negated_modifier(condition: Any) -> Modifier:
    return Modifier(condition=negated(condition))


def relative(condition: Any, *, words: list[Word]) -> Modifier:
    return Modifier(condition=condition, relative=True, plural=_number(words))


def _number(words: list[Word]) -> bool | None:
    after = next(at for at, word in enumerate(words) if word.text in ("that", "which")) + 1
    return None if words[after].text == "{" else is_plural_verb(first_verb(words[after:]))


def further_relative(condition: Any, *, words: list[Word]) -> Modifier:
    return Modifier(condition=condition, relative=True, plural=_number(words), follows="relative")


def loosely_further(condition: Any, *, words: list[Word]) -> Modifier:
    return Modifier(condition=condition, relative=True, plural=_number(words), follows="modifier")


def side(name: Any) -> Modifier:
    return Modifier(condition=State(state=name))


@nearest
def done_to(action: Action, during: Timing | None) -> Modifier:
    require(action.details or action.purpose or during, "a lone participle goes before its noun")
    require(action.verb != "be_made" or during, "that says whose attack it is")
    return Modifier(condition=Did(action=action, during=during))


def excluding(thing: Any) -> Modifier:
    """Units are excluded from units, and models from models."""
    nouns = _nouns(thing) & {"unit", "model"}
    described = all(isinstance(member, Phrase) for member in members_of(thing))
    return Modifier(
        condition=Not(condition=Is(thing=thing)), nouns=(*nouns, None) if nouns and described else ()
    )


def excluding_their_units(exception: Any) -> Modifier:
    """ "One model (excluding X units)" is one that is in no such unit."""
    require(exception.nouns == ("unit", None), "those are not units")
    return Modifier(condition=negated(relation("in", exception.condition.condition.thing)), nouns=("model",))


def made_with(thing: Any) -> Any:
    require(_nouns(thing) == {"weapon"} or getattr(thing, "role", "").endswith("weapon"), "that is no weapon")
    return relation("made_with", thing)


def _nouns(thing: Any) -> set[Any]:
    members = members_of(thing)
    return {getattr(member, "noun", None) for member in members}


def relation(name: Any, thing: Any) -> Any:
    require_one_object(thing)
    if name == "in":
        if thing in (Role(role="your_army"), Role(role="your_opponents_army")):
            return State(state="friendly" if thing.role == "your_army" else "enemy")
        if isinstance(thing, Named) and thing.noun == "section":
            name = "listed_in"
        require(
            _nouns(thing) <= {"unit", "section", "army", "instance", None, *_AREAS},
            "nothing is in such a thing",
        )
    if name in ("controlled_by", "secured_by", "active_for") and thing == Role(role="you"):
        thing = Role(role="your_army")
    if name in ("targeting", "leading", "visible_to", "embarked_within", "attached_to"):
        require(
            _nouns(thing) <= {"unit", "model", "target", "instance", None}, "that needs a unit or a model"
        )
    return Relation(relation=name, object=thing)


def yours(name: Any) -> Any:
    return relation(name, Role(role="you"))


def within(wholly: bool | None, reach: Within, thing: Any) -> Any:
    require_one_object(thing)
    lone_keyword = isinstance(thing, Phrase) and thing.bare and thing.noun is None
    require(not (reach.named_range and lone_keyword), "that is all one name")
    return amend(reach, wholly=bool(wholly), of=thing)


def within_reach(wholly: bool | None, reach: Within) -> Within:
    require(reach.range in (None, "half_range", "range"), "that range is measured from something")
    return amend(reach, wholly=bool(wholly))


def inside(wholly: bool | None, area: Any) -> Any:
    members = members_of(area)
    for member in members:
        zone = isinstance(member, Role) and ("zone" in member.role or "land" in member.role)
        require(zone or isinstance(member, Named) or _nouns(member) <= set(_AREAS), "that is no area")
    if isinstance(area, Named):
        require(area.noun is None, "that is no area")
        return Within(named_range=area.name, of=area.owner, wholly=bool(wholly))
    return Within(of=area, wholly=bool(wholly))


def within_and_visible(wholly: bool | None, reach: Within, thing: Any) -> Within:
    require_one_object(thing)
    return amend(reach, wholly=bool(wholly), of=thing, visible=True)


def beyond(reach: Within, thing: Any) -> Not:
    """More than so far from all of them is within that distance of none."""
    require(reach.distance is not None, "that is no distance")
    members = tuple(_as_any(member) for member in (members_of(thing)))
    of = thing.but(members=members, conjunction="or") if isinstance(thing, Group) else members[0]
    return Not(condition=reach.but(of=of))


def _as_any(thing: Any) -> Any:
    if not isinstance(thing, Phrase) or thing.quantifier == "the":
        return thing
    require(thing.quantifier in ("all", "some"), "ambiguous: away from one of them, or from all")
    return thing.but(quantifier="some")


def engaged_with(thing: Any) -> Any:
    return within(None, range_reach("engagement_range"), thing)


def distance_reach(distance: Any, horizontally: bool | None, vertical: int | None = None) -> Within:
    return Within(distance=distance, horizontally=bool(horizontally), vertical=vertical)


def range_reach(name: Any) -> Within:
    return Within(range=name)


def named_reach(name: str) -> Within:
    return Within(named_range=name)


def having(granted: Any) -> Any:
    if isinstance(granted, Group) and granted.conjunction != "and_or":
        parts = map(having, granted.members)
        return all_of(*parts) if granted.conjunction == "and" else any_of(*parts)
    if isinstance(granted, Named) and granted.noun == "keyword":
        return Keyword(keyword=granted.name)
    if isinstance(granted, Ability) and granted.ability.name == "psychic":
        return State(state="psychic")
    return Relation(relation="having", object=granted)


def possessing(thing: Any) -> Relation:
    require(isinstance(thing, Phrase) and thing.noun in ("token", "enhancement"), "that is not had")
    return Relation(relation="having", object=thing)


def with_characteristic(name: Any, bound: Compare, *, words: list[Word]) -> Compare:
    return compared(Characteristic(characteristic=name), bound, words)


def wounds_up_to(most: int) -> AllOf:
    wounds = Characteristic(characteristic="wounds_remaining")
    low, high = (
        Compare(left=wounds, comparison="at_least", right=1),
        Compare(left=wounds, comparison="at_most", right=most),
    )
    return AllOf(conditions=(low, high))


def with_wounds(bound: Compare, *, words: list[Word]) -> Compare:
    return with_characteristic("wounds_remaining", bound, words=words)


def from_thing(thing: Any) -> Modifier:
    require(not isinstance(thing, Role) or "unit" in thing.role, "nothing is from there")
    return Modifier(condition=relation("in", thing))


def obscured(viewer: Any, obstacle: Any) -> Obscured:
    return Obscured(viewer=viewer, obstacle=obstacle)


def across(wholly: bool | None, hatchway: Any, other: Any) -> Across:
    require(_nouns(hatchway) == {"hatchway"}, "that has no sides")
    return Across(hatchway=hatchway, other=other, wholly=bool(wholly))


def made_by(thing: Any, *, words: list[Word]) -> Any:
    if words[0].text == "made" and _nouns(thing) == {"weapon"}:
        return made_with(thing)
    require(not isinstance(thing, Named) or thing.noun == "target", "that needs a unit or a model")
    require(_nouns(thing) <= {"unit", "model", "target", None}, "that needs a unit or a model")
    return relation("belonging_to", thing)


def within_each_other(wholly: bool | None, reach: Within) -> Within:
    others = Phrase(
        noun=None, quantifier="all", filters=(State(state="other"), Relation(relation="among", object=SAME))
    )
    return amend(reach, wholly=bool(wholly), of=others)


def on_named(name: str) -> Within:
    return Within(named_range=name)


def both_positions(first: Any, second: Any) -> Any:
    unmeasured = isinstance(first, Within) and first.of is None and first.distance is not None
    require(
        not (unmeasured and getattr(second, "relation", "") == "visible_to"), "both are of the same thing"
    )
    return all_of(first, second)


def up_to_away(distance: Any) -> Within:
    return Within(distance=distance)


def beyond_rather(reach: Within, thing: Any, usual: int) -> Not:
    return negated(beyond(reach, thing).condition.but(instead_of=usual, span=None))


def within_rather(wholly: bool | None, reach: Within, thing: Any, usual: int) -> Any:
    return within(wholly, reach, thing).but(instead_of=usual)


def or_within(near: Any, distance: Any, condition: Any) -> Any:
    """ "Within 6" of it (or within 9" if C)" reaches further under that condition."""
    require(
        isinstance(near, Within) and isinstance(near.of, Role | UnitOf), "that is no distance from one thing"
    )
    return any_of(near, all_of(amend(near, distance=distance), SuchThat(condition=condition)))


def at_most_half_strength() -> Any:
    return any_of(State(state="at_half_strength"), State(state="below_half_strength"))


def unwounded() -> Compare:
    left, full = Characteristic(characteristic="wounds_remaining"), Characteristic(characteristic="wounds")
    return Compare(left=left, comparison="equal_to", right=full)


def listed_relatives(*conditions: Any) -> Modifier:
    return Modifier(condition=all_of(*conditions), relative=True)


def aimed_at(target: Any) -> Modifier:
    """Where no attack is spoken of, "weapons that target it" are those whose attacks do."""
    return Modifier(condition=relation("targeting", target), relative=True, plural=True, nouns=("weapon",))


def of_size(determiner: Determiner, models: Phrase) -> Modifier:
    require(models.noun == "model" and isinstance(determiner[1], int), "that is no size")
    return Modifier(condition=relation("containing", determined(determiner, models)), nouns=("unit",))


def with_models(models: Any) -> Modifier:
    """After "a unit with 8+ models", a characteristic is the models’ and a place is the unit’s."""
    require(isinstance(models, Phrase) and models.noun == "model", "that is no size")
    after = models.filters[len(models.filters) - models.modifiers :]
    sized = isinstance(models.count, int) and all(isinstance(part, Compare) for part in after)
    require(sized or (models.quantifier in ("some", "no") and after), "that is no size")
    return Modifier(condition=relation("containing", models), nouns=("unit",))


def with_every_model(position: Any) -> Modifier:
    models = Phrase(noun="model", quantifier="all", filters=(Relation(relation="in", object=SAME),))
    return Modifier(condition=SuchThat(condition=Holds(subject=models, predicate=position)), nouns=("unit",))

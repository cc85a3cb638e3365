"""Lowers descriptions.lark."""

from collections.abc import Sequence
from itertools import pairwise

from warlex.lower.forest import MisfitError, amend, nearest, require
from warlex.lower.prose._fit import require_one_object
from warlex.lower.prose._shared import (
    ENEMY,
    FRIENDLY,
    SAME,
    YOU,
    Bound,
    Determiner,
    Side,
    after_the_noun,
    filters_of,
    is_relation,
    is_role,
    without_not,
)
from warlex.lower.prose._words import first_verb, is_plural_verb, require_abbreviation, says_and
from warlex.lower.prose.conditions import all_of, any_of, compared, negated
from warlex.lower.prose.nouns import determined, modified
from warlex.lower.syntax import (
    Ability,
    Across,
    Action,
    AllOf,
    Amount,
    Anaphor,
    AnyOf,
    Benefit,
    Called,
    Characteristic,
    Compare,
    Condition,
    Did,
    Group,
    Half,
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
    Thing,
    Timing,
    UnitOf,
    Within,
    is_pronoun,
    members_of,
    noun_in,
    walk,
)
from warlex.model.ir.sorts import TERRAIN, UNIT_ROLES, WEAPON_ROLES, ZONE_ROLES
from warlex.model.ir.vocabulary import (
    CharacteristicName,
    Comparison,
    NamedNoun,
    Noun,
    RangeName,
    RelationName,
    RoleName,
)
from warlex.parser.words import Word

_AREAS = frozenset({"terrain_feature", "terrain_area", "entry_zone", "instance"})
_CONTAINERS = _AREAS | {"unit", "section", "army", "pool", None}
_ARMIES: dict[RoleName, State] = {"your_army": FRIENDLY, "your_opponents_army": ENEMY}
# The relations whose object is a unit or model, and those in which "you" are your army.
_TO_A_UNIT_OR_MODEL: set[RelationName] = {
    "targeting",
    "leading",
    "visible_to",
    "embarked_within",
    "attached_to",
}
_TO_AN_ARMY: set[RelationName] = {"controlled_by", "secured_by", "active_for"}


def plain_modifier(condition: Condition) -> Modifier:
    return Modifier(condition=condition)


def negated_modifier(condition: Condition) -> Modifier:
    return Modifier(condition=negated(condition))


def relative(condition: Condition, *, words: list[Word]) -> Modifier:
    after = next(at for at, word in enumerate(words) if word.text in ("that", "which")) + 1
    require(words[after].text != "also", "ambiguous: nothing shows what ‘also’ adds to")
    plural = None if words[after].text == "{" else is_plural_verb(first_verb(words[after:]))
    return Modifier(condition=condition, relative=True, plural=plural)


def further_relative(condition: Condition, *, words: list[Word]) -> Modifier:
    return relative(condition, words=words).but(follows="relative")


def loosely_further(condition: Condition, *, words: list[Word]) -> Modifier:
    return relative(condition, words=words).but(follows="modifier")


def side(name: Side) -> Modifier:
    return Modifier(condition=State(state=name))


@nearest
def done_to(action: Action, during: Timing | None) -> Modifier:
    require(action.details or action.purpose or during, "a participle by itself must come before its noun")
    require(action.verb != "be_made" or during, "‘made’ says whose attack it is here, not what was done")
    return Modifier(condition=Did(action=action, during=during))


def excluding(thing: Thing, *, words: list[Word]) -> Modifier:
    """Units are excluded from units, and models from models."""
    lone = (m for m in thing.members if noun_in(m) is None) if isinstance(thing, Group) else ()
    pairs = (part for member in lone for part in filters_of(member) if isinstance(part, AnyOf))
    require(not any(says_and(words, pair) for pair in pairs), "each of those keywords is an item of the list")
    bodies: tuple[Noun, ...] = ("unit", "model")
    nouns = [noun for noun in bodies if noun in _nouns(thing)]
    described = all(isinstance(member, Phrase) for member in members_of(thing))
    return Modifier(
        condition=Not(condition=Is(thing=thing)), nouns=(*nouns, None) if nouns and described else ()
    )


def excluding_their_units(exception: Modifier) -> Modifier:
    """In "one model (excluding X units)", the model is in no such unit."""
    excluded = without_not(exception.condition)
    if exception.nouns != ("unit", None) or not isinstance(excluded, Is):
        raise MisfitError("what is excluded from models must be models, or their units")
    return Modifier(condition=negated(relation("in", excluded.thing)), nouns=("model",))


def from_thing(thing: Thing, *, words: list[Word]) -> Modifier:
    require([word.text for word in words[1:3]] != ["each", "of"], "one from each of several is not supported")
    require(
        noun_in(thing) != "ability" and (not isinstance(thing, Role) or thing.role in UNIT_ROLES),
        "‘from’ after a noun must name a unit or army",
    )
    return Modifier(condition=relation("in", thing))


def aimed_at(target: Thing) -> Modifier:
    """Where no attack is spoken of, "weapons that target it" are those whose attacks do."""
    return Modifier(condition=relation("targeting", target), relative=True, plural=True, nouns=("weapon",))


def of_size(determiner: Determiner, models: Phrase) -> Modifier:
    sized = models.noun == "model" and isinstance(determiner.number, int)
    require(sized, "‘of’ after a unit must give a number of models")
    return Modifier(condition=relation("containing", determined(determiner, models)), nouns=("unit",))


def with_models(models: Phrase) -> Modifier:
    """After "a unit with 8+ models", a characteristic is the models’ and a place is the unit’s."""
    after = after_the_noun(models)
    sized = isinstance(models.count, int) and all(isinstance(part, Compare) for part in after)
    described = models.quantifier in ("some", "no") and after
    require(models.noun == "model" and (sized or described), "‘with’ after a unit must give its models")
    return Modifier(condition=relation("containing", models), nouns=("unit",))


def with_every_model(position: Condition) -> Modifier:
    models = Phrase(noun="model", quantifier="all", filters=(Relation(relation="in", object=SAME),))
    return Modifier(condition=SuchThat(condition=Holds(subject=models, predicate=position)), nouns=("unit",))


def _nouns(thing: Thing) -> set[Noun | NamedNoun | None]:
    return set(map(noun_in, members_of(thing)))


def relation(name: RelationName, thing: Thing, *, words: Sequence[Word] = ()) -> Relation | State:
    require_one_object(thing)
    if name in ("visible_to", "fully_visible_to", "in_base_contact_with"):
        thing = _every_one(thing, words)
    if name == "in":
        if isinstance(thing, Role) and thing.role in _ARMIES:
            # A copy, since it is about to take the span of these words.
            return amend(_ARMIES[thing.role])
        if isinstance(thing, Named) and thing.noun == "section":
            name = "listed_in"
        require(_nouns(thing) <= _CONTAINERS, "‘in’ must be followed by a unit, an army or a place")
    if name in _TO_AN_ARMY and thing == YOU:
        thing = Role(role="your_army")
    if name in _TO_A_UNIT_OR_MODEL:
        bodies = _nouns(thing) <= {"unit", "model", "target", "instance", None}
        require(bodies, "the relation must be to a unit or a model")
    return Relation(relation=name, object=thing)


def yours(name: RelationName) -> Condition:
    return relation(name, YOU)


def made_with(thing: Thing) -> Condition:
    require(_nouns(thing) == {"weapon"} or is_role(thing, WEAPON_ROLES), "an attack is made with a weapon")
    return relation("made_with", thing)


def made_by(thing: Thing, *, words: list[Word]) -> Condition:
    if words[0].text == "made" and _nouns(thing) == {"weapon"}:
        return made_with(thing)
    named_rule = isinstance(thing, Named) and thing.noun != "target"
    bodies = _nouns(thing) <= {"unit", "model", "target", None} and not named_rule
    require(bodies, "‘made by’ and ‘equipped by’ must be followed by a unit or a model")
    return relation("belonging_to", thing)


def both_positions(first: Condition, second: Condition) -> Condition:
    unmeasured = isinstance(first, Within) and first.of is None and first.distance is not None
    require(
        not (unmeasured and is_relation(second, "visible_to")),
        "in ‘within … and visible to’, the distance is from the same thing",
    )
    return all_of(first, second)


def _every_one(thing: Thing, words: Sequence[Word]) -> Thing:
    """To be near "those units" is to be near any, so "both of" them needs saying."""
    said = {(first.text, second.text) for first, second in pairwise(words)}
    if not isinstance(thing, Anaphor) or said.isdisjoint({("both", "of"), ("each", "of"), ("all", "of")}):
        return thing
    among = Relation(relation="among", object=thing)
    return Phrase(noun=thing.noun, quantifier="all", filters=(among,), plural=True, braced=True)


def within(wholly: bool | None, reach: Within, thing: Thing, *, words: Sequence[Word] = ()) -> Within:
    require_one_object(thing)
    lone_keyword = isinstance(thing, Phrase) and thing.bare and thing.noun is None
    require(not (reach.named_range and lone_keyword), "the words after ‘of’ are part of the range’s name")
    if reach.range == "range" and is_pronoun(thing):
        # Units and models have no range of their own.
        thing = thing.but(noun="objective_marker")
    return amend(reach, wholly=bool(wholly), of=_every_one(thing, words))


def within_reach(wholly: bool | None, reach: Within) -> Within:
    require(reach.range in (None, "half_range", "range"), "the range must say what it is measured from")
    return amend(reach, wholly=bool(wholly))


def within_and_visible(
    wholly: bool | None, reach: Within, thing: Thing, *, words: Sequence[Word] = ()
) -> Within:
    require_one_object(thing)
    return amend(reach, wholly=bool(wholly), of=_every_one(thing, words), visible=True)


def within_each_other(wholly: bool | None, reach: Within) -> Within:
    others = Phrase(
        noun=None, quantifier="all", filters=(State(state="other"), Relation(relation="among", object=SAME))
    )
    return amend(reach, wholly=bool(wholly), of=others)


def or_within(near: Condition, distance: Amount, condition: Condition) -> Condition:
    """In "within 6" of it (or within 9" if C)", the reach is longer under that condition."""
    from_one_thing = isinstance(near, Within) and isinstance(near.of, Role | UnitOf)
    require(from_one_thing, "‘or within’ must follow a distance from one known thing")
    return any_of(near, all_of(amend(near, distance=distance), SuchThat(condition=condition)))


def inside(wholly: bool | None, area: Thing) -> Within:
    why = "‘within’ must be followed by a distance or an area"
    for member in members_of(area):
        require(
            is_role(member, ZONE_ROLES | {"the_same"})
            or isinstance(member, Named)
            or _nouns(member) <= _AREAS,
            why,
        )
    if isinstance(area, Named):
        require(area.noun is None, why)
        return Within(named_range=area.name, of=area.owner, wholly=bool(wholly))
    return Within(of=area, wholly=bool(wholly))


def beyond(reach: Within, thing: Thing, *, words: list[Word]) -> Not:
    """Far from all of them is near none. Far from one or more of them is not near them all."""
    require(reach.distance is not None, "‘more than’ must be followed by a distance")
    members = members_of(thing)
    from_some = [_is_one_or_more(member, words) for member in members]
    opposites = tuple(map(_opposite, members, from_some))
    if not isinstance(thing, Group):
        return Not(condition=reach.but(of=opposites[0]))
    from_either = thing.conjunction != "and" and any(from_some)
    require(not from_either or all(from_some), "ambiguous: it may be far from one of the things, or from all")
    return Not(
        condition=reach.but(of=thing.but(members=opposites, conjunction="and" if from_either else "or"))
    )


def _is_one_or_more(thing: Thing, words: list[Word]) -> bool:
    """The same quantifier stands for "any", but "far from any of them" is far from all."""
    some = isinstance(thing, Phrase) and thing.quantifier == "some"
    return some and first_verb(words, thing) not in ("any", "either")


def _opposite(thing: Thing, one_or_more: bool) -> Thing:
    if not isinstance(thing, Phrase) or thing.quantifier == "the":
        return thing
    require(
        thing.quantifier in ("all", "some"), "ambiguous: it may be far from one of the things, or from all"
    )
    return thing.but(quantifier="all" if one_or_more else "some")


def engaged_with(thing: Thing, *, words: Sequence[Word] = ()) -> Within:
    return within(None, range_reach("engagement_range"), thing, words=words)


def distance_reach(distance: Amount, horizontally: bool | None = None, vertical: int | None = None) -> Within:
    return Within(distance=distance, horizontally=bool(horizontally), vertical=vertical)


def range_reach(name: RangeName) -> Within:
    return Within(range=name)


def named_reach(name: str) -> Within:
    return Within(named_range=name)


def obscured(viewer: Thing, obstacle: Thing) -> Obscured:
    return Obscured(viewer=viewer, obstacle=obstacle)


def across(wholly: bool | None, hatchway: Thing, other: Thing) -> Across:
    if is_pronoun(hatchway):
        hatchway = hatchway.but(noun="hatchway")
    require(_nouns(hatchway) == {"hatchway"}, "only a hatchway has an opposite side")
    return Across(hatchway=hatchway, other=other, wholly=bool(wholly))


def at_most_half_strength() -> Condition:
    return any_of(State(state="at_half_strength"), State(state="below_half_strength"))


def having(granted: Thing) -> Condition:
    if isinstance(granted, Group) and granted.conjunction != "and_or":
        parts = map(having, granted.members)
        return all_of(*parts) if granted.conjunction == "and" else any_of(*parts)
    if isinstance(granted, Named) and granted.noun == "keyword":
        return Keyword(keyword=granted.name)
    if isinstance(granted, Ability) and granted.ability.name == "psychic":
        return State(state="psychic")
    return Relation(relation="having", object=granted)


def keyword_runs(keywords: Condition, *, words: list[Word]) -> Condition:
    require(any(isinstance(part, AllOf) for part in walk(keywords)), "single keywords are read as a list")
    require(not any(word.text == "and" for word in words), "‘and’ asks for each keyword, not one")
    return keywords


def possessing(thing: Thing) -> Relation:
    had = isinstance(thing, Phrase) and thing.noun in ("token", "dice", "point", "enhancement")
    require(had, "‘has’ or ‘with’ must be followed by an ability, keyword, token or enhancement")
    return Relation(relation="having", object=thing)


def with_characteristic(name: CharacteristicName, bound: Bound) -> Compare:
    return compared(Characteristic(characteristic=name), bound)


def wounds_up_to(most: int) -> Condition:
    bounds = Bound("at_least", 1), Bound("at_most", most)
    return all_of(*(with_characteristic("wounds_remaining", bound) for bound in bounds))


def unwounded() -> Compare:
    return with_characteristic("wounds_remaining", Bound("equal_to", Characteristic(characteristic="wounds")))


def only_within(reach: Within, thing: Thing) -> Condition:
    """Engaged with those things, and with nothing else."""
    described = isinstance(thing, Phrase) and not any(isinstance(part, Anaphor) for part in walk(thing))
    require(reach.range == "engagement_range" and described, "‘only within’ needs a sort of engaged unit")
    side = (part for part in filters_of(thing) if part in (FRIENDLY, State(state="enemy")))
    others = Phrase(noun="unit", quantifier="some", filters=(*side, negated(Is(thing=thing))), plural=True)
    return all_of(within(None, reach, thing), negated(within(None, reach, others)))


def equipped_besides(weapons: Thing, also: Thing) -> Condition:
    """With "two melee weapons in addition to its claws", it has the claws and two others."""
    require(_nouns(weapons) == _nouns(also) == {"weapon"}, "‘in addition to’ must stand between weapons")
    if not any(isinstance(part, Called) for part in filters_of(weapons)):
        others = Modifier(condition=Not(condition=Is(thing=also), span=also.span))
        weapons = modified(weapons, others).but(span=weapons.span)
    if isinstance(also, Phrase) and (names := [part for part in also.filters if isinstance(part, Called)]):
        # That it has its own weapon goes without saying, so the question is whether it has one of that name.
        also = Phrase(noun="weapon", quantifier="some", filters=tuple(names), span=also.span)
    return all_of(*(relation("equipped_with", each).but(span=each.span) for each in (weapons, also)))


def from_rule(rule: Thing) -> Modifier:
    require(noun_in(rule) in ("ability", "instance"), "only a rule lists abilities")
    return Modifier(condition=Relation(relation="listed_in", object=rule), nouns=("ability", "instance"))


def in_cover() -> Condition:
    return having(Benefit(benefit="cover"))


def not_inflicted_by(cause: Thing) -> Modifier:
    return Modifier(condition=negated(relation("inflicted_by", cause)), nouns=("wound",))


def with_stated(unmodified: bool | None, name: CharacteristicName, bound: Bound) -> Compare:
    return compared(Characteristic(characteristic=name, unmodified=bool(unmodified)), bound)


def with_abbreviated(name: CharacteristicName, bound: Bound, *, words: list[Word]) -> Compare:
    require_abbreviation(words[0])
    return with_characteristic(name, bound)


def characteristic_is(name: CharacteristicName, bound: Bound) -> Modifier:
    return Modifier(condition=with_characteristic(name, bound), relative=True)


def wounds_against_all(comparison: Comparison) -> Compare:
    return unwounded().but(comparison=comparison)


def wounds_against_half(comparison: Comparison) -> Compare:
    whole = wounds_against_all(comparison)
    return whole.but(right=Half(amount=whole.right))


def reach_rather(position: Condition, usual: int, *, words: list[Word]) -> Condition:
    near = without_not(position)
    if not isinstance(near, Within) or near.distance is None or near.instead_of:
        raise MisfitError("‘instead of’ a distance must follow a distance")
    lead = next(word.text for word in reversed(words) if word.text.isalpha())
    require(
        lead != ("than" if near is position else "within"), "one distance is a least, and the other a most"
    )
    changed = amend(near, instead_of=usual)
    return changed if near is position else negated(changed)


def within_either(wholly: bool | None, near: Within, first: Thing, far: Within, second: Thing) -> Condition:
    require(near.distance and far.distance, "‘or’ must stand between two distances")
    return any_of(within(wholly, near, first), within(wholly, far, second))


def in_range_of(reach: Within, thing: Thing) -> Within:
    require(reach.range in ("engagement_range", "range", "half_range"), "‘in’ must be followed by a range")
    return within(None, reach, thing)


def on_or_within(terrain: Thing) -> Within:
    require(_nouns(terrain) <= TERRAIN, "only terrain is stood on")
    return inside(None, terrain)


def outside(area: Thing) -> Not:
    return negated(inside(None, area))


def above_half_strength() -> Not:
    return negated(at_most_half_strength())


def in_the_detachment() -> Modifier:
    """All of an army's units are in its detachment."""
    return Modifier(condition=State(state="friendly"), nouns=("unit", "model", None))


def of_the_selected_type() -> Modifier:
    selected = Anaphor(pointer="that", noun="attack", plural=True, selected=True)
    return Modifier(condition=Relation(relation="among", object=selected), nouns=("attack",))

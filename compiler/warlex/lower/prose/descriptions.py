"""Lowers descriptions.lark."""

from typing import Any

from warlex.lower.forest import amend, nearest, require
from warlex.lower.prose._fit import require_one_object
from warlex.lower.prose._words import AUXILIARIES, first_verb, forms_of, is_plural_verb
from warlex.lower.prose.actions import targeted_by
from warlex.lower.prose.conditions import all_of, any_of, negated
from warlex.lower.syntax import Anaphor, Modifier, Phrase
from warlex.model.ir import (
    Ability,
    Able,
    Across,
    Action,
    AllOf,
    AnyOf,
    Characteristic,
    Compare,
    Did,
    Does,
    Event,
    Exists,
    Group,
    Holds,
    Involving,
    Is,
    Keyword,
    Named,
    Not,
    Obscured,
    Relation,
    Role,
    Roll,
    State,
    SuchThat,
    Timing,
    Trigger,
    UnitOf,
    Was,
    Within,
)
from warlex.model.ir.base import map_children
from warlex.model.ir.descriptions import members_of
from warlex.parser.words import Word

_SAME = Role(role="the_same")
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


def such_that(condition: Any) -> SuchThat:
    return SuchThat(condition=condition)


@nearest
def done_to(action: Action, during: Timing | None) -> Modifier:
    require(action.details or action.purpose or during, "a lone participle goes before its noun")
    require(action.verb != "be_made" or during, "that says whose attack it is")
    return Modifier(condition=Did(action=action, during=during))


def excluding(thing: Any) -> Not:
    return Not(condition=Is(thing=thing))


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


def not_relation(name: Any, thing: Any) -> Any:
    return negated(relation(name, thing))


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


def with_characteristic(name: Any, bound: Compare) -> Compare:
    return amend(bound, left=Characteristic(characteristic=name))


def wounds_up_to(most: int) -> AllOf:
    wounds = Characteristic(characteristic="wounds_remaining")
    low, high = (
        Compare(left=wounds, comparison="at_least", right=1),
        with_wounds(Compare(left=0, comparison="at_most", right=most)),
    )
    return AllOf(conditions=(low, high))


def with_wounds(bound: Compare) -> Compare:
    return with_characteristic("wounds_remaining", bound)


def with_height(bound: Compare) -> Compare:
    return with_characteristic("height", bound)


def either_predicate(*parts: Any, words: list[Word]) -> Any:
    return any_of(*_coordinated(parts, words))


def both_predicates(*parts: Any, words: list[Word]) -> Any:
    return all_of(*_coordinated(parts, words))


def _coordinated(parts: tuple[Any, ...], words: list[Word]) -> list[Any]:
    """Refuses an order that follows a predicate, and shares a closing "this turn" among the deeds."""
    first = first_verb(words)
    for part in parts[1:]:
        before = [word.text for word in words if word.start < part.span[0]]
        verb = first_verb(words, part)
        order = (
            before[-1] in ("and", "or", ",", "but") and forms_of(verb) == {"base"} and verb not in AUXILIARIES
        )
        require(not order or is_plural_verb(first), "the verbs do not agree")
    last = parts[-1].condition if isinstance(parts[-1], Not) else parts[-1]
    if not isinstance(last, Did) or last.during is None or first in AUXILIARIES:
        return list(parts)
    if not all(isinstance(part, Did) and not part.during and not part.just for part in parts[:-1]):
        return list(parts)
    return [part.but(during=last.during) for part in parts[:-1]] + [parts[-1]]


def can_keyword(keyword: str) -> Keyword:
    require(keyword == "FLY", "only FLY is used as a verb")
    return Keyword(keyword=keyword)


def cannot_keyword(keyword: str) -> Any:
    return negated(can_keyword(keyword))


def able(action: Any, *, words: list[Word]) -> Able:
    require("base" in forms_of(first_verb(words, action)), "that needs a plain verb")
    return Able(action=action)


def unable(action: Any, *, words: list[Word]) -> Any:
    return negated(able(action, words=words))


def was_able(action: Any, during: Timing | None, *, words: list[Word]) -> Able:
    return able(action, words=words).but(during=during)


def braced_predicate(condition: Any, *, words: list[Word]) -> Any:
    return negated(condition) if words[0].text == "not" else condition


@nearest
def finite(action: Any, during: Timing | None, *, words: list[Word]) -> Any:
    verb = first_verb(words)
    forms = forms_of(verb)
    require(forms != {"ing"} and verb not in ("be", "been"), "that verb needs an auxiliary")
    return Did(action=action, during=during) if "past" in forms or during else _doing(action)


def _doing(action: Any) -> Any:
    if isinstance(action, Action) and not action.details and action.object is not None:
        if action.verb == "target":
            return relation("targeting", action.object)
        if action.verb == "include":
            return relation("containing", action.object)
    return Does(action=action)


@nearest
def perfect(
    negative: bool | None, recency: str | None, action: Any, during: Timing | None, *, words: list[Word]
) -> Any:
    require("past" in forms_of(first_verb(words, action)), "‘has’ needs a participle")
    did = Did(action=action, during=during, just=recency == "just")
    return negated(did) if negative else did


@nearest
def does_not(action: Any, during: Timing | None, *, words: list[Word]) -> Any:
    require("base" in forms_of(first_verb(words, action)), "‘not’ needs a plain verb")
    past = words[0].text == "did" or during
    return negated(Did(action=action, during=during) if past else _doing(action))


@nearest
def not_done_to(recency: str | None, action: Action, during: Timing | None, *, words: list[Word]) -> Any:
    return negated(recently_done_to(recency, action, during, words=words))


@nearest
def recently_done_to(recency: str | None, action: Action, during: Timing | None, *, words: list[Word]) -> Any:
    if "past" in forms_of(words[0].text) or during:
        return Did(action=action, during=during, just=recency == "just")
    return Does(action=action)


def progressive(negative: bool | None, action: Any, during: Timing | None, *, words: list[Word]) -> Any:
    """What a unit is doing, it is doing this phase, so those words add nothing."""
    require(forms_of(first_verb(words, action)) == {"ing"}, "‘is’ needs a verb in -ing")
    require(during is None or during.which == "current", "that is not now")
    doing = Was(condition=_doing(action)) if words[0].text in ("was", "were") else _doing(action)
    return negated(doing) if negative else doing


def just_did(action: Any, *, words: list[Word]) -> Did:
    require("past" in forms_of(first_verb(words, action)), "‘just’ needs a past tense")
    return Did(action=action, just=True)


def is_thing(thing: Any, *, words: list[Word]) -> Any:
    require(not isinstance(thing, Phrase) or thing.noun or thing.quantifier != "all", "that is a keyword")
    counted = any(
        getattr(m, "quantifier", "") in ("exactly", "up_to") and not _is_part(m) for m in members_of(thing)
    )
    require(not counted, "that count starts a new thing")
    if isinstance(thing, Named) and thing.noun is None:
        require(thing.owner or words[0].text in ("your", "the"), "that is a named state")
    return State(state="warlord") if thing == Role(role="your_warlord") else Is(thing=thing)


@nearest
def gap(subject: Any, predicate: Any, during: Timing | None) -> Any:
    known = (
        isinstance(subject, Anaphor | Role | UnitOf | Group) or getattr(subject, "quantifier", "") == "some"
    )
    require(known, "a clause without ‘that’ needs a known subject")
    require(during is None or isinstance(predicate, Did), "only a past deed has an occasion")
    bare = predicate.condition if isinstance(predicate, Not) else predicate
    if isinstance(bare, Does) and bare.action == Action(verb="control", object=_SAME):
        owner = Role(role="your_army") if subject == Role(role="you") else subject
        controlled = Relation(relation="controlled_by", object=owner)
        return negated(controlled) if bare is not predicate else controlled
    predicate = predicate.but(during=during) if during else predicate
    return SuchThat(condition=Holds(subject=subject, predicate=predicate))


def roll_taken_for(roll: Roll) -> Did:
    return Did(action=Action(verb="make", object=roll), just=True)


def gap_verb(verb: Any, *, words: list[Word]) -> Any:
    return _in_tense(Action(verb=verb, object=_SAME), words)


def _in_tense(action: Action, words: list[Word]) -> Did | Does:
    forms = forms_of(words[0].text)
    require(forms != {"ing"}, "that verb needs an auxiliary")
    return Did(action=action) if "past" in forms else Does(action=action)


def gap_not(verb: Any) -> Not:
    return Not(condition=Does(action=Action(verb=verb, object=_SAME)))


def gap_relation(name: Any) -> Relation:
    return Relation(relation=name, object=_SAME)


def gap_engaged() -> Within:
    return Within(range="engagement_range", of=_SAME)


def gap_within(wholly: bool | None, reach: Within) -> Within:
    return amend(reach, of=_SAME, wholly=bool(wholly))


@nearest
def gap_was(subject: Any, place: Within, at: Trigger | None) -> Any:
    return gap(subject, Was(condition=place, at=at, span=place.span), None)


def gap_via(verb: Any, preposition: Any, *, words: list[Word]) -> Any:
    return _in_tense(Action(verb=verb, details=(Involving(preposition=preposition, thing=_SAME),)), words)


def gap_charged(*, words: list[Word]) -> Any:
    declared = gap_via("declare", "against", words=words)
    return declared.but(action=declared.action.but(object=Phrase(noun="charge", quantifier="a")))


def gap_attachable() -> Able:
    return Able(action=Action(verb="be_attached", details=(Involving(preposition="to", thing=_SAME),)))


def _is_part(thing: Any) -> bool:
    return any(getattr(part, "relation", "") in ("among", "targeted_by") for part in thing.filters)


def from_thing(thing: Any) -> Modifier:
    require(not isinstance(thing, Role) or "unit" in thing.role, "nothing is from there")
    return Modifier(condition=relation("in", thing))


def obscured(viewer: Any, obstacle: Any) -> Obscured:
    return Obscured(viewer=viewer, obstacle=obstacle)


def across(wholly: bool | None, hatchway: Any, other: Any) -> Across:
    require(_nouns(hatchway) == {"hatchway"}, "that has no sides")
    return Across(hatchway=hatchway, other=other, wholly=bool(wholly))


def being(condition: Any, *, words: list[Word]) -> Any:
    """ "Was destroyed" and "was the target" tell of deeds, not of states."""
    if words[0].text not in ("was", "were"):
        return condition
    bare = condition.condition if isinstance(condition, Not) else condition
    require(bare != State(state="destroyed") and not isinstance(bare, Able), "that is a deed")
    if isinstance(bare, Relation) and bare.relation == "targeted_by":
        done = Did(action=targeted_by(bare.object))
        return done if bare is condition else negated(done)
    subjunctive = words[0].text == "were" and isinstance(bare, Is | Keyword)
    return condition if subjunctive else Was(condition=condition)


@nearest
def was_so(condition: Any, at: Trigger | None) -> Was:
    return Was(condition=condition, at=at)


def started_so(period: Any, condition: Any) -> Was:
    require(period != "battle", "that is to start the battle")
    return was_so(condition, Trigger(timings=(Timing(period=period, moment="start", which="current"),)))


def in_those_timings(timings: tuple[Timing, ...]) -> Trigger:
    return Trigger(timings=timings)


def when_done_to(subject: Any, action: Action) -> Trigger:
    return Trigger(events=(Event(subject=subject, action=action),))


def having_near(things: Phrase) -> Any:
    """ "Has a unit embarked within it" and "had models destroyed" say that there are such things."""
    if things.noun == "model" and not things.modifiers and not things.owned:
        return relation("containing", things)
    require(things.noun in ("unit", "model") and things.modifiers, "that is not had")
    aimed = _with_the_same(things)
    if aimed == things:
        require(
            things.noun == "model" and isinstance(things.filters[-1], Did), "that says nothing of its subject"
        )
        aimed = things.but(filters=(*things.filters, Relation(relation="in", object=_SAME)))
    return SuchThat(condition=Exists(things=aimed))


def _with_the_same(node: Any) -> Any:
    if isinstance(node, Anaphor) and node.pointer == "it" and node.noun != "weapon":
        return _SAME.but(span=node.span)
    return map_children(node, _with_the_same)


@nearest
def any_complement(*parts: Any) -> Any:
    shared = isinstance(parts[0], Is) and getattr(parts[0].thing, "noun", "") is None
    require(
        not (shared and isinstance(parts[-1], Keyword | AllOf | AnyOf)), "the article covers both keywords"
    )
    return any_of(*parts)


def or_not(first: Any, second: Any) -> Any:
    return any_of(first, negated(second))


def able_to_all(*actions: Any, words: list[Word]) -> Any:
    return all_of(*(able(action, words=words) for action in actions))


def gap_just(deed: Any) -> Did:
    return amend(gap_perfect(deed), just=True)


def gap_perfect(deed: Any) -> Did:
    require(isinstance(deed, Did), "that needs a past tense")
    return amend(deed)  # type: ignore[no-any-return]


def gap_able(verb: Any) -> Able:
    return Able(action=Action(verb=verb, object=_SAME))


def made_by(thing: Any, *, words: list[Word]) -> Any:
    if words[0].text == "made" and _nouns(thing) == {"weapon"}:
        return made_with(thing)
    require(not isinstance(thing, Named) or thing.noun == "target", "that needs a unit or a model")
    require(_nouns(thing) <= {"unit", "model", "target", None}, "that needs a unit or a model")
    return relation("belonging_to", thing)


def within_each_other(wholly: bool | None, reach: Within) -> Within:
    others = Phrase(
        noun=None, quantifier="all", filters=(State(state="other"), Relation(relation="among", object=_SAME))
    )
    return amend(reach, wholly=bool(wholly), of=others)


def on_named(name: str) -> Within:
    return Within(named_range=name)


def not_both(first: Any, second: Any) -> Any:
    return any_of(negated(first), negated(second))


def own_past(subject: Any, condition: Any) -> Holds:
    """In "destroyed while it was in range", "it" is the one destroyed."""
    return Holds(subject=_with_the_same(subject), predicate=condition)


def while_placed(position: Any) -> Holds:
    return Holds(subject=_SAME, predicate=position)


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


@nearest
def has_been_targeted(negative: bool | None, thing: Any, during: Timing | None) -> Any:
    did = Did(action=targeted_by(thing), during=during)
    return negated(did) if negative else did


def only_contains(models: Any) -> Any:
    require(isinstance(models, Phrase) and models.count and not models.filters, "that is no size")
    return relation("containing", models)

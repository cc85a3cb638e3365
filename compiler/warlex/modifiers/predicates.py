"""Turns single conditions on units, models and attacks into facts."""

from dataclasses import replace

from warlex.model import ir
from warlex.model.values import CoreAbility, WeaponAbility
from warlex.modifiers import actions, amounts
from warlex.modifiers.conditions import (
    Fact,
    Formula,
    Some,
    as_condition,
    conjuncts,
    every,
    keeping,
    negated,
    simplified,
    some,
)
from warlex.modifiers.facts import LASTING, FactName
from warlex.modifiers.view import (
    ATTACK,
    ATTACKER,
    BEARER,
    ELSEWHERE,
    OTHER,
    TARGET,
    Body,
    View,
    gap,
    name_of,
    noun_of,
    used,
)
from warlex.modifiers.vocabulary import understood

_STATES: dict[str, FactName] = {
    "battle_shocked": "battle_shocked",
    "below_half_strength": "below_half_strength",
    "at_half_strength": "at_half_strength",
    "below_starting_strength": "below_starting_strength",
    "hidden": "hidden",
    "engaged": "engaged",
    "attached": "attached",
}
_AREAS = ("your_deployment_zone", "your_opponents_deployment_zone", "no_mans_land", "the_battlefield")
_TERRAIN = ("terrain_area", "terrain_feature")
_SOME = ("a", "the", "some")


def of_attack(view: View, condition: ir.Node) -> Formula:
    match condition:
        case ir.State(state="ranged"):
            return Fact("ranged")
        case ir.State(state="melee"):
            return Fact("melee")
        case ir.State(state="psychic"):
            return Fact("weapon_ability", value="psychic")
        case ir.State(state="snap_shooting" | "overwatch"):
            return ATTACKER.fact("overwatch")
        case ir.Called():
            return Fact("weapon" if condition.weapon else "weapon_family", value=condition.name)
        case ir.Relation(relation="having"):
            return _has(view, condition.object, None)
        case ir.Relation(relation="made_with" | "among" | "inflicted_by"):
            return view.fits(condition.object, ATTACK)
        case ir.Relation(relation="belonging_to"):
            return view.fits(condition.object, ATTACKER)
        case ir.Relation(relation="targeting"):
            return view.fits(condition.object, TARGET.unit)
        case ir.Was():
            return view.test(condition.condition, ATTACK)
        case ir.Does() | ir.Did():
            return actions.attack_does(view, condition.action)
    return gap(condition)


def of_body(view: View, condition: ir.Node, body: Body) -> Formula:
    match condition:
        case ir.Keyword(keyword=keyword):
            return body.fact("keyword" if body.whole else "model_keyword", keyword)
        case ir.State():
            return _in_state(view, condition, body)
        case ir.Called(weapon=False):
            return body.fact("state", condition.name)
        case ir.Relation():
            return _related(view, condition, body)
        case ir.Within():
            return _within(view, condition, body)
        case ir.Obscured() if _is_behind_bearer(view, condition, body):
            return body.fact("obscured")
        case ir.Was() if keeping(was := view.test(condition.condition, body), LASTING) == was:
            return was
        case ir.Did():
            return actions.did(view, condition, body)
        case ir.Does():
            return actions.does(view, condition.action, body)
    return gap(condition, body)


def _is_behind_bearer(view: View, obscured: ir.Obscured, body: Body) -> bool:
    if body.who != "target" or view.fits(obscured.viewer, ATTACKER) is not True:
        return False
    return view.fits(obscured.obstacle, BEARER) is True


def contains(view: View, thing: ir.Node, body: Body, *more: Formula) -> Formula:
    """When the unit has a model that is such a thing. `more` is what else the `other` model must be."""
    if isinstance(known := view.bound(thing), Body) and not more:
        return view.same(body.unit, known)
    if known == ELSEWHERE:
        return False
    if isinstance(thing, ir.Selector) and thing.count is not None and thing.quantifier != "exactly":
        return amounts.counted(thing, body)
    if isinstance(thing, ir.Selector) and thing.count is not None and not thing.filters:
        return amounts.counted(thing, body)
    if view.origin:
        return gap(thing, body)
    return _containing(view, body, every((replace(view, origin=body).fits(thing, OTHER), *more)))


def _containing(view: View, body: Body, which: Formula) -> Formula:
    """What is true of a whole unit is said of the unit. So is one keyword, which it has from its models."""
    which = simplified(which)
    if isinstance(which, Some):
        return some(_containing(view, body, part) for part in which.any)
    outside, inside = [], []
    for part in conjuncts(which):
        if part == OTHER.fact("friendly"):
            outside.append(view.is_friendly(body))
        elif part == negated(OTHER.fact("friendly")):
            outside.append(negated(view.is_friendly(body)))
        elif part == OTHER.fact("bearers_unit"):
            outside.append(view.same(BEARER.unit, body))
        elif part != OTHER.fact("same_unit"):
            inside.append(part)
    match inside:
        case []:
            return every(outside)
        case [Fact("model_keyword" | "keyword", "other", value)]:
            return every((*outside, body.fact("keyword", value)))
        case [Fact("bearer", "other")]:
            return every((*outside, view.same(BEARER.unit, body)))
    return which and every((*outside, Fact("contains", body.who, which=as_condition(every(inside)))))


def exists(which: Formula) -> Formula:
    """When some model anywhere is like this. One in the bearer's unit is said to be there."""
    which = simplified(which)
    parts = [part for part in conjuncts(which) if part != OTHER.fact("friendly")]
    for home in (OTHER.fact("bearers_unit"), OTHER.fact("same_unit")):
        if home in parts:
            parts.remove(home)
            return Fact("contains", "bearer", which=as_condition(every(parts)))
    return which and Fact("exists", which=as_condition(which))


def _in_state(view: View, condition: ir.State, body: Body) -> Formula:
    taking_part = view.in_attack and body.model in view.present
    match condition.state:
        case "friendly":
            return view.is_friendly(body)
        case "enemy":
            return negated(view.is_friendly(body))
        case "leader" if not body.whole:
            return body.fact("leader")
        case "bodyguard" if not body.whole:
            return every((body.fact("attached"), negated(body.fact("leader"))))
        case "warlord":
            return every(
                (body.fact("keyword" if body.whole else "model_keyword", "CHARACTER"), body.fact("warlord"))
            )
        case "other" if body.who == "other" and body.whole and view.origin != BEARER:
            return negated(body.fact("same_unit"))
        case "other":
            return negated(view.same(view.roles["this_unit" if body.whole else "this_model"], body))
        case "at_starting_strength":
            return negated(body.fact("below_starting_strength"))
        case "closest" if body.who in ("target", "bearer"):
            return body.fact("closest")
        case "eligible" if view.in_attack and body.who in ("target", "bearer"):
            return view.same(TARGET.unit, body) or gap(condition, body)
        case "visible" if body.who == "target":
            return Fact("visible")
        case "destroyed" | "embarked" if taking_part:
            return False
    return body.fact(_STATES[condition.state]) if condition.state in _STATES else gap(condition, body)


def _related(view: View, condition: ir.Relation, body: Body) -> Formula:
    thing = condition.object
    match condition.relation, thing:
        case ("in", ir.Role(role="reserves" | "strategic_reserves")) | ("embarked_within", _) if (
            view.in_attack and body.model in view.present
        ):
            return False
        case "in", _ if (area := _in_area(view, thing, body, wholly=False)) is not None:
            return area
        case "in", _ if noun_of(thing) in ("unit", None):
            return view.fits(thing, body.unit)
        case "among" | "belonging_to", _ if noun_of(thing) in ("unit", "model", None):
            fitting = view.fits(thing, body)
            # An enemy unit can be "your" chosen one.
            return fitting or (condition.relation == "belonging_to" and body.whole and gap(condition, body))
        case "containing", _ if noun_of(thing) in ("model", None):
            return contains(view, thing, body)
        case "having", _:
            return _has(view, thing, body)
        case "leading" | "attached_to", _:
            leads = body.fact("leader") if body.who == "other" else body.fact("leading")
            return every((view.fits(thing, body.unit), leads))
        case "led_by", _:
            return contains(view, thing, body, OTHER.fact("leader"))
        case "in_the_same_unit_as", _ if isinstance(known := view.bound(thing), Body):
            return view.same(known.unit, body)
        case "in_the_same_unit_as", _ if body.who == "bearer":
            return contains(view, thing, body, negated(OTHER.fact("bearer")))
        case "targeting", _ if view.in_attack and body.who == "attacker":
            return view.fits(thing, TARGET.unit)
        case "equipped_with", _:
            return _equipped(view, thing, body)
        case "visible_to", _ if body.who == "target" and view.fits(thing, ATTACKER) is not False:
            fitting = view.fits(thing, ATTACKER)
            return some((every((fitting, Fact("visible"))), every((negated(fitting), gap(condition, body)))))
        case "affected_by", ir.Role(role="this_ability"):
            return every((view.is_friendly(body), used("choice"), body.fact("picked")))
        case "affected_by", ir.Selector(noun="order", filters=(), count=None):
            return body.fact("state", "ordered")
        case "affected_by", _ if name := name_of(thing):
            return body.fact("state", name)
    return gap(condition, body)


def _has(view: View, thing: ir.Node, body: Body | None) -> Formula:
    """When the body or, with none, the weapon has an ability, keyword or token."""
    match thing:
        case ir.Group():
            return (every if thing.conjunction == "and" else some)(_has(view, m, body) for m in thing.members)
        case ir.Ability(ability=WeaponAbility() as wanted, owner=None) if not body:
            # The core rules ignore an ability's number when a rule asks who has it.
            return Fact("weapon_ability", value=str(wanted) if wanted.against else wanted.name)
        case ir.Role(role="this_ability") if not body:
            return Fact("weapon_has_rule")
        case ir.Role(role="this_ability") if body:
            return view.is_friendly(body) and body.fact("bearers_unit" if body.whole else "bearer")
        case ir.Named(noun="keyword", owner=None) if body:
            return view.test(ir.Keyword(keyword=thing.name.upper()), body)
        case ir.Ability(ability=CoreAbility(name=core), owner=None) if body:
            return body.fact("ability", core)
    if (name := name_of(thing)) and understood(thing):
        return body.fact("ability", name) if body else Fact("weapon_ability", value=name)
    return gap(ir.Relation(relation="having", object=thing, span=thing.span), body)  # type: ignore[arg-type]


def _equipped(view: View, thing: ir.Node, body: Body) -> Formula:
    match thing:
        case _ if view.bound(thing) == ATTACK and body.who == "other":
            return gap(thing, body)
        case ir.Selector() if view.bound(thing) == ATTACK:
            return every((view.same(body, ATTACKER), _equipped(view, thing.but(label=None), body)))
        case ir.Group(conjunction=conjunction, members=members):
            return (every if conjunction == "and" else some)(_equipped(view, each, body) for each in members)
        case ir.Selector(
            filters=(ir.Called(name=name, weapon=True),), count=int(count), quantifier="exactly"
        ):
            return body.fact("equipped", f"{count} {name}" if count > 1 else name)
        case ir.Selector(filters=(ir.Called(name=name, weapon=True),), count=None):
            return body.fact("equipped", name)
    return view.same(body, ATTACKER) if view.bound(thing) == ATTACK else gap(thing, body)


def _in_area(view: View, thing: ir.Node | None, body: Body, *, wholly: bool) -> Formula | None:
    match thing:
        case ir.Role(role="the_battlefield") if view.in_attack and body.model in view.present:
            return True
        case ir.Role(role=role) if role in _AREAS:
            return Fact("in_area", body.who, role, wholly=wholly)
        case ir.Selector(noun=noun, filters=(), count=None, label=None) if noun in _TERRAIN:
            return Fact("in_area", body.who, "terrain", wholly=wholly)
        case ir.Named() if name := name_of(thing):
            return Fact("state", body.who, name, wholly=wholly)
    return None


def _within(view: View, within: ir.Within, body: Body) -> Formula:
    of = within.of
    if within.named_range:
        return _in_named_range(view, within, within.named_range, body)
    if within.distance is None and within.range is None:
        area = _in_area(view, of, body, wholly=within.wholly)
        return gap(within, body) if area is None else area
    if within.range == "range":
        return _on_objective(view, of, body) if of and not within.wholly else gap(within, body)
    if isinstance(of, ir.Selector) and view.bound(of) == ELSEWHERE:
        of = of.but(label=None)
    other = view.bound(of) if of else ATTACKER if view.in_attack else ELSEWHERE
    opposed = isinstance(other, Body) and {body.who, other.who} == {"attacker", "target"}
    described = view.fits(of, other) if opposed and of and other else True
    if within.range == "half_range":
        return every((described, Fact("half_range"))) if opposed else gap(within, body)
    reach = within.distance if within.range is None else within.range
    if not isinstance(reach, int | str) or reach == "unit_coherency":
        return gap(within, body)
    if opposed and not within.wholly:
        return every((described, Fact("within", value=reach), not within.visible or Fact("visible")))
    if within.visible or other == ELSEWHERE or not of:
        return gap(within, body)
    return _near(view, within, of, body, reach)


def _near(view: View, within: ir.Within, of: ir.Node, body: Body, reach: int | str) -> Formula:
    other = view.bound(of)
    if isinstance(other, Body):
        described = view.fits(of, other)
        if other.who == body.who:
            return every((described, isinstance(reach, int)))
        if body.who == "bearer" and not within.wholly:
            body, other = other, body
        if other == BEARER:
            return every((described, Fact("near_bearer", body.who, reach, wholly=within.wholly)))
        if other == BEARER.unit:
            home = OTHER.fact("bearers_unit")
            return every((described, Fact("near", body.who, reach, which=home, wholly=within.wholly)))
        return gap(within, body)
    single = all(not isinstance(each, ir.Selector) or each.quantifier in _SOME for each in _members(of))
    if (
        view.origin
        or not single
        or any(noun_of(each) not in ("unit", "model", None) for each in _members(of))
    ):
        return gap(within, body)
    which = simplified(replace(view, origin=body).fits(of, OTHER))
    return which and Fact("near", body.who, reach, which=as_condition(which), wholly=within.wholly)


def _members(thing: ir.Node) -> tuple[ir.Node, ...]:
    return thing.members if isinstance(thing, ir.Group) else (thing,)


def _in_named_range(view: View, within: ir.Within, name: str, body: Body) -> Formula:
    """The range is a state if it is that of the army as a whole, and not of some of its models."""
    match within.of:
        case (
            None | ir.Role(role="your_army") | ir.Selector(filters=(ir.State(state="friendly"),), count=None)
        ):
            return Fact("state", body.who, name, wholly=within.wholly)
    return _near(view, within, within.of, body, name) if not within.visible else gap(within, body)


def _on_objective(view: View, marker: ir.Node, body: Body) -> Formula:
    """The value says which markers count: any, the unit's own player's, its enemy's, or a named one."""
    if isinstance(marker, ir.Ref) and noun_of(view.definitions.get(marker.label)) == "objective_marker":
        return every((used("choice"), body.fact("on_objective", "picked")))
    if not (
        isinstance(marker, ir.Selector) and marker.noun == "objective_marker" and marker.quantifier in _SOME
    ):
        return gap(marker, body)
    yours = ir.Relation(relation="belonging_to", object=ir.Role(role="your_army"))
    match [part for part in marker.filters if part != yours]:
        case []:
            return body.fact("on_objective", "any")
        case [ir.Called(name=name)]:
            return body.fact("on_objective", name)
        case [ir.Relation(relation="controlled_by", object=player)]:
            if isinstance(own := view.fits(player, body), bool):
                return body.fact("on_objective", "own" if own else "enemy")
        case [ir.Not(condition=ir.Relation(relation="controlled_by", object=player))]:
            if isinstance(own := view.fits(player, body), bool):
                return body.fact("on_objective", "not own" if own else "not enemy")
    return gap(marker, body)

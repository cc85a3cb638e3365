"""Decides single conditions on units, models and attacks, from the datasheets and the situation."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from warlex.model import ir
from warlex.model.ir.descriptions import members_of
from warlex.model.values import WeaponAbility
from warlex.play.interpreter import deeds
from warlex.play.interpreter.amounts import compared
from warlex.play.interpreter.vocabulary import understood
from warlex.play.table.scene import Absent, Attack, Entity, Marker, unit_of
from warlex.play.table.units import Model, Unit, name_key, situation_field, unit_has_keyword
from warlex.play.truth import Truth, every, negated, some, unknown
from warlex.text.normalise import fold

if TYPE_CHECKING:
    from warlex.play.interpreter.judge import Judge

# The states that the player can give a unit under their own names.
_GIVEN = (
    "battle_shocked", "below_half_strength", "at_half_strength", "below_starting_strength",
    "at_starting_strength", "closest", "hidden", "fully_visible", "engaged", "embarked", "destroyed",
)  # fmt: skip
_ARMY_FACTION = ir.Named(name="army faction")
_RESULTS = (ir.State(state="successful"), ir.State(state="failed"))
_AREAS = ("your_deployment_zone", "your_opponents_deployment_zone", "no_mans_land")
_COUNTS = {"exactly": operator.eq, "more_than": operator.gt, "fewer_than": operator.lt, "up_to": operator.le}
_COUNTS["at_least"] = operator.ge


def decide(judge: Judge, condition: Any, entity: Entity | None) -> Truth:
    if isinstance(condition, ir.Compare):
        return compared(judge, condition, entity)
    if isinstance(condition, ir.During):
        return deeds.is_now(judge, condition.timing)
    if isinstance(entity, Attack):
        return _of_attack(judge, condition, entity)
    if isinstance(entity, Unit | Model):
        return _of_body(judge, condition, entity)
    if isinstance(entity, Marker):
        return _of_marker(judge, condition, entity)
    return _of_absent(judge, condition, entity) if entity else unknown()


def of_no_entity(judge: Judge, subject: Any, predicate: Any) -> Truth | None:
    """Decides what is said of the dice, the army or a rule that is active. None for any other subject."""
    if (
        judge.attack
        and isinstance(predicate, ir.Does | ir.Did)
        and deeds.is_plain(predicate.action, "be_scored")
    ):
        return deeds.is_critical(judge.attack, subject)
    if isinstance(predicate, ir.Does) and deeds.is_fast_rolling(predicate.action):
        return False
    own = next(unit for unit in judge.units if unit.side == judge.side)
    if subject == _ARMY_FACTION:
        # An allied unit need not share its army's faction, so only a match settles it.
        return judge.test(predicate, own) or unknown()
    if isinstance(subject, ir.Roll) and predicate in _RESULTS:
        passed = own.state("test passed")
        return passed if predicate == _RESULTS[0] else negated(passed)
    if isinstance(predicate, ir.Relation) and predicate.relation == "active_for" and (name := _name(subject)):
        return every((judge.fits(predicate.object, own), own.state(name)))
    return None


def is_warlord(unit: Unit) -> Truth:
    return every((unit_has_keyword(unit, "CHARACTER"), unit.state("warlord")))


def _name(thing: Any) -> str | None:
    """The name of a rule, token or other thing that is described by its name alone."""
    match thing:
        case ir.Named(owner=None):
            return thing.name
        case ir.Selector(filters=(ir.Called(name=name),), quantifier="a" | "some" | "the"):
            return name
    return None


def _of_attack(judge: Judge, condition: Any, attack: Attack) -> Truth:
    match condition:
        case ir.State(state="ranged" | "melee"):
            return attack.weapon.kind == condition.state
        case ir.State(state="psychic"):
            return attack.has("psychic")
        case ir.State(state="snap_shooting"):
            return attack.maker.unit.state("overwatch")
        case ir.Called(weapon=False):
            # A family of weapons, such as plasma weapons.
            return f" {fold(condition.name)}" in f" {fold(attack.weapon.name)}" or unknown()
        case ir.Called():
            names = (attack.weapon.name, f"{attack.weapon.name} {attack.weapon.profile}")
            return name_key(condition.name) in map(name_key, names)
        case ir.Relation(relation="having"):
            return _has_ability(attack, condition.object)
        case ir.Relation(relation="made_with" | "among" | "inflicted_by"):
            return judge.fits(condition.object, attack)
        case ir.Relation(relation="belonging_to"):
            return judge.fits(condition.object, attack.maker)
        case ir.Relation(relation="targeting"):
            return judge.fits(condition.object, attack.target)
        case ir.Does() | ir.Did():
            return deeds.attack_does(judge, condition.action, attack)
    return unknown()


def _has_ability(attack: Attack, thing: Any) -> Truth:
    if isinstance(thing, ir.Group):
        joined = every if thing.conjunction == "and" else some
        return joined(_has_ability(attack, member) for member in thing.members)
    if not (understood(thing) and isinstance(thing, ir.Ability) and isinstance(thing.ability, WeaponAbility)):
        return unknown()
    wanted = thing.ability
    return wanted in attack.abilities if wanted.value or wanted.against else attack.has(wanted.name)


def _of_body(judge: Judge, condition: Any, body: Unit | Model) -> Truth:
    unit = body if isinstance(body, Unit) else body.unit
    match condition:
        case ir.Keyword(keyword=keyword):
            return unit_has_keyword(body, keyword) if isinstance(body, Unit) else body.has_keyword(keyword)
        case ir.State():
            return _in_state(judge, condition.state, body, unit)
        case ir.Called(weapon=False):
            named = any(name_key(part.name) == name_key(condition.name) for part in unit.parts)
            return named or unit.state(condition.name)
        case ir.Relation():
            return _related(judge, condition.relation, condition.object, body, unit)
        case ir.Within():
            return _within(judge, condition, unit)
        case ir.Obscured() if isinstance(judge.bound(condition.obstacle), Absent):
            return judge.used or unknown()
        case ir.Did():
            return deeds.did(judge, condition, body, unit)
        case ir.Does():
            return deeds.does(judge, condition.action, body, unit)
    return unknown()


def _in_state(judge: Judge, state: str, body: Unit | Model, unit: Unit) -> Truth:
    attack = judge.attack
    match state:
        case "friendly" | "enemy":
            return (unit.side == judge.side) == (state == "friendly")
        case "attached":
            return unit.attached or unknown(situation_field(unit.side, "leaders"))
        case "leader" | "bodyguard" if isinstance(body, Model) and unit.attached:
            return body.part.leader == (state == "leader")
        case "warlord":
            return is_warlord(unit)
        case "other" if unit_of(judge.roles.get("this_model", Absent())) is unit:
            owner = ir.Role(role="this_unit" if isinstance(body, Unit) else "this_model")
            return negated(judge.fits(owner, body))
        case "other" if attack is None:
            return True
        case "eligible" if attack and unit is attack.target:
            return True
        case "visible" if attack and unit is attack.target:
            return not attack.situation.indirect
        case "engaged" if attack and attack.phase == "fight":
            return True
        case "destroyed" | "embarked" if attack:
            return False
    return unit.state(state) if state in _GIVEN else unknown()


def _related(judge: Judge, relation: str, thing: Any, body: Unit | Model, unit: Unit) -> Truth:
    role, noun = getattr(thing, "role", None), getattr(thing, "noun", None)
    match relation:
        case "in" if judge.attack and role in ("the_battlefield", "reserves", "strategic_reserves"):
            return bool(role == "the_battlefield")
        case "in" if role in _AREAS:
            return unit.state(f"in {role}")
        case "in" if noun in ("terrain_area", "terrain_feature") and not getattr(thing, "filters", True):
            return unit.state("in terrain")
        case "belonging_to" if isinstance(body, Unit):
            # An enemy unit can be "your" chosen one.
            return judge.fits(thing, body) or unknown()
        case "in" | "among" | "belonging_to" if noun in ("unit", "model", None):
            return judge.fits(thing, unit if relation == "in" else body)
        case "containing" if noun in ("unit", "model", None):
            return _contains(judge, thing, unit)
        case "having":
            return some(_has(judge, member, body, unit) for member in members_of(thing))
        case "leading" | "led_by" | "attached_to":
            return _joined(judge, relation, thing, body, unit)
        case "equipped_with" if judge.attack and unit is judge.attack.maker.unit:
            return _equipped(judge, thing, judge.attack)
        case "visible_to" if judge.attack and unit is judge.attack.target:
            return (
                not judge.attack.situation.indirect and judge.fits(thing, judge.attack.maker)
            ) or unknown()
        case "affected_by" if role == "this_ability":
            return judge.vouched(unit.side == judge.side or unknown(), "the player picks what it affects")
        case "affected_by" if name := _name(thing):
            return unit.state(name)
        case "affected_by" if noun == "order" and not getattr(thing, "filters", True):
            return unit.state("ordered")
    return unknown()


def _contains(judge: Judge, thing: Any, unit: Unit) -> Truth:
    count = getattr(thing, "count", None)
    if count is None:
        return some(judge.fits(thing, model) for model in unit.models)
    if isinstance(count, int) and thing.noun == "model" and not thing.filters and judge.attack:
        return _COUNTS[thing.quantifier](unit.size, count) if thing.quantifier in _COUNTS else unknown()
    return unknown()


def _has(judge: Judge, thing: Any, body: Unit | Model, unit: Unit) -> Truth:
    parts = unit.parts if isinstance(body, Unit) else (body.part,)
    match thing:
        case ir.Role(role="this_ability") if isinstance(owner := judge.roles.get("this_model"), Model):
            return owner.part in parts
        case ir.Named(noun="keyword"):
            return judge.test(ir.Keyword(keyword=thing.name), body)
        case ir.Ability(ability=wanted, owner=None) if wanted.value is None:
            own = any(ability.name == wanted.name for part in parts for ability in part.core_abilities)
            return own or unit.state(wanted.name)
        case ir.Benefit(benefit="cover") if judge.attack and unit is judge.attack.target:
            return judge.attack.situation.cover or unknown("cover")
    if name := _name(thing):
        return any(name_key(name) in part.abilities for part in parts) or unit.state(name)
    return unknown()


def _joined(judge: Judge, relation: str, thing: Any, body: Unit | Model, unit: Unit) -> Truth:
    """The relations between a leader and its bodyguard."""
    if not unit.attached:
        alone = (
            unit.state("leading") if relation != "led_by" else unknown(situation_field(unit.side, "leaders"))
        )
        return every((judge.fits(thing, unit), alone)) if judge.bound(thing) else alone
    if relation == "led_by":
        return some(judge.fits(thing, model) for model in unit.models if model.part.leader)
    return (isinstance(body, Unit) or body.part.leader) and judge.fits(thing, unit)


def _equipped(judge: Judge, thing: Any, attack: Attack) -> Truth:
    """Only the weapon that attacks is known to be there."""
    count = getattr(thing, "count", None) or 1
    one = thing.but(quantifier="a", count=None) if isinstance(thing, ir.Selector) else thing
    enough = count == 1 or (attack.maker.unit.size == 1 and isinstance(count, int) and attack.count == count)
    return (enough and judge.fits(one, attack)) or unknown()


def _within(judge: Judge, within: ir.Within, unit: Unit) -> Truth:
    attack, of = judge.attack, within.of
    if name := within.named_range or (_name(of) if isinstance(of, ir.Named) else None):
        return unit.state(name)
    if getattr(of, "role", None) in _AREAS and within.distance is None:
        return unit.state(f"in {getattr(of, 'role', '')}")
    if getattr(of, "noun", None) == "objective_marker" and within.range == "range":
        marker = Marker(unit)
        return every((unit.state("on objective"), judge.fits(of, judge.bound(of) or marker)))
    if attack is None:
        return unknown()
    if within.range == "half_range" and of is None:
        return attack.within_half_range()
    if of is None:
        return _apart(within, attack)
    return some(
        every((judge.fits(of, each), _near(judge, within, unit, each))) for each in judge.candidates(of)
    )


def _near(judge: Judge, within: ir.Within, unit: Unit, other: Entity) -> Truth:
    if isinstance(other, Absent):
        # Using an absent model's ability says that the unit is in its range.
        return (other.side is not None and judge.used) or unknown()
    if unit_of(other) is unit:
        return isinstance(within.distance, int) or unknown()
    return _apart(within, judge.attack) if judge.attack else unknown()


def _apart(within: ir.Within, attack: Attack) -> Truth:
    """Whether the attacker and the target are that near each other."""
    if within.range == "engagement_range":
        engaged = every(unit.state("engaged") for unit in (attack.maker.unit, attack.target))
        return attack.phase == "fight" or engaged
    if within.range == "half_range":
        return attack.within_half_range()
    if not isinstance(within.distance, int):
        return unknown()
    seen = not (within.visible and attack.situation.indirect)
    return every((attack.within(within.distance), seen, unknown() if within.wholly else True))


def _of_marker(judge: Judge, condition: Any, marker: Marker) -> Truth:
    if isinstance(condition, ir.Relation) and condition.relation == "controlled_by":
        own = judge.fits(condition.object, marker.unit)
        if isinstance(own, bool):
            return marker.unit.state("on own objective" if own else "on enemy objective")
    return unknown()


def _of_absent(judge: Judge, condition: Any, absent: Absent) -> Truth:
    """What is elsewhere is no part of these units. The owner of a used rule is as the rule needs it."""
    if isinstance(condition, ir.State) and condition.state in ("friendly", "enemy") and absent.side:
        return condition.state == "friendly"
    if isinstance(condition, ir.Relation) and condition.relation in ("in", "leading", "attached_to"):
        unit = unit_of(judge.bound(condition.object) or absent)
        if unit and (unit.attached or condition.relation == "in"):
            return False
        if unit:
            return unknown(situation_field(unit.side, "leaders"))
    return unknown()

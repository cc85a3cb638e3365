"""Turns a rule's descriptions of things into formulas. What is not handled becomes a gap."""

from dataclasses import dataclass, replace

from warlex.model import ir
from warlex.model.ir.descriptions import Condition
from warlex.modifiers import actions, amounts, predicates
from warlex.modifiers.conditions import Fact, Formula, every, keeping, negated, some
from warlex.modifiers.facts import LASTING
from warlex.modifiers.rows import Side
from warlex.modifiers.view import (
    ATTACK,
    ATTACKER,
    BEARER,
    ELSEWHERE,
    OTHER,
    SUBJECT,
    TARGET,
    Body,
    Entity,
    TheAttack,
    View,
    gap,
    label_of,
    name_of,
    noun_of,
    used,
)
from warlex.modifiers.vocabulary import understood

BODIES = ("unit", "model", None)

_ANY = ("a", "the", "some", "all", "any_number")
_PICKED = ("exactly", "up_to")
_ARMIES = {"you": True, "your_army": True, "your_opponent": False, "your_opponents_army": False}
_ARMY_FACTION = ir.Named(name="army faction")
_OWNERS: dict[str, Entity] = {
    "this_model": BEARER,
    "your_model": BEARER,
    "this_unit": BEARER.unit,
    "your_unit": BEARER.unit,
}
_PARTS: dict[str, Entity] = {
    "that_attack": ATTACK,
    "those_attacks": ATTACK,
    "the_attacking_weapon": ATTACK,
    "the_attacking_model": ATTACKER,
    "the_attacking_unit": ATTACKER.unit,
    "the_target": TARGET.unit,
    "the_wounded_model": TARGET,
}


def labelled(value: object) -> dict[int, ir.Selector | ir.Group]:
    """The selectors and groups in `value` that define a label."""
    return {n.label: n for n in ir.walk(value) if isinstance(n, ir.Selector | ir.Group) and n.label}


def view_from(side: Side, definitions: dict[int, ir.Selector | ir.Group]) -> View:
    if side in ("friendly", "enemy"):
        return _Descriptions((SUBJECT,), SUBJECT if side == "friendly" else None, _OWNERS, definitions)
    return _Descriptions(
        (ATTACKER, TARGET), ATTACKER if side == "attack" else TARGET, _OWNERS | _PARTS, definitions
    )


def picked(view: View, thing: ir.Node, entity: Entity) -> Formula:
    """When the player has picked the entity as that thing. Using the rule vouches for what held then."""
    one = thing.but(quantifier="a", count=None) if isinstance(thing, ir.Selector) else thing
    return every(
        (
            keeping(view.fits(one, entity), LASTING),
            used("choice"),
            Fact("picked", entity.who if isinstance(entity, Body) else None),
        )
    )


@dataclass(frozen=True)
class _Descriptions(View):
    def fits(self, thing: ir.Node, entity: Entity) -> Formula:
        if not understood(thing):
            return gap(thing, entity)
        if known := self.bound(thing):
            same = self.same(known, entity)
            if same is False or not isinstance(thing, ir.Selector | ir.Group):
                return same
            return every((same, self._describes(thing, known)))
        return self._describes(thing, entity)

    def _describes(self, thing: ir.Node, entity: Entity) -> Formula:
        match thing, entity:
            case ir.Role(role=role), _:
                return self._plays(thing, role, entity)
            case ir.Ref(label=label), _ if label in self.definitions:
                # A description can mention its own label, which then stands for the entity.
                return self.with_labels({label: entity}).fits(self.definitions[label], entity)
            case ir.Selector() as selector, _:
                return self._selects(selector, entity)
            case ir.Group(members=members), _:
                inner = (self._one_of(member, entity, label_of(thing) in self.labels) for member in members)
                return some(inner)
            case ir.UnitOf(model=model), Body() as body:
                return predicates.contains(self, model, body)
            case ir.Named(noun="target", owner=None, name=name), Body() as body:
                return every((negated(self.is_friendly(body)), body.fact("state", name)))
            case ir.Named(noun=None | "target", name=name, owner=owner), Body() as body if self._is_ours(
                owner
            ):
                return body.fact("state", name)
            case ir.UnitOf() | ir.Named(noun=None | "target"), TheAttack():
                return False
        return gap(thing, entity)

    def _is_ours(self, owner: ir.Node | None) -> bool:
        """Whether it is the rule's army or its bearer, as in "this model’s quarry"."""
        return owner in (None, ir.Role(role="your_army")) or self.bound(owner) in (BEARER, BEARER.unit)

    def _one_of(self, member: ir.Node, entity: Entity, bound: bool) -> Formula:
        if bound and isinstance(member, ir.Selector) and member.quantifier in _PICKED:
            member = member.but(quantifier="a", count=None)
        return self.fits(member, entity)

    def _plays(self, thing: ir.Node, role: str, entity: Entity) -> Formula:
        if role == "this_weapon":
            return entity == ATTACK and Fact("weapon_has_rule")
        if role in _PARTS:
            # Outside an attack, nothing plays these.
            return False
        if isinstance(entity, Body) and role in _ARMIES:
            return self.is_friendly(entity) if _ARMIES[role] else negated(self.is_friendly(entity))
        if role == "your_warlord" and isinstance(entity, Body):
            return every((self.is_friendly(entity), self.test(ir.State(state="warlord"), entity)))
        return False if entity == ATTACK and role in (*_ARMIES, "your_warlord") else gap(thing, entity)

    def _selects(self, selector: ir.Selector, entity: Entity) -> Formula:
        if selector.quantifier in _PICKED and selector.label not in self.labels:
            return picked(self, selector, entity)
        if selector.quantifier == "the" and any(
            isinstance(each, ir.Did) and each.just for each in selector.filters
        ):
            # "The unit that just destroyed your unit" is settled as the rule is used.
            return picked(self, selector, entity)
        if selector.quantifier not in (*_ANY, *_PICKED):
            return gap(selector, entity)
        sort: Formula = True
        if isinstance(entity, TheAttack):
            sort = selector.noun in ("attack", "weapon") or (
                selector.noun == "mortal_wound" and Fact("mortal_wound")
            )
        elif isinstance(entity, Body):
            if selector.noun == "model" and entity.whole:
                return predicates.contains(self, selector, entity)
            sort = selector.noun in BODIES
            entity = entity.unit if selector.noun == "unit" else entity
        # In "your Marked unit", the owner is that of the mark.
        marked = selector.noun == "unit" and any(isinstance(each, ir.Called) for each in selector.filters)
        filters = (each for each in selector.filters if not (marked and self._says_ours(each)))
        return sort and every((sort, *(self.test(part, entity) for part in filters)))

    def _says_ours(self, part: ir.Node) -> bool:
        return (
            isinstance(part, ir.Relation)
            and part.relation in ("belonging_to", "marked_by")
            and self._is_ours(part.object)
        )

    def test(self, condition: ir.Node, entity: Entity | None = None) -> Formula:
        if not understood(condition):
            return gap(condition, entity)
        match condition:
            case ir.AllOf():
                return every(self.test(part, entity) for part in condition.conditions)
            case ir.AnyOf():
                return some(self.test(part, entity) for part in condition.conditions)
            case ir.Not():
                return negated(self.test(condition.condition, entity))
            case ir.Holds():
                return self._holds(condition, condition.subject, condition.predicate)
            case ir.Exists():
                return self._holds(condition, condition.things, ir.AllOf(conditions=()))
            case ir.Is() if entity:
                return self.fits(condition.thing, entity)
            case ir.SuchThat() if entity:
                return self.with_roles(the_same=entity).test(condition.condition)
            case ir.Including():
                return True
            case ir.Done():
                return used("consent")
            case ir.Compare():
                return amounts.compared(self, condition, entity)
            case ir.During():
                return actions.is_now(self, condition.timing)
        if isinstance(entity, TheAttack):
            return predicates.of_attack(self, condition)
        return predicates.of_body(self, condition, entity) if isinstance(entity, Body) else gap(condition)

    def _holds(self, whole: ir.Node, subject: ir.Node, predicate: Condition) -> Formula:
        if (formula := self._of_no_entity(subject, predicate)) is not None:
            return formula
        match predicate:
            case ir.Relation(relation="equipped_with", object=ir.Role() as weapon) if (
                self.bound(weapon) == ATTACK
            ):
                return self.fits(subject, ATTACKER)
        if known := self.bound(subject):
            if known != ELSEWHERE:
                return every((self.fits(subject, known), self.test(predicate, known)))
            if not isinstance(subject, ir.Selector):
                return gap(whole)
            subject = subject.but(label=None)
        match subject:
            case ir.Selector(quantifier="a" | "the" | "some") if led := self._led(predicate):
                leader = predicates.contains(self, subject, led[1], OTHER.fact("leader"))
                return every((self.fits(*led), leader))
            case ir.Group(label=None):
                joined = every if subject.conjunction == "and" else some
                return joined(self._holds(whole, member, predicate) for member in subject.members)
            case ir.Selector(quantifier="no"):
                return negated(self._holds(whole, subject.but(quantifier="a"), predicate))
            case ir.Selector(quantifier="all"):
                return negated(self._holds(whole, subject.but(quantifier="a"), ir.Not(condition=predicate)))
            case ir.Selector(quantifier="a" | "the" | "some") if subject.noun in BODIES and not self.origin:
                inner, other = replace(self, origin=BEARER), Body("other", subject.noun != "model")
                return predicates.exists(every((inner.fits(subject, other), inner.test(predicate, other))))
            case ir.Role(role="your_warlord") if not self.origin:
                inner = replace(self, origin=BEARER)
                return predicates.exists(every((inner.fits(subject, OTHER), inner.test(predicate, OTHER))))
        return gap(whole)

    def _led(self, predicate: ir.Node) -> tuple[ir.Node, Body] | None:
        """For "is leading that unit", the unit."""
        match predicate:
            case ir.Relation(relation="leading", object=unit) if isinstance(body := self.bound(unit), Body):
                return unit, body.unit
        return None

    def _of_no_entity(self, subject: ir.Node, predicate: ir.Node) -> Formula | None:
        """What is said of the dice, the player, the army or a rule that is active."""
        match subject, predicate:
            case _, ir.Does(action=action) | ir.Did(action=action) if actions.is_plain(action, "be_scored"):
                return actions.is_critical(subject)
            case ir.Role(role="you"), ir.Does() | ir.Did():
                return actions.you_did(self, predicate)
            case ir.Role(role="your_army"), ir.Not(condition=part):
                return negated(self._holds(part, subject, part))
            case ir.Role(role="your_army"), ir.Relation(relation="containing", object=ir.Selector() as held):
                return self._holds(predicate, held, ir.State(state="friendly"))
            case _, ir.Keyword(keyword=keyword) if subject == _ARMY_FACTION:
                return Fact("army_faction", value=keyword)
            case _, ir.AnyOf(conditions=parts) if subject == _ARMY_FACTION:
                return some(self._holds(part, subject, part) for part in parts)
            case _, ir.Not(condition=part) if subject == _ARMY_FACTION:
                return negated(self._holds(part, subject, part))
            case ir.Roll(types=types), ir.State(state="successful" | "failed" as result) if {
                *types
            } <= actions.TESTS:
                return Fact("test_passed") if result == "successful" else negated(Fact("test_passed"))
            case _, ir.Relation(relation="active_for", object=whom) if name := name_of(subject):
                return self._is_active(name, whom, predicate)
            case _, ir.State(state="active") if noun_of(subject) not in ("unit", "model") and (
                name := name_of(subject)
            ):
                return self._is_active(name, ir.Role(role="your_army"), predicate)
        return None

    def _is_active(self, name: str, whom: ir.Node, predicate: ir.Node) -> Formula:
        """What is active for an army is a state of each of its units."""
        body = self.bound(whom)
        if isinstance(whom, ir.Role) and _ARMIES.get(whom.role):
            body = self.own or BEARER
        return body.fact("state", name) if isinstance(body, Body) else gap(predicate)

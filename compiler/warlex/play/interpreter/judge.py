"""Decides what a rule's descriptions stand for. `facts` decides the conditions on each thing.

A node, value or field that is not handled here is unknown, and so never true.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from warlex.model import ir
from warlex.play.interpreter import facts
from warlex.play.interpreter.vocabulary import understood
from warlex.play.table.scene import Absent, Attack, Entity, Marker, unit_of
from warlex.play.table.units import Model, Side, Unit
from warlex.play.truth import Truth, Unknown, every, granted, needs_use, negated, some, unknown

_ANY = ("a", "the", "some", "all", "any_number")
_PICKED = ("exactly", "up_to")
_DESCRIPTIONS = (ir.Selector, ir.Group, ir.Ref, ir.UnitOf, ir.Named)
_WARLORD = ir.Role(role="your_warlord")
_ARMIES = {"you": True, "your_army": True, "your_opponent": False, "your_opponents_army": False}


@dataclass(frozen=True)
class Judge:
    """The point of view of one rule: whose it is, and what its roles and labels are bound to."""

    side: Side
    units: tuple[Unit, ...]
    attack: Attack | None
    roles: Mapping[str, Entity]
    # Each label's selector or group, wherever it is in the rule.
    definitions: Mapping[int, Any] = field(default_factory=dict)
    labels: Mapping[int, Entity] = field(default_factory=dict)
    # The labels of what the player picks, or what sets the rule off.
    picked: frozenset[int] = frozenset()
    used: bool = False

    def with_roles(self, **roles: Entity) -> Judge:
        return replace(self, roles={**self.roles, **roles})

    def vouched(self, truth: Truth, words: str) -> Truth:
        """For what the player settles by using the rule. `words` say why it has to be used."""
        if self.used or truth is False:
            return granted(truth, "unknown", "use")
        return needs_use(words)

    def fits(self, thing: Any, entity: Entity) -> Truth:
        """Whether the entity is, or is a model of, such a thing."""
        label = getattr(thing, "label", None) or 0
        if not understood(thing):
            return unknown()
        if label in self.labels and not _same(self.labels[label], entity):
            return False
        match thing:
            case ir.Role():
                return self._plays(thing.role, entity)
            case ir.Ref():
                return True if label in self.labels else self._refers(thing.label, entity)
            case ir.Selector():
                return self._selects(thing, entity)
            case ir.Group():
                return some(self.fits(member, entity) for member in thing.members)
            case ir.UnitOf() if unit := unit_of(entity):
                return some(self.fits(thing.model, model) for model in unit.models)
            case ir.Named(noun="target", owner=None) if unit := unit_of(entity):
                return unit.side != self.side and self.about(unit.state(thing.name), ir.Is(thing=thing), unit)
        return unknown()

    def test(self, condition: Any, entity: Entity | None = None) -> Truth:
        """Whether a condition holds, of the entity if it is a condition on a thing."""
        truth = self._test(condition, entity) if understood(condition) else unknown()
        return self.about(truth, condition, entity)

    def about(self, truth: Truth, condition: Any, entity: Entity | None) -> Truth:
        """Names the condition in the doubts that it gives rise to, where they name none yet."""
        if not isinstance(truth, Unknown):
            return truth
        renamed = isinstance(condition, ir.Not)
        if isinstance(entity, Absent | Marker) and not isinstance(condition, ir.Holds):
            return truth
        clause = condition if entity is None else ir.Holds(subject=self._role_of(entity), predicate=condition)
        doubts = (
            replace(doubt, node=clause) if doubt.sort == "unknown" and (renamed or not doubt.node) else doubt
            for doubt in truth.doubts
        )
        return Unknown(tuple(dict.fromkeys(doubts)))

    def bound(self, thing: Any) -> Entity | None:
        """The one entity that a role or a reference is known to stand for."""
        if isinstance(thing, ir.Role):
            return self.roles.get(thing.role)
        return self.labels.get(getattr(thing, "label", None) or 0)

    def candidates(self, thing: Any) -> Iterator[Entity]:
        """All that a thing could stand for."""
        if known := self.bound(thing):
            yield known
            return
        noun = getattr(thing, "noun", None)
        if noun == "model":
            yield from (model for unit in self.units for model in unit.models)
        elif noun in ("unit", None) and (isinstance(thing, _DESCRIPTIONS) or thing == _WARLORD):
            yield from self.units
        elif noun in ("weapon", "attack") and self.attack:
            yield self.attack
        yield Absent()

    def _test(self, condition: Any, entity: Entity | None) -> Truth:
        match condition:
            case ir.AllOf():
                return every(self.test(part, entity) for part in condition.conditions)
            case ir.AnyOf():
                return some(self.test(part, entity) for part in condition.conditions)
            case ir.Not():
                return negated(self.test(condition.condition, entity))
            case ir.Holds():
                return self._holds(condition.subject, condition.predicate)
            case ir.Exists():
                return self._holds(condition.things, ir.AllOf(conditions=()))
            case ir.Is() if entity:
                return self.fits(condition.thing, entity)
            case ir.SuchThat() if entity:
                return self.with_roles(the_same=entity).test(condition.condition)
            case ir.Done():
                return self.vouched(True, "it is optional")
        return facts.decide(self, condition, entity)

    def _holds(self, subject: Any, predicate: Any) -> Truth:
        if (truth := facts.of_no_entity(self, subject, predicate)) is not None:
            return truth
        if isinstance(subject, ir.Group) and subject.label is None:
            joined = every if subject.conjunction == "and" else some
            return joined(self._holds(member, predicate) for member in subject.members)
        if isinstance(subject, ir.Selector) and subject.quantifier not in ("a", "the", "some"):
            return self._holds_of_each(subject, predicate)
        return some(
            every((self.fits(subject, each), self.test(predicate, each))) for each in self.candidates(subject)
        )

    def _holds_of_each(self, subject: ir.Selector, predicate: Any) -> Truth:
        any_one = subject.but(quantifier="a")
        if subject.quantifier == "no":
            return negated(self._holds(any_one, predicate))
        if subject.quantifier == "all":
            return negated(self._holds(any_one, ir.Not(condition=predicate)))
        return unknown()

    def _plays(self, role: str, entity: Entity) -> Truth:
        if role in self.roles:
            return _same(self.roles[role], entity)
        if role in _ARMIES and entity.side:
            return (entity.side == self.side) == _ARMIES[role]
        if role == "your_warlord" and (unit := unit_of(entity)):
            return unit.side == self.side and facts.is_warlord(unit)
        return unknown()

    def _refers(self, label: int, entity: Entity) -> Truth:
        definition = self.definitions.get(label)
        if definition is None:
            return unknown()
        # A description can mention its own label, which then stands for the entity.
        truth = replace(self, labels={**self.labels, label: entity}).fits(definition, entity)
        return self.vouched(truth, "the player picks what it affects") if label in self.picked else truth

    def _selects(self, selector: ir.Selector, entity: Entity) -> Truth:
        if selector.quantifier not in (*_ANY, *_PICKED):
            return unknown()
        truth = some(
            every(self.test(part, each) for part in selector.filters) for each in _as(selector.noun, entity)
        )
        if selector.quantifier in _ANY or selector.label in self.labels:
            return truth
        return self.vouched(truth, "the player picks what it affects")

    def _role_of(self, entity: Entity) -> ir.Role:
        if isinstance(entity, Attack):
            return ir.Role(role="that_attack")
        if self.attack is None:
            return ir.Role(role="your_unit")
        return ir.Role(role="the_attacking_unit" if entity.side == "attacker" else "the_target")


def _same(bound: Entity, entity: Entity) -> bool:
    """A unit stands for each of its models, and a datasheet's model for the unit that it makes up alone."""
    if isinstance(bound, Unit):
        return unit_of(entity) is bound
    if isinstance(bound, Model) and isinstance(entity, Unit):
        return bound.unit is entity and not entity.attached
    if isinstance(bound, Model) and isinstance(entity, Model):
        return bound.part is entity.part and (bound.rank is entity.rank or None in (bound.rank, entity.rank))
    return bound == entity


def _as(noun: str | None, entity: Entity) -> tuple[Entity, ...]:
    """The entity as things of that noun: a model's unit, or a unit's models."""
    if isinstance(entity, Absent):
        return (entity,)
    if isinstance(entity, Attack):
        return (entity,) if noun in ("attack", "weapon") or (noun == "mortal_wound" and entity.mortal) else ()
    if isinstance(entity, Marker):
        return (entity,) if noun == "objective_marker" else ()
    if noun == "unit" and isinstance(entity, Model):
        return (entity.unit,)
    if noun == "model" and isinstance(entity, Unit):
        return entity.models
    return (entity,) if noun in ("unit", "model", None) else ()

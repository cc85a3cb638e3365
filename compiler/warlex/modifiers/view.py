"""A rule's point of view: whose it is, and what its roles and labels stand for in an attack."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

from warlex.model import ir
from warlex.modifiers.conditions import Fact, Formula, Gap, every, negated
from warlex.modifiers.facts import FactName, Need, Who


@dataclass(frozen=True)
class Body:
    """A model, or the whole of its unit."""

    who: Who
    whole: bool

    @property
    def unit(self) -> Body:
        return Body(self.who, True)

    @property
    def model(self) -> Body:
        return Body(self.who, False)

    def fact(self, name: FactName, value: int | str | None = None) -> Fact:
        return Fact(name, self.who, value)


@dataclass(frozen=True)
class TheAttack:
    """The attack, which also stands for the weapon that it is made with."""


@dataclass(frozen=True)
class Elsewhere:
    """Something that takes no part in the attack."""


Entity: TypeAlias = Body | TheAttack | Elsewhere

ATTACK, ELSEWHERE = TheAttack(), Elsewhere()
ATTACKER, TARGET = Body("attacker", False), Body("target", False)
SUBJECT, BEARER, OTHER = Body("subject", False), Body("bearer", False), Body("other", False)


@dataclass(frozen=True)
class View(ABC):
    """Turns descriptions into formulas. The modules for each sort of condition call back through it."""

    # The models that take part, and the one of them that is of the rule's own army.
    present: tuple[Body, ...]
    own: Body | None
    roles: Mapping[str, Entity]
    # Each label's selector or group, wherever it is in the rule.
    definitions: Mapping[int, ir.Selector | ir.Group] = field(default_factory=dict)
    labels: Mapping[int, Entity] = field(default_factory=dict)
    # In a `which`, what the other model is measured from.
    origin: Body | None = None

    @abstractmethod
    def fits(self, thing: ir.Node, entity: Entity) -> Formula:
        """When the entity is, or is a model of, such a thing."""

    @abstractmethod
    def test(self, condition: ir.Node, entity: Entity | None = None) -> Formula:
        """When a condition holds, of the entity if it is a condition on a thing."""

    @property
    def in_attack(self) -> bool:
        return ATTACKER in self.present

    def with_roles(self, **roles: Entity) -> Self:
        return replace(self, roles={**self.roles, **roles})

    def with_labels(self, labels: Mapping[int, Entity]) -> Self:
        return replace(self, labels={**self.labels, **labels})

    def bound(self, thing: object) -> Entity | None:
        """The one entity that a role or a reference stands for."""
        if isinstance(thing, ir.Role):
            return self.roles.get(thing.role)
        if isinstance(thing, ir.UnitOf) and (model := self.bound(thing.model)):
            return model.unit if isinstance(model, Body) else model
        entity = self.labels.get(label_of(thing) or 0)
        return entity.unit if isinstance(entity, Body) and noun_of(thing) == "unit" else entity

    def is_friendly(self, body: Body) -> Formula:
        if body.who == "other":
            return body.fact("friendly")
        return body.who == "bearer" or body.model == self.own

    def same(self, known: Entity, entity: Entity) -> Formula:
        """A unit stands for each of its models, and a model for its unit unless that is an attached one."""
        if not (isinstance(known, Body) and isinstance(entity, Body)):
            return known == entity
        models = not (known.whole or entity.whole)
        sides = {known.who: known, entity.who: entity}
        if len(sides) == 1:
            shared: Formula = True
        elif sides.pop("bearer", None):
            (body,) = sides.values()
            shared = self.is_friendly(body) and body.fact("bearer" if models else "bearers_unit")
        elif sides.pop("other", None):
            (body,) = sides.values()
            known_apart = self.origin and body.who == self.origin.who and not models
            shared = (
                OTHER.fact("same_unit") if known_apart else Gap("no fact tells these two apart", body.who)
            )
        else:
            return False
        return every((shared, known.whole or models or negated(entity.fact("attached"))))


def used(need: Need) -> Fact:
    return Fact("used", value=need)


def label_of(thing: object) -> int | None:
    return thing.label if isinstance(thing, ir.Selector | ir.Group | ir.Ref) else None


def noun_of(thing: object) -> str | None:
    """For a group, the noun that its members share."""
    if isinstance(thing, ir.Group):
        nouns = set(map(noun_of, thing.members))
        return nouns.pop() if len(nouns) == 1 else None
    return thing.noun if isinstance(thing, ir.Selector | ir.Ref | ir.Named) else None


def name_of(thing: object) -> str | None:
    """The name of a rule, token or other thing that is described by its name alone."""
    match thing:
        case ir.Named(owner=None | ir.Role(role="your_army" | "you")):
            return thing.name
        case ir.Selector(filters=(ir.Called(name=name),), quantifier="a" | "some" | "the" | "all"):
            return name
    return None


def gap(node: ir.Node, entity: Entity | None = None) -> Gap:
    """Stands for a condition that no fact expresses."""
    return Gap(f"no fact covers {_topic(node)}", entity.who if isinstance(entity, Body) else None, node.span)


def _topic(node: ir.Node) -> str:
    match node:
        case ir.Holds(predicate=inner) | ir.Not(condition=inner):
            return _topic(inner)
        case ir.Did(action=inner) | ir.Does(action=inner) | ir.Event(action=inner):
            return _topic(inner)
        case ir.Relation(relation=word):
            sort = "the relation"
        case ir.State(state=word):
            sort = "the state"
        case ir.Action(verb=word):
            sort = "the action"
        case ir.Role(role=word):
            sort = "the role"
        case _:
            return f"this use of ‘{node.kind}’"
    return f"this use of {sort} ‘{word}’"

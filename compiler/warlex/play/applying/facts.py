"""Decides facts, from the datasheets and the situation. What neither settles is unknown, and never true."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import get_args

from warlex.modifiers import Condition, Every, Fact, Gap, Negation, Some
from warlex.modifiers.facts import AttackFact, PlayerFact, StateFact, Who
from warlex.modifiers.wording import in_words
from warlex.play.applying import attack_facts, player_facts
from warlex.play.applying.clauses import Clause
from warlex.play.table.attack import Attack
from warlex.play.table.units import Model, Part, Unit, name_key, situation_field, unit_has_keyword
from warlex.play.truth import Truth, Unknown, every, negated, some, unknown

_OF_THE_ATTACK = frozenset(get_args(AttackFact))
_OF_THE_PLAYER = frozenset(get_args(PlayerFact))
_STATES = frozenset(get_args(StateFact))
_in_words = lru_cache(maxsize=1 << 12)(in_words)
_OBJECTIVES = {"any": "on objective", "own": "on own objective", "enemy": "on enemy objective"}


@dataclass(slots=True)
class Facts:
    """One rule's view of an attack or, with none, of a unit alone."""

    clause: Clause
    own: Unit
    # The parts of that unit that have the rule. With none, its bearer is elsewhere on the table.
    bearers: tuple[Part, ...]
    attack: Attack | None = None
    subject: Model | None = None
    # In a `which`: the model that it is tried on, and the unit that it is measured from.
    other: Model | None = None
    origin: Unit | None = None

    def holds(self, condition: Condition) -> Truth:
        match condition:
            case Fact():
                return self._named(self._fact(condition), condition)
            case Every(parts):
                return every(map(self.holds, parts))
            case Some(parts):
                return _likeliest(some(map(self.holds, parts)))
            case Negation(inner, True):
                return self.clause.settled(self.holds(inner)) is not True
            case Negation(inner):
                return self._named(negated(self.holds(inner)), condition)
        return self._named(unknown(), condition)

    def _named(self, truth: Truth, condition: Condition) -> Truth:
        """Says in each doubt which condition it is about."""
        if not isinstance(truth, Unknown):
            return truth
        quoted = self.clause.script.quoted(condition.span) if isinstance(condition, Gap) else None
        words = quoted or _in_words(condition)
        return Unknown(
            tuple(dict.fromkeys(d._replace(words=words) if d.sort == "unknown" else d for d in truth.doubts))
        )

    def _model(self, who: Who | None) -> Model | None:
        if who == "bearer":
            return Model(self.own, self.bearers[0]) if self.bearers else None
        if who in ("attacker", "target") and self.attack:
            return (
                attack_facts.attacking_model(self.attack) if who == "attacker" else self.attack.target_model
            )
        return self.other if who == "other" else self.subject

    def _models(self) -> tuple[Model, ...]:
        return (
            (*self.attack.attacking_model.unit.models, *self.attack.target.models)
            if self.attack
            else self.own.models
        )

    def _fact(self, fact: Fact) -> Truth:
        name = fact.fact
        if name == "picked":
            return self.clause.used or player_facts.decide(
                Fact("used", value="choice"), self.clause, self.own
            )
        if name == "exists":
            return some(self._is_like(fact, model, self.own) for model in self._models()) or unknown()
        if name in _OF_THE_PLAYER:
            return player_facts.decide(fact, self.clause, self.own)
        if name in _OF_THE_ATTACK or fact.of is None:
            return attack_facts.decide(fact, self.attack, self.clause) if self.attack else unknown()
        if model := self._model(fact.of):
            return self._of_model(fact, model, model.unit)
        # Using the rule of a model that is elsewhere says that it is on the battlefield, and no more.
        return (self.clause.used and (name, fact.value) == ("in_area", "the_battlefield")) or unknown()

    def _of_model(self, fact: Fact, model: Model, unit: Unit) -> Truth:
        value = str(fact.value)
        match fact.fact:
            case "bearer":
                return unit is self.own and model.part in self.bearers
            case "bearers_unit":
                return unit is self.own and bool(self.bearers)
            case "keyword":
                return unit_has_keyword(unit, value)
            case "model_keyword":
                return model.has_keyword(value)
            case "ability":
                return any(_has_ability(part, value) for part in unit.parts) or unit.state(value)
            case "state":
                return any(name_key(part.name) == name_key(value) for part in unit.parts) or unit.state(value)
            case "friendly":
                return unit is self.own
            case "same_unit":
                return unit is self.origin
            case "attached":
                return unit.attached
            case "leader":
                return model.part.leader
            case "leading":
                return model.part.leader if unit.attached else unit.state("leading")
            case "contains":
                found = some(self._is_like(fact, each, unit) for each in unit.models)
                unled = found is False and _asks_for_leader(fact) and not unit.attached
                return unknown(situation_field(unit.side, "leaders")) if unled else found
            case "at_least":
                number = attack_facts.measure(fact, model, self.attack)
                return unknown() if number is None else number >= int(value)
            case "equipped":
                return attack_facts.is_equipped(model, value, self.attack)
        return self._of_place(fact, unit)

    def _of_place(self, fact: Fact, unit: Unit) -> Truth:
        value = str(fact.value)
        match fact.fact:
            case "engaged" if self.attack and self.attack.phase == "fight":
                return True
            case "moved" if fact.value:
                return unit.state(f"made {value} move")
            case "disembarked" if fact.value not in (None, "bearer"):
                return unit.state("disembarked") is not False and unit.state(f"disembarked from {value}")
            case "set_up" if fact.value:
                return unit.state("set_up") is not False and unit.state(f"set up from {value}")
            case name if name in _STATES:
                return unit.state(name)
            case "in_area":
                return (value == "the_battlefield" and self.attack is not None) or unit.state(f"in {value}")
            case "on_objective":
                return _on_objective(unit, value)
            case "obscured":
                return (self.clause.used and not self.bearers) or unit.state("obscured")
            case "near_bearer":
                return self._near(fact, unit, self.own) if self.bearers else self.clause.used or unknown()
            case "near" if fact.which == Fact("bearers_unit", "other"):
                return self._near(fact, unit, self.own) if self.bearers else self.clause.used or unknown()
            case "near":
                here = (
                    every((self._is_like(fact, m, unit), self._near(fact, unit, m.unit)))
                    for m in self._models()
                )
                # A range that a rule names is also a state that the player can give.
                named = isinstance(fact.value, str) and value != "engagement_range"
                return some(here) or (unit.state(value) if named else unknown())
        return unknown()

    def _is_like(self, fact: Fact, model: Model, origin: Unit) -> Truth:
        return fact.which is None or replace(self, other=model, origin=origin).holds(fact.which)

    def _near(self, fact: Fact, unit: Unit, other: Unit) -> Truth:
        if unit is other:
            return fact.value != "engagement_range"
        if self.attack is None:
            return unknown()
        return every((attack_facts.within(self.attack, fact.value), not fact.wholly or unknown()))


def _likeliest(truth: Truth) -> Truth:
    """Where a flag would settle a condition, it is a better hint than that the rule could be used."""
    if isinstance(truth, Unknown) and any(each.field for each in truth.doubts):
        return Unknown(tuple(each for each in truth.doubts if each.field))
    return truth


def _has_ability(part: Part, name: str) -> bool:
    return name_key(name) in part.abilities or any(each.name == name for each in part.core_abilities)


def _asks_for_leader(fact: Fact) -> bool:
    return Fact("leader", "other") in (fact.which.all if isinstance(fact.which, Every) else (fact.which,))


def _on_objective(unit: Unit, which: str) -> Truth:
    if which in _OBJECTIVES:
        return unit.state(_OBJECTIVES[which])
    if (denied := which.removeprefix("not ")) in _OBJECTIVES:
        opposite = unit.state(_OBJECTIVES["enemy" if denied == "own" else "own"])
        return opposite or every((unit.state("on objective"), negated(unit.state(_OBJECTIVES[denied]))))
    return unit.state("on objective") is not False and unit.state(f"on {which} objective")

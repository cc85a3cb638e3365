"""Finds the changes that are in force at each point of an attack, and keeps a record of what it found."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from warlex.model.records import WeaponRecord
from warlex.model.values import WeaponAbility
from warlex.play.applying.clauses import Clause
from warlex.play.applying.findings import Finding, changes_made, findings
from warlex.play.changes import Adjust, Change, Cover, Gain, GainState, Invulnerable, Lose
from warlex.play.combat import abilities
from warlex.play.combat.abilities import AbilityResult
from warlex.play.combat.modifiers import Modifiers
from warlex.play.combat.shooting import shooting_results
from warlex.play.table.attack import Attack, Critical
from warlex.play.table.edition import Edition
from warlex.play.table.situation import Situation
from warlex.play.table.states import with_implied
from warlex.play.table.units import Model, Unit
from warlex.play.truth import Truth

# One rule can give a state or ability that a second asks about, and that second one another.
_PASSES = 4
_UNCHANGED = Modifiers(())

ByModel = dict[Model, Modifiers]


class Point(NamedTuple):
    """What is in force at one point of the sequence."""

    # For an attack that is allocated to each of the target's models.
    modifiers: ByModel
    # The weapon's abilities, and by name those of them that work against this target.
    abilities: tuple[WeaponAbility, ...]
    working: dict[str, WeaponAbility]


class RulesInForce:
    """Some weapons of one profile against one unit, under the rules of both sides."""

    def __init__(
        self,
        weapon: WeaponRecord,
        count: int,
        attacking_model: Model,
        target: Unit,
        situation: Situation,
        edition: Edition,
        clauses: Sequence[Clause],
    ) -> None:
        self.edition = edition
        self.findings: dict[Clause, list[Finding]] = defaultdict(list)
        self.ability_results: list[AbilityResult] = []
        self._clauses = [each for each in clauses if each.script.lines[each.side]]
        self._about_criticals = [each for each in self._clauses if each.script.asks_for_criticals]
        self._about_mortal = [each for each in self._clauses if "mortal_wound" in each.script.facts]
        # What each rule changes for each of the target's models, before any critical roll.
        self._made: dict[tuple[Clause, Model], list[Change]] = {}
        self.attack = Attack(weapon, count, attacking_model, target.models[0], situation, (), None, None)
        printed = [each for each in weapon.abilities if type(each) is WeaponAbility]
        self.attack.abilities = self._printed = abilities.best_of_each(printed, self.attack)
        # Before any critical roll.
        self.start = self._point(self.attack, self._settle())
        self.first = self.start.modifiers[self.attack.target_model]
        self._points: dict[tuple[frozenset[Critical], bool], Point] = {}

    def after(self, critical: tuple[Critical, ...], *, mortal: bool = False) -> Point:
        """After these critical rolls, and with or without the damage being mortal wounds."""
        if not ((critical and self._about_criticals) or (mortal and self._about_mortal)):
            return self.start
        if (key := (frozenset(critical), mortal)) not in self._points:
            attack = replace(self.attack, critical=key[0], mortal=mortal)
            self._points[key] = self._point(attack, self._from_rules(attack, later=True))
        return self._points[key]

    def against_toughness(self, toughness: int) -> "RulesInForce":
        """The same once the target's toughest models are destroyed. It adds to the same record."""
        other = copy(self)
        other.attack, other._points, other._made = replace(self.attack, toughness=toughness), {}, {}
        if self._clauses:
            other.start = other._point(other.attack, other._from_rules(other.attack))
            other.first = other.start.modifiers[self.attack.target_model]
        return other

    def _settle(self) -> ByModel:
        """Feeds what the rules change back into their own conditions, until nothing more changes."""
        attack = self.attack
        found = dict.fromkeys(attack.target.models, _UNCHANGED)
        self._update(found)
        for number in range(_PASSES if self._clauses else 0):
            self.findings.clear()
            found = self._from_rules(attack)
            if number == 0 and all(each is _UNCHANGED for each in found.values()):
                break
            units = {unit.side: unit for unit in (attack.attacking_model.unit, attack.target)}
            states = (each for modifiers in found.values() for each in modifiers.of(GainState))
            new = [each for each in states if each.state not in units[each.side].states]
            for each in new:
                units[each.side].states.update(with_implied([each.state]))
            if not self._update(found) and not new:
                break
        return found

    def _update(self, found: ByModel) -> bool:
        """Whether it changed. A unit has the highest Toughness among its models, leaving out its leaders."""
        attack = self.attack
        weapon, first = attack.weapon, found[attack.target_model]
        before = attack.strength, attack.toughness, attack.extra_range, attack.abilities
        strengths = first.characteristic("strength", weapon.strength or 1)
        attack.strength = min(strengths) if len(strengths) == 1 else None
        attack.toughness = max(
            [
                own.fixed("toughness", model.stat_group.line.toughness or 1)
                for model, own in found.items()
                if model.stat_group and not model.part.leader
            ]
        )
        attack.extra_range = first.fixed("range", weapon.range) - weapon.range if weapon.range else 0
        # A rule that takes an ability from the weapons that have it must go on seeing it.
        attack.abilities = self._with_gains(first)
        return before != (attack.strength, attack.toughness, attack.extra_range, attack.abilities)

    def _from_rules(self, attack: Attack, *, later: bool = False) -> ByModel:
        """At a `later` point, only the rules that ask about it are run again."""
        made = dict(self._made) if later else self._made
        clauses = dict.fromkeys((*self._about_criticals, *self._about_mortal)) if later else self._clauses
        by_model = {}
        for model in attack.target.models:
            allocated = attack.allocated_to(model)
            for clause in clauses:
                found = findings(clause, allocated)
                self.findings[clause] += found
                made[clause, model] = changes_made(found)
            changes = [change for clause in self._clauses for change in made[clause, model]]
            by_model[model] = Modifiers(changes) if changes else _UNCHANGED
        return by_model

    def _with_gains(self, from_rules: Modifiers) -> tuple[WeaponAbility, ...]:
        if not from_rules.of(Gain):
            return self._printed
        gained = [gain.ability for gain in from_rules.of(Gain) if isinstance(gain.ability, WeaponAbility)]
        return abilities.best_of_each([*self._printed, *gained], self.attack)

    def _point(self, attack: Attack, from_rules: ByModel) -> Point:
        """The weapon's abilities are read from the target's first model."""
        first, edition = from_rules[attack.target_model], self.edition
        had = self._with_gains(first)
        if first.of(Lose):
            had = tuple(each for each in had if not first.lacks(each.name))
        shared = self._taken(
            [
                *abilities.weapon_results(had, attack, edition),
                *abilities.attacker_results(attack, edition),
                *shooting_results(attack, edition, spared=first.lacks("engaged_penalty")),
            ]
        )
        if attack.situation.cover:
            shared.append(Cover())
        barred = self._barred_from_extra_attacks(attack, first) if first.of(Adjust) else None
        own = {}
        for model, modifiers in from_rules.items():
            changes = (Counter(modifiers.changes) - barred).elements() if barred else modifiers.changes
            innate = [Gain(each) for each in model.part.core_abilities if each.name == "stealth"]
            own[model] = Modifiers(
                [*changes, *shared, *self._taken(_datasheet_results(attack, model)), *innate]
            )
        working: dict[str, WeaponAbility] = {
            each.name: each for each in had if not each.against or abilities.works_against(each, attack)
        }
        return Point(self._with_stealth_and_cover(attack, own), had, working)

    def _with_stealth_and_cover(self, attack: Attack, own: ByModel) -> ByModel:
        """These depend on the unit's other models."""
        if stealth := self._taken([abilities.stealth_result(attack, self.edition, list(own.values()))]):
            own = {model: Modifiers((*each.changes, *stealth)) for model, each in own.items()}
        everyone, covered = list(own.values()), dict(own)
        for model, each in own.items():
            if each.of(Cover):
                result = abilities.cover_result(attack.allocated_to(model), self.edition, each, everyone)
                covered[model] = Modifiers((*each.changes, *self._taken([result])))
        return covered

    def _barred_from_extra_attacks(self, attack: Attack, from_rules: Modifiers) -> Counter[Change] | None:
        """The changes to its Attacks that a weapon of any other name would have too."""
        own = [each for each in from_rules.of(Adjust) if each.characteristic == "attacks"]
        if not (own and attack.has("extra attacks")) or self.edition.get("extra_attacks.modifiable", True):
            return None
        unnamed = replace(attack, weapon=attack.weapon.model_copy(update={"name": ""}))
        general = Counter(
            each for clause in self._clauses for each in changes_made(findings(clause, unnamed))
        )
        if barred := general & Counter[Change](own):
            words = "only a rule that names the weapon modifies its Attacks"
            self.ability_results.append(AbilityResult("extra attacks", "attacker", True, words=words))
        return barred

    def _taken(self, results: Iterable[AbilityResult | None]) -> list[Change]:
        changes: list[Change] = []
        for result in filter(None, results):
            self.ability_results.append(result)
            if result.truth is True:
                changes += result.changes
        return changes


def _datasheet_results(attack: Attack, model: Model) -> Iterable[AbilityResult]:
    """The target model's invulnerable saves and Feel No Pain."""
    for ability in model.part.core_abilities:
        if ability.name == "feel no pain":
            known = isinstance(ability.value, int) or abilities.cannot("its value is not given")
            yield AbilityResult(str(ability), "target", known, (Gain(ability),))
    saves = model.stat_group.line.invulnerable_saves if model.stat_group else ()
    if saves is None:
        yield AbilityResult(
            "Invulnerable save", "target", abilities.cannot("no source shows whether there is one")
        )
    for save in saves or ():
        if save.against in (None, attack.weapon.kind):
            truth: Truth = not save.conditional or model.unit.state("invulnerable")
            yield AbilityResult("Invulnerable save", "target", truth, (Invulnerable(save.value),))

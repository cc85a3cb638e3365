"""Finds the changes that are in force at each point of an attack, and keeps a record of what it found."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache

from warlex.model.records import WeaponRecord
from warlex.model.values import WeaponAbility
from warlex.play.applying.clauses import Clause
from warlex.play.applying.findings import Finding, changes_made, findings
from warlex.play.changes import Adjust, Becomes, Change, Cover, Gain, Invulnerable
from warlex.play.combat import abilities
from warlex.play.combat.abilities import Verdict
from warlex.play.combat.modifiers import Modifiers
from warlex.play.combat.shooting import shooting_verdicts
from warlex.play.table.edition import Edition
from warlex.play.table.scene import Attack, Critical
from warlex.play.table.situation import Situation
from warlex.play.table.units import Model, Unit, with_implied
from warlex.play.truth import Truth

# One rule can give a state or ability that a second asks about, and that second one another.
_PASSES = 4
_NO_CRITICAL: frozenset[Critical] = frozenset()


class Engagement:
    """Some weapons of one profile against one unit, under the rules of both sides."""

    def __init__(
        self,
        weapon: WeaponRecord,
        count: int,
        maker: Model,
        target: Unit,
        situation: Situation,
        edition: Edition,
        clauses: Sequence[Clause],
    ) -> None:
        self.edition = edition
        self.findings: dict[Clause, list[Finding]] = defaultdict(list)
        self.verdicts: dict[Verdict, None] = {}
        self._clauses = clauses
        self._printed = tuple(each for each in weapon.abilities if isinstance(each, WeaponAbility))
        self.asks_for_criticals = any(clause.script.asks_for_criticals for clause in clauses)
        self._from_rules = cache(self._changes_from_rules)
        self._own = cache(self._own_changes)
        self._in_force = cache(self._all_changes)
        self.attack = Attack(weapon, count, maker, target.models[0], situation, self._printed, None, None)
        self._settle()

    def at(self, model: Model, *critical: Critical, mortal: bool = False) -> Modifiers:
        """What is in force for an attack on this model after these critical rolls."""
        return self._in_force(self._point(model, critical, mortal))

    def ability(self, name: str, *critical: Critical) -> WeaponAbility | None:
        """The weapon's ability of that name, if it has one that works against this target."""
        attack = self._point(self.attack.wounded, critical, False)
        found = (each for each in self._abilities(attack) if each.name == name)
        return next((each for each in found if abilities.works_against(each, attack)), None)

    @property
    def abilities(self) -> tuple[WeaponAbility, ...]:
        """The weapon's abilities once rules have given and taken some."""
        return self._abilities(self.attack)

    def against_toughness(self, toughness: int) -> "Engagement":
        """The same once the target's toughest models are destroyed. It adds to the same record."""
        other = copy(self)
        other.attack = replace(self.attack, toughness=toughness)
        return other

    def _point(self, model: Model, critical: Iterable[Critical], mortal: bool) -> Attack:
        rolls = frozenset(critical) if self.asks_for_criticals else _NO_CRITICAL
        return replace(self.attack, wounded=model, critical=rolls, mortal=mortal)

    def _settle(self) -> None:
        """Feeds what the rules change back into their own conditions, until nothing more changes."""
        units = {unit.side: unit for unit in (self.attack.maker.unit, self.attack.target)}
        self.attack = self._updated(dict.fromkeys(self.attack.target.models, Modifiers(())))
        for _ in range(_PASSES):
            found = {m: self._from_rules(replace(self.attack, wounded=m)) for m in self.attack.target.models}
            states = {each for modifiers in found.values() for each in modifiers.of(Becomes)}
            new = [each for each in states if each.state not in units[each.side].states]
            attack = replace(self._updated(found), abilities=self._ever_had(self.attack))
            if not new and attack == self.attack:
                return
            for each in new:
                units[each.side].states.update(with_implied([each.state]))
            self.attack = attack
            self.findings.clear()
            self._from_rules.cache_clear()

    def _updated(self, found: dict[Model, Modifiers]) -> Attack:
        """A unit has the highest Toughness among its models, leaving out its leaders."""
        weapon, first = self.attack.weapon, found[self.attack.wounded]
        strengths = first.characteristic("strength", weapon.strength or 1)
        lines = (
            (model.rank.line, own) for model, own in found.items() if model.rank and not model.part.leader
        )
        return replace(
            self.attack,
            strength=min(strengths) if len(strengths) == 1 else None,
            toughness=max(own.fixed("toughness", line.toughness or 1) for line, own in lines),
            extra_range=first.fixed("range", weapon.range) - weapon.range if weapon.range else 0,
        )

    def _changes_from_rules(self, attack: Attack) -> Modifiers:
        changes: list[Change] = []
        for clause in self._clauses:
            found = findings(clause, attack)
            self.findings[clause] += found
            changes += changes_made(found)
        return Modifiers(changes)

    def _abilities(self, attack: Attack) -> tuple[WeaponAbility, ...]:
        return tuple(each for each in self._ever_had(attack) if not self._from_rules(attack).lacks(each.name))

    def _ever_had(self, attack: Attack) -> tuple[WeaponAbility, ...]:
        """A rule that takes an ability from the weapons that have it must go on seeing it."""
        gains = self._from_rules(attack).of(Gain)
        gained = (gain.ability for gain in gains if isinstance(gain.ability, WeaponAbility))
        return abilities.best_of_each((*self._printed, *gained), attack)

    def _all_changes(self, attack: Attack) -> Modifiers:
        model = attack.wounded
        everyone = {each: self._own(replace(attack, wounded=each)) for each in attack.target.models}
        stealth = self._taken([abilities.stealth_verdict(attack, self.edition, list(everyone.values()))])
        everyone = {each: Modifiers((*own.changes, *stealth)) for each, own in everyone.items()}
        cover = abilities.cover_verdict(attack, self.edition, everyone[model], list(everyone.values()))
        return Modifiers((*everyone[model].changes, *self._taken([cover])))

    def _own_changes(self, attack: Attack) -> Modifiers:
        """All but Stealth and cover, which depend on the unit's other models."""
        verdicts = [
            *abilities.weapon_verdicts(self._abilities(attack), attack, self.edition),
            *abilities.attacker_verdicts(attack, self.edition),
            *shooting_verdicts(attack, self.edition),
            *_datasheet_verdicts(attack),
        ]
        from_rules = self._from_rules(attack).changes
        if barred := self._barred_from_extra_attacks(attack):
            from_rules = tuple((Counter(from_rules) - barred).elements())
            words = "only a rule that names the weapon modifies its Attacks"
            verdicts.append(Verdict("extra attacks", "attacker", True, words=words))
        innate = (Gain(each) for each in attack.wounded.part.core_abilities if each.name == "stealth")
        cover = (Cover(),) if attack.situation.cover else ()
        return Modifiers((*from_rules, *self._taken(verdicts), *innate, *cover))

    def _barred_from_extra_attacks(self, attack: Attack) -> Counter[Change]:
        """The changes to its Attacks that a weapon of any other name would have too."""

        def to_attacks(attack: Attack) -> Counter[Change]:
            changes = (each for clause in self._clauses for each in changes_made(findings(clause, attack)))
            return Counter(c for c in changes if isinstance(c, Adjust) and c.characteristic == "attacks")

        if not attack.has("extra attacks") or not (own := to_attacks(attack)):
            return Counter()
        if self.edition.get("extra_attacks.modifiable", True):
            return Counter()
        return own & to_attacks(replace(attack, weapon=attack.weapon.model_copy(update={"name": ""})))

    def _taken(self, verdicts: Iterable[Verdict | None]) -> list[Change]:
        given = list(filter(None, verdicts))
        self.verdicts.update(dict.fromkeys(given))
        return [change for verdict in given if verdict.truth for change in verdict.changes]


def _datasheet_verdicts(attack: Attack) -> Iterable[Verdict]:
    """The target model's invulnerable saves and Feel No Pain."""
    model = attack.wounded
    for ability in model.part.core_abilities:
        if ability.name == "feel no pain":
            known = isinstance(ability.value, int) or abilities.cannot("its value is not given")
            yield Verdict(str(ability), "target", known, (Gain(ability),))
    saves = model.rank.line.invulnerable_saves if model.rank else ()
    if saves is None:
        yield Verdict("Invulnerable save", "target", abilities.cannot("no source shows whether there is one"))
    for save in saves or ():
        if save.against in (None, attack.weapon.kind):
            truth: Truth = not save.conditional or model.unit.state("invulnerable")
            yield Verdict("Invulnerable save", "target", truth, (Invulnerable(save.value),))

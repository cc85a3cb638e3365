"""Puts a volley together, from the weapon, the target and the changes that are in force."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import or_

from warlex.play.changes import Invulnerable, Mortal
from warlex.play.combat.allocation_order import AllocationGroups
from warlex.play.combat.in_force import Point, RulesInForce
from warlex.play.combat.modifiers import Modifiers
from warlex.play.dice.odds import mean, odds_of
from warlex.play.dice.saves import mean_damage
from warlex.play.dice.target import Groups
from warlex.play.dice.volley import (
    CRITICAL,
    DEVASTATING,
    FAILED,
    MORTAL,
    NORMAL,
    PASSED,
    SAVE_UNTIL_FAILED,
    Hit,
    Order,
    Roll,
    SingleUse,
    SingleUses,
    Volley,
    Weakened,
    Wound,
    WoundEffect,
    Wounds,
)
from warlex.play.table.attack import Critical
from warlex.play.table.units import Model

_ONE = {1: 1.0}
_UNSAVED = Roll.certain(FAILED)
_AUTOMATIC = Roll.certain(PASSED)


def wound_needed(strength: int, toughness: int) -> int:
    if strength >= 2 * toughness:
        return 2
    if 2 * strength <= toughness:
        return 6
    return 3 if strength > toughness else 4 if strength == toughness else 5


class VolleyBuilder:
    def __init__(self, in_force: RulesInForce, target: AllocationGroups) -> None:
        self._in_force = in_force
        self._edition = in_force.edition
        self._attack = in_force.attack
        self._weapon = weapon = in_force.attack.weapon
        self._target = target
        self._models = [model for model, _ in target.groups]
        self._effects: dict[tuple[Modifiers, Model, bool], WoundEffect] = {}
        skill = "weapon_skill" if weapon.kind == "melee" else "ballistic_skill"
        self.skill = weapon.skill and in_force.first.fixed(skill, weapon.skill)
        self.ap = in_force.first.fixed("armour_penetration", weapon.ap or 0)
        # Set where the edition lets the attacker decline Lethal Hits, and that does more damage.
        self.declines_lethal_hits = False

    def volley(self) -> Volley:
        """What bears on the unit as a whole is read from its first model."""
        first = self._in_force.first
        sustained = self._in_force.after(("hit",)).working.get("sustained hits")
        return Volley(
            ((self._attack.count, first.amount("attacks", self._weapon.attacks or 0)),),
            _AUTOMATIC if self.skill is None else self._test("hit", first, self.skill),
            *self._after_hits(),
            sustained_hits=odds_of((sustained and sustained.value) or 0),
            single_uses=self._single_uses(),
            profile=(self.skill, first.characteristic("strength", self._weapon.strength or 1), self.ap),
        )

    def weakened(self) -> Iterator[Weakened]:
        """For each lower step of the Toughness that the target can be left with."""
        if len(self._models) == 1 or not self._edition.get("attached_unit.leader_toughness"):
            return
        modifiers = self._in_force.start.modifiers
        toughness = [
            modifiers[m].fixed("toughness", (m.stat_group and m.stat_group.line.toughness) or 1)
            for m in self._models
        ]
        groups = sorted(range(len(toughness)), key=lambda n: (self._models[n].part.leader, -toughness[n]))
        for place in range(1, len(groups)):
            if (left := toughness[groups[place]]) != toughness[groups[place - 1]]:
                against = VolleyBuilder(self._in_force.against_toughness(left), self._target)
                yield Weakened(tuple(groups[:place]), *against._after_hits())

    def wounds(self) -> Groups:
        modifiers = self._in_force.start.modifiers
        groups = [
            [modifiers[model].fixed("wounds", (model.stat_group and model.stat_group.line.wounds) or 1)]
            * size
            for model, size in self._target.groups
        ]
        if left := self._attack.target.wounds_left:
            wounded = groups[self._target.usual[0][0]]
            wounded[0] = min(wounded[0], left)
        return tuple(map(tuple, groups))

    def order(self, point: Point) -> Order:
        return self._target.precise if "precision" in point.working else self._target.usual

    def _single_uses(self) -> SingleUses:
        """The target's can belong to any of its models."""
        found = [
            single_uses
            for each in self._in_force.start.modifiers.values()
            if (single_uses := each.of(SingleUse))
        ]
        if not found:
            return ()
        return tuple(
            each for each in reduce(or_, map(Counter, found)).elements() if each.rolls != ("hazard",)
        )

    def _after_hits(self) -> tuple[Hit, Hit]:
        """What follows an ordinary hit, and a critical one."""
        point = self._in_force.after(("hit",))
        ordinary = critical = self._after_hit()
        if point is not self._in_force.start:
            critical = self._after_hit("hit")
        if besides := self._mortals("hit"):
            critical = critical._replace(besides=besides)
        if "lethal hits" not in point.working:
            return ordinary, critical
        lethal = critical._replace(wound_rolls=((_AUTOMATIC, 1.0),))
        if self._edition.get("lethal_hits.optional"):
            self.declines_lethal_hits = _mean_damage(critical) > _mean_damage(lethal) + 1e-12
        return ordinary, critical if self.declines_lethal_hits else lethal

    def _test(self, roll: str, modifiers: Modifiers, needed: int) -> Roll:
        get = self._edition.get
        bonus = modifiers.bonus(roll, get(f"{roll}_roll.modifier_cap"))
        return modifiers.test(
            roll, needed - bonus, get(f"{roll}_roll.critical_on", 6), get(f"{roll}_roll.fails_on", ())
        )

    def _after_hit(self, *critical: Critical) -> Hit:
        point, later = self._in_force.after(critical), self._in_force.after((*critical, "wound"))
        modifiers = point.modifiers[self._attack.target_model]
        needed: dict[int, float] = {}
        for strength, chance in modifiers.characteristic("strength", self._weapon.strength or 1).items():
            result = wound_needed(strength, self._attack.toughness or 1)
            needed[result] = needed.get(result, 0) + chance
        on_wound = on_critical = self._wound(point)
        if "devastating wounds" in later.working:
            on_critical = self._devastating(*critical, "wound")
        elif later is not point:
            on_critical = self._wound(later)
        rolls = [(self._test("wound", modifiers, result), chance) for result, chance in needed.items()]
        return Hit(tuple(rolls), on_wound, on_critical + self._mortals("wound", *critical))

    def _wound(self, point: Point, stage: int = NORMAL, *, saved: bool = True) -> Wounds:
        effects = [self._effect(point.modifiers[model], model, saved) for model in self._models]
        return ((Wound(tuple(effects), self.order(point), stage), _ONE),)

    def _devastating(self, *critical: Critical) -> Wounds:
        mortal = bool(self._edition.get("devastating_wounds.mortal_wounds"))
        point = self._in_force.after(critical, mortal=mortal)
        if mortal and self._edition.get("devastating_wounds.spills_over"):
            damage = point.modifiers[self._attack.target_model].amount("damage", self._weapon.damage or 0)
            return ((self._mortal_wound(*critical), {n: p for (n, _), p in damage.results().items()}),)
        saved = not (mortal or self._edition.get("devastating_wounds.ignores_saves"))
        return self._wound(point, DEVASTATING, saved=saved)

    def _mortals(self, on: Critical, *before: Critical) -> Wounds:
        if not (found := self._in_force.after((*before, on)).modifiers[self._attack.target_model].of(Mortal)):
            return ()
        return tuple(
            (self._mortal_wound(*before, on), odds_of(each.amount)) for each in found if each.on == on
        )

    def _mortal_wound(self, *critical: Critical) -> Wound:
        """One at a time, so that none is lost."""
        point = self._in_force.after((), mortal=True)
        effects = (
            WoundEffect(_UNSAVED, Roll.certain(1), _not_ignored(point.modifiers[m])) for m in self._models
        )
        return Wound(tuple(effects), self.order(self._in_force.after(critical)), MORTAL)

    def _effect(self, modifiers: Modifiers, model: Model, saved: bool) -> WoundEffect:
        if (key := (modifiers, model, saved)) not in self._effects:
            save, until_failed = self._saves(modifiers, model) if saved else (_UNSAVED, None)
            damage = modifiers.amount("damage", self._weapon.damage or 0)
            self._effects[key] = WoundEffect(save, damage, _not_ignored(modifiers), until_failed)
        return self._effects[key]

    def _saves(self, modifiers: Modifiers, model: Model) -> tuple[Roll, Roll | None]:
        """The save that fails least often. One that can be lost is given second, after the armour save."""
        cap = self._edition.get("save_roll.improvement_cap")
        fails = self._edition.get("save_roll.fails_on", ())

        def roll(kind: str, needed: int, ap: int) -> Roll:
            own = modifiers.renamed(kind, "save")
            bonus = own.bonus("save") + ap
            return own.test("save", needed - (bonus if cap is None else min(bonus, cap)), fails_on=fails)

        printed = (model.stat_group and model.stat_group.line.save) or 7
        ap = modifiers.fixed("armour_penetration", self._weapon.ap or 0)
        best = armour = roll("armour_save", modifiers.fixed("save", printed), ap)
        for each in () if modifiers.lacks("invulnerable_save") else modifiers.of(Invulnerable):
            best = min(
                best, roll("invulnerable_save", each.value, 0), key=lambda save: save.chance_of(FAILED)
            )
        return (
            (armour, best)
            if best is not armour and SAVE_UNTIL_FAILED in modifiers.of(SingleUse)
            else (best, None)
        )


def _mean_damage(hit: Hit) -> float:
    """Against the group that is first in line."""

    def of(wounds: Wounds) -> float:
        return sum(mean(many) * mean_damage(wound.effects[wound.order[0][0]]) for wound, many in wounds)

    return sum(
        chance
        * (roll.chance_of(PASSED) * of(hit.on_wound) + roll.chance_of(CRITICAL) * of(hit.on_critical_wound))
        for roll, chance in hit.wound_rolls
    )


def _not_ignored(modifiers: Modifiers) -> float:
    """Only the best Feel No Pain is rolled."""
    if not (gains := modifiers.gained("feel no pain")):
        return 1.0
    needed = min((gain.ability.value for gain in gains if isinstance(gain.ability.value, int)), default=None)
    if needed is None:
        return 1.0
    return modifiers.test("feel_no_pain", needed - modifiers.bonus("feel_no_pain")).chance_of(FAILED)

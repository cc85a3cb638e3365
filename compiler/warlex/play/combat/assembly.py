"""Puts a volley together, from the weapon, the target and the changes that are in force."""

from collections import Counter
from collections.abc import Iterator

from warlex.model.values import CoreAbility
from warlex.play.changes import Invulnerable, Mortal, results_from
from warlex.play.combat.allocation_order import AllocationGroups
from warlex.play.combat.engagement import Engagement
from warlex.play.combat.modifiers import Modifiers
from warlex.play.dice.odds import collect, mean, odds_of
from warlex.play.dice.saves import mean_damage
from warlex.play.dice.target import Groups
from warlex.play.dice.volley import (
    CRITICAL,
    DEVASTATING,
    FAILED,
    MORTAL,
    PASSED,
    SAVE_UNTIL_FAILED,
    Hit,
    Order,
    Roll,
    Spare,
    Volley,
    Weakened,
    Wound,
    WoundEffect,
    Wounds,
)
from warlex.play.table.scene import Critical
from warlex.play.table.units import Model

_ONE = {1: 1.0}
_UNSAVED = Roll.certain(FAILED)
_AUTOMATIC = Roll.certain(PASSED)


def needing(result: int) -> frozenset[int]:
    return results_from(max(result, 1))


def wound_needed(strength: int, toughness: int) -> int:
    if strength >= 2 * toughness:
        return 2
    if 2 * strength <= toughness:
        return 6
    return 3 if strength > toughness else 4 if strength == toughness else 5


class Assembly:
    def __init__(self, engagement: Engagement, target: AllocationGroups | None = None) -> None:
        self._engagement = engagement
        self._edition = engagement.edition
        self._attack = engagement.attack
        self._weapon = engagement.attack.weapon
        self._target = target or AllocationGroups(self._attack.target, self._edition)
        self._models = [model for model, _ in self._target.groups]
        self._effects: dict[tuple[Modifiers, Model, bool], WoundEffect] = {}
        # Set where the edition lets the attacker decline Lethal Hits, and that does more damage.
        self.declines_lethal_hits = False

    def volley(self) -> Volley:
        first = self._first()
        sustained = self._engagement.ability("sustained hits", "hit")
        on_hit, on_critical_hit = self._after_hits()
        # The target's spares can belong to any of its models.
        spares: Counter[Spare] = Counter()
        for found in filter(None, (self._engagement.at(model).of(Spare) for model in self._models)):
            spares |= Counter(each for each in found if each.rolls != ("hazard",))
        return Volley(
            weapons=((self._attack.count, first.amount("attacks", self._weapon.attacks or 0)),),
            hit_roll=self._hit_roll(first),
            on_hit=on_hit,
            on_critical_hit=on_critical_hit,
            sustained_hits=odds_of((sustained and sustained.value) or 0),
            spares=tuple(spares.elements()) if spares else (),
        )

    def weakened(self) -> Iterator[Weakened]:
        """For each lower step of the Toughness that the target can be left with."""
        if len(self._models) == 1 or not self._edition.get("attached_unit.leader_toughness"):
            return
        toughness = [
            self._engagement.at(model).fixed("toughness", (model.rank and model.rank.line.toughness) or 1)
            for model in self._models
        ]
        groups = sorted(range(len(toughness)), key=lambda n: (self._models[n].part.leader, -toughness[n]))
        for place in range(1, len(groups)):
            if (left := toughness[groups[place]]) != toughness[groups[place - 1]]:
                against = Assembly(self._engagement.against_toughness(left), self._target)
                yield Weakened(tuple(groups[:place]), *against._after_hits())

    def wounds(self) -> Groups:
        groups = [
            [self._engagement.at(model).fixed("wounds", (model.rank and model.rank.line.wounds) or 1)] * size
            for model, size in self._target.groups
        ]
        wounded = groups[self._target.usual[0][0]]
        wounded[0] = min(wounded[0], self._attack.target.wounds_left or wounded[0])
        return tuple(map(tuple, groups))

    def order(self, *critical: Critical) -> Order:
        precise = self._engagement.ability("precision", *critical)
        return self._target.precise if precise else self._target.usual

    def _first(self, *critical: Critical) -> Modifiers:
        """What bears on the unit as a whole is read from its bodyguard."""
        return self._engagement.at(self._attack.wounded, *critical)

    def _after_hits(self) -> tuple[Hit, Hit]:
        """What follows an ordinary hit, and a critical one."""
        ordinary = self._after_hit()
        critical = self._after_hit("hit") if self._engagement.asks_for_criticals else ordinary
        critical = critical._replace(besides=self._mortals("hit"))
        if not self._engagement.ability("lethal hits", "hit"):
            return ordinary, critical
        lethal = critical._replace(wound_rolls=((_AUTOMATIC, 1.0),))
        if self._edition.get("lethal_hits.optional"):
            self.declines_lethal_hits = _mean_damage(critical) > _mean_damage(lethal) + 1e-12
        return ordinary, critical if self.declines_lethal_hits else lethal

    def _test(self, roll: str, modifiers: Modifiers, needed: int) -> Roll:
        bonus = modifiers.bonus(roll, self._edition.get(f"{roll}_roll.modifier_cap"))
        critical = results_from(self._edition.get(f"{roll}_roll.critical_on", 6))
        return modifiers.test(
            roll, needing(needed - bonus), critical, self._edition.get(f"{roll}_roll.fails_on", ())
        )

    def _hit_roll(self, modifiers: Modifiers) -> Roll:
        if self._weapon.skill is None:
            return _AUTOMATIC
        skill = "weapon_skill" if self._weapon.kind == "melee" else "ballistic_skill"
        return self._test("hit", modifiers, modifiers.fixed(skill, self._weapon.skill))

    def _after_hit(self, *critical: Critical) -> Hit:
        modifiers = self._first(*critical)
        strengths = modifiers.characteristic("strength", self._weapon.strength or 1)
        needed = collect((wound_needed(s, self._attack.toughness or 1), p) for s, p in strengths.items())
        on_wound = ((self._wound(*critical), _ONE),)
        on_critical = self._devastating(*critical, "wound")
        if not on_critical and self._engagement.asks_for_criticals:
            on_critical = ((self._wound(*critical, "wound"), _ONE),)
        return Hit(
            wound_rolls=tuple((self._test("wound", modifiers, n), chance) for n, chance in needed.items()),
            on_wound=on_wound,
            on_critical_wound=(on_critical or on_wound) + self._mortals("wound", *critical),
        )

    def _devastating(self, *critical: Critical) -> Wounds:
        if not self._engagement.ability("devastating wounds", *critical):
            return ()
        mortal = bool(self._edition.get("devastating_wounds.mortal_wounds"))
        if mortal and self._edition.get("devastating_wounds.spills_over"):
            damage = self._first(*critical).amount("damage", self._weapon.damage or 0)
            return (
                (self._mortal_wound(*critical), {value: p for (value, _), p in damage.results().items()}),
            )
        saved = not (mortal or self._edition.get("devastating_wounds.ignores_saves"))
        effects = (
            self._effect(self._engagement.at(m, *critical, mortal=mortal), m, saved) for m in self._models
        )
        return ((Wound(tuple(effects), self.order(*critical), DEVASTATING), _ONE),)

    def _mortals(self, on: Critical, *before: Critical) -> Wounds:
        found = [each for each in self._first(*before, on).of(Mortal) if each.on == on]
        return tuple([(self._mortal_wound(*before, on), odds_of(each.amount)) for each in found])

    def _mortal_wound(self, *critical: Critical) -> Wound:
        """One at a time, so that none is lost."""
        chances = (_not_ignored(self._engagement.at(model, mortal=True)) for model in self._models)
        effects = tuple(WoundEffect(_UNSAVED, Roll.certain(1), chance) for chance in chances)
        return Wound(effects, self.order(*critical), MORTAL)

    def _wound(self, *critical: Critical) -> Wound:
        effects = [self._effect(self._engagement.at(model, *critical), model, True) for model in self._models]
        return Wound(tuple(effects), self.order(*critical))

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
            return own.test("save", needing(needed - (bonus if cap is None else min(bonus, cap))), (), fails)

        printed = (model.rank and model.rank.line.save) or 7
        ap = modifiers.fixed("armour_penetration", self._weapon.ap or 0)
        best = armour = roll("armour_save", modifiers.fixed("save", printed), ap)
        for each in () if modifiers.lacks("invulnerable_save") else modifiers.of(Invulnerable):
            best = min(
                best, roll("invulnerable_save", each.value, 0), key=lambda save: save.chance_of(FAILED)
            )
        return (
            (armour, best)
            if best is not armour and SAVE_UNTIL_FAILED in modifiers.of(Spare)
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
    abilities = [gain.ability for gain in modifiers.gained("feel no pain")]
    values = [
        each.value for each in abilities if isinstance(each, CoreAbility) and isinstance(each.value, int)
    ]
    if not values:
        return 1.0
    passing = needing(min(values) - modifiers.bonus("feel_no_pain"))
    return modifiers.test("feel_no_pain", passing, (), ()).chance_of(FAILED)

"""Puts the attack sequence together, from the weapon, the target and the changes that are in force."""

from dataclasses import replace
from functools import cache

from warlex.model.values import CoreAbility, Dice
from warlex.play.changes import Invulnerable, Mortal, results_from
from warlex.play.combat.engagement import Engagement
from warlex.play.combat.modifiers import D6, Modifiers
from warlex.play.dice.odds import collect, mean, odds_of
from warlex.play.dice.sequence import resolve
from warlex.play.dice.volley import FAILED, PASSED, Blow, Hit, Spare, Strike, Strikes, Throw, Volley
from warlex.play.table.scene import Critical
from warlex.play.table.units import Model

_ONE = {1: 1.0}
_UNSAVED = Throw.certain(FAILED)
# Normal damage is resolved first, then Devastating Wounds, then other mortal wounds.
_DEVASTATING, _MORTAL = 1, 2


def chance_of_failing(throw: Throw) -> float:
    return sum(chance for value, _, chance in throw.results() if value == FAILED)


def needing(result: int) -> frozenset[int]:
    return frozenset(shows for shows in D6 if shows >= result)


def wound_needed(strength: int, toughness: int) -> int:
    if strength >= 2 * toughness:
        return 2
    if 2 * strength <= toughness:
        return 6
    return 3 if strength > toughness else 4 if strength == toughness else 5


class Assembly:
    def __init__(self, engagement: Engagement) -> None:
        self._engagement = engagement
        self._edition = engagement.edition
        self._attack = engagement.attack
        self._weapon = engagement.attack.weapon
        self._blow = cache(self._blow_under)
        precise = engagement.ability("precision") is not None
        self.models = sorted(self._attack.target.models, key=lambda model: model.part.leader != precise)
        # Set where the edition lets the attacker decline Lethal Hits, and that does more damage.
        self.declines_lethal_hits = False

    def volley(self) -> Volley:
        first = self._first()
        sustained = self._engagement.ability("sustained hits", "hit")
        volley = Volley(
            weapons=self._attack.count,
            attacks=first.amount("attacks", self._weapon.attacks or 0),
            hit=self._hit_roll(first),
            on_hit=self._after_hit(),
            on_critical_hit=self._after_hit("hit"),
            ranks=self._ranks(),
            sustained_hits=odds_of((sustained and sustained.value) or 0),
            spares=tuple(sorted(first.of(Spare), key=lambda spare: len(spare.rolls))),
        )
        return self._with_lethal_hits(volley) if self._engagement.ability("lethal hits", "hit") else volley

    def _first(self, *critical: Critical) -> Modifiers:
        """What bears on the unit as a whole is read from its bodyguard."""
        return self._engagement.at(self._attack.wounded, *critical)

    def _with_lethal_hits(self, volley: Volley) -> Volley:
        automatic = replace(volley.on_critical_hit, wound=((Throw.certain(PASSED), 1.0),))
        lethal = replace(volley, on_critical_hit=automatic)
        if self._edition.get("lethal_hits.optional"):
            one = (replace(each, weapons=1, attacks=Throw.certain(1), spares=()) for each in (lethal, volley))
            taken, declined = (mean(resolve(each).damage) for each in one)
            self.declines_lethal_hits = declined > taken + 1e-12
        return volley if self.declines_lethal_hits else lethal

    def _ranks(self) -> tuple[tuple[int, ...], ...]:
        ranks = [
            [self._engagement.at(model).fixed("wounds", model.rank.line.wounds or 1)] * model.rank.count
            for model in self.models
            if model.rank
        ]
        wounded = ranks[self.models.index(self._attack.wounded)]
        wounded[0] = min(wounded[0], self._attack.target.wounds_left or wounded[0])
        return tuple(map(tuple, ranks))

    def _test(self, roll: str, modifiers: Modifiers, needed: int) -> Throw:
        bonus = modifiers.bonus(roll, self._edition.get(f"{roll}_roll.modifier_cap"))
        critical = results_from(self._edition.get(f"{roll}_roll.critical_on", 6))
        return modifiers.test(
            roll, needing(needed - bonus), critical, self._edition.get(f"{roll}_roll.fails_on", ())
        )

    def _hit_roll(self, modifiers: Modifiers) -> Throw:
        if self._weapon.skill is None:
            return Throw.certain(PASSED)
        skill = "weapon_skill" if self._weapon.kind == "melee" else "ballistic_skill"
        return self._test("hit", modifiers, modifiers.fixed(skill, self._weapon.skill))

    def _after_hit(self, *critical: Critical) -> Hit:
        modifiers = self._first(*critical)
        strengths = modifiers.characteristic("strength", self._weapon.strength or 1)
        needed = collect((wound_needed(s, self._attack.toughness or 1), p) for s, p in strengths.items())
        return Hit(
            wound=tuple((self._test("wound", modifiers, n), chance) for n, chance in needed.items()),
            on_wound=((self._strike(*critical), _ONE),),
            on_critical_wound=self._critical_wound(*critical, "wound") + self._mortals("wound", *critical),
            besides=self._mortals("hit") if critical else (),
        )

    def _critical_wound(self, *critical: Critical) -> Strikes:
        if not self._engagement.ability("devastating wounds", *critical):
            return ((self._strike(*critical), _ONE),)
        mortal = bool(self._edition.get("devastating_wounds.mortal_wounds"))
        if mortal and self._edition.get("devastating_wounds.spills_over"):
            damage = self._first(*critical).amount("damage", self._weapon.damage or 0)
            return ((self._mortal_wound(), collect((value, p) for value, _, p in damage.results())),)
        saved = not (mortal or self._edition.get("devastating_wounds.ignores_saves"))
        blows = (
            self._blow(self._engagement.at(m, *critical, mortal=mortal), m, saved=saved) for m in self.models
        )
        return ((Strike(tuple(blows), _DEVASTATING), _ONE),)

    def _mortals(self, on: Critical, *before: Critical) -> Strikes:
        found = (each for each in self._first(*before, on).of(Mortal) if each.on == on)
        return tuple((self._mortal_wound(), odds_of(each.amount)) for each in found)

    def _mortal_wound(self) -> Strike:
        """One at a time, so that none is lost."""
        felt = (_felt(self._engagement.at(model, mortal=True)) for model in self.models)
        return Strike(tuple(Blow(_UNSAVED, Throw.certain(1), each) for each in felt), _MORTAL)

    def _strike(self, *critical: Critical) -> Strike:
        return Strike(
            tuple(self._blow(self._engagement.at(m, *critical), m, saved=True) for m in self.models)
        )

    def _blow_under(self, modifiers: Modifiers, model: Model, *, saved: bool) -> Blow:
        damage: int | Dice = self._weapon.damage or 0
        save = self._save(modifiers, model) if saved else _UNSAVED
        return Blow(save, modifiers.amount("damage", damage), _felt(modifiers))

    def _save(self, modifiers: Modifiers, model: Model) -> Throw:
        """The armour save or the best invulnerable save, whichever fails less often."""
        cap = self._edition.get("save_roll.improvement_cap")
        fails = self._edition.get("save_roll.fails_on", ())

        def throw(kind: str, needed: int, ap: int) -> Throw:
            own = modifiers.renamed(kind, "save")
            bonus = own.bonus("save") + ap
            return own.test("save", needing(needed - (bonus if cap is None else min(bonus, cap))), (), fails)

        printed = (model.rank and model.rank.line.save) or 7
        ap = modifiers.fixed("armour_penetration", self._weapon.ap or 0)
        throws = [throw("armour_save", modifiers.fixed("save", printed), ap)]
        if not modifiers.lacks("invulnerable_save"):
            throws += (throw("invulnerable_save", each.value, 0) for each in modifiers.of(Invulnerable))
        return min(throws, key=chance_of_failing)


def _felt(modifiers: Modifiers) -> float:
    """Only the best Feel No Pain is rolled."""
    abilities = (gain.ability for gain in modifiers.gained("feel no pain"))
    values = [
        each.value for each in abilities if isinstance(each, CoreAbility) and isinstance(each.value, int)
    ]
    if not values:
        return 1.0
    passing = needing(min(values) - modifiers.bonus("feel_no_pain"))
    return chance_of_failing(modifiers.test("feel_no_pain", passing, (), ()))

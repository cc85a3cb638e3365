"""Plays an attack out with dice and models, straight from the rules. It shares no code with the evaluator."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Weapon:
    count: int
    attacks: str
    skill: int
    strength: str
    ap: int
    damage: str
    abilities: tuple[str, ...]

    def value(self, ability):
        return next(
            (each.split()[-1].rstrip("+") for each in self.abilities if each.startswith(ability)), None
        )


@dataclass(frozen=True)
class Profile:
    count: int
    toughness: int
    save: int
    wounds: int
    invulnerable: int | None
    feel_no_pain: int | None


@dataclass(frozen=True)
class Case:
    edition: str
    weapons: tuple[Weapon, ...]
    # In the order in which the defender gives them up.
    bodyguard: tuple[Profile, ...]
    leader: Profile | None
    # The keys of the sentences that the two datasheets have.
    rules: tuple[str, ...]
    stealth: bool
    cover: bool
    half_range: bool
    stationary: bool
    elevated: bool = False


@dataclass
class Model:
    profile: Profile
    is_leader: bool
    left: int


def roll(random, amount):
    dice = re.fullmatch(r"(\d?)D(\d)(?:\+(\d))?", amount.upper())
    if not dice:
        return int(amount)
    return sum(random.randint(1, int(dice[2])) for _ in range(int(dice[1] or 1))) + int(dice[3] or 0)


class Game:
    def __init__(self, case, random, takes_lethal_hits):
        self.case, self.random, self.takes_lethal_hits = case, random, takes_lethal_hits
        self.eleventh = case.edition == "11e"
        self.spare_reroll = "one hit re-roll" in case.rules
        self.models = [Model(each, False, each.wounds) for each in case.bodyguard for _ in range(each.count)]
        self.models += [Model(case.leader, True, case.leader.wounds)] if case.leader else []
        self.toughness = self.highest_toughness(case.weapons[0])
        self.damage = 0

    def play(self):
        """The damage done, the wounds lost and the models destroyed."""
        waiting = []
        pools = self.pools()
        for pool in pools:
            weapon = pool[0]
            # 10th edition keeps the Toughness with which the target was selected.
            self.toughness = self.highest_toughness(weapon) if self.eleventh else self.toughness
            wounds = [
                wound for each in pool for _ in range(self.attacks(each)) for wound in self.attack(weapon)
            ]
            saves = [self.d6() for devastating in wounds if not devastating]
            for die in sorted(saves) if self.eleventh else saves:
                if not self.saved(weapon, die):
                    self.inflict(weapon, mortal=False)
            for _ in range(sum(wounds)):
                if self.eleventh or pool is pools[-1]:
                    self.inflict(weapon, mortal=True)
                else:
                    waiting.append(weapon)
        for weapon in waiting:
            self.inflict(weapon, mortal=True)
        lost = sum(model.profile.wounds - model.left for model in self.models)
        return self.damage, lost, sum(not model.left for model in self.models)

    def pools(self):
        pools = {}
        for each in self.case.weapons:
            pools.setdefault((each.skill, each.strength, each.ap, each.damage, each.abilities), []).append(
                each
            )
        return list(pools.values())

    def highest_toughness(self, weapon):
        standing = [model for model in self.models if model.left] or [self.next_model(weapon)]
        return max(model.profile.toughness for model in [m for m in standing if not m.is_leader] or standing)

    def next_model(self, weapon):
        """Once all are destroyed, the damage is still counted against the last in line."""
        line = sorted(self.models, key=lambda model: model.is_leader != ("precision" in weapon.abilities))
        return next((model for model in line if model.left), line[-1])

    def d6(self):
        return self.random.randint(1, 6)

    def covered(self, weapon):
        hidden = self.case.cover or (self.case.stealth and self.eleventh)
        return hidden and "ignores cover" not in weapon.abilities

    def attacks(self, weapon):
        extra = weapon.value("rapid fire") if self.case.half_range else None
        blast = len(self.models) // 5 if "blast" in weapon.abilities else 0
        return sum(
            roll(self.random, weapon.attacks) + roll(self.random, extra or "0") + blast
            for _ in range(weapon.count)
        )

    def attack(self, weapon):
        """For each wound, whether it is devastating."""
        rules = self.case.rules
        if "torrent" in weapon.abilities:
            return self.wound(weapon)
        critical_on = 5 if "critical hits on 5+" in rules else 6
        die = self.d6()
        missed = die < critical_on and not self.hits(weapon, die)
        if (missed and "re-roll hits" in rules) or (die == 1 and "re-roll ones to hit" in rules):
            die = self.d6()
        elif missed and self.spare_reroll:
            die, self.spare_reroll = self.d6(), False
        if die < critical_on:
            return self.wound(weapon) if self.hits(weapon, die) else []
        first = (
            [False] if "lethal hits" in weapon.abilities and self.takes_lethal_hits else self.wound(weapon)
        )
        extra = roll(self.random, weapon.value("sustained hits") or "0")
        return first + [wound for _ in range(extra) for wound in self.wound(weapon)]

    def hits(self, weapon, die):
        case = self.case
        modifier = ("+1 to hit" in case.rules) - ("-1 to be hit" in case.rules)
        modifier += ("heavy" in weapon.abilities and case.stationary) - (case.stealth and not self.eleventh)
        skill = weapon.skill + (self.covered(weapon) - case.elevated) * self.eleventh
        return die != 1 and die + max(-1, min(1, modifier)) >= max(2, min(6, skill))

    def wound(self, weapon):
        rules = self.case.rules
        strength, toughness = roll(self.random, weapon.strength), self.toughness
        needed = 4 - (strength > toughness) - (strength >= 2 * toughness)
        needed += (strength < toughness) + (2 * strength <= toughness)
        needed += ("-1 to be wounded" in rules) - ("+1 to wound" in rules)
        critical_on = int(weapon.value("anti-infantry") or 6)
        for _ in range(2 if "twin-linked" in weapon.abilities else 1):
            die = self.d6()
            if die >= critical_on:
                return ["devastating wounds" in weapon.abilities]
            if die != 1 and die >= needed:
                return [False]
        return []

    def saved(self, weapon, die):
        profile = self.next_model(weapon).profile
        ap = min(0, weapon.ap + ("worse AP" in self.case.rules) - (self.case.elevated and not self.eleventh))
        cover = self.covered(weapon) and not self.eleventh and not (profile.save <= 3 and ap == 0)
        return die != 1 and (die + ap + cover >= profile.save or die >= (profile.invulnerable or 7))

    def inflict(self, weapon, mortal):
        rules, model = self.case.rules, self.next_model(weapon)
        melta = weapon.value("melta") if self.case.half_range else None
        damage = roll(self.random, weapon.damage) + int(melta or 0)
        damage = (damage + 1) // 2 if "half damage" in rules else damage
        damage = max(1, damage - ("-1 damage" in rules))
        ignored_on = min(model.profile.feel_no_pain or 7, 4 if mortal and "warded" in rules else 7)
        felt = sum(self.d6() < ignored_on for _ in range(damage))
        self.damage += felt
        model.left = max(0, model.left - felt)

"""Plays an attack out with dice, straight from the rules. It shares no code with the evaluator."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    edition: str
    count: int
    attacks: str
    skill: int
    strength: str
    ap: int
    damage: str
    abilities: tuple[str, ...]
    # The keys of the sentences that the two datasheets have.
    rules: tuple[str, ...]
    models: int
    toughness: int
    save: int
    wounds: int
    invulnerable: int | None
    feel_no_pain: int | None
    stealth: bool
    cover: bool
    half_range: bool
    stationary: bool

    def value(self, ability):
        return next(
            (each.split()[-1].rstrip("+") for each in self.abilities if each.startswith(ability)), None
        )


def roll(random, amount):
    dice = re.fullmatch(r"(\d?)D(\d)(?:\+(\d))?", amount.upper())
    if not dice:
        return int(amount)
    return sum(random.randint(1, int(dice[2])) for _ in range(int(dice[1] or 1))) + int(dice[3] or 0)


class Game:
    def __init__(self, case, random, takes_lethal_hits):
        self.case, self.random, self.takes_lethal_hits = case, random, takes_lethal_hits
        self.spare_reroll = "one hit re-roll" in case.rules
        hidden = case.cover or (case.stealth and case.edition == "11e")
        self.covered = hidden and "ignores cover" not in case.abilities

    def play(self):
        """The damage done, and the models destroyed."""
        case = self.case
        wounds = [wound for _ in range(self.attacks()) for wound in self.attack()]
        damage, destroyed, left = 0, 0, case.wounds
        for devastating in sorted(wounds):
            if devastating or not self.saved():
                felt = self.damage(devastating)
                damage, left = damage + felt, left - felt
                if left <= 0:
                    destroyed, left = destroyed + 1, case.wounds
        return damage, min(destroyed, case.models)

    def d6(self):
        return self.random.randint(1, 6)

    def attacks(self):
        case = self.case
        extra = case.value("rapid fire") if case.half_range else None
        blast = case.models // 5 if "blast" in case.abilities else 0
        return sum(
            roll(self.random, case.attacks) + roll(self.random, extra or "0") + blast
            for _ in range(case.count)
        )

    def attack(self):
        """For each wound, whether it is devastating."""
        case = self.case
        if "torrent" in case.abilities:
            return self.wound()
        critical_on = 5 if "critical hits on 5+" in case.rules else 6
        die = self.d6()
        missed = die < critical_on and not self.hits(die)
        if (missed and "re-roll hits" in case.rules) or (die == 1 and "re-roll ones to hit" in case.rules):
            die = self.d6()
        elif missed and self.spare_reroll:
            die, self.spare_reroll = self.d6(), False
        if die < critical_on:
            return self.wound() if self.hits(die) else []
        first = [False] if "lethal hits" in case.abilities and self.takes_lethal_hits else self.wound()
        extra = roll(self.random, case.value("sustained hits") or "0")
        return first + [wound for _ in range(extra) for wound in self.wound()]

    def hits(self, die):
        case = self.case
        modifier = ("+1 to hit" in case.rules) - ("-1 to be hit" in case.rules)
        modifier += ("heavy" in case.abilities and case.stationary) - (case.stealth and case.edition == "10e")
        skill = min(6, case.skill + (self.covered and case.edition == "11e"))
        return die != 1 and die + max(-1, min(1, modifier)) >= skill

    def wound(self):
        case = self.case
        strength, toughness = roll(self.random, case.strength), case.toughness
        needed = 4 - (strength > toughness) - (strength >= 2 * toughness)
        needed += (strength < toughness) + (2 * strength <= toughness)
        needed += ("-1 to be wounded" in case.rules) - ("+1 to wound" in case.rules)
        critical_on = int(case.value("anti-infantry") or 6)
        for _ in range(2 if "twin-linked" in case.abilities else 1):
            die = self.d6()
            if die >= critical_on:
                return ["devastating wounds" in case.abilities]
            if die != 1 and die >= needed:
                return [False]
        return []

    def saved(self):
        case, die = self.case, self.d6()
        ap = min(0, case.ap + ("worse AP" in case.rules))
        cover = self.covered and case.edition == "10e" and not (case.save <= 3 and ap == 0)
        return die != 1 and (die + ap + cover >= case.save or die >= (case.invulnerable or 7))

    def damage(self, mortal):
        case = self.case
        melta = case.value("melta") if case.half_range else None
        damage = roll(self.random, case.damage) + int(melta or 0)
        damage = (damage + 1) // 2 if "half damage" in case.rules else damage
        damage = max(1, damage - ("-1 damage" in case.rules))
        ignored_on = min(case.feel_no_pain or 7, 4 if mortal and "warded" in case.rules else 7)
        return sum(self.d6() < ignored_on for _ in range(damage))

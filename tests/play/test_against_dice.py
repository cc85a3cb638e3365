"""The exact odds against a seeded dice simulation, over generated profiles and mixes of abilities."""

from collections import Counter
from math import sqrt
from random import Random

import pytest

from tests.play.dice import Case, Game
from tests.play.invented import corpus_of, gun, reasons, rule, unit
from warlex.play import Situation, attack_odds

GAMES = 2000
# Standard errors. Over all the comparisons here, chance alone passes this less than once in a thousand.
TOLERANCE = 5

ATTACKING = "Each time an IRON HOST model in this unit makes an attack, "
ALLOCATED = "Each time an attack is allocated to an IRON HOST model in this unit, "
OFFENCE = {
    "+1 to hit": ATTACKING + "add 1 to the Hit roll.",
    "+1 to wound": ATTACKING + "add 1 to the Wound roll.",
    "re-roll hits": ATTACKING + "you can re-roll the Hit roll.",
    "re-roll ones to hit": ATTACKING + "re-roll a Hit roll of 1.",
    "critical hits on 5+": ATTACKING + "an unmodified Hit roll of 5+ scores a Critical Hit.",
    "one hit re-roll": "Each time this unit is selected to shoot, you can re-roll one Hit roll.",
}
DEFENCE = {
    "-1 to be hit": "Each time an INFANTRY model makes an attack that targets this unit, "
    "subtract 1 from the Hit roll.",
    "-1 to be wounded": "Each time an attack targets this unit, subtract 1 from the Wound roll.",
    "worse AP": "Each time an attack targets this unit, worsen the Armour Penetration characteristic of that "
    "attack by 1.",
    "-1 damage": ALLOCATED + "subtract 1 from the Damage characteristic of that attack.",
    "half damage": ALLOCATED + "halve the Damage characteristic of that attack.",
    "warded": "IRON HOST models in this unit have the Feel No Pain 4+ ability against mortal wounds.",
}
ABILITIES = (
    ("anti-infantry 2+", "anti-infantry 4+", "anti-vehicle 2+"),
    ("rapid fire 1", "rapid fire d3"),
    ("sustained hits 1", "sustained hits d3"),
    *[
        (name,)
        for name in ("blast", "devastating wounds", "heavy", "ignores cover", "lethal hits", "melta 2")
    ],
    ("twin-linked", "twin-linked", "torrent"),
)


def generated(seed):
    random = Random(seed)
    pick = random.choice

    def sometimes(chance=0.4):
        return random.random() < chance

    return Case(
        edition=("10e", "11e")[seed % 2],
        count=pick((1, 2, 3)),
        attacks=pick(("1", "2", "3", "D3", "D6", "D3+1")),
        skill=pick((2, 3, 4, 5)),
        strength=pick(("2", "3", "4", "5", "8", "12", "2D6")),
        ap=pick((0, 0, -1, -2, -4)),
        damage=pick(("1", "2", "3", "D3", "D6", "D6+1")),
        abilities=tuple(pick(sorts) for sorts in ABILITIES if sometimes()),
        rules=tuple(name for name in (*OFFENCE, *DEFENCE) if sometimes(0.25)),
        models=pick((1, 3, 5, 10)),
        toughness=pick((3, 4, 6, 9)),
        save=pick((2, 3, 4, 6)),
        wounds=pick((1, 2, 3, 6)),
        invulnerable=pick((None, None, 4, 5)),
        feel_no_pain=pick((None, None, 5, 6)),
        stealth=sometimes(),
        cover=sometimes(),
        half_range=sometimes(0.6),
        stationary=sometimes(0.6),
    )


CASES = [generated(seed) for seed in range(48)]


def datasheets(number, case):
    offence, defence = (
        [rule(texts[n], f"Knack {list(texts).index(n)}") for n in case.rules if n in texts]
        for texts in (OFFENCE, DEFENCE)
    )
    stats = {name: str(getattr(case, name)) for name in ("attacks", "strength", "ap", "damage")}
    weapon = gun("Gun", ", ".join(case.abilities), skill=f"{case.skill}+", **stats)
    yield unit(f"Raider {number}", *offence, weapons=(weapon,))
    yield unit(
        f"Sentry {number}",
        *defence,
        size=case.models,
        core=["Stealth"] * case.stealth + [f"Feel No Pain {case.feel_no_pain}+"] * bool(case.feel_no_pain),
        toughness=str(case.toughness),
        save=f"{case.save}+",
        wounds=str(case.wounds),
        invulnerable=case.invulnerable and f"{case.invulnerable}+",
    )


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    sheets = (sheet for number, case in enumerate(CASES) for sheet in datasheets(number, case))
    return corpus_of(tmp_path_factory.mktemp("generated"), *sheets)


@pytest.mark.parametrize("number", range(len(CASES)))
def test_the_odds_agree_with_the_dice(corpus, number):
    case = CASES[number]
    sheet = corpus.snapshot(case.edition).datasheet
    situation = Situation(cover=case.cover, half_range=case.half_range, stationary=case.stationary)
    odds = attack_odds(sheet(f"Raider {number}"), "Gun", sheet(f"Sentry {number}"), case.count, situation)

    random, lethal = Random(number), "lethal hits" in reasons(odds.applied)
    games = [Game(case, random, lethal or case.edition == "10e").play() for _ in range(GAMES)]

    variance = sum(chance * (damage - odds.mean_damage) ** 2 for damage, chance in enumerate(odds.damage))
    rolled = sum(damage for damage, _ in games) / GAMES
    assert abs(rolled - odds.mean_damage) <= TOLERANCE * sqrt(variance / GAMES), case
    destroyed = Counter(models for _, models in games)
    assert max(destroyed) < len(odds.models_destroyed)
    for models, chance in enumerate(odds.models_destroyed):
        # The 2 allows for outcomes too rare for the normal approximation.
        assert (
            abs(destroyed[models] - GAMES * chance) <= TOLERANCE * sqrt(GAMES * chance * (1 - chance)) + 2
        ), case
    assert sum(odds.models_destroyed) == pytest.approx(1, abs=1e-12)

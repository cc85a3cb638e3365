"""The exact odds against a seeded dice simulation, over generated weapons, units and rules."""

from collections import Counter
from dataclasses import replace
from math import sqrt
from random import Random

import pytest

from tests.link.invented import model
from tests.play.dice import Case, Game, Profile, Weapon
from tests.play.invented import corpus_of, gun, reasons, rule, unit
from warlex.play import Situation, unit_attack_odds

GAMES = 1500
# Standard errors. Over all the comparisons here, chance alone passes this less than once in a hundred.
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
STRENGTHS = ("2", "3", "4", "5", "8", "12", "2D6")
STATS = ("attacks", "strength", "ap", "damage")
GUNS = ("Gun", "Mortar", "Sling", "Thrower")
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


def chance_of(random, chance=0.4):
    return random.random() < chance


def weapon(random, strength):
    pick = random.choice
    return Weapon(
        count=pick((1, 2, 3)),
        attacks=pick(("1", "2", "3", "D3", "D6", "D3+1")),
        skill=pick((2, 3, 4, 5)),
        strength=strength,
        ap=pick((0, 0, -1, -2, -4)),
        damage=pick(("1", "2", "3", "D3", "D6", "D6+1")),
        abilities=tuple(pick(sorts) for sorts in ABILITIES if chance_of(random)),
    )


def profile(random, count, wounds):
    pick = random.choice
    saves = pick((2, 3, 4, 6)), pick(wounds), pick((None, None, 4, 5))
    return Profile(count, pick((3, 4, 6, 9)), *saves, pick((None, None, 5, 6)))


def one_weapon(seed):
    """Against a unit of one stat line."""
    random = Random(seed)
    return Case(
        edition=("10e", "11e")[seed % 2],
        weapons=(weapon(random, random.choice(STRENGTHS)),),
        bodyguard=(profile(random, random.choice((1, 3, 5, 10)), (1, 2, 3, 6)),),
        leader=None,
        rules=tuple(name for name in (*OFFENCE, *DEFENCE) if chance_of(random, 0.25)),
        stealth=chance_of(random),
        cover=chance_of(random),
        half_range=chance_of(random, 0.6),
        stationary=chance_of(random, 0.6),
    )


def whole_unit(seed):
    """Several weapons against a mixed unit, which is small so that they get through to its last models."""
    random = Random(-seed)
    models, weapons = random.choice((1, 2)), []
    for strength in random.sample(STRENGTHS, 4 - models):
        each = weapon(random, strength)
        # Whether to decline Lethal Hits for Devastating Wounds is left to the cases with one weapon.
        abilities = [
            a for a in each.abilities if a != "lethal hits" or "devastating wounds" not in each.abilities
        ]
        weapons.append(
            replace(each, count=models, abilities=(*abilities, *["precision"] * chance_of(random, 0.3)))
        )
    if chance_of(random):
        weapons.append(replace(weapons[0], attacks="2"))
    hounds, keepers = profile(random, 3, (1, 2)), profile(random, 2, (1, 2, 3))
    mixed = (hounds, replace(keepers, feel_no_pain=hounds.feel_no_pain))
    return replace(
        one_weapon(seed),
        weapons=tuple(weapons),
        bodyguard=mixed if seed % 6 < 4 else mixed[:1],
        leader=profile(random, 1, (3, 5)) if seed % 6 > 1 else None,
        elevated=chance_of(random, 0.3),
    )


CASES = [*map(one_weapon, range(30)), *map(whole_unit, range(30, 72))]


def stat_line(name, profile):
    invulnerable = profile.invulnerable and f"{profile.invulnerable}+"
    stats = {"toughness": str(profile.toughness), "save": f"{profile.save}+", "wounds": str(profile.wounds)}
    return model(name, invulnerable, **stats)


def datasheets(number, case):
    offence, defence = (
        [rule(texts[n], f"Knack {list(texts).index(n)}") for n in case.rules if n in texts]
        for texts in (OFFENCE, DEFENCE)
    )
    guns = [
        gun(
            name,
            ", ".join(each.abilities),
            skill=f"{each.skill}+",
            **{s: str(getattr(each, s)) for s in STATS},
        )
        for name, each in zip(GUNS, case.weapons, strict=False)
    ]
    loadout = f"Every model is equipped with: {'; '.join(each.name.lower() for each in guns)}."
    yield unit(
        f"Raider {number}", *offence, rule(loadout, None, "loadout"), weapons=guns, size=case.weapons[0].count
    )

    def core(profile):
        return ["Stealth"] * case.stealth + [f"Feel No Pain {profile.feel_no_pain}+"] * bool(
            profile.feel_no_pain
        )

    named = list(zip(("Hound", "Keeper"), case.bodyguard, strict=False))
    composition = rule("\n".join(f"- {each.count} {name}s" for name, each in named), None, "composition")
    lines = [stat_line(*each) for each in named]
    yield unit(f"Sentry {number}", *defence, composition, models=lines, core=core(case.bodyguard[0]))
    if case.leader:
        lines, keywords = [stat_line("Marshal", case.leader)], ("INFANTRY", "CHARACTER")
        yield unit(f"Marshal {number}", models=lines, keywords=keywords, core=["Leader", *core(case.leader)])


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    sheets = (sheet for number, case in enumerate(CASES) for sheet in datasheets(number, case))
    return corpus_of(tmp_path_factory.mktemp("generated"), *sheets)


@pytest.mark.parametrize("number", range(len(CASES)))
def test_the_odds_agree_with_the_dice(corpus, number):
    case = CASES[number]
    sheet = corpus.snapshot(case.edition).datasheet
    situation = Situation(
        cover=case.cover,
        half_range=case.half_range,
        stationary=case.stationary,
        states=["elevated"] * case.elevated,
        target_leaders=[f"Marshal {number}"] * bool(case.leader),
    )
    odds = unit_attack_odds(sheet(f"Raider {number}"), sheet(f"Sentry {number}"), situation=situation)
    assert odds.warnings == ()

    random = Random(number)
    lethal = "declined" not in reasons(odds.not_applied).get("lethal hits", "")
    games = [Game(case, random, lethal).play() for _ in range(GAMES)]
    exact = (odds.damage, odds.wounds_lost, odds.models_destroyed)
    for chances, rolled in zip(exact, zip(*games, strict=True), strict=True):
        assert sum(chances) == pytest.approx(1, abs=1e-12)
        assert max(rolled) < len(chances)
        mean = sum(chance * value for value, chance in enumerate(chances))
        variance = sum(chance * (value - mean) ** 2 for value, chance in enumerate(chances))
        assert abs(sum(rolled) / GAMES - mean) <= TOLERANCE * sqrt(variance / GAMES) + 2 / GAMES, case
        seen = Counter(rolled)
        for value, chance in enumerate(chances):
            # The 3 allows for outcomes too rare for the normal approximation.
            assert (
                abs(seen[value] - GAMES * chance) <= TOLERANCE * sqrt(GAMES * chance * abs(1 - chance)) + 3
            ), case

"""The evaluator on the whole game."""

import json
import shlex
from itertools import cycle
from pathlib import Path

import pytest

from tests.play.invented import reasons
from warlex import load_corpus
from warlex.play import Situation, attack_odds, rank_units, usable_stratagems
from warlex.play.table.edition import reference_values
from warlex.play.table.finding import unit_in_detachment, units_of

TARGETS = ("Orks/Boyz", "Space Marines/Terminator Squad", "Space Marines/Rhino")


@pytest.fixture(scope="module")
def game(game_corpus):
    return load_corpus(game_corpus)


@pytest.mark.parametrize(("edition", "screened"), [("10e", 3.259), ("11e", 4.074)])
def test_dark_lances_against_a_rhino(run, game_corpus, edition, screened):
    def odds(*more):
        call = ("Scourges with Heavy Weapons", "--weapon", "Dark lance", "--count", 4, "--target", TARGETS[2])
        return json.loads(
            run("attack", *call, *more, "--snapshot", edition, "--json", "--corpus", game_corpus).out
        )

    plain = odds()
    assert round(plain["mean_damage"], 3) == 6.111
    assert plain["reference_values"] == {}
    assert round(odds("--target-use", "Smokescreen")["mean_damage"], 3) == screened
    assert round(odds("--use", "Winged Strike")["mean_damage"], 3) == 9.167
    (winged,) = (note for note in plain["not_applied"] if note["name"] == "Winged Strike")
    assert winged["reason"].startswith("needs --use")


# The right values are model-labelled, from the core rules.
CASES = [
    line.split("\t") for line in Path(__file__).with_name("attacks.tsv").read_text("utf-8").splitlines()[1:]
]


@pytest.mark.parametrize(("edition", "call", "field", "right"), CASES, ids=range(len(CASES)))
def test_a_real_attack_gives_its_right_value(run, game_corpus, edition, call, field, right):
    result = run("attack", *shlex.split(call), "--snapshot", edition, "--json", "--corpus", game_corpus)
    assert json.loads(result.out)[field] == pytest.approx(float(right), abs=1e-3)


def test_every_unit_of_a_faction_is_ranked_or_has_nothing_to_shoot(game):
    snapshot = game.snapshot("11e")
    ranking = rank_units(units_of(snapshot, "Space Marines"), [snapshot.datasheet(TARGETS[2])])
    assert len(ranking.units) > 150
    assert [each.reason for each in ranking.left_out if not each.reason.endswith("no ranged weapon")] == []


def test_four_shots_destroy_at_most_four_models(game):
    sheet = game.snapshot("10e").datasheet
    scourges, horde = sheet("Scourges with Heavy Weapons"), Situation(target_models=20)
    odds = attack_odds(scourges, "Dark lance", sheet(TARGETS[0]), 4, horde)
    assert len(odds.models_destroyed) == 5
    assert "heavy" in reasons(odds.not_applied)


def test_plague_marines_under_fire(game):
    unit, detachment = unit_in_detachment(game.snapshot("10e"), "Plague Marines", "Virulent Vectorium")
    names = {
        offer.name.title() for offer in usable_stratagems(unit, detachment, phase="shooting", turn="opponent")
    }
    assert {"Disgustingly Resilient", "Go To Ground", "Command Re-Roll"} <= names
    assert not {"Smokescreen", "Grenade", "Fire Overwatch"} & names


@pytest.mark.parametrize("edition", ["10e", "11e"])
def test_the_reference_values_are_those_of_the_core_rules(game, edition):
    topics = {name.partition(".")[0] for values in reference_values().values() for name in values}
    parsed = {
        k: v for k, v in game.snapshot(edition).parameter_values.items() if k.partition(".")[0] in topics
    }
    assert reference_values()[edition] == parsed


def test_every_weapon_profile_can_be_evaluated(game):
    """Each distinct profile of an edition, against the standard targets in turn."""
    seen = set()
    for snapshot in game.snapshots:
        targets = cycle([snapshot.datasheet(name) for name in TARGETS])
        for weapon in (weapon for sheet in snapshot.datasheets for weapon in sheet.weapons or ()):
            numbers = (weapon.attacks, weapon.skill, weapon.strength, weapon.ap, weapon.damage)
            if (profile := (snapshot.edition, weapon.kind, numbers, weapon.abilities)) not in seen:
                seen.add(profile)
                odds = attack_odds(weapon.datasheet, weapon, next(targets))
                assert sum(odds.models_destroyed) == pytest.approx(1), weapon.id
                assert odds.mean_wounds_lost <= odds.mean_damage + 1e-9, weapon.id

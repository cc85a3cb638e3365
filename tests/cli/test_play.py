import json

import pytest

from tests.play.invented import corpus_of, gun, rule, stratagem, unit

ATTACK = ("attack", "raider", "--weapon", "gun", "--count", 6, "--target", "Iron Host/Sentry")
VEIL = (
    "WHEN: Your opponent’s Shooting phase, just before an enemy VEHICLE unit selects its targets.\n"
    "TARGET: One INFANTRY unit from your army that is not Battle-shocked.\n"
    "EFFECT: Until the end of the phase, models in your unit have the Benefit of Cover."
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    loadout = rule("Every model is equipped with: gun.", None, "loadout")
    raider = unit("Raider", loadout, weapons=(gun("Gun", "hazardous, heavy"), gun("Sling")), size=3)
    others = [
        stratagem(VEIL, "MIST", detachment="Outriders"),
        stratagem(VEIL, "FOG", faction="Fen Folk", detachment="Mire"),
    ]
    records = (raider, unit("Sentry", size=3), unit("[red]Odd\x1b[2J"), stratagem(VEIL, "VEIL"), *others)
    return corpus_of(tmp_path_factory.mktemp("play"), *records).path


def test_attack_as_json(run, folder):
    odds = json.loads(run(*ATTACK, "--target-use", "veil", "--json", "--corpus", folder).out)
    assert (odds["snapshot"], odds["mean_damage"]) == ("11e-undated", pytest.approx(0.75))
    assert odds["mean_wounds_lost"] == pytest.approx(0.75)
    assert len(odds["models_destroyed"]) == 4
    assert "VEIL" in [note["name"] for note in odds["applied"]]
    assert [note["reason"] for note in odds["not_applied"]] == ["needs --stationary"]


def test_compare_shows_both_snapshots_side_by_side(run, folder):
    call = (*ATTACK, "--cover", "--compare", "10e", "11e", "--corpus", folder)
    lines = [" ".join(line.split()) for line in run(*call).out.splitlines()]
    assert "Mean damage 0.667 0.750" in lines
    assert any(line.count("%") == 2 and "█" in line for line in lines)
    assert {"Hazardous in 10e-undated", "Applied in 11e-undated"} <= set(lines)
    assert any(line.startswith("Reference values") for line in lines)
    assert [odds["snapshot"] for odds in json.loads(run(*call, "--json").out)] == [
        "10e-undated",
        "11e-undated",
    ]


def test_a_whole_unit_and_several_weapons(run, folder):
    call = ("attack", "Raider", "--target", "Sentry", "--corpus", folder)
    assert json.loads(run(*call, "--json").out)["mean_damage"] == pytest.approx(0.5)
    lines = [
        " ".join(line.split())
        for line in run(*call, "--weapon", "2x Gun", "--weapon", "Sling").out.splitlines()
    ]
    assert {"2 × Gun 1 3+ 4 0 1 3+ 4+ 0.333 [hazardous, heavy]", "Mean damage 0.500"} <= set(lines)


def test_a_rule_that_cannot_apply_is_the_first_line_and_a_warning(run, folder):
    result = run(*ATTACK, "--use", "Veil", "--corpus", folder)
    assert result.status == 0
    assert result.out.startswith("Warning: VEIL was not applied")
    assert result.err.startswith("warlex: warning: VEIL was not applied")


def test_rank(run, folder):
    call = ("rank", "--faction", "iron host", "--target", "Sentry", "--corpus", folder)
    lines = [" ".join(line.split()) for line in run(*call).out.splitlines()]
    assert "1 Raider 3 50 1.00 0.50 3x Gun" in lines
    assert any(line.startswith("the default loadout of Sentry is not") for line in lines)
    table = json.loads(run(*call, "--target", "Raider", "--stationary", "--json").out)
    assert (table["targets"], table["units"][0]["per_100_points"]) == (
        ["Sentry", "Raider"],
        pytest.approx([1.25] * 2),
    )


def test_a_name_stays_text_in_the_terminal(run, folder):
    out = run(*ATTACK[:-1], "red odd 2j", "--corpus", folder).out
    assert "[red]Odd" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (("--use", "Nothing"), "no rule 'Nothing'"),
        (("--compare", "10e", "9e"), "no snapshot '9e'"),
        (("--compare", "10e", "11e", "--snapshot", "10e"), "not both"),
        (("--target-size", "-1"), "models"),
        (("--weapon", "Sling"), "--count goes with a single --weapon"),
    ],
)
def test_a_wrong_call_says_why(run, folder, more, message):
    result = run(*ATTACK, *more, "--corpus", folder)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_stratagems(run, folder):
    call = ("stratagems", "Sentry", "--detachment", "bulwark", "--phase", "Shooting", "--corpus", folder)
    (veil,) = json.loads(run(*call, "--turn", "opponent", "--json").out)
    assert (veil["name"], veil["cp"], veil["uncertain"], len(veil["conditions"])) == ("VEIL", 1, False, 2)
    assert json.loads(run(*call, "--turn", "yours", "--json").out) == []
    assert "check: your unit is not battle-shocked" in run(*call).out
    assert "effect: Until the end of the phase, models in your unit have" in run(*call).out


def test_stratagems_of_several_detachments(run, folder):
    call = ("stratagems", "Sentry", "--detachment", "Bulwark", "--corpus", folder)
    result = run(*call, "--detachment", "Outriders", "--json")
    assert ({offer["name"] for offer in json.loads(result.out)}, result.err) == ({"VEIL", "MIST"}, "")
    foreign = run(*call, "--detachment", "Mire")
    assert foreign.out.startswith("Warning: Mire is a detachment of Fen Folk")
    assert "Mire is a detachment" in foreign.err

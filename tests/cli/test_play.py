import json

import pytest

from tests.play.invented import corpus_of, gun, stratagem, unit

ATTACK = ("attack", "raider", "--weapon", "gun", "--count", 6, "--target", "Iron Host/Sentry")
VEIL = (
    "WHEN: Your opponent’s Shooting phase, just before an enemy VEHICLE unit selects its targets.\n"
    "TARGET: One INFANTRY unit from your army that is not Battle-shocked.\n"
    "EFFECT: Until the end of the phase, models in your unit have the Benefit of Cover."
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    raider = unit("Raider", weapons=(gun("Gun", "hazardous, heavy"),))
    records = (raider, unit("Sentry", size=3), unit("[red]Odd\x1b[2J"), stratagem(VEIL, "VEIL"))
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

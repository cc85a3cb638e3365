"""The rules of an army and its detachments, and rules that the player writes."""

import json
import shlex
from pathlib import Path

import pytest
from pytest import approx  # noqa: PT013

from tests.link.invented import reference
from tests.play.invented import gun, reasons, rule, unit
from warlex import parse_rule
from warlex.text.diagnostics import UsageError

PLAIN = 2 / 3 * 1 / 2 * 1 / 2
ARMY = {"kind": "army_rule", "faction": "Iron Host"}
BULWARK = {"kind": "detachment_rule", "faction": "Iron Host", "detachment": "Bulwark"}
DRILL = rule("Each time a model with this ability makes an attack, add 1 to the Hit roll.", "Drill", **ARMY)
# The mean damage of real attacks, with the army rule and without, worked by hand (model-labelled).
CASES = [
    line.split("\t")
    for line in Path(__file__).with_name("army_rule_attacks.tsv").read_text("utf-8").splitlines()[1:]
]


def of_the_army(name, *names, **fields):
    return unit(name, **fields).model_copy(update={"army_rules": tuple(map(reference, names))})


def test_a_detachment_brings_its_rules_and_the_armys(table):
    wall = rule(
        "Each time an attack targets an INFANTRY unit from your army, subtract 1 from the Wound roll.",
        "Wall",
        **BULWARK,
    )
    attack = table(DRILL, wall, of_the_army("Raider", "Drill"))
    assert attack().mean_damage == approx(PLAIN)
    assert "--detachment" in reasons(attack().not_applied)["Drill"]
    assert attack(detachments=["Bulwark"]).mean_damage == approx(5 / 6 * 1 / 4)
    assert attack(target_detachments=["Bulwark"]).mean_damage == approx(2 / 3 * 1 / 3 * 1 / 2)
    assert attack(by="Sentry", detachments=["Bulwark"]).mean_damage == approx(PLAIN), "it lacks the ability"


def test_a_detachment_makes_no_choice_for_the_player(table):
    text = (
        "At the start of the battle round, select one of the following:\n"
        "- Ebbing Tide: Until the end of the battle round, each time a model from your army makes "
        "an attack, add 1 to the Hit roll.\n"
        "- Flood Tide: Until the end of the battle round, each time a model from your army "
        "makes an attack, add 1 to the Wound roll."
    )
    attack = table(rule(text, "Tides", **BULWARK))
    waiting = attack(detachments=["Bulwark"])
    assert waiting.mean_damage == approx(PLAIN)
    assert "1: ebbing tide; 2: flood tide" in reasons(waiting.not_applied)["Tides"]
    for option in ("Flood Tide", "2"):
        assert attack(detachments=["Bulwark"], use=[f"Tides={option}"]).mean_damage == approx(2 / 9)
    assert "1: ebbing tide; 2: flood tide" in attack(use=["Tides=Neap"]).warnings[0]


def test_an_army_rule_that_a_unit_and_its_leader_share_applies_once_to_both(table):
    text = (
        "Add 1 to the Attacks characteristic of weapons equipped by models from your army with this ability."
    )
    marshal = of_the_army("Marshal", "Zeal", weapons=(gun("Sidearm"),))
    attack = table(rule(text, "Zeal", **ARMY), of_the_army("Raider", "Zeal"), marshal)
    for weapon in ("Gun", "Sidearm"):
        assert attack(weapon, leaders=["Marshal"], use=["Zeal"]).mean_damage == approx(2 * PLAIN)


def test_a_named_range_is_measured_from_friendly_models_only(table):
    text = (
        'While a unit from your army is within 40" of one or more friendly TOTEM models, '
        "that unit is said to be "
        "within Totem Range of that model and of your army. While a unit from your army is "
        "within Totem Range "
        "of your army, each time a model in that unit makes an attack, add 1 to the Hit roll."
    )
    attack = table(rule(text, "Totems", **ARMY), unit("Idol", keywords=["TOTEM"]))
    assert attack(at="Idol", use=["Totems"]).mean_damage == approx(PLAIN)
    assert attack(by="Idol", use=["Totems"]).mean_damage == approx(5 / 6 * 1 / 4)
    assert attack(use=["Totems"], states=["totem range"]).mean_damage == approx(5 / 6 * 1 / 4)


def test_what_an_army_rule_makes_active_switches_on_other_rules(table):
    call = (
        "Once per battle, at the start of your Command phase, you can call a Stampede. If you do, until the "
        "start of your next Command phase, the Stampede is active for your army."
    )
    knack = "While the Stampede is active for your army, this model’s melee attacks have +2 A."
    attack = table(rule(call, "Stampede", **ARMY), unit("Raider", knack))
    assert attack("Blade").mean_damage == approx(PLAIN)
    called = attack("Blade", use=["Stampede"])
    assert (called.mean_damage, called.warnings) == (approx(3 * PLAIN), ())
    assert attack("Gun", use=["Stampede"]).warnings[0].startswith("Stampede was not applied")


def test_a_rule_by_hand_reaches_the_whole_unit(table):
    attack = table(unit("Marshal", weapons=(gun("Sidearm"),)))
    keen = [parse_rule("This unit's attacks have +1 to hit rolls.")]
    tough = [parse_rule("Models in this unit have the Feel No Pain 4+ ability.")]
    assert attack("Sidearm", leaders=["Marshal"], extra_rules=keen).mean_damage == approx(5 / 6 * 1 / 4)
    assert attack(extra_rules=keen, target_extra_rules=tough).mean_damage == approx(5 / 6 * 1 / 8)
    assert "was not applied" in attack(target_extra_rules=keen).warnings[0]
    with pytest.raises(UsageError, match="does not compile"):
        attack(extra_rules=[parse_rule("The marsh lights gather.")])


def test_the_command_takes_sentences_and_detachments(run, sample_corpus):
    def odds(*more):
        call = ("attack", "Ember Guard", "--weapon", "Cinder rifle", "--target", "Ashwing Lancers", "--json")
        return json.loads(run(*call, *more, "--corpus", sample_corpus).out)

    doubled = odds("--with", "Double the Attacks characteristic of this unit’s Cinder rifles.")
    halved = odds("--target-with", "This unit has Feel No Pain 4+.")
    assert (doubled["mean_damage"] / 2, halved["mean_damage"] * 2) == approx((odds()["mean_damage"],) * 2)
    named = odds("--detachment", "Furnace Vanguard")
    assert any(
        "furnace-vanguard" in (note["id"] or "") for note in (*named["applied"], *named["not_applied"])
    )


@pytest.mark.parametrize("edition", ["10e", "11e"])
@pytest.mark.parametrize(
    ("call", "right", "without"), CASES, ids=[case[0].split("/")[0].strip("'") for case in CASES]
)
def test_a_real_army_rule_gives_its_right_value(run, game_corpus, edition, call, right, without):
    words = [*shlex.split(call), "--snapshot", edition, "--json", "--corpus", game_corpus]
    odds = json.loads(run("attack", *words).out)
    assert odds["mean_damage"] == approx(float(right), abs=1e-3), odds["not_applied"]
    del words[words.index("--use") : words.index("--use") + 2]
    assert json.loads(run("attack", *words).out)["mean_damage"] == approx(float(without), abs=1e-3)

import re
import tomllib
from pathlib import Path

import pytest

from tests.files import ROOT
from warlex.link.parameters import find_parameters
from warlex.model.base import Place
from warlex.model.parameters import PARAMETER_NAMES, describe_parameter, parameter_title
from warlex.model.records import RuleRecord, Wording
from warlex.text.normalise import slug

CASES = tomllib.loads(Path(__file__).with_name("examples.toml").read_text(encoding="utf-8"))
PLACE = Place(path="page.txt", sha256="0" * 64, first_line=7, last_line=9)


def rule(name, *texts, **fields):
    wordings = tuple(
        Wording(text=text, status="reference", number=number, preferred=number == 1, provenance=(PLACE,))
        for number, text in enumerate(texts, 1)
    )
    usual = {"kind": "core_rule", "mode": "standard", "faction": None, "owner": None, "owner_id": None}
    return RuleRecord(id=f"core/{slug(name)}", name=name, wordings=wordings, **usual | fields)


def found(*rules):
    parameters, doubts = find_parameters(rules)
    return {parameter.name: parameter.value for parameter in parameters}, {doubt.code for doubt in doubts}


def beyond(inches):
    return f'Set it up more than {inches}" from all enemy units.'


@pytest.mark.parametrize("case", CASES["example"], ids=lambda case: case["heading"])
def test_examples(case):
    assert found(rule(case["heading"], case["text"])) == (case["gives"], set())


@pytest.mark.parametrize("case", CASES["near_miss"], ids=lambda case: case["heading"])
def test_near_misses(case):
    assert found(rule(case["heading"], case["text"])) == ({}, {case["warns"]} if "warns" in case else set())


def test_every_parameter_has_an_example_and_a_row_in_the_docs():
    assert {name for case in CASES["example"] for name in case["gives"]} == set(PARAMETER_NAMES)
    docs = (ROOT / "docs" / "parameters.md").read_text(encoding="utf-8")
    rows = [re.sub(r"^(incursion|strike_force|onslaught)\b", "SIZE", name) for name in PARAMETER_NAMES]
    assert [name for name in rows if f"`{name}`" not in docs] == []


def test_different_values_have_different_descriptions():
    values = {}
    for case in CASES["example"]:
        for name, value in case["gives"].items():
            assert values.setdefault((name, describe_parameter(name, value)), value) == value


@pytest.mark.parametrize(
    ("name", "value", "english"),
    [
        ("deep_strike.distance", 9, 'Deep Strike: more than 9"'),
        ("hazardous.fails_on", [1, 2], "Hazard rolls: fails on 1 or 2"),
        ("stealth.effect", {"kind": "roll_modifier", "roll": "hit", "value": -1}, "Stealth: -1 to be hit"),
        ("heavy.effect", {"kind": "roll_modifier", "roll": "hit", "value": 1}, "Heavy: +1 to hit"),
        ("night_fighting.sight_range", 18, "Night fighting: sight range 18"),
    ],
)
def test_values_in_english(name, value, english):
    assert f"{parameter_title(name)}: {describe_parameter(name, value)}" == english


def test_a_parameter_points_at_its_sentence():
    text = f"They drop from the clouds. {beyond(7)} They then open fire."
    (parameter,), _ = find_parameters([rule("Deep Strike", text)])
    assert text[slice(*parameter.span)] == beyond(7)
    assert (parameter.rule_id, parameter.wording, parameter.provenance) == ("core/deep-strike", 1, (PLACE,))


def test_only_the_preferred_wording_counts():
    assert found(rule("Deep Strike", beyond(7), beyond(5))) == ({"deep_strike.distance": 7}, set())


def test_the_first_of_two_sentences_that_disagree_is_kept():
    (parameter,), (doubt,) = find_parameters([rule("Deep Strike", f"{beyond(7)}\n- {beyond(5)}")])
    assert parameter.value == 7
    assert (doubt.code, doubt.path, doubt.line) == ("parameter_conflict", "page.txt", 7)
    assert 'more than 5"' in doubt.message
    assert 'more than 7"' in doubt.message


def test_a_rule_of_the_topic_outranks_any_other_in_any_order():
    cap = "Hit rolls cannot be modified by more than -{0} or +{0}.".format
    rules = [rule("Dice", cap(2)), rule("Hit Roll", cap(1))]
    expected = {"hit_roll.modifier_cap": [-1, 1]}, {"parameter_conflict"}
    assert found(*rules) == found(*reversed(rules)) == expected


@pytest.mark.parametrize(
    "fields", [{"kind": "faq"}, {"kind": "erratum"}, {"kind": "ability"}, {"mode": "boarding_actions"}]
)
def test_only_standard_core_rules_are_a_source(fields):
    assert found(rule("Deep Strike", beyond(7), **fields)) == ({}, set())


def test_examples_are_no_source():
    assert found(rule("Deep Strike", "They drop from the clouds.", examples=(beyond(7),))) == ({}, set())


def test_overwatch_takes_its_figures_from_the_way_of_shooting_that_it_names():
    snap = rule("Snap Shooting", "WHILE SHOOTING:\n- Attacks only hit on an unmodified 5-6.")
    text = "WHEN: Any phase.\nEFFECT: That unit can shoot using snap shooting."
    assert found(snap, rule("Fire Overwatch", text, kind="stratagem")) == ({"overwatch.hits_on": 5}, set())
    assert found(snap, rule("Fire Overwatch", text, kind="stratagem", faction="Orks")) == ({}, set())


def test_an_exception_that_cannot_be_kept_is_reported_beside_the_usual_value():
    text = "That unit suffers 2 mortal wounds, or 5 mortal wounds if it is an INFANTRY unit."
    assert found(rule("Hazardous", text)) == ({"hazardous.mortal_wounds": 2}, {"parameter_qualified"})

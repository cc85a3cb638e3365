"""What a source lacks is not compared, and the diff says so."""

import pytest

from tests.diff.invented import datasheet, detachment, keywords, model, price, rule, snapshot, weapon
from warlex import diff_snapshots
from warlex.model.records import UNSTATED_CONDITION, InvulnerableSave, Keyword, Link
from warlex.text.diagnostics import Diagnostic

SHEET, COHORT = datasheet(), detachment()
MARCH = "Engines from your army may march for {} hours through any wall."
TABLE = "\n| BATTLE SIZE | UNITS |\n| Incursion | 1 |"


def compare(old, new, form="json", incomplete=()):
    """The summaries of the changes and of the notes, from an export to a snapshot in `form`."""
    lost = tuple(
        Diagnostic(severity="warning", code="missing_text", message="", record_id=id) for id in incomplete
    )
    after = snapshot(*new, edition="11e", form=form).model_copy(update={"diagnostics": lost})
    diff = diff_snapshots(snapshot(*old), after)
    return [change.summary for change in diff.changes], [note.summary for note in diff.notes]


def saving(name, value):
    return model(name, invulnerable_saves=(InvulnerableSave(value=value),))


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ({"models": (saving("Sentry", 6),)}, {"models": (model(invulnerable_saves=None),)}, "save of Sentry"),
        (
            {"models": (saving("Chief", 4), saving("Pet", 2))},
            {"models": (saving("Chief", 4), saving("Pet", 4))},
            "save of Pet",
        ),
        ({}, {"weapons": (), "unknown_weapons": ("Arc gun",)}, "Arc gun"),
        ({}, {"prices": None, "weapons": None}, "points, weapons"),
        (
            {"keywords": (*keywords("INFANTRY"), Keyword(keyword="PSYKER", is_faction=False, model="SEER"))},
            {},
            "PSYKER",
        ),
        (
            {"prices": (price(90), price(20, None, per_item="Hound"))},
            {"prices": (price(90), price(110, 6))},
            "Hound",
        ),
    ],
)
def test_a_gap_in_a_datasheet(old, new, named):
    changes, (note,) = compare([datasheet(**old)], [datasheet(**new)])
    assert (changes, note.startswith("Not compared: "), named in note) == ([], True, True)


def test_a_weapon_is_not_lost_while_an_option_names_it():
    armed = datasheet(weapons=(weapon(), weapon("Slag hook", strength=9)))
    option = rule(None, "This model can be equipped with 1 slag hook.", SHEET, "wargear_option")
    assert compare([armed, option], [SHEET, option])[0] == []
    assert compare([armed], [SHEET])[0] == ["Sentries: loses the ranged weapon Slag hook."]


def test_prices_that_a_source_does_not_tell_apart_are_both_given():
    rivals = tuple(price(points, condition=UNSTATED_CONDITION) for points in (85, 95))
    assert compare([SHEET], [datasheet(prices=rivals)])[0] == [
        "Sentries: points (5 models) 90 -> 85 or 95 (the source does not say when each applies)."
    ]


@pytest.mark.parametrize("part", [TABLE, "\nKEYWORDS\nHOUND units gain the BATTLELINE keyword."])
@pytest.mark.parametrize("hours", [3, 4])
def test_the_rest_of_an_incomplete_rule_is_still_compared(part, hours):
    old, new = (
        rule("March", text, COHORT, "detachment_rule")
        for text in (MARCH.format(3) + part, MARCH.format(hours))
    )
    changes, (note,) = compare([COHORT, old], [COHORT, new], incomplete=[new.id] * (part == TABLE))
    assert note.startswith("March: not fully compared")
    assert ["4 hours" in change and "drops" not in change for change in changes] == [True] * (hours == 4)


@pytest.mark.parametrize(
    "text", ["IRON HOST model only. {}", "{} The bearer can be attached to a HOUNDS unit."]
)
def test_what_the_json_keeps_out_of_an_enhancements_text(text):
    effect = "The bearer has the Stealth ability."
    old, new = (
        [COHORT, rule("Crown", each, COHORT, "enhancement")] for each in (text.format(effect), effect)
    )
    assert [len(found) for found in compare(old, new)] == [0, 1]
    assert [len(found) for found in compare(old, new, "export")] == [1, 0]


@pytest.mark.parametrize(("amount", "changes"), [(1, 0), (2, 2)])
def test_a_rule_is_merged_into_another_only_if_it_says_the_same(amount, changes):
    old = (
        rule("Oath", "Swear one oath.", SHEET),
        rule("Rust", "Add 1 to its Toughness characteristic.", SHEET),
    )
    merged = f"Swear one oath.\n- RUST: Add {amount} to this model’s Toughness characteristic."
    found, notes = compare([SHEET, *old], [SHEET, rule("Oath", merged, SHEET)])
    assert len(found) == changes
    assert notes == ["Rust: merged into Oath in 11e-undated, and no change."] * (not changes)


def test_each_unit_that_was_not_compared_has_a_reason():
    diff = diff_snapshots(
        snapshot(SHEET, datasheet("Old Guard", legends=True)), snapshot(SHEET, edition="11e")
    )
    assert [(owner.name, owner.not_compared) for owner in diff.owners] == [
        ("Old Guard", "11e-undated does not list Legends"),
        ("Sentries", None),
    ]


def test_a_datasheet_that_names_no_army_rule_has_not_lost_one():
    old = datasheet(army_rules=(Link(name="Iron Creed", id=None),))
    assert compare([old], [SHEET]) == ([], ["Not compared: its army rules, as 11e-undated names none."])
    assert len(compare([old], [SHEET], "export")[0]) == 1


def test_the_json_does_not_print_a_units_greatest_size():
    old, new = (
        rule(None, f"{most}2-9 Sentries", SHEET, "composition") for most in ("9 MODELS MAXIMUM\n", "")
    )
    changes, (note,) = compare([SHEET, old], [SHEET, new])
    assert (changes, "greatest size" in note) == ([], True)


@pytest.mark.parametrize(("hours", "count"), [(3, 0), (4, 1)])
def test_a_table_that_one_format_sets_as_lines(hours, count):
    table = f"Choose a vow.\n| Vow | D6 |\n| {MARCH.format(3)} | 1 2 |"
    lines = f"Choose a vow.\nWe shall march...\n(D6: 1 – 2)\n{MARCH.format(hours)}"
    old, new = ([COHORT, rule("Vows", text, COHORT, "detachment_rule")] for text in (table, lines))
    assert len(compare(old, new)[0]) == count


@pytest.mark.parametrize(("gun", "count"), [("arc gun", 0), ("soot gun", 1)])
def test_a_loadout_that_names_only_some_models_says_nothing_of_the_rest(gun, count):
    old = rule(None, "The Foreman is equipped with: arc gun.", SHEET, "loadout")
    new = rule(None, f"Every model is equipped with: {gun}.", SHEET, "loadout")
    changes, notes = compare([SHEET, old], [SHEET, new])
    assert (len(changes), len(notes)) == (count, 1 - count)


@pytest.mark.parametrize(("leader", "count"), [("Overseer", 0), ("Foreman", 1)])
def test_an_option_follows_the_name_that_the_composition_gives_a_model(leader, count):
    def rules(leader, holder):
        option = f"The {holder}’s arc gun can be replaced with 1 soot gun."
        composition = rule(None, f"- 1 {leader}\n- 4 Sentries", SHEET, "composition")
        return [SHEET, composition, rule(None, option, SHEET, "wargear_option")]

    assert len(compare(rules("Foreman", "Foreman"), rules(leader, "Overseer"))[0]) == count


def test_a_section_that_outlives_its_rule_is_no_new_rule():
    old = rule("Forge Law", f"Bells toll at dawn.\nLONG MARCH\n{MARCH.format(3)}", COHORT, "detachment_rule")
    new = rule("Long March", "Engines may also swim.", COHORT, "detachment_rule")
    (summary,), _ = compare([COHORT, old], [COHORT, new], form="export")
    assert summary.startswith("Long March: was a section of Forge Law, which it replaces; ")
    assert "Bells toll at dawn" in summary

"""Wordings that play the same although their IR differs or is unknown, each with one that does not."""

import pytest

from tests.diff.invented import datasheet, rule, snapshot
from warlex import diff_snapshots

SHEET = datasheet()


def change_of(old, new, kind="ability", form="export"):
    before = snapshot(SHEET, rule("Steady", old, SHEET, kind))
    after = snapshot(SHEET, rule("Steady", new, SHEET, kind), edition="11e", form=form)
    (change,) = diff_snapshots(before, after).changes
    return change


@pytest.mark.parametrize(
    ("old", "same", "other"),
    [
        ("for a forge as described here", "for a forge as described in Army Rules", "for any forge"),
        ("each time a bell rings", "whenever a bell rings", "the first time a bell rings"),
        ("on that usage", "on that use", "on every use"),
        ("at an objective marker", "at an objective", "at a soot marker"),
        ("at a Leadership test", "at a leadership roll", "at a Battle-shock test"),
        ("at the attacking model’s unit", "at the attacking unit", "at the attacking model"),
        ("for one BEAST unit from your army", "for one friendly BEAST unit", "for one BEAST unit"),
        ("while not within Engagement Range of any enemy units", "while unengaged", "while engaged"),
        (
            'if a BEAST unit is within 5" (excluding SWARM units) of it',
            'if a BEAST unit (excluding SWARM units) is within 5" of it',
            'if a BEAST unit is within 5" of it (excluding SWARM units)',
        ),
        ("when an attack is made against it", "when an attack targets it", "when an attack hits it"),
        (
            "in weapons models in this unit are equipped with",
            "in weapons equipped by models in this unit",
            "in weapons equipped by models in that unit",
        ),
        (
            'after a Normal move of up to 7" as if it were your Movement phase',
            'after a Normal move of up to 7"',
            'after a Normal move of up to 8"',
        ),
        ("and reanimates 2 wounds", "and heals 2 wounds", "and loses 2 wounds"),
        (
            "when this model fights, twice",
            "when this model is selected to fight, twice",
            "when this model has fought, twice",
        ),
        ("at the enemy unit you selected for the Grudge ability", "at your Grudge target", "at any target"),
        (
            "after this unit has shot, at a foe hit by one or more attacks made by this unit this phase",
            "after this unit has shot, at a foe hit by one or more of those attacks",
            "after this unit has shot, at a foe hit by one or more attacks this phase",
        ),
        (
            "and cannot declare a charge in the same turn, but can otherwise act normally",
            "and cannot declare a charge that turn",
            "and cannot declare a charge next turn",
        ),
        ("and can issue up to 4 Orders", "and can issue 4 Orders", "and must issue 4 Orders"),
    ],
)
def test_a_synonym_is_a_rewording_though_nothing_compiled(old, same, other):
    before, reworded, changed = (f"The furnace hums {words}." for words in (old, same, other))
    assert change_of(before, reworded).change == "reworded"
    assert change_of(before, changed).change == "text_changed"


def test_that_unit_is_this_one_only_while_no_other_has_been_named():
    led = "While this model is leading a unit, {}the furnace hums for {} unit."
    assert change_of(led.format("", "this"), led.format("", "that")).change == "reworded"
    near = "if an enemy unit coughs, "
    assert change_of(led.format(near, "this"), led.format(near, "that")).change == "text_changed"


def test_a_summary_leaves_out_the_sentence_that_was_only_rephrased():
    change = change_of(
        "Each time a bell rings, the furnace hums. Soot falls for 3 hours.",
        "Whenever a bell rings, the furnace hums. Soot falls for 4 hours.",
    )
    assert [passage.new for passage in change.passages] == ["Soot falls for 4 hours"]


@pytest.mark.parametrize(("form", "expected"), [("json", "reworded"), ("export", "text_changed")])
def test_a_slip_beside_a_synonym_counts_only_within_a_format(form, expected):
    old, new = "The furnace hums at all objective markers.", "The furnace hums at all objective."
    assert change_of(old, new, form=form).change == expected


SHAKEN = (
    "At the end of your Charge phase, each enemy unit within {} one or more {}WALKER units is Battle-shocked."
)
STEALTHY = "Friendly {} units have the Stealth ability."
KEEN = "Each time a model in this unit makes a melee attack, {}re-roll a {} roll of 1."
PLOY = "WHEN: Fight phase.\nTARGET: One {}WALKER unit from your army.\nEFFECT: {} suffers 2 mortal wounds."
HARDY = "{}, subtract 2 from the Wound roll."


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            SHAKEN.format("Engagement Range of", "friendly "),
            SHAKEN.format("Engagement Range of", ""),
            "reworded",
        ),
        (KEEN.format("", "Wound"), KEEN.format("you can ", "Wound"), "reworded"),
        (KEEN.format("", "Damage"), KEEN.format("you can ", "Damage"), "changed"),
        (SHAKEN.format('4" of', "friendly "), SHAKEN.format('4" of', ""), "changed"),
        (
            STEALTHY.format("PSYKER WALKER or PSYKER BEAST"),
            STEALTHY.format("PSYKER WALKER/BEAST"),
            "reworded",
        ),
        (STEALTHY.format("PSYKER WALKER or PSYKER BEAST"), STEALTHY.format("WALKER or BEAST"), "changed"),
        (
            HARDY.format("While this unit is Battle-shocked, each time an attack targets this unit"),
            HARDY.format("Each time an attack targets this unit, if this unit is Battle-shocked"),
            "reworded",
        ),
        (
            HARDY.format("While this unit is Battle-shocked, each time an attack targets this unit"),
            HARDY.format("Each time an attack targets this unit, if this unit is not Battle-shocked"),
            "changed",
        ),
    ],
)
def test_trees_that_play_the_same(old, new, expected):
    assert change_of(old, new).change == expected


@pytest.mark.parametrize(("banned", "expected"), [("WALKER", "reworded"), ("BEAST", "changed")])
def test_a_transport_cannot_hold_what_its_capacity_excludes(banned, expected):
    room = "This model has a transport capacity of 7 INFANTRY models"
    old, new = f"{room} (excluding WALKER models).", f"{room}. It cannot transport {banned} models."
    assert change_of(old, new, "transport").change == expected


@pytest.mark.parametrize(("state", "expected"), [("unengaged ", "reworded"), ("engaged ", "changed")])
def test_the_one_condition_of_a_stratagem_is_as_good_as_its_target_s(state, expected):
    old = PLOY.format("", "If your unit is not within Engagement Range of one or more enemy units, it")
    assert change_of(old, PLOY.format(state, "Your unit"), "stratagem").change == expected


def test_a_quote_keeps_the_clause_that_says_what_it_is():
    text = "In your turn, if a bell rings, it cracks on a {}."
    assert change_of(text.format(1), text.format(2)).passages[0].new == "if a bell rings, it cracks on a 2"

"""Probable slips of a source, each beside a difference that stays a change."""

import pytest

from tests.diff.invented import FACTION, datasheet, keywords, model, rule, snapshot, weapon
from tests.diff.test_doubts import compare
from warlex import diff_snapshots
from warlex.model.values import CoreAbility, WeaponAbility

PEERS = [datasheet(name) for name in ("Gate Guard", "Wardens", "Lancers")]
USUAL, ODD = datasheet(), datasheet(weapons=(weapon(strength=6),))
STRONGER = ["Sentries: Arc gun S 4 -> 6."]


def erratum(name, text):
    return rule(name, text, kind="erratum", faction=FACTION)


def test_a_lone_value_among_namesakes_is_a_note_with_both_values():
    assert compare([USUAL, *PEERS], [ODD, *PEERS]) == (
        [],
        "Not compared: Arc gun S 4 -> 6, as 11e-undated may have a slip: 3 of the 3 other weapons of this "
        "name there agree with 10e-undated, and no erratum names it.",
    )
    changes, notes = compare([ODD, *PEERS], [USUAL, *PEERS])
    assert not changes
    assert "S 6 -> 4, as 10e-undated may have a slip" in notes


def test_the_rest_of_the_datasheet_is_compared():
    new = datasheet(weapons=ODD.weapons, models=(model(wounds=3),))
    assert compare([USUAL, *PEERS], [new, *PEERS])[0] == ["Sentries: W 2 -> 3."]


def test_one_format_or_too_few_peers_is_no_evidence():
    assert compare([USUAL, *PEERS], [ODD, *PEERS], form="export") == (STRONGER, "")
    assert compare([USUAL, *PEERS[:2]], [ODD, *PEERS[:2]]) == (STRONGER, "")


def test_a_value_that_another_unit_has_or_gets_is_a_change():
    before, after = datasheet("Reavers"), datasheet("Reavers", weapons=ODD.weapons)
    peers = [*PEERS, datasheet("Pikemen")]
    assert compare([USUAL, after, *peers], [ODD, after, *peers]) == (STRONGER, "")
    assert len(compare([USUAL, before, *peers], [ODD, after, *peers])[0]) == 2


@pytest.mark.parametrize(
    ("name", "text", "is_change"),
    [
        ("Sentries, Arc gun", "Change to ‘6’.", True),
        ("Wardens, Sentries", "Ranged Weapons: Change every S to ‘6’.", True),
        ("Sentries", "Keywords: Add ‘WALL’.", False),
        ("Wardens, Arc gun", "Change S to ‘6’.", False),
    ],
)
def test_an_erratum_on_that_unit_and_field_backs_a_change(name, text, is_change):
    changes, _ = compare([USUAL, *PEERS], [ODD, *PEERS, erratum(name, text)])
    assert (STRONGER[0] in changes) == is_change


def test_a_weapon_ability_that_every_namesake_keeps():
    heavy = (weapon(abilities=(WeaponAbility(name="heavy"),)),)
    peers = [each.model_copy(update={"weapons": heavy}) for each in PEERS]
    changes, notes = compare([datasheet(weapons=heavy), *peers], [USUAL, *peers])
    assert not changes
    assert "Arc gun loses [HEAVY], as 11e-undated may have a slip" in notes


def test_a_skill_is_judged_by_its_own_datasheet():
    others = tuple(weapon(name) for name in ("Bolt caster", "Flare", "Spike"))
    old, new = (datasheet(weapons=(weapon(skill=skill), *others)) for skill in (4, 3))
    assert "3 of the 3 other skills of this datasheet" in compare([old], [new])[1]
    old = datasheet(weapons=(weapon(skill=4),))
    assert compare([old, *PEERS], [USUAL, *PEERS])[0] == ["Sentries: Arc gun BS 4+ -> 3+."]


def test_a_core_ability_that_no_datasheet_of_its_name_has():
    twins = [datasheet(faction=name) for name in ("Ash Host", "Tin Host", "Salt Host")]
    old = datasheet(core_abilities=(CoreAbility(name="stealth"),))
    changes, notes = compare([old, *twins], [USUAL, *twins])
    assert not changes
    assert "loses Stealth, as 10e-undated may have a slip" in notes
    assert compare([old, *PEERS], [USUAL, *PEERS])[0] == ["Sentries: loses Stealth."]


def test_one_stat_that_is_alone_in_its_family_but_not_a_new_stat_line():
    def sheet(name, **stats):
        return datasheet(f"Cog {name}", keywords=keywords("COG"), models=(model(**stats),))

    kin = [sheet(name) for name in ("Hounds", "Wasps", "Crabs")]
    new = [sheet("Mender"), *kin]
    assert "3 of the 3 other COG datasheets" in compare([sheet("Mender", leadership=7), *kin], new)[1]
    assert compare([sheet("Mender", leadership=7, oc=1), *kin], new) == (
        ["Cog Mender: Ld 7+ -> 6+; OC 1 -> 2."],
        "",
    )


@pytest.mark.parametrize(
    ("subfaction", "form", "is_removed"),
    [("Ash Wing", "json", False), ("Ash Wing", "export", True), (None, "json", True)],
)
def test_a_book_and_subfaction_that_the_other_format_lacks_are_not_compared(subfaction, form, is_removed):
    boxed = datasheet("Warden Orl", book="Siege Box", subfaction=subfaction)
    diff = diff_snapshots(snapshot(USUAL, boxed), snapshot(USUAL, edition="11e", form=form))
    assert [change.change for change in diff.changes] == ["removed"] * is_removed
    assert any("Siege Box" in (owner.not_compared or "") for owner in diff.owners) != is_removed

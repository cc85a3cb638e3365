"""Summaries that must not make a rule seem to have come or gone, nor cut it from what it depends on."""

import pytest

from tests.diff.invented import datasheet, detachment, rule, snapshot
from tests.diff.test_editions import RULEBOOK, core, editions, rows, stating, topic
from warlex import diff_snapshots
from warlex.model.base import Holding
from warlex.report.diff_html import diff_html
from warlex.text.diagnostics import Diagnostic

SHEET, COHORT = datasheet(), detachment()
PLOY = "WHEN: Your Command phase.\nTARGET: One unit from your army.\nEFFECT: Your unit cannot {}."
LUNGE = core(
    "Lunge Move", "MAXIMUM DISTANCE: As the rule allowing this move says.\nELIGIBLE IF: It is awake."
)


def summary_of(old, new, owner=SHEET, kind="ability", title=None, form="export"):
    before = snapshot(owner, LUNGE, rule("Steady", old, owner, kind))
    after = snapshot(owner, LUNGE, rule("Steady", new, owner, kind, title), edition="11e", form=form)
    diff = diff_snapshots(before, after)
    (change,) = diff.changes
    return change.summary


def incomplete(side, message, record=None):
    remark = Diagnostic(severity="info", code="missing_text", message=message, record_id=record and record.id)
    return side.model_copy(update={"diagnostics": (*side.diagnostics, remark)})


@pytest.mark.parametrize(
    ("listed", "expected"), [(["Hush"], ["DUCK: a removed stratagem."]), (["Hush", "Dive"], []), ([], [])]
)
def test_a_core_stratagem_is_removed_if_all_that_the_rulebook_lists_are_there(listed, expected):
    hush, duck = (
        rule(name, PLOY.format(verb), kind="stratagem")
        for name, verb in (("HUSH", "shoot"), ("DUCK", "fight"))
    )
    new = snapshot(hush, edition="11e", holdings=(Holding(what="core_rule"),))
    for name in listed:
        new = incomplete(new, f"the file names the stratagem {name} without its text")
    diff = diff_snapshots(snapshot(hush, duck, holdings=RULEBOOK), new)
    assert [change.summary for change in diff.changes] == expected


@pytest.mark.parametrize(
    ("ban", "is_quoted"), [("shoot after a forced march", True), ("shoot in fog", False)]
)
def test_a_ban_that_another_topic_now_gives_is_quoted(ban, is_quoted):
    old = [core("Forced March", "Walk far. A unit cannot shoot afterwards."), core("Volleys", "Take aim.")]
    diff = editions(old, [core("Forced March", "Walk far."), core("Volleys", f"A unit cannot {ban}.")])
    quote = f"the new rulebook says ‘A unit cannot {ban}’ (Volleys)"
    assert (quote in topic(diff, "Forced March").summary) == is_quoted
    assert (f"Elsewhere, {quote}" in diff_html(diff)) == is_quoted


def test_a_duty_that_another_topic_gave_does_not_seem_new():
    old = [core("Carts", "They roll."), core("Rosters", "Every HEAVY CART must carry a priest.")]
    new = [
        core("Carts", "They roll. Then each HEAVY CART must carry a priest."),
        core("Rosters", "Write one."),
    ]
    assert "the old rulebook says ‘Every HEAVY CART must" in topic(editions(old, new), "Carts").summary


@pytest.mark.parametrize(("new", "is_quoted"), [("It can make a lunge move.", True), ("It can hop.", False)])
def test_a_core_rule_that_replaces_a_rules_own_sentences_is_quoted(new, is_quoted):
    summary = summary_of("It can make a Grim Lunge move. It cannot do so while it is asleep.", new)
    assert (
        "the core rule Lunge Move now applies, and says ‘ELIGIBLE IF: It is awake’" in summary
    ) == is_quoted


def test_a_limit_that_moved_to_the_name_does_not_seem_to_be_gone():
    old, new = "Once per battle, it hums a tune.", "In your Command phase, you gain 1CP."
    assert "its new name gives the limit ‘once per battle’" in summary_of(
        old, new, title="Steady (Once per battle)"
    )
    assert "name" not in summary_of(old, new)


def test_an_ability_that_other_units_now_have_is_quoted_with_them():
    text = "{} units from your army have the following ability:\nHymn: {}."
    summary = summary_of(
        text.format("WALKER", "It hums"), text.format("BEAST", "Bells toll twice"), COHORT, "detachment_rule"
    )
    assert "-> ‘BEAST units from your army have the following ability: Hymn:" in summary


def test_a_preamble_that_one_format_prints_is_not_quoted():
    preamble = "If your Army Faction is IRON HOST, you can use this Anvil Cohort Detachment rule."
    old, new = "Bells toll.\nPriests hum 2 hymns.", f"{preamble}\nBells toll.\nPriests hum 3 hymns."
    assert "Army Faction" not in summary_of(old, new, COHORT, "detachment_rule", form="json")


def test_a_text_that_its_source_cut_short_says_so():
    assert "past [the source breaks off here]’" in summary_of("It hops past %000012345Wal", "It sings.")


def test_a_label_stays_with_its_sentence_and_a_dash_is_a_value():
    old = "Walk.\nMad Panic Dash Tests\nRoll a die for each engine."
    new = "RANGE: ‘-’\nAFTERWARDS:\n- Rest.\n- Mad Panic Dash: If it is calm, it must pray."
    summary = topic(editions([core("Rites", old)], [core("Rites", new)]), "Rites").summary
    assert "RANGE: ‘-’" in summary
    assert "Mad Panic Dash: If it is calm" in summary


@pytest.mark.parametrize(("both_lack", "changes"), [(True, 1), (False, 0)])
def test_a_new_sentence_is_not_the_picture_that_both_sources_lack(both_lack, changes):
    old, new = (rule("Steady", text, SHEET) for text in ("Bells toll.", "Bells toll.\nNo more than 4 can."))
    before, after = incomplete(snapshot(SHEET, old), "a picture", old), snapshot(SHEET, new, edition="11e")
    diff = diff_snapshots(before, incomplete(after, "a picture", new) if both_lack else after)
    assert len(diff.changes) == changes


def test_a_limit_on_detachments_gives_way_to_their_points():
    old = stating("Select Units", "Take one.", army__detachments=1)
    new = stating("Select Units", "Buy some.", incursion__detachment_points=4)
    assert "Army lists: 1 detachment -> as many as the army’s detachment points pay for." in rows(
        editions(old, new)
    )


def test_a_topics_own_parameters_come_before_those_of_another():
    old = stating("Infiltrators", "Creep up.", deep_strike__distance=11, infiltrators__distance=5)
    new = stating("Infiltrators", "Sneak in.", deep_strike__distance=7, infiltrators__distance=4)
    summary = topic(editions(old, new), "Infiltrators").summary
    assert summary.startswith('Infiltrators: more than 5" -> more than 4"; Deep Strike: ')


@pytest.mark.parametrize(("carried", "changes"), [("arc gun", 0), ("arc gun; bell hammer", 1)])
def test_an_option_that_gives_up_an_item_that_its_datasheet_lacks_may_be_a_slip(carried, changes):
    loadout = rule(None, f"This model is equipped with: {carried}.", SHEET, "loadout")
    old, new = (
        rule(None, f"This model’s {item} can be replaced with 1 slag gun.", SHEET, "wargear_option")
        for item in ("arc gun", "bell hammer")
    )
    diff = diff_snapshots(
        snapshot(SHEET, loadout, old), snapshot(SHEET, loadout, new, edition="11e", form="json")
    )
    assert (len(diff.changes), len(diff.notes)) == (changes, 1 - changes)

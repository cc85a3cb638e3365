"""What is new in an edition: parameters, core rules and detachment points."""

import pytest

from tests.diff.invented import WHOLE, detachment, parameter, rule, snapshot
from warlex import diff_snapshots
from warlex.model.base import Holding
from warlex.report.diff_html import diff_html
from warlex.report.diff_outline import mechanics

RULEBOOK = (*WHOLE, Holding(what="core_rule"))


def core(name, text, number=None):
    return rule(name, text, kind="core_rule", number=number)


def editions(old, new, holdings=RULEBOOK):
    return diff_snapshots(snapshot(*old, holdings=holdings), snapshot(*new, edition="11e", holdings=holdings))


def stating(name, text, **values):
    source = core(name, text)
    return source, *(parameter(key.replace("__", "."), value, source) for key, value in values.items())


def rows(diff):
    return [change.summary for change in mechanics(diff)]


def test_a_parameter_that_one_whole_rulebook_lacks_is_a_row():
    old = stating("Coherency", "Keep close.", coherency__neighbours=1)
    new = stating("Coherency", "Keep closer.", coherency__neighbours=1, coherency__spread=7)
    assert rows(editions(old, new)) == ['Coherency: not stated -> within 7" of every other model.']
    assert rows(editions(old, new, WHOLE)) == []


def test_a_parameter_that_only_one_compiler_read_from_equal_text_is_no_change():
    old, new = stating("Coherency", "Keep close."), stating("Coherency", "Keep close.", coherency__spread=7)
    assert editions(old, new).changes == ()


def test_a_row_has_its_exception():
    old = stating("Hazardous", "It burns.", hazardous__mortal_wounds=4)
    new = stating(
        "Hazardous", "It glows.", hazardous__mortal_wounds=2, hazardous__mortal_wounds_monster_vehicle=4
    )
    assert rows(editions(old, new)) == [
        "Hazard rolls: 4 mortal wounds for each failure -> 2 mortal wounds for each failure, "
        "but 4 mortal wounds for a MONSTER or VEHICLE."
    ]


def test_core_rules_pair_by_topic_and_not_with_a_glossary_line():
    new = (
        core("Save Rolls", "Roll 2 dice for each wound.", "05.03"),
        core("Saving Throw", "That is a save roll.", "05.03.01"),
    )
    (change,) = editions([core("Saving Throw", "Roll 1 dice for each wound.")], new).changes
    assert (change.name, change.paired_by, change.new_id) == ("Saves and Damage", "topic", new[0].id)
    assert "‘Roll 1 dice for each wound’ -> ‘Roll 2 dice for each wound’" in change.summary


def test_a_section_of_one_rulebook_pairs_with_a_rule_of_the_other():
    old = [core("Ruins", "They are walls.\nHIGH GROUND\nAdd 1 to the roll.")]
    (change,) = editions(
        old, [core("Terrain", "They are walls."), core("High Ground", "Add 2 to the roll.")]
    ).changes
    assert (change.name, change.passages[0].old) == ("High Ground", "Add 1 to the roll")


def test_a_rule_that_only_one_whole_rulebook_has_is_added_or_removed():
    old, new = [core("Marching", "Engines march.")], [core("Singing", "Priests sing.")]
    assert [change.summary for change in editions(old, new).changes] == [
        "Marching: only the old rulebook has this rule. It says ‘Engines march’.",
        "Singing: only the new rulebook has this rule. It says ‘Priests sing’.",
    ]
    assert editions(old, new, WHOLE).changes == ()


def test_a_long_rewritten_topic_is_summed_up_in_whole_sentences():
    old = " ".join(f"Engines march past wall {'x' * n}." for n in range(1, 60))
    new = "Priests sing a long and mournful hymn. " * 40 + "They do not sing for more than 7 hours."
    (change,) = editions([core("Rites", old)], [core("Rites", new)]).changes
    assert "‘Priests sing a long and mournful hymn. They do not sing for more than 7 hours’" in change.summary
    assert (len(change.summary) < 600, change.new_text) == (True, new)


@pytest.mark.parametrize(
    ("edition", "expected"),
    [
        ("10e", ["Anvil Cohort: now costs 3 detachment points; gains the force disposition Hold."]),
        ("11e", []),
    ],
)
def test_detachment_points_are_news_only_across_editions(edition, expected):
    new = snapshot(detachment(detachment_points=3, force_dispositions=("Hold",)), edition="11e")
    diff = diff_snapshots(snapshot(detachment(), edition=edition), new)
    assert [change.summary for change in diff.changes] == expected


def test_an_excerpt_has_its_heading_and_its_whole_list_and_is_no_advice():
    long = " ".join(f"Engines march past wall {'x' * n}." for n in range(1, 60))
    rolling = "When a die is cast, check that:\n- It is not cracked.\n- It shows 7 or fewer pips."
    new = [core("Re-rolls", rolling), core("Hints and Tips Dice Rolling", "If 12 dice fall, buy 30 trays.")]
    (change,) = editions([core("Dice", long)], new).changes
    assert "• It is not cracked. • It shows 7 or fewer pips’ (Re-rolls)" in change.summary
    assert "trays" not in change.summary


def test_a_table_is_not_cut_between_two_passages():
    rows = "\n| Hum | 2+ |\n| Sing | 4+ |\n"
    old, new = f"Roll a die.{rows}A bell tolls.", f"Cast the bones:\n| Cough | FAILS |{rows}| Else | FAILS |"
    (change,) = editions([core("Rites", old)], [core("Rites", new)]).changes
    (passage,) = change.passages
    assert "| Cough | FAILS | | Hum | 2+ | | Sing | 4+ | | Else | FAILS |" in passage.new


LONG = " ".join(f"Engines march past wall {'x' * n}." for n in range(1, 70))


def topic(diff, name):
    (change,) = (each for each in diff.changes if each.kind == "core_rule" and each.name == name)
    return change


def test_a_topic_leads_with_its_changed_parameters():
    old = stating("Deep Strike", "Land far off.", deep_strike__distance=11)
    new = stating("Deep Strike", "Land nearby.", deep_strike__distance=7)
    summary = topic(editions(old, new), "Deep Strike").summary
    assert summary.startswith('Deep Strike: more than 11" -> more than 7"; in its words, ‘Land far off’ -> ')


def test_a_parameter_that_moved_to_another_topic_does_not_seem_to_be_gone():
    old = stating("Deep Strike", "Land far off. Hum.", deep_strike__distance=11)
    new = core("Deep Strike", "Hum."), *stating("Arrivals", "Come down far off.", deep_strike__distance=11)
    assert (
        'unchanged, and now under ‘Arrivals’: more than 11"'
        in topic(editions(old, new), "Deep Strike").summary
    )


def test_the_page_has_a_topics_parameters_beside_its_passages():
    old = stating("Deep Strike", "Land far off. Hum.", deep_strike__distance=11, infiltrators__distance=5)
    moved = stating("Arrivals", "Creep up.", infiltrators__distance=5)
    page = diff_html(
        editions(old, (*stating("Deep Strike", "Land nearby.", deep_strike__distance=7), *moved))
    )
    assert "more than 7&#34;; unchanged, and now under ‘Arrivals’: more than 5&#34;.</p>" in page


def test_a_long_topic_pairs_the_sentences_whose_figures_differ():
    old, new = (
        "At most 30% of the engines can wait in the yard.",
        "No more than 60% of your engines can wait.",
    )
    (change,) = editions([core("Rites", f"{LONG} {old}")], [core("Rites", f"{new} Priests sing.")]).changes
    assert f"‘{old[:-1]}’ -> ‘{new[:-1]}’" in change.summary


def test_a_long_topic_names_a_lost_section_only_if_its_rule_is_gone_too():
    encore = "Priests must sing twice after each victory."
    old = [core("Dice", LONG), core("Roll-offs", "Bells must toll backwards."), core("Re-rolls", encore)]
    summary = topic(editions(old, [core("Dice", "Cast bones."), core("Hymns", encore)]), "Dice").summary
    assert "Priests" not in summary
    assert "only the old text has a section on ‘Roll-offs’" in summary


@pytest.mark.parametrize(("hours", "expected"), [(3, "reworded"), (4, "text_changed")])
def test_formalities_and_a_summary_of_the_rule_are_not_compared(hours, expected):
    old = (
        "Weapons with [HUMMING] in their profile are known as Humming weapons. "
        "Such a weapon is loud. Each time it fires, such a weapon hums for 3 hours.\n- It hums for 3 hours."
    )
    new = f"Such a weapon is loud. Whenever it fires, a [HUMMING] weapon hums for {hours} hours."
    (change,) = editions([core("Humming", old)], [core("[HUMMING]", new)]).changes
    assert change.change == expected
    assert "known as" not in change.summary
    assert "It hums" not in change.summary


@pytest.mark.parametrize(
    "text", ["Engines hum.\n- Priests cannot sing.", "Engines hum if:\n- Engines hum.\n- Hum."]
)
def test_a_list_that_says_more_or_has_a_lead_in_is_no_summary(text):
    (change,) = editions([core("Rites", text)], [core("Rites", "Bells toll.")]).changes
    assert text.rpartition("- ")[2][:-1] in change.summary

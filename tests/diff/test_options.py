"""Long rules are compared by meaning, option by option."""

import pytest

from tests.diff.invented import FACTION, rule, snapshot
from warlex import diff_snapshots

CHOICE = (
    "At the start of the battle round, select one of the Hymns listed below. Until the end of the battle "
    "round, that Hymn is active and its effects apply to all IRON HOST units from your army."
)
RIDDLE = "The furnace hums for {} hours."
STEALTH = "Models in this unit have the Stealth ability."
MARCH = 'Add {}" to the Move characteristic of models in this unit.'
SLOWER = MARCH.format(2)


def hymns(ash=STEALTH, rust=SLOWER, headings=("HYMN OF ASH", "HYMN OF RUST"), before=""):
    return f"{before}{CHOICE}\n{headings[0]}\n{ash}\n{headings[1]}\n{rust}"


def changes(old, new, status="compiled"):
    rules = [rule("Hymns", text, kind="army_rule", faction=FACTION) for text in (old, new)]
    assert [each.wordings[0].status for each in rules] == [status, status]
    return diff_snapshots(*map(snapshot, rules)).changes


def quotes(change):
    return [(each.section, each.old, each.new, each.compiled) for each in change.passages]


FASTER = ("Hymn of Rust", MARCH.format(2)[:-1], 'This unit has +3" M', True)
NEW_DIALECT = {
    "ash": "This unit has Stealth.",
    "rust": 'This unit has +3" M.',
    "headings": ("Hymn of Ash", "Hymn of Rust"),
}


def test_only_the_option_whose_meaning_changed_is_quoted():
    (change,) = changes(hymns(), hymns(**NEW_DIALECT))
    assert (change.change, quotes(change)) == ("changed", [FASTER])
    assert [(field.old, field.new) for field in change.fields] == [(2, 3)]


@pytest.mark.parametrize("hours", [3, 4])
def test_options_are_compared_by_meaning_beside_a_sentence_that_did_not_compile(hours):
    old, new = (f"{RIDDLE.format(each)}\n" for each in (3, hours))
    (change,) = changes(hymns(before=old), hymns(**NEW_DIALECT, before=new), "partial")
    unknown = [(None, old[:-2], new[:-2], False)] * (hours != 3)
    assert (change.change, quotes(change)) == ("changed", [*unknown, FASTER])


def test_a_partial_rule_is_reworded_if_what_did_not_compile_is_the_same():
    riddle = f"{RIDDLE.format(3)}\n"
    (change,) = changes(hymns(before=riddle), hymns("This unit has Stealth.", before=riddle), "partial")
    assert change.change == "reworded"


def test_an_option_is_not_compared_by_meaning_if_a_sentence_of_it_did_not_compile():
    old, new = (hymns(rust=f"{MARCH.format(n)} {RIDDLE.format(n)}") for n in (2, 3))
    (change,) = diff_snapshots(
        *(snapshot(rule("Hymns", text, kind="army_rule", faction=FACTION)) for text in (old, new))
    ).changes
    assert change.change == "text_changed"


DICE = (
    "At the start of your turn, select which Hymns will be active for IRON HOST units from your army until "
    "the end of the turn. To do so, randomly select one by rolling one D6.\n{}\n" + STEALTH + "\n{}\n{}"
)


def test_how_a_source_sets_the_results_for_an_option_is_no_change():
    old = DICE.format("SWELL 1-3", "UNDERTOW 4-6", MARCH.format(2))
    (change,) = changes(old, DICE.format("Swell (D6: 1 – 3)", "Undertow (D6: 4 – 6)", 'This unit has +3" M.'))
    assert quotes(change) == [("Undertow", *FASTER[1:])]


def test_other_results_for_an_option_are_a_change():
    headings = ("SWELL 1-3", "UNDERTOW 4-6"), ("SWELL 1-2", "UNDERTOW 3-6")
    (change,) = changes(*(DICE.format(*side, MARCH.format(2)) for side in headings))
    assert [(old, new) for _, old, new, _ in quotes(change)] == list(zip(*headings, strict=True))


def test_a_part_that_did_not_compile_is_not_taken_for_the_heading_of_the_next():
    text = (
        "You can use the following rules:\nSwell\nIRON HOST units from your army have Stealth.\nUndertow\n"
        f"{RIDDLE}\nBreaker\nIRON HOST units from your army have Fights First."
    )
    (change,) = changes(text.format(3), text.format(4), "partial")
    assert quotes(change) == [("Undertow", RIDDLE.format(3)[:-1], RIDDLE.format(4)[:-1], False)]

"""What a summary quotes of a rule."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.diff.invented import datasheet, detachment, price, rule, snapshot
from tests.fuzzing import tries
from warlex import diff_snapshots
from warlex.export.no_text import without_text
from warlex.model.values import CoreAbility

SHEET = datasheet()
UNKNOWN = "(not compiled, so the meaning is unknown)"
STRATAGEM = "WHEN: Your {} phase.\nTARGET: One IRON HOST unit from your army.\nEFFECT: {}"
HYMNS = (
    "At the start of the battle round, sing one hymn.\n"
    "HYMN OF ASH\nThe choir hums for {} hours.\nHYMN OF RUST\nThe choir wails for {} hours."
)


def change(old, new, kind="ability", owner=SHEET, prepare=lambda side: side):
    sides = (prepare(snapshot(owner, rule("Steady", text, owner, kind))) for text in (old, new))
    (found,) = diff_snapshots(*sides).changes
    return found


def quotes(old, new, *more):
    return [(passage.section, passage.old, passage.new) for passage in change(old, new, *more).passages]


def test_a_distance_keeps_its_more_than():
    clause = 'select one enemy unit that is more than {}" away from this model'
    text = f"In your Shooting phase, {clause}. That unit must take a Battle-shock test."
    assert (
        change(text.format(9), text.format(8)).summary
        == f"Steady: ‘{clause.format(9)}’ -> ‘{clause.format(8)}’."
    )


def test_a_clause_keeps_its_until():
    text = "In your Command phase, until the end of the turn, each time it sings, add {} to the Hit roll."
    ((_, old, _),) = quotes(text.format(1), text.format(2))
    assert old == "until the end of the turn, each time it sings, add 1 to the Hit roll"


def test_an_item_keeps_the_lead_in_of_its_list():
    text = "This engine cannot:\n- Hum.\n- Roll {} dice."
    assert change(text.format(2), text.format(3)).summary == (
        f"Steady: under ‘This engine cannot:’ ‘Roll 2 dice’ -> ‘Roll 3 dice’ {UNKNOWN}."
    )


def test_a_numbered_step_is_quoted_without_its_number():
    text = "1. The furnace hums.\n2. A bell tolls {} times."
    assert quotes(text.format(3), text.format(4)) == [(None, "A bell tolls 3 times", "A bell tolls 4 times")]


def test_a_rewritten_rule_is_quoted_whole():
    old, new = "The furnace hums" + " and hums" * 60, "A bell tolls" + " and tolls" * 60
    assert change(f"{old}.", f"{new}.").summary == f"Steady: ‘{old}’ -> ‘{new}’ {UNKNOWN}."


def test_a_block_that_did_not_compile_is_quoted_beside_one_that_did():
    old = STRATAGEM.format("Shooting", "The furnace hums for 3 hours.")
    found = change(
        old, STRATAGEM.format("Charge", "The furnace hums for 4 hours."), "stratagem", detachment()
    )
    assert found.summary == (
        "Steady: WHEN ‘Your Shooting phase’ -> ‘Your Charge phase’; "
        f"EFFECT ‘The furnace hums for 3 hours’ -> ‘The furnace hums for 4 hours’ {UNKNOWN}."
    )


def test_a_block_that_was_only_reworded_is_left_out():
    effect = 'Until the end of the phase, your unit has the Scouts 5" ability.'
    old, new = STRATAGEM.format("Shooting", effect), STRATAGEM.format("Charge", effect)
    new = new.replace("One IRON HOST unit from your army", "One friendly IRON HOST unit")
    assert [section for section, _, _ in quotes(old, new, "stratagem", detachment())] == ["WHEN"]


def test_options_are_compared_by_name_in_any_order():
    lead, *parts = HYMNS.format(3, 6).split("\n")
    swapped = "\n".join((lead, *parts[2:], *parts[:2]))
    assert quotes(HYMNS.format(3, 5), swapped) == [
        ("HYMN OF RUST", "The choir wails for 5 hours", "The choir wails for 6 hours")
    ]


def test_options_that_trade_their_effects_both_change():
    old = "Ash: It hums for 3 hours.\nRust: It hums for 4 hours."
    new = "Ash: It hums for 4 hours.\nRust: It hums for 3 hours."
    assert [section for section, _, _ in quotes(old, new)] == ["Ash", "Rust"]


def test_a_new_option_comes_with_its_name():
    old = HYMNS.format(3, 5)
    assert quotes(old, f"{old}\nHYMN OF SOOT\nIt coughs.") == [(None, None, "HYMN OF SOOT: It coughs")]


def test_steps_in_another_order_are_quoted():
    steps = "Resolve this sequence:\n- {}\n- {}"
    found = change(steps.format("Hum.", "Sing."), steps.format("Sing.", "Hum."))
    assert "• Hum. • Sing’ -> " in found.summary


def test_without_text_the_rendering_is_quoted():
    text = (
        'In your Shooting phase, select one enemy unit that is not within {}" of this model. '
        "That unit must take a Battle-shock test."
    )
    summary = change(text.format(9), text.format(8), prepare=without_text).summary
    assert re.search(r'(not within|more than) 9".*’ -> ‘.*(not within|more than) 8"', summary)
    assert not re.search(r"[#{}…]|label|nit it", summary)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("This unit has the Stealth ability.", "Models in this unit have the Stealth ability."),
        (
            'If this model is within 6" of one or more enemy models, {}',
            'If this model is within 6" of one or more enemy units, {}',
        ),
        ("While a CHARACTER is leading this unit, {}", "While a CHARACTER model is leading this unit, {}"),
    ],
)
def test_unit_for_model_is_a_rewording_where_play_is_the_same(old, new):
    effect = "this unit has the Stealth ability."
    assert change(old.format(effect), new.format(effect)).change == "reworded"


@pytest.mark.parametrize(("models", "expected"), [(1, "reworded"), (5, "changed")])
def test_this_model_is_this_unit_only_in_a_unit_of_one(models, expected):
    text, sheet = "This {} has the Stealth ability.", datasheet(prices=(price(90, models),))
    assert change(text.format("model"), text.format("unit"), owner=sheet).change == expected


def test_equal_text_is_no_change_whatever_it_compiled_to():
    text = "Once per battle, this unit has the Stealth ability."
    own, other = rule("Steady", text, SHEET), rule("Steady", text.replace("battle", "turn"), SHEET)
    misread = other.model_copy(update={"wordings": (other.wordings[0].model_copy(update={"text": text}),)})
    assert diff_snapshots(snapshot(SHEET, own), snapshot(SHEET, misread)).changes == ()


# Each clause has a number of its own, and some have a negation that reaches past a comma.
INTRODUCTIONS = (
    'if this model is not within {}" of an enemy unit',
    'while this unit is more than {}" away from all enemy models',
    "if it cannot hum, roll or sing for {} hours",
    "each time it (or, if it is absent, the choir) hums {} times",
    "until the end of turn {}",
    "unless it has {} wounds",
)
ENDINGS = (
    "add {} to the Hit roll",
    'this unit cannot Advance, change its facing or move more than {}"',
    "no model regains {} wounds, until the choir stops",
)


@tries(150)
@given(st.lists(st.sampled_from(INTRODUCTIONS), max_size=3), st.sampled_from(ENDINGS), st.data())
def test_a_summary_keeps_each_negation_and_number_of_the_clause_that_it_quotes(introductions, ending, data):
    forms = [*introductions, ending]
    edited = data.draw(st.integers(0, len(introductions)))
    old, new = (
        [form.format(2 + at + step * (at == edited)) for at, form in enumerate(forms)] for step in (0, 5)
    )
    texts = (f"{text[0].upper()}{text[1:]}." for text in map(", ".join, (old, new)))
    before, _, after = change(*texts).summary.lower().partition(" -> ")
    governing = [clause for clause in old[:edited] if clause.startswith(("until", "unless"))]
    assert all(clause.lower() in before for clause in (old[edited], *governing))
    assert all(clause.lower() in after for clause in (new[edited], *governing))


def test_a_stray_quotation_mark_is_not_quoted():
    assert quotes("It hums for 3 hours.", "It hums for 4 hours.’") == [
        (None, "It hums for 3 hours", "It hums for 4 hours")
    ]


def test_an_item_that_moved_in_a_list_with_a_new_lead_in_is_not_quoted():
    old = "The choir can sing one of the following:\n- A dirge.\n- An anthem."
    new = "The whole choir can sing one of the following:\n- An anthem.\n- A dirge."
    assert quotes(old, new) == [(None, old.partition("\n")[0], new.partition("\n")[0])]


def test_a_list_is_not_put_under_the_sentence_that_leads_in_to_a_picture():
    lead = "The number of priests is as follows:"
    ((_, _, new),) = quotes(f"{lead}\n| 1 | 2 |\nThey all hum.", f"{lead}\n| 1 | 2 |\n- They all sing.")
    assert "priests" not in new


def test_a_new_lead_in_is_quoted_once_with_its_list():
    old = "At dawn the great furnace wakes and hums. Ash falls on every engine."
    new = "At dawn the great furnace wakes and hums twice:\n- Soot rises."
    assert change(old, new).summary.count("twice") == 1


def test_a_removed_ability_is_quoted():
    old, new = snapshot(SHEET, rule("DRILL", "It marches at dawn.", SHEET)), snapshot(SHEET)
    assert [each.summary for each in diff_snapshots(old, new).changes] == [
        "DRILL: a removed ability: ‘It marches at dawn’."
    ]


def test_a_leader_rule_that_gave_way_to_support_says_so():
    helper = datasheet(core_abilities=(CoreAbility(name="support"),))
    old = snapshot(SHEET, rule(None, "It can join a choir that has a priest.", SHEET, "leader"))
    (found,) = (each for each in diff_snapshots(old, snapshot(helper)).changes if each.kind == "leader")
    assert found.summary.endswith("; has the Support ability instead.")


@pytest.mark.parametrize(
    ("kind", "text", "old", "new"),
    [
        ("loadout", "{} Sentry Chief is equipped with: arc gun.", "The", "Each"),
        ("composition", "1 Sentry Chief{}", "", " – EPIC HERO"),
        (
            "ability",
            "After this unit has shot, select one {} hit by one or more of those attacks. That unit must "
            "take a Battle-shock test.",
            "unit",
            "enemy unit",
        ),
        (
            "ability",
            "Each time this model makes an attack, re-roll a Wound roll of 1. If the target of that attack "
            'is {}within 9" of this model, you can re-roll the Wound roll instead.',
            "",
            "an enemy unit ",
        ),
    ],
)
def test_saying_what_is_already_so_is_a_rewording(kind, text, old, new):
    assert change(text.format(old), text.format(new), kind).change == "reworded"


def test_a_sentence_that_points_back_comes_with_the_one_before():
    assert change("It can hum. If it does, a bell tolls.", "It can hum.").summary == (
        f"Steady: after ‘It can hum’ drops ‘If it does, a bell tolls’ {UNKNOWN}."
    )


def test_a_price_above_an_item_is_quoted_with_that_item():
    ((_, _, new),) = quotes("It sleeps.", "Choose a mode:\n- It hums.\n+1CP\n- It sings.")
    assert new.endswith("• It hums. • +1CP It sings")


def test_a_list_that_stays_is_not_quoted_in_part_with_its_new_lead_in():
    items = "\n- A dirge.\n- An anthem."
    assert (
        "dirge"
        not in change(f"The choir sings one of these:{items}", f"It sings one of those below.{items}").summary
    )

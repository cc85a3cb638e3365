"""A long rule that has lost a part in one place keeps the rest."""

import pytest

from tests.readers.pages.support import page, read, stratagem
from warlex.model.ir import DefineOptions, Hole, Part, walk
from warlex.rules import parse_rule

OPENING = "Cold Iron\nThey do not feel the frost.\nIf your Army Faction is IRON HOST, "
CHILLED = f"{OPENING}while an enemy unit is within Frost Range of this unit, it cannot Advance."
CURSES = f"""{OPENING}at the start of the battle, select one of the Curses below. Until the end of the \
battle, while an enemy unit is engaged, that unit has the effect of your chosen Curse.
Black Ice Nothing keeps its footing for long.
|
White Wind The gale strips paint from steel. Worsen the Save characteristic of models in this unit by 1. |
%s Joints seize in the cold. Worsen the Move characteristic of models in this unit by 1. |"""


def compiled(text):
    after = stratagem("RING", "WHEN: Fight phase.", "TARGET: One IRON HOST unit.", "EFFECT: Gain 1CP.")
    rule, _ = read(page(after=f"{text}\n{after}")).rules
    return rule, parse_rule(rule.text, rule.kind, rule.name, incomplete=rule.losses or rule.incomplete).ir


def holes(ir):
    return [(hole.missing, hole.name) for hole in walk(ir) if isinstance(hole, Hole)]


def refusals(ir):
    return {each.code for each in ir.unparsed}


@pytest.mark.parametrize(
    "rest",
    [
        " Frost Range grows each round, as shown below.FROST RANGE",
        "\nFROST RANGE\nFrost Range changes over the course of the battle:\n"
        'Frost Range cannot be greater than 9".',
    ],
)
def test_a_sentence_that_announces_a_lost_table_is_part_of_the_hole(rest):
    _, ir = compiled(CHILLED + rest)
    assert (holes(ir), refusals(ir)) == ([("text", "frost range")], {"missing_text"})
    assert ir.effects


def test_a_sentence_about_something_else_is_not():
    _, ir = compiled(f"{CHILLED} Snow falls sideways, as shown below.FROST RANGE")
    assert refusals(ir) == {"missing_text", "no_parse"}


def test_an_options_name_is_parted_from_its_flavour():
    rule, ir = compiled(CURSES % "Deep Rime")
    (curses,) = (effect for effect in ir.effects if isinstance(effect, DefineOptions))
    assert (curses.name, [option.name for option in curses.effects]) == (
        "curses",
        ["white wind", "deep rime"],
    )
    assert (holes(ir), refusals(ir)) == ([("text", "black ice")], {"missing_text"})
    assert rule.flavour.endswith("Joints seize in the cold.")


def test_names_of_unlike_lengths_may_hold_some_of_the_flavour():
    _, ir = compiled(CURSES % "Deep Rime Iron")
    assert ("words", None) in holes(ir)


def test_a_table_lost_inside_a_list_leaves_the_other_items_and_the_next_heading_in_place():
    gain = "If your Army Faction is IRON HOST, you gain Rivet tokens as follows:"
    _, ir = compiled(f"""{OPENING}your units have the Stealth ability.GAINING RIVETS
{gain}
SPENDING RIVETS{gain}
- At the start of the battle, depending on the battle size:
|
- Each time an enemy unit is destroyed, you gain 2 Rivet tokens.
In your Command phase, you can spend 1 Rivet token. If you do, you gain 1CP.""")
    assert (holes(ir), refusals(ir)) == ([("table", None)], {"missing_text"})
    gaining, spending = (effect for effect in ir.effects if isinstance(effect, Part))
    assert (len(gaining.effects[0].effects), spending.name) == (2, "spending rivets")


def test_each_priced_title_with_no_text_is_a_hole():
    _, ir = compiled(f"{CHILLED}HAIL (PSYCHIC) 2 FROST POINTS |\nSLEET (PSYCHIC) 4 FROST POINTS |")
    assert [missing for missing, _ in holes(ir)] == ["text", "text"]


def test_scrambled_words_could_be_anywhere_though_a_table_is_lost_too():
    _, ir = compiled(CHILLED.replace("IRON HOST", "") + "\nmodels cannot shoot.FROST RANGE")
    assert ("words", None) in holes(ir)

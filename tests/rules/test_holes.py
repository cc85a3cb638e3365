import pytest

from warlex.model.ir import Hole, Select, walk
from warlex.model.ir.armies import SelectionLimit
from warlex.modifiers.records import modifiers_of
from warlex.rules import parse_rule
from warlex.text.losses import Loss

SELECT = "At the start of the battle round, select a number of BEAST units from your army. "
LIMIT = "The maximum number of units you can select depends on the battle size, as follows:"


def holes(rule):
    return [(node.missing, node.name) for node in walk(rule.ir) if isinstance(node, Hole)]


def only_holes_are_at_fault(rule):
    return rule.status == "partial" and {each.code for each in rule.ir.unparsed} == {"missing_text"}


def test_a_missing_table_leaves_only_its_number_unknown():
    text = f"{SELECT}{LIMIT}\n- Until the end of the turn, those units have Stealth."
    rule = parse_rule(text, "detachment_rule", incomplete=[Loss(1, "picture")])
    select, limit, duration = rule.ir.effects[0].effects
    assert isinstance(select, Select)
    assert limit == SelectionLimit(most=Hole(missing="table", depends_on="battle_size"))
    assert duration.effects[0].granted.ability.name == "stealth"
    assert holes(rule) == [("table", None)]
    assert only_holes_are_at_fault(rule)


@pytest.mark.parametrize(
    "text",
    [
        "The combined points cost of BEAST units is:",
        "The maximum number of BEAST units you can include depends on the battle size.",
        "Select a number of BEAST units based on the battle size, as shown below. Those units have Stealth.",
    ],
)
def test_the_words_alone_can_show_that_a_table_is_missing(text):
    rule = parse_rule(text, "army_rule")
    assert holes(rule) == [("table", None)]
    assert only_holes_are_at_fault(rule)
    assert rule.meaning is None


def test_a_picture_under_a_heading_leaves_the_section_usable():
    text = "Low Tide\nBEAST units from your army have Stealth."
    rule = parse_rule(text, "detachment_rule", incomplete=[Loss(1, "picture")])
    assert holes(rule) == [("picture", "low tide")]
    assert rule.ir.effects == parse_rule(text, "detachment_rule").ir.effects
    assert only_holes_are_at_fault(rule)


@pytest.mark.parametrize(
    ("failing", "code"), [("Sing as shown below.", "missing_text"), ("Sing.", "no_parse")]
)
def test_a_hole_excuses_only_a_sentence_that_points_to_it(failing, code):
    rule = parse_rule(f"You gain 1CP. {failing}", "army_rule", incomplete=[Loss(1, "picture")])
    assert rule.ir.unparsed[0].code == code


def test_a_page_reference_names_its_book():
    rule = parse_rule("This rule is described in full in Codex: Ash Guard.", "army_rule")
    assert holes(rule) == [("full_text", "ash guard")]
    assert only_holes_are_at_fault(rule)


def test_words_lost_from_no_known_place_are_a_hole_too():
    assert holes(parse_rule("You gain 1CP.", incomplete=True)) == [("words", None)]


RITES = (
    "In your Shooting phase, select one Rite, then one KILN model from your army can attempt that Rite.\n"
    "Sing.\nLow Tide (Psychic) Heat Cost – 4\n"
    'Select one friendly unit within 9" of the manifesting model. Until the end of the turn, it has +1 T.\n'
    "High Tide (Psychic) Heat Cost – 6\n"
    'Select one enemy unit within 6" of the manifesting model; that unit suffers D3 mortal wounds.'
)


@pytest.mark.parametrize(
    ("text", "incomplete", "has_rows"),
    [
        ("BEAST units from your army have +1 T.", [Loss(1, "picture")], True),
        ("BEAST units from your army have +1 T.", True, False),
        ("BEAST units from your army have +1 T. Sing.", [Loss(1, "picture")], False),
        (RITES, [Loss(1, "picture")], True),
        (RITES, False, False),
    ],
)
def test_only_the_sections_that_are_known_to_be_whole_give_modifiers(text, incomplete, has_rows):
    flat = modifiers_of(parse_rule(text, "army_rule", incomplete=incomplete).compiled, "army_rule")
    assert bool(flat.modifiers) == has_rows
    assert flat.omissions

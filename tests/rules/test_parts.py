"""What the headings of a rule become."""

from warlex.model.ir import Part
from warlex.rules import parse_rule


def test_a_part_spans_none_of_its_siblings():
    text = (
        "You can use the following rules:\nRising Swell\nIn your Command phase, you gain 1CP.\n"
        "Undertow Chant\nFriendly BEAST units have Stealth."
    )
    rule = parse_rule(text, "detachment_rule")
    first, second = (effect for effect in rule.ir.effects if isinstance(effect, Part))
    assert rule.status == "compiled"
    assert first.span[1] <= second.span[0] == text.index("Undertow")


def test_a_heading_that_repeats_the_name_of_the_rule_adds_nothing():
    text = "This unit has Stealth."
    headed = f"Reed Cloak: {text}"
    assert parse_rule(headed, "ability", "Reed Cloak").meaning == parse_rule(text).meaning
    assert parse_rule(headed, "ability", "Mire Step").status != "compiled"

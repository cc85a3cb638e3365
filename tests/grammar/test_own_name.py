"""A rule that calls its own use by its name."""

import pytest

from warlex.rules import parse_rule

OUTCOME = " If it does, it heals 2 wounds."


@pytest.mark.parametrize(
    "words", ["summon a Marsh Sprite", "use its marsh sprite", "call upon the marsh sprite"]
)
def test_doing_something_with_the_rule_by_name_is_using_it(words):
    named = parse_rule(f"In your Command phase, this model can {words}.{OUTCOME}", name="Marsh Sprite")
    plain = parse_rule(f"In your Command phase, this model can use this ability.{OUTCOME}")
    assert named.status == "compiled"
    assert named.meaning == plain.meaning


def test_another_name_is_not_this_rule():
    rule = parse_rule(
        f"In your Command phase, this model can summon a Marsh Sprite.{OUTCOME}", name="Reed Cloak"
    )
    assert rule.status != "compiled"

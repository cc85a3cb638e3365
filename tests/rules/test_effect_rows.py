from dataclasses import astuple

import pytest

from warlex.model.ir.effect_rows import effect_rows
from warlex.rules import parse_rule


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            "This unit’s melee attacks have -3 to hit rolls.",
            [("modify_roll", "hit", "attacker", "subtract", 3, "melee", False)],
        ),
        (
            "Attacks that target this unit have -1 to hit rolls.",
            [("modify_roll", "hit", "target", "subtract", 1, None, False)],
        ),
        (
            "This unit’s attacks that target a BEAST unit can re-roll wound rolls of 1.",
            [("reroll", "wound", "attacker", "may", 1, None, True)],
        ),
        (
            "This model has Feel No Pain 6+.\nWhile this model is engaged, it has +2 T.",
            [
                ("grant", "feel no pain", None, "gain", 6, None, False),
                ("modify_characteristic", "toughness", None, "add", 2, None, True),
            ],
        ),
        (
            "This model has 5+ InSv against ranged attacks.",
            [("grant", "invulnerable_save", None, "gain", 5, None, True)],
        ),
        (
            "In your Charge phase, this model suffers D3+1 mortal wounds.",
            [("mortal_wounds", None, None, None, "D3+1", None, True)],
        ),
        ("This model hums.", []),
    ],
)
def test_each_effect_is_one_row(text, rows):
    assert [astuple(row) for row in effect_rows(parse_rule(text).ir)] == rows

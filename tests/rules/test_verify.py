"""The verifier is shown the IR that a careless stage might make, to see that it refuses the sentence."""

import pytest

from warlex.model.ir import Ref, Role, Roll, State
from warlex.model.ir.base import map_children
from warlex.rules import parse_rule
from warlex.rules.verify import verify

ATTACK = "Each time this model makes an attack"
HEAL = "In your turn, this model regains D3 lost wounds."
REROLL = f"{ATTACK}, re-roll a Hit roll of 2."
NEARBY = 'While a friendly unit is within 4" of this model, that unit has Stealth.'


def faults(text, kind, spoilt):
    """The refusals of a rule in which every node of one kind has had some fields changed."""

    def spoil(node):
        node = map_children(node, spoil)
        return node.but(**spoilt) if node.kind == kind else node

    rule = parse_rule(text)
    assert rule.status == "compiled"
    return verify(rule.steps, spoil(rule.ir)).sentences


@pytest.mark.parametrize(
    ("text", "kind", "spoilt", "word"),
    [
        ("This unit’s attacks can re-roll damage rolls of 2.", "reroll", {"optional": False}, "can"),
        (f"{ATTACK}, re-roll an unmodified Hit roll of 2.", "roll", {"unmodified": False}, "unmodified"),
        (REROLL, "roll", {"lowest": 1, "highest": 1}, "2"),
        ('Units wholly within 4" of this model have Stealth.', "within", {"wholly": False}, "wholly"),
        ("In your turn, this model regains up to D3 lost wounds.", "heal", {"up_to": False}, "up to"),
        (HEAL, "heal", {"amount": 3}, "D3"),
    ],
)
def test_a_lost_word_is_refused_with_its_span(text, kind, spoilt, word):
    refusal = faults(text, kind, spoilt)[0]
    assert (refusal.code, refusal.reason) == ("word_lost", f"the IR would leave out ‘{word}’")
    assert text[slice(*refusal.span)] == word


@pytest.mark.parametrize(
    ("text", "kind", "spoilt", "reason"),
    [
        (HEAL, "role", {"role": "frobnicate"}, "the field ‘role’ of ‘role’ cannot hold ‘frobnicate’"),
        (REROLL, "roll", {"types": ("hit", "frobnicate")}, "‘types’ of ‘roll’ cannot hold ‘frobnicate’"),
        (HEAL, "heal", {"subject": State(state="enemy")}, "‘subject’ of ‘heal’ cannot hold ‘state’"),
        (HEAL, "heal", {"subject": None}, "‘subject’ of ‘heal’ cannot hold ‘NoneType’"),
        (HEAL, "when", {"effects": (Role(role="you"),)}, "‘effects’ of ‘when’ cannot hold ‘role’"),
        (HEAL, "heal", {"subject": Ref(label=7)}, "a label refers to nothing"),
        (NEARBY, "selector", {"label": None}, "a label refers to nothing"),
        (REROLL, "roll", {"types": ("dice",)}, "nothing says which dice these are"),
        (REROLL, "reroll", {"roll": Roll(types=())}, "nothing says which roll this is"),
        (REROLL, "on_attack", {"by": None}, "nothing says whose attacks those are"),
        ("This model has +1 T.", "role", {"role": "this_weapon"}, "has no such characteristic"),
        ("In your turn, you can roll one D6: on a 4+, you gain 1CP.", "may", {"effects": ()}, "ability does"),
    ],
)
def test_a_broken_invariant_is_refused(text, kind, spoilt, reason):
    refusal = faults(text, kind, spoilt)[0]
    assert refusal.code == "invalid_ir"
    assert refusal.reason.endswith(reason)


def test_a_node_in_another_sentence_does_not_account_for_a_word():
    text = "This model has +2 T.\nIn your turn, this model regains 2 lost wounds."
    assert list(faults(text, "heal", {"amount": 5})) == [1]


def test_a_broken_invariant_is_laid_to_the_sentence_of_its_node():
    assert list(faults(f"{REROLL}\nThis model has Stealth.", "on_attack", {"by": None})) == [0]


def test_a_wrong_unit_is_refused_at_its_number():
    rule = parse_rule("In your Command phase, this model regains 3CP lost wounds.")
    (unparsed,) = rule.ir.unparsed
    assert (unparsed.code, rule.text[slice(*unparsed.at)]) == ("invalid_value", "3")

"""The audit is shown a careless lowering function, to see that it stops the rule."""

import pytest

from warlex.lower import language
from warlex.model.ir import Node
from warlex.rules import parse_rule

ATTACK = "Each time this model makes an attack"


@pytest.fixture
def careless(monkeypatch):
    """Makes the lowering of every node of one kind spoil some of its fields."""
    lowering = language.lowering_for("prose")
    plan = lowering.plan

    def careless(kind, **spoilt):
        def spoil(value):
            if type(value) is tuple:
                return tuple(map(spoil, value))
            return value.but(**spoilt) if isinstance(value, Node) and value.kind == kind else value

        def careless_plan(name):
            function, *rest = plan(name)
            return lambda *children, **words: spoil(function(*children, **words)), *rest

        monkeypatch.setattr(lowering, "plan", careless_plan)
        language._read.cache_clear()

    yield careless
    language._read.cache_clear()


@pytest.mark.parametrize(
    ("text", "kind", "spoilt", "word"),
    [
        ("This unit’s attacks can re-roll damage rolls of 2.", "reroll", {"optional": False}, "can"),
        (f"{ATTACK}, re-roll an unmodified Hit roll of 2.", "roll", {"unmodified": False}, "unmodified"),
        (f"{ATTACK}, re-roll a Hit roll of 2.", "roll", {"lowest": 1, "highest": 1}, "2"),
        ('Units wholly within 4" of this model have Stealth.', "within", {"wholly": False}, "wholly"),
        ("In your turn, this model regains up to D3 lost wounds.", "heal", {"up_to": False}, "up to"),
        ("In your turn, this model regains D3 lost wounds.", "heal", {"amount": 3}, "D3"),
    ],
)
def test_a_word_that_lowering_loses_stops_the_rule(careless, text, kind, spoilt, word):
    assert parse_rule(text).status == "compiled"
    careless(kind, **spoilt)
    rule = parse_rule(text)
    assert (rule.status, rule.meaning) == ("unparsed", None)
    assert rule.sentences[0].reason == f"the audit found no typed home for ‘{word}’"


def test_a_home_in_another_sentence_does_not_count(careless):
    careless("heal", amount=5)
    rule = parse_rule("This model has +2 T.\nIn your turn, this model regains 2 lost wounds.")
    assert [sentence.status for sentence in rule.sentences] == ["compiled", "unparsed"]

"""A rule that calls its own use by its name."""

import pytest

from warlex import load_corpus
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


def test_summoning_by_the_name_of_another_rule_uses_that_rule(sample_corpus):
    def parsed(verb, name):
        text = f"In your Command phase, this model can {verb} a Signal Brazier.{OUTCOME}"
        with load_corpus(sample_corpus) as corpus:
            return parse_rule(text, name=name, context=corpus.datasheet("Ember Guard"))

    other, own = parsed("summon", "Reed Cloak"), parsed("summon", "Signal Brazier")
    assert (other.status, own.status) == ("compiled", "compiled")
    assert own.meaning != other.meaning == parsed("use", "Reed Cloak").meaning

import pytest

from tests.rules.game import SNAPSHOTS, compiled_rules
from warlex.render import render
from warlex.rules.equipment import KINDS as EQUIPMENT_KINDS


@pytest.mark.parametrize("snapshot", SNAPSHOTS)
def test_the_english_of_every_compiled_prose_rule_means_the_same(game_corpus, snapshot):
    rules = [
        rule for rule in compiled_rules(game_corpus, snapshot) if rule.record.kind not in EQUIPMENT_KINDS
    ]
    assert rules
    changed = [rule for rule in rules if rule.meaning_of(render(rule.wording.ir)) != rule.wording.meaning]
    assert [rule.record.id for rule in changed] == []

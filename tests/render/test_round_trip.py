import pytest

from tests.rules.game import SNAPSHOTS, compiled_rules
from warlex.model.base import EQUIPMENT_KINDS
from warlex.render import render


@pytest.mark.parametrize("snapshot", SNAPSHOTS)
def test_the_english_of_every_compiled_rule_means_the_same(game_corpus, snapshot):
    rules = compiled_rules(game_corpus, snapshot)
    assert {rule.record.kind for rule in rules} > set(EQUIPMENT_KINDS)
    changed = [rule for rule in rules if rule.meaning_of(render(rule.wording.ir)) != rule.wording.meaning]
    assert [rule.record.id for rule in changed] == []

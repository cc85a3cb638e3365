"""The equipment language on real inputs. Its floors and its round trip are tested with the prose's."""

import random
import re

import pytest

from tests.rules.game import ELEVENTH, TENTH, compiled_rules, snapshot_record
from warlex.model.base import EQUIPMENT_KINDS

NUMBER = re.compile(r"\b\d+\b")
EDITED_RULES = 400


@pytest.mark.parametrize("snapshot", ["10e", "11e"])
def test_all_of_the_pages_compile(pages_corpus, snapshot):
    rules = [rule for rule in snapshot_record(pages_corpus, snapshot).rules if rule.kind in EQUIPMENT_KINDS]
    assert {wording.status for rule in rules for wording in rule.wordings} == {"compiled"}


@pytest.mark.parametrize("snapshot", [TENTH, ELEVENTH])
def test_changing_any_number_changes_the_meaning(game_corpus, snapshot):
    rules = (rule for rule in compiled_rules(game_corpus, snapshot) if rule.record.kind in EQUIPMENT_KINDS)
    numbered = [rule for rule in rules if NUMBER.search(rule.wording.text)]
    unchanged = []
    for rule in random.Random(4).sample(numbered, EDITED_RULES):
        text = rule.wording.text
        for number in NUMBER.finditer(text):
            edited = f"{text[: number.start()]}{int(number[0]) + 1}{text[number.end() :]}"
            if rule.meaning_of(edited) == rule.wording.meaning:
                unchanged.append(edited)
    assert unchanged == []

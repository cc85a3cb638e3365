"""The rules of the real game, for the tests that hold all of them to account."""

from functools import cache
from typing import NamedTuple

import warlex
from warlex.model.names import Names
from warlex.model.records import RuleRecord, Wording
from warlex.model.scopes import Scopes

OLD_TENTH, TENTH, ELEVENTH = SNAPSHOTS = ("10e-2024-06-23", "10e-2026-06-13", "11e-2026-07-23")


class GameRule(NamedTuple):
    record: RuleRecord
    wording: Wording
    names: Names

    def meaning_of(self, text):
        """What a text would mean in this rule's place."""
        return warlex.parse_rule(text, self.record.kind, context=self.names).meaning


@cache
def snapshot_record(folder, snapshot):
    with warlex.load_corpus(folder) as corpus:
        return corpus.snapshot(snapshot).record


@cache
def compiled_rules(folder, snapshot):
    """One rule for each distinct text and meaning."""
    record = snapshot_record(folder, snapshot)
    scopes = Scopes(record.datasheets, record.rules)
    found = {
        (rule.kind, wording.text, wording.meaning): GameRule(rule, wording, scopes.rule(rule))
        for rule in record.rules
        for wording in rule.wordings
        if wording.status == "compiled"
    }
    return list(found.values())

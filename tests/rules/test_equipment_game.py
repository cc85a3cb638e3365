"""Coverage and fidelity of the equipment language on the real game."""

import random
import re
from functools import cache

import pytest

import warlex
from warlex.model.scopes import Scopes
from warlex.render.equipment import equipment_text
from warlex.rules import parse_rule
from warlex.rules.equipment import KINDS

SNAPSHOTS = ("10e-2026-06-13", "11e-2026-07-23")
FLOORS = {"wargear_option": 0.97, "composition": 0.99, "loadout": 0.99, "leader": 0.8, "transport": 0.9}
NUMBER = re.compile(r"\b\d+\b")
EDITED_RULES = 400


@cache
def distinct_rules(folder, snapshot):
    """Each distinct text of these kinds, as its kind, its wording and the names that it was compiled with."""
    with warlex.load_corpus(folder) as corpus:
        record = corpus.snapshot(snapshot).record
    scopes = Scopes(record.datasheets, record.rules)
    found = {}
    for rule in record.rules:
        if rule.kind in KINDS:
            for wording in rule.wordings:
                found.setdefault((rule.kind, wording.text), (rule.kind, wording, scopes.rule(rule)))
    return list(found.values())


def compiled_rules(folder, snapshot):
    return [rule for rule in distinct_rules(folder, snapshot) if rule[1].status == "compiled"]


def meaning(text, kind, names):
    return parse_rule(text, kind, context=names).compiled.meaning


@pytest.mark.parametrize("snapshot", SNAPSHOTS)
@pytest.mark.parametrize("kind", KINDS)
def test_coverage_keeps_its_floor(game_corpus, snapshot, kind):
    statuses = [wording.status for its, wording, _ in distinct_rules(game_corpus, snapshot) if its == kind]
    assert statuses.count("compiled") / len(statuses) >= FLOORS[kind]


@pytest.mark.parametrize("snapshot", ["10e", "11e"])
def test_all_of_the_pages_compile(pages_corpus, snapshot):
    assert {wording.status for _, wording, _ in distinct_rules(pages_corpus, snapshot)} == {"compiled"}


@pytest.mark.parametrize("snapshot", ["10e-2024-06-23", *SNAPSHOTS])
def test_the_english_of_every_compiled_rule_means_the_same(game_corpus, snapshot):
    changed = [
        wording.text
        for kind, wording, names in compiled_rules(game_corpus, snapshot)
        if meaning(equipment_text(wording.ir.equipment), kind, names) != wording.meaning
    ]
    assert changed == []


@pytest.mark.parametrize("snapshot", SNAPSHOTS)
def test_changing_any_number_changes_the_meaning(game_corpus, snapshot):
    numbered = [rule for rule in compiled_rules(game_corpus, snapshot) if NUMBER.search(rule[1].text)]
    unchanged = []
    for kind, wording, names in random.Random(4).sample(numbered, EDITED_RULES):
        for number in NUMBER.finditer(wording.text):
            edited = f"{wording.text[: number.start()]}{int(number[0]) + 1}{wording.text[number.end() :]}"
            if meaning(edited, kind, names) == wording.meaning:
                unchanged.append(edited)
    assert unchanged == []

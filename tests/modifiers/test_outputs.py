"""The files, the view and the API give the same rows, and the docs list every word of them."""

import json
import re
import sqlite3
from contextlib import closing
from typing import get_args

import jsonschema
import pytest

from tests.files import ROOT
from warlex import load_corpus
from warlex.modifiers import is_attack_related, modifiers_of
from warlex.modifiers.conditions import gaps
from warlex.modifiers.facts import MEANINGS, FactName, Measure, Need
from warlex.modifiers.records import KINDS
from warlex.modifiers.rows import Modifier, ModifierOperation, Stat

DOCS = (ROOT / "docs" / "modifiers.md").read_text(encoding="utf-8")
# A rule that did not compile has no IR to tell by, so it counts as attack-related if it has any of these.
ATTACK_WORDS = re.compile(
    r"(hit|wound|damage|save) roll|saving throw|invulnerable|feel no pain|stealth|\bcover\b|critical"
    r"|(attacks|skill|strength|penetration|damage|toughness|save|wounds) characteristic|\[[A-Z]"
    r"|[+-]\d (A|BS|WS|S|AP|D|T|W|Sv)\b|\bInSv\b",
    re.IGNORECASE,
)


@pytest.fixture(scope="module")
def corpus(sample_corpus):
    with load_corpus(sample_corpus) as corpus:
        yield corpus


def test_the_files_fit_their_schema_and_hold_the_rows_of_the_api(sample_corpus, corpus):
    schema = json.loads((sample_corpus / "schema" / "modifiers.schema.json").read_bytes())
    for snapshot in corpus.snapshots:
        paths = sorted((sample_corpus / "modifiers" / snapshot.id).iterdir())
        assert [path.name for path in paths] == sorted(
            p.name for p in (sample_corpus / "json" / snapshot.id).iterdir()
        )
        files = [json.loads(path.read_bytes()) for path in paths]
        for file in files:
            jsonschema.validate(file, schema)
        rows = [Modifier.model_validate(row) for file in files for row in file["modifiers"]]
        assert len(rows) > 10
        assert sorted(rows, key=repr) == sorted(snapshot.modifiers, key=repr)


def test_the_view_holds_the_rows_of_the_api(sample_corpus, corpus):
    sql = (
        "SELECT snapshot, rule_id, option, activation, side, stat, operation, value, condition "
        "FROM v_modifiers"
    )
    with closing(sqlite3.connect(sample_corpus / "corpus.sqlite")) as database:
        found = [(*row[:-2], str(row[-2]), json.loads(row[-1])) for row in database.execute(sql)]
    expected = [
        (
            each.id,
            r.rule_id,
            r.option,
            r.activation,
            r.side,
            r.stat,
            r.operation,
            str(r.value),
            r.as_json()["when"],
        )
        for each in corpus.snapshots
        for r in each.modifiers
    ]
    assert sorted(found, key=str) == sorted(expected, key=str)


def test_the_stored_rows_are_those_of_the_ir(corpus):
    for rule in corpus.snapshot().rules:
        derived = modifiers_of(rule.wordings[0], rule.kind, rule_id=rule.id, name=rule.name, label=rule.label)
        assert (rule.modifiers, rule.flattened.omissions) == (derived.modifiers, derived.omissions)


def test_a_corpus_stored_without_them_has_them_derived():
    with load_corpus(ROOT / "tests" / "fixtures" / "format-1") as old:
        (row,) = old.snapshot("10e").datasheet("Ember Guard").rule("Keep the Hearth").modifiers
    assert (row.side, row.stat, row.operation, row.value) == ("attack", "hit", "add", 1)


def test_the_facts_are_few_and_every_word_is_documented():
    assert set(MEANINGS) == set(get_args(FactName))
    assert len(MEANINGS) <= 64
    words = (
        *Modifier.model_fields,
        *(word for each in (FactName, Measure, Need, Stat, ModifierOperation) for word in get_args(each)),
    )
    assert set(words) - set(re.findall(r"`(\w+)`", DOCS)) == set()


@pytest.mark.parametrize("edition", ["10e", "11e"])
def test_the_share_of_rules_that_flatten_whole(game_corpus, edition):
    """Rules with one meaning, or one text, count once."""
    with load_corpus(game_corpus) as game:
        snapshot = game.snapshot(edition)
        distinct = {rule.meaning or rule.text: rule for rule in snapshot.rules_of(*KINDS)}.values()
        related = [rule for rule in distinct if rule.status == "compiled" and is_attack_related(rule.ir)]
        uncompiled = [
            rule for rule in distinct if rule.status != "compiled" and ATTACK_WORDS.search(rule.text)
        ]
        whole = [rule for rule in related if not rule.flattened.omissions]
        set_off = [rule for rule in whole if any(row.need == "event" for row in rule.modifiers)]
        assert not any(gaps(row.when) for rule in distinct for row in rule.modifiers)
    print(
        f"\n{snapshot.id}: {len(whole)} of {len(related)} compiled ({len(whole) / len(related):.1%}); with "
        f"{len(uncompiled)} uncompiled, "
        f"{len(whole) / (len(related) + len(uncompiled)):.1%}; {len(set_off)} wait for an event"
    )
    assert len(whole) >= 0.95 * len(related)

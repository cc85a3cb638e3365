"""A corpus that a release stored opens whole. Never regenerate the fixtures."""

import json
import shutil
from pathlib import Path

import pytest

from warlex import attack_odds, diff_snapshots, load_corpus
from warlex.export.files import json_of
from warlex.report import write_reports

RELEASED = sorted((Path(__file__).parents[1] / "fixtures").glob("format-*"))


@pytest.fixture(params=RELEASED, ids=lambda folder: folder.name)
def stored(request, tmp_path):
    # A migration may write, so it gets a copy.
    return shutil.copytree(request.param, tmp_path / "corpus")


def holds(now, then):
    """Later releases may add fields, but each stored value must come back."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_version_1_is_kept():
    assert RELEASED[0].name == "format-1"


@pytest.mark.parametrize("part", ["datasheets", "detachments", "rules", "parameters"])
def test_every_record_comes_back(stored, part):
    with load_corpus(stored) as corpus:
        assert [snapshot.id for snapshot in corpus.snapshots] == ["10e-undated", "11e-undated"]
        for snapshot in corpus.snapshots:
            files = (stored / "json" / snapshot.id).glob("*.json")
            then = [record for file in files for record in json.loads(file.read_bytes())[part]]
            now = [json_of(record) for record in getattr(snapshot.record, part)]
            assert len(now) == len(then) > 0
            assert [record for record in then if not any(holds(other, record) for other in now)] == []


def test_it_can_be_queried_compared_and_run(stored):
    with load_corpus(stored) as corpus:
        old, new = corpus.snapshots
        assert corpus.query("SELECT * FROM v_effects")
        assert corpus.search("hearth")
        assert any("Engagement range" in change.summary for change in diff_snapshots(old, new).changes)
        odds = attack_odds(old.datasheet("Ember Guard"), "Slag caster", old.datasheet("Furnace Crawler"))
        assert odds.mean_damage > 0


def test_what_it_did_not_store_is_empty_or_worked_out(stored):
    with load_corpus(stored) as corpus:
        guard = corpus.datasheet("Ember Guard")
        assert guard.snapshot.terms == guard.abilities[0].terms == guard.abilities[0].term_uses == ()
        assert [pair.leader for pair in guard.snapshot.attachments if pair.unit_id == guard.id] == [
            "Kiln Marshal"
        ]


def test_its_reports_can_be_written(stored, tmp_path):
    with load_corpus(stored) as corpus:
        write_reports(corpus, tmp_path / "reports")
    (page,) = (tmp_path / "reports/rules/10e").glob("unit-*-kiln-marshal.html")
    assert "Kiln Marshal" in page.read_text(encoding="utf-8")

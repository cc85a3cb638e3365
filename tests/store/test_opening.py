import json
import sqlite3
from contextlib import closing

import pytest

from tests.store import invented
from warlex.model.base import FORMAT_VERSION
from warlex.store import DATABASE, MANIFEST, CorpusError, NoCorpusError, load_corpus


@pytest.fixture
def folder(tmp_path):
    return invented.write_corpus(tmp_path / "règles #1? 100%", invented.snapshot())


def change(folder, sql):
    with closing(sqlite3.connect(folder / DATABASE)) as connection:
        connection.executescript(sql)


def read_all(path):
    with load_corpus(path) as corpus:
        return corpus.snapshot().record


def test_the_database_can_be_opened_alone(folder):
    (folder / MANIFEST).unlink()
    assert read_all(folder / DATABASE) == read_all(folder) == invented.snapshot()


def test_a_missing_corpus_says_how_to_make_one(tmp_path):
    with pytest.raises(NoCorpusError, match=r"nowhere: no corpus here.*warlex compile"):
        load_corpus(tmp_path / "nowhere")
    assert list(tmp_path.iterdir()) == []


def test_a_newer_database_is_refused(folder):
    change(folder, f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(CorpusError, match=f"format version {FORMAT_VERSION + 1}, which is newer"):
        load_corpus(folder)


def test_a_newer_manifest_is_refused_whatever_else_is_there(tmp_path):
    (tmp_path / MANIFEST).write_text(json.dumps({"format_version": 99}))
    with pytest.raises(CorpusError, match="format version 99, which is newer"):
        load_corpus(tmp_path)


@pytest.mark.parametrize(
    "spoil", [lambda _: b"", lambda _: b"text " * 500, lambda data: data[: len(data) // 2]]
)
def test_a_damaged_file_is_named(folder, spoil):
    (folder / DATABASE).write_bytes(spoil((folder / DATABASE).read_bytes()))
    with pytest.raises(CorpusError, match=r"corpus\.sqlite: cannot read the corpus"):
        read_all(folder)


@pytest.mark.parametrize(
    "sql", ["DROP TABLE weapons", "UPDATE wordings SET ir = '{'", "UPDATE wordings SET ir = '{\"kind\": 1}'"]
)
def test_damage_that_is_met_later_is_named_too(folder, sql):
    change(folder, sql)
    with pytest.raises(CorpusError, match=r"corpus\.sqlite: cannot read the corpus"):
        read_all(folder)


def test_damage_in_a_tree_that_is_read_late_is_named(folder):
    change(folder, "UPDATE wordings SET ir = '{'")
    with load_corpus(folder) as corpus:
        tree = corpus.snapshots[0].record_without("flavour").rules[0].wordings[0].ir
    with pytest.raises(CorpusError, match=r"corpus\.sqlite: cannot read the corpus"):
        assert tree.effects


def test_a_column_that_an_older_file_lacks_takes_its_default(folder):
    change(folder, "ALTER TABLE datasheets DROP COLUMN book")
    assert read_all(folder).datasheets[0].book is None


def test_queries_cannot_write(corpus):
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        corpus.query("DELETE FROM rules")


def test_a_path_that_the_system_refuses_is_named():
    with pytest.raises(CorpusError, match="x" * 300):
        load_corpus("x" * 300)

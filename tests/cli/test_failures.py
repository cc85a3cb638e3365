"""Whatever stops a command, the user gets one line and no traceback."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

QUERIES = [["show", "Ember Guard"], ["diff", "10e", "11e", "--json"], ["coverage"]]


def process(*arguments, stdout=subprocess.PIPE, **variables):
    command = [sys.executable, "-c", "from warlex.cli import main; main()", *arguments]
    variables = os.environ | {"PYTHONUNBUFFERED": "", "PYTHONDEVMODE": ""} | variables
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=variables)


@pytest.mark.parametrize("query", QUERIES, ids=lambda query: query[0])
def test_a_damaged_corpus_is_named(run, sample_corpus, out, query):
    with closing(sqlite3.connect(shutil.copytree(sample_corpus, out) / "corpus.sqlite")) as database:
        database.execute("DROP TABLE sentences")
    result = run(*query, "--corpus", out)
    [line] = result.err.splitlines()
    assert (result.status, "corpus.sqlite: cannot read the corpus" in line) == (1, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no device that is always full")
@pytest.mark.parametrize(
    "query", [*QUERIES[:2], ["search", "nothing", "--json", "--limit", "1"]], ids=lambda query: query[0]
)
def test_a_result_that_meets_a_full_disk(sample_corpus, query):
    with Path("/dev/full").open("w") as full:
        done = process(*query, "--corpus", sample_corpus, stdout=full)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "warlex: No space left on device")
    assert "Traceback" not in done.stderr


def test_a_reader_that_has_gone_is_no_complaint(sample_corpus):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe:  # noqa: PTH123
        assert (
            process("show", "deep_strike.distance", "--json", "--corpus", sample_corpus, stdout=pipe).stderr
            == ""
        )


def test_a_fault_of_warlex_is_one_line(run, monkeypatch):
    monkeypatch.setattr("warlex.store.load_corpus", lambda path: 1 / 0)
    result = run("show", "Ember Guard")
    [line] = result.err.splitlines()
    assert (result.status, "internal error: ZeroDivisionError" in line) == (1, True)


def test_development_mode_gives_the_traceback(tmp_path):
    assert "Traceback" in process("show", "x", "--corpus", tmp_path, PYTHONDEVMODE="1").stderr


def test_a_path_in_a_message_stays_one_line_of_text(run):
    assert run("compile", "no\x1b[2J\nsuch").err == "warlex: no [2J such: there is no such file or folder\n"


def test_an_empty_name_is_near_nothing(run, sample_corpus):
    assert run("show", "", "--corpus", sample_corpus).err.endswith("'' in the corpus\n")

import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys

import pytest

from tests.build.invented import write_export, write_stratagem
from tests.files import column, tree, write
from warlex import compile_corpus
from warlex.text.diagnostics import WarlexError

_MAIN = "from warlex.cli import main; main()"
# Says when the first snapshot is written but not yet published, and waits there for a line.
_PAUSING = """
import sys, warlex
def pause(doing, share):
    if doing == "Writing the reports":
        print("paused", flush=True)
        input()
warlex.compile_corpus(sys.argv[1], sys.argv[2], on_progress=pause)
"""


@pytest.fixture
def old(tmp_path):
    return write_stratagem(tmp_path / "in" / "10e" / "old.txt", "OLD WAYS")


@pytest.fixture
def new(tmp_path):
    return write_stratagem(tmp_path / "in" / "11e" / "new.txt", "NEW WAYS")


@pytest.fixture
def out(tmp_path, old):
    """An output folder that holds an earlier corpus, alone in its parent."""
    folder = tmp_path / "project" / "output"
    compile_corpus([old], folder)
    return folder


@pytest.fixture(params=["swapped", "file by file"])
def either_way(request, monkeypatch):
    if request.param == "file by file":
        monkeypatch.setattr("warlex.folders.exchange", lambda one, other: False)


def paused_compile(path, out):
    process = subprocess.Popen(
        [sys.executable, "-c", _PAUSING, path, out], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    assert process.stdout.readline() == "paused\n"
    return process


def rules(out):
    return column(out, "SELECT name FROM v_rules")


@pytest.mark.usefixtures("either_way")
def test_the_old_corpus_goes_and_the_users_files_stay(tmp_path, out, new):
    theirs = {
        ".gitkeep": b"",
        "notes.txt": b"a",
        "reports/mine.html": b"b",
        "json/10e-undated/mine.json": b"c",
    }
    for path, content in theirs.items():
        write(out / path, content)
    (out / "empty").mkdir()
    (out / "inputs").symlink_to(tmp_path / "nowhere")
    compile_corpus([new], out)
    compile_corpus([new], tmp_path / "fresh")
    assert tree(out) == tree(tmp_path / "fresh") | theirs
    assert (out / "empty").is_dir()
    assert (out / "inputs").is_symlink()
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.usefixtures("either_way")
def test_a_snapshot_that_is_gone_leaves_no_folder(out, new):
    compile_corpus([new], out)
    assert [path.name for path in (out / "json").iterdir()] == ["11e-undated"]


@pytest.mark.usefixtures("either_way")
def test_another_programs_journal_is_not_kept_for_the_new_database(out, new):
    other = sqlite3.connect(out / "corpus.sqlite")
    other.executescript("PRAGMA journal_mode = WAL; CREATE INDEX mine ON wordings (status);")
    assert (out / "corpus.sqlite-wal").stat().st_size
    compile_corpus([new], out)
    assert (rules(out), column(out, "PRAGMA integrity_check")) == (["NEW WAYS"], ["ok"])
    other.close()
    assert rules(out) == ["NEW WAYS"]


@pytest.mark.parametrize("name", ["manifest.json", "reports", "corpus.sqlite-wal"])
def test_a_users_file_of_the_same_name_is_not_overwritten(tmp_path, new, name):
    folder = write(tmp_path / "theirs" / name, "mine").parent
    with pytest.raises(WarlexError, match=f"{name}: warlex did not write this"):
        compile_corpus([new], folder)
    assert tree(folder) == {name: b"mine"}


def test_the_output_can_be_the_working_folder_with_the_inputs_in_it(monkeypatch, new):
    monkeypatch.chdir(new.parent)
    for _ in range(2):
        assert not compile_corpus(["."], ".").refused
    assert {"new.txt", "corpus.sqlite"} <= set(os.listdir())  # noqa: PTH208


def test_an_output_that_is_a_link_stays_one(tmp_path, out, new):
    (tmp_path / "link").symlink_to(out)
    compile_corpus([new], tmp_path / "link")
    assert ((tmp_path / "link").is_symlink(), rules(out)) == (True, ["NEW WAYS"])


def test_the_output_is_untouched_when_nothing_is_usable(run, tmp_path, out):
    before = tree(out.parent)
    result = run("compile", write(tmp_path / "empty.txt", ""), "--out", out)
    assert (result.status, result.out, result.err) == (1, "", "warlex: empty.txt: the file is empty\n")
    assert tree(out.parent) == before


def test_a_kill_leaves_the_old_output_and_the_next_compile_clears_up(out, new):
    before = tree(out)
    with paused_compile(new, out) as process:
        process.kill()
    assert tree(out) == before
    assert len(list(out.parent.iterdir())) == 2
    compile_corpus([new], out)
    assert (rules(out), list(out.parent.iterdir())) == (["NEW WAYS"], [out])


def test_of_two_compiles_at_once_the_last_to_finish_stands_whole(tmp_path, out, old, new):
    with paused_compile(new, out) as first:
        compile_corpus([write_stratagem(old, "OTHER WAYS")], out)
        assert rules(out) == ["OTHER WAYS"]
        first.communicate("\n")
    compile_corpus([new], tmp_path / "fresh")
    assert (first.returncode, tree(out)) == (0, tree(tmp_path / "fresh"))


def test_a_full_disk_is_one_line_and_leaves_the_old_output(out, new):
    def allow_small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    before = tree(out.parent)
    command = [sys.executable, "-c", _MAIN, "compile", new, "--out", out]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=allow_small_files)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert "the output cannot be written" in line
    assert tree(out.parent) == before


def test_the_same_input_gives_the_same_bytes_from_any_place_order_and_hash_seed(tmp_path, old, new):
    write_export(tmp_path / "in" / "export", Datasheets_keywords=["7|Vehicle||false", "7|Smoke||false"])
    write_stratagem(tmp_path / "in" / "10e" / "again.txt", "OLD WAYS")
    shutil.copytree(tmp_path / "in", tmp_path / "copy")
    builds = {"1": [tmp_path / "in"], "2": sorted((tmp_path / "copy").rglob("*.*"), reverse=True)}
    for seed, paths in builds.items():
        command = [sys.executable, "-c", _MAIN, "compile", *paths, "--out", tmp_path / seed]
        subprocess.run(command, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": seed})
    assert tree(tmp_path / "1") == tree(tmp_path / "2")

import re
import sys
from importlib.metadata import version

import pytest

from tests.build.invented import STRATAGEM, write_export, write_stratagem
from tests.files import column, write
from warlex import compile_corpus


@pytest.fixture(autouse=True)
def _in_a_project(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def test_it_compiles_raw_into_output_and_sums_up(run, tmp_path):
    rusty = [f"7|{n}|1||Gun {n}|rusty|12|Ranged|1|3|4|0|1" for n in (1, 2)]
    write_export(tmp_path / "raw", Datasheets_wargear=rusty)
    result = run("compile")
    assert (result.status, result.err) == (0, "")
    assert "10e-2025-03-01  read 19 export tables: 1 datasheet\n" in result.out
    assert "2  unknown_weapon_ability\n" in result.out
    assert "Wrote output: corpus.sqlite" in result.out
    assert result.out.endswith("Powered by Wahapedia\n")
    assert (tmp_path / "output" / "reports" / "index.html").is_file()


@pytest.mark.parametrize(("ability", "status"), [("heavy", 0), ("rusty", 1)])
def test_strict_fails_on_a_warning_but_still_writes(run, tmp_path, ability, status):
    write_export(tmp_path / "raw", Datasheets_wargear=[f"7|1|1||Gun|{ability}|12|Ranged|1|3|4|0|1"])
    assert run("compile", "--strict").status == status
    assert column(tmp_path / "output", "SELECT weapon FROM v_weapons") == ["Gun"]


def test_no_text_leaves_the_sentences_out_of_every_file(run, tmp_path):
    write_stratagem(tmp_path / "raw" / "a.txt")
    assert run("compile", "--edition", "11e", "--no-text").status == 0
    written = [path.read_bytes() for path in (tmp_path / "output").rglob("*") if path.is_file()]
    assert any(b"HOLD FAST" in content for content in written)
    assert not any(b"has the Stealth ability" in content for content in written)


@pytest.mark.parametrize(
    "arguments", [["missing"], ["raw", "--edition", "9e"], ["raw", "--out", "raw/10e/a.txt"]]
)
def test_a_wrong_call_exits_with_2(run, tmp_path, arguments):
    write_stratagem(tmp_path / "raw" / "10e" / "a.txt")
    assert run("compile", *arguments).status == 2
    assert not (tmp_path / "output").exists()


def test_without_raw_it_compiles_the_sample_and_says_how_to_get_the_game(run, tmp_path):
    result = run("compile")
    assert (result.status, "invented sample" in result.out, "warlex fetch" in result.out) == (0, True, True)
    assert "Ember Guard" in column(tmp_path / "output", "SELECT name FROM v_datasheets")


def test_without_raw_the_sample_does_not_replace_a_corpus(run, tmp_path):
    compile_corpus(write_export(tmp_path / "tables"))
    result = run("compile")
    assert (result.status, "warlex fetch" in result.err) == (2, True)
    assert column(tmp_path / "output", "SELECT name FROM v_datasheets") == ["Siege Tank"]


@pytest.mark.parametrize(
    ("save", "note"),
    [
        (lambda text: text.encode("utf-16"), "a.txt: not UTF-8, and read as UTF-16"),
        (lambda text: text.encode("cp1252"), "a.txt: not UTF-8, and read as Windows-1252"),
        (lambda text: text.encode().decode("cp1252").encode(), "a.txt: garbled by a wrong encoding"),
    ],
)
def test_a_file_that_is_not_plain_utf8_is_named_and_strict_passes(run, tmp_path, save, note):
    text = "Orks\n" + STRATAGEM.format(name="WARDEN’S WATCH")
    write(tmp_path / "raw" / "a.txt", save(text))
    result = run("compile", "--edition", "10e", "--strict")
    assert (result.status, note in result.out) == (0, True)
    assert column(tmp_path / "output", "SELECT name FROM v_rules") == ["WARDEN’S WATCH"]


def test_a_mac_file_is_named_with_what_to_do(run, tmp_path):
    write(tmp_path / "raw" / "a.txt", STRATAGEM.format(name="WARDEN’S WATCH").encode("mac_roman"))
    result = run("compile", "--edition", "10e")
    assert re.search("a.txt: not UTF-8.*save as UTF-8", result.out)


def test_it_tells_its_version(run):
    assert run("--version").out == f"warlex {version('warlex')}\n"


def test_a_fault_in_the_parser_costs_only_that_rule(run, monkeypatch, tmp_path):
    write_stratagem(tmp_path / "raw" / "10e" / "a.txt")
    monkeypatch.setattr("warlex.rules.cache.in_stages", lambda *arguments, **options: 1 / 0)
    assert "1  parser_failed" in run("compile").out
    assert column(tmp_path / "output", "SELECT status FROM v_rules") == ["unparsed"]


def test_any_other_fault_is_one_line_and_writes_nothing(run, monkeypatch, tmp_path):
    write_stratagem(tmp_path / "raw" / "10e" / "a.txt")
    monkeypatch.setattr("warlex.build.pipeline.write_reports", lambda *arguments: 1 / 0)
    result = run("compile")
    [line] = result.err.splitlines()
    assert (result.status, [path.name for path in tmp_path.iterdir()]) == (1, ["raw"])
    assert "ZeroDivisionError" in line


def test_an_empty_folder_is_named(run, tmp_path):
    (tmp_path / "raw").mkdir()
    result = run("compile")
    assert (result.status, result.err) == (1, "warlex: raw: no files to compile\n")


def test_each_refused_file_has_its_line(run, tmp_path):
    result = run("compile", write(tmp_path / "b", b"\0"), write(tmp_path / "a", ""))
    assert [line.split(": ")[1] for line in result.err.splitlines()[:2]] == ["a", "b"]
    assert "nothing was compiled" in result.err


def test_a_terminal_gets_a_progress_bar(run, monkeypatch, tmp_path):
    write_stratagem(tmp_path / "raw" / "10e" / "a.txt")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "Writing the reports" in run("compile").err


def test_progress_only_grows(tmp_path):
    for folder in ("10e", "11e", "11e-2026-01-01"):
        write_stratagem(tmp_path / "raw" / folder / "a.txt")
    shares = []
    compile_corpus("raw", on_progress=lambda doing, share: shares.append(round(share, 6)))
    assert shares == sorted(shares)
    assert shares[0] == 0 < shares[-1] <= 1

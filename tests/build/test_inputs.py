import os
import zipfile

import pytest

from tests.build.invented import STRATAGEM, write_export, write_stratagem
from tests.files import column, query, tree, write
from warlex import compile_corpus
from warlex.build import NothingToCompile
from warlex.readers import limits


def snapshots(paths, out, **options):
    return [counts.id for counts in compile_corpus(paths, out, **options).snapshots]


def sources(out):
    return column(out, "SELECT DISTINCT path FROM v_provenance ORDER BY path")


def write_zip(path, members, compression=zipfile.ZIP_DEFLATED):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("folder", "edition", "expected"),
    [
        ("11e", "10e", "11e-undated"),
        ("10e-2025-01-02/11e new/saved", None, "11e-2025-01-02"),
        ("10e-2025-01-02/café 2025-06-07", None, "10e-2025-06-07"),
        ("10e-2025-13-45", None, "10e-undated"),
        ("pages", "11e", "11e-undated"),
    ],
)
def test_the_nearest_folder_gives_edition_and_date(raw, out, folder, edition, expected):
    page = write_stratagem(raw / folder / "page.txt")
    assert snapshots([page], out, edition=edition) == [expected]


def test_a_file_tells_its_own_edition_but_its_folder_tells_its_date(raw, out):
    write_export(raw / "10e-2026-02-03", edition="11e")
    write_export(raw / "download", edition="10e", date="2025-03-01")
    assert snapshots([raw], out, edition="11e") == ["10e-2025-03-01", "11e-2026-02-03"]


def test_a_file_of_no_edition_is_refused_with_the_remedy(raw, out):
    with pytest.raises(NothingToCompile, match=r"page\.txt: .*--edition"):
        compile_corpus([write_stratagem(raw / "page.txt")], out)


def test_files_of_one_edition_and_date_merge_from_any_folders(raw, out):
    write_export(raw / "download", date="2025-03-01")
    write_stratagem(raw / "10e-2024-01-01" / "a.txt", "OLD WAYS")
    write_stratagem(raw / "10e-2025-03-01" / "b.txt")
    assert snapshots([raw], out) == ["10e-2024-01-01", "10e-2025-03-01"]
    assert query(out, "SELECT snapshot, name FROM v_datasheets") == [("10e-2025-03-01", "Siege Tank")]
    assert column(out, "SELECT name FROM v_rules WHERE snapshot = '10e-2025-03-01'") == ["HOLD FAST"]


def test_formats_are_told_by_content(raw, out):
    write_stratagem(raw / "10e" / "Stratagems.csv")
    assert compile_corpus([raw], out).snapshots[0].files == {"text": 1}


def test_what_is_not_input_is_passed_over(raw, out):
    write_stratagem(raw / "10e" / "page.html")
    for litter in (".hidden", ".git/config", "page_files/script.js", "Thumbs.db", "README.md"):
        write(raw / "10e" / litter, "litter")
    (raw / "10e" / "again").symlink_to(raw)
    compile_corpus([raw], raw / "older output")
    assert not compile_corpus([raw, raw / "10e"], out).refused
    assert sources(out) == ["10e/page.html"]


def test_the_sample_is_compiled_only_when_raw_holds_nothing_else(raw, out):
    write_stratagem(raw / "sample" / "10e" / "invented.txt")
    write(raw / "README.md", "Put pages here.")
    assert "make fetch" in str(compile_corpus([raw], out))
    write_stratagem(raw / "10e" / "mine.txt")
    assert "sample" not in str(compile_corpus([raw], out)).replace(str(out), "")
    assert sources(out) == ["10e/mine.txt"]


def test_a_zip_is_read_like_a_folder(tmp_path, raw, out):
    members = {f"tables/{name}": data for name, data in tree(write_export(tmp_path / "tables")).items()}
    write_zip(raw / "10e-2026-02-03.zip", members | {"__MACOSX/._x": "x", "tables/": ""})
    summary = compile_corpus([raw], out)
    assert (summary.snapshots[0].id, summary.refused) == ("10e-2026-02-03", [])
    assert sources(out) == ["10e-2026-02-03.zip/tables/Datasheets.csv"]


def test_nothing_in_a_zip_is_written_anywhere(tmp_path, raw, out):
    page = STRATAGEM.format(name="HOLD FAST")
    write_zip(raw / "10e.zip", {"../../escaped.txt": page, str(tmp_path / "absolute.txt"): page})
    compile_corpus([raw], out)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "raw"]
    assert os.listdir(raw) == ["10e.zip"]  # noqa: PTH208


_BAD_FILES = {
    "empty": (lambda path: write(path, " \n"), "empty"),
    "binary": (lambda path: write(path, bytes(range(256))), "binary"),
    "prose": (lambda path: write(path, "Eggs, flour and milk.\n"), "not a"),
    "pipe": (os.mkfifo, "not an ordinary file"),
    "broken link": (lambda path: path.symlink_to("nowhere"), "not an ordinary file"),
    "cut zip": (lambda path: write(path, write_zip(path, {"a": "b" * 99}).read_bytes()[:50]), "damaged"),
    "empty zip": (lambda path: write_zip(path, {}), "empty"),
    "zip of zeros": (lambda path: write_zip(path, {"a": bytes(4 * limits.MEGABYTE)}), "expands"),
    "zip in a zip": (lambda path: write_zip(path, {"a": write_zip(path, {"b": "c"}).read_bytes()}), "inside"),
    "workbook": (lambda path: write_zip(path, {"[Content_Types].xml": "<a/>"}), "CSV"),
    "deep folder": (lambda path: path.joinpath(*"d" * limits.DEEPEST_FOLDER).mkdir(parents=True), "nested"),
    "huge": (lambda path: os.truncate(write(path, "a"), limits.LARGEST_FILE + 1), "larger than"),
}


@pytest.mark.parametrize(("make", "cause"), _BAD_FILES.values(), ids=_BAD_FILES)
def test_a_bad_file_is_refused_in_one_line_and_the_rest_compiled(run, raw, out, make, cause):
    write_stratagem(raw / "10e" / "good.txt")
    make(raw / "10e" / "bad")
    result = run("compile", raw, "--out", out)
    [line] = result.err.splitlines()
    assert result.status == 1
    assert line.startswith("warlex: 10e/bad")
    assert cause in line
    assert sources(out) == ["10e/good.txt"]
    assert len(query(out, "SELECT * FROM v_diagnostics WHERE severity = 'error'")) == 1


@pytest.mark.parametrize(
    ("limit", "cause"), [("LARGEST_ZIP", "unpacks to"), ("MOST_FILES_IN_A_ZIP", "holds more")]
)
def test_a_zip_over_a_limit_is_refused(monkeypatch, raw, out, limit, cause):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(NothingToCompile, match=cause):
        compile_corpus([write_zip(raw / "a.zip", {"a": "aa", "b": "bb"})], out)


def test_a_fault_in_a_reader_costs_only_that_file(monkeypatch, raw, out):
    write_stratagem(raw / "page.txt")
    write_export(raw)
    monkeypatch.setattr("warlex.readers.pages.read", lambda file: 1 / 0)
    summary = compile_corpus([raw], out)
    assert [error.path for error in summary.refused] == ["page.txt"]
    assert summary.snapshots[0].datasheets == 1


def test_a_file_name_stays_one_line_of_text(raw, out):
    write_stratagem(raw / "10e" / os.fsdecode(b"a\xff\n\x1b.txt"))
    compile_corpus([raw], out)
    assert sources(out) == [r"10e/a\udcff\n\x1b.txt"]


def test_a_dated_folder_far_above_the_inputs_gives_no_date(tmp_path, out):
    raw = tmp_path / "backup-2025-01-05" / "project" / "raw"
    write_export(raw / "old", date="2024-06-01")
    write_export(raw / "new", date="2025-03-01")
    summary = compile_corpus([raw], out)
    assert [snapshot.id for snapshot in summary.snapshots] == ["10e-2024-06-01", "10e-2025-03-01"]


@pytest.mark.parametrize(
    ("file", "named", "expected"),
    [
        ("10e-2025-01-05/pages/a.txt", "10e-2025-01-05/pages", "10e-2025-01-05"),
        ("saved-2025-01-05/a.txt", "saved-2025-01-05/a.txt", "10e-2025-01-05"),
        ("saved-2025-01-05/pages/a.txt", "saved-2025-01-05", "10e-2025-01-05"),
        ("saved-2025-01-05/pages/a.txt", "saved-2025-01-05/pages", "10e-undated"),
        ("saved-2025-01-05/pages/a.txt", "saved-2025-01-05/pages/a.txt", "10e-undated"),
    ],
)
def test_a_folder_above_dates_a_file_that_it_holds_or_if_named_like_a_snapshot(
    raw, out, file, named, expected
):
    write_stratagem(raw / file)
    assert compile_corpus([raw / named], out, edition="10e").snapshots[0].id == expected


@pytest.mark.parametrize(("date", "warnings"), [("2025-03-01", 0), ("2025-01-05", 1)])
def test_a_folder_that_contradicts_the_exports_date_is_a_warning(raw, out, date, warnings):
    write_export(raw / f"10e-{date}", date="2025-03-01")
    assert compile_corpus([raw], out).warnings["date_conflict"] == warnings

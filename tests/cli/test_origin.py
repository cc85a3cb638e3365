"""A corpus, and each answer from it, says whose data it is and how old."""

import json
from importlib.metadata import version

import pytest

from tests.build.invented import write_export
from tests.files import ROOT, column, write
from tests.readers.datacards.invented import FACTION
from warlex import compile_corpus, load_corpus

CARDS = "Data from game-datacards"


def write_cards(folder):
    return write(folder / "tide.json", json.dumps(FACTION | {"compatibleDataVersion": 950}))


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """An older snapshot from an export, and a newer one from JSON."""
    home = tmp_path_factory.mktemp("both")
    write_cards(home / "raw" / "cards")
    write_export(
        home / "raw" / "tables",
        Datasheets_models=['7|1|Siege Tank|6"|4|3+|-||2|6+|1||'],
        Datasheets_wargear=["7|1|1||Gun||12|Ranged|1|3|4|0|1"],
        Datasheets_abilities=["7|1|||Dig In|This model has the Stealth ability.|Datasheet|"],
    )
    return compile_corpus(home / "raw", home / "output").out


def test_the_manifest_has_the_versions_and_every_source(both):
    manifest = json.loads((both / "manifest.json").read_bytes())
    assert manifest["warlex_version"] == version("warlex")
    assert [snapshot["data_version"] for snapshot in manifest["snapshots"]] == [None, 950]
    assert manifest["credit"] == "Powered by Wahapedia, with data from game-datacards"
    assert column(both, "SELECT credit FROM corpus") == [manifest["credit"]]
    with load_corpus(both) as corpus:
        assert (corpus.warlex_version, corpus.credit) == (version("warlex"), manifest["credit"])
        assert [(s.data_version, s.credit) for s in corpus.snapshots] == [
            (None, "Powered by Wahapedia"),
            (950, CARDS),
        ]


def test_a_corpus_of_the_first_release_has_no_versions():
    with load_corpus(ROOT / "tests" / "fixtures" / "format-1") as corpus:
        assert (corpus.warlex_version, corpus.snapshot().data_version) == (None, None)


def test_json_alone_is_never_credited_to_wahapedia(run, raw, out):
    summary = run("compile", write_cards(raw), "--out", out).out
    assert "data version 950" in summary
    commands = [
        ("show", "Reef Warden"),
        ("search", "arcs"),
        ("stratagems", "Reef Warden"),
        ("diff", "11e", "11e"),
    ]
    pages = [*out.glob("reports/*.html"), *out.glob("json/*/*.json"), out / "manifest.json"]
    for text in (
        summary,
        *(run(*c, "--corpus", out).out for c in commands),
        *(p.read_text("utf-8") for p in pages),
    ):
        assert (CARDS in " ".join(text.split()), "Wahapedia" in text) == (True, False)


@pytest.mark.parametrize(
    "command",
    [
        ["show", "Siege Tank"],
        ["search", "Dig In"],
        ["stratagems", "Siege Tank"],
        ["attack", "Siege Tank", "--weapon", "Gun", "--target", "Siege Tank", "--json"],
    ],
    ids=lambda command: command[0],
)
def test_an_answer_from_an_older_snapshot_says_so(run, both, command):
    result = run(*command, "--corpus", both)
    assert result.status == 0
    assert (
        result.err
        == "warlex: 11e-2031-03-04, the newest snapshot, has no match; this answer is from 10e-2025-03-01\n"
    )
    assert run(*command, "--corpus", both, "--snapshot", "10e").err == ""


def test_an_answer_from_the_newest_has_no_note(run, both):
    assert run("show", "Reef Warden", "--corpus", both).err == ""


def test_a_corpus_records_its_meaning_version_and_one_without_is_version_1(sample_corpus):
    assert json.loads((sample_corpus / "manifest.json").read_bytes())["meaning_version"] == 2
    with load_corpus(sample_corpus) as new, load_corpus(ROOT / "tests" / "fixtures" / "format-1") as old:
        assert (new.meaning_version, old.meaning_version) == (2, 1)

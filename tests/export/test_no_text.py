import re
import shutil

import pytest

import warlex
from tests.files import SAMPLE
from tests.store import invented
from warlex import export
from warlex.store import load_corpus

# A few words from a text, a reason, a message, an example, a note and each kind of flavour text.
PROSE = ["sings", "Fight phase.", "marsh lights", "eels climb", "stays put", "sung", "tune", "tide", "ground"]


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    return invented.write_corpus(folder, export.without_text(invented.snapshot()), has_text=False)


def test_no_sentence_is_left_in_any_file(bare, tmp_path):
    whole, left = all_bytes(invented.write_corpus(tmp_path, invented.snapshot())), all_bytes(bare)
    assert [words for words in PROSE if words.encode() in whole] == PROSE
    assert [words for words in PROSE if words.encode() in left] == []


def test_stats_meanings_and_provenance_stay(bare):
    whole = invented.snapshot()
    with load_corpus(bare) as corpus:
        assert not corpus.has_text
        assert corpus.query("SELECT DISTINCT text FROM v_rules") == [(None,)]
        record = corpus.snapshot().record
    assert record.datasheets[0] == whole.datasheets[0].model_copy(update={"flavour": None})
    assert record.parameters == whole.parameters
    kept = {"status", "meaning", "block_meanings", "ir", "provenance"}
    assert record.rules[1].wordings[0].model_dump(include=kept) == whole.rules[1].wordings[0].model_dump(
        include=kept
    )


def test_a_diagnostic_keeps_its_code_and_place():
    [left] = export.without_messages([invented.REFUSAL])
    assert (left.code, left.path, left.message) == ("refused", "notes.txt", "left out with the text")


def test_no_sentence_of_the_sample_is_left_by_the_build(sample_corpus, tmp_path):
    warlex.compile_corpus([SAMPLE], tmp_path / "output", text=False)
    with load_corpus(sample_corpus) as corpus:
        texts = [
            wording.text for each in corpus.snapshots for rule in each.rules for wording in rule.wordings
        ]
    # The reports are left out: their English for the IR can happen to be the source's.
    output = tmp_path / "output"
    shutil.rmtree(output / "reports")
    whole, left = all_bytes(sample_corpus), all_bytes(output)
    runs = {run.encode() for text in texts for run in re.findall(r"(?:[a-z]+ ){5}[a-z]+", text)}
    assert runs
    assert all(run in whole for run in runs)
    assert [run for run in runs if run in left] == []

"""Each format, saved as people save it, compiles to the corpus of the clean files."""

import re

import pytest

from tests.acceptance.inputs import INPUTS, write_all
from tests.readers.saving import ANY_TEXT
from warlex import compile_corpus, load_corpus


def windows_1252(text):
    """What the encoding lacks is escaped where the format has escapes, and is otherwise lost."""
    escape = "xmlcharrefreplace" if "</" in text or "|\n0" in text else "replace"
    return text.encode("cp1252", "backslashreplace" if text.startswith("{") else escape)


WAYS = ANY_TEXT | {
    "no-break spaces": lambda text: re.sub(r"(?<=[a-z,]) (?=[a-z]+[ .])", "\u00a0", text),
    "Windows-1252": windows_1252,
}


def without_provenance(value):
    if isinstance(value, dict):
        return {key: without_provenance(held) for key, held in value.items() if key != "provenance"}
    return list(map(without_provenance, value)) if isinstance(value, list) else value


def corpus_of(folder):
    summary = compile_corpus([folder], folder.parent / "output")
    with load_corpus(summary.out) as corpus:
        records = [
            s.record.model_dump(mode="json", exclude={"sources", "diagnostics"}) for s in corpus.snapshots
        ]
    return without_provenance(records), summary.refused, summary.warnings


@pytest.fixture(scope="module", params=INPUTS)
def clean(request, tmp_path_factory):
    files = INPUTS[request.param]
    return files, corpus_of(write_all(tmp_path_factory.mktemp("clean") / "raw", files))


@pytest.mark.parametrize("way", WAYS)
def test_saved_files_give_the_same_corpus(clean, tmp_path, way):
    files, expected = clean
    saved = {name: WAYS[way](text) for name, text in files.items()}
    assert corpus_of(write_all(tmp_path / "mes règles (1)" / "raw", saved)) == expected

import csv
from importlib.resources import files

import pytest

from warlex.parser.corrections import correct
from warlex.parser.words import split_words, word_texts
from warlex.rules import parse_rule

TABLE = files("warlex.parser").joinpath("corrections.tsv").read_text(encoding="utf-8").splitlines()
ROWS = list(csv.DictReader(TABLE, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["written"])
def test_each_row_mends_its_words_and_gives_a_reason(row):
    words, (used,) = correct(split_words(row["written"]))
    assert tuple(word.text for word in words) == word_texts(row["meant"])
    assert used.reason == row["reason"] != ""


def test_a_use_is_a_diagnostic_and_the_text_stays_as_written():
    text = "In your Charge phase, unit the end of the turn, this model has Stealth."
    mended, clean = parse_rule(text), parse_rule(text.replace("unit the", "until the"))
    assert (mended.status, mended.meaning, mended.text) == ("compiled", clean.meaning, text)
    (diagnostic,) = mended.diagnostics
    assert (diagnostic.code, "‘unit the end’" in diagnostic.message) == ("typo_corrected", True)
    assert clean.diagnostics == ()


def test_mended_words_point_at_the_error():
    words, _ = correct(split_words("it has moret han 3"))
    assert [(word.text, word.start, word.end) for word in words[2:4]] == [("more", 7, 16), ("than", 7, 16)]


def test_any_number_of_brackets_is_matched_in_one_pass():
    words, _ = correct(split_words("[a] ([b] c] " * 30_000))
    assert "".join(word.text for word in words) == "[a]([b]c)" * 30_000

"""Corpora of two meaning versions differ only where their sources do."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.diff.invented import datasheet, price, rule, snapshot
from tests.diff.test_editions import RULEBOOK, core, stating
from warlex import diff_snapshots, load_corpus
from warlex.export.no_text import without_text
from warlex.report.diff_html import diff_html

SHEET = datasheet()
TEXT = "Once per battle, this unit has the Stealth ability."


def across_versions(old, new, *, same_files=False):
    if not same_files:
        other = old.sources[0].model_copy(update={"path": "more.csv", "sha256": "cd" * 32})
        old = old.model_copy(update={"sources": (*old.sources, other)})
    sides = (SimpleNamespace(record=side, meaning_version=at) for at, side in enumerate((old, new), 1))
    return diff_snapshots(*sides)


def steady(text, read_as=None, title=None):
    """A snapshot whose one rule has the words `text`, and the IR of `read_as`."""
    read = rule("Steady", read_as or text, SHEET, title=title)
    wording = read.wordings[0].model_copy(update={"text": text})
    return snapshot(SHEET, read.model_copy(update={"wordings": (wording,)}))


def test_a_snapshot_has_the_meaning_version_of_its_corpus():
    with load_corpus(Path(__file__).parents[1] / "fixtures" / "format-1") as released:
        assert released.snapshot("10e").meaning_version == 1


@pytest.mark.parametrize("prepare", [lambda side: side, without_text])
def test_another_reading_of_the_same_words_is_no_change(prepare):
    old, new = steady(TEXT, TEXT.replace("battle", "turn")), steady(TEXT)
    assert across_versions(prepare(old), prepare(new)).changes == ()


def test_a_limit_that_only_one_version_read_from_the_name_is_no_change():
    text = "This unit has the Stealth ability."
    old, new = steady(text), steady(text, title="Steady (Once per battle)")
    assert (len(diff_snapshots(old, new).changes), across_versions(old, new).changes) == (1, ())


def test_other_words_are_quoted_and_their_meanings_are_not_compared():
    diff = across_versions(steady(TEXT), steady(TEXT.replace("battle", "turn")))
    (change,) = diff.changes
    assert (change.change, change.fields) == ("text_changed", ())
    assert all("different versions of warlex" in text for text in (change.summary, diff_html(diff)))


def test_equal_meanings_are_still_a_rewording():
    (change,) = across_versions(steady(TEXT), steady(TEXT.replace("the Stealth ability", "Stealth"))).changes
    assert change.change == "reworded"


def test_a_parameter_that_only_one_version_has_is_no_change():
    text = "Engines stay close to each other."
    old = snapshot(core("Coherency", text), holdings=RULEBOOK)
    new = snapshot(*stating("Coherency", text, coherency__neighbours=1), holdings=RULEBOOK)
    assert across_versions(without_text(old), without_text(new)).changes == ()


def test_a_rule_that_only_one_version_found_in_the_same_file_is_no_change():
    old, new = steady(TEXT), snapshot(SHEET)
    assert (len(diff_snapshots(old, new).changes), across_versions(old, new).changes) == (1, ())


def test_the_same_files_have_no_change_however_they_were_read():
    old, new = snapshot(SHEET), snapshot(datasheet(prices=(price(95),)))
    assert (len(across_versions(old, new).changes), across_versions(old, new, same_files=True).changes) == (
        1,
        (),
    )

"""Real lists, with the model-labelled facts of their SOURCES.tsv and illegal/cases.tsv."""

import csv
import re

import pytest

from warlex import load_army, load_corpus
from warlex.text.diagnostics import InputError


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.fixture(scope="module")
def corpus(game_corpus):
    with load_corpus(game_corpus) as corpus:
        yield corpus


@pytest.fixture(scope="module")
def lists(real_inputs):
    return [
        row | {"path": real_inputs / "lists" / row["file"]} for row in rows(real_inputs / "lists/SOURCES.tsv")
    ]


def is_read(row):
    return "German" not in row["note"] and (row["format"] != "other" or row["file"].endswith(".json"))


@pytest.fixture(scope="module")
def armies(lists, corpus):
    read = filter(is_read, lists)
    return [(row, load_army(row["path"], corpus, snapshot=row["price_snapshot"] or None)) for row in read]


def test_each_list_has_its_format_edition_and_units(armies):
    for row, army in armies:
        expected = row["format"].replace("other", "json"), row["edition"], int(row["units"])
        assert (army.format, army.snapshot.edition, len(army.units)) == expected, row["file"]
        assert [each for each in army.unchecked if each.kind == "line"] == [], row["file"]


def test_other_languages_and_formats_are_named(lists, corpus):
    for row in (row for row in lists if not is_read(row)):
        with pytest.raises(InputError, match=re.search("German|ListForge|Ironbuilt", row["note"])[0]):
            load_army(row["path"], corpus)


def test_prices_and_problems_are_those_of_the_list(armies):
    units = []
    for row, army in (pair for pair in armies if pair[0]["price_snapshot"]):
        assert [unit.name for unit in army.units if unit.points != unit.stated_points] == [], row["file"]
        assert ",".join(sorted(problem.kind for problem in army.problems)) == row["problems"], row["file"]
        units += army.units
    assert sum(unit.wargear_checked for unit in units) >= 0.95 * len(units) > 0


def test_a_list_made_with_newer_rules_is_not_called_illegal(armies):
    newer = [army for row, army in armies if row["edition"] == "11e" and not row["price_snapshot"]]
    newer = [army for army in newer if army.data_version or army.format == "wtc"]
    assert [army.problems for army in newer] == [()] * 4


def test_lost_indentation_changes_nothing(armies, corpus, tmp_path):
    for row, army in (pair for pair in armies if pair[0]["file"].endswith(".txt")):
        flat = re.sub(r"(?m)^\s*[•◦] ", "- ", row["path"].read_text(encoding="utf-8"))
        (tmp_path / "list.txt").write_text(re.sub(r"(?m)^ +", "", flat), encoding="utf-8")
        pasted = load_army(tmp_path / "list.txt", army.snapshot)
        for one, other in zip(army.units, pasted.units, strict=True):
            # New Recruit repeats the weapon that wargear brings, which only indentation tells from a second.
            if one.wargear_checked and (other.wargear_checked or army.format == "app"):
                assert (other.models, other.wargear, other.points) == (one.models, one.wargear, one.points), (
                    row["file"]
                )
        assert {each.kind for each in pasted.problems} <= {each.kind for each in army.problems}, row["file"]


def test_each_illegal_list_has_just_its_problem(real_inputs, corpus):
    folder = real_inputs / "lists" / "illegal"
    for row in rows(folder / "cases.tsv"):
        army = load_army(folder / row["file"], corpus, snapshot=row["snapshot"])
        assert [(each.kind, each.unit or "") for each in army.problems] == [(row["kind"], row["unit"])]
        assert army.snapshot.get(army.problems[0].rule_id)

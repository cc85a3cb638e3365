"""Pictures, missing tables, second downloads and spreadsheets' numbers."""

import re

import pytest

from tests.readers.export.invented import TENTH
from tests.readers.support import said, sheet, without_places
from warlex.readers import export
from warlex.readers.files import InputFile

PICTURE = '<img src="/img/Tides1.png">'


def read(tables):
    return export.read([InputFile(n if "." in n else f"{n}.csv", t.encode()) for n, t in tables.items()])


@pytest.mark.parametrize(
    ("text", "incomplete"),
    [
        (f"The range changes:<br>{PICTURE}<br>Then it ends.", True),
        (f"Roll one more {PICTURE} each turn.", True),
        (f"Ranges:<table><tr><td>First</td><td>Round</td><td>{PICTURE}</td></tr></table>", True),
        (f"{PICTURE}An emblem stands above this.", False),
        ('On a <img src="/img/d6.png"> it ends.', False),
        ('It ends. <img src="/img/expansions/Book_logo2.png">', False),
    ],
)
def test_a_picture_among_a_rules_words_is_missing_text(text, incomplete):
    [rule] = read({"Abilities": f"id|name|legend|faction_id|description|\n1|Tides||TW|{text}|\n"}).rules
    assert rule.incomplete == incomplete
    assert [found.code for found in rule.diagnostics] == ["missing_text"] * incomplete


@pytest.mark.parametrize("lost", ["Abilities", "Stratagems", "Enhancements", "Datasheets"])
def test_a_missing_table_is_one_warning(lost):
    def warnings(reading):
        return {(d.code, d.path, d.line) for d in reading.diagnostics if d.severity == "warning"}

    reading = read({name: text for name, text in TENTH.items() if name != lost})
    new = warnings(reading) - warnings(read(TENTH))
    assert [code for code, _, _ in new] == ["missing_table"]
    assert all(s.tally.read == s.tally.kept + s.tally.reported for s in reading.sources)


def test_only_a_tables_first_dangling_row_is_a_warning():
    more = "".join(f"{n}|1|1||Lost oar||Melee|Melee|1|4|3|0|1|\n" for n in (97, 98))
    reading = read(TENTH | {"Datasheets_wargear": TENTH["Datasheets_wargear"] + more})
    found = [d.severity for d in said(reading, "dangling_row") if "wargear" in d.path]
    assert found == ["warning", "info", "info"]


@pytest.mark.parametrize("name", ["Datasheets.csv.1", "Datasheets (1).csv", "Datasheets-2.csv"])
def test_of_two_downloads_the_later_is_read(name):
    reading = read(TENTH | {name: TENTH["Datasheets"].replace("Reef Warden", "Reef Marshal")})
    assert sheet(reading, "Reef Marshal")
    assert [found.path for found in said(reading, "duplicate_table")] == ["Datasheets.csv"]


@pytest.mark.parametrize("decimals", [".0", ",0", ".00"])
def test_whole_numbers_with_decimals_are_the_same_numbers(decimals):
    tables = {n: re.sub(r"(?m)(?<![^|\n])(-?\d+)(?=\|)", rf"\1{decimals}", t) for n, t in TENTH.items()}
    assert tables != TENTH
    assert without_places(read(tables)) == without_places(read(TENTH))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: f"sep=|\n{text}",
        lambda text: f"```csv\n{text}```\n",
        lambda text: text.replace("\nTW|", "\ntw|"),
    ],
    ids=["delimiter line", "code fence", "faction id in lower case"],
)
def test_a_table_as_people_save_it_reads_the_same(save):
    saved = TENTH | {"Stratagems": save(TENTH["Stratagems"])}
    assert without_places(read(saved)) == without_places(read(TENTH))


@pytest.mark.parametrize("date", ["4 Mar 2031 10:20", "04-Mar-31", "March 4, 2031", "47911", "47911.43"])
def test_a_spreadsheets_form_of_the_date_is_read(date):
    assert read({"Last_update": f"last_update|\n{date}|\n"}).date == "2031-03-04"


def test_a_designers_note_with_a_row_of_its_own_is_no_rule_that_has_lost_its_text():
    rows = "1|Tides||TW|It ends.|\n2|Designer’s Note||TW|<b>Designer’s Note:</b> <i>Tides are big.</i>|\n"
    [rule] = read({"Abilities": f"id|name|legend|faction_id|description|\n{rows}"}).rules
    assert (rule.name, rule.notes, rule.incomplete) == ("Tides", ("Tides are big.",), False)

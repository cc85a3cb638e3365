"""Names and rule text stay text, from the input file to every output."""

import html
import json

import pytest
from bs4 import BeautifulSoup

from tests.acceptance.inputs import write_all
from tests.files import column, tree
from tests.readers.datacards.invented import FACTION, WARDEN, named, profile
from warlex import compile_corpus

HOSTILE = '../Odd<img src=x onerror=a()></script>[b](x)|{{7*7}}"; DROP TABLE rules;--\x1b[2J\x9b\u202e NEAR(a'


def army(points):
    name = html.escape(HOSTILE, quote=False)
    sheet = WARDEN | named(
        name,
        points=[{"cost": str(points), "models": "1"}],
        rangedWeapons=[{"profiles": [profile(name, damage="1", keywords=[name])]}],
        abilities={"other": [named(name, f"This model {name} hums {points} times.")]},
    )
    stratagem = FACTION["stratagems"][0] | named(name, detachment=name, cost=points % 3, when=f"Any {name}.")
    faction = FACTION | {"name": name, "datasheets": [sheet], "stratagems": [stratagem]}
    return {"<i>\x1b[2J.json": json.dumps(faction)}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    home = tmp_path_factory.mktemp("hostile")
    for date, points in (("2031-01-01", 70), ("2031-02-02", 80)):
        write_all(home / "raw" / f"11e-{date}", army(points))
    return compile_corpus([home / "raw"], home / "output").out


def test_in_sql(corpus):
    assert column(corpus, "SELECT DISTINCT name FROM v_datasheets") == [HOSTILE]


def test_in_file_names(corpus):
    assert sorted(path.name for path in corpus.parent.iterdir()) == ["output", "raw"]
    assert set("".join(tree(corpus / "json"))) <= set("abcdefghijklmnopqrstuvwxyz0123456789-./")


@pytest.mark.parametrize("name", ["diff-*.html", "coverage.html"])
def test_in_html(corpus, name):
    [path] = (corpus / "reports").glob(name)
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "lxml")
    assert "<img src=x onerror=a()></script>[b](x)|{{7*7}}" in page.get_text()
    assert page.select("img, [onerror]") == []


def test_in_markdown(corpus):
    [path] = (corpus / "reports").glob("diff-*.md")
    report = path.read_text(encoding="utf-8")
    assert r"&lt;/script&gt;\[b\](x)\|" in report
    assert [mark for mark in ("<", "[b]", "\x1b") if mark in report] == []


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["show", HOSTILE], 0),
        (["show", HOSTILE, "--kind", "stratagem"], 0),
        (["show", "nobody", "--kind", "datasheet"], 2),
        (["search", HOSTILE], 0),
        (["coverage"], 0),
        (["diff", "11e-2031-01-01", "11e"], 0),
        (["diff", "11e-2031-01-01", "11e", "--faction", "nobody"], 2),
        (["stratagems", HOSTILE], 0),
        (["attack", HOSTILE, "--weapon", HOSTILE, "--target", HOSTILE], 0),
        (["attack", HOSTILE, "--weapon", "nothing", "--target", HOSTILE], 2),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else value,
)
def test_in_the_terminal(run, corpus, arguments, status):
    result = run(*arguments, "--corpus", corpus)
    printed = result.out + result.err
    assert (result.status, "</script>[b](x)" in printed) == (status, True)
    assert set(printed) & set("\x1b\x9b\u202e") == set()


def test_no_report_has_an_escape_or_a_change_of_direction(corpus):
    reports = [path for path in (corpus / "reports").rglob("*") if path.suffix in (".html", ".md", ".js")]
    assert any("DROP TABLE" in path.read_text(encoding="utf-8") for path in reports if path.suffix == ".html")
    assert [path.name for path in reports if {"\x1b", "\x9b", "\u202e"} & set(path.read_text("utf-8"))] == []

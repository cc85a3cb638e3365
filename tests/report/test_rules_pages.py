import gc
import json
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from lxml import html

from tests.diff.invented import FACTION, datasheet, detachment, rule, snapshot
from tests.report.invented_site import GOOD, HUMS, MARKUP, TABLE, UNIT, game, write_site
from warlex import load_corpus
from warlex.report.rules_pages.contents import Faction


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return write_site(tmp_path_factory.mktemp("site"))


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "lxml")


def texts(page, selector):
    return [" ".join(found.get_text().split()) for found in page.select(selector)]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def broken_links(reports):
    """Every link of every page and of the search index that leads to no file, or to no anchor in it."""

    @cache
    def page(path):
        tree = html.parse(path)
        return set(tree.xpath("//@id")), {*tree.xpath("//@href | //@src")} - {"data:,"}

    links = {(path, link) for path in reports.rglob("*.html") for link in page(path)[1]}
    for path in reports.glob("rules/*/search.js"):
        index = json.loads(path.read_text(encoding="utf-8").removeprefix("searchIndexes.push(")[:-3])
        links |= {(path, f"{file}#{entry[2]}") for file, _, entries in index["pages"] for entry in entries}
    assert links
    broken = []
    for path, link in links:
        address = urlsplit(link)
        target = (path.parent / unquote(address.path)).resolve() if address.path else path
        if not target.is_file() or (address.fragment and address.fragment not in page(target)[0]):
            broken.append((path.name, link))
    return broken


def test_no_link_is_broken(site, sample_corpus):
    assert broken_links(site) + broken_links(sample_corpus / "reports") == []


def test_no_link_of_the_game_is_broken(game_corpus):
    assert broken_links(game_corpus / "reports") == []


def test_every_wording_of_the_sample_is_on_one_page(sample_corpus):
    pages = (sample_corpus / "reports" / "rules" / "11e").glob("*.html")
    shown = [id for path in pages for id in texts(read(path), ".wording .trace p:first-child")]
    with load_corpus(sample_corpus) as corpus:
        stored = corpus.query("SELECT id FROM v_rules WHERE snapshot = '11e-undated'")
    assert sorted(shown) == sorted(id for (id,) in stored)


def test_only_each_editions_newest_has_pages(tmp_path):
    old, new = (
        snapshot(datasheet(name), date=date) for name, date in [("Old", "2030-01-01"), ("New", "2031-01-01")]
    )
    reports = write_site(tmp_path, old, new)
    assert [path.name for path in reports.glob("rules/*/unit-*")] == ["unit-iron-host-new.html"]
    assert broken_links(reports) == []


def test_a_datasheet_shows_its_values_and_says_what_is_unknown(site):
    page = read(site / UNIT)
    assert texts(page, ".model dd") == ['6"', "?", "3+", "2", "6+", "2"]
    assert texts(page, ".weapons tbody tr > *") == ["Kâra’s maul", "Melee", "2", "3+", "4", "0", "1"]
    assert texts(page, ".price b") == ["75 pts"]
    [bare] = site.glob("rules/11e/unit-scrap-horde-*")
    assert read(bare).get_text().count("No source gives") == 3


def test_a_datasheet_has_the_sections_of_a_card(site):
    assert texts(read(site / UNIT), ".panel h2") == ["Points", "Abilities", "Wargear abilities", "Leads"]


def test_a_detachment_says_if_the_sources_may_lack_some_of_it(site, tmp_path):
    partly = write_site(tmp_path, snapshot(detachment(), holdings=()))
    pages = (read(folder / "rules/10e/detachment-iron-host-anvil-cohort.html") for folder in (site, partly))
    assert ["only some" in page.get_text() for page in pages] == [False, True]


def test_a_rule_shows_its_text_status_and_source(site):
    card = read(site / UNIT).select_one("[id$=steady-hand]")
    assert texts(card, ".text, .badge, .source") == [GOOD, "compiled", "host.csv:2"]


def test_only_the_uncompiled_sentence_is_marked_and_its_reason_given(site):
    card = read(site / UNIT).select_one("[id$=old-tune]")
    with load_corpus(site.parent) as corpus:
        reason = corpus.snapshot().rule("Old Tune").sentences[0].reason
    assert texts(card, ".failed, .badge") == [HUMS, "partial"]
    assert reason in card.select_one(".reasons li").get_text()


def test_tables_and_lists_keep_their_offsets(site):
    card = read(site / "rules/11e/faction-iron-host.html").select_one(".army_rule")
    assert texts(card, "td, .item") == ["SIZE", "VERSES", "Incursion", "2", "Each verse is Stoked."]
    assert all(
        TABLE.startswith(piece.get_text(), int(piece["data-at"])) for piece in card.select("[data-at]")
    )


def test_a_second_wording_is_shown_with_its_own_status(tmp_path):
    sentries = datasheet()
    first, second = (rule("Vigil", text, sentries) for text in (GOOD, "It hums."))
    other = second.wordings[0].model_copy(update={"number": 2, "preferred": False})
    both = first.model_copy(update={"wordings": (*first.wordings, other)})
    page = read(write_site(tmp_path, snapshot(sentries, both)) / "rules/10e/unit-iron-host-sentries.html")
    assert texts(page, ".other .text, .badge") == ["compiled", "It hums.", "unparsed"]


def test_an_attachment_is_listed_on_both_datasheets_with_its_limits(site):
    assert texts(read(site / UNIT), ".links li") == ["Sentries (Anvil Cohort only)", "Lost"]
    sentries = read(site / "rules/11e/unit-iron-host-sentries.html")
    assert texts(sentries, ".links li") == ["Forge Warden (Anvil Cohort only)"]


def test_text_stays_text_on_every_page(site):
    pages = [read(path) for path in site.glob("rules/**/*.html")]
    assert [found for page in pages for found in page.select("img, [onerror]")] == []
    assert sum(MARKUP in page.get_text() for page in pages) == 6


def test_names_that_make_one_file_name_get_a_page_each(tmp_path):
    names = ["影", "光", "x" * 300, "x" * 301]
    sheets = [datasheet(name, weapons=()) for name in names]
    pages = write_site(tmp_path, snapshot(*sheets)).glob("rules/10e/unit-*")
    assert sorted(texts(read(path), "h1")[0] for path in pages) == sorted(names)


def test_without_text_a_rule_keeps_its_name_status_and_ir(tmp_path):
    reports = write_site(tmp_path, has_text=False)
    everything = b"".join(contents(reports).values())
    assert [words for words in (b"hums", b"Hit roll", b"forge sings", b"softly") if words in everything] == []
    card = read(reports / UNIT).select_one("[id$=steady-hand]")
    assert texts(card, "h3, .text, .badge") == ["Steady Hand", "", "compiled"]
    assert json.loads(card.script.string)["kind"] == "rule_ir"


def test_the_same_corpus_gives_the_same_bytes(site, tmp_path):
    assert contents(write_site(tmp_path)) == contents(site)


def test_a_snapshot_is_freed_without_the_cycle_collector(tmp_path):
    gc.collect()
    gc.disable()
    try:
        write_site(tmp_path, game("11e", 75))
        assert [held for held in gc.get_objects() if type(held) is Faction] == []
    finally:
        gc.enable()


def test_coverage_lists_each_factions_own_gaps(site):
    page = read(site / "coverage.html")
    assert HUMS in texts(page, f'[data-faction="{FACTION}"] .sentence')
    assert texts(page, '[data-faction="Core rules"] .sentence') == []

"""The rules pages and the coverage page in Chromium, opened from files."""

import re

import pytest
from playwright.sync_api import expect

from tests.diff.invented import FACTION
from tests.report.invented_site import MARKUP, UNIT, write_site

FACTION_PAGE = "rules/11e/faction-iron-host.html"
EVERY_TILE = ["Anvil Cohort", "Forge Warden", "Sentries", "Ash Guard", "Rust Guard"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return write_site(tmp_path_factory.mktemp("site"))


def results(page):
    return page.locator("#results li b")


def tiles(page):
    return page.locator(".tiles b:visible")


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def test_links_lead_from_the_index_to_a_unit_its_leader_and_its_army_rule(page):
    page.goto("index.html")
    for name in ("Browse and search the rules", FACTION, "Sentries", "Forge Warden", "Forge Song"):
        follow(page, name)
    expect(page.locator(".rule:target h3")).to_have_text("Forge Song")
    expect(page.locator(".rule:target h3")).to_be_in_viewport()
    follow(page, "warlex")
    expect(page.locator("h1")).to_have_text("Reports")


@pytest.mark.parametrize(
    ("start", "name", "shown"),
    [
        (UNIT, "Forge Warden", "75"),
        (UNIT.replace("11e", "10e"), "Forge Warden", "75"),
        ("rules/11e/detachment-iron-host-anvil-cohort.html", "Anvil Cohort", "the same"),
    ],
)
def test_a_page_links_to_its_changes_and_the_diff_links_back(page, start, name, shown):
    page.goto(start)
    follow(page, "Changes")
    place = page.locator(".unit:has(:target), li:has(:target)")
    expect(place).to_contain_text(shown)
    link = place.locator("h4 a, b a")
    expect(link).to_be_in_viewport()
    link.click()
    expect(page.locator("h1")).to_have_text(name)
    expect(page).to_have_url(re.compile("/rules/11e/"))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("forge", ["Forge Warden", "Forge Song"]),
        ("KARA'S MAUL", ["Kâra’s maul"]),
        ("warden steady", ["Steady Hand"]),
        ("stoked", ["Forge Song"]),
        ("battleline", ["Sentries"]),
        ("onerror", [MARKUP, "Old Tune"]),
        ("(", []),
    ],
)
def test_search_finds_units_weapons_rules_and_their_words(page, query, found):
    page.goto(UNIT)
    page.fill("[name=q]", query)
    expect(page.get_by_role("status")).to_contain_text("result" if found else "Nothing matches")
    expect(results(page)).to_have_text(found)


def test_a_search_survives_a_reload_and_coming_back(page):
    page.goto(FACTION_PAGE)
    page.locator("[name=q]").press_sequentially("maul")
    expect(page).to_have_url(re.compile(r"\?q=maul$"))
    page.reload()
    results(page).click()
    expect(page.locator("tr:target")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("[name=q]")).to_have_value("maul")
    expect(results(page)).to_have_text(["Kâra’s maul"])
    page.go_back()
    expect(page.locator("[name=q]")).to_have_value("")
    expect(tiles(page)).to_have_text(EVERY_TILE)


def test_a_search_widens_to_every_edition_and_enter_opens_the_best_result(page):
    page.goto(f"{UNIT}?q=hold+fast")
    follow(page, "Search every edition")
    expect(page.locator("#results li")).to_contain_text(["11th edition", "10th edition"])
    page.press("[name=q]", "Enter")
    expect(page.locator(".rule:target h3")).to_have_text("Hold Fast 1 CP")


def test_filters_are_kept_in_the_address(page):
    page.goto(FACTION_PAGE)
    page.select_option("[name=chapter]", "Ash Clan")
    page.select_option("[name=status]", "compiled")
    expect(page).to_have_url(re.compile(r"\?chapter=Ash\+Clan&status=compiled$"))
    page.reload()
    expect(tiles(page)).to_have_text(["Anvil Cohort", "Sentries", "Ash Guard"])
    follow(page, "Ash Guard")
    page.go_back()
    expect(tiles(page)).to_have_text(["Anvil Cohort", "Sentries", "Ash Guard"])
    page.go_back()
    expect(page.locator("[name=status]")).to_have_value("")
    expect(tiles(page)).to_have_text(EVERY_TILE[:-1])


def test_a_filter_that_does_not_exist_is_ignored(page):
    page.goto(f"{FACTION_PAGE}?chapter=Nobody")
    expect(tiles(page)).to_have_text(EVERY_TILE)


@pytest.mark.parametrize(
    ("name", "node", "words"),
    [("steady-hand", "state=melee", "melee"), ("old-tune", "role=this_model", "This model")],
)
def test_pointing_at_a_node_marks_its_words(page, name, node, words):
    page.goto(UNIT)
    card = page.locator(f"[id$={name}]")
    card.locator(".inside summary").click()
    line = card.locator(".node", has_text=node).last
    line.hover()
    expect(card.locator(".text mark")).to_have_text([words])
    page.locator("h1").hover()
    expect(card.locator("mark")).to_have_count(0)
    line.focus()
    expect(card.locator(".caption")).to_have_text(words)


def test_a_kind_of_node_that_is_new_is_drawn_too(page):
    page.goto(UNIT)
    card = page.locator("[id$=steady-hand]")
    new = '{"kind": "grid", "rows": [[{"kind": "cell", "span": [0, 4]}, 3]], "names": ["a", "b"]}'
    card.locator("script").evaluate("(script, ir) => { script.textContent = ir }", new)
    card.locator(".inside summary").click()
    expect(card.locator(".node")).to_have_text(["grid names=a, b", "rows: cell", "rows: value=3"])


def test_coverage_is_filtered_by_faction_and_links_to_the_rules(page):
    page.goto("coverage.html")
    page.select_option("[name=faction]", FACTION)
    page.reload()
    expect(page.locator("section:visible")).to_have_attribute("data-faction", FACTION)
    follow(page, "11th edition")
    expect(tiles(page)).to_have_text(["Forge Warden"])
    page.go_back()
    page.locator("section:visible a", has_text="old-tune").first.click()
    expect(page.locator(".rule:target h3")).to_have_text("Old Tune")
    page.go_back()
    page.go_back()
    expect(page.locator("[name=faction]")).to_have_value("")
    expect(page.locator("section:visible")).to_have_attribute("data-faction", "")


def test_nothing_is_wider_than_the_window_or_its_cell(page, site):
    overflowing = """() => [document.documentElement, ...document.querySelectorAll("th, td, dd, .share")]
        .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.textContent)"""
    for path in ["index.html", "coverage.html", "rules/index.html", *site.glob("rules/11e/*.html")]:
        page.goto((site / path).as_uri())
        page.evaluate("document.querySelectorAll('details').forEach((details) => { details.open = true })")
        assert page.evaluate(overflowing) == [], path

"""Terms in the rules pages, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.report.invented_site import UNIT, game_with_terms, write_site


@pytest.fixture(scope="module", params=[True, False], ids=["text", "no text"])
def site(tmp_path_factory, request):
    return write_site(tmp_path_factory.mktemp("site"), game_with_terms(), has_text=request.param)


def test_a_term_links_to_its_definition_which_links_to_its_users(page):
    page.goto(UNIT)
    page.get_by_role("link", name="Sooty").click()
    definition = page.locator("article:has(h3 :text('Forge Song')) .definition:target")
    expect(definition).to_contain_text("(state), defined above, is used by 1 other rule")
    expect(definition).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    definition.get_by_role("link", name="Keen Eye (Forge Warden)").click()
    expect(page.locator(".rule:target h3")).to_have_text("Keen Eye")


def test_the_search_box_finds_a_definition_before_the_rules_that_use_it(page):
    page.goto(UNIT)
    page.fill("input[name=q]", "ember")
    expect(page.locator("#results li").first).to_contain_text("resource in Forge Song")
    page.press("input[name=q]", "Enter")
    expect(page.locator(".definition:target")).to_contain_text("ember", ignore_case=True)


@pytest.mark.parametrize("site", [True], indirect=True)
def test_a_link_outlives_the_marking_of_its_words(page):
    page.goto(UNIT)
    page.locator(".inside summary").click()
    page.locator(".node", has_text="name=sooty").hover()
    expect(page.locator("a.term mark")).to_have_text("Sooty")
    expect(page.locator("a.term")).to_have_text(["Sooty", "Ember token"])

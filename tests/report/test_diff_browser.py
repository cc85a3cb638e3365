import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.diff.invented import datasheet, parameter, price, rule, snapshot, weapon
from warlex import diff_snapshots
from warlex.report.diff_html import diff_html

MARKUP = '<img src=x onerror="document.title=1"></script>'


def army(edition, step, motto):
    sentries, mob = (
        datasheet(prices=(price(90 + step),)),
        datasheet("Mob", "Orks", prices=(price(90 - step),)),
    )
    reach = rule("Reach", f'Models fight within {1 + step}".', kind="core_rule")
    return snapshot(
        sentries,
        mob,
        reach,
        parameter("engagement_range.horizontal", 1 + step, reach),
        rule("Kâra’s Vigil", f"The furnace hums for {3 + step} hours. {MARKUP}", sentries),
        rule(motto, "The horde never tires.", mob),
        datasheet("Hounds"),
        *([] if step else [datasheet("Old Guard", legends=True)]),
        *(
            datasheet(f"Zealot {n}", "Tyranids", prices=(price(90 + n),), weapons=(weapon(damage=1 + step),))
            for n in range(1, 41)
        ),
        edition=edition,
    )


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("install Chromium (Debian's chromium) to drive the HTML report")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "diff.html"
    path.write_text(
        diff_html(diff_snapshots(army("10e", 0, "Tireless"), army("11e", 5, "Unresting"))), "utf-8"
    )
    return path.as_uri()


@pytest.fixture(params=[1200, 320])
def page(browser, address, request):
    """The open report. Every test also holds that it logs no error and asks for no other file."""
    page = browser.new_page(offline=True, viewport={"width": request.param, "height": 700})
    faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    page.goto(address)
    yield page
    page.close()
    assert faults == []


def units(page):
    return page.locator(".unit:visible h4")


def test_it_opens_on_the_summary_with_rewordings_folded_away(page):
    expect(page.locator("h2")).to_contain_text(["Core mechanics", "By faction", "Largest points moves"])
    expect(page.locator(".moves li")).to_contain_text(["Sentries", "Mob"])
    expect(page.locator(".rewordings .change")).to_be_hidden()


def test_the_filters_narrow_the_changes(page):
    page.select_option("#faction", "Orks")
    expect(units(page)).to_have_text(["Mob"])
    page.select_option("#faction", "")
    page.select_option("#change", "text_changed")
    expect(page.locator(".change:visible .name")).to_have_text(["Kâra’s Vigil"])
    page.select_option("#kind", "datasheet")
    expect(page.locator("#nothing")).to_be_visible()
    page.select_option("#faction", "Orks")
    page.select_option("#change", "better")
    expect(units(page)).to_have_text(["Mob"])


def test_search_ignores_case_and_accents_and_finds_rewordings(page):
    page.fill("#search", "KARA'S furnace")
    expect(page.locator("#shown")).to_have_text("1 of 45")
    page.fill("#search", "tireless")
    expect(page.locator(".change:visible .name")).to_have_text(["Unresting"])


def test_an_anchor_unfolds_its_change(page, address):
    anchor = page.locator(".rewordings .change").get_attribute("id")
    page.goto("about:blank")
    page.goto(f"{address}#{anchor}")
    expect(page.locator(f"#{anchor}")).to_be_in_viewport()


def test_a_link_clears_the_filter_that_hides_its_change(page):
    page.select_option("#faction", "Orks")
    page.click(".moves a:text('Sentries')")
    expect(page.locator("#iron-host-sentries")).to_be_in_viewport()


def test_edited_words_are_marked_and_markup_stays_text(page):
    change = page.locator(".change[data-change=text_changed]")
    expect(change.locator("del, ins")).to_have_text(["3", "8"])
    expect(change).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_it_needs_no_sideways_scrolling(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("engagement 6”", ["Engagement range"]),
        ('"hums for 8"', ["Kâra’s Vigil"]),
        ("“furnace hums” kara", ["Kâra’s Vigil"]),
        ('"within 6"" reach', []),
        ('"fight within 6"" core', ["Engagement range"]),
        ('"hums furnace"', []),
    ],
)
def test_search_takes_phrases_and_inch_marks_and_finds_the_mechanics(page, query, names):
    page.fill("#search", query)
    expect(page.locator(".change:visible .name")).to_have_text(names)


def test_an_empty_search_says_why(page):
    for query, answer in (("hounds", "the same in these snapshots"), ("old guard", "does not list Legends")):
        page.fill("#search", query)
        expect(page.locator("#unlisted li:visible")).to_contain_text([answer])
    page.fill("#search", "huonds")
    expect(page.locator("#nothing")).to_contain_text("Check the spelling")
    page.fill("#search", "sentries")
    page.select_option("#faction", "Orks")
    expect(page.locator("#nothing")).to_contain_text("the other filters hide them")
    page.click("#reset")
    expect(page.locator("#shown")).to_have_text("45 of 45")


def test_filters_are_in_the_address_and_outlive_a_reload(page, address):
    page.select_option("#faction", "Orks")
    page.fill("#search", "mob points")
    expect(page).to_have_url(f"{address}?q=mob+points&faction=Orks")
    page.reload()
    expect(page.locator("#search")).to_have_value("mob points")
    expect(units(page)).to_have_text(["Mob"])


def test_back_undoes_a_filter_and_a_whole_search(page):
    page.select_option("#faction", "Tyranids")
    page.locator("#search").press_sequentially("zealot 40")
    expect(units(page)).to_have_text(["Zealot 40"])
    page.go_back()
    expect(page.locator("#search")).to_have_value("")
    expect(units(page)).to_have_count(40)
    page.go_back()
    expect(page.locator("#faction")).to_have_value("")
    expect(page.locator("#shown")).to_have_text("45 of 45")


def test_back_from_another_page_applies_the_filter_that_the_controls_show(page):
    page.select_option("#faction", "Orks")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#faction")).to_have_value("Orks")
    expect(units(page)).to_have_text(["Mob"])


def test_a_linked_change_and_its_units_name_show_below_the_filters_after_a_reload(page):
    page.select_option("#faction", "Tyranids")
    page.click("#tyranids-zealot-25 .name")
    page.reload()
    change, name = page.locator("#tyranids-zealot-25"), page.locator("h4:text-is('Zealot 25')")
    expect(change).to_be_in_viewport(ratio=1)
    bar = page.locator("#filters").bounding_box()
    assert min(change.bounding_box()["y"], name.bounding_box()["y"]) >= bar["y"] + bar["height"] - 1


@pytest.mark.parametrize(
    ("anchor", "shown"), [("new.tyranids.zealot-25", "Zealot 25"), ("old.iron-host.old-guard", "Old Guard")]
)
def test_another_page_can_link_to_any_unit(page, address, anchor, shown):
    page.goto("about:blank")
    page.goto(f"{address}#{anchor}")
    expect(page.get_by_text(shown, exact=True)).to_be_in_viewport()

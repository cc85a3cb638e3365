import contextlib
import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from tests.fuzzing import tries
from tests.readers.html.invented import (
    CORE_RULES,
    DATASHEET,
    FACTION,
    card,
    page,
    read,
    stratagem,
    weapon,
    weapons,
)
from tests.readers.support import without_places
from warlex.readers import html
from warlex.readers.files import InputFile
from warlex.text.diagnostics import InputError

PAGES = {"datasheet": DATASHEET, "faction": FACTION, "core rules": CORE_RULES}
each_page = pytest.mark.parametrize("text", PAGES.values(), ids=PAGES)


@pytest.mark.parametrize(
    ("data", "claimed"),
    [
        (DATASHEET.encode("utf-16"), True),
        (card().encode(), True),
        (b'id|description|\n1|<div class="str11Wrap">|', False),
        (b"Orks - Boyz", False),
        (b"\x00\x01", False),
    ],
    ids=["page", "piece", "table", "text", "binary"],
)
def test_claims(data, claimed):
    assert html.claims(InputFile("file", data)) is claimed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DATASHEET.replace("wh40k10ed", "aos4"), "Age of Sigmar"),
        (DATASHEET.replace("wh40k10ed", "wh40k9ed"), "9th edition"),
        (DATASHEET[:-300], "cut short"),
        (card()[:400], "cut short"),
        ("<html><title>403 Forbidden</title></html>", "titled “403 Forbidden”"),
        (page("<h2>Stratagems</h2>None.", heading="Mission Pack"), "not a Wahapedia datasheet"),
        (page("<div>" * 300 + card()), "nested"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_piece_of_a_page_gives_its_whole_rules_only():
    start, end = FACTION.index('<h2 class="outline_header">Last Wall'), FACTION.index("the gate.</div>")
    reading = read('<a href="/wh40k11ed/factions/space-marines/"></a>' + FACTION[start:end])
    assert [rule.kind for rule in reading.rules] == ["detachment_rule", "erratum", "enhancement"]
    assert [found.code for found in reading.diagnostics] == ["page_fragment", "left_out"]
    assert reading.holdings == ()


@pytest.mark.parametrize(
    "body",
    [card() + "<p>Stray words</p>", card(weapons(weapon("Stray words", numbers=("1", "2"))))],
    ids=["beside the card", "short weapon row"],
)
def test_unclaimed_text_is_reported(body):
    reading = read(page(body))
    (found,) = reading.diagnostics
    assert (found.code, found.severity) == ("unclaimed_text", "warning")
    assert "Stray words" in found.message
    assert "Stray words" in page(body).split("\n")[found.line - 1]
    assert reading.sources[0].tally.reported == 1


@each_page
def test_a_page_saved_by_a_browser_reads_the_same(text):
    saved = str(BeautifulSoup(text, "lxml")).replace('"/wh40k', '"https://wahapedia.ru/wh40k')
    saved = saved.replace("<html>", "<!-- saved from url=(0021)https://wahapedia.ru/ -->\n<html>")
    reading = html.read(InputFile("page.html", saved.replace("\n", "\r\n").encode("utf-8-sig")))
    assert without_places(reading) == without_places(read(text))


@each_page
def test_places_lead_back(text):
    reading, soup = read(text), BeautifulSoup(text, "lxml")
    parts = [part for found in reading.datasheets for part in (found, *found.weapons, *found.rules)]
    for record in (*parts, *reading.rules):
        place = record.place
        (element,) = soup.select(place.locator)
        lines = " ".join(text.split("\n")[place.first_line - 1 : place.last_line])
        assert (record.name or "Q:") in element.parent.get_text()
        assert re.findall(r"\w+", getattr(record, "text", record.name))[-1] in lines


def test_a_repeated_tooltip_has_its_place_on_each_page():
    first, second = stratagem("BAR IT", "Core Stratagem"), stratagem("SEAL IT", "Core Stratagem")
    for tooltips in (
        {"1": first, "2": second},
        {"7": '<span class="contents">\n</span>', "8": second, "9": first},
    ):
        text = page(card(), tooltips=tooltips)
        rules = read(text).rules
        assert len(rules) == 2
        for rule in rules:
            (element,) = BeautifulSoup(text, "lxml").select(rule.place.locator)
            assert element.div.string == rule.name
            assert rule.name in text.split("\n")[rule.place.first_line - 1]


@tries(150)
@given(st.sampled_from(sorted(PAGES)), st.randoms(use_true_random=False), st.text(max_size=8))
def test_any_damage_gives_a_reading_or_a_refusal(name, random, noise):
    pieces = re.split("(<[^>]*>)", PAGES[name])
    for _ in range(random.randint(1, 8)):
        start = random.randrange(len(pieces))
        pieces[start : start + random.randint(0, 6)] = random.choice([[], [noise], random.sample(pieces, 2)])
    with contextlib.suppress(InputError):
        tally = read("".join(pieces)).sources[0].tally
        assert tally.read == tally.kept + tally.boilerplate + tally.reported


def test_real_pages_leave_no_text_unclaimed(real_inputs):
    newest = (real_inputs / "html" / "10e-2026-05-22").glob("[nt]*.html")
    for path in [*newest, *real_inputs.glob("excerpts/11e-html/*"), *real_inputs.glob("game/*/*.html")]:
        reading = html.read(InputFile(path.name, path.read_bytes()))
        assert reading.rules
        assert [found for found in reading.diagnostics if found.severity != "info"] == []

import pytest

from tests.readers.html.invented import card, page, read, section
from warlex import compile_corpus, load_corpus, parse_rule

RULE = 'While a friendly Moat Diver unit is within 6" of this model, that unit has Stealth.'


def listing_page(style="cnClr"):
    links = "".join(
        f'<a href="/wh40k10ed/factions/space-marines/{address}" class="{style}">{name}</a>'
        for address, name in [
            ("Moat-Divers", "Moat Divers"),
            ("Gate-Wardens", "Gate Wardens"),
            ("Tor-s-Hounds", "Tor&#8217;s Hounds"),
            ("Moat-Divers", "Moat Divers"),
            ("datasheets.html", "Datasheets collated"),
            ("#Army-Rules", "Army Rules"),
        ]
    )
    return page(card(section("ABILITIES", f"<b>Lookout:</b> {RULE}")), tooltips={"ArmyList": links})


@pytest.mark.parametrize("style", ["cnClr", "contentColor"])
def test_a_page_lists_the_datasheets_of_its_faction(style):
    (listing,) = read(listing_page(style)).listings
    assert listing.faction == "Space Marines"
    assert listing.names == ("Gate Wardens", "Moat Divers", "Tor’s Hounds")


def test_a_rule_can_name_a_unit_that_is_only_listed(tmp_path):
    (tmp_path / "wardens.html").write_text(listing_page(), encoding="utf-8")
    compile_corpus(tmp_path / "wardens.html", tmp_path / "output")
    with load_corpus(tmp_path / "output") as corpus:
        snapshot = corpus.snapshot("10e")
        rule = snapshot.rule("Lookout")
        assert [listing.names for listing in snapshot.record.listings] == [("Moat Divers", "Tor’s Hounds")]
        assert (rule.status, rule.text) == ("compiled", RULE.replace("Moat Diver", "MOAT DIVER"))
        assert parse_rule(RULE, context=snapshot).meaning == rule.meaning
    assert parse_rule(RULE).meaning is None

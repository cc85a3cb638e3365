from itertools import permutations

import pytest

from tests.link.invented import (
    FACTION,
    ids,
    keywords,
    link,
    link_sheet,
    messages,
    reading,
    rule,
    sheet,
    stratagem,
    weapon,
)


def marine(*chapter, **fields):
    faction_keywords = keywords("Adeptus Astartes", *chapter, is_faction=True)
    return sheet("Siege Tank", "Space Marines", keywords=faction_keywords, **fields)


def test_ids_are_made_of_mode_faction_owner_and_name():
    tank = sheet(weapons=[weapon("Arc gun", profile="low")], rules=[rule("Dig.", "Dig In (Aura)")])
    boarding = stratagem("Go.", faction=None, detachment=None, mode="boarding_actions")
    snapshot = link(reading("a.csv", tank, stratagem("Hold."), boarding, rule("Hide.", "Cover", "core_rule")))
    assert ids(snapshot.datasheets) == ["iron-host/siege-tank"]
    assert ids(snapshot.datasheets[0].weapons) == ["iron-host/siege-tank/ranged/arc-gun/low"]
    assert ids(snapshot.detachments) == ["iron-host/detachment/bulwark"]
    assert ids(snapshot.rules) == [
        "boarding-actions/core/stratagem/hold-fast",
        "core/rule/cover",
        "iron-host/detachment/bulwark/stratagem/hold-fast",
        "iron-host/siege-tank/ability/dig-in",
    ]


def test_a_chapters_version_has_its_own_id_whether_or_not_the_plain_one_is_there():
    both = link(reading("a.csv", marine(), marine("Black Templars")))
    alone = link(reading("a.html", marine("BLACK TEMPLARS")))
    assert ids(both.datasheets) == ["space-marines/black-templars/siege-tank", "space-marines/siege-tank"]
    assert ids(alone.datasheets) == ["space-marines/black-templars/siege-tank"]


def test_a_page_joins_its_own_chapters_version():
    snapshot = link(
        reading("a.csv", marine(), marine("Black Templars")), reading("b.txt", marine("Black Templars"))
    )
    assert [len(found.provenance) for found in snapshot.datasheets] == [2, 1]


def test_a_unit_keeps_its_id_when_it_retires_to_legends():
    assert ids(link_sheet(legends=True).datasheets) == ids(link_sheet(legends=False).datasheets)


def test_a_page_that_cannot_tell_joins_the_version_that_has_its_weapons():
    current, retired = sheet(legends=False, weapons=[weapon()]), sheet(legends=True, weapons=[weapon("Ram")])
    snapshot = link(reading("a.csv", current, retired), reading("b.txt", sheet(weapons=[weapon("Ram")])))
    assert {found.id: len(found.provenance) for found in snapshot.datasheets} == {
        "iron-host/siege-tank": 1,
        "iron-host/siege-tank-legends": 2,
    }


def test_what_still_collides_is_numbered_whatever_the_order_of_rows():
    twins = sheet(weapons=[weapon("Arc gun")]), sheet(weapons=[weapon("Ram")])
    for rows in permutations(twins):
        found = link(reading("a.csv", *rows)).datasheets
        assert [(s.id, s.weapons[0].name) for s in found] == [
            ("iron-host/siege-tank", "Arc gun"),
            ("iron-host/siege-tank~2", "Ram"),
        ]


def test_an_option_keeps_its_id_whatever_its_place_in_the_list():
    texts = ["This model can be equipped with 1 ram.", "This model can be equipped with 1 dozer blade."]
    for order in permutations(texts):
        snapshot = link_sheet(rules=[rule(text, None, "wargear_option") for text in order])
        assert [found.wordings[0].text for found in snapshot.rules] == list(order)
        assert {found.id for found in snapshot.rules} == {
            "iron-host/siege-tank/wargear-option/ram",
            "iron-host/siege-tank/wargear-option/dozer-blade",
        }


def test_two_abilities_of_one_name_in_one_source_stay_two():
    snapshot = link_sheet(rules=[rule("Dig."), rule("Burrow.")])
    assert ids(snapshot.rules) == [
        "iron-host/siege-tank/ability/dig-in~2",
        "iron-host/siege-tank/ability/dig-in",
    ]
    assert not messages(snapshot, "conflict")


def test_a_rule_of_no_known_detachment_joins_the_one_that_another_source_places():
    placed = rule("Add 1.", "Iron Halo", "enhancement", faction=FACTION, detachment="Bulwark")
    unplaced = rule("Add 1.", "Iron Halo", "enhancement", faction=FACTION)
    [found] = link(reading("a.html", placed), reading("b.txt", unplaced)).rules
    assert (found.owner, len(found.wordings[0].provenance)) == ("Bulwark", 2)


def test_a_rule_that_lost_its_name_joins_the_one_of_the_same_text():
    def enhancement(text, name=None):
        return rule(text, name, "enhancement", faction=FACTION, detachment="Bulwark")

    page = reading("a.txt", enhancement("The bearer has Stealth."), enhancement("Add 1 to its Move."))
    snapshot = link(page, reading("b.html", enhancement("The bearer has Stealth.", "Ash Cloak")))
    assert [(r.name, len(r.wordings[0].provenance)) for r in snapshot.rules] == [("Ash Cloak", 2), (None, 1)]


@pytest.mark.parametrize("name", ["???", "../../etc", "x" * 500, "Детонатор"])
def test_any_name_gives_a_tidy_id(name):
    [found] = link_sheet(name=name).datasheets
    assert found.name == name
    assert found.id.count("/") == 1
    assert 1 < len(found.id.split("/")[1]) <= 80

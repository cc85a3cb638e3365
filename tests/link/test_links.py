import pytest

from tests.link.invented import (
    FACTION,
    ids,
    keywords,
    link,
    link_sheet,
    messages,
    reading,
    reference,
    rule,
    sheet,
    stratagem,
    weapon,
)
from warlex.link.spelling import near_key, singular_key
from warlex.model.base import Holding
from warlex.model.scopes import Scopes


def option_links(item, *weapons, rules=()):
    option = rule(f"This model can be equipped with {item}.", None, "wargear_option")
    snapshot = link_sheet(weapons=weapons, rules=[option, *rules])
    found = [link.id and link.id.split("/", 2)[2] for link in snapshot.rules[0].wordings[0].items]
    return found, snapshot


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("Flak cannon", "flak cannons"),
        ("Axe", "axes"),
        ("Axe of Ash", "the axe of ash"),
        ("Lash", "lashes"),
        ("Battery", "batteries"),
        ("Combat knife", "combat knives"),
        ("Fist of iron", "fists of iron"),
        ("Cutlass", "cutlasses"),
        ("Twin-saw", "twin saws"),
    ],
)
def test_a_plural_is_the_same_name(one, many):
    assert singular_key(one) == singular_key(many)


@pytest.mark.parametrize(
    ("key", "known", "expected"),
    [
        ("lightingsaw", ["lightningsaw", "chainsaw"], "lightningsaw"),
        ("saw", ["paw"], None),
        ("arcgunmk2", ["arcgunmk3"], None),
        ("stormram", ["stormrams", "stormjam"], None),
    ],
)
def test_a_near_name_is_one_slip_from_one_name(key, known, expected):
    assert near_key(key, known) == expected


@pytest.mark.parametrize(
    ("item", "weapons", "expected"),
    [
        ("1 reed pistol", ["Long reed pistol"], ["ranged/long-reed-pistol"]),
        ("1 reed pistol", ["Long reed pistol", "Short reed pistol"], [None]),
        ("1 reed pistol", ["Reed cannon"], [None]),
        ("1 reed pistol and 1 long reed pistol", ["Long reed pistol"], [None, "ranged/long-reed-pistol"]),
    ],
)
def test_an_item_links_to_the_one_weapon_like_it_that_nothing_else_names(item, weapons, expected):
    assert sorted(option_links(item, *map(weapon, weapons))[0], key=bool) == expected


def test_a_misspelt_item_links_with_a_diagnostic():
    found, snapshot = option_links("1 lighting saw", weapon("Lightning saw"))
    [near] = [d for d in snapshot.diagnostics if d.code == "near_name"]
    assert (found, near.record_id) == (["ranged/lightning-saw"], snapshot.rules[0].id)


@pytest.mark.parametrize(
    ("item", "expected"), [("1 gas gun", "gasgun"), ("2 talons", "talons"), ("1 talon", "talon")]
)
def test_the_very_name_is_preferred_and_needs_no_diagnostic(item, expected):
    found, snapshot = option_links(item, weapon("Gasgun"), weapon("Talon"), weapon("Talons"))
    assert (found, messages(snapshot, "near_name")) == ([f"ranged/{expected}"], [])


def test_an_item_can_be_an_ability():
    assert option_links("1 war banner", rules=[rule("Wave it.", "War Banner")])[0] == ["ability/war-banner"]


def test_an_unknown_item_is_kept_by_name_and_reported():
    found, snapshot = option_links("1 war banner", weapon())
    assert (found, len(messages(snapshot, "unlinked_item"))) == ([None], 1)


def test_a_leader_list_links_to_datasheets_and_keeps_the_names_of_those_absent():
    chief = sheet("Chief", leads=[reference("SENTRIES"), reference("Hounds")])
    snapshot = link(reading("a.html", chief), reading("b.html", sheet("Sentries")))
    assert [(found.name, found.id) for found in snapshot.datasheets[0].leads] == [
        ("Hounds", None),
        ("Sentries", "iron-host/sentries"),
    ]
    assert len(messages(snapshot, "unlinked_name")) == 1


def test_a_leader_joins_its_own_chapters_version():
    def marine(name, *chapter, **fields):
        faction_keywords = keywords("Adeptus Astartes", *chapter, is_faction=True)
        return sheet(name, "Space Marines", keywords=faction_keywords, **fields)

    leaders = [marine("Chief", c, leads=[reference("Sentries")]) for c in ("Black Templars", "Salamanders")]
    snapshot = link(reading("a.json", *leaders, marine("Sentries"), marine("Sentries", "Black Templars")))
    assert [found.leads[0].id for found in snapshot.datasheets if found.leads] == [
        "space-marines/black-templars/sentries",
        "space-marines/sentries",
    ]


@pytest.mark.parametrize(("whole", "expected"), [(True, "iron-host/storm-guard"), (False, None)])
def test_a_near_unit_is_linked_only_where_the_faction_is_held_whole(whole, expected):
    sheets = sheet("Chief", leads=[reference("Storm Gaurd")]), sheet("Storm Guard")
    snapshot = link(reading("a.json", *sheets, holdings=[Holding(what="datasheet", faction=FACTION)] * whole))
    assert snapshot.datasheets[0].leads[0].id == expected


def test_stratagems_of_one_name_are_told_apart_by_id_detachment_and_mode():
    core = {"faction": None, "detachment": None}
    rules = [
        stratagem("A.", external_id="7"),
        stratagem("B.", detachment="Spearhead"),
        stratagem("C.", **core),
        stratagem("D.", mode="boarding_actions", **core),
    ]
    ways = [{"external_id": "7"}, {"detachment": "Spearhead"}, {}, {"mode": "boarding_actions"}]
    sheets = [sheet(f"Tank {n}", stratagems=[reference("Hold Fast", **way)]) for n, way in enumerate(ways)]
    snapshot = link(reading("a.csv", *sheets, *rules))
    texts = {found.id: found.wordings[0].text for found in snapshot.rules}
    assert [texts[found.stratagems[0].id] for found in snapshot.datasheets] == ["A.", "B.", "C.", "D."]


def test_an_id_of_one_source_means_nothing_in_another():
    tank = sheet(stratagems=[reference("Dig Deep", external_id="7")])
    snapshot = link(reading("a.csv", stratagem("A.", external_id="7")), reading("b.json", tank))
    assert ids(snapshot.datasheets[0].stratagems) == [None]


def test_a_rule_sees_its_datasheets_names_then_its_factions_then_the_rest():
    tank = sheet(weapons=[weapon()], rules=[rule("Dig.")])
    snapshot = link(reading("a.csv", tank, sheet("Sentries"), sheet("Raiders", "Ash Clans")))
    names = Scopes(snapshot.datasheets, snapshot.rules).rule(snapshot.rules[0])
    assert (names.units, names.weapons, names.abilities) == ({"Siege Tank"}, {"Flak cannon"}, {"Dig In"})
    assert names.parent.units == {"Siege Tank", "Sentries"}
    assert names.parent.parent.units == {"Siege Tank", "Sentries", "Raiders"}

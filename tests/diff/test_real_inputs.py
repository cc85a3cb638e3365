"""What the diff must say of real pages and of the whole game."""

import json

import pytest


def report(corpus, old, new):
    path = corpus / "reports" / f"diff-{old}-to-{new}.json"
    return json.loads(path.read_text(encoding="utf-8"))["changes"]


@pytest.fixture(scope="module")
def pages(pages_corpus):
    return report(pages_corpus, "10e-undated", "11e-undated")


@pytest.fixture(scope="module")
def two_years(game_corpus):
    return report(game_corpus, "10e-2024-06-23", "10e-2026-06-13")


@pytest.fixture(scope="module")
def editions(game_corpus):
    return report(game_corpus, "10e-2026-06-13", "11e-2026-07-23")


def find(changes, kind, name, faction=None):
    (found,) = (
        change
        for change in changes
        if (change["kind"], (change["name"] or "").lower(), change["faction"])
        == (kind, name.lower(), faction)
    )
    return found


def values(change):
    return {field["path"]: (field["old"], field["new"]) for field in change["fields"]}


def test_core_mechanics_lead_the_report_of_the_pages(pages):
    topics = list(dict.fromkeys(change["name"].partition(".")[0] for change in pages[:5]))
    assert topics == ["engagement_range", "hazardous", "cover", "lethal_hits"]


@pytest.mark.parametrize("name", ["Fire Overwatch", "Heroic Intervention"])
def test_a_changed_stratagem_says_how(pages, name):
    change = find(pages, "stratagem", name)
    assert change["change"] == "changed"
    assert any(field["path"].startswith("ir.when") for field in change["fields"])
    assert " -> " in change["summary"]


def test_a_renamed_and_a_reworded_stratagem(pages):
    explosives = find(pages, "stratagem", "Explosives")
    assert (explosives["old_name"].lower(), explosives["paired_by"]) == ("grenade", "erratum")
    assert find(pages, "stratagem", "Insane Bravery")["change"] == "reworded"


def test_pages_show_no_other_mode_and_no_lost_datasheet(pages):
    assert {change["mode"] for change in pages} == {"standard"}
    assert not [change for change in pages if change["kind"] == "datasheet"]


def test_points_stats_and_a_renamed_weapon(two_years):
    mortarion = values(find(two_years, "datasheet", "Mortarion", "Death Guard"))
    assert mortarion["points[1 model]"] == (325, 380)
    assert mortarion["weapons[Lantern].name"] == ("The Lantern", "Lantern")
    assert (mortarion["weapons[Lantern].range"], mortarion["weapons[Lantern].strength"]) == (
        (18, 24),
        (9, 10),
    )
    marines = values(find(two_years, "datasheet", "Plague Marines", "Death Guard"))
    assert marines["models[Plague Marines].toughness"] == (5, 6)


def test_renamed_owners_are_paired(two_years):
    zealots = find(two_years, "detachment", "Pactbound Zealots", "Chaos Space Marines")
    assert (zealots["old_name"], zealots["paired_by"]) == ("Slaves to Darkness", "contents")
    assert find(two_years, "datasheet", "Helbrute", "Death Guard")["old_name"] == "Death Guard Helbrute"
    assert find(two_years, "datasheet", "Chaos Rhino", "Death Guard")["old_name"] == "Death Guard Rhino"


def test_stratagems_that_swapped_ids_are_not_confused(two_years):
    swapped = [change for change in two_years if change["name"] in ("PROFANE ZEAL", "ETERNAL HATE")]
    assert not [change for change in swapped if change["old_name"] or not change["paired_by"]]


def test_the_new_edition(editions):
    assert values(find(editions, "datasheet", "Mortarion", "Death Guard"))["points[1 model]"] == (380, 390)
    deep_strike = find(editions, "parameter", "deep_strike.distance")
    assert deep_strike["summary"] == 'Deep Strike: more than 9" -> more than 8".'
    assert "cover" in find(editions, "parameter", "stealth.effect")["summary"]


def test_legends_and_allied_copies_are_not_removed(editions):
    sheets = [change for change in editions if change["kind"] == "datasheet"]
    assert 0 < sum(change["change"] in ("added", "removed") for change in sheets) < 30

"""What the diff must say of real pages and of the whole game."""

import json
import re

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


def test_no_summary_is_cut_empty_or_internal(editions, two_years):
    for change in (*editions, *two_years):
        own_words = re.sub("‘.*’", "", change["summary"])
        assert not re.search(r"…|text differs|\blabel\b|\d+ more|_", own_words)
        assert not re.search(r"#\d|\bUnit it\b|…’", change["summary"]) or "…" in change["new_text"]


@pytest.mark.parametrize(
    ("kind", "name", "faction", "facts"),
    [
        ("ability", "Death Approaches", "Death Guard", ['more than 9"', 'more than 8"']),
        ("datasheet", "Plagueburst Crawler", "Death Guard", ["210 -> 185", "2nd unit) stay 210"]),
        ("stratagem", "Baleful Halo", "Adeptus Mechanicus", ["of the turn", "of the phase"]),
        ("detachment_rule", "Worldblight", "Death Guard", ["secured"]),
        ("enhancement", "Rejuvenating Swarm", "Death Guard", ["moves from Flyblown Host", "10 -> 20"]),
        ("detachment", "Virulent Vectorium", "Death Guard", ["3 detachment points"]),
        ("parameter", "coherency.spread", None, ['9"']),
        ("parameter", "hazardous.mortal_wounds", None, ["MONSTER"]),
        ("parameter", "indirect_fire.fails_on", None, ["spotted"]),
        ("parameter", "save_order.direction", None, ["lowest"]),
        ("core_rule", "Hidden", None, ["only the new rulebook"]),
        ("core_rule", "Plunging Fire", None, ['6"', '3"']),
    ],
)
def test_what_a_summary_of_the_new_edition_must_say(editions, kind, name, faction, facts):
    assert [fact for fact in facts if fact not in find(editions, kind, name, faction)["summary"]] == []


def test_gaps_in_the_sources_are_not_lost(editions):
    names = ("Wyches", "Subductor Squad", "Tesseract Vault", "Pathfinder Team", "Ghazghkull Thraka")
    summaries = [change["summary"] for change in editions if change["name"] in names]
    assert not [summary for summary in summaries if re.search("invulnerable|loses the ranged", summary)]
    assert "only" not in find(editions, "enhancement", "Veil of Darkness", "Necrons")["summary"]
    assert not [change for change in editions if change["name"] in ("Nurgle", "Slaanesh", "Tzeentch")]


def test_two_years_of_shared_rules_and_blocks_that_did_not_compile(two_years):
    assert "Toughness" in find(two_years, "stratagem", "Tank Shock")["summary"]
    assert find(two_years, "army_rule", "Oath of Moment", "Space Marines")["shared_by"]
    assert find(two_years, "army_rule", "Nurgle’s Gift", "Death Guard")["shared_by"]

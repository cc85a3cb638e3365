"""The five real datasheet pages, as text, compiled from end to end."""

import json

import pytest

from tests.files import column, query
from warlex import load_corpus, parse_rule


@pytest.fixture(scope="module")
def tenth(pages_corpus):
    with load_corpus(pages_corpus) as corpus:
        return corpus.snapshot("10e").record


def named(snapshot, name):
    return [rule for rule in snapshot.rules if rule.name == name]


def codes(snapshot, record):
    return {found.code for found in snapshot.diagnostics if found.record_id == record.id}


def test_snapshots_weapons_and_points(pages_corpus):
    sql = """SELECT snapshot, name,
        (SELECT count(*) FROM v_weapons w WHERE w.datasheet_id = d.id),
        (SELECT group_concat(points) FROM v_points p WHERE p.datasheet_id = d.id)
        FROM v_datasheets d ORDER BY snapshot, name"""
    assert query(pages_corpus, sql) == [
        ("10e-undated", "Mortarion", 4, "300"),
        ("10e-undated", "Mutalith Vortex Beast", 5, "160"),
        ("10e-undated", "Plague Marines", 5, None),
        ("10e-undated", "Scourges", 11, "130,180"),
        ("11e-undated", "Death Guard Chaos Lord", 9, "65"),
    ]


def test_unbracketed_abilities_leave_the_weapons_name(pages_corpus):
    found = query(pages_corpus, "SELECT weapon, profile, abilities FROM v_weapons WHERE snapshot LIKE '11e%'")
    weapons = {(name, profile): json.loads(abilities) for name, profile, abilities in found}
    assert weapons["Plague bolt pistol", None] == ["lethal hits", "pistol"]
    assert weapons["Plasma pistol", "supercharge"] == ["hazardous", "pistol"]


def test_the_combat_patrol_is_inferred(tenth):
    [marines] = [sheet for sheet in tenth.datasheets if sheet.name == "Plague Marines"]
    assert (marines.faction, marines.mode) == ("Death Guard", "combat_patrol")
    assert "combat_patrol_inferred" in {found.code for found in tenth.diagnostics}


def test_what_pages_do_not_show_is_unknown_and_reported_once(tenth):
    assert all(sheet.models is None for sheet in tenth.datasheets)
    assert len([found for found in tenth.diagnostics if "stat line" in found.message]) == 1


def test_distinct_stratagems(pages_corpus, tenth):
    sql = (
        "SELECT count(DISTINCT id) FROM v_rules WHERE kind = 'stratagem' GROUP BY snapshot ORDER BY snapshot"
    )
    assert column(pages_corpus, sql) == [36, 13]
    assert {rule.mode for rule in named(tenth, "COMMAND RE-ROLL")} == {"standard", "boarding_actions"}
    assert len(named(tenth, "DISGUSTINGLY RESILIENT")) == 2
    assert column(pages_corpus, "SELECT kind FROM v_rules WHERE upper(name) = 'SNAP SHOOTING'") == [
        "core_rule"
    ]


def test_fire_overwatch_has_two_wordings_of_two_pages_each(tenth):
    [rule] = named(tenth, "FIRE OVERWATCH")
    assert [len({place.path for place in wording.provenance}) for wording in rule.wordings] == [2, 2]
    assert "conflict" in codes(tenth, rule)


def test_a_lost_keyword_is_put_back_and_casts_doubt_on_its_factions_rules(tenth):
    [frenzy] = named(tenth, "MALICIOUS FRENZY")
    assert "DRUKHARI or HARLEQUINS" in frenzy.wordings[0].text
    assert "keyword_restored" in codes(tenth, frenzy)
    for name in ("DANCE MACABRE", "SKYBORNE ANNIHILATION", "WRAITHLIKE RETREAT"):
        assert "keyword_loss_suspected" in codes(tenth, named(tenth, name)[0])


def test_a_misspelt_weapon_links_with_a_diagnostic(pages_corpus):
    with load_corpus(pages_corpus) as corpus:
        snapshot = corpus.snapshot("11e").record
    [rule] = [rule for rule in snapshot.rules if "twin lighting claws" in rule.wordings[0].text]
    assert "Twin lightning claws" in [link.name for link in rule.wordings[0].items if link.id]
    assert "near_name" in codes(snapshot, rule)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("engagement_range.horizontal", [1, 2]),
        ("hazardous.fails_on", [[1], [1, 2]]),
        ("lethal_hits.optional", [False, True]),
    ],
)
def test_edition_parameters_are_traced_to_their_lines(pages_corpus, name, values):
    sql = """SELECT value, min(first_line) FROM v_parameters p
        JOIN v_provenance f ON f.snapshot = p.snapshot AND f.record_id = p.rule_id
        WHERE name = ? GROUP BY p.snapshot ORDER BY p.snapshot"""
    found = query(pages_corpus, sql, name)
    assert [json.loads(str(value)) for value, _ in found] == values
    assert all(line > 0 for _, line in found)


def test_a_loaded_corpus_gives_a_rule_the_meaning_that_the_compile_did(pages_corpus, tenth):
    sheets = {sheet.id for sheet in tenth.datasheets}
    # A tag counts towards the meaning, and a stored name has lost its tags.
    rules = [rule for rule in tenth.rules if rule.owner_id in sheets and not rule.tags.flags]
    assert sum(rule.wordings[0].status == "compiled" for rule in rules) > 5
    with load_corpus(pages_corpus) as corpus:
        for rule in rules:
            stored, context = rule.wordings[0], corpus.snapshot("10e").get(rule.owner_id)
            again = parse_rule(stored.text, rule.kind, rule.name, context).compiled
            assert (again.text, again.meaning) == (stored.text, stored.meaning)

"""What the reader makes of five real pages: four of 10th edition and one of 11th."""

import pytest

from tests.files import query
from tests.readers.pages.support import codes, read
from tests.rules.game import snapshot_record
from warlex.model.ir import Action, Hole, When, walk
from warlex.modifiers.records import snapshot_modifiers


@pytest.fixture(scope="module")
def readings(real_inputs):
    found = [read(path.read_bytes()) for path in sorted(real_inputs.glob("pages/*.txt"))]
    return {reading.datasheets[0].name: reading for reading in found}


def named(reading, name):
    return [rule for rule in reading.rules if rule.name == name]


def test_datasheets(readings):
    assert [
        (r.edition, s.faction, s.mode, len(s.weapons), s.prices and [price.points for price in s.prices])
        for r in readings.values()
        for s in r.datasheets
    ] == [
        ("10e", "Death Guard", "standard", 4, ["300"]),
        ("10e", "Thousand Sons", "standard", 5, ["160"]),
        ("10e", "Drukhari", "standard", 11, ["130", "180"]),
        ("11e", "Death Guard", "standard", 9, ["65"]),
        ("10e", "Death Guard", "combat_patrol", 5, None),
    ]
    weapons = readings["Death Guard Chaos Lord"].datasheets[0].weapons
    assert (weapons[1].name, weapons[1].abilities) == ("Plague bolt pistol", ("lethal hits", "pistol"))
    assert (weapons[4].name, weapons[4].profile) == ("Plasma pistol", "supercharge")


@pytest.mark.parametrize(("edition", "count"), [("10e", 36), ("11e", 13)])
def test_distinct_stratagems(readings, edition, count):
    rules = [rule for reading in readings.values() if reading.edition == edition for rule in reading.rules]
    assert len({(r.name, r.mode, r.detachment) for r in rules if r.kind == "stratagem"}) == count


def test_eleventh_edition_cards(readings):
    reading = readings["Death Guard Chaos Lord"]
    assert {rule.kind for rule in named(reading, "SNAP SHOOTING")} == {"core_rule"}
    (intervention,) = named(reading, "HEROIC INTERVENTION")
    assert [line[:4] for line in intervention.text.split("\n")[3:]] == [
        "- Le",
        "+1CP",
        "- In",
        "  - ",
        "  - ",
    ]
    enhancements = [(rule.name, rule.points) for rule in reading.rules if rule.kind == "enhancement"]
    assert enhancements == [("Rejuvenating Swarm", "20"), ("Host of the Hybridised Pox", "40")]


def test_lost_keywords(readings):
    scourges = readings["Scourges"]
    (frenzy,) = named(scourges, "MALICIOUS FRENZY")
    assert "DRUKHARI or HARLEQUINS" in frenzy.text
    assert "keyword_restored" in codes(frenzy)
    for name in ("DANCE MACABRE", "SKYBORNE ANNIHILATION", "WRAITHLIKE RETREAT"):
        assert codes(*named(scourges, name)) == ["keyword_loss_suspected"]
    assert not any("keyword_loss_suspected" in codes(rule) for rule in readings["Plague Marines"].rules)


def test_two_wordings_of_a_stratagem_each_keep_their_two_pages(pages_corpus):
    sql = """
        SELECT count(DISTINCT p.path) FROM v_rules r
        JOIN v_provenance p ON (p.snapshot, p.record_id, p.wording) = (r.snapshot, r.id, r.wording)
        WHERE r.snapshot = '10e-undated' AND r.name = 'FIRE OVERWATCH' GROUP BY r.wording
    """
    assert query(pages_corpus, sql) == [(2,), (2,)]
    conflicts = query(pages_corpus, "SELECT message FROM v_diagnostics WHERE code = 'conflict'")
    assert sum("FIRE OVERWATCH" in message for (message,) in conflicts) == 1


def test_the_army_rules_lack_only_what_the_pages_have_lost(pages_corpus):
    lost = []
    for snapshot in ("10e-undated", "11e-undated"):
        rules = (rule for rule in snapshot_record(pages_corpus, snapshot).rules if rule.kind == "army_rule")
        for wording in (wording for rule in rules for wording in rule.wordings):
            assert (wording.status, bool(wording.ir.effects)) == ("partial", True)
            assert {each.code for each in wording.ir.unparsed} == {"missing_text"}
            lost.append([hole.missing for hole in walk(wording.ir) if isinstance(hole, Hole)])
    assert sorted(lost) == [["table"], ["text"], ["text"], ["text"] * 2, ["text"] * 5]


def test_a_ritual_is_paid_for_once_however_many_models_generate_points(pages_corpus):
    rules = snapshot_record(pages_corpus, "10e-undated").rules
    (cabal,) = (rule.wordings[0].ir for rule in rules if rule.name == "Cabal of Sorcerers" and rule.wordings)
    generating = next(node for node in walk(cabal) if isinstance(node, When))
    assert [node.verb for node in walk(generating) if isinstance(node, Action)] == ["gain"]


def test_a_unit_picked_for_each_token_spent_has_its_modifiers_once(pages_corpus):
    rules = snapshot_modifiers(snapshot_record(pages_corpus, "10e-undated"))
    rows = (row for _, flat in rules for row in flat.modifiers)
    stats = {row.stat for row in rows if row.rule_id == "drukhari/army-rule/power-from-pain"}
    assert {"hit", "armour_penetration"} <= stats

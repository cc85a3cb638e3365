"""Each use of a term links to the nearest rule that defines it."""

import json
import pickle

import pytest

from tests.link.invented import FACTION, link, reading, reference, rule, sheet
from tests.store.invented import write_corpus
from warlex import load_corpus, parse_rule
from warlex.store import AmbiguousNameError

DEFINES = "In your Shooting phase, one enemy unit is Sooty. While a unit is Sooty, it cannot shoot."
GIVES = "In your Shooting phase, select one enemy unit. Until the end of the turn, that unit is Sooty."
TESTS = "Each time this model makes an attack that targets a Sooty unit, add 1 to the Hit roll."
EXTENDS = "While an enemy unit is Sooty, subtract 1 from Advance rolls made for it."
POINTS = "At the start of your Command phase, you gain 1 Ember token."
SPENDS = "In your Shooting phase, you can spend 1 Ember token. If you do, you gain 1CP."


def army(text, name="Army", faction=FACTION):
    return rule(text, name, "army_rule", faction=faction)


def detachment(text, name="Bulwark", kind="detachment_rule", owner=None, **fields):
    return rule(text, name, kind, faction=FACTION, detachment=owner or name, **fields)


def unit(text, name="User", **fields):
    return sheet(f"{name} Squad", rules=(rule(text, name),), **fields)


def enhancement(text, owner):
    return detachment(text, "User", "enhancement", owner)


CASES = {
    "the army rule": ([army(DEFINES), unit(TESTS)], "Army"),
    "the rule itself first": ([army(DEFINES), unit(DEFINES)], "User"),
    "giving a state does not define it again": ([army(DEFINES), unit(GIVES)], "Army"),
    "nor does extending it": (
        [army(DEFINES), detachment(f"{EXTENDS} {GIVES}"), enhancement(TESTS, "Bulwark")],
        "Army",
    ),
    "nor counting a resource": ([army(POINTS), detachment(SPENDS), enhancement(SPENDS, "Bulwark")], "Army"),
    "the detachment before the army": (
        [army(DEFINES), detachment(DEFINES), enhancement(TESTS, "Bulwark")],
        "Bulwark",
    ),
    "its own detachment": (
        [detachment(DEFINES), detachment(DEFINES, "Spear"), enhancement(TESTS, "Spear")],
        "Spear",
    ),
    "the faction's one detachment": ([detachment(DEFINES), unit(TESTS)], "Bulwark"),
    "two that fit equally": ([detachment(DEFINES), detachment(DEFINES, "Spear"), unit(TESTS)], None),
    "not another faction's": ([army(DEFINES, faction="Scrap Horde"), unit(TESTS)], None),
    "unless the datasheet has it": (
        [army(DEFINES, faction="Scrap Horde"), unit(TESTS, army_rules=(reference("Army"),))],
        "Army",
    ),
    "not another mode's": ([detachment(DEFINES, mode="boarding_actions"), unit(TESTS)], None),
    "an abbreviation": (
        [army("You will gain Yard points (YP) in the battle."), unit("In your Command phase, you gain 1YP.")],
        "Army",
    ),
    "a move that it explains": (
        [
            detachment(
                "This unit can make a Scuttle move. To do so, roll one D6: "
                "this unit can be moved a distance in inches up to the result.",
                "User",
                "enhancement",
                mode="boarding_actions",
            )
        ],
        "User",
    ),
    "a core stratagem": (
        [
            rule("EFFECT: Your unit can shoot.", "Snap Volley", "stratagem"),
            unit("You can target this unit with the Snap Volley Stratagem for 0CP."),
        ],
        "Snap Volley",
    ),
}


@pytest.mark.parametrize(("records", "expected"), CASES.values(), ids=CASES)
def test_a_use_links_to(records, expected):
    rules = link(reading("a.json", *records)).rules
    [use] = next(each for each in rules if each.name == "User").wordings[0].term_uses
    definers = {(each.id, term.id): each.name for each in rules for term in each.terms} | {(None, None): None}
    assert definers[use.defined_by, use.term_id] == expected


def test_a_term_keeps_its_sort_when_it_heads_a_part():
    text = (
        "FURNACE RANGE\n"
        "While an enemy unit is within Furnace Range of one or more units from your army, it cannot shoot.\n"
        "SECOND WIND\nUnits from your army have the Stealth ability."
    )
    [defining] = link(reading("a.json", army(text))).rules
    assert {term.name: term.sort for term in defining.terms} == {
        "furnace range": "range",
        "second wind": "part",
    }


def test_a_part_of_a_terrain_model_is_no_term():
    text = "Friendly BEAST models can be set up on top of the gantry section of this FORTIFICATION."
    [wording] = link(reading("a.json", unit(text))).rules[0].wordings
    assert (wording.status, wording.term_uses) == ("compiled", ())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    records = (
        army(f"{POINTS} {DEFINES}"),
        unit(TESTS, "Spotter"),
        unit(SPENDS, "Stoker"),
        unit(DEFINES, "Sweep"),
    )
    return write_corpus(tmp_path_factory.mktemp("terms"), link(reading("a.json", *records)))


def test_the_api_leads_both_ways(folder):
    with load_corpus(folder) as corpus:
        snapshot = corpus.snapshot()
        ember, stoker = snapshot.term("Ember tokens"), snapshot.rule("Stoker")
        assert (ember.name, ember.title, ember.sort, ember.rule.name) == (
            "ember",
            "Ember token",
            "resource",
            "Army",
        )
        [use] = stoker.term_uses
        assert (use.term, ember.users) == (ember, (stoker,))
        assert [stoker.text[slice(*span)] for span in use.spans] == ["Ember token"]
        assert pickle.loads(pickle.dumps(ember)) is ember
        with pytest.raises(AmbiguousNameError):
            snapshot.term("sooty")
        assert [user.name for user in snapshot.faction(FACTION).term("Army/sooty").users] == ["Spotter"]


def test_a_link_is_no_part_of_the_meaning(folder):
    with load_corpus(folder) as corpus:
        spotter = corpus.find("Spotter")
        assert spotter.term_uses[0].term
        assert spotter.meaning == parse_rule(TESTS, context=spotter.owner).compiled.meaning


def test_the_views_and_the_json_agree(folder):
    with load_corpus(folder) as corpus:
        rows = corpus.query("""
            SELECT u.rule_id, t.id FROM v_term_uses u
            JOIN v_terms t ON (t.snapshot, t.rule_id, t.name) = (u.snapshot, u.defined_by, u.name)
        """)
    rules = json.loads((folder / "json/10e-undated/iron-host.json").read_bytes())["rules"]
    written = [(each["id"], use["term_id"]) for each in rules for use in each["wordings"][0]["term_uses"]]
    assert sorted(rows) == sorted(written)
    assert len(rows) == 5


def test_show_lists_who_uses_a_term(run, folder):
    def shown(*arguments):
        return run("show", *arguments, "--corpus", folder).out

    assert "Used by\n  Stoker (Stoker Squad)" in shown("Ember token")
    assert "Sooty (state), used by 1 other rule:\n    Spotter (Spotter Squad)" in shown("Army")
    assert "Uses\n  Sooty, defined by Army (army rule)" in shown("Spotter")
    assert json.loads(shown("ember", "--json"))["used_by"] == ["iron-host/stoker-squad/ability/stoker"]


def test_nearly_every_use_in_the_game_has_a_definition(game_corpus):
    with load_corpus(game_corpus) as corpus:
        sql = "SELECT count(defined_by), count(*) FROM v_term_uses WHERE snapshot = '10e-2026-06-13'"
        [(linked, uses)] = corpus.query(sql)
    assert linked / uses >= 0.95

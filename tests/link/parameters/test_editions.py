"""The parameters of whole sets of sources, from the files to the snapshot."""

from pathlib import Path

import pytest

from tests.files import SAMPLE
from warlex.link.snapshot import link_snapshot
from warlex.readers import datacards, html, pages
from warlex.readers.files import InputFile

SHARED = {
    "blast.models_per_attack": 5,
    "engagement_range.vertical": 5,
    "overwatch.hits_on": 6,
    "overwatch.range": 24,
}
ON_ANY_PAGES = {
    "10e": SHARED
    | {
        "engagement_range.horizontal": 1,
        "hazardous.fails_on": [1],
        "hazardous.mortal_wounds": 3,
        "lethal_hits.optional": False,
        "cover.effect": {
            "kind": "roll_modifier",
            "roll": "armour_save",
            "value": 1,
            "attacks": "ranged",
            "except": {"save": 3, "ap": 0},
        },
    },
    "11e": SHARED
    | {
        "engagement_range.horizontal": 2,
        "hazardous.fails_on": [1, 2],
        "hazardous.mortal_wounds": 1,
        "hazardous.mortal_wounds_monster_vehicle": 3,
        "lethal_hits.optional": True,
        "cover.effect": {
            "kind": "characteristic_modifier",
            "characteristic": "BS",
            "operation": "worsen",
            "value": 1,
            "attacks": "ranged",
        },
    },
}
IN_FULL = {
    "10e": ON_ANY_PAGES["10e"]
    | {
        "deep_strike.distance": 9,
        "stealth.effect": {"kind": "roll_modifier", "roll": "hit", "value": -1, "attacks": "ranged"},
        "heavy.conditions": [{"kind": "remained_stationary"}],
        "coherency.large_unit": {"models": 7, "neighbours": 2},
        "battle_shock.objective_control": 0,
        "save_roll.improvement_cap": 1,
    },
    "11e": ON_ANY_PAGES["11e"]
    | {
        "deep_strike.distance": 8,
        "stealth.effect": {"kind": "cover", "attacks": "ranged"},
        "coherency.spread": 9,
        "battle_shock.objective_control": "none",
        "hit_roll.modifier_cap": [-1, 1],
        "overwatch.rerolls": False,
    },
}


def opened(path):
    return InputFile(str(path), path.read_bytes())


def core_of(edition, readings):
    """The snapshot of the core rules alone, which is quick to compile."""
    cores = [
        reading.model_copy(
            update={"datasheets": (), "rules": tuple(rule for rule in reading.rules if not rule.faction)}
        )
        for reading in readings
        if reading.edition == edition
    ]
    return link_snapshot(edition, None, cores)


def values(snapshot):
    return {parameter.name: parameter.value for parameter in snapshot.parameters}


def holds(snapshot, expected):
    assert {name: values(snapshot).get(name) for name in expected} == expected


def doubts(snapshot):
    return [found.message for found in snapshot.diagnostics if found.code.startswith("parameter_")]


@pytest.mark.parametrize("edition", ["10e", "11e"])
def test_the_sample(edition):
    snapshot = core_of(edition, [pages.read(opened(path)) for path in SAMPLE.glob(f"{edition}/*.txt")])
    holds(snapshot, IN_FULL[edition])
    assert doubts(snapshot) == []


def test_a_changed_page_changes_the_parameter():
    files = [
        InputFile(path.name, path.read_bytes().replace(b'2" horizontally', b'4" horizontally'))
        for path in SAMPLE.glob("11e/*.txt")
    ]
    holds(core_of("11e", map(pages.read, files)), {"engagement_range.horizontal": 4})


@pytest.mark.parametrize("edition", ["10e", "11e"])
def test_real_pages(real_inputs, edition):
    snapshot = core_of(edition, [pages.read(opened(path)) for path in real_inputs.glob("pages/*.txt")])
    holds(snapshot, ON_ANY_PAGES[edition])
    assert doubts(snapshot) == []
    (reach,) = (found for found in snapshot.parameters if found.name == "engagement_range.horizontal")
    assert reach.provenance
    for place in reach.provenance:
        lines = opened(Path(place.path)).text.split("\n")[place.first_line - 1 : place.last_line]
        assert f'{reach.value}" horizontally' in "\n".join(lines)


def test_real_core_rules_of_10th_edition(real_inputs):
    snapshot = core_of("10e", [html.read(opened(real_inputs / "game/10e-2026-06-13/core-rules.html"))])
    holds(snapshot, IN_FULL["10e"] | {"indirect_fire.fails_on": [1, 2, 3], "hazardous.spills_over": False})
    holds(snapshot, {"onslaught.points": 3000, "incursion.unit_copies": 3, "strike_force.enhancements": 3})
    holds(snapshot, {"army.detachments": 1, "army.epic_hero_copies": 1, "army.enhancement_copies": 1})
    assert values(snapshot)["incursion.keyword_copies"]["most"] == 6
    holds(snapshot, {"engaged_shooting.exempt": "pistols", "plunging_fire.height": 6})
    holds(snapshot, {"extra_attacks.modifiable": False, "mortal_wounds.inflicted_after": "unit"})
    assert doubts(snapshot) == []


def test_real_core_rules_of_11th_edition(real_inputs):
    folder = real_inputs / "game/11e-2026-07-23"
    rules = datacards.read([opened(folder / "core_rules.json")])
    stratagems = pages.read(opened(folder / "core-stratagems.txt"))
    indirect = {"indirect_fire.fails_on": [1, 2, 3, 4, 5], "indirect_fire.fails_on_when_spotted": [1, 2, 3]}
    more = {"battle_shock.dice": "2D6", "hidden.detection_range": 15, "save_order.direction": "lowest_first"}
    more |= {"engaged_shooting.exempt": "pistols_at_opponent", "plunging_fire.towering_range": 12}
    more |= {"precision.needs_attached_unit": False, "attached_unit.leader_toughness": True}
    snapshot = core_of("11e", [rules, stratagems])
    holds(snapshot, IN_FULL["11e"] | indirect | more)
    holds(snapshot, {"incursion.detachment_points": 2, "incursion.lone_detachment_points": 3})
    holds(snapshot, {"strike_force.points": 2000, "strike_force.enhancements": 4, "army.upgrade_copies": 3})
    holds(snapshot, {"army.enhancements_per_unit": 1, "army.epic_hero_copies": 1, "army.detachments": None})
    assert values(snapshot)["incursion.keyword_copies"]["most"] == 4

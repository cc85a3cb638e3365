"""What the JSON leaves unknown, and the fields of its newer versions, as they reach the corpus."""

import pytest

from tests.link.invented import messages
from tests.readers.datacards.invented import FACTION, HEAD, en, file, named, profile, read
from tests.readers.support import said
from warlex.link.snapshot import link_snapshot
from warlex.model.records import UNSTATED_CONDITION
from warlex.readers import datacards
from warlex.readers.files import InputFile


def stats(name, sv="3+"):
    return named(name, m='6"', t="4", sv=sv, w="2", ld="6+", oc="1")


def guns(*names):
    return [{"profiles": [profile(name, damage="1")]} for name in names]


def listing(*names):
    return [{"options": [named(name, cost="0") for name in names]}]


def linked(*sheets, **fields):
    faction = {**HEAD, "name": "Tidewatch", "datasheets": list(sheets), **fields}
    return link_snapshot("11e", None, [read(faction=faction)])


def sheet_of(snapshot, name):
    return next(sheet for sheet in snapshot.datasheets if sheet.name == name)


def test_a_save_that_excludes_the_only_stat_line_is_kept_for_the_other_models():
    save = {"value": "4+", "info": en("*Excluding the Reef Hound.*")}
    snapshot = linked(named("Shore Patrol", stats=[stats("Reef Hound")], abilities={"invul": save}))
    [kept] = snapshot.datasheets[0].models[0].invulnerable_saves
    assert (kept.value, kept.conditional) == (4, True)
    assert [r.wordings[0].text for r in snapshot.rules if r.id == kept.rule_id] == [
        "Excluding the Reef Hound."
    ]


def test_a_footnote_without_a_save_leaves_the_saves_unknown():
    save = {"value": None, "info": en("*4+ against melee attacks only*")}
    snapshot = linked(named("Eel Dancers", stats=[stats("Eel Dancer")], abilities={"invul": save}))
    assert snapshot.datasheets[0].models[0].invulnerable_saves is None
    assert "4+ against melee attacks only" in messages(snapshot, "missing_save")[0]


@pytest.mark.parametrize(("second", "doubts"), [("3+", 0), ("6+", 1)])
def test_one_save_for_models_in_different_armour_is_a_doubt(second, doubts):
    lines = [stats("Pilot"), stats("Lamp Boy", second)]
    snapshot = linked(named("Pilot", stats=lines, abilities={"invul": {"value": "4+"}}))
    assert [d.record_id for d in snapshot.diagnostics if d.code == "shared_save"] == [
        "tidewatch/pilot"
    ] * doubts


def test_listed_wargear_without_a_profile_is_unknown():
    drone = named("Gull Drone", "The bearer is equipped with 1 beak gun and has the Stealth ability.")
    snapshot = linked(
        named(
            "Lighthouse",
            rangedWeapons=guns("Beams"),
            abilities={"wargear": [drone, named("Long gun", "It is long."), named("Horn", "It is loud.")]},
            wargearOptions=listing("Beam", "Thunderclap", "Gull Drone", "Long gun", "Horn"),
        ),
        named("Marksman", rangedWeapons=guns("Long gun"), wargearOptions=listing("Long gun")),
    )
    assert [sheet.unknown_weapons for sheet in snapshot.datasheets] == [
        ("Long gun", "Thunderclap", "beak gun"),
        (),
    ]
    assert len(messages(snapshot, "missing_profile")) == 1


def test_a_weapon_with_another_name_in_the_wargear_list_is_reported():
    snapshot = linked(named("Diver", rangedWeapons=guns("Harpon"), wargearOptions=listing("Harpoon")))
    assert snapshot.datasheets[0].unknown_weapons == ()
    assert messages(snapshot, "weapon_name_mismatch") == [
        "Diver: its wargear list has Harpoon where its profiles have Harpon"
    ]


def test_a_rule_that_ends_in_a_colon_is_incomplete():
    drone = named("Gun Gull", "The bearer is equipped with the following ranged weapon:")
    [rule] = (
        read(a={**FACTION, "datasheets": [named("Diver", abilities={"wargear": [drone]})]})
        .datasheets[0]
        .rules
    )
    assert (rule.incomplete, [found.code for found in rule.diagnostics]) == (True, ["missing_text"])


def test_an_enhancement_whose_text_has_lost_its_bearer_is_reported():
    enhancements = [
        named(name, text, cost="5", detachment="Harbour Guard", keywords=["Tidewatch"])
        for name, text in (("Fog", "It is thick. Use it once only."), ("Bell", "TIDEWATCH model only."))
    ]
    [message] = messages(linked(enhancements=enhancements), "bearer_not_in_text")
    assert message.startswith("the text of Fog")


def prices(*rows, **fields):
    snapshot = linked(named("Divers", points=[{"models": "5", **row} for row in rows], **fields))
    found = snapshot.datasheets[0].prices
    return found and [(price.points, price.condition) for price in found], snapshot


def test_a_price_for_one_faction_has_that_condition():
    found, snapshot = prices({"cost": "85", "faction": None}, {"cost": "95", "faction": en("Night Shift")})
    assert found == [(85, None), (95, "Night Shift")]
    assert not messages(snapshot, "ambiguous_price")


def test_of_two_prices_that_nothing_tells_apart_neither_is_plain():
    found, _ = prices({"cost": "85"}, {"cost": "95"}, {"cost": "170", "models": "10"})
    assert found == [(85, UNSTATED_CONDITION), (95, UNSTATED_CONDITION), (170, None)]


@pytest.mark.parametrize("cost", ["null", None, ""])
def test_a_null_cost_is_no_price_and_no_warning(cost):
    found, snapshot = prices({"cost": cost}, additionalCost={"cost": "10", "afterSelections": 1})
    assert found is None
    assert [d for d in snapshot.diagnostics if d.severity == "warning"] == []


def test_a_price_can_have_a_thousands_separator():
    assert prices({"cost": "1,100"})[0] == [(1100, None)]


def test_a_surcharge_that_cannot_be_read_costs_only_the_prices():
    found, snapshot = prices({"cost": "85"}, additionalCost={"cost": "10", "afterSelections": None})
    assert (found, len(messages(snapshot, "unreadable_value"))) == (None, 1)


def test_attachments_keep_their_conditions_and_the_printed_list_adds_to_them():
    def entry(target, type="leader", **limits):
        return {"type": type, "target": target, "targetType": "datasheet", **limits}

    warden = named(
        "Warden",
        leader=en("This model can be attached to the following units:\n■ **DIVERS**\n■ **OLD SALTS**"),
        attachesTo=[
            entry("Divers", requiresDetachment="Night Round"),
            entry("Divers", requiresDetachment=en("Dawn Round")),
            entry("Rowers", excludesDetachment="Night Round", requiresKeyword="Damp"),
            entry("Rowers", "support"),
        ],
    )
    sheet = sheet_of(linked(warden, named("Divers"), named("Rowers")), "Warden")
    assert [(link.id, link.only_in, link.not_in, link.with_keyword) for link in sheet.leads] == [
        ("tidewatch/divers", ("Night Round", "Dawn Round"), (), None),
        (None, (), (), None),
        ("tidewatch/rowers", (), ("Night Round",), "Damp"),
    ]
    assert [link.id for link in sheet.supports] == ["tidewatch/rowers"]


def test_a_list_can_leave_squad_off_a_name_but_no_other_word():
    warden = named("Warden", leader=en("This model can be attached to the following units:\n■ GAFF\n■ OAR"))
    sheet = sheet_of(linked(warden, named("Gaff Squad"), named("Oar Veterans")), "Warden")
    assert [link.id for link in sheet.leads] == ["tidewatch/gaff-squad", None]


def test_a_keyword_of_one_model_is_not_the_whole_units():
    crew = named(
        "Crew",
        keywords=[en("Infantry"), en("Character")],
        modelKeywords=[named("Bosun", keywords=[en("Character")])],
    )
    assert [(k.keyword, k.model) for k in linked(crew).datasheets[0].keywords] == [
        ("INFANTRY", None),
        ("CHARACTER", "Bosun"),
    ]


def test_an_unknown_field_is_reported_once():
    sheets = [named(name, draught=2, points=[{"cost": "5", "models": "1", "tide": "low"}]) for name in "AB"]
    reading = read(a={**FACTION, "datasheets": sheets}, b={**FACTION, "name": "Others", "datasheets": sheets})
    assert [found.message.split()[2] for found in said(reading, "unknown_field")] == [
        "/datasheets/draught",
        "/datasheets/points/tide",
    ]


def test_a_file_of_stratagems_alone_holds_the_core_ones():
    reading = read(core={**HEAD, "stratagems": FACTION["stratagems"]})
    assert [(rule.name, rule.faction, rule.detachment) for rule in reading.rules] == [
        ("Undertow", None, None)
    ]


def test_tenth_edition_json_is_refused_as_that():
    [refusal] = read(
        old={"name": "Tidewatch", "datasheets": [{"name": "A", "source": "40k-10e"}]}
    ).diagnostics
    assert (refusal.severity, "JSON for 10th edition" in refusal.message) == ("error", True)


@pytest.mark.parametrize("name", ["tide (1).json", "tide.json.1", "tide-2.json", "tide copy.json"])
def test_of_two_downloads_the_later_is_read(name):
    later = file("x", {**FACTION, "datasheets": [named("Newcomer")]})
    reading = datacards.read([file("tide", FACTION), InputFile(f"cards/{name}", later.data)])
    assert [sheet.name for sheet in reading.datasheets] == ["Newcomer"]
    assert len(said(reading, "duplicate_file")) == 1


def detachment_rule(*parts):
    rules = [{"order": order, "type": sort, "text": en(text)} for order, (sort, text) in enumerate(parts)]
    group = {"detachment": "Reef Host", "rules": [named("Undertow", rules=rules)]}
    return next(
        rule
        for rule in read(a={**FACTION, "rules": {"detachment": [group]}}).rules
        if rule.name == "Undertow"
    )


@pytest.mark.parametrize(
    ("parts", "losses"),
    [
        ([("text", "One.\nTwo:"), ("image", "-"), ("text", "Three.")], [(2, "picture", None)]),
        ([("text", "One:"), ("bullets", "-")], [(1, "text", None)]),
        ([("text", "DIVER units (see Keywords) can swim.")], [(1, "section", "keywords")]),
        ([("text", "Swim.\nREEF HOST units can dive.")], [(2, "section", "keywords")]),
        ([("text", "REEF HOST units can dive. DIVER units gain the REEF HOST keyword.")], []),
        ([("text", "DIVER units (see Keywords) can swim."), ("header", "Keywords"), ("text", "None.")], []),
    ],
)
def test_a_rule_says_where_and_what_it_has_lost(parts, losses):
    rule = detachment_rule(*parts)
    assert (list(rule.losses), rule.incomplete) == (losses, bool(losses))

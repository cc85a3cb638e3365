"""What the export's tables become."""

import pytest

from tests.readers.export.invented import ELEVENTH, TENTH, files, read
from tests.readers.support import said, sheet


def texts(datasheet, kind):
    return [rule.text for rule in datasheet.rules if rule.kind == kind]


def prices(datasheet):
    return [(price.heading, price.description, price.points) for price in datasheet.prices]


def test_edition_and_date_come_from_the_files():
    assert (read().edition, read().date) == ("10e", "2031-03-04")
    assert read(ELEVENTH).edition == "11e"
    assert read({"Abilities": TENTH["Abilities"]}).edition is None


def test_old_data_under_new_links_is_the_old_edition():
    reading = read({name: text.replace("wh40k10ed", "wh40k11ed") for name, text in TENTH.items()})
    assert reading.edition == "10e"
    assert said(reading, "edition_conflict")


@pytest.mark.parametrize("tables", [TENTH, ELEVENTH], ids=["10e", "11e"])
def test_every_row_is_kept_or_reported_with_its_line(tables):
    reading = read(tables)
    assert len(reading.sources) == len(tables)
    for file in files(tables):
        tally = next(source.tally for source in reading.sources if source.path == file.path)
        assert tally.read == file.text.count("|\n") - 1 == tally.kept + tally.reported
        assert tally.reported <= len({d.line for d in reading.diagnostics if d.path == file.path})


def test_stat_lines_keep_the_footnote_of_a_save():
    (model,) = sheet(read(), "Reef Warden").models
    assert (model.move, model.toughness, model.save, model.wounds, model.oc) == ('6"', "4", "3+", "5", "1")
    assert [(save.value, save.note) for save in model.invulnerable] == [("5*", "Against ranged attacks only")]
    assert sheet(read(), "Netcasters").models[0].invulnerable == ()


def test_weapons_are_split_into_name_profile_and_abilities():
    low, high, hook = sheet(read(), "Reef Warden").weapons
    assert (low.name, low.profile, low.attacks) == ("Arc gun", "low", "D6+3")
    assert (low.abilities, high.abilities) == (("rapid fire d6+3", "assault"), ("hazardous",))
    assert (hook.kind, hook.profile) == ("melee", None)
    (gun,) = sheet(read(ELEVENTH), "Reef Warden").weapons
    assert (gun.name, gun.profile) == ("Arc Gun", "Low")
    assert gun.abilities == ("LETHAL HITS: non-MONSTER/VEHICLE", "Torrent")


def test_weapons_without_a_line_number_are_kept_and_junk_rows_reported():
    reading = read()
    assert [weapon.name for weapon in sheet(reading, "Netcasters").weapons] == ["Net", "Knife"]
    reported = [(d.code, d.line) for d in reading.diagnostics if d.path.endswith("wargear.csv")]
    assert reported == [("duplicate_row", 7), ("empty_row", 8), ("dangling_row", 10)]


def test_a_line_break_in_a_cell_widens_the_place():
    undertow, flood = (rule for rule in read().rules if rule.name in ("UNDERTOW", "FLOOD THE DECK"))
    assert undertow.flavour == "It pulls and pulls again."
    assert undertow.text == 'WHEN: Fight phase.\nEFFECT: Move your unit up to 2".'
    assert (undertow.place.first_line, undertow.place.last_line) == (5, 6)
    assert (flood.place.locator, flood.place.first_line) == ("Stratagems[6].description", 7)


def test_abilities_are_references_or_rules_of_the_datasheet():
    reading = read()
    warden = sheet(reading, "Reef Warden")
    assert [reference.name for reference in sheet(reading, "Siege Barge").core_abilities] == [
        "Deadly Demise D3"
    ]
    assert [reference.name for reference in warden.army_rules] == ["Turning Tide"]
    keys = next(rule for rule in warden.rules if rule.name == "KEEPER OF KEYS")
    assert (keys.kind, keys.label) == ("ability", "Special (правая колонка)")
    assert keys.text == "If this model is a CHARACTER, add 1 to its Wounds characteristic."
    kinds = {rule.name: (rule.kind, rule.faction) for rule in reading.rules}
    assert (kinds["Deadly Demise"], kinds["Turning Tide"]) == (
        ("core_rule", None),
        ("army_rule", "Tidewatch"),
    )
    assert not said(reading, "unknown_type")


def test_an_unknown_type_of_ability_is_kept_and_reported():
    reading = read(Datasheets_abilities=TENTH["Datasheets_abilities"].replace("|Datasheet|", "|Shanty|"))
    assert "Lamplight (Aura)" in [rule.name for rule in sheet(reading, "Reef Warden").rules]
    assert "Shanty" in said(reading, "unknown_type")[0].message


def test_a_core_ability_loses_its_name_plate():
    rule = next(rule for rule in read(ELEVENTH).rules if rule.name == "Deadly Demise")
    assert (rule.text, rule.number, rule.flavour) == (
        "When this model sinks, roll one D6.",
        "24.08",
        "Hulls burst.",
    )


def test_a_composition_is_one_rule():
    (rule,) = (rule for rule in sheet(read(), "Netcasters").rules if rule.kind == "composition")
    assert rule.text == "- 1 Netmaster and 4 Netcasters\nOR\n- 2 Netmasters and 8 Netcasters"
    assert rule.place.locator == "Datasheets_unit_composition[3,4,5].description"


def test_a_footnote_stays_with_each_option_that_it_marks():
    footnote = "\n* That model’s knife cannot be replaced."
    assert texts(sheet(read(), "Netcasters"), "wargear_option") == [
        "1 Netcaster’s net can be replaced with one of the following:\n- 1 gaff*\n- 1 flare" + footnote,
        "The Netmaster can be equipped with 1 whistle.",
        "1 Netcaster can be equipped with 1 lantern.*" + footnote,
    ]
    assert texts(sheet(read(), "Reef Warden"), "wargear_option") == []


def test_the_cells_of_a_datasheet_are_rules_of_their_kinds():
    warden, barge = sheet(read(), "Reef Warden"), sheet(read(), "Siege Barge")
    assert texts(warden, "loadout") == ["This model is equipped with: arc gun; boathook."]
    assert texts(warden, "leader") == ["This model must lead a unit."]
    assert texts(barge, "transport") == ["This model has a transport capacity of 7 TIDEWATCH models."]
    assert [rule.name for rule in barge.rules if rule.kind == "damaged"] == ["DAMAGED: 1-4 WOUNDS REMAINING"]


def test_a_support_unit_supports_and_a_leader_leads():
    leader, support = sheet(read(), "Reef Warden"), sheet(read(ELEVENTH), "Reef Warden")
    assert ([unit.name for unit in leader.leads], leader.supports) == (["Netcasters"], ())
    assert ([unit.name for unit in support.supports], support.leads) == (["Netcasters"], ())


def test_keywords_of_one_model_name_it():
    keywords = [(k.keyword, k.model, k.is_faction) for k in sheet(read(), "Netcasters").keywords]
    assert keywords == [
        ("Infantry", None, False),
        ("Grenades", "NETMASTER", False),
        ("Tidewatch", None, True),
    ]


def test_a_chapter_keyword_makes_a_subfaction_of_space_marines_only():
    keywords = TENTH["Datasheets_keywords"] + "000000001|Salamanders||true|\n"
    marines = read(
        Factions=TENTH["Factions"].replace("|Tidewatch|", "|Adeptus Astartes|"), Datasheets_keywords=keywords
    )
    assert {(s.faction, s.subfaction) for s in marines.datasheets[:2]} == {
        ("Space Marines", "Salamanders"),
        ("Space Marines", None),
    }
    assert sheet(read(Datasheets_keywords=keywords), "Reef Warden").subfaction is None


def test_namesakes_are_kept_and_what_has_no_rows_is_unknown():
    reading = read()
    current, old = (sheet for sheet in reading.datasheets if sheet.name == "Siege Barge")
    assert (current.legends, old.legends) == (False, True)
    assert (old.weapons, old.prices, old.keywords) == (None, None, None)
    assert set(old.unknown_rules) == {"composition", "loadout", "wargear_option"}
    assert "Specimen Wargear" in said(reading, "virtual_datasheet")[0].message
    assert len(reading.datasheets) == 4


def test_stratagems_have_their_modes_and_categories():
    found = [(r.name, r.mode, r.detachment, r.category) for r in read().rules if r.kind == "stratagem"]
    assert found == [
        ("SECOND WIND", "standard", None, "Epic Deed"),
        ("SECOND WIND", "boarding_actions", None, "Epic Deed"),
        ("FRESH CHARTS", "mission", None, "Wargear"),
        ("UNDERTOW", "standard", "Harbour Guard", "Battle Tactic"),
        ("FLOOD THE DECK", "boarding_actions", "Bilge Party", "Wargear"),
    ]


def test_without_the_detachments_table_boarding_actions_show_by_their_shape():
    row = "TW|ROOM {0}|00000006400{0}|Bilge Party – Wargear Stratagem|1||||Bilge Party||WHEN: Any phase.|\n"
    reading = read(
        Detachments=None,
        Stratagems=TENTH["Stratagems"] + "".join(map(row.format, (3, 4, 5))),
        Enhancements=TENTH["Enhancements"] + "TW|000000051002|Bucket|0|Bilge Party|||The bearer bails.|\n",
    )
    modes = {(rule.detachment, rule.mode) for rule in reading.rules if rule.detachment}
    assert modes == {("Harbour Guard", "standard"), ("Bilge Party", "boarding_actions")}
    assert len(said(reading, "mode_inferred")) == 1


def test_the_new_stratagem_table_holds_old_rows_and_other_rules():
    reading = read(ELEVENTH)
    found = [
        (r.kind, r.name, r.detachment, r.category) for r in reading.rules if "Stratagems" in r.place.path
    ]
    assert found == [
        ("stratagem", "SECOND WIND", None, None),
        ("core_rule", "WADING MOVE", None, None),
        ("stratagem", "UNDERTOW", "Harbour Guard", None),
    ]
    assert [diagnostic.line for diagnostic in said(reading, "old_edition_row")] == [2]


def test_links_name_the_rules_that_exist():
    warden = sheet(read(), "Reef Warden")
    assert [(s.name, s.external_id) for s in warden.stratagems] == [
        ("SECOND WIND", "000000060002"),
        ("UNDERTOW", "000000063002"),
    ]
    assert [rule.name for rule in (*warden.enhancements, *warden.detachment_rules)] == [
        "Brass Sextant",
        "Sea Wall",
    ]


def test_a_repeated_list_of_tiers_gives_each_price_once():
    assert prices(sheet(read(ELEVENTH), "Netcasters")) == [
        ("YOUR 1ST TO 2ND UNITS COST", "5 models", "45"),
        ("YOUR 3RD+ UNIT COSTS", "5 models", "55"),
    ]


def test_a_heading_for_an_army_limits_the_prices_of_models_under_it():
    assert prices(sheet(read(ELEVENTH), "Reef Warden")) == [
        ("YOUR UNIT COSTS", "1 model (TIDEWATCH Detachment)", "70"),
        ("YOUR UNIT COSTS", "1 model (Hired Pilot)", "85"),
        ("WARGEAR OPTIONS", "per Boathook", "5"),
    ]


def test_a_heading_for_a_composition_tells_equal_sizes_apart():
    assert prices(sheet(read(ELEVENTH), "Siege Barge")) == [
        ("YOUR UNIT COSTS", "1 model", "155"),
        ("YOUR UNIT COSTS", "2 models (2 Barges)", "300"),
        ("YOUR UNIT COSTS", "2 models (1 Barge, 1 Skiff)", "190"),
    ]


def test_detachments_and_enhancements_have_their_new_columns():
    reading = read(ELEVENTH)
    (guard,) = reading.detachments
    assert (guard.detachment_points, guard.chapter_points) == ("3", (("Night Shift", "2"),))
    assert (guard.force_dispositions, guard.flavour) == (
        ("Take and Hold", "Disruption"),
        "They hold the wall.",
    )
    (sextant,) = (rule for rule in reading.rules if rule.kind == "enhancement")
    assert (sextant.label, sextant.points, sextant.weapons[0].abilities) == ("Upgrade", "15", ("CLEAVE 1",))


@pytest.mark.parametrize(
    ("table", "field"),
    [
        ("Datasheets_wargear", "weapons"),
        ("Datasheets_models", "models"),
        ("Datasheets_models_cost", "prices"),
        ("Datasheets_keywords", "keywords"),
        ("Datasheets_leader", "leads"),
        ("Datasheets_abilities", "core_abilities"),
        ("Abilities", "army_rules"),
        ("Stratagems", "stratagems"),
        ("Datasheets_enhancements", "enhancements"),
        ("Source", "legends"),
    ],
)
def test_a_missing_table_is_named_and_what_needs_it_is_unknown(table, field):
    reading = read(**{table: None})
    (missing,) = said(reading, "missing_table")
    assert f"{table}.csv" in missing.message
    assert getattr(sheet(reading, "Reef Warden"), field) is None
    assert getattr(sheet(read(), "Reef Warden"), field) is not None


def test_only_whole_tables_make_holdings():
    def held(reading):
        return {(holding.what, holding.faction, holding.mode) for holding in reading.holdings}

    assert held(read()) >= {
        ("datasheet", "Tidewatch", "standard"),
        ("detachment", "Tidewatch", "boarding_actions"),
        ("core_stratagem", None, "standard"),
    }
    assert {what for what, _, _ in held(read(Stratagems=None))} == {"datasheet", "army_rule"}
    first_row_only = "".join(TENTH["Datasheets"].splitlines(keepends=True)[:2])
    assert held(read(Datasheets=first_row_only)) == set()


def test_a_type_names_the_detachment_where_that_column_is_blank():
    reading = read(ELEVENTH, Stratagems=ELEVENTH["Stratagems"].replace("|Harbour Guard|000000030|", "|||"))
    (undertow,) = (rule for rule in reading.rules if rule.name == "UNDERTOW")
    assert (undertow.detachment, undertow.category) == ("Harbour Guard", None)


def test_a_designers_note_joins_the_ability_above_it_without_its_placeholder():
    row = "000000001|4|||Designer’s Note|<i>Keys are heavy.</i><br>$000000777|Без заголовка||\n"
    warden = sheet(read(Datasheets_abilities=TENTH["Datasheets_abilities"] + row), "Reef Warden")
    assert [rule.notes for rule in warden.rules if rule.kind == "ability"] == [(), ("Keys are heavy.",)]

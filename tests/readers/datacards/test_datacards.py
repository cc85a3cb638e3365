import json
from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fuzzing import tries
from tests.readers.datacards.invented import (
    CORE,
    FACTION,
    FAQ,
    GLOSSARY,
    HEAD,
    NETCASTERS,
    WARDEN,
    en,
    file,
    named,
    profile,
    read,
)
from tests.readers.export import invented
from tests.readers.support import said, sheet
from warlex.readers import datacards
from warlex.readers.datacards.markdown import prose
from warlex.readers.files import InputFile


@pytest.mark.parametrize("name", ["Reef Warden", "Netcasters"])
def test_the_same_words_give_the_text_that_the_export_gives(name):
    def rules(reading):
        own = sheet(reading, name).rules
        return {(r.kind, r.name, r.text) for r in own if r.name not in ("Arcing", "KEEPER OF KEYS")}

    assert rules(read()) == rules(invented.read())


@pytest.mark.parametrize(
    ("written", "text", "notes"),
    [
        ("Take 1 oar.* * Oars are wet.", "Take 1 oar.*\n* Oars are wet.", ()),
        ("Take 1 oar.* * *Oars are wet.*", "Take 1 oar.*\n* Oars are wet.", ()),
        ("Take 1 oar.* **Oars are wet*.", "Take 1 oar.*\n* Oars are wet.", ()),
        ("Take 1 oar.** ** A model has one.", "Take 1 oar.**\n** A model has one.", ()),
        ("Take 1 oar. *  * **Designer’s Note:** *Oars float.*", "Take 1 oar.", ("Oars float.",)),
    ],
)
def test_a_footnote_in_the_line_of_its_option(written, text, notes):
    reading = read(faction=FACTION | {"datasheets": [named("Skiff", wargear=[en(written)])]})
    assert [(rule.text, rule.notes) for rule in reading.datasheets[0].rules] == [(text, notes)]


def test_a_datasheet_has_its_figures():
    warden = sheet(read(), "Reef Warden")
    (model,) = warden.models
    assert (model.move, model.base_size) == ('6"', "40mm")
    assert [(save.value, save.note) for save in model.invulnerable] == [("5+", "Against ranged attacks only")]
    weapons = [(weapon.name, weapon.profile, weapon.abilities) for weapon in warden.weapons]
    assert weapons == [("Arc gun", "Low", ("Assault",)), ("Boathook", None, ())]
    assert [(k.keyword, k.is_faction) for k in warden.keywords] == [("Character", False), ("Tidewatch", True)]
    assert [ability.name for ability in warden.core_abilities] == ["Deadly Demise D3 (Lamp Boy only)"]
    assert [rule.label for rule in warden.rules if rule.name == "Arcing"] == ["Wargear profile"]


def test_lists_of_units_are_references():
    warden, casters = read().datasheets
    assert ([unit.name for unit in warden.leads], warden.supports) == (["NETCASTERS"], ())
    assert ([unit.name for unit in casters.supports], casters.leads) == (["DIVERS"], ())


def test_a_list_of_units_that_has_lost_its_bullets_is_unknown_and_not_empty():
    warden = WARDEN | {"leader": WARDEN["leader"]["en"].replace("■", "\n?")}
    reading = read(faction=FACTION | {"datasheets": [warden]})
    assert (reading.datasheets[0].leads, len(said(reading, "unit_list_lost"))) == (None, 1)


def test_a_million_spaces_are_read_as_one():
    """A pattern that starts afresh at each of them would take hours."""
    sheet = NETCASTERS | {"wargear": [en(f"It can{' ' * 1_000_000}wade.")]}
    rules = read(faction=FACTION | {"datasheets": [sheet]}).datasheets[0].rules
    assert [rule.text for rule in rules if rule.kind == "wargear_option"] == ["It can wade."]


def test_an_additional_cost_becomes_tiers():
    warden, casters = read().datasheets
    assert [(price.heading, price.description, price.points) for price in casters.prices] == [
        ("YOUR 1ST TO 2ND UNITS COST", "5 models", "45"),
        ("YOUR 1ST TO 2ND UNITS COST", "10 models", "90"),
        ("YOUR 3RD+ UNIT COSTS", "5 models", "55"),
        ("YOUR 3RD+ UNIT COSTS", "10 models", "100"),
        ("WARGEAR OPTIONS", "per Gaff", "5"),
    ]
    assert [price.description for price in warden.prices] == ["1 model", "1 model (Assigned Agent)"]


def test_two_prices_for_one_size_are_both_kept():
    points = [{"cost": "70", "models": "1"}, {"cost": "75", "models": "1"}]
    reading = read(faction=FACTION | {"datasheets": [WARDEN | {"points": points}]})
    assert [price.points for price in reading.datasheets[0].prices] == ["70", "75"]
    assert said(reading, "ambiguous_price")


def test_rules_of_the_faction():
    tide, wall, undertow, sextant = read().rules
    assert (tide.text, tide.examples) == ("Select a tide.\nEbb\nUnits fall back.", ("A skiff drifts.",))
    assert (tide.incomplete, tide.diagnostics[0].code) == (True, "missing_text")
    assert (wall.kind, wall.detachment, wall.incomplete) == ("detachment_rule", "Harbour Guard", False)
    assert undertow.text == 'WHEN: Fight phase.\nEFFECT: Move your unit up to 2".'
    assert (undertow.cp, undertow.category, undertow.phase) == ("1", None, "Shooting or Fight phase")
    assert (sextant.name, sextant.label, sextant.points) == ("Brass Sextant", "Upgrade", "15")


def test_a_chapter_is_a_subfaction_and_one_file_is_not_all_space_marines():
    sheets = [WARDEN | {"factions": ["Adeptus Astartes", "Space Wolves"]}, NETCASTERS]
    chapter = FACTION | {"name": "Space Wolves", "parent_name": "Adeptus Astartes", "datasheets": sheets}
    reading = read(chapter=chapter)
    assert [(s.faction, s.subfaction) for s in (*reading.datasheets, *reading.detachments)] == [
        ("Space Marines", "Space Wolves"),
        ("Space Marines", None),
        ("Space Marines", "Space Wolves"),
    ]
    assert reading.holdings == ()
    assert ("datasheet", False, False) in [(h.what, h.legends, h.allies) for h in read().holdings]


def test_core_rules_glossary_and_faq():
    reading = read(a_glossary=GLOSSARY, core=CORE, faq=FAQ)
    assert (reading.edition, reading.date) == ("11e", "2031-03-05")
    assert [(rule.kind, rule.name, rule.number, rule.text) for rule in reading.rules] == [
        ("core_rule", "[SWIMMING]", "31.01", "A swimmer can cross water."),
        ("core_rule", "Deep Water", "31.01.01", "It is deep."),
        (
            "core_rule",
            "Wading Move",
            "31.02",
            "ELIGIBLE IF: It is wet.\nEFFECT: It wades.\nWHILE SINKING: It bails.",
        ),
        ("faq", None, None, "Q: Can barges swim?\nA: No."),
        ("erratum", "Skiff, Keywords", None, "Add DAMP."),
        ("core_rule", "Buoyant", None, "It floats."),
    ]
    assert reading.rules[0].examples == ("Crossing\nUnit A crosses.",)
    assert (reading.rules[4].faction, reading.rules[4].about) == ("Space Marines", "Skiff")
    assert [(source.tally.kept, source.tally.reported) for source in reading.sources] == [
        (2, 1),
        (2, 0),
        (1, 1),
    ]


def test_a_place_is_a_pointer_and_the_lines_of_its_value():
    lines = file("faction", FACTION).text.split("\n")
    reading = read()
    records = [
        *reading.rules,
        *reading.datasheets,
        *reading.datasheets[0].weapons,
        *reading.datasheets[0].rules[:2],
    ]
    for record in records:
        value = FACTION
        for step in record.place.locator.split("/")[1:]:
            value = value[int(step) if isinstance(value, list) else step]
        assert record.name.split(" (")[0] in value["name"]["en"]
        assert (
            json.loads("".join(lines[record.place.first_line - 1 : record.place.last_line]).rstrip(","))
            == value
        )


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (
            "Select:\n\n■ One **TIDE**:\n◦ ebb\n◦ flood\n■ None.",
            "Select:\n- One TIDE:\n  - ebb\n  - flood\n- None.",
        ),
        ("*Only if a* **BARGE** *is near.*", "Only if a BARGE is near."),
        ("**3 Skiffs***", "3 Skiffs*"),
        ("1 gaff*, 1 net* and 1 rope**", "1 gaff*, 1 net* and 1 rope**"),
        ("Make a <tide type> move.", "Make a <tide type> move."),
        ("Two <b>swimmer</b>s are <u>not</u>dry.\a", "Two swimmers are not dry."),
    ],
)
def test_markup(written, text):
    assert prose(written).text == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (file("bad", FACTION).data[:900], "cut short"),
        (file("bad", FACTION | {"source": "40k-10e"}).data, "40k-10e"),
        (file("bad", HEAD).data, "no datasheets"),
        (file("bad", FACTION | {"datasheets": 3}).data, "/datasheets should be a list"),
        (b'{"source": "40k-11e", "x": ' + b"[" * 200_000, "nested too deeply"),
        (b"// mine\n" + file("bad", FACTION).data, "damaged in line 1"),
        (b"```json\n" + file("bad", FACTION).data, "damaged in line 1"),
    ],
    ids=["cut", "edition", "empty", "shape", "deep", "comment", "fence"],
)
def test_a_bad_file_is_refused_and_the_others_are_read(data, cause):
    assert datacards.claims(InputFile("bad.json", data))
    bad = InputFile("cards/bad.json", data)
    assert datacards.claims(bad)
    reading = datacards.read([bad, file("faction", FACTION)])
    (error,) = said(reading, "rejected_input")
    assert (error.path, cause in error.message) == ("cards/bad.json", True)
    assert len(reading.datasheets) == 2


def test_an_entry_without_english_is_reported_and_the_faction_is_not_whole():
    reading = read(faction=FACTION | {"datasheets": [WARDEN | {"name": {"de": "Riffwart"}}, NETCASTERS]})
    assert "no English" in said(reading, "malformed_entry")[0].message
    assert ([sheet.name for sheet in reading.datasheets], reading.holdings) == (["Netcasters"], ())


@pytest.mark.parametrize("data", [b"", b"[]", b'{"name": "left-pad"}', b'id|"source": "40k-11e"|'])
def test_other_files_are_not_claimed(data):
    assert not datacards.claims(InputFile("cards/x.json", data))


ANY_VALUE = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("a*<>■\n 1", max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["en", "name"]), inner),
    max_leaves=3,
)


@tries(100)
@given(st.data(), st.sampled_from([FACTION, FACTION, CORE, GLOSSARY, FAQ]), ANY_VALUE)
def test_any_value_anywhere_gives_a_reading_or_a_refusal(data, document, value):
    def slots(parent):
        for key in parent if isinstance(parent, dict) else range(len(parent)):
            yield parent, key
            yield from slots(parent[key]) if isinstance(parent[key], dict | list) else ()

    document = deepcopy(document)
    parent, key = data.draw(st.sampled_from(list(slots(document))))
    parent[key] = value
    reading = read(damaged=document)
    assert len(reading.sources) + len(said(reading, "rejected_input")) == 1
    assert all(len(reading.diagnostics) >= source.tally.reported for source in reading.sources)


def test_weapon_names_give_up_their_dice_and_a_lost_name_is_found():
    weapons = [{"profiles": [profile("Melee")]}, {"profiles": [profile("Net – Wide (1-3)")]}]
    skiff = named("Skiff", meleeWeapons=weapons, wargearOptions=[{"options": [named("Oar"), named("Net")]}])
    reading = read(faction=FACTION | {"datasheets": [skiff]})
    found = [(weapon.name, weapon.profile, weapon.dice) for weapon in reading.datasheets[0].weapons]
    assert found == [("Oar", None, None), ("Net", "Wide", "1-3")]
    assert "taken to be Oar" in said(reading, "weapon_without_name")[0].message


def test_the_italic_opening_of_a_box_is_flavour():
    box = {"type": "accordion", "title": en("Ebb"), "text": en("*The sea sighs.*\n\nUnits wade.Barges stay.")}
    tide, *_ = read(faction=FACTION | {"rules": {"army": [named("Tide", rules=[box])]}}).rules
    assert (tide.text, tide.flavour) == ("Ebb\nUnits wade. Barges stay.", "The sea sighs.")

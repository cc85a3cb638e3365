import pytest

from tests.readers.pages.support import MELEE, RANGED, codes, page, read, sheet, texts

SHOT = '18" | 1 | 3+ | 4 | 0 | 1'
FLAME = '12" | D6 | N/A | 4 | 0 | 1'
BLOW = "Melee | 2 | 3+ | 4 | 0 | 1"


def weapon(header, title, numbers, card="", after=""):
    rows = f"{header}\n| {title} | |||||||\n| {title} | {numbers} | |\n{card}"
    (found,) = sheet(rows, after=after).weapons
    return found


@pytest.mark.parametrize(
    ("header", "title", "numbers", "expected"),
    [
        (RANGED, "Arc gun – low [assault, melta 2]", SHOT, ("Arc gun", "low", "assault", "melta 2")),
        (RANGED, "Arc pistol lethal hits pistol", SHOT, ("Arc pistol", None, "lethal hits", "pistol")),
        (RANGED, "Arc pistol pistol", SHOT, ("Arc pistol", None, "pistol")),
        (RANGED, "Arc pistol close-quarters", SHOT, ("Arc pistol", None, "close-quarters")),
        (RANGED, "Arc gun – high hazardous pistol", SHOT, ("Arc gun", "high", "hazardous", "pistol")),
        (RANGED, "Arc gun – heavy", SHOT, ("Arc gun", "heavy")),
        (RANGED, "Gloom lance heavy", SHOT, ("Gloom lance", None, "heavy")),
        (RANGED, "Gloom lance", SHOT, ("Gloom lance", None)),
        (RANGED, "Howling blast ignores cover", SHOT, ("Howling blast", None, "ignores cover")),
        (RANGED, "Tar hose torrent ignores cover", FLAME, ("Tar hose", None, "torrent", "ignores cover")),
        (RANGED, "Lobber blast 2 rapid fire d6+3", FLAME, ("Lobber", None, "blast 2", "rapid fire d6+3")),
        (RANGED, "Dart anti-epic hero 2+ PRECISION", SHOT, ("Dart", None, "anti-epic hero 2+", "precision")),
        (
            RANGED,
            "Gun lethal hits: non-vehicle heavy",
            SHOT,
            ("Gun", None, "lethal hits: non-vehicle", "heavy"),
        ),
        (MELEE, "Tilting lance lance", BLOW, ("Tilting lance", None, "lance")),
        (MELEE, "Gloom lance", BLOW, ("Gloom lance", None)),
        (MELEE, "Sustained assault", BLOW, ("Sustained assault", None)),
    ],
)
def test_a_weapon_is_parted_from_its_profile_and_abilities(header, title, numbers, expected):
    found = weapon(header, title, numbers)
    assert (found.name, found.profile, *found.abilities) == expected


def test_the_rest_of_the_page_settles_a_word_that_could_be_either():
    options = "WARGEAR OPTIONS\n- This model can be equipped with 1 duelling pistol."
    assert weapon(RANGED, "Duelling pistol precision", SHOT, options).name == "Duelling pistol"
    tooltip = "Lance\nA [LANCE] weapon has +1 to wound rolls on the charge."
    assert weapon(MELEE, "Tusks lance", BLOW, after=tooltip).abilities == ("lance",)


def test_a_weapon_ability_that_the_datasheet_defines_is_known():
    own = "Barbed Line: The bearer can re-roll Charge rolls."
    assert weapon(RANGED, "Harpoon barbed line heavy", SHOT, own).abilities == ("barbed line", "heavy")


def test_a_dash_is_a_cell_and_a_short_row_is_reported():
    assert weapon(RANGED, "Tar hose", '12" | D6 | - | 4 | 0 | 1').skill == "-"
    reading = read(page(f'{RANGED}\n| Tar hose | 12" | D6 | |'))
    assert (reading.datasheets[0].weapons, codes(reading)) == ((), ["weapon_row_unread"])


def test_glued_abilities_are_parted_even_with_no_full_stop():
    card = (
        "ABILITIES\nCORE: Deadly Demise D3, Stealth\nFACTION: Cold Iron (Aura)\n"
        "Stand Easy!: This unit can re-roll Charge rolls.Watchword (Aura): Roll one D6: on a 4+, it can "
        "make a Normal moveLong watch: This unit has Stealth.\n"
        "Designer’s Note: Use a marker.\nDesigner’s Note: Use a marker."
    )
    found = sheet(card)
    assert [(rule.name, rule.text, rule.notes) for rule in found.rules] == [
        ("Stand Easy!", "This unit can re-roll Charge rolls.", ()),
        ("Watchword (Aura)", "Roll one D6: on a 4+, it can make a Normal move", ()),
        ("Long watch", "This unit has Stealth.", ("Use a marker.",)),
    ]
    assert [ability.name for ability in found.core_abilities] == ["Deadly Demise D3", "Stealth"]
    assert [rule.name for rule in found.army_rules] == ["Cold Iron (Aura)"]


def test_sections_give_their_kind_name_and_label():
    card = """
ABILITIES
BELL TONES
Low Bell (Aura): Friendly units have Stealth.
DAMAGED: 1-3 WOUNDS REMAINING
This model has -1 to hit rolls.
LAST SENTRY
This model never leaves its post.
TRANSPORT
This model has a transport capacity of 3 IRON HOST models.
"""
    assert [(rule.kind, rule.name, rule.label) for rule in sheet(card).rules] == [
        ("ability", "Low Bell (Aura)", "BELL TONES"),
        ("damaged", "DAMAGED: 1-3 WOUNDS REMAINING", None),
        ("ability", "LAST SENTRY", "LAST SENTRY"),
        ("transport", None, "TRANSPORT"),
    ]


def test_abilities_after_one_that_ends_with_a_list_are_unknown():
    found = sheet("ABILITIES\nBell: Select one of these:\n- Ring: Gain 1CP.\n- Muffle: Gain Stealth.")
    assert texts(found.rules, "ability") == [
        "Select one of these:\n- Ring: Gain 1CP.\n- Muffle: Gain Stealth."
    ]
    assert "ability" in found.unknown_rules


def test_flattened_options_get_their_lists_and_footnotes_back():
    card = """
WARGEAR OPTIONS
- The Sentry Chief’s rifle can be replaced with one of the following:
- 1 axe*
- 1 horn (that model cannot be given a lamp)
- 1 Sentry can be equipped with 1 lamp.
- If this unit contains 8 models:
- 1 Sentry can be equipped with 1 bell.
- 1 Sentry can be equipped with 1 gong.
- The Sentry Chief can be equipped with 1 key.
* This axe cannot be replaced.
"""
    assert texts(sheet(card).rules, "wargear_option") == [
        "The Sentry Chief’s rifle can be replaced with one of the following:\n- 1 axe*\n"
        "- 1 horn (that model cannot be given a lamp)\n* This axe cannot be replaced.",
        "1 Sentry can be equipped with 1 lamp.",
        "If this unit contains 8 models:\n- 1 Sentry can be equipped with 1 bell.\n"
        "- 1 Sentry can be equipped with 1 gong.",
        "The Sentry Chief can be equipped with 1 key.",
    ]
    assert codes(read(page(card))) == ["list_end_inferred"]


def test_indented_options_are_read_as_indented_and_none_is_no_option():
    card = "WARGEAR OPTIONS\n- For every 4 models:\n  - 1 can take 1 axe.\n- 1 Sentry can take 1 lamp."
    assert texts(sheet(card).rules, "wargear_option") == [
        "For every 4 models:\n- 1 can take 1 axe.",
        "1 Sentry can take 1 lamp.",
    ]
    assert sheet("WARGEAR OPTIONS\n- None").rules == ()


def test_composition_loadout_and_tiered_points():
    card = """
UNIT COMPOSITION
- 1 Keeper and 10 Hounds
OR
- 2 Keepers and 20 Hounds
Every Hound is equipped with: iron teeth.
| YOUR 1ST UNIT COSTS | |
| 11 models | 90 |
| YOUR 2ND+ UNIT COSTS | |
| 11 models | 100 |
| Pack Horn | +5 |
"""
    found = sheet(card)
    composition, loadout = found.rules
    assert composition.text == "- 1 Keeper and 10 Hounds\nOR\n- 2 Keepers and 20 Hounds"
    assert (loadout.kind, loadout.incomplete, found.unknown_rules) == ("loadout", True, ("loadout",))
    assert [(price.heading, price.description, price.points) for price in found.prices] == [
        ("YOUR 1ST UNIT COSTS", "11 models", "90"),
        ("YOUR 2ND+ UNIT COSTS", "11 models", "100"),
        ("YOUR 2ND+ UNIT COSTS", "Pack Horn", "+5"),
    ]


def test_a_leaders_lost_list_is_unknown_and_no_rule():
    lead_in = "ABILITIES\nLEADER\nThis model can be attached to the following units:"
    lost = read(page(lead_in))
    assert (lost.datasheets[0].leads, lost.datasheets[0].rules, codes(lost)) == (None, (), ["unit_list_lost"])
    kept = sheet(f"{lead_in}\n- Sentries\n- Hounds\nIt can join a unit that has a KEEPER.")
    assert [unit.name for unit in kept.leads] == ["Sentries", "Hounds"]
    assert texts(kept.rules, "leader") == ["It can join a unit that has a KEEPER."]


def test_keywords_of_one_model_are_parted_from_the_units():
    keywords = (
        "KEYWORDS – ALL MODELS: INFANTRY, NIGHT WATCHSENTRY CHIEF: CHARACTER\nFACTION KEYWORDS:\nA B\nA B"
    )
    found = sheet("UNIT COMPOSITION\n- 1 Sentry Chief\n- 4 Sentries", keywords=keywords)
    assert [(k.keyword, k.model, k.is_faction) for k in found.keywords] == [
        ("INFANTRY", None, False),
        ("NIGHT WATCH", None, False),
        ("CHARACTER", "SENTRY CHIEF", False),
        ("A B", None, True),
    ]


def test_stat_lines_are_read_whole_or_not_at_all():
    first = (
        'M\n6"\nT\n4\nSv\n3+\nW\n2\nLd\n7+\nOC\n1\nCHIEF(⌀32mm)\nINVULNERABLE SAVE*\n5+\nRanged attacks only.'
    )
    chief, hound = sheet(f'{first}\n9"\n3\n6+\n1\n8+\n0\nHOUND(⌀25mm)\nABILITIES').models
    assert (chief.name, chief.toughness, chief.base_size) == ("CHIEF", "4", "32mm")
    assert [(save.value, save.note) for save in chief.invulnerable] == [("5+", "Ranged attacks only.")]
    assert (hound.move, hound.oc, hound.invulnerable) == ('9"', "0", ())
    broken = read(page(f'{first}\n9"\n8+\nHOUND(⌀25mm)\nABILITIES'))
    assert (broken.datasheets[0].models, codes(broken)) == (None, ["stat_line_unread"])


def test_a_missing_title_is_inferred_where_keywords_and_composition_agree():
    reading = read(page("UNIT COMPOSITION\n- 5 Sentries\nABILITIES", title=""))
    found = reading.datasheets[0]
    assert (found.faction, found.name, codes(reading)) == ("Iron Host", "Sentries", ["title_inferred"])


def test_a_card_copied_from_a_browser_has_tabs_and_no_list_markers():
    card = """
RANGED WEAPONS\tRANGE\tA\tBS\tS\tAP\tD
\tArc gun [HEAVY]\t18"\t1\t3+\t4\t0\t1
WARGEAR OPTIONS
This model’s arc gun can be replaced with one of the following:
1 axe
UNIT COMPOSITION
1 Keeper
1 model\t50
LEADER
This model can be attached to the following units:
SENTRIES
HOUNDS
LAST SENTRY
This model never leaves its post.
"""
    found = sheet(card)
    assert (found.weapons[0].abilities, found.prices[0].points) == (("HEAVY",), "50")
    assert [unit.name for unit in found.leads] == ["SENTRIES", "HOUNDS"]
    assert [rule.text.split("\n")[-1] for rule in found.rules[:2]] == ["- 1 axe", "- 1 Keeper"]
    assert found.rules[2].name == "LAST SENTRY"

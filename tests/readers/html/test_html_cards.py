import pytest

from tests.readers.html.invented import (
    BITS_11,
    FILTERS_10,
    FILTERS_11,
    card,
    enhancement,
    keyword,
    listed,
    page,
    profile,
    read,
    rule_tooltip,
    save,
    section,
    stratagem,
    tip,
    weapon,
    weapons,
)


def sheet(body="", edition=10, **parts):
    filters = FILTERS_10 if edition == 10 else FILTERS_11
    reading = read(
        page(card(body, edition=edition, **parts), edition=edition, filters=filters, script=BITS_11)
    )
    assert reading.diagnostics == ()
    (datasheet,) = reading.datasheets
    return datasheet


def texts(datasheet):
    return [(rule.kind, rule.name, rule.text) for rule in datasheet.rules]


@pytest.mark.parametrize("edition", [10, 11])
def test_banner_and_weapons(edition):
    table = weapons(
        weapon("Arc gun – low", ["[heavy, rapid fire 1]"]),
        weapon("Maul", ["lance", "LETHAL HITS: MONSTER"], ("Melee", "3", "3+", "6", "0", "1")),
    )
    found = sheet(table, edition, faction=", DARK ANGELS", marks="sLegendary")
    assert (found.name, found.faction, found.subfaction) == ("Gate Wardens", "Space Marines", "Dark Angels")
    assert (found.legends, found.book, found.flavour) == (True, "Codex. Wardens", "They keep the gate.")
    (model,) = found.models
    assert (model.move, model.save, model.oc, model.base_size) == ('6"', "3+", "1", "32mm")
    assert [(w.name, w.profile, w.kind, w.damage, w.abilities) for w in found.weapons] == [
        ("Arc gun", "low", "ranged", "D3", ("heavy", "rapid fire 1")),
        ("Maul", None, "melee", "1", ("lance", "LETHAL HITS: MONSTER")),
    ]
    assert (found.leads, found.prices, found.stratagems) == ((), None, None)


@pytest.mark.parametrize(
    ("edition", "comment", "saves"),
    [
        (10, None, [[], [("5+", None)]]),
        (11, None, [[("5+", None)], [("5+", None)]]),
        (11, "* Porter only.", [[], [("5+", "Porter only.")]]),
    ],
)
def test_who_has_the_save_below_the_last_stat_line(edition, comment, saves):
    found = sheet(edition=edition, models=profile("WARDEN") + profile("PORTER") + save("5+", comment))
    assert [[(s.value, s.note) for s in model.invulnerable] for model in found.models] == saves


@pytest.mark.parametrize(("edition", "mark"), [(10, 'class="clFl CHCH CHDA"'), (11, 'data-f="AA:7,CH:3"')])
def test_keywords_of_one_model_and_of_one_chapter(edition, mark):
    box = (
        f"KEYWORDS – ALL MODELS: {keyword('GATE WARDENS')}; <span {mark}>HOODED</span>"
        '<span class="dsVertLine"></span>HEAD PORTER: CHARACTER'
    )
    assert [
        (k.keyword, k.model, k.only_in, k.is_faction) for k in sheet("", edition, keywords=box).keywords
    ] == [
        ("GATE WARDENS", None, (), False),
        ("HOODED", None, ("Dark Angels",), False),
        ("CHARACTER", "HEAD PORTER", (), False),
        ("ADEPTUS ASTARTES", None, (), True),
    ]


def test_keyword_of_one_detachment():
    found = sheet(edition=11, keywords='<span data-f="AA:5,CH:7">SLEEPLESS</span>')
    assert found.keywords[0].only_in == ("Night Vigil",)


def test_abilities():
    found = sheet(
        section(
            "ABILITIES",
            'CORE: <b>Stealth, Scouts 6"</b>',
            "FACTION: <b>Sworn Watch</b>",
            '<b>Vigil (Aura):</b> Watch.<div class="dsLineHor"></div><b>Rest:</b><ul><li>Sit.</li></ul>',
            "<b>Designer’s Note:</b> <i>Use a token.</i>",
        )
        + section("DAMAGED: 1-3 WOUNDS REMAINING", "Limp.")
        + section("TRANSPORT", "It carries 6.")
        + section("KEY BEARER", "It has this duty: lock up.")
    )
    assert [reference.name for reference in found.core_abilities] == ["Stealth", 'Scouts 6"']
    assert [reference.name for reference in found.army_rules] == ["Sworn Watch"]
    assert texts(found) == [
        ("ability", "Vigil (Aura)", "Watch."),
        ("ability", "Rest", "- Sit."),
        ("damaged", "DAMAGED: 1-3 WOUNDS REMAINING", "Limp."),
        ("transport", None, "It carries 6."),
        ("ability", "KEY BEARER", "It has this duty: lock up."),
    ]
    assert found.rules[1].notes == ("Use a token.",)


def test_11th_edition_abilities_and_prices():
    rows = (
        '<tr><td class="dsUnitCostHeader">YOUR 3RD+ UNIT COSTS</td></tr>'
        '<tr><td>5 models</td><td><div class="PriceTag">90</div></td></tr>'
        '<tr data-f="CH:5"><td>5 models</td><td><div class="PriceTag">95</div></td></tr>'
    )
    found = sheet(
        '<table class="dsCoreArmy"><tr><td>CORE ABILITIES</td><td><b>Damaged 5, Support</b></td></tr></table>'
        '<div class="dsAbility dsWargearAbility"><div><b>Lamp:</b> Shine.</div></div>'
        + section("UNIT COMPOSITION", f"<table>{rows}</table>"),
        edition=11,
    )
    assert [reference.name for reference in found.core_abilities] == ["Damaged 5", "Support"]
    assert [(rule.name, rule.label) for rule in found.rules] == [("Lamp", "WARGEAR ABILITIES")]
    assert [(price.heading, price.description, price.points) for price in found.prices] == [
        ("YOUR 3RD+ UNIT COSTS", "5 models", "90"),
        ("YOUR 3RD+ UNIT COSTS", "5 models (Space Wolves)", "95"),
    ]


def test_composition_and_loadout():
    box = "<ul><li>5 Wardens</li></ul><ul><li>OR</li></ul><ul><li>10 Wardens</li></ul>"
    box += "<b>Each is equipped with:</b> maul."
    assert texts(sheet(section("UNIT COMPOSITION", box))) == [
        ("composition", None, "- 5 Wardens\nOR\n- 10 Wardens"),
        ("loadout", None, "Each is equipped with: maul."),
    ]


def test_options_keep_their_lists_and_footnotes():
    options = (
        "<ul><li>Take one:<ul><li>1 lamp*</li><li>1 key</li></ul></li><li>Take 1 maul.</li></ul>"
        '<div class="dsOptionsComment">*One each.</div>'
    )
    assert [text for _, _, text in texts(sheet(section("WARGEAR OPTIONS") + options))] == [
        "Take one:\n- 1 lamp*\n- 1 key\n* One each.",
        "Take 1 maul.",
    ]
    assert sheet(section("WARGEAR OPTIONS") + "<ul><li>None</li></ul>").rules == ()


@pytest.mark.parametrize(("heading", "field"), [("LEADER", "leads"), ("SUPPORT", "supports")])
def test_attachment(heading, field):
    box = (
        "This model can be attached to the following units:"
        '<ul><li class="CHC0 CHDA">Porters</li><li class="CHSW">Hounds</li></ul>It must join one.'
    )
    found = sheet(section(heading, box))
    assert [(unit.name, unit.only_in) for unit in getattr(found, field)] == [
        ("Porters", ()),
        ("Hounds", ("Space Wolves",)),
    ]
    assert texts(found) == [("leader", None, "It must join one.")]


def test_tooltips_and_the_lists_that_open_them():
    below = section(
        "STRATAGEMS",
        listed("1", "SECOND WIND", "Boarding Actions – Epic Deed"),
        listed("2", "SEAL IT", "Deck Party – Wargear", "sShowBoardingActions"),
    ) + section(
        "ENHANCEMENTS", f'<div class="s10EnhWrap"><div>{tip("3", "Gate Key")}</div><div>15</div></div>'
    )
    repeated = '<span class="snFl AAAA">WARDENS</span><span class="snFl AAGW">WARDENS</span>'
    home = "/wh40k10ed/factions/space-marines/#Rule"
    tooltips = {
        "1": stratagem("SECOND WIND", "Boarding Actions – Epic Deed Stratagem"),
        "2": stratagem("SEAL IT", "Deck Party – Wargear Stratagem"),
        "3": enhancement(
            'Gate Key<span class="EnhUpgrade">UPGRADE</span>', f"{repeated} only.", "Night Vigil"
        ),
        "4": rule_tooltip("Hold", home, '<div class="detachName">Gate Watch Detachment</div>Stay put.'),
        "5": rule_tooltip("Sworn Watch", home, "Pick a post."),
        "6": rule_tooltip("2. Parry", "/wh40k10ed/the-rules/core-rules/#Parry", "Roll one D6."),
        "7": 'Used by: <span class="contents">Porters</span>',
    }
    reading = read(page(card(below=below), filters=FILTERS_10, tooltips=tooltips))
    assert reading.diagnostics == ()
    assert [(r.kind, r.name, r.faction, r.detachment, r.mode) for r in reading.rules] == [
        ("stratagem", "SECOND WIND", None, None, "boarding_actions"),
        ("stratagem", "SEAL IT", "Space Marines", "Deck Party", "boarding_actions"),
        ("enhancement", "Gate Key", "Space Marines", "Night Vigil", "standard"),
        ("detachment_rule", "Hold", "Space Marines", "Gate Watch", "standard"),
        ("army_rule", "Sworn Watch", "Space Marines", None, "standard"),
        ("core_rule", "Parry", None, None, "standard"),
    ]
    seal, key = reading.rules[1:3]
    assert (seal.cp, seal.category, seal.turn, seal.flavour) == (
        "1",
        "Wargear",
        "Opponent’s turn",
        "Stand fast.",
    )
    assert seal.text == "WHEN: Fight phase.\nEFFECT: Bar the gate."
    assert (key.text, key.points, key.label) == ("WARDENS only.", "15", "Upgrade")
    assert {d.name: d.subfaction for d in reading.detachments}["Night Vigil"] == "Dark Angels"
    (found,) = reading.datasheets
    assert [(r.name, r.detachment, r.mode) for r in (*found.stratagems, *found.enhancements)] == [
        ("SECOND WIND", None, "boarding_actions"),
        ("SEAL IT", "Deck Party", "boarding_actions"),
        ("Gate Key", "Night Vigil", "standard"),
    ]


def test_11th_edition_filters_give_detachment_points():
    tooltips = {"1": stratagem("SEAL IT", "Gate Watch Stratagem", 11)}
    reading = read(page(card(edition=11), edition=11, filters=FILTERS_11, tooltips=tooltips))
    (watch,) = reading.detachments
    assert (watch.detachment_points, watch.force_dispositions) == ("2", ("Hold Fast",))
    assert watch.chapter_points == (("Space Wolves", "3"),)
    assert (reading.edition, reading.rules[0].category) == ("11e", None)


def test_collated_page_reads_past_a_card_without_a_name():
    body = f"<h2>Characters</h2>{card(name='Porter')}<h2>Other</h2>{card(name='')}{card(name='Hounds')}"
    reading = read(page(body, heading="Space Marines – Datasheets"))
    assert [(found.name, found.role) for found in reading.datasheets] == [
        ("Porter", "Characters"),
        ("Hounds", "Other"),
    ]
    assert [found.code for found in reading.diagnostics] == ["rejected_input"]
    assert reading.holdings == ()
    whole = read(page(card(), heading="Space Marines – Datasheets"))
    assert [(held.what, held.faction) for held in whole.holdings] == [("datasheet", "Space Marines")]


def test_a_restyled_header_still_gives_the_name():
    reading = read(page(card().replace("dsH2Header", "dsTitle")))
    assert [found.name for found in reading.datasheets] == ["Gate Wardens"]
    assert [found.code for found in reading.diagnostics] == ["restyled_card"]


def test_combat_patrol_takes_its_faction_from_the_keywords():
    text = page(card(), heading="Night Shift – Gate Wardens").replace("wh40k10ed", "wh40k10ed_cp")
    (found,) = read(text).datasheets
    assert (found.faction, found.mode) == ("Space Marines", "combat_patrol")

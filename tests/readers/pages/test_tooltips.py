import pytest

from tests.readers.pages.support import codes, page, read, stratagem, texts

WHEN, TARGET, EFFECT = "WHEN: Fight phase.", "TARGET: One IRON HOST unit.", "EFFECT: Your unit has Stealth."
BLOCKS = (WHEN, TARGET, EFFECT)


def rules(after, **parts):
    return read(page(after=after, **parts)).rules


def test_doubled_blocks_are_read_once_and_a_displaced_list_goes_back():
    when = "WHEN: Just after one of these rolls:"
    text = stratagem("RING TWICE15.20", when, TARGET, EFFECT, "- Hit roll", "- Save roll", TARGET, EFFECT)
    (rule,) = read(text).rules
    assert rule.text == "\n".join([when, "- Hit roll", "- Save roll", TARGET, EFFECT])
    assert (rule.name, rule.number, rule.cp, rule.category) == ("RING TWICE", "15.20", "1", "Battle Tactic")
    assert (rule.flavour, rule.place.first_line, rule.place.last_line) == (text.split("\n")[3], 1, 11)


def test_a_list_inside_a_list_is_indented_again():
    modes = ["- Soft: Gain Stealth.", "+1CP", "- Loud:", "- Gain 1 OC.", "- Gain Scouts.", "- Mute: Stay."]
    (rule,) = read(stratagem("RING", WHEN, TARGET, "EFFECT: Select one mode:", *modes)).rules
    assert rule.text.split("\n")[3:] == [*modes[:3], "  - Gain 1 OC.", "  - Gain Scouts.", modes[5]]


@pytest.mark.parametrize(
    ("type_", "expected"),
    [
        ("Core", (None, None, "standard", None)),
        ("Core – Wargear", (None, None, "standard", "Wargear")),
        ("Boarding Actions – Epic Deed", (None, None, "boarding_actions", "Epic Deed")),
        ("Anvil Guard", ("Iron Host", "Anvil Guard", "standard", None)),
        ("Anvil Guard –", ("Iron Host", "Anvil Guard", "standard", None)),
        ("Biotide – Wargear", ("Iron Host", "Biotide", "boarding_actions", "Wargear")),
    ],
)
def test_a_stratagems_type_gives_its_owner_and_mode(type_, expected):
    (rule,) = rules(stratagem("RING", *BLOCKS, type_=type_))
    assert (rule.faction, rule.detachment, rule.mode, rule.category) == expected


def test_glued_tooltips_are_parted_and_asides_leave_the_text():
    after = f"""
Lance
Speed sharpens any point.
A [LANCE] weapon has +1 to wound rolls.Example: A 4+ becomes a 3+.
It needs a Charge move.The IRON HOST keyword is used in the following Iron Host datasheets:
Characters
andHold the Gate
Anvil Guard Detachment
No gate falls while they stand.
Your units have Stealth.Designer’s Note: Even vehicles.{stratagem("RING", *BLOCKS)}
"""
    lance, gate, ring = rules(after)
    assert lance.text == "A [LANCE] weapon has +1 to wound rolls.\nIt needs a Charge move."
    assert (lance.kind, lance.flavour) == ("core_rule", "Speed sharpens any point.")
    assert lance.examples == ("A 4+ becomes a 3+.",)
    assert (gate.kind, gate.name, gate.detachment) == ("detachment_rule", "Hold the Gate", "Anvil Guard")
    assert (gate.text, gate.notes, ring.name) == ("Your units have Stealth.", ("Even vehicles.",), "RING")


def test_numbered_rules_keep_their_sidebars_and_are_followed_by_questions_and_errata():
    text = """
[HEAVY]24.16
A model with it is slow.06.09 Slow Models
A slow model moves half as far.
SEE ALSO
- Moving 03.01
WHY SO SLOW?
Such a model has a lot to carry.FAQ
| Q: | Is it halved twice? |
| A: | No. |
Errata
Slow Models, First Sentence
Change to:
‘A slow model crawls.’
QUICK SHOOTING15.09
ELIGIBLE IF: Your unit is not slow.EFFECT: Your unit shoots.
"""
    reading = read(text)
    assert [(rule.kind, rule.name, rule.number, rule.about) for rule in reading.rules] == [
        ("core_rule", "HEAVY", "24.16", None),
        ("core_rule", "Slow Models", "06.09", None),
        ("faq", None, None, "Slow Models"),
        ("erratum", "Slow Models, First Sentence", None, "Slow Models"),
        ("core_rule", "QUICK SHOOTING", "15.09", None),
    ]
    assert reading.rules[1].text.split("\n")[1:] == ["WHY SO SLOW?", "Such a model has a lot to carry."]
    assert texts(reading.rules, "faq") == ["Q: Is it halved twice?\nA: No."]
    assert reading.edition == "11e"


def test_a_heading_glued_to_a_doubled_paragraph_follows_it():
    after = """
Cold Iron
They do not feel the frost.
If your Army Faction is IRON HOST, you have Rivets.GAINING RIVETS
You gain a Rivet when:
SPENDING RIVETSYou gain a Rivet when:
- A unit is destroyed.
Spend one to re-roll a Hit roll.
"""
    (rule,) = rules(after)
    assert (rule.kind, rule.faction, rule.incomplete) == ("army_rule", "Iron Host", False)
    assert rule.text.split("\n")[1:5] == [
        "GAINING RIVETS",
        "You gain a Rivet when:",
        "- A unit is destroyed.",
        "SPENDING RIVETS",
    ]


@pytest.mark.parametrize(
    "effect",
    [
        "EFFECT: Roll one D6.\n| |||||",
        "EFFECT: Select one of these:",
        "EFFECT: Roll one D6, as shown below.",
        "EFFECT: Select a tone.\nLow Tone Your unit has |",
        "EFFECT: Your unit can make a",
        "",
    ],
)
def test_a_visible_loss_makes_a_rule_incomplete(effect):
    (rule,) = read(stratagem("RING", WHEN, TARGET, effect)).rules
    assert (rule.incomplete, codes(rule)) == (True, ["text_incomplete"])


def test_a_card_without_its_heading_does_not_join_the_rule_before_it():
    reading = read(
        f"{stratagem('RING', *BLOCKS, type_='Core')}\nRust never sleeps.\nWHEN: Any phase.\n{EFFECT}"
    )
    assert (texts(reading.rules, "stratagem"), codes(reading)) == (["\n".join(BLOCKS)], ["unread_text"])


@pytest.mark.parametrize(
    ("damaged", "whole"),
    [
        ("TARGET: One or HOUNDS unit.", "TARGET: One IRON HOST or HOUNDS unit."),
        (
            "TARGET: One HOUNDS or unit from your army.",
            "TARGET: One HOUNDS or IRON HOST unit from your army.",
        ),
        ("TARGET: A model in an unit.", "TARGET: A model in an IRON HOST unit."),
        (
            "TARGET: If your Army Faction is , one unit.",
            "TARGET: If your Army Faction is IRON HOST, one unit.",
        ),
    ],
)
def test_a_lost_keyword_is_put_back_and_casts_doubt_on_the_factions_other_rules(damaged, whole):
    cards = [
        stratagem("RING", WHEN, damaged, EFFECT),
        stratagem("TOLL", WHEN, "TARGET: One unit.", EFFECT),
        stratagem("DUCK", WHEN, "TARGET: One unit.", EFFECT, type_="Core"),
    ]
    ring, toll, duck = rules("\n".join(cards))
    assert ring.text.split("\n")[1] == whole
    assert codes(ring) == ["keyword_restored", "keyword_loss_suspected"]
    assert (codes(toll), codes(duck)) == (["keyword_loss_suspected"], [])


def test_words_displaced_by_a_lost_keyword_are_put_in_order_or_marked():
    head = "Anvil Guard Detachment\nA fine old helm.\n"
    (opening,) = rules(f"{head}Hover ability.\nmodel only. The bearer has the\nArmy List")
    assert (opening.text, opening.incomplete) == (
        "IRON HOST model only. The bearer has the Hover ability.",
        False,
    )
    (middle,) = rules(
        f"{head}If an unit is near the bearer, gain 1CP.\nunit is destroyed, and that\nArmy List"
    )
    assert middle.incomplete


def enhancements(names, flavours):
    listed = "".join(f"{name}\n{10 * number}\n" for number, name in enumerate(names, 1))
    cards = (f"Anvil Guard Detachment\n{flavour}\nKEEPER model only. It has Stealth." for flavour in flavours)
    return [
        (rule.name, rule.points, *codes(rule))
        for rule in rules("\n".join([f"ENHANCEMENTS\n{listed}", *cards]))
    ]


def test_enhancements_are_named_by_their_words_and_never_by_their_order():
    assert enhancements(["Brass Helm", "Old Key"], ["It opens doors.", "A helm made of brass."]) == [
        ("Old Key", "20", "enhancement_name_inferred"),
        ("Brass Helm", "10", "enhancement_name_inferred"),
    ]
    unnamed = (None, None, "enhancement_unnamed")
    assert enhancements(["Brass Helm", "Old Key"], ["It opens doors.", "It turns blows."]) == [unnamed] * 2
    # With a card lost, these words could be about any helm.
    assert enhancements(["Brass Helm", "Old Key"], ["A helm made of brass."]) == [unnamed]


def test_a_patrol_is_inferred_only_without_points_or_composition():
    type_ = "Gate Wardens – Wargear"
    after = f"STRATAGEMS\nRING\n1CP\n{type_}\n{stratagem('RING', *BLOCKS, type_=type_)}"
    patrol = read(page(after=after, title="Gate Wardens – Sentries"))
    assert (patrol.datasheets[0].faction, patrol.datasheets[0].mode) == ("Iron Host", "combat_patrol")
    assert (patrol.rules[0].mode, codes(patrol)) == ("combat_patrol", ["combat_patrol_inferred"])
    army = read(page("UNIT COMPOSITION\n- 5 Sentries", after=after, title="Gate Wardens – Sentries"))
    assert (army.datasheets[0].faction, army.datasheets[0].mode) == ("Gate Wardens", "standard")


def test_stratagems_alone_take_their_faction_from_a_first_line():
    card = stratagem("RING", *BLOCKS)
    assert read(f"Orks\n{card}").rules[0].faction == "Orks"
    assert (read(card).rules[0].faction, codes(read(card))) == (None, ["faction_unknown"])


def test_an_erratum_without_its_heading_is_not_taken_for_an_enhancement():
    rule = "Hold the Gate\nAnvil Guard Detachment\nNo gate falls while they stand.\nYour units have Stealth."
    found = rules(f"{rule}Anvil Guard Detachment\nHold the Gate Rule\nChange to:\n‘Your units have Stealth.’")
    assert [(x.kind, x.name, x.about) for x in found] == [
        ("detachment_rule", "Hold the Gate", None),
        ("erratum", "Hold the Gate Rule", "Hold the Gate"),
    ]


def test_a_capital_inside_a_word_is_no_glue_and_flavour_may_use_the_games_words():
    flavour, text = "It is the model of a helm.", "KEEPER model only. The bearer has a 5+ InSv."
    (rule,) = rules(f"Anvil Guard Detachment\n{flavour}\n{text}")
    assert (rule.flavour, rule.text) == (flavour, text)


def test_errata_may_stand_between_the_card_and_its_lists():
    reading = read(page(after="Errata\nSentries, Keywords\nAdd ‘FLY’.\nSTRATAGEMS\nRING\n1CP\nCore\nC"))
    assert [stratagem.name for stratagem in reading.datasheets[0].stratagems] == ["RING"]
    assert [(rule.kind, rule.about) for rule in reading.rules] == [("erratum", "Sentries")]


@pytest.mark.parametrize(("second", "whole"), [("LOUD BELL Your units have Scouts.", True), ("4+", False)])
def test_a_flattened_table_of_named_options_is_whole(second, whole):
    after = f"""
Ring the Bells
Anvil Guard Detachment
No gate falls while they stand.
In your Command phase, select one of the abilities below.SOFT BELL Your units have Stealth. |
{second} |
{stratagem("RING", *BLOCKS)}
"""
    bells, _ = rules(after)
    assert bells.incomplete != whole
    assert (bells.text.split("\n")[1:3] == ["SOFT BELL", "Your units have Stealth."]) == whole

import pytest

from tests.link.invented import link_sheet, messages, model, price, reference, weapon
from warlex.model.values import Dice


def prices(*rows):
    return link_sheet(prices=[price(*row) for row in rows]).datasheets[0].prices


def saves(*models):
    found = link_sheet(models=models).datasheets[0].models
    return [[(s.value, s.against, s.conditional) for s in line.invulnerable_saves] for line in found]


def test_a_stat_line_is_typed_and_keeps_what_says_more():
    snapshot = link_sheet(models=[model(move='20+"', toughness="5*", oc="-")])
    [line] = snapshot.datasheets[0].models
    assert (line.name, line.move, line.toughness, line.save, line.oc) == ("Siege Tank", 20, 5, 3, None)
    assert line.printed == {"move": '20+"', "toughness": "5*", "oc": "-"}
    assert not messages(snapshot, "unreadable_value")


def test_a_weapon_is_typed():
    saw = weapon(kind="melee", range="Melee", attacks="2d6+2 ", skill="N/A", ap="–2", damage="D3")
    [found] = link_sheet(weapons=[saw]).datasheets[0].weapons
    assert (found.range, found.skill, found.ap, found.printed) == (None, None, -2, {"skill": "N/A"})
    assert (found.attacks, found.damage) == (Dice(count=2, sides=6, bonus=2), Dice(sides=3))


@pytest.mark.parametrize("cell", ["lots", "D", "3 or 4", "9" * 30, "²"])
def test_an_unreadable_value_is_null_and_reported(cell):
    snapshot = link_sheet(weapons=[weapon(attacks=cell)])
    [found] = snapshot.datasheets[0].weapons
    assert (found.attacks, found.printed) == (None, {"attacks": cell})
    assert len(messages(snapshot, "unreadable_value")) == 1


def test_an_unknown_weapon_ability_is_kept_and_reported():
    snapshot = link_sheet(weapons=[weapon(abilities=["Rusty", "HEAVY", "anti-fly 4+", "heavy"])])
    assert list(map(str, snapshot.datasheets[0].weapons[0].abilities)) == ["anti-fly 4+", "heavy", "rusty"]
    assert len(messages(snapshot, "unknown_weapon_ability")) == 1


def test_an_unknown_core_ability_is_kept_as_an_ability():
    snapshot = link_sheet(core_abilities=[reference('Scouts 6"'), reference("Stealth (Chief only)")])
    assert list(map(str, snapshot.datasheets[0].core_abilities)) == ['Scouts 6"']
    assert [found.wordings[0].text for found in snapshot.rules] == ["Stealth (Chief only)"]
    assert len(messages(snapshot, "unknown_core_ability")) == 1


@pytest.mark.parametrize(
    ("value", "note", "expected"),
    [
        ("-", None, []),
        ("4", None, [(4, None, False)]),
        ("5+*", None, [(5, None, True)]),
        ("5+*", "* Against melee attacks only", [(5, "melee", False)]),
        ("3+", "This model has a 3+ invulnerable save against melee attacks.", [(3, "melee", False)]),
        ("6+", "* 3+ against ranged attacks", [(6, None, False), (3, "ranged", False)]),
        ("-", "3+ against ranged attacks only", [(3, "ranged", False)]),
        ("6+", "That invulnerable save is improved to 3+ at night.", [(6, None, False)]),
        ("6+", "Only while the tank is dug in.", [(6, None, True)]),
    ],
)
def test_invulnerable_saves(value, note, expected):
    assert saves(model(invulnerable=value, note=note)) == [expected]


@pytest.mark.parametrize("note", ["* Sentry Chief model only.", "Excluding the Sentries."])
def test_a_footnote_that_names_a_model_gives_the_save_to_that_model(note):
    assert saves(model("Sentry Chief", "4+", note), model("Sentry", "4+", note)) == [[(4, None, False)], []]


def test_a_footnote_can_exclude_a_model_that_has_no_stat_line():
    (line,) = link_sheet(models=[model("Sentry", "4+", "Excluding the Watch-hound.")]).datasheets[0].models
    assert [(save.conditional, save.excluding) for save in line.invulnerable_saves] == [(True, "Watch-hound")]


def test_any_other_footnote_becomes_the_rule_that_the_save_names():
    snapshot = link_sheet(models=[model("Chief", "4+", "* At night."), model("Hound", "5+", "* By day.")])
    texts = {found.id: found.wordings[0].text for found in snapshot.rules}
    named = [line.invulnerable_saves[0].rule_id for line in snapshot.datasheets[0].models]
    assert [texts[rule_id] for rule_id in named] == ["At night.", "By day."]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (("5 models", "90", "YOUR UNIT COSTS"), (5, 90, None, None)),
        (("1 Keeper, 2 Pups and 10 Hounds", "120 pts"), (13, 120, None, None)),
        (("4-5 models", "70"), (5, 70, None, None)),
        (("1 model (Hired Gun)", "70"), (1, 70, "Hired Gun", None)),
        (("1 model", "70", "AS AN ALLY"), (1, 70, "AS AN ALLY", None)),
        (("per Saw", "5", "WARGEAR OPTIONS"), (None, 5, "per Saw", "Saw")),
        (("Scout Bike", "+55"), (None, 55, "per Scout Bike", "Scout Bike")),
    ],
)
def test_prices(row, expected):
    [found] = prices(row)
    assert (found.models, found.points, found.condition, found.per_item) == expected


@pytest.mark.parametrize("first_heading", ["YOUR 1ST TO 2ND UNITS COST", "YOUR UNIT COSTS", None])
def test_the_first_tier_is_the_plain_price(first_heading):
    found = prices(("1 model", "60", first_heading), ("1 model", "70", "YOUR 3RD + UNIT COSTS"))
    assert [(p.points, p.condition, p.first_unit, p.last_unit) for p in found] == [
        (60, None, 1, 2),
        (70, "3rd+ unit", 3, None),
    ]


def test_a_repeated_row_is_one_price_and_an_unreadable_one_is_reported():
    snapshot = link_sheet(prices=[price("1 model", "60"), price("1 model", "60"), price("2 models", "tbc")])
    assert [found.points for found in snapshot.datasheets[0].prices] == [60]
    assert len(messages(snapshot, "unreadable_value")) == 1

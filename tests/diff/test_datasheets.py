import pytest

from tests.diff.invented import datasheet, keywords, model, price, snapshot, weapon
from warlex import diff_snapshots
from warlex.model.records import InvulnerableSave, Link
from warlex.model.values import CoreAbility, Dice, WeaponAbility

D3, D6 = Dice(sides=3), Dice(sides=6)


def changes(old, new):
    return diff_snapshots(snapshot(datasheet(**old)), snapshot(datasheet(**new))).changes


def fields(old, new):
    (change,) = changes(old, new)
    return [(field.path, field.old, field.new, field.verdict) for field in change.fields]


def test_a_price_is_a_bare_number_with_a_summary_and_both_sources():
    (change,) = changes({}, {"prices": (price(100),)})
    assert (change.kind, change.change, change.verdict) == ("datasheet", "changed", "worse")
    assert change.summary == "Sentries: points (5 models) 90 -> 100."
    assert (change.fields[0].old, change.fields[0].new) == (90, 100)
    assert change.provenance.old[0].path == change.provenance.new[0].path == "host.csv"


def test_a_new_tier_is_compared_with_what_that_unit_paid_before():
    tiers = (
        price(90, condition="1st to 2nd units", first_unit=1, last_unit=2),
        price(105, condition="3rd+ unit", first_unit=3),
    )
    assert fields({}, {"prices": tiers}) == [("points[5 models, from the 3rd unit]", 90, 105, "worse")]


def test_a_tier_that_keeps_the_old_price_is_shown_beside_the_one_that_fell():
    tiers = price(80, first_unit=1, last_unit=1), price(90, condition="2nd+ unit", first_unit=2)
    (change,) = changes({}, {"prices": tiers})
    assert (
        change.summary
        == "Sentries: points (5 models) 90 -> 80; points (5 models, from the 2nd unit) stay 90."
    )
    assert change.verdict == "better"


def test_prices_pair_by_size_however_they_are_described():
    described = price(80, description="1 Sentry Chief and 4 Sentries")
    assert [field[1:] for field in fields({}, {"prices": (described,)})] == [(90, 80, "better")]


def test_a_new_size_has_no_direction():
    assert fields({}, {"prices": (price(90), price(180, 10))}) == [("points[10 models]", None, 180, None)]


def test_a_lower_save_is_better_and_a_lower_toughness_worse():
    (change,) = changes({}, {"models": (model(toughness=3, save=2),)})
    assert [field.verdict for field in change.fields] == ["worse", "better"]
    assert (change.verdict, change.summary) == ("mixed", "Sentries: T 4 -> 3; Sv 3+ -> 2+.")


def test_gaining_an_invulnerable_save_is_better():
    shielded = model(invulnerable_saves=(InvulnerableSave(value=5, against="ranged"),))
    assert fields({}, {"models": (shielded,)}) == [("models[Sentry].invulnerable[ranged]", None, 5, "better")]


@pytest.mark.parametrize(
    ("old", "new", "verdict"), [(D3, D6, "better"), (D6, 1, "worse"), (3, D6, None), (D3, 2, None)]
)
def test_dice_have_a_direction_only_beyond_doubt(old, new, verdict):
    (field,) = fields({"weapons": (weapon(damage=old),)}, {"weapons": (weapon(damage=new),)})
    assert field[3] == verdict


def test_a_weapon_pairs_by_a_near_name():
    assert fields(
        {"weapons": (weapon("The Beacon"),)}, {"weapons": (weapon("Beacon", range=30, ap=-1),)}
    ) == [
        ("weapons[Beacon].name", "The Beacon", "Beacon", None),
        ("weapons[Beacon].range", 24, 30, "better"),
        ("weapons[Beacon].ap", 0, -1, "better"),
    ]


def test_an_unrelated_weapon_is_lost_and_gained():
    found = fields({}, {"weapons": (weapon("Slag thrower", range=12, strength=6),)})
    assert found == [("weapons", "Arc gun", None, None), ("weapons", None, "Slag thrower", None)]


def test_abilities_change_in_value_or_come_and_go():
    def armed(*abilities):
        return {"weapons": (weapon(abilities=abilities),)}

    old = armed(WeaponAbility(name="melta", value=2), WeaponAbility(name="heavy"))
    (change,) = changes(old, armed(WeaponAbility(name="melta", value=4)))
    assert change.summary == "Sentries: Arc gun loses [HEAVY]; Arc gun [MELTA 2] -> [MELTA 4]."


def test_core_abilities_and_keywords():
    old = {"core_abilities": (CoreAbility(name="scouts", value=6),)}
    new = {"core_abilities": (CoreAbility(name="scouts", value=8),), "keywords": keywords("INFANTRY", "FLY")}
    assert changes(old, new)[0].summary == 'Sentries: Scouts 6" -> Scouts 8"; gains the keyword FLY.'


@pytest.mark.parametrize(
    "new",
    [
        {"name": "SENTRIES"},
        {"models": None, "weapons": None, "prices": None, "keywords": None, "core_abilities": None},
        {"models": (model(toughness=None, invulnerable_saves=None),)},
        {"models": (model("Sentry Chief"), model("Sentries"))},
        {"weapons": (weapon("Arc-gun"),)},
        {"weapons": (weapon("Arc guns"),)},
        {"keywords": keywords("SENTRIES", "INFANTRY")},
    ],
)
def test_spelling_layout_and_gaps_are_no_change(new):
    assert changes({}, new) == ()


def test_two_ways_to_print_no_value_are_no_change():
    old, new = ({"weapons": (weapon(skill=None, printed={"skill": cell}),)} for cell in ("N/A", "-"))
    assert changes(old, new) == ()
    assert changes({"models": (model(oc=None, printed={"oc": "-"}),)}, {"models": (model(oc=0),)}) == ()


def test_a_dash_for_control_is_a_change_where_the_source_also_prints_zero():
    wall = datasheet(name="Wall", models=(model(oc=0),))
    old, new = (
        snapshot(datasheet(models=(line,)), wall)
        for line in (model(oc=0), model(oc=None, printed={"oc": "-"}))
    )
    (change,) = diff_snapshots(old, new).changes
    assert change.summary == "Sentries: OC 0 -> none."


def test_a_leader_loses_only_units_that_both_sides_hold():
    hounds, old_guard = datasheet("Hounds"), datasheet("Old Guard", legends=True)

    def keeper(*units):
        return datasheet("Keeper", leads=tuple(Link(name=unit.name, id=unit.id) for unit in units))

    (change,) = diff_snapshots(
        snapshot(keeper(hounds, old_guard), hounds, old_guard), snapshot(keeper(), hounds)
    ).changes
    assert [(field.path, field.old) for field in change.fields] == [("leads", "Hounds")]


def test_a_least_move_keeps_its_plus():
    flying = {"models": (model(move=22, printed={"move": '22+"'}),)}
    (change,) = changes(flying, {"models": (model(move=22),)})
    assert change.summary == 'Sentries: M 22+" -> 22".'


@pytest.mark.parametrize(
    ("names", "kind", "phrase"),
    [
        (["WALL SENTRIES"], "reworded", "the keyword SENTRIES is now called WALL SENTRIES"),
        (["GATE SENTRIES"], "changed", "has the keyword GATE SENTRIES in place of SENTRIES"),
        (["SENTRIES", "WALL SENTRIES"], "changed", "gains the keyword WALL SENTRIES"),
        (["WALKER"], "changed", "gains the keyword WALKER"),
    ],
)
def test_the_keyword_that_names_a_unit_can_be_renamed(names, kind, phrase):
    other = datasheet("Porters", keywords=keywords("GATE SENTRIES"))
    old, new = (snapshot(other, datasheet(keywords=keywords(*each))) for each in (["SENTRIES"], names))
    (change,) = diff_snapshots(old, new).changes
    assert (change.change, change.summary) == (kind, f"Sentries: {phrase}.")

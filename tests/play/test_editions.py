"""Where the editions' attack sequences differ, and when a unit cannot shoot, against odds worked by hand."""

import pytest
from pytest import approx  # noqa: PT013

from tests.link.invented import model
from tests.play.invented import blade, corpus_of, gun, reasons, rule, unit
from warlex.play import Situation, unit_attack_odds

PLAIN = 2 / 3 * 1 / 2 * 1 / 2
AT_MINUS_ONE = 1 / 2 * 1 / 4
# It wounds on 5/6.
SURE = {"strength": "8"}
GUNS = (
    gun(),
    gun("Sidearm", "pistol"),
    gun("Mortar", "blast"),
    gun("Needle", "precision"),
    gun("Hose", "torrent", **SURE),
    gun("Ram", "torrent", ap="-4", **SURE),
    gun("Acid", "torrent, devastating wounds, anti-infantry 2+"),
    gun("Bolt", "torrent", damage="2", ap="-4", **SURE),
)
CHARACTER = ("INFANTRY", "CHARACTER")


def mixed(name, *lines, **fields):
    return unit(
        name,
        rule("\n".join(f"- 1 {each.name}" for each in lines), None, "composition"),
        models=lines,
        **fields,
    )


RECORDS = (
    unit("Raider", weapons=GUNS),
    unit("Tank", weapons=GUNS, keywords=["VEHICLE"]),
    unit("Giant", keywords=["VEHICLE", "TOWERING"]),
    unit("Glider", keywords=["AIRCRAFT"]),
    unit("Sentry"),
    unit("Pair", size=2),
    unit("Guard", wounds="1"),
    unit("Scout", core=["Lone Operative"]),
    unit("Shade", core=['Lone Operative 18"']),
    unit("Marshal", toughness="8", keywords=CHARACTER, core=["Leader"]),
    mixed("Pack", model("Hound", save="6+", wounds="1"), model("Keeper", save="2+", wounds="3")),
    mixed(
        "Court",
        model("Page", save="6+", wounds="1"),
        model("King", save="2+", wounds="5"),
        keywords=CHARACTER,
    ),
    unit(
        "Beast",
        rule(
            "Add 2 to the Attacks and Strength characteristics of melee weapons equipped by this model.",
            "Rage",
        ),
        rule("Add 3 to the Attacks characteristic of this model’s horn.", "Gore"),
        weapons=(blade("Tail", "extra attacks"), blade("Horn", "extra attacks"), blade()),
    ),
)


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """Gives a field of the odds in 10th and in 11th edition, or the odds themselves."""
    corpus = corpus_of(tmp_path_factory.mktemp("editions"), *RECORDS)

    def both(*weapons, by="Raider", at="Sentry", field="mean_damage", **situation):
        sheets = (corpus.snapshot(edition).datasheet for edition in ("10e", "11e"))
        odds = (
            unit_attack_odds(s(by), s(at), weapons=weapons or ["Gun"], situation=Situation(**situation))
            for s in sheets
        )
        return [getattr(each, field) if field else each for each in odds]

    return both


def test_saves_are_resolved_from_the_lowest_where_the_edition_sorts_them(both):
    one, two = 2 * 5 / 6 * 1 / 6, 25 / 36
    # Sorted, the Hound dies unless both dice are sixes, and the Keeper is hurt only by two ones.
    in_turn, by_result = 5 / 6 + 5 / 6 * 1 / 6 + 1 / 6 * 5 / 6, 35 / 36 + 1 / 36
    assert both("2x Hose", at="Pack") == approx([one * 5 / 6 + two * each for each in (in_turn, by_result)])
    assert both("Hose", "Hose", at="Pack") == approx(both("2x Hose", at="Pack"))


def test_devastating_wounds_wait_for_the_whole_unit_or_only_for_their_own_dice(both):
    later, at_once = both("Acid", "Bolt", at="Pair", field="wounds_lost")
    assert later == approx([1 / 36, 5 / 36, 5 / 36, 25 / 36])
    assert at_once == approx([1 / 36, 5 / 36, 30 / 36])


def test_later_weapons_meet_the_leaders_toughness_where_the_edition_says_so(both):
    found = both("Ram", "Gun", at="Guard", target_leaders=["Marshal"])
    assert found == approx([5 / 6 + PLAIN, 5 / 6 + 1 / 6 * PLAIN + 5 / 6 * PLAIN / 3])


def test_precision_picks_the_character_with_the_most_wounds(both):
    king, page = 1 / 3 * 1 / 6, 1 / 3 * 5 / 6
    assert both("Needle", target_leaders=["Court"]) == approx([king, king])
    tenth, eleventh = both("Needle", at="Court", field=None)
    assert (tenth.mean_damage, eleventh.mean_damage) == approx((page, king))
    assert reasons(eleventh.applied)["precision"] == "attacks are allocated to King first"
    assert "precision" in reasons(tenth.not_applied)


@pytest.mark.parametrize(
    ("weapon", "by", "at", "engaged", "expected"),
    [
        ("Gun", "Tank", "Sentry", "attacker", [AT_MINUS_ONE] * 2),
        ("Gun", "Raider", "Tank", "target", [AT_MINUS_ONE] * 2),
        ("Gun", "Tank", "Sentry", "attacker target", [AT_MINUS_ONE] * 2),
        ("Sidearm", "Tank", "Sentry", "attacker", [PLAIN, AT_MINUS_ONE]),
        ("Sidearm", "Raider", "Tank", "target", [PLAIN, AT_MINUS_ONE]),
        ("Sidearm", "Tank", "Tank", "attacker target", [PLAIN] * 2),
        ("Sidearm", "Raider", "Tank", "attacker", [PLAIN] * 2),
        ("Mortar", "Tank", "Sentry", "attacker", [AT_MINUS_ONE] * 2),
        ("Mortar", "Tank", "Sentry", "attacker target", [0, 0]),
        ("Mortar", "Raider", "Tank", "target", [0, 0]),
        ("Gun", "Raider", "Sentry", "attacker", [0, 0]),
        ("Gun", "Tank", "Sentry", "target", [0, 0]),
    ],
)
def test_shooting_at_or_while_engaged(both, weapon, by, at, engaged, expected):
    states = {
        "states": ["engaged"] * ("attacker" in engaged),
        "target_states": ["engaged"] * ("target" in engaged),
    }
    odds = both(weapon, by=by, at=at, field=None, **states)
    assert [each.mean_damage for each in odds] == approx(expected)
    assert [bool(each.warnings) for each in odds] == [not each for each in expected]


def test_plunging_fire_improves_ap_or_bs(both):
    better_ap, better_bs = 1 / 3 * 2 / 3, 5 / 6 * 1 / 4
    assert both(states=["elevated"]) == approx([better_ap, better_bs])
    assert both(states=["elevated"], target_states=["elevated"]) == approx([PLAIN, PLAIN])
    assert both(states=["elevated"], at="Glider") == approx([better_ap, PLAIN])
    assert both(by="Giant", distance=12) == approx([PLAIN, better_bs])
    assert both(by="Giant", distance=13) == both(by="Giant") == approx([PLAIN, PLAIN])
    assert "--distance" in reasons(both(by="Giant", field="not_applied")[1])["Plunging Fire"]


def test_only_a_rule_that_names_it_adds_attacks_to_an_extra_attacks_weapon(both):
    each = 2 / 3 * 2 / 3 * 1 / 2
    assert both("Tail", by="Beast") == approx([each, 3 * each])
    assert both("Horn", by="Beast") == approx([4 * each, 6 * each])
    assert both("Blade", by="Beast") == approx([3 * each] * 2)


@pytest.mark.parametrize(
    ("at", "distance", "more", "reaches"),
    [
        ("Sentry", 24, {}, True),
        ("Sentry", 24.5, {}, False),
        ("Scout", 12, {}, True),
        ("Scout", 13, {}, False),
        ("Scout", 13, {"target_leaders": ["Marshal"]}, True),
        ("Shade", 18, {}, True),
        ("Shade", 19, {}, False),
    ],
)
def test_range_and_lone_operative(both, at, distance, more, reaches):
    for odds in both(at=at, distance=distance, field=None, **more):
        assert odds.mean_damage == approx(PLAIN * reaches)
        assert any("cannot attack" in warning for warning in odds.warnings) != reaches

"""Whole units: which weapons attack, in whose hands, and what is carried from one to the next."""

import pytest
from pytest import approx  # noqa: PT013

from tests.link.invented import model, price, reference
from tests.play.invented import blade, corpus_of, gun, rule, unit
from warlex.play import ModelSetup, Situation, UnitSetup, rank_units, unit_attack_odds
from warlex.text.diagnostics import UsageError

PLAIN = 2 / 3 * 1 / 2 * 1 / 2
KEEN = "Each time the bearer makes an attack, add 1 to the Hit roll."
SURE = {"strength": "8", "ap": "-4"}


def kitted(name, composition, loadout, *rules, **fields):
    return unit(
        name, rule(composition, None, "composition"), rule(loadout, None, "loadout"), *rules, **fields
    )


def marshal(*rules):
    weapons = (gun(attacks="3"), blade("Maul", attacks="2"), blade("Tail", "extra attacks"))
    sheet = kitted(
        "Marshal",
        "- 1 Marshal",
        "This model is equipped with: gun; maul; tail.",
        *rules,
        weapons=weapons,
        keywords=["CHARACTER"],
        core=["Leader"],
    )
    return sheet.model_copy(update={"leads": (reference("Raiders"),)})


RAIDERS = kitted(
    "Raiders",
    "- 1 Raider Chief\n- 4-9 Raiders",
    "The Raider Chief is equipped with: sidearm; blade; cleaver.\n"
    "Every Raider is equipped with: gun; sidearm; blade.",
    rule(
        "For every 5 models in this unit, 1 Raider’s gun can be replaced with 1 lobber.",
        None,
        "wargear_option",
    ),
    rule(KEEN, "Range Finder", label="Wargear"),
    weapons=(
        gun(attacks="2"),
        gun("Sidearm", "pistol"),
        gun("Lobber", profile="shot", attacks="4"),
        gun("Lobber", profile="slug", strength="12", ap="-4", damage="4"),
        blade(),
        blade("Cleaver", damage="2"),
    ),
).model_copy(update={"prices": (price("5 models", "50"), price("10 models", "90"))})
SINGE = (
    "In your Command phase, select one enemy unit. Until the end of the turn, that unit is singed. "
    "Each time a model from your army makes an attack that targets a singed unit, add 1 to the Hit roll."
)
RECORDS = (
    rule(SINGE, "Brand", "detachment_rule", faction="Iron Host", detachment="Bulwark"),
    rule(KEEN, "Reed Whistle", "enhancement", faction="Fen Folk", detachment="Mire"),
    RAIDERS,
    marshal(),
    unit("Sentry", size=20, wounds="2"),
    unit("Mob", size=20, wounds="1", toughness="3", save="6+"),
    unit("Tank", keywords=["VEHICLE"], toughness="10", wounds="12", save="2+"),
    kitted("Brute", "- 1 Brute", "This model is equipped with: 2 blades; odd charm."),
    kitted("Battery", "- 1 Battery", "This model is equipped with: 12 guns."),
    rule(
        f"IRON HOST model only. {KEEN}",
        "Spyglass",
        "enhancement",
        faction="Iron Host",
        detachment="Bulwark",
        points="25",
    ),
)


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    return corpus_of(tmp_path_factory.mktemp("units"), *RECORDS).snapshot("10e").datasheet


@pytest.fixture
def attack(sheet):
    def attack(*weapons, by="Raiders", at="Sentry", melee=False, **situation):
        by = sheet(by) if isinstance(by, str) else by
        return unit_attack_odds(by, sheet(at), weapons=weapons, melee=melee, situation=Situation(**situation))

    return attack


def lines(odds):
    return [(line.count, line.weapon.profile or line.weapon.name) for line in odds.weapons]


def test_a_model_shoots_its_pistol_or_its_other_weapons(attack):
    odds = attack()
    assert (lines(odds), odds.warnings) == ([(4, "Gun"), (1, "Sidearm")], ())
    assert odds.mean_damage == approx(9 * PLAIN)
    assert [line.mean_damage for line in odds.weapons] == approx([8 * PLAIN, PLAIN])
    assert lines(attack(models=10)) == [(9, "Gun"), (1, "Sidearm")]
    assert lines(attack(states=["engaged"])) == [(5, "Sidearm")]


def test_a_model_fights_with_its_best_weapon_and_all_its_extra_attacks(attack):
    odds = attack(melee=True, leaders=["Marshal"])
    assert lines(odds) == [(4, "Blade"), (1, "Cleaver"), (1, "Maul"), (1, "Tail")]
    assert odds.mean_damage == approx(9 * PLAIN)
    assert [line.datasheet for line in odds.weapons] == ["Raiders", "Raiders", "Marshal", "Marshal"]
    brute = attack(by="Brute", melee=True)
    assert lines(brute) == [(1, "Blade")]
    assert "odd charm" in brute.warnings[0]


def test_damage_is_carried_from_weapon_to_weapon(table):
    weapons = (gun("Dart", "torrent", **SURE), gun("Bolt", "torrent", damage="2", **SURE))
    sheet = table(unit("Raider", weapons=weapons), unit("Sentry", size=2)).corpus.snapshot("10e").datasheet

    def lost(*order):
        return unit_attack_odds(sheet("Raider"), sheet("Sentry"), weapons=order).wounds_lost

    assert lost("Dart", "Bolt") == approx([1 / 36, 5 / 36, 30 / 36])
    assert lost("Bolt", "Dart") == approx([1 / 36, 5 / 36, 5 / 36, 25 / 36])


def test_a_setup_gives_the_models_their_wargear_and_the_leader_its_enhancement(attack, sheet):
    models = [ModelSetup("Raider", 3, {"Gun": 1}), ModelSetup("Raider", 1, {"lobber": 1})]
    led = UnitSetup(sheet("Raiders"), models, [UnitSetup(sheet("Marshal"), enhancement="Spyglass")])
    odds = attack(by=led, at="Mob")
    assert lines(odds) == [(3, "Gun"), (1, "shot"), (1, "Gun")]
    assert [line.hits_on for line in odds.weapons] == [3, 3, 2]
    assert [note.weapons for note in odds.applied if note.name == "Spyglass"] == [("Marshal/Gun",)]
    assert lines(attack(by=led, at="Tank"))[1] == (1, "slug")
    sighted = UnitSetup(sheet("Raiders"), [ModelSetup("Raider", 5, {"Gun": 1, "Range finder": 1})])
    assert attack(by=sighted).mean_damage == approx(10 * 5 / 6 * 1 / 4)


def test_a_line_shows_the_profile_after_modifiers(table):
    texts = (
        "Add 2 to the Strength characteristic of weapons equipped by this model.",
        "Each time an attack is allocated to this model, halve the Damage characteristic of that attack.",
    )
    weapon = gun("Gun", "melta 2, rapid fire 1", attacks="D6", damage="D6+1")
    attack = table(unit("Raider", texts[0], weapons=(weapon,)), unit("Sentry", texts[1]))
    (line,) = attack(half_range=True, cover=True, edition="11e").weapons
    assert (line.attacks, line.skill, line.strength, line.ap, line.damage) == ("D6+1", 4, 6, 0, "(D6+3)÷2")
    assert (line.hits_on, line.wounds_on) == (4, 3)


def test_one_re_roll_is_shared_by_all_the_weapons(table):
    text = "Each time this unit is selected to shoot, you can re-roll one Hit roll."
    attack = table(unit("Raider", text, weapons=(gun(), gun("Sling", strength="4", damage="1", ap="-1"))))
    sheet = attack.corpus.snapshot("10e").datasheet
    odds = unit_attack_odds(sheet("Raider"), sheet("Sentry"), weapons=["Gun", "Sling"])
    assert odds.mean_damage == approx(8 / 9 * 1 / 4 + (2 / 3 + 2 / 3 * 1 / 3 * 2 / 3) * 1 / 3)


@pytest.mark.parametrize(
    ("weapons", "call", "warning"),
    [
        (["3x Lobber – shot"], {}, "Raiders cannot have 3 × Lobber: it can have 2 at most"),
        (["Lobber – shot", "Lobber – slug"], {"models": 5}, "with 5 models cannot have 2 × Lobber"),
        (["5x Blade", "Cleaver"], {"models": 5}, "cannot fight with 6 weapons"),
        (["Gun", "Blade"], {}, "ranged and melee weapons cannot attack together"),
        (["Gun"], {"leaders": ["Marshal"]}, 'give "Raiders/Gun" or "Marshal/Gun"'),
        ([], {"models": 11}, "Raiders cannot have 11 models"),
        ([], {"target_leaders": ["Marshal"]}, "Marshal cannot be attached to Sentry"),
        ([], {"leaders": ["Battery"]}, "Battery cannot be attached to Raiders"),
        (["Blade"], {"use": ["Spyglass"], "target_use": ["Spyglass"]}, "Spyglass was not applied"),
        (["Gun"], {"states": ["advanced"]}, "Gun has no Assault"),
        (["Gun"], {"indirect": True}, "Gun has no Indirect Fire"),
        (["Gun"], {"states": ["engagd"]}, "unknown state ‘engagd’; the nearest known: engaged"),
        (["Gun"], {"target_states": ["not singd"]}, "the nearest known: singed"),
        (["Gun"], {"target_states": ["Singed"]}, "no rule in play asks about the state ‘Singed’"),
        (["Gun"], {"states": ["hidden", "not hidden"]}, "both ‘hidden’ and ‘not hidden’"),
        (["Gun"], {"use": ["Spyglass=left"]}, "Spyglass has no option ‘left’"),
        (["Gun"], {"detachments": ["Mire"]}, "Mire is a detachment of Fen Folk"),
        (["Gun"], {"use": ["Reed Whistle"]}, "Reed Whistle is a rule of Fen Folk"),
        (["Gun"], {"target_wounds_left": 3}, "it has 2 at most"),
    ],
)
def test_what_is_not_allowed_is_a_warning(attack, weapons, call, warning):
    (found,) = attack(*weapons, **call).warnings
    assert warning in found


def test_a_state_that_a_rule_in_play_asks_about_is_no_warning(attack):
    assert (
        attack("Gun", target_states=["singed"], states=["on objective"], detachments=["Bulwark"]).warnings
        == ()
    )


def test_a_weapon_can_be_named_with_its_datasheet(attack):
    odds = attack("2 × raiders/gun", "Marshal/Gun", leaders=["Marshal"])
    assert (odds.warnings, odds.mean_damage) == ((), approx(7 * PLAIN))


@pytest.mark.parametrize(
    ("weapons", "call", "message"),
    [
        ([], {"by": "Sentry"}, "default loadout of Sentry is not wholly known"),
        ([], {"by": "Battery", "melee": True}, "carries no melee weapon"),
        (["0x Gun"], {}, "count must be"),
        (["Gun"], {"melee": True}, "is a ranged weapon"),
        (["200x Gun", "200x Lobber – shot"], {}, "limit is 600"),
    ],
)
def test_what_cannot_attack_is_refused(attack, weapons, call, message):
    with pytest.raises(UsageError, match=message):
        attack(*weapons, **call)


def test_a_size_is_made_up_within_the_composition(table):
    lines = (model("Hound", wounds="1"), model("Keeper", wounds="3"))
    attack = table(unit("Sentry", rule("- 2-4 Keepers\n- 3-6 Hounds", None, "composition"), models=lines))
    sizes = {
        size: [each.count for each in attack(target_models=size).target_models] for size in (3, 5, 9, 10)
    }
    assert sizes == {3: [1, 2], 5: [3, 2], 9: [6, 3], 10: [6, 4]}


def test_a_save_can_exclude_a_model_that_shares_a_stat_line(table):
    line = model("Sentry", "4+", "Excluding the Watch-hound.", save="6+", wounds="1")
    composition = rule("- 2 Sentries\n- 1 Watch-hound", None, "composition")
    attack = table(unit("Sentry", composition, models=(line,)))
    assert attack().mean_damage == approx(PLAIN)
    assert attack(target_models=1).mean_damage == approx(1 / 3 * 5 / 6)


def test_a_ranking_is_by_wounds_for_each_100_points(sheet):
    units = [sheet(name) for name in ("Raiders", "Battery", "Brute", "Tank")]
    led = UnitSetup(
        sheet("Raiders"), leaders=[UnitSetup(sheet("Marshal"), enhancement="Spyglass")], points=75
    )
    ranking = rank_units([*units, led], [sheet("Sentry"), sheet("Tank")])
    assert [(row.name, row.points, row.per_100_points[0]) for row in ranking.units] == [
        ("Battery", 50, approx(24 * PLAIN)),
        ("Raiders", 50, approx(18 * PLAIN)),
        ("Raiders led by Marshal", 150, approx((9 * PLAIN + 3 * 5 / 24) / 1.5)),
    ]
    assert ranking.units[0].mean_wounds_lost[1] == approx(12 * 2 / 3 / 36)
    assert [each.name for each in ranking.left_out] == ["Brute", "Tank"]


def test_a_ranking_warns_of_a_rule_that_applies_to_no_unit(sheet):
    def warnings(**situation):
        return rank_units(
            [sheet("Raiders"), sheet("Battery")], [sheet("Mob")], situation=Situation(**situation)
        ).warnings

    assert warnings(use=["Spyglass"]) == ()
    assert "Spyglass was not applied" in warnings(target_use=["Spyglass"])[0]


def test_a_loadout_can_misspell_its_weapon(table):
    option = rule("This model’s great cinder blasta can be replaced with 1 gun.", None, "wargear_option")
    loadout = "This model is equipped with: great cinder blaster."
    attack = table(kitted("Smith", "- 1 Smith", loadout, option, weapons=(gun("Great cinder blasta"), gun())))
    sheet = attack.corpus.snapshot("10e").datasheet
    assert lines(unit_attack_odds(sheet("Smith"), sheet("Sentry"))) == [(1, "Great cinder blasta")]

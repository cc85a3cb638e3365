"""Rules as their IR describes them. Every rule here has a name that says nothing."""

from dataclasses import replace

import pytest
from pytest import approx  # noqa: PT013

from tests.play.invented import blade, gun, reasons, rule, stratagem, unit
from warlex.model import ir
from warlex.modifiers.flatten import flatten
from warlex.play.applying.clauses import Script
from warlex.play.combat import rulebook

PLAIN = 2 / 3 * 1 / 2 * 1 / 2
PLUS_ONE_TO_HIT = 5 / 6 * 1 / 4
ATTACKING = "Each time this model makes an attack"
KEEN = f"{ATTACKING}, add 1 to the Hit roll."


def ploy(effect, when="Your Shooting phase", target="One INFANTRY unit from your army", name="PLOY"):
    return stratagem(f"WHEN: {when}.\nTARGET: {target}.\nEFFECT: {effect}", name)


def test_minus_one_to_hit_is_not_minus_one_to_be_hit(table):
    clumsy = unit("Raider", f"{ATTACKING}, subtract 1 from the Hit roll.")
    hazy = unit("Wisp", "Each time an attack targets this model, subtract 3 from the Hit roll.")
    attack = table(clumsy, hazy)
    assert attack().mean_damage == attack(by="Sentry", at="Wisp").mean_damage == approx(1 / 8)
    assert attack(at="Wisp").mean_damage == approx(1 / 8), "the two are capped together"
    reverse = attack(by="Wisp", at="Raider")
    assert (reverse.mean_damage, reverse.applied, reverse.not_applied) == (approx(PLAIN), (), ())


def test_a_rule_is_its_own_sides_when_a_datasheet_attacks_itself(table):
    odds = table(unit("Raider", KEEN))(at="Raider")
    assert [(note.side, note.reason) for note in odds.applied] == [("attacker", "+1 to the Hit roll")]


@pytest.mark.parametrize(
    ("condition", "situation", "flag"),
    [
        (
            "the target is Battle-shocked",
            {"target_states": ["Battle-shocked"]},
            '--target-state "battle shocked"',
        ),
        ("the target is below its Starting Strength", {"target_states": ["below half-strength"]}, "starting"),
        ("the target is not Below Half-strength", {"target_states": ["at starting strength"]}, '"not below'),
        ("this unit made a Charge move this turn", {"charged": True}, "--charged"),
        ("this unit Remained Stationary this turn", {"stationary": True}, "--stationary"),
        ('the target is within 9"', {"distance": 9}, "--distance"),
        ('the target is not within 9"', {"distance": 10}, "--distance"),
        (
            "the target is within range of an objective marker",
            {"target_states": ["on objective"]},
            "on objective",
        ),
        ('this unit is within 6" of one or more friendly VEHICLE units', {"assume": ["Knack"]}, "--assume"),
    ],
)
def test_an_unknown_condition_is_never_true(table, condition, situation, flag):
    attack = table(unit("Raider", f"{ATTACKING}, if {condition}, add 1 to the Hit roll."))
    unknown = attack()
    assert unknown.mean_damage == approx(PLAIN)
    assert reasons(unknown.not_applied)["Knack"].startswith("unknown condition")
    assert flag in reasons(unknown.not_applied)["Knack"]
    assert attack(use=["Knack"]).mean_damage == approx(PLAIN)
    assert attack(**situation).mean_damage == approx(PLUS_ONE_TO_HIT)


def test_a_false_condition_cannot_be_assumed(table):
    text = f"{ATTACKING} that targets a unit (excluding VEHICLES), add 1 to the Hit roll."
    attack = table(unit("Raider", text), unit("Tank", keywords=["VEHICLE"]))
    assert attack().mean_damage == approx(PLUS_ONE_TO_HIT)
    assert attack(at="Tank", assume=["Knack"]).mean_damage == approx(PLAIN)


def test_the_usual_effect_stands_until_its_replacement_is_known_to_apply(table):
    text = (
        f"{ATTACKING}, re-roll a Hit roll of 1. If the target is within range of an objective marker, "
        "you can re-roll the Hit roll instead."
    )
    attack = table(unit("Raider", text))
    usual = attack()
    assert usual.mean_damage == approx(7 / 9 * 1 / 4)
    assert reasons(usual.not_applied)["Knack"].startswith("in part: unknown condition")
    assert reasons(attack(target_states=["on objective"]).applied) == {"Knack": "re-roll the Hit roll"}


def test_strength_is_compared_with_toughness_after_modifiers(table):
    tough = (
        "Each time a ranged attack targets this INFANTRY unit, if the Strength characteristic of that "
        "attack is greater than the Toughness characteristic of this unit, "
        "subtract 1 from the Wound roll."
    )
    strong = unit("Brute", "Add 1 to the Strength characteristic of weapons equipped by this model.")
    attack = table(unit("Sentry", tough), strong)
    assert reasons(attack().not_applied)["Knack"].startswith("its condition does not hold")
    assert attack(by="Brute").mean_damage == approx(PLAIN)
    assert len(attack(by="Brute").applied) == 2


def test_a_leaders_ability_needs_a_unit_to_lead(table):
    text = (
        "While this model is leading an IRON HOST unit, each time a model in that unit makes an attack, "
        "add 2 to the Hit roll."
    )
    attack = table(unit("Marshal", text, weapons=(gun("Sidearm"),), keywords=["CHARACTER"]))
    assert attack("Sidearm", by="Marshal").mean_damage == approx(PLAIN)
    assert attack("Sidearm", by="Marshal", states=["leading"]).mean_damage == approx(PLUS_ONE_TO_HIT)
    for weapon in ("Gun", "Sidearm"):
        assert attack(weapon, leaders=["Marshal"]).mean_damage == approx(PLUS_ONE_TO_HIT)
    assert attack(target_leaders=["Marshal"]).mean_damage == approx(PLAIN)


def test_what_a_leader_has_for_itself_stays_its_own(table):
    attack = table(unit("Marshal", KEEN, weapons=(gun("Sidearm"),), core=["Feel No Pain 4+", "Stealth"]))
    assert attack(leaders=["Marshal"], target_leaders=["Marshal"]).mean_damage == approx(PLAIN)
    assert attack("Sidearm", leaders=["Marshal"]).mean_damage == approx(PLUS_ONE_TO_HIT)


def test_an_aura_reaches_its_own_unit_and_any_that_is_said_to_use_it(table):
    text = (
        'While a friendly INFANTRY unit is within 6" of this model, each time a model in that unit makes an '
        "attack, add 1 to the Hit roll."
    )
    attack = table(unit("Herald", text), unit("Tank", keywords=["VEHICLE"]))
    assert (
        attack(by="Herald").mean_damage == attack(use=["Herald/Knack"]).mean_damage == approx(PLUS_ONE_TO_HIT)
    )
    assert (
        attack(at="Herald").mean_damage
        == attack(by="Tank", use=["Herald/Knack"]).mean_damage
        == approx(PLAIN)
    )


def test_a_damaged_profile_follows_the_wounds_left(table):
    text = f"While this model has 1-4 wounds remaining, {ATTACKING.lower()}, subtract 3 from the Hit roll."
    attack = table(unit("Raider", rule(text, "DAMAGED", "damaged"), wounds="12"))
    assert [attack(wounds_left=left).mean_damage for left in (None, 5, 4)] == approx([PLAIN, PLAIN, 1 / 8])


@pytest.mark.parametrize(
    "knack",
    [
        rule(
            "Twice per battle, at the start of your Shooting phase, this model can use this ability. If it "
            "does, until the end of the phase, each time this model makes an attack, add 2 to the Hit roll.",
            "Knack",
        ),
        rule(
            "At the start of the battle, select one enemy INFANTRY unit. Each time this model makes an "
            "attack that targets that unit, add 1 to the Hit roll.",
            "Knack",
        ),
        rule(KEEN, "Knack", label="Wargear"),
        rule(KEEN, "Knack", label="Aspects of the Forge"),
    ],
)
def test_a_limit_or_a_choice_waits_to_be_used(table, knack):
    attack = table(unit("Raider", knack))
    assert attack().mean_damage == approx(PLAIN)
    assert reasons(attack().not_applied)["Knack"].startswith("needs --use")
    assert attack(use=["knack"]).mean_damage == approx(PLUS_ONE_TO_HIT)


def test_wargear_that_the_unit_starts_with_applies_by_itself(table):
    loadout = rule("This model is equipped with: gun; blade; range finder.", None, "loadout")
    attack = table(unit("Raider", rule(KEEN, "Range Finder", label="Wargear"), loadout))
    assert attack().mean_damage == approx(PLUS_ONE_TO_HIT)


def test_a_stratagem_keeps_to_its_target_and_its_phase(table):
    effect = "Until the end of the phase, each time your unit makes an attack, add 2 to the Hit roll."
    attack = table(ploy(effect), unit("Tank", keywords=["VEHICLE"]))
    assert (attack().mean_damage, attack(use=["Ploy"]).mean_damage) == approx((PLAIN, PLUS_ONE_TO_HIT))
    for misuse, reason in (
        (attack(by="Tank", use=["Ploy"]), "does not fit its TARGET"),
        (attack("Blade", use=["Ploy"]), "Shooting phase"),
        (attack(target_use=["Ploy"]), "does not bear on this attack"),
    ):
        assert misuse.mean_damage == approx(PLAIN)
        assert reason in reasons(misuse.not_applied)["PLOY"]


def test_an_option_has_to_be_picked(table):
    attack = table(
        ploy(
            "Select [LETHAL HITS] or [SUSTAINED HITS 2]. Until the end of the turn, ranged weapons "
            "equipped by your unit have the selected ability."
        )
    )
    assert "1: lethal hits; 2: sustained hits 2" in reasons(attack(use=["Ploy"]).not_applied)["PLOY"]
    assert attack(use=["Ploy=Lethal Hits"]).mean_damage == approx(1 / 2 * 1 / 4 + 1 / 6 * 1 / 2)
    assert attack(use=["Ploy=2"]).mean_damage == approx(1 / 4)
    assert attack(use=["Ploy=1", "Ploy=2"]).mean_damage == approx(PLAIN)


def test_a_stratagem_on_one_roll_changes_only_one(table):
    when = "Any phase, just after you make a Hit roll for a unit from your army"
    attack = table(ploy("You can re-roll that Hit roll.", when, "That unit"))
    assert attack(count=3, use=["Ploy"]).mean_damage == approx((2 + 19 / 27 * 2 / 3) / 4)


def test_once_per_battle_blanks_one_attack_and_not_all(table):
    text = (
        "Once per battle round, when a ranged attack is allocated to this model, change the Damage "
        "characteristic of that attack to 0."
    )
    attack = table(unit("Sentry", text))
    assert attack(count=2).mean_damage == approx(2 * PLAIN)
    assert attack(count=2, target_use=["Knack"]).mean_damage == approx(1 / 3 * 1 / 3 * 1 / 2)


def test_a_state_that_a_rule_brings_about_switches_on_the_rest(table):
    text = (
        "In your Charge phase, select one enemy unit. Until the start of your next turn, that enemy unit "
        "is dazzled. While a unit is dazzled, each time a model in that unit makes an attack, subtract 1 "
        "from the Hit roll."
    )
    attack = table(unit("Sentry", text))
    assert reasons(attack().not_applied)["Knack"].startswith("needs --target-use")
    assert attack(target_use=["Knack"]).mean_damage == attack(states=["dazzled"]).mean_damage == approx(1 / 8)
    assert attack(by="Sentry", at="Raider", use=["Knack"]).mean_damage == approx(PLAIN)


def test_a_change_on_a_critical_hit_reaches_only_those_attacks(table):
    text = (
        f"{ATTACKING}, if a Critical Hit is scored, improve the Armour Penetration characteristic of "
        "that attack by 3."
    )
    assert table(unit("Raider", text))().mean_damage == approx(1 / 2 * 1 / 4 + 1 / 6 * 1 / 2)


def test_having_an_enhancement_does_not_set_off_its_events(table):
    text = (
        "IRON HOST model only. Each time the bearer ends a Charge move, until the end of the turn, add 4 to "
        "the Attacks characteristic of the bearer’s melee weapons."
    )
    attack = table(rule(text, "Spurs", "enhancement", faction="Iron Host", detachment="Bulwark"))
    assert "--charged" in reasons(attack("Blade", use=["Spurs"]).not_applied)["Spurs"]
    assert attack("Blade", use=["Spurs"], charged=True).mean_damage == approx(5 * PLAIN)


def test_a_roll_under_a_trigger_is_the_triggering_attacks(table):
    attack = table(
        unit("Sentry", "Each time an enemy INFANTRY unit targets this model, subtract 1 from the Hit roll.")
    )
    assert (attack().mean_damage, attack(by="Sentry", at="Raider").mean_damage) == approx((1 / 8, PLAIN))


def test_a_weapons_own_rule_reaches_only_that_weapon(table):
    text = "Each time an attack is made with this weapon, add 2 to the Hit roll."
    attack = table(unit("Raider", rule(text, "Thunderclap"), weapons=(gun("Gun", "thunderclap"), blade())))
    assert (attack().mean_damage, attack("Blade").mean_damage) == approx((PLUS_ONE_TO_HIT, PLAIN))


def test_the_first_failed_save_can_be_blanked(table):
    text = (
        "The first time a saving throw is failed for this INFANTRY model each turn, change the Damage "
        "characteristic of that attack to 0."
    )
    attack = table(unit("Sentry", text))
    assert attack(count=2).mean_damage == approx(2 * PLAIN)
    assert attack(count=2, target_use=["Knack"]).mean_damage == approx(PLAIN * PLAIN)


def test_an_army_rule_and_a_cost_wait_to_be_used(table):
    army = {"kind": "army_rule", "faction": "Iron Host"}
    tokens = rule("You can spend 1 Ember token to Kindle a unit. That unit is Kindled.", "Embers", **army)
    oath = rule(
        f"If your Army Faction is IRON HOST, {ATTACKING.lower()}, add 3 to the Hit roll.", "Oath", **army
    )
    text = (
        "In the Fight phase, when you select this unit to fight, you can spend 2 Ember tokens to Kindle this "
        f"unit. While Kindled, {ATTACKING.lower()}, add 2 to the Hit roll."
    )
    attack = table(tokens, oath, unit("Raider", text))
    assert reasons(attack("Blade").not_applied) == {"Knack": "needs --use, as it has a cost"}
    for name in ("Knack", "Oath"):
        assert attack("Blade", use=[name]).mean_damage == approx(PLUS_ONE_TO_HIT)


def test_two_of_one_ability_are_not_cumulative(table):
    text = "Melee weapons equipped by this model have the [SUSTAINED HITS 1] ability."
    attack = table(unit("Raider", text, weapons=(gun(), blade("Blade", "sustained hits 2"))))
    assert (attack().mean_damage, attack("Blade").mean_damage) == approx((PLAIN, 1 / 4))


def test_a_rule_can_lift_the_penalty_for_shooting_while_engaged(table):
    text = (
        "This model does not suffer the penalty to its Hit rolls for being within Engagement "
        "Range of one or more enemy units."
    )
    attack = table(unit("Raider", text, keywords=["VEHICLE"]), unit("Tank", keywords=["VEHICLE"]))
    assert [attack(by=by, states=["engaged"]).mean_damage for by in ("Raider", "Tank")] == approx(
        [PLAIN, 1 / 8]
    )


def test_a_damage_reroll_is_taken_below_the_average(table):
    attack = table(
        unit("Raider", f"{ATTACKING}, you can re-roll the Damage roll.", weapons=(gun(damage="D6+1"),))
    )
    assert attack().mean_damage == approx(PLAIN * 5.25)


def test_a_rule_that_did_not_compile_is_listed_and_none_of_it_applies(table):
    odds = table(unit("Raider", f"{KEEN} The marsh lights gather."))()
    assert odds.mean_damage == approx(PLAIN)
    assert reasons(odds.not_applied)["Knack"].startswith("not compiled")


def test_a_field_that_the_evaluator_does_not_know_stops_the_effect(table, monkeypatch):
    def with_maximum(rule):
        (scope,) = rule.ir.effects
        capped = replace(scope.effects[0], maximum=3)
        return Script(flatten(ir.RuleIR(effects=(replace(scope, effects=(capped,)),))))

    monkeypatch.setattr(rulebook, "_script", with_maximum)
    odds = table(unit("Raider", KEEN))(use=["Knack"], assume=["Knack"])
    assert odds.mean_damage == approx(PLAIN)
    assert reasons(odds.not_applied)["Knack"].startswith("not supported")

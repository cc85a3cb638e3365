"""The attack sequence and the core abilities, against odds worked out by hand."""

import pytest
from pytest import approx  # noqa: PT013

from tests.link.invented import model
from tests.play.invented import blade, gun, reasons, rule, unit
from warlex.play.combat.volley_builder import wound_needed
from warlex.play.table.edition import Edition, reference_values
from warlex.text.diagnostics import UsageError

PLAIN = 2 / 3 * 1 / 2 * 1 / 2


def armed(*arguments, **fields):
    return unit("Raider", weapons=(gun("Gun", *arguments, **fields),))


def test_the_wound_table():
    assert [wound_needed(strength, 4) for strength in range(1, 10)] == [6, 6, 5, 4, 3, 3, 3, 2, 2]


def test_excess_damage_is_lost_model_by_model(table):
    attack = table(armed(damage="3", ap="-4"), unit("Sentry", size=10))
    odds = attack(count=4)
    assert (odds.mean_damage, odds.mean_wounds_lost) == approx((4, 8 / 3))
    assert odds.models_destroyed == approx([16 / 81, 32 / 81, 24 / 81, 8 / 81, 1 / 81])
    assert attack(count=4, target_models=1).models_destroyed == approx([16 / 81, 65 / 81])


def test_a_wounded_model_takes_the_first_attack(table):
    assert table()(target_wounds_left=1).models_destroyed == approx([1 - PLAIN, PLAIN])


def test_cover_follows_the_edition(table):
    attack = table(unit("Knight", save="3+"))
    assert attack(cover=True).mean_damage == approx(2 / 3 * 1 / 2 * 1 / 3)
    assert attack(cover=True, edition="11e").mean_damage == approx(1 / 2 * 1 / 2 * 1 / 2)
    assert attack("Blade", cover=True, edition="11e").mean_damage == approx(PLAIN)
    armoured = attack(at="Knight", cover=True)
    assert armoured.mean_damage == attack(at="Knight").mean_damage
    assert "3+ Save against AP 0" in reasons(armoured.not_applied)["Benefit of Cover"]


def test_ignores_cover_beats_stealth_only_where_stealth_is_cover(table):
    attack = table(armed("ignores cover"), unit("Sentry", core=["Stealth"]))
    assert attack().mean_damage == approx(1 / 2 * 1 / 4)
    assert attack(edition="11e").mean_damage == approx(PLAIN)


def test_a_snapshots_own_parameter_wins_and_a_borrowed_one_is_named(table):
    edition = Edition({"hazardous.fails_on": [1, 2, 3]}, reference_values()["11e"])
    assert (edition.get("hazardous.fails_on"), edition.get("hazardous.mortal_wounds")) == ([1, 2, 3], 1)
    assert edition.get("save_roll.improvement_cap") is None
    assert edition.reference_used == {"hazardous.mortal_wounds": 1}
    assert table()(cover=True).reference_values["cover.effect"]["roll"] == "armour_save"


def test_heavy_lance_melta_and_rapid_fire_wait_for_their_flags(table):
    weapons = (gun("Gun", "heavy, melta 2, rapid fire 1"), blade("Blade", "lance"))
    attack = table(unit("Raider", weapons=weapons))
    for edition in ("10e", "11e"):
        assert reasons(attack(edition=edition).not_applied) == {
            "heavy": "needs --stationary",
            "melta 2": "needs --half-range",
            "rapid fire 1": "needs --half-range",
        }
        assert attack(stationary=True, edition=edition).mean_damage == approx(5 / 6 * 1 / 4)
    assert attack(half_range=True).mean_damage == attack(distance=12).mean_damage == approx(6 * PLAIN)
    assert attack(distance=12.5).mean_damage == approx(PLAIN)
    assert attack("Blade", charged=True).mean_damage == approx(2 / 3 * 2 / 3 * 1 / 2)
    engaged = attack(stationary=True, states=["engaged", "allowed to shoot"], edition="11e")
    assert engaged.mean_damage == approx(PLAIN)


def test_blast_and_cleave_count_the_targets_models(table):
    attack = table(unit("Raider", weapons=(gun("Gun", "blast"), blade("Blade", "cleave 2"))))
    assert [attack(target_models=n).mean_damage / PLAIN for n in (4, 5, 14)] == approx([1, 2, 3])
    assert attack("Blade", target_models=10, edition="11e").mean_damage == approx(5 * PLAIN)


def test_indirect_fire(table):
    attack = table(armed("indirect fire", skill="2+"))
    assert attack().mean_damage == approx(5 / 6 * 1 / 4)
    assert attack(indirect=True).mean_damage == approx(1 / 2 * 1 / 2 * 1 / 3)
    assert attack(indirect=True, edition="11e").mean_damage == approx(1 / 6 * 1 / 4)
    spotted = attack(indirect=True, stationary=True, target_states=["seen"], edition="11e")
    assert spotted.mean_damage == approx(1 / 2 * 1 / 4)


def test_a_psychic_weapon_ignores_modifiers_where_the_edition_says_so(table):
    attack = table(armed("psychic"), unit("Sentry", core=["Stealth"]))
    assert (attack().mean_damage, attack(edition="11e").mean_damage) == approx((1 / 8, PLAIN))


def test_overwatch_hits_only_on_a_six(table):
    attack = table(unit("Raider", "Each time this model makes an attack, you can re-roll the Hit roll."))
    assert attack(states=["overwatch"]).mean_damage == approx(11 / 36 * 1 / 4)
    assert attack(states=["overwatch"], edition="11e").mean_damage == approx(1 / 6 * 1 / 4)


def test_optional_lethal_hits_are_declined_when_rolling_is_better(table):
    attack = table(armed("lethal hits, anti-infantry 2+, devastating wounds"))
    assert attack().mean_damage == approx(1 / 2 * 5 / 6 + 1 / 6 * 1 / 2)
    declined = attack(edition="11e")
    assert declined.mean_damage == approx(2 / 3 * 5 / 6)
    assert "declined" in reasons(declined.not_applied)["lethal hits"]


def test_an_ability_can_be_for_some_targets_only(table):
    attack = table(armed("devastating wounds: VEHICLE"), unit("Tank", keywords=["VEHICLE"]))
    assert attack().mean_damage == approx(PLAIN)
    assert attack(at="Tank").mean_damage == approx(2 / 3 * (1 / 6 + 1 / 6))


def test_hazardous(table):
    attack = table(armed("hazardous"), unit("Tank", weapons=(gun("Gun", "hazardous"),), keywords=["VEHICLE"]))
    assert attack(count=2).hazard.mortal_wounds == approx([25 / 36, 0, 0, 10 / 36, 0, 0, 1 / 36])
    later = attack(count=2, edition="11e").hazard
    assert (later.chance_of_any_failure, later.mean_mortal_wounds) == approx((5 / 9, 2 / 3))
    assert attack(by="Tank", edition="11e").hazard.mean_mortal_wounds == approx(1)
    assert attack(by="Sentry").hazard is None


def test_an_invulnerable_save_can_be_for_one_kind_of_attack(table):
    attack = table(unit("Sentry", save="6+", invulnerable="4+*", note="* Against ranged attacks only."))
    assert (attack().mean_damage, attack("Blade").mean_damage) == approx((PLAIN, 1 / 3 * 5 / 6))


def test_a_leader_is_attacked_last_unless_the_weapon_has_precision(table):
    marshal = unit("Marshal", toughness="8", save="2+", wounds="1", keywords=["CHARACTER"])
    attack = table(unit("Raider", weapons=(gun(), gun("Needle", "precision"))), marshal)
    assert attack(target_leaders=["Marshal"]).mean_damage == approx(PLAIN)
    sniped = attack("Needle", target_leaders=["Marshal"])
    assert sniped.models_destroyed[1] == approx(1 / 3 * 1 / 6)
    assert [stat_group.name for stat_group in sniped.target_models] == ["Marshal", "Sentry"]


def test_each_rank_of_a_mixed_unit_makes_its_own_saves(table):
    lines = (model("Hound", save="6+", wounds="1"), model("Other models", save="2+", wounds="3"))
    pack = unit("Pack", rule("- 1 Keeper\n- 1-4 Hounds", None, "composition"), models=lines)
    attack = table(pack, armed("torrent", strength="8"))
    odds = attack(at="Pack", count=2)
    hound, keeper = 25 / 36, 5 / 36
    assert odds.mean_damage == odds.mean_wounds_lost == approx(hound + hound * keeper + (1 - hound) * hound)
    assert [(r.name, r.count) for r in attack(at="Pack", target_models=5).target_models] == [
        ("Hound", 4),
        ("Other models", 1),
    ]


def test_an_unknown_weapon_ability_is_listed(table):
    assert "no rule" in reasons(table(armed("thunderclap"))().not_applied)["thunderclap"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"count": 0}, "count must be"),
        ({"count": 200, "weapon": "Storm"}, "limit is 600"),
        ({"target_models": 0}, "from 1 to 100 models"),
        ({"wounds_left": 0}, "at least 1 wound"),
        ({"distance": float("nan")}, "distance"),
        ({"weapon": "Spoon"}, "it has Gun, Storm, Dud"),
        ({"weapon": "Dud"}, "usable strength for Dud"),
        ({"at": "Ghost"}, "Ghost cannot be a target"),
        ({"use": ["Nothing=1"]}, "no rule 'Nothing'"),
    ],
)
def test_what_cannot_be_worked_out_is_refused(table, call, message):
    weapons = (gun(), gun("Storm", attacks="2D6"), gun("Dud", strength="*"))
    attack = table(unit("Raider", weapons=weapons), unit("Ghost").model_copy(update={"models": None}))
    with pytest.raises(UsageError, match=message):
        attack(**call)

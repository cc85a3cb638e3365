import json

import pytest

from tests.army.invented import army_list, hero, sentries
from tests.files import ROOT, write
from warlex.army import army_setups, army_situation, unit_setup
from warlex.play import unit_attack_odds

LIST = ROOT / "examples" / "cinder-host.txt"
TARGET = ("--target", "Furnace Crawler")
SQUAD = ("Ember Guard", "--leader", "Kiln Marshal", "--detachment", "Furnace Vanguard", "--models", "10")


@pytest.fixture
def warlex(run, sample_corpus):
    return lambda *arguments: run(*arguments, "--corpus", sample_corpus)


def damage(result):
    assert result.status == 0, result.err
    return json.loads(result.out)["mean_damage"]


def test_a_unit_attacks_with_its_loadout_leader_and_detachment(warlex):
    near = (*TARGET, "--distance", "6", "--json")
    weapons = [
        part for name in ("8x Cinder rifle", "2x Slag caster", "Cinder pistol") for part in ("--weapon", name)
    ]
    by_hand = damage(warlex("attack", *SQUAD, *weapons, *near))
    assert damage(warlex("attack", "Ember Guard#1", "--army", LIST, *near)) == pytest.approx(
        by_hand, abs=0.01
    )
    assert damage(warlex("attack", "Kiln Marshal", "--army", LIST, *near)) == pytest.approx(by_hand, abs=0.01)
    assert damage(warlex("attack", "Ember Guard#2", "--army", LIST, *near)) < by_hand / 2


def test_the_enhancement_is_in_force(warlex, tmp_path):
    plain = write(
        tmp_path / "list.txt",
        LIST.read_text(encoding="utf-8").replace("  • Enhancements: Brand of the First Kiln\n", ""),
    )
    hammer = ("attack", "Kiln Marshal", "--weapon", "Forge hammer", *TARGET, "--json", "--army")
    assert damage(warlex(*hammer, LIST)) > damage(warlex(*hammer, plain))


def test_which_unit_is_meant_is_said(warlex):
    assert '"Ember Guard#2" is the next' in warlex("attack", "Ember Guard", "--army", LIST, *TARGET).err
    missing = warlex("attack", "Soot Stalker", "--army", LIST, *TARGET)
    assert (missing.status, "it has Kiln Marshal, Ember Guard, Ember Guard#2," in missing.err) == (2, True)


def test_a_list_can_be_compared_in_two_snapshots(warlex):
    out = warlex("attack", "Slag Colossus", "--army", LIST, *TARGET, "--compare", "10e", "11e", "--json").out
    assert [each["snapshot"] for each in json.loads(out)] == ["10e-undated", "11e-undated"]


def test_rank_has_each_attached_unit_at_its_price(warlex):
    units = json.loads(warlex("rank", "--army", LIST, *TARGET, "--json").out)["units"]
    assert sorted((unit["models"], unit["points"]) for unit in units) == [
        (1, 100),
        (1, 265),
        (5, 90),
        (6, 135),
        (11, 280),
    ]
    assert warlex("rank", "--army", LIST, "--faction", "Cinder Host", *TARGET).status == 2


@pytest.mark.parametrize(
    ("others", "chance"), [([], 5 / 6), ([hero("Eel Knight")], 4 / 6), ([hero("Newt Rider")], 4 / 6)]
)
def test_the_list_settles_a_condition_on_the_army(read, others, chance):
    army = read(army_list(hero("Fen Seer", "Warlord"), *others))
    seer, target = unit_setup(army, army.units[0]), army.snapshot.datasheet("Bog Hounds")
    unsettled = unit_attack_odds(seer, target, melee=True)
    settled = unit_attack_odds(seer, target, melee=True, situation=army_situation(army))
    assert settled.mean_damage / unsettled.mean_damage == pytest.approx(chance / (4 / 6))


def test_wargear_that_is_not_legal_is_still_carried(read):
    (setup,) = army_setups(read(army_list(sentries(" 1x Reed gun", " 3x Harpoon"))))
    carried = [sorted(models.wargear) for models in setup.models for _ in range(models.count)]
    assert sorted(carried) == [["Harpoon", "Mud axe"]] * 3 + [["Mud axe", "Reed gun"]] * 2


@pytest.mark.parametrize(
    ("name", "unit", "to_wound"),
    [("space-marines", "Tactical Squad", 5 / 4), ("space-wolves-2", "Intercessor Squad", 1)],
)
def test_a_real_list_settles_oath_of_moment(run, game_corpus, real_inputs, name, unit, to_wound):
    """Re-rolls take 3+ to hit from 2/3 to 8/9. With no such chapter, 3+ to wound also becomes 2+."""
    call = (
        "attack",
        unit,
        "--weapon",
        "Bolt pistol",
        "--target",
        "Chaos Space Marines/Legionaries",
        "--json",
    )
    call += ("--army", real_inputs / "lists" / f"10e-app-{name}.txt", "--corpus", game_corpus)
    gain = damage(run(*call, "--use", "Oath of Moment")) / damage(run(*call))
    assert gain == pytest.approx(4 / 3 * to_wound)

import pytest

from tests.play.invented import corpus_of, rule, stratagem, unit
from warlex.play import usable_stratagems
from warlex.play.table.finding import unit_in_detachment
from warlex.text.diagnostics import UsageError

ANY = "One unit from your army"
CORE = {"faction": None, "detachment": None}


def ploy(name, when, target=ANY, more="", **fields):
    effect = "EFFECT: Add 7 to the Move characteristic of your unit."
    return stratagem(f"WHEN: {when}.\nTARGET: {target}.\n{effect}{more}", name, **fields)


RECORDS = (
    unit("Raider"),
    unit("Tank", keywords=["VEHICLE", "TITANIC"]),
    unit("Marshal", keywords=["INFANTRY", "CHARACTER"]),
    unit("Raider").model_copy(update={"faction": "Fen Wardens"}),
    ploy(
        "DUCK",
        "Your opponent’s Shooting phase or your Fight phase",
        "One IRON HOST INFANTRY unit from your army",
    ),
    ploy(
        "SURGE",
        "Your Movement phase",
        f"{ANY} that is not within Engagement Range of one or more enemy units",
    ),
    ploy("DUEL", "Fight phase", "One CHARACTER unit from your army"),
    ploy("ACE", "Your Command phase", "One TANK ACE unit from your army"),
    rule(
        "VEHICLE units from your army gain the TANK ACE keyword.",
        "Aces",
        "detachment_rule",
        faction="Iron Host",
        detachment="Bulwark",
    ),
    ploy("RIDDLE", "Whenever the marsh lights gather", "One VEHICLE unit from your army"),
    ploy("SALLY", "Your Charge phase", detachment="Vanguard"),
    ploy(
        "SNAP",
        "Any phase",
        more="\nRESTRICTIONS: You cannot target a TITANIC unit with this Stratagem.",
        **CORE,
    ),
    ploy("BREACH", "Any phase", mode="boarding_actions", **CORE),
)


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    return corpus_of(tmp_path_factory.mktemp("ploys"), *RECORDS).snapshot("10e")


@pytest.fixture
def offered(snapshot):
    def offered(unit="Iron Host/Raider", detachment="Bulwark", **query):
        return {
            offer.name: offer for offer in usable_stratagems(snapshot.datasheet(unit), detachment, **query)
        }

    return offered


@pytest.mark.parametrize(
    ("phase", "turn", "names"),
    [
        ("shooting", "opponent", {"DUCK", "SNAP"}),
        ("shooting", "yours", {"SNAP"}),
        ("fight", "yours", {"DUCK", "SNAP"}),
        ("fight", "opponent", {"SNAP"}),
        ("movement", None, {"SURGE", "SNAP"}),
    ],
)
def test_each_phase_keeps_its_own_turn(offered, phase, turn, names):
    assert set(offered(phase=phase, turn=turn)) == names


def test_keywords_come_from_the_unit_and_its_leader(offered):
    assert "DUEL" not in offered()
    assert "DUEL" in offered(leaders=["Marshal"])
    assert "DUCK" not in offered("Tank")


def test_a_keyword_that_the_detachment_can_give_is_left_to_check(offered):
    assert "TANK ACE" in offered("Tank")["ACE"].conditions[0]
    assert "ACE" not in offered()


def test_a_restriction_can_rule_a_unit_out(offered):
    assert "SNAP" not in offered("Tank")
    assert offered()["SNAP"].conditions == ()


def test_what_the_datasheet_cannot_tell_is_left_to_check(offered):
    surge = offered()["SURGE"]
    assert (surge.cp, surge.uncertain, surge.conditions) == (1, False, ("your unit is not engaged",))
    assert offered(states=["not engaged"])["SURGE"].conditions == ()
    assert "SURGE" not in offered(states=["engaged"])


def test_a_battle_shocked_unit_is_offered_nothing(offered):
    assert offered(states=["battle-shocked"]) == {}


def test_an_uncompiled_when_is_uncertain_but_its_target_still_counts(offered):
    riddle = offered("Tank", phase="charge")["RIDDLE"]
    assert (riddle.uncertain, riddle.conditions) == (True, ("its WHEN did not compile",))
    assert "RIDDLE" not in offered()


def test_detachments_and_modes_are_kept_apart(offered):
    assert not {"SALLY", "BREACH"} & set(offered())
    assert offered(detachment=None)["SALLY"].detachment == "Vanguard"
    assert set(offered(detachment=None, mode="boarding_actions")) == {"BREACH"}


def test_the_detachment_says_which_factions_unit_is_meant(snapshot):
    sheet, _ = unit_in_detachment(snapshot, "raider", "bulwark")
    assert sheet.faction.name == "Iron Host"
    with pytest.raises(UsageError, match="Fen Wardens/Raider"):
        unit_in_detachment(snapshot, "raider", None)


def test_a_wrong_phase_is_refused(offered):
    with pytest.raises(UsageError, match="command, movement"):
        offered(phase="psychic")


def test_a_corpus_without_text_gives_the_same_stratagems(tmp_path, offered):
    sheet = corpus_of(tmp_path, *RECORDS, has_text=False).snapshot("10e").datasheet("Iron Host/Raider")
    assert {offer.name for offer in usable_stratagems(sheet, "Bulwark") if offer.when} == set(offered())

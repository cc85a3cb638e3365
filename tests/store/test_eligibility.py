"""What a datasheet can take and who can lead it, where no source lists them."""

from collections import Counter

import pytest

from tests.link.invented import FACTION, keywords, link, reading, reference, rule, sheet, stratagem
from tests.store.invented import write_corpus
from warlex import load_corpus
from warlex.model.base import Holding
from warlex.text.diagnostics import UsageError

STAND_IN = (
    "If a PILOT model from your army can be attached to a TANK CREW unit, "
    "it can be attached to this unit instead."
)
GIFT = "This model has the Stealth ability."


def unit(name, *own, **fields):
    listed = keywords(*own, name.upper()) + keywords("IRON HOST", is_faction=True)
    return sheet(name, keywords=fields.pop("more", ()) + listed, **fields)


def of_model(model, *names):
    return tuple(keyword.model_copy(update={"model": model}) for keyword in keywords(*names))


def aimed(name, target, more=""):
    effect = "Until the end of the phase, your unit has the Stealth ability."
    return stratagem(f"WHEN: Your Shooting phase.\nTARGET: {target}\nEFFECT: {effect}{more}", name)


def in_detachment(kind, name, text, **fields):
    return rule(text, name, kind, faction=FACTION, detachment="Bulwark", **fields)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    leads = (reference("Tank Crew"), reference("Lost Patrol"), reference("Iron Host Sapper"))
    records = [
        unit("Tank Ace", "CHARACTER", "PILOT", leads=leads),
        unit("Old Iron", "CHARACTER", "EPIC HERO", "PILOT", supports=(reference("Siege Tank"),)),
        unit("Quartermaster", "CHARACTER", leads=(reference("Tank Crew"),)),
        unit("Deserter", "CHARACTER", "PILOT", rules=(rule("This model cannot be given Enhancements."),)),
        unit("Staff Car", more=of_model("Colonel", "CHARACTER") + of_model("Driver", "PILOT")),
        unit("Tank Crew", "INFANTRY"),
        unit("Spare Crew", "INFANTRY", rules=(rule(STAND_IN, "Reserves"),)),
        unit("Diggers", "INFANTRY", "SAPPER"),
        unit("Siege Tank", "VEHICLE"),
        aimed("HULL DOWN", "One IRON HOST VEHICLE unit from your army that is not engaged."),
        aimed("SCATTER", "One IRON HOST unit from your army (excluding VEHICLE units)."),
        aimed("ROLL ON", "One SPEARTIP unit from your army."),
        aimed("GARBLED", "One unit of whichever sort pleases the wind."),
        in_detachment("detachment_rule", "Tip", "VEHICLE units from your army have the SPEARTIP keyword."),
        in_detachment("enhancement", "Goggles", f"PILOT model only. {GIFT}", points="10"),
        in_detachment("enhancement", "Medal", f"IRON HOST model only. {GIFT}"),
        in_detachment("enhancement", "Heirloom", f"OLD IRON model only. {GIFT}"),
        in_detachment("enhancement", "Netting", f"VEHICLE model only. {GIFT}", label="Upgrade"),
    ]
    whole = (Holding(what="datasheet", faction=FACTION),)
    snapshot = link(reading("a.json", *records, holdings=whole))
    with load_corpus(write_corpus(tmp_path_factory.mktemp("taking"), snapshot)) as corpus:
        yield corpus


def names(links):
    return [link.name + ("" if link.certain else "?") for link in links]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Siege Tank", ["GARBLED?", "HULL DOWN", "ROLL ON"]), ("Tank Crew", ["GARBLED?", "SCATTER"])],
)
def test_stratagems_follow_the_target_and_the_keywords_that_the_detachment_gives(corpus, name, expected):
    found = corpus.datasheet(name)
    assert names(found.stratagems) == expected
    assert all(link.derived and link.target.kind == "stratagem" for link in found.stratagems)
    assert found.record.stratagems is None


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Tank Ace", ["Goggles", "Medal"]),
        ("Quartermaster", ["Medal"]),
        ("Old Iron", ["Heirloom"]),
        ("Deserter", []),
        ("Staff Car", ["Medal"]),
        ("Tank Crew", []),
        ("Siege Tank", ["Netting"]),
    ],
)
def test_enhancements_follow_the_bearer_and_the_core_limits(corpus, name, expected):
    assert names(corpus.datasheet(name).enhancements) == expected


def test_only_a_stratagem_or_an_enhancement_can_be_taken(corpus):
    with pytest.raises(UsageError, match="Tip is not a stratagem or an enhancement"):
        corpus.datasheet("Siege Tank").can_take(corpus.find("Tip"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Tank Crew", ["Quartermaster", "Tank Ace"]),
        ("Spare Crew", ["Tank Ace"]),
        ("Diggers", ["Tank Ace"]),
        ("Siege Tank", ["Old Iron"]),
        ("Staff Car", []),
    ],
)
def test_leaders_come_from_their_lists_and_from_the_units_abilities(corpus, name, expected):
    assert names(corpus.datasheet(name).led_by) == expected


def test_what_a_part_of_a_faction_cannot_tell_is_unknown(tmp_path):
    with load_corpus(write_corpus(tmp_path, link(reading("a.txt", unit("Tank Crew"))))) as corpus:
        crew = corpus.datasheet("Tank Crew")
        assert (crew.led_by, crew.stratagems, crew.enhancements) == (None, None, None)


@pytest.mark.parametrize("listed", ["BEAST", "BEASTS"])
def test_a_keyword_matches_in_either_number(tmp_path, listed):
    records = [
        unit("Bog Hounds", listed),
        aimed("BAY", "One BEAST unit from your army."),
        aimed("HOWL", "One BEASTS unit from your army."),
    ]
    whole = (Holding(what="datasheet", faction=FACTION),)
    with load_corpus(write_corpus(tmp_path, link(reading("a.json", *records, holdings=whole)))) as corpus:
        assert names(corpus.datasheet("Bog Hounds").stratagems) == ["BAY", "HOWL"]


def test_the_views(corpus):
    sql = "SELECT leader, relation, unit, unit_id IS NULL, rule_id FROM v_leaders WHERE unit NOT LIKE 'Tank%'"
    assert corpus.query(sql) == [
        ("Old Iron", "supports", "Siege Tank", 0, None),
        ("Tank Ace", "leads", "Diggers", 0, None),
        ("Tank Ace", "leads", "Lost Patrol", 1, None),
        ("Tank Ace", "leads", "Spare Crew", 0, "iron-host/spare-crew/ability/reserves"),
    ]
    sql = "SELECT d.name, e.points FROM v_enhancements e JOIN v_detachments d ON d.id = e.detachment_id"
    assert corpus.query(f"{sql} WHERE e.name = 'Goggles'") == [("Bulwark", 10)]


@pytest.mark.parametrize(("relation", "every"), [("enhancements", 20), ("stratagems", 60)])
def test_the_rules_agree_with_the_lists_of_the_export(game_corpus, relation, every):
    """The export's lists have faults of their own, such as enhancements for units that are no CHARACTER."""
    agrees = Counter()
    with load_corpus(game_corpus) as corpus:
        for found in corpus.snapshot("10e").datasheets[::every]:
            listed = {link.id for link in getattr(found, relation)}
            for each in found.faction.rules_of(relation[:-1]):
                if each.mode == "standard" and (answer := found.can_take(each)) is not None:
                    agrees[answer == (each.id in listed)] += 1
    assert agrees[True] / agrees.total() > 0.95

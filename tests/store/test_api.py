import subprocess
import sys

import pytest

import warlex
from tests.store import invented
from warlex.model.scopes import Scopes
from warlex.model.values import Dice
from warlex.store import AmbiguousNameError, Datasheet, Detachment, Parameter, Rule, UnknownNameError, Weapon
from warlex.text.diagnostics import UsageError


@pytest.fixture
def reeve(snapshot):
    return snapshot.datasheet("Ka’ra Rêve")


def test_snapshots_run_from_oldest_to_newest(corpus):
    ids = ["10e-undated", "10e-2024-05-06", "10e-2026-01-02", "11e-undated"]
    assert [snapshot.id for snapshot in corpus.snapshots] == ids


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("10e", "10e-2026-01-02"),
        ("11E", "11e-undated"),
        ("10e-undated", "10e-undated"),
        (None, "11e-undated"),
    ],
)
def test_an_edition_means_its_newest_snapshot(corpus, name, id):
    assert corpus.snapshot(name).id == id


def test_an_unknown_snapshot_lists_those_that_exist(corpus):
    with pytest.raises(UsageError, match=r"'9e'.*10e-undated, 10e-2024-05-06") as raised:
        corpus.snapshot("9e")
    assert len(raised.value.candidates) == 4


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("KA'RA REVE", "fen/reeve"),
        ("fen wardens/kara reve", "fen/reeve"),
        ("fen/punt", "fen/punt"),
        ("Legends/Siege Punt", "fen/punt-legends"),
        ("Space Marines/Skiff", "marines/skiff"),
        ("Adeptus Astartes/Skiff", "marines/skiff"),
        ("Black Templars/Skiff", "templars/skiff"),
        ("Dark Angels/Skiff", "marines/skiff"),
    ],
)
def test_a_datasheet_is_found_by_any_of_its_names(snapshot, name, id):
    assert snapshot.datasheet(name).id == id


@pytest.mark.parametrize(
    ("name", "candidates"),
    [
        ("skiff", ("Fen Wardens/Skiff", "Space Marines/Skiff", "Black Templars/Skiff")),
        ("Fen Wardens/Siege Punt", ("fen/punt", "fen/punt-legends")),
    ],
)
def test_an_ambiguous_name_lists_names_that_are_not(snapshot, name, candidates):
    with pytest.raises(AmbiguousNameError, match=", ".join(candidates)) as raised:
        snapshot.datasheet(name)
    assert raised.value.candidates == candidates
    assert len({snapshot.datasheet(candidate) for candidate in candidates}) == len(candidates)


@pytest.mark.parametrize("name", ["", "/", "Orks/Skiff", "%", "Skif"])
def test_an_unknown_name_lists_a_short_list_whole(snapshot, name):
    with pytest.raises(UnknownNameError, match="Fen Wardens/Ka’ra Rêve"):
        snapshot.datasheet(name)


def test_an_unknown_name_among_many_lists_the_nearest(tmp_path):
    names = [f"Levy {number}" for number in range(40)] + ["Heron Riders"]
    datasheets = [invented.datasheet(str(number), name) for number, name in enumerate(names)]
    invented.write_corpus(tmp_path, invented.snapshot(datasheets=datasheets, rules=(), parameters=()))
    with warlex.load_corpus(tmp_path) as corpus, pytest.raises(UnknownNameError) as raised:
        corpus.datasheet("Herron Rider")
    assert raised.value.candidates == ("Fen Wardens/Heron Riders",)


def test_the_corpus_looks_in_the_newest_snapshot_that_has_the_name(corpus):
    assert corpus.datasheet("kara reve").snapshot.id == "10e-2026-01-02"
    assert corpus.find("Reach").snapshot.id == "11e-undated"
    assert corpus.find("Reach", snapshot="10e-undated").snapshot.id == "10e-undated"


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("duck/weave", "core/duck"),
        ("Boarding Actions/Duck/Weave", "boarding/duck"),
        ("Kara Reve/Dread Hymn", "fen/reeve/hymn"),
        ("Fen Wardens/Mire Host/Sink", "fen/host/sink"),
        ("Dread Hymn (Aura, Bondsman)", "fen/reeve/hymn"),
    ],
)
def test_a_rule_is_found_by_its_owner_and_is_standard_unless_asked(snapshot, name, id):
    assert snapshot.rule(name).id == id


def test_a_kind_narrows_the_search_for_a_rule(snapshot):
    assert snapshot.rule("Sink", kind="stratagem").cp == 1
    with pytest.raises(UnknownNameError, match="no army rule 'Sink'"):
        snapshot.rule("Sink", kind="army_rule")


def test_a_weapon_is_found_by_profile_or_kind(reeve):
    assert reeve.weapon("arc gun - high").attacks == Dice(sides=6, bonus=3)
    assert reeve.weapon("melee/Gaff").range is None
    with pytest.raises(AmbiguousNameError, match="Arc gun – low, Arc gun – high"):
        reeve.weapon("Arc gun")


def test_factions_are_found_by_their_other_names(snapshot):
    assert [str(faction) for faction in snapshot.factions] == ["Fen Wardens", "Space Marines"]
    assert snapshot.faction("adeptus astartes") is snapshot.factions[1]
    with pytest.raises(UnknownNameError, match="Fen Wardens, Space Marines"):
        snapshot.faction("Orks")


def test_everything_links_to_everything(snapshot, reeve):
    wardens, host = snapshot.faction("Fen Wardens"), snapshot.detachment("mire host")
    assert reeve.faction is host.faction is wardens
    assert wardens.datasheet("Skiff").snapshot is snapshot
    assert reeve.weapons[0].datasheet is reeve.abilities[0].owner is reeve
    assert reeve.army_rules[0].target is wardens.army_rules[0]
    assert reeve.stratagems[0].target is host.stratagems[0]
    assert [link.target for link in reeve.leads] == [snapshot.get("fen/punt"), None]
    assert reeve.rule("Dread Hymn").items[0].target is reeve.weapon("melee/Gaff")
    assert host.enhancements[0].weapons[0].owner.owner is host
    assert snapshot.parameter("hazardous.fails_on").rule is snapshot.rule("Reach")
    assert snapshot.rule("Reach").faction is None


def test_unknown_is_none_and_nothing_is_empty(snapshot):
    assert (snapshot.get("fen/punt").weapons, snapshot.get("fen/skiff").weapons) == ((), None)
    assert (snapshot.get("fen/reeve").supports, snapshot.get("fen/skiff").supports) == ((), None)
    assert "deep_strike.distance" not in snapshot.parameter_values


def test_each_entry_has_every_field_of_its_record(snapshot, reeve):
    entries = [
        *snapshot.datasheets,
        *snapshot.detachments,
        *snapshot.rules,
        *snapshot.parameters,
        *reeve.weapons,
    ]
    assert {type(entry) for entry in entries} == {Datasheet, Detachment, Rule, Parameter, Weapon}
    linked = {"faction", "owner", "weapons", "army_rules", "leads", "led_by", "stratagems", "enhancements"}
    for entry in entries:
        fields = {name: getattr(entry, name) for name, _ in entry.record}
        assert {name for name, value in entry.record if fields[name] != value} <= linked


def test_a_rule_shows_its_preferred_wording_and_its_diagnostics(reeve):
    hymn = reeve.rule("Dread Hymn")
    assert (hymn.text, hymn.status, hymn.meaning) == (invented.HYMN, "unparsed", None)
    assert hymn.ir.unparsed[0].span == (0, len(invented.HYMN))
    assert [place.first_line for place in hymn.provenance] == [21]
    assert [diagnostic.code for diagnostic in hymn.diagnostics] == ["keyword_loss_suspected"]


def test_names_are_those_that_the_compiler_had(snapshot, reeve):
    written = invented.snapshot()
    scopes = Scopes(written.datasheets, written.rules)
    assert vars(snapshot.names) == vars(scopes.snapshot)
    assert vars(reeve.names) == vars(scopes.datasheet(reeve.id)) | {"parent": reeve.faction.names}
    assert warlex.parse_rule(invented.HYMN, context=reeve).compiled.text == invented.HYMN


def test_reading_a_datasheet_loads_no_parser_and_no_ir(corpus):
    program = f"""
import sys, warlex
datasheet = warlex.load_corpus({str(corpus.path)!r}).snapshot("10e").datasheet("Kara Reve")
print(len(datasheet.weapons[1].abilities), datasheet.rules[0].status)
print({{"lark", "bs4", "lxml", "rich"}} & set(sys.modules))
print(warlex.model.records.Wording.__pydantic_complete__)
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert printed.stdout.splitlines() == ["4 unparsed", "set()", "False"]


def test_a_record_can_be_read_without_some_fields(snapshot):
    whole, bare = snapshot.record, snapshot.record_without("ir")
    assert any(rule.wordings[0].ir for rule in whole.rules)
    assert not any(rule.wordings[0].ir for rule in bare.rules)
    assert [rule.wordings[0].text for rule in bare.rules] == [rule.wordings[0].text for rule in whole.rules]

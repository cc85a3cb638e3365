import json

import pytest
from jsonschema import Draft202012Validator

from tests.store import invented
from warlex import export
from warlex.model.base import FORMAT_VERSION
from warlex.model.records import DatasheetRecord


def read(path):
    return json.loads(path.read_bytes())


def schema_errors(path):
    """What is wrong with a file, by the schema that it names."""
    document = read(path)
    validator = Draft202012Validator(read(path.parent / document["$schema"]))
    return [error.message for error in validator.iter_errors(document)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    snapshots = invented.snapshot("11e", None), invented.snapshot("10e", None)
    folder = invented.write_corpus(tmp_path_factory.mktemp("invented"), *snapshots)
    export.write_schema(folder)
    return folder


@pytest.fixture
def wardens(folder):
    return read(folder / "json/10e-undated/fen-wardens.json")


def test_each_faction_has_a_file_and_so_do_the_core_rules(folder):
    names = sorted(path.name for path in (folder / "json/10e-undated").iterdir())
    assert names == ["core.json", "fen-wardens.json", "space-marines.json"]
    core = read(folder / "json/10e-undated/core.json")
    assert (core["faction"], core["format_version"]) == (None, FORMAT_VERSION)
    assert {rule["faction"] for rule in core["rules"]} == {None}


@pytest.mark.parametrize("part", ["datasheets", "detachments", "rules", "parameters", "diagnostics"])
def test_every_record_is_in_one_file(folder, part):
    written = sum(len(read(path)[part]) for path in (folder / "json/10e-undated").iterdir())
    assert written == len(getattr(invented.snapshot(), part))


def test_a_datasheet_is_written_whole(wardens):
    assert DatasheetRecord.model_validate(wardens["datasheets"][0]) == invented.snapshot().datasheets[0]


def test_a_diagnostic_is_in_the_file_of_its_record(wardens):
    assert [diagnostic["code"] for diagnostic in wardens["diagnostics"]] == ["keyword_loss_suspected"]


def test_the_tags_of_a_name_are_fields(wardens):
    tags = {name: value for name, value in wardens["rules"][0].items() if name.startswith("is")}
    assert tags == {"isAura": True, "isPain": False, "isPsychic": False, "isBondsman": True}


def test_any_faction_gets_a_safe_file_of_its_own(tmp_path):
    factions = ["../../out", "Core", "CON", "???", "Ka’ra", "KARA", "x" * 300]
    datasheets = [invented.datasheet(str(n), "Punt", faction) for n, faction in enumerate(factions)]
    summary = export.write_snapshot(
        invented.snapshot(datasheets=datasheets, detachments=(), rules=()), tmp_path
    )
    stems = {path.stem for path in (tmp_path / "json/10e-2026-01-02").iterdir()}
    assert stems == {"core", "out", "core-2", "con-2", "faction", "kara", "kara-2", "x" * 56}
    assert all(read(tmp_path / file.path)["faction"] == file.faction for file in summary.files)


def test_the_manifest_has_sources_counts_and_credit(folder):
    manifest = read(folder / "manifest.json")
    assert (manifest["format_version"], manifest["credit"]) == (FORMAT_VERSION, "Powered by Wahapedia")
    assert [snapshot["id"] for snapshot in manifest["snapshots"]] == ["10e-undated", "11e-undated"]
    assert [diagnostic["path"] for diagnostic in manifest["diagnostics"]] == ["notes.txt"]
    oldest = manifest["snapshots"][0]
    assert oldest["sources"][0]["tally"]["kept"] == 25
    assert (oldest["counts"]["datasheets"], oldest["counts"]["weapon_profiles"]) == (6, 4)
    assert oldest["counts"]["statuses"] == {"compiled": 1, "reference": 2, "unparsed": 5}


def test_the_files_follow_their_schemas(folder):
    for path in [folder / "manifest.json", *folder.glob("json/*/*.json")]:
        assert schema_errors(path) == []


@pytest.mark.parametrize(
    "change", [{"format_version": FORMAT_VERSION + 1}, {"rules": [{"id": "x"}]}, {"x": 1}]
)
def test_the_schema_refuses_what_is_not_the_format(folder, wardens, change):
    assert not Draft202012Validator(read(folder / "schema/rules.schema.json")).is_valid(wardens | change)


@pytest.mark.parametrize(
    ("effect", "valid"),
    [
        ({"kind": "reroll", "roll": {"kind": "roll", "types": ["hit"]}}, True),
        ({"kind": "reroll", "roll": {"kind": "roll", "types": ["luck"]}}, False),
        ({"kind": "wish", "roll": {"kind": "roll", "types": ["hit"]}}, False),
        ({"roll": {"kind": "roll", "types": ["hit"]}}, False),
    ],
)
def test_the_schema_checks_each_node_by_its_kind(folder, wardens, effect, valid):
    wardens["rules"][0]["wordings"][0]["ir"]["effects"] = [effect]
    assert Draft202012Validator(read(folder / "schema/rules.schema.json")).is_valid(wardens) == valid


@pytest.mark.parametrize("name", ["rules", "manifest"])
def test_a_schema_has_the_format_version_and_describes_every_node(folder, name):
    schema = read(folder / f"schema/{name}.schema.json")
    Draft202012Validator.check_schema(schema)
    assert schema["format_version"] == FORMAT_VERSION
    nodes = {name: node for name, node in schema["$defs"].items() if "properties" in node}
    assert [name for name, node in nodes.items() if not node.get("description")] == []


def test_the_compiled_sample_follows_its_schemas(sample_corpus):
    paths = [sample_corpus / "manifest.json", *sample_corpus.glob("json/*/*.json")]
    assert len(paths) > 1
    assert [error for path in paths for error in schema_errors(path)] == []

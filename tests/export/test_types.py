"""The schemas give whole types to both generators, and warlex.d.ts fits every JSON file."""

import json
import re
import subprocess
import sys
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location

import pytest
from jsonschema import Draft202012Validator

from tests.files import ROOT
from tests.node_tools import run_tool
from warlex.export.schema import DOCUMENTS

UNIONS = ("Effect", "Thing", "Amount", "Condition", "Doing", "Detail", "EquipmentRule", "WargearLimit")
RULES = "schema/rules.schema.json"
# A wrong field, word or kind must be an error, and `kind` must narrow a union.
USES = """
export const amount = (e: Effect): Amount | null => (e.kind === "modify_roll" ? e.amount : null);
// @ts-expect-error
export const field = (effect: Effect) => effect.kind === "reroll" && effect.amount;
// @ts-expect-error
export const word: Thing = { kind: "role", role: "the_weather" };
// @ts-expect-error
export const kind: Thing = { kind: "wish" };
export const start = (thing: Thing): number | undefined => thing.span?.[0];
"""


def read(path):
    return json.loads(path.read_bytes())


def documents(corpus):
    """Each JSON file of a corpus, with the path of its schema."""
    for path in sorted(corpus.rglob("*.json")):
        if path.parent.name == "reports":
            yield path, "schema/diff.schema.json"
        elif path.parent.name != "schema" and not path.name.startswith("."):
            with path.open(encoding="utf-8") as file:
                named = re.search(r'"\$schema": ?"([^"]+)"', file.read(200))[1]
            yield path, (path.parent / named).resolve().relative_to(corpus.resolve()).as_posix()


def check_in_typescript(folder, module, typed):
    """Has the compiler check each file, as a literal, against its type in the module."""
    lines = [f'import type {{ Amount, Effect, Thing }} from "{module}";', USES]
    for number, (path, name) in enumerate(typed):
        lines.append(f'export const file{number}: import("{module}").{name} = {path.read_text("utf-8")};')
    (folder / "check.ts").write_text("\n".join(lines), encoding="utf-8")
    run_tool("tsc", "--strict", "--noEmit", "check.ts", cwd=folder)


def node_names(corpus):
    definitions = read(corpus / RULES)["$defs"]
    return {
        name for name, each in definitions.items() if "const" in each.get("properties", {}).get("kind", {})
    }


@pytest.fixture(scope="module")
def python_types(sample_corpus, tmp_path_factory):
    @cache
    def python_types(schema):
        path = tmp_path_factory.mktemp("generated") / f"{DOCUMENTS[schema].__name__}.py"
        command = [sys.executable, "-m", "datamodel_code_generator", "--input", sample_corpus / schema]
        subprocess.run([*command, "--output", path], check=True, capture_output=True)
        spec = spec_from_file_location(f"generated_{path.stem}", path)
        sys.modules[spec.name] = module = module_from_spec(spec)
        spec.loader.exec_module(module)
        return vars(module)

    return python_types


def loads_whole(python_types, path, schema):
    loaded = python_types(schema)[DOCUMENTS[schema].__name__].model_validate_json(path.read_bytes())
    return loaded.model_dump(mode="json", by_alias=True, exclude_unset=True) == read(path)


def test_every_json_file_has_a_schema_that_it_follows(sample_corpus):
    found = list(documents(sample_corpus))
    assert {schema for _, schema in found} == set(DOCUMENTS)
    for path, schema in found:
        Draft202012Validator(read(sample_corpus / schema)).validate(read(path))


def test_the_unions_have_the_names_that_the_docs_give_them(sample_corpus):
    reference = (ROOT / "docs" / "ir.md").read_text(encoding="utf-8")
    assert [name for name in UNIONS if f"### `{name}`" not in reference] == []
    assert set(UNIONS) <= read(sample_corpus / RULES)["$defs"].keys()


def test_a_validator_visits_each_node_a_few_times_however_deep_it_is(sample_corpus):
    visits = []

    class Counted(dict):
        def __contains__(self, key):
            visits.append(key)
            return super().__contains__(key)

    def visits_at(depth):
        effect = Counted(kind="may")
        for _ in range(depth):
            effect = {"kind": "until", "ends": [], "effects": [effect]}
        visits.clear()
        schema = {"$ref": "#/$defs/Effect", "$defs": read(sample_corpus / RULES)["$defs"]}
        Draft202012Validator(schema).validate(effect)
        return len(visits)

    assert visits_at(3) == visits_at(0) > 0


def test_our_declarations_fit_every_json_file(sample_corpus, tmp_path):
    (tmp_path / "warlex.d.ts").write_bytes((sample_corpus / "schema/warlex.d.ts").read_bytes())
    typed = [(path, DOCUMENTS[schema].__name__) for path, schema in documents(sample_corpus)]
    check_in_typescript(tmp_path, "./warlex", typed)


def test_json_schema_to_typescript_gives_every_node(sample_corpus, tmp_path):
    generated = run_tool("json2ts", sample_corpus / RULES, cwd=tmp_path)
    declared = set(re.findall(r"^export \w+ (\w+)", generated, re.M))
    assert {*UNIONS, *node_names(sample_corpus)} <= declared
    assert [name for name in declared if name[-1].isdigit()] == []
    (tmp_path / "rules.d.ts").write_text(generated, encoding="utf-8")
    typed = [(path, "RulesFile") for path, schema in documents(sample_corpus) if schema == RULES]
    check_in_typescript(tmp_path, "./rules", typed)


def test_datamodel_code_generator_gives_every_node(sample_corpus, python_types):
    generated = python_types(RULES)
    assert set(UNIONS) <= generated.keys()
    assert [name for name in node_names(sample_corpus) if "kind" not in generated[name].model_fields] == []
    with pytest.raises(ValueError, match="wish"):
        generated["Effect"].model_validate({"kind": "wish"})


@pytest.mark.parametrize(("corpus", "every"), [("sample_corpus", 1), ("game_corpus", 12)])
def test_generated_python_loads_the_files_without_loss(python_types, request, corpus, every):
    """All the files of the game take a minute."""
    files = list(documents(request.getfixturevalue(corpus)))[::every]
    assert [path.name for path, schema in files if not loads_whole(python_types, path, schema)] == []

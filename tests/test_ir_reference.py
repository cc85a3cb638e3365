import re

from tools.ir_reference import PAGE, page
from warlex.model.compiled import CompiledText


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run make docs"


def test_every_node_in_the_schema_has_an_entry():
    definitions = CompiledText.model_json_schema()["$defs"].values()
    kinds = {d["properties"]["kind"]["const"] for d in definitions if "kind" in d.get("properties", ())}
    assert "on_attack" in kinds
    assert kinds <= set(re.findall(r"^### `(\w+)`", page(), re.MULTILINE))


def test_the_example_compiles():
    assert "\nstatus: compiled\n" in page()

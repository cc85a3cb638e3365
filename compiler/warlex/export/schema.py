"""schema/: JSON Schema for the JSON files and the manifest, from the records and their docstrings."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_json

from warlex.export.files import COMMON_TAGS, RULES_SCHEMA, RulesFile, tag_field
from warlex.export.manifest import MANIFEST_SCHEMA, Manifest
from warlex.model.base import FORMAT_VERSION
from warlex.model.records import RuleRecord


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        """A title that only repeats the field's name makes code generators invent a type for each."""
        return False


def write_schema(folder: Path) -> None:
    """Writes the schemas under the output folder."""
    for path, schema in ((RULES_SCHEMA, _rules_schema()), (MANIFEST_SCHEMA, _schema(Manifest))):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(to_json(schema, indent=2) + b"\n")


def _schema(document: type[BaseModel]) -> dict[str, Any]:
    schema = document.model_json_schema(schema_generator=_Generator)
    schema["properties"]["format_version"] = {
        "const": FORMAT_VERSION,
        "description": "The version of the corpus format that this schema describes.",
    }
    definitions = schema.pop("$defs")
    return {
        "$schema": _Generator.schema_dialect,
        "$id": f"urn:warlex:{FORMAT_VERSION}:{document.__name__}",
        "format_version": FORMAT_VERSION,
        **schema,
        "$defs": definitions,
    }


def _rules_schema() -> dict[str, Any]:
    schema = _schema(RulesFile)
    rule = schema["$defs"][RuleRecord.__name__]
    for tag in COMMON_TAGS:
        description = f"Whether the rule's name is tagged ({tag.title()})."
        rule["properties"][tag_field(tag)] = {"type": "boolean", "description": description}
        rule["required"].append(tag_field(tag))
    rule["patternProperties"] = {"^is": {"type": "boolean", "description": "A tag in the rule's name."}}
    return schema

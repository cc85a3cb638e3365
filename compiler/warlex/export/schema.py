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
    unions: dict[str, Any] = {}
    schema = _share_unions(schema, unions)
    definitions = schema.pop("$defs") | unions
    return {
        "$schema": _Generator.schema_dialect,
        "$id": f"urn:warlex:{FORMAT_VERSION}:{document.__name__}",
        "format_version": FORMAT_VERSION,
        **schema,
        "$defs": definitions,
    }


def _share_unions(part: Any, unions: dict[str, Any]) -> Any:
    """Replaces each union of tagged nodes by a reference to its one definition, which goes in `unions`."""
    if isinstance(part, list):
        return [_share_unions(item, unions) for item in part]
    if not isinstance(part, dict):
        return part
    if "discriminator" not in part:
        return {key: _share_unions(value, unions) for key, value in part.items()}
    references = part["discriminator"]["mapping"]
    union = {
        "description": f"A node of one of these kinds: {', '.join(references)}.",
        "type": "object",
        "required": ["kind"],
        "discriminator": part["discriminator"],
        **_by_kind(list(references.items())),
    }
    name = next((name for name, known in unions.items() if known == union), f"Union{len(unions) + 1}")
    unions[name] = union
    rest = {key: value for key, value in part.items() if key not in ("discriminator", "oneOf")}
    return {"$ref": f"#/$defs/{name}", **rest}


def _by_kind(references: list[tuple[str, str]]) -> dict[str, Any]:
    """Halves the kinds until one is left.

    With `oneOf`, validators try every kind at every level, which takes time exponential in the IR's depth.
    """
    if len(references) == 1:
        return {"$ref": references[0][1]}
    first, second = references[: len(references) // 2], references[len(references) // 2 :]
    test = {"properties": {"kind": {"enum": [kind for kind, _ in first]}}}
    return {"if": test, "then": _by_kind(first), "else": _by_kind(second)}


def _rules_schema() -> dict[str, Any]:
    schema = _schema(RulesFile)
    rule = schema["$defs"][RuleRecord.__name__]
    for tag in COMMON_TAGS:
        description = f"Whether the rule's name is tagged ({tag.title()})."
        rule["properties"][tag_field(tag)] = {"type": "boolean", "description": description}
        rule["required"].append(tag_field(tag))
    rule["patternProperties"] = {"^is": {"type": "boolean", "description": "A tag in the rule's name."}}
    return schema

"""TypeScript declarations for what some JSON Schemas describe. It reads the keywords that ours use."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping

from warlex.export.named_types import ANY_NODE, Schema, name_of

_HEADER = "// The JSON files of a warlex corpus. A field that is left out has its default.\n"
_PLAIN = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean", "null": "null"}
_WIDTH = 110


def declarations(schemas: Iterable[Schema]) -> str:
    """A type that several schemas share is declared once. A namesake has its file's name as a prefix."""
    declared: dict[str, Schema] = {}
    parts = [_HEADER]
    for schema in schemas:
        root = schema["title"]
        own = {root: schema} | {name: each for name, each in schema["$defs"].items() if name != ANY_NODE}
        names = {
            name: name if declared.get(name, each) == each else root.removesuffix("File") + name
            for name, each in own.items()
        }
        for name, each in own.items():
            if names[name] not in declared:
                declared[names[name]] = each
                parts.append(_declaration(names[name], each, names))
    return "\n".join(parts)


def _declaration(name: str, schema: Schema, names: Mapping[str, str]) -> str:
    comment = _comment(schema, "")
    if "properties" in schema:
        return f"{comment}export interface {name} {{\n{''.join(_fields(schema, names))}}}\n"
    members = _members(schema, names)
    line = f"export type {name} = {' | '.join(members)};"
    if len(line) > _WIDTH:
        line = f"export type {name} =" + "".join(f"\n  | {member}" for member in members) + ";"
    return f"{comment}{line}\n"


def _fields(schema: Schema, names: Mapping[str, str]) -> Iterator[str]:
    for name, field in schema["properties"].items():
        key = name if re.fullmatch(r"[\w$]+", name) else json.dumps(name)
        optional = "" if name in schema.get("required", ()) else "?"
        yield f"{_comment(field, '  ')}  {key}{optional}: {_type(field, names)};\n"
    if isinstance(others := schema.get("additionalProperties"), dict):
        # The tags of a rule's name are the only such fields.
        yield f"  [tag: `is${{string}}`]: {_type(others, names)} | undefined;\n"


def _type(schema: Schema, names: Mapping[str, str]) -> str:
    return " | ".join(_members(schema, names))


def _members(schema: Schema, names: Mapping[str, str]) -> list[str]:
    match schema:
        case {"anyOf": parts} | {"oneOf": parts} | {"allOf": [_] as parts}:
            return list(dict.fromkeys(member for part in parts for member in _members(part, names)))
        case {"$ref": reference}:
            return [] if name_of(reference) == ANY_NODE else [names[name_of(reference)]]
        case {"const": value}:
            return [json.dumps(value)]
        case {"enum": values}:
            return [json.dumps(value) for value in values]
        case {"prefixItems": items}:
            return [f"[{', '.join(_type(item, names) for item in items)}]"]
        case {"items": item, "minItems": least, "maxItems": most} if least == most:
            return [f"[{', '.join([_type(item, names)] * most)}]"]
        case {"items": item}:
            element = _type(item, names)
            return [f"({element})[]" if " | " in element else f"{element}[]"]
        case {"type": "object", "additionalProperties": dict(value)}:
            if keys := schema.get("propertyNames"):
                return [f"{{ [key in {_type(keys, names)}]?: {_type(value, names)} }}"]
            return [f"{{ [key: string]: {_type(value, names)} }}"]
        case {"type": plain}:
            return [_PLAIN[plain]]
    return ["unknown"]


def _comment(schema: Schema, indent: str) -> str:
    lines = schema.get("description", "").replace("*/", "* /").splitlines()
    if schema.get("default") not in (None, []):
        lines.append(f"@default {json.dumps(schema['default'])}")
    if len(lines) < 2:
        return "".join(f"{indent}/** {line} */\n" for line in lines)
    return (
        f"{indent}/**\n" + "".join(f"{indent} * {line}".rstrip() + "\n" for line in lines) + f"{indent} */\n"
    )

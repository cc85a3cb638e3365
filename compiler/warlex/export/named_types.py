"""Gives each union and set of words in a schema one definition, under the name that the docs use."""

from typing import Any

from warlex.export.type_names import type_names

Schema = dict[str, Any]

ANY_NODE = "AnyNode"
_ANY_NODE = {
    "title": ANY_NODE,
    "description": "No node is of this type. It only lets a validator skip the other members of an `anyOf`.",
    "type": "object",
    "properties": {"kind": {"type": "string"}},
    "required": ["kind"],
    "tsType": "never",
}
_INTEGER = {"type": "integer"}
_AS_WRITTEN = ("properties", "if", "default")
_UNION_KEYS = ("discriminator", "oneOf")


def with_named_types(schema: Schema) -> Schema:
    added: dict[str, Schema] = {}
    root = {key: value for key, value in schema.items() if key != "$defs"}
    named: Schema = _replace(root, schema["title"], added)
    definitions = {name: _replace(each, name, added) for name, each in schema["$defs"].items()}
    if clashes := definitions.keys() & added.keys():
        raise ValueError(f"a class and an alias are both called {min(clashes)}")
    return named | {"$defs": dict(sorted((definitions | added).items()))}


def name_of(reference: str) -> str:
    return reference.rpartition("/")[2]


def _replace(part: Any, place: str, added: dict[str, Schema]) -> Any:
    """`place` is the class and field that `part` describes, and names a set of words that has no alias."""
    if isinstance(part, list):
        return [_replace(item, place, added) for item in part]
    if not isinstance(part, dict):
        return part
    if "discriminator" in part:
        return _refer(_define_union(part["discriminator"], added), part, _UNION_KEYS)
    if isinstance(words := part.get("enum"), list):
        title = type_names().get(frozenset(words), place)
        added[title] = {"title": title, "type": part.get("type", "string"), "enum": words}
        return _refer(title, part, ("enum", "type"))
    match part.get("anyOf"):
        case [{"type": "integer"}, {"discriminator": tags}, *others] if name := _name(tags, "int"):
            added[name] = {"title": name, "anyOf": [_INTEGER, _reference(_define_union(tags, added))]}
            return part | {"anyOf": [_reference(name), *others]} if others else _refer(name, part, ("anyOf",))
    replaced = {
        key: value if key in _AS_WRITTEN else _replace(value, place, added) for key, value in part.items()
    }
    if "properties" in part:
        replaced["properties"] = {
            field: _replace(value, place + field.title().replace("_", ""), added)
            for field, value in part["properties"].items()
        }
    return replaced


def _refer(name: str, part: Schema, replaced: tuple[str, ...]) -> Schema:
    """A `$ref` with anything beside it makes generators copy the type under a numbered name."""
    rest = {key: value for key, value in part.items() if key not in replaced}
    return {"allOf": [_reference(name)], **rest} if rest else _reference(name)


def _reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _name(discriminator: Schema, *others: str) -> str | None:
    return type_names().get(frozenset({*map(name_of, discriminator["mapping"].values()), *others}))


def _define_union(discriminator: Schema, added: dict[str, Schema]) -> str:
    """Generators read `anyOf` and validators `if`.

    A validator that tried each member at each level would take time exponential in the IR's depth. So the
    first member of `anyOf` fits any node, and the test of `kind` beside it leads to the one that must fit.
    """
    references: dict[str, str] = discriminator["mapping"]
    with_numbers = _name(discriminator, "int")
    name = _name(discriminator) or (
        f"{with_numbers}Node" if with_numbers else "Or".join(map(name_of, references.values()))
    )
    added[ANY_NODE] = _ANY_NODE
    added[name] = {
        "title": name,
        "description": f"A node of one of these kinds: {', '.join(references)}.",
        "anyOf": [_reference(ANY_NODE), *({"$ref": each} for each in dict.fromkeys(references.values()))],
        "discriminator": discriminator,
        **_by_kind(discriminator["propertyName"], list(references.items())),
    }
    return name


def _by_kind(tag: str, references: list[tuple[str, str]]) -> Schema:
    """Halves the kinds until one is left."""
    if len(references) == 1:
        return {"$ref": references[0][1]}
    first, second = references[: len(references) // 2], references[len(references) // 2 :]
    test = {"properties": {tag: {"enum": [kind for kind, _ in first]}}}
    return {"if": test, "then": _by_kind(tag, first), "else": _by_kind(tag, second)}

"""Checks each field against its annotation, since nodes are not validated when they are made."""

import inspect
from collections.abc import Iterator
from functools import cache
from types import UnionType
from typing import Annotated, Literal, NamedTuple, Union, get_args, get_origin

from warlex.model.ir import Node
from warlex.model.refusal import Refusal
from warlex.rules.verify.tree import Tree


class _Allowed(NamedTuple):
    """What a field can hold. A subclass does not count, so no syntax node passes for an IR node."""

    types: frozenset[object] = frozenset()
    words: frozenset[str] = frozenset()
    # What its items can be, if it is a list.
    items: "_Allowed | None" = None


def fields_hold_what_they_may(tree: Tree) -> Iterator[Refusal]:
    """Every word is in its vocabulary, and every child is of a sort that its field allows."""
    for visit in tree.visits:
        kind: type = type(visit.node)
        allowed = _fields_of(kind)
        for name, value in visit.fields.items():
            if type(value) not in allowed[name].types and (wrong := _misfit(value, allowed[name])):
                reason = f"the field ‘{name}’ of ‘{visit.node.kind}’ cannot hold ‘{wrong}’"
                yield Refusal("invalid_ir", reason, visit.span)


def _misfit(value: object, allowed: _Allowed) -> str | None:
    """The name of what is not allowed, if anything."""
    if type(value) in allowed.types:
        return None
    if isinstance(value, str):
        return None if value in allowed.words else value or "an empty word"
    if isinstance(value, tuple) and allowed.items:
        for item in value:
            if wrong := _misfit(item, allowed.items):
                return wrong
        return None
    return value.kind if isinstance(value, Node) else type(value).__name__


@cache
def _fields_of(kind: type) -> dict[str, _Allowed]:
    return {
        name: _allowed(annotation)
        for base in reversed(kind.__mro__)
        if issubclass(base, Node)
        for name, annotation in inspect.get_annotations(base, eval_str=True).items()
    }


def _allowed(annotation: object) -> _Allowed:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return _Allowed(words=frozenset(parts))
    if origin is Annotated:
        return _allowed(parts[0])
    if origin is tuple:
        return _Allowed(items=_allowed(parts[0]))
    if origin not in (Union, UnionType):
        return _Allowed(types=frozenset({annotation}))
    members = [_allowed(part) for part in parts]
    return _Allowed(
        frozenset(kind for member in members for kind in member.types),
        frozenset(word for member in members for word in member.words),
        next((member.items for member in members if member.items), None),
    )

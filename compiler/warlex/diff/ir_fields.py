"""Differences in the IR as fields, and the IR in English for a corpus that has no text."""

import re
from functools import lru_cache
from typing import get_args

from pydantic import JsonValue

from warlex.diff.changes import FieldChange
from warlex.diff.trees import Difference
from warlex.model.ir import Node, Ref
from warlex.model.ir.base import map_children
from warlex.model.ir.vocabulary import Noun
from warlex.render import render

_REFERENCE = re.compile(rf"(?:\b({'|'.join(get_args(Noun)).replace('_', ' ')}) )?#\d+", re.IGNORECASE)


def ir_field(difference: Difference, summary: str) -> FieldChange:
    old, new = _value(difference.old), _value(difference.new)
    return FieldChange(path=difference.path, old=old, new=new, summary=summary)


def readable(node: Node) -> str:
    """A rendering without the labels and braces that only a parser needs."""
    text = re.sub("[{}]", "", render(_unlabelled(node)))
    return _REFERENCE.sub(_reference, text) if "#" in text else text


def _value(value: object) -> JsonValue:
    """A single value: a whole node is given as its English, on one line."""
    if value is None or isinstance(value, bool | int | str):
        return value
    if not isinstance(value, Node):
        return str(value)
    return _one_line(value)


@lru_cache(maxsize=1 << 12)
def _one_line(node: Node) -> str:
    text = re.sub(r"^[A-Z]+:\s+(- )?|^- ", "", readable(node))
    return " ".join(re.sub(r"([.:]?)\n\s*(- )?", _line_break, text).split()).removesuffix(".")


def _reference(found: re.Match[str]) -> str:
    if not found[1]:
        return "it"
    return f"{'That' if found[1][0].isupper() else 'that'} {found[1].lower()}"


def _line_break(found: re.Match[str]) -> str:
    return ": " if found[1] == ":" else ", "


def _unlabelled(node: Node) -> Node:
    bare: Node = map_children(node, _unlabelled)
    return bare.but(label=None) if "label" in node.DEFAULTS and not isinstance(node, Ref) else bare

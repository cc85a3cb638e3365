"""A snapshot without the publisher's sentences, for `--no-text`.

Names, stats, IR, hashes, spans and provenance stay. Messages and reasons go, since they quote the text.
"""

from collections.abc import Iterable
from typing import TypeVar

from pydantic import BaseModel

from warlex.model.ir import Node, Unparsed
from warlex.model.ir.base import map_children
from warlex.model.records import SnapshotRecord
from warlex.text.diagnostics import Diagnostic

LEFT_OUT = "left out with the text"

R = TypeVar("R", bound=BaseModel)

# What replaces each field that can hold prose, in whichever record has it.
_BLANKS: dict[str, object] = {
    "text": "",
    "flavour": None,
    "examples": (),
    "notes": (),
    "reason": LEFT_OUT,
    "message": LEFT_OUT,
}


def without_text(snapshot: SnapshotRecord) -> SnapshotRecord:
    return _strip(snapshot)


def without_messages(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Diagnostics with their codes and places alone."""
    return tuple(map(_strip, diagnostics))


def _strip(record: R) -> R:
    """A copy of a record without prose, or the record itself if it has none."""
    changes: dict[str, object] = {}
    for name, value in vars(record).items():
        if not value:
            continue
        if name in _BLANKS:
            changes[name] = _BLANKS[name]
        elif (stripped := _strip_within(value)) is not value:
            changes[name] = stripped
    return record.model_copy(update=changes) if changes else record


def _strip_within(value: object) -> object:
    if isinstance(value, tuple):
        items = tuple(map(_strip_within, value))
        return value if all(new is old for new, old in zip(items, value, strict=True)) else items
    if isinstance(value, Node):
        return _strip_node(value)
    return _strip(value) if isinstance(value, BaseModel) else value


def _strip_node(node: Node) -> object:
    """The reason why a sentence did not compile is the only prose that the IR has."""
    return node.but(reason=LEFT_OUT) if isinstance(node, Unparsed) else map_children(node, _strip_node)

"""A rule's IR as JSON, with notes on it. A compile keeps both, and so seldom needs the nodes again."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import GetPydanticSchema, TypeAdapter
from pydantic_core import CoreSchema, from_json, to_json

from warlex.model.ir.base import dump
from warlex.model.ir.rule import RuleIR

Note = TypeVar("Note")

_get, _set = object.__getattribute__, object.__setattr__


@dataclass(slots=True)
class _Kept:
    """What a rule's IR has beside its nodes. A changed copy starts without it."""

    json: bytes = b""
    notes: dict[str, Any] = field(default_factory=dict)
    reading: Callable[[], AbstractContextManager[object]] = nullcontext


class _Unread(RuleIR):
    """Makes its nodes, and becomes a plain `RuleIR`, when any of them is first asked for."""

    __slots__ = ()
    __hash__ = RuleIR.__hash__

    def __getattribute__(self, name: str) -> Any:
        kept = _kept(self)
        with kept.reading():
            _set(self, "__dict__", vars(_adapter().validate_json(kept.json)))
        _set(self, "__class__", RuleIR)
        return _get(self, name)

    def __eq__(self, other: object) -> bool:
        # Asking for the class reads both sides.
        return self.__class__ is other.__class__ and self == other


def ir_to_json(ir: RuleIR | None) -> bytes:
    if ir is None:
        return b"null"
    kept = _kept(ir)
    kept.json = kept.json or to_json(dump(ir))
    return kept.json


def ir_from_json(
    data: bytes, notes: bytes = b"{}", reading: Callable[[], AbstractContextManager[object]] = nullcontext
) -> RuleIR | None:
    """From what `ir_to_json` and `notes_to_json` gave. `reading` is entered to make the nodes."""
    if data == b"null":
        return None
    ir = object.__new__(_Unread)
    _set(ir, "_kept", _Kept(data, from_json(notes), reading))
    return ir


def noted(ir: RuleIR, subject: str, work: Callable[[], Note]) -> Note:
    """The note on a subject, worked out once. It is plain data, whose tuples can come back as lists."""
    notes: dict[str, Note] = _kept(ir).notes
    if subject not in notes:
        notes[subject] = work()
    return notes[subject]


def notes_to_json(ir: RuleIR | None) -> bytes:
    return to_json(_kept(ir).notes if ir else {})


def _kept(ir: RuleIR) -> _Kept:
    try:
        kept: _Kept = _get(ir, "_kept")
    except AttributeError:
        _set(ir, "_kept", kept := _Kept())
    return kept


class _SchemaOnce:
    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        return _adapter().core_schema


# For a record's field. Pydantic would take a quarter of a second to describe the nodes again for each class.
HeldIR = Annotated[RuleIR, GetPydanticSchema(lambda _, handler: handler.generate_schema(_SchemaOnce))]


@cache
def _adapter() -> TypeAdapter[RuleIR]:
    return TypeAdapter(RuleIR)

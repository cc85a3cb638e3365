"""A rule's IR as JSON, with notes on it. A compile keeps both, and so seldom needs the nodes again."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import GetPydanticSchema, SerializationInfo, TypeAdapter
from pydantic_core import from_json, to_json
from pydantic_core.core_schema import no_info_plain_validator_function, plain_serializer_function_ser_schema

from warlex.model.ir.base import Node, dump
from warlex.model.ir.rule import RuleIR
from warlex.model.values import CoreAbility, Dice, WeaponAbility

Note = TypeVar("Note")
# Entered while JSON that may be damaged is checked and made into nodes.
Checking = Callable[[], AbstractContextManager[object]]

_get, _set = object.__getattribute__, object.__setattr__
_NESTED = (list, dict)
_VALUES = {each.model_fields["kind"].default: each for each in (CoreAbility, Dice, WeaponAbility)}
_DUMP_OPTIONS = ("mode", "include", "exclude", "exclude_unset", "exclude_defaults", "exclude_none")


@dataclass(slots=True)
class _Kept:
    """What a rule's IR has beside its nodes. A changed copy starts without it."""

    json: bytes = b""
    notes: dict[str, Any] = field(default_factory=dict)
    checking: Checking | None = None


class _Unread(RuleIR):
    """Makes its nodes, and becomes a plain `RuleIR`, when any of them is first asked for."""

    __slots__ = ()
    __hash__ = RuleIR.__hash__

    def __getattribute__(self, name: str) -> Any:
        kept = _kept(self)
        if kept.checking:
            with kept.checking():
                nodes = _adapter().validate_json(kept.json)
        else:
            nodes = _loaded(from_json(kept.json))
        _set(self, "__dict__", vars(nodes))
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


def ir_from_json(data: bytes, notes: bytes = b"{}", checking: Checking | None = None) -> RuleIR | None:
    """From what `ir_to_json` and `notes_to_json` gave. Without `checking`, this same code wrote them."""
    if data == b"null":
        return None
    ir = object.__new__(_Unread)
    _set(ir, "_kept", _Kept(data, from_json(notes), checking))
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


def _loaded(value: list[Any] | dict[str, Any]) -> Any:
    """Undoes `dump`, with no checks. Setting those up takes longer than most compiles spend here."""
    if isinstance(value, list):
        return tuple([_loaded(each) if type(each) in _NESTED else each for each in value])
    if record := _VALUES.get(value["kind"]):
        return record.model_validate(value)
    for name, each in value.items():
        if type(each) in _NESTED:
            value[name] = _loaded(each)
    return Node.KINDS[value["kind"]](**value)


def _validated(value: object) -> RuleIR:
    return value if isinstance(value, RuleIR) else _adapter().validate_python(value)


def _serialised(ir: RuleIR, info: SerializationInfo) -> Any:
    options = {name: getattr(info, name) for name in _DUMP_OPTIONS}
    return _adapter().dump_python(ir, **options)


_WHEN_NEEDED = no_info_plain_validator_function(
    _validated, serialization=plain_serializer_function_ser_schema(_serialised, info_arg=True)
)
# For a record's field. Pydantic takes a quarter of a second to describe the nodes, which few runs need.
HeldIR = Annotated[
    RuleIR,
    GetPydanticSchema(lambda *_: _WHEN_NEEDED.copy(), lambda _, handler: handler(_adapter().core_schema)),
]


@cache
def _adapter() -> TypeAdapter[RuleIR]:
    return TypeAdapter(RuleIR)

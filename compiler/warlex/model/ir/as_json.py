"""A rule's IR as JSON. The cache, the database and the JSON files all need it, and it is made only once."""

import weakref
from functools import cache

from pydantic import TypeAdapter
from pydantic_core import to_json

from warlex.model.ir.base import dump
from warlex.model.ir.rule import RuleIR

# By identity, since equality ignores spans.
_MADE: dict[int, bytes] = {}


def ir_to_json(ir: RuleIR | None) -> bytes:
    if ir is None:
        return b"null"
    if id(ir) not in _MADE:
        _remember(ir, to_json(dump(ir)))
    return _MADE[id(ir)]


def ir_from_json(data: bytes) -> RuleIR | None:
    """`data` is what `ir_to_json` gave."""
    if ir := _adapter().validate_json(data):
        _remember(ir, data)
    return ir


def _remember(ir: RuleIR, data: bytes) -> None:
    _MADE[id(ir)] = data
    weakref.finalize(ir, _MADE.pop, id(ir)).atexit = False


@cache
def _adapter() -> TypeAdapter[RuleIR | None]:
    return TypeAdapter(RuleIR | None)

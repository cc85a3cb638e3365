"""How values that SQLite has no type for are written and read, by the type that schema.sql declares."""

import re
import sqlite3
from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from warlex.model.ir import RuleIR
from warlex.model.ir.as_json import ir_to_json
from warlex.model.values import Dice

_DICE = re.compile(r"(\d*)D(\d+)([+-]\d+)?")


class Codec(NamedTuple):
    """Neither function is called for None, which is NULL."""

    write: Callable[[Any], object]
    read: Callable[[Any], object]


def write_json(value: object) -> str:
    return "[]" if value == () else to_json(value).decode()


def _read_json(text: str) -> object:
    return [] if text == "[]" else from_json(text)


def _write_ir(ir: RuleIR) -> str:
    return ir_to_json(ir).decode()


def _write_quantity(value: object) -> object:
    return str(value) if isinstance(value, Dice) else value


def _read_quantity(value: object) -> object:
    if isinstance(value, str) and (dice := _DICE.fullmatch(value)):
        return Dice(count=int(dice[1] or 1), sides=int(dice[2]), bonus=int(dice[3] or 0))
    return value


_CODECS = {
    "BOOLEAN": Codec(int, bool),
    "IR TEXT": Codec(_write_ir, from_json),
    "JSON TEXT": Codec(write_json, _read_json),
    "QUANTITY": Codec(_write_quantity, _read_quantity),
}


def codecs_of(connection: sqlite3.Connection, table: str) -> dict[str, Codec | None]:
    """Each column of a table, with None for those whose values need no conversion."""
    columns = connection.execute("SELECT name, type FROM pragma_table_info(?)", (table,))
    return {name: _CODECS.get(declared) for name, declared in columns}

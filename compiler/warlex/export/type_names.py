"""The names of the IR's unions and sets of words, which pydantic leaves out of a schema."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pkgutil import walk_packages
from types import UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

from warlex.model import base, ir, values
from warlex.modifiers import facts, rows
from warlex.text import diagnostics


@cache
def type_names() -> dict[frozenset[str], str]:
    """Each alias by what it holds: its words, or the names of its classes."""
    modules = [import_module(found.name) for found in walk_packages(ir.__path__, f"{ir.__name__}.")]
    names: dict[frozenset[str], str] = {}
    for module in (base, values, diagnostics, *modules, facts, rows):
        for name, value in vars(module).items():
            if get_origin(value) in (Annotated, Literal, Union, UnionType):
                names.setdefault(frozenset(_members(value)), name)
    return names


def _members(alias: object) -> Iterator[str]:
    if get_origin(alias) is Annotated:
        yield from _members(get_args(alias)[0])
    elif get_origin(alias):
        for member in get_args(alias):
            yield from _members(member)
    else:
        yield alias.__name__ if isinstance(alias, type) else str(alias)

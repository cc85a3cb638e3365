"""The one function that every node's English is registered with."""

from collections.abc import Iterable
from functools import singledispatch


@singledispatch
def english(node: object) -> str:
    """A node as a phrase, without a capital or a full stop. Numbers and dice print as they are."""
    return str(node)


def listed(parts: Iterable[str], conjunction: str = "and") -> str:
    *rest, last = parts
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


@singledispatch
def predicate(condition: object, plural: bool, negative: bool = False) -> str:
    """A condition as what is said of a subject: "is engaged", "have not shot"."""
    raise TypeError(f"{condition!r} is no predicate")

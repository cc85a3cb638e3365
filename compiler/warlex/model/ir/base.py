"""The base of all IR nodes, and ways to walk them."""

from collections.abc import Iterator

from warlex.model.base import Record


class Node(Record):
    """A node of the IR. `span` is the stretch of the rule's text that it stands for."""

    span: tuple[int, int] | None = None


def walk(value: object) -> Iterator[Record]:
    """Every node in `value`, parents before their children."""
    if isinstance(value, Record):
        yield value
        for child in value.__dict__.values():
            yield from walk(child)
    elif isinstance(value, tuple):
        for child in value:
            yield from walk(child)

"""The base of all IR nodes, and ways to walk, copy and dump them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import MISSING, dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, dataclass_transform

from pydantic import ConfigDict, JsonValue

from warlex.model.base import Record

Span = tuple[int, int]


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
class _Tagged:
    """Makes each subclass a frozen dataclass, tagged with its name in snake case.

    Pydantic validates and describes these through the rule that holds them. As models of their own, each
    would build a validator for the whole recursive vocabulary.
    """

    __pydantic_config__ = ConfigDict(extra="forbid")
    # The fields but for `kind` and `span`, with their defaults.
    DEFAULTS: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        kind = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", cls.__name__).lower()
        cls.__annotations__ = {"kind": Literal[kind], **cls.__annotations__}
        cls.kind = kind  # type: ignore[attr-defined]
        made: Any = dataclass(frozen=True, kw_only=True, repr=False)(cls)
        cls.DEFAULTS = {f.name: f.default for f in fields(made) if f.name not in ("kind", "span")}


class Node(_Tagged):
    """A node of the IR. `span` is the stretch of the rule's text that it stands for; equality ignores it."""

    if TYPE_CHECKING:
        kind: ClassVar[str]
    span: Span | None = field(default=None, compare=False)

    def unordered(self) -> tuple[str, ...]:
        """The fields whose order carries no meaning."""
        return ()

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        copy = object.__new__(type(self))
        copy.__dict__.update(self.__dict__, **changes)
        return copy

    def __repr__(self) -> str:
        shown = (f"{name}={value!r}" for name, value in _set_fields(self))
        return f"{type(self).__name__}({', '.join(shown)})"


def _set_fields(node: Node) -> Iterator[tuple[str, Any]]:
    for name, default in node.DEFAULTS.items():
        value = node.__dict__[name]
        if default is MISSING or value != default:
            yield name, value


def walk(value: object) -> Iterator[Node | Record]:
    """Every node in `value`, with the dice and abilities that they hold, parents before their children."""
    waiting: list[Any] = [value]
    while waiting:
        found = waiting.pop()
        if type(found) is tuple:
            waiting += reversed(found)
        elif isinstance(found, Node):
            yield found
            waiting += [found.__dict__[name] for name in reversed(found.DEFAULTS)]
        elif Record in type(found).__mro__:  # isinstance is slow on pydantic's metaclass
            yield found
            waiting += reversed(found.__dict__.values())


def map_children(node: Node, change: Callable[[Any], Any]) -> Any:
    """The node with `change` applied to each node directly under it."""
    changes = {}
    for name in node.DEFAULTS:
        value = node.__dict__[name]
        if isinstance(value, Node):
            changes[name] = change(value)
        elif value and type(value) is tuple and not isinstance(value[0], str):
            changes[name] = tuple(change(child) if isinstance(child, Node) else child for child in value)
    return node.but(**changes)


def shifted(node: Node, offset: int, outer: Span | None = None) -> Any:
    """The node with its spans moved along the text. One without a span takes that of the node around it."""
    span = (node.span[0] + offset, node.span[1] + offset) if node.span else outer
    return map_children(node, lambda child: shifted(child, offset, span)).but(span=span)


def dump(value: object, *, spans: bool = True) -> JsonValue:
    """A node as plain JSON. Fields at their defaults are left out, but never `kind`."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, tuple):
        return [dump(child, spans=spans) for child in value]
    if isinstance(value, Node):
        plain: dict[str, JsonValue] = {"kind": value.kind}
        for name, child in _set_fields(value):
            plain[name] = dump(child, spans=spans)
        if spans and value.span:
            plain["span"] = list(value.span)
        return plain
    assert isinstance(value, Record)
    defaults = type(value).model_fields
    return {
        name: dump(child, spans=spans)
        for name, child in value.__dict__.items()
        if name == "kind" or child != defaults[name].default
    }

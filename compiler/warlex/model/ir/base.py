"""The base of all IR nodes, and ways to walk, copy and dump them."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from operator import is_not, itemgetter
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeVar, dataclass_transform

from pydantic import ConfigDict, JsonValue

from warlex.model.base import Record

Span = tuple[int, int]

_PLAIN = frozenset({type(None), bool, int, str})
_set = object.__setattr__


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
class _Tagged:
    """Makes each subclass a frozen dataclass, tagged with its name in snake case.

    Pydantic validates and describes these through the rule that holds them. As models of their own, each
    would build a validator for the whole recursive vocabulary. The classes share the methods below, which
    are quicker, both to import and to run, than those that `dataclass` would generate for each.
    """

    __slots__ = ("__dict__", "__weakref__", "_below")
    __pydantic_config__ = ConfigDict(extra="forbid")
    # The fields but for `kind` and `span`, with their defaults.
    DEFAULTS: ClassVar[dict[str, Any]]
    _BLANK: ClassVar[dict[str, Any]]
    _REQUIRED: ClassVar[set[str]]
    _COMPARED: ClassVar["itemgetter[Any]"]
    _FIELDS: ClassVar["itemgetter[Any]"]

    def __init_subclass__(cls) -> None:
        kind = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", cls.__name__).lower()
        cls.__annotations__ = {"kind": Literal[kind], **cls.__annotations__}
        cls.kind = kind  # type: ignore[attr-defined]
        made: Any = dataclass(kw_only=True, init=False, eq=False, repr=False)(cls)
        cls._BLANK = {f.name: f.default for f in fields(made)}
        cls.DEFAULTS = {name: value for name, value in cls._BLANK.items() if name not in ("kind", "span")}
        cls._REQUIRED = {name for name, default in cls.DEFAULTS.items() if default is MISSING}
        cls._COMPARED = itemgetter(*(f.name for f in fields(made) if f.compare))
        # With a spare or two, since a getter of one field gives no tuple.
        cls._FIELDS = itemgetter(*cls.DEFAULTS, *["kind"] * (2 - len(cls.DEFAULTS)))

    def __init__(self, **given: Any) -> None:
        values = self._BLANK | given
        if len(values) > len(self._BLANK) or not given.keys() >= self._REQUIRED:
            wrong = (given.keys() - self._BLANK.keys()) | (self._REQUIRED - given.keys())
            raise TypeError(f"unknown or missing fields of {type(self).__name__}: {', '.join(sorted(wrong))}")
        _set(self, "__dict__", values)

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    def __delattr__(self, name: str) -> None:
        raise FrozenInstanceError(f"cannot delete field {name!r}")

    def __eq__(self, other: object) -> bool:
        compared = self._COMPARED
        return type(other) is type(self) and compared(self.__dict__) == compared(other.__dict__)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__

    def __hash__(self) -> int:
        return hash(self._COMPARED(self.__dict__))


class Tree(_Tagged):
    """What IR nodes and syntax nodes share. `span` is the text that one stands for; equality ignores it."""

    if TYPE_CHECKING:
        kind: ClassVar[str]
    span: Span | None = field(default=None, compare=False)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        copy = object.__new__(type(self))
        _set(copy, "__dict__", self.__dict__ | changes)
        return copy

    def as_a(self, kind: "type[SomeTree]", **changes: object) -> "SomeTree":
        """A node of another kind, with this one's span and the fields that the two share."""
        shared = {name: value for name, value in self.__dict__.items() if name in kind.DEFAULTS}
        return kind(span=self.span, **shared | changes)

    def __repr__(self) -> str:
        shown = (f"{name}={value!r}" for name, value in set_fields(self).items())
        return f"{type(self).__name__}({', '.join(shown)})"


class Node(Tree):
    """A node of the IR."""

    KINDS: ClassVar[dict[str, type["Node"]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        Node.KINDS[cls.kind] = cls

    def unordered(self) -> tuple[str, ...]:
        """The fields whose order carries no meaning."""
        return ()


SomeTree = TypeVar("SomeTree", bound=Tree)


def set_fields(node: Tree) -> dict[str, Any]:
    """The fields that are not at their defaults."""
    values, found = node.__dict__, {}
    for name, default in node.DEFAULTS.items():
        value = values[name]
        if value is not default and (default is None or default is MISSING or value != default):
            found[name] = value
    return found


def walk(value: object) -> Iterator[Tree | Record]:
    """Every node in `value`, with the dice and abilities that they hold, parents before their children."""
    found: list[Any] = []
    _gather((value,), found)
    return iter(found)


def _gather(values: Iterable[object], found: list[Any]) -> None:
    """A rule is walked many times, with few changes between, so each node keeps what is below it."""
    for value in filter(None, values):
        if (sort := type(value)) in _PLAIN:
            continue
        if isinstance(value, Tree):
            found.append(value)
            if (below := getattr(value, "_below", None)) is None:
                start = len(found)
                _gather(value._FIELDS(value.__dict__), found)
                _set(value, "_below", tuple(found[start:]))
            else:
                found += below
        elif type(value) is tuple:
            _gather(value, found)
        elif Record in sort.__mro__:  # isinstance is slow on pydantic's metaclass
            found.append(value)
            _gather(value.__dict__.values(), found)


def children_of(node: Tree) -> Iterator[Tree]:
    """The nodes directly under this one."""
    for value in node.__dict__.values():
        yield from (
            child for child in (value if type(value) is tuple else (value,)) if isinstance(child, Tree)
        )


def span_over(*nodes: Tree) -> Span | None:
    """The least span that covers those of the nodes."""
    offsets = [offset for node in nodes for offset in node.span or ()]
    return (min(offsets), max(offsets)) if offsets else None


def map_children(node: SomeTree, change: Callable[[Any], Any]) -> SomeTree:
    """The node with `change` applied to each node directly under it. If none changes, it is not copied."""
    changes = _changed_children(node, change)
    return node.but(**changes) if changes else node


def _changed_children(node: Tree, change: Callable[..., Any], *arguments: Any) -> dict[str, Any]:
    changes = {}
    values = node.__dict__
    for name in node.DEFAULTS:
        value = values[name]
        if not value:
            continue
        if type(value) is not tuple:
            if isinstance(value, Tree) and (new := change(value, *arguments)) is not value:
                changes[name] = new
        elif type(value[0]) is not str:
            new = [change(child, *arguments) if isinstance(child, Tree) else child for child in value]
            if any(map(is_not, new, value)):
                changes[name] = tuple(new)
    return changes


def shifted(node: SomeTree, offset: int, outer: Span | None = None) -> SomeTree:
    """The node with its spans moved along the text. One without a span takes that of the node around it."""
    span = node.span or outer
    if offset and node.span:
        span = node.span[0] + offset, node.span[1] + offset
    changes = _changed_children(node, shifted, offset, span)
    return node.but(span=span, **changes) if changes or span is not node.span else node


def dump(value: Any, *, spans: bool = True) -> JsonValue:
    """A node as plain JSON. Fields at their defaults are left out, but never `kind`."""
    if isinstance(value, Tree):
        plain: dict[str, JsonValue] = {"kind": value.kind}
        for name, child in set_fields(value).items():
            plain[name] = child if type(child) in _PLAIN else dump(child, spans=spans)
        if spans and value.span:
            plain["span"] = list(value.span)
        return plain
    if isinstance(value, tuple):
        return [dump(child, spans=spans) for child in value]
    if value is None or isinstance(value, str | int):
        return value
    defaults = type(value).model_fields
    return {
        name: dump(child, spans=spans)
        for name, child in value.__dict__.items()
        if name == "kind" or child != defaults[name].default
    }

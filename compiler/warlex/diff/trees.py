"""Differences between two trees of IR, whatever their nodes are."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from pydantic import JsonValue

from warlex.diff.changes import FieldChange
from warlex.diff.pairing import Pairing, overlap
from warlex.model.ir import Node, Unparsed, walk
from warlex.model.ir.base import Span
from warlex.render import render

_CONTEXT_WORDS = 4
_LONGEST_PHRASE = 12


@dataclass(frozen=True)
class Difference:
    """Two values at one path, and the pairs of nodes around them, the innermost last."""

    path: str
    old: object
    new: object
    around: tuple[tuple[Node, Node], ...]

    def spans(self) -> tuple[Span | None, Span | None]:
        """The closest stretch of each side's text. A side that lacks a node which the other has, has none."""
        if isinstance(self.old, Node) or isinstance(self.new, Node):
            own = getattr(self.old, "span", None), getattr(self.new, "span", None)
            if any(own):
                return own
        return next(((a.span, b.span) for a, b in reversed(self.around) if a.span or b.span), (None, None))

    def is_known(self) -> bool:
        return not any(isinstance(node, Unparsed) for node in walk((self.old, self.new)))

    def field(self) -> FieldChange:
        return FieldChange(path=self.path, old=_value(self.old), new=_value(self.new), summary=self._phrase())

    def _phrase(self) -> str:
        if isinstance(self.old, Node) and self.new is None:
            return f"drops ‘{_english(self.old)}’"
        if isinstance(self.new, Node) and self.old is None:
            return f"adds ‘{_english(self.new)}’"
        nodes = [*self.around]
        if isinstance(self.old, Node) and isinstance(self.new, Node):
            nodes.append((self.old, self.new))
        for old, new in reversed(nodes):
            if (before := _english(old)) != (after := _english(new)):
                return " -> ".join(_trimmed(before.split(), after.split()))
        return f"{self.path.rpartition('.')[2].replace('_', ' ')} {_value(self.old)} -> {_value(self.new)}"


def differences(
    old: object, new: object, path: str = "ir", around: tuple[tuple[Node, Node], ...] = ()
) -> Iterator[Difference]:
    """The smallest parts in which two trees differ. Spans never count."""
    if old == new:
        return
    if isinstance(old, tuple) and isinstance(new, tuple):
        yield from _list_differences(old, new, path, around)
    elif isinstance(old, Node) and isinstance(new, Node) and _comparable(old, new):
        for name in new.DEFAULTS:
            inner = (*around, (old, new))
            yield from differences(getattr(old, name), getattr(new, name), f"{path}.{name}", inner)
    else:
        yield Difference(path, old, new, around)


def _comparable(old: Node, new: Node) -> bool:
    return type(old) is type(new) and not isinstance(old, Unparsed)


def _list_differences(
    olds: tuple[object, ...], news: tuple[object, ...], path: str, around: tuple[tuple[Node, Node], ...]
) -> Iterator[Difference]:
    def likeness(old: object, new: object) -> float:
        score = overlap(_leaves(old), _leaves(new)) + (type(old) is type(new)) / 2
        return score if score >= 0.6 else 0

    pairing = Pairing(olds, news, repr)
    pairing.by_key("meaning", lambda item: item)
    pairing.by_score("contents", likeness)
    pairing.only_one()
    for pair in sorted(pairing.pairs, key=lambda pair: news.index(pair.new)):
        yield from differences(pair.old, pair.new, f"{path}[{news.index(pair.new)}]", around)
    for item in pairing.old:
        yield Difference(f"{path}[{olds.index(item)}]", item, None, around)
    for item in pairing.new:
        yield Difference(f"{path}[{news.index(item)}]", None, item, around)


def _leaves(value: object) -> set[Hashable]:
    """The plain values in a tree that are set, each with the name of its field."""
    return {
        (name, repr(leaf))
        for node in walk(value)
        for name, leaf in node.__dict__.items()
        if leaf and name != "span" and next(walk(leaf), None) is None
    }


def _value(value: object) -> JsonValue:
    """A single value: a whole node is given as its English."""
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, tuple):
        return ", ".join(str(_value(item)) for item in value)
    return _english(value) if isinstance(value, Node) else str(value)


def _english(node: Node) -> str:
    return " ".join(render(node).split()).removesuffix(".")


def _trimmed(old: list[str], new: list[str]) -> tuple[str, str]:
    """Two long phrases without most of the words with which both start and end."""
    if max(len(old), len(new)) <= _LONGEST_PHRASE:
        return " ".join(old), " ".join(new)
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    start, end = max(start - _CONTEXT_WORDS, 0), max(end - _CONTEXT_WORDS, 0)
    before, after = (
        "…" * bool(start) + " ".join(w[start : len(w) - end]) + "…" * bool(end) for w in (old, new)
    )
    return before, after


def _shared_start(old: list[str], new: list[str]) -> int:
    return next(
        (i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )

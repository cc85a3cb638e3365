"""Differences between two trees of IR, whatever their nodes are."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter

from warlex.diff.pairing import Pairing, overlap
from warlex.model.ir import Node, Ref, Unparsed, walk
from warlex.model.ir.base import Span
from warlex.model.values import CoreAbility, WeaponAbility

_ABILITY = (CoreAbility, WeaponAbility)


@dataclass(frozen=True)
class Difference:
    """Two values at one path, and the pairs of nodes around them, the innermost last."""

    path: str
    old: object
    new: object
    around: tuple[tuple[Node, Node], ...]

    @property
    def part(self) -> str:
        """The field of the whole rule in which it lies."""
        return self.path.split(".")[1].partition("[")[0]

    def spans(self) -> tuple[Span | None, Span | None]:
        """The closest stretch of each side's text. A side that lacks a node which the other has, has none."""
        if isinstance(self.old, Node) or isinstance(self.new, Node):
            own = getattr(self.old, "span", None), getattr(self.new, "span", None)
            if any(own):
                return own
        return next(((a.span, b.span) for a, b in reversed(self.around) if a.span or b.span), (None, None))

    def is_known(self) -> bool:
        return not any(isinstance(node, Unparsed) for node in walk((self.old, self.new)))


def rule_differences(old: Node, new: Node, path: str = "ir") -> list[Difference]:
    """The differences between two rules, but for the numbers by which they label the same things."""
    found = list(differences(old, new, path))
    labels = [each for each in found if each.path.endswith(".label")]
    renumbered = {(each.old, each.new) for each in labels if not isinstance(each.around[-1][0], Ref)}
    return [
        each for each in found if not each.path.endswith(".label") or (each.old, each.new) not in renumbered
    ]


def differences(
    old: object, new: object, path: str = "ir", around: tuple[tuple[Node, Node], ...] = ()
) -> Iterator[Difference]:
    """The smallest parts in which two trees differ. Spans never count."""
    if old == new:
        return
    if isinstance(old, tuple) and isinstance(new, tuple):
        yield from _list_differences(old, new, path, around)
    elif isinstance(old, Node) and isinstance(new, Node) and _comparable(old, new):
        inner, before, after = (*around, (old, new)), vars(old), vars(new)
        for name in new.DEFAULTS:
            if before[name] is not after[name]:
                yield from differences(before[name], after[name], f"{path}.{name}", inner)
    elif isinstance(old, _ABILITY) and isinstance(new, _ABILITY) and old.name == new.name:
        for name, value in new:
            yield from differences(getattr(old, name), value, f"{path}.{name}", around)
    else:
        yield Difference(path, old, new, around)


def _comparable(old: Node, new: Node) -> bool:
    return type(old) is type(new) and not isinstance(old, Unparsed)


def _list_differences(
    olds: tuple[object, ...], news: tuple[object, ...], path: str, around: tuple[tuple[Node, Node], ...]
) -> Iterator[Difference]:
    pairing = Pairing(*_without_common(olds, news), repr)
    if len(pairing.old) * len(pairing.new) > 1:
        leaves = {id(item): _leaves(item) for item in (*pairing.old, *pairing.new)}

        def likeness(old: object, new: object) -> float:
            score = overlap(leaves[id(old)], leaves[id(new)]) + (type(old) is type(new)) / 2
            return score if score >= 0.6 else 0

        pairing.by_score("contents", likeness)
    pairing.only_one()
    for at, pair in sorted(((news.index(pair.new), pair) for pair in pairing.pairs), key=itemgetter(0)):
        yield from differences(pair.old, pair.new, f"{path}[{at}]", around)
    for item in pairing.old:
        yield Difference(f"{path}[{olds.index(item)}]", item, None, around)
    for item in pairing.new:
        yield Difference(f"{path}[{news.index(item)}]", None, item, around)


def _without_common(olds: Iterable[object], news: Iterable[object]) -> tuple[list[object], list[object]]:
    before, after = [], list(news)
    for item in olds:
        if item in after:
            after.remove(item)
        else:
            before.append(item)
    return before, after


def _leaves(value: object) -> set[Hashable]:
    """The plain values in a tree that are set, each with the name of its field."""
    return {
        (name, repr(leaf))
        for node in walk(value)
        for name, leaf in node.__dict__.items()
        if leaf and name != "span" and (type(leaf) is str or _holds_no_node(leaf))
    }


def _holds_no_node(value: object) -> bool:
    if type(value) is tuple:
        return all(map(_holds_no_node, value))
    return isinstance(value, str | int)

"""The IR: a closed vocabulary of frozen nodes, each tagged by `kind`."""

from typing import Literal

from warlex.model.ir.base import Node, walk

__all__ = ["Item", "Node", "RuleIR", "Unparsed", "walk"]


class Item(Node):
    """A weapon or other piece of wargear, by its name in lower case."""

    kind: Literal["item"] = "item"
    name: str
    count: int | None = None


class Unparsed(Node):
    """A sentence that did not compile."""

    kind: Literal["unparsed"] = "unparsed"
    reason: str


class RuleIR(Node):
    """A whole rule."""

    kind: Literal["rule"] = "rule"
    effects: tuple[Unparsed, ...] = ()

"""What a sentence leaves for the pass over the whole rule to bind. None of it reaches the IR."""

from typing import NamedTuple

from warlex.model.ir.base import Node


class Mark(NamedTuple):
    """The asterisks that point to a footnote. They stand among a kit's limits until it is bound."""

    stars: int


class Remark(NamedTuple):
    """A sentence of limits on the option before it, or on whatever bears its mark."""

    mark: Mark | None
    limits: tuple[Node, ...]

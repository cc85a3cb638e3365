"""One walk over a rule's IR, which all the checks share."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from warlex.model.ir import Node, RuleIR
from warlex.model.ir.base import Span, set_fields

N = TypeVar("N", bound=Node)


@dataclass(slots=True)
class Visit:
    """A node in its place in the tree."""

    node: Node
    # The fields that are not at their defaults.
    fields: Mapping[str, object]
    # The node's span or, if it has none yet, that of the nearest node around it.
    span: Span | None
    parent: "Visit | None"

    def is_inside(self, kind: type[Node]) -> bool:
        return self.parent is not None and (isinstance(self.parent.node, kind) or self.parent.is_inside(kind))


class Tree:
    """Every node of a rule, parents before their children."""

    def __init__(self, ir: RuleIR) -> None:
        self.ir = ir
        self.visits: list[Visit] = []
        self._by_type: dict[type[Node], list[Visit]] = defaultdict(list)
        self._add(ir, None)

    def each(self, kind: type[N]) -> Iterator[tuple[N, Visit]]:
        """The nodes of exactly this type."""
        for visit in self._by_type.get(kind, ()):
            if isinstance(visit.node, kind):
                yield visit.node, visit

    def over(self, offset: int) -> list[Visit]:
        """The nodes whose own spans hold this place in the text, innermost first."""
        return [v for v in reversed(self.visits) if (span := v.node.span) and span[0] <= offset < span[1]]

    def _add(self, node: Node, parent: Visit | None) -> None:
        visit = Visit(node, set_fields(node), node.span or (parent.span if parent else None), parent)
        self.visits.append(visit)
        self._by_type[type(node)].append(visit)
        for value in visit.fields.values():
            if isinstance(value, Node):
                self._add(value, visit)
            elif isinstance(value, tuple):
                for child in value:
                    if isinstance(child, Node):
                        self._add(child, visit)

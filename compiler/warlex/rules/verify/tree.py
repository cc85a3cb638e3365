"""One walk over a rule's IR, which all the checks share."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from warlex.model.ir import Node, RuleIR
from warlex.model.ir.base import Span, set_fields
from warlex.model.values import CoreAbility, Dice, TargetKeywords, WeaponAbility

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

    def around(self) -> tuple[Node, ...]:
        """The nodes around this one, the outermost first."""
        return (*self.parent.around(), self.parent.node) if self.parent else ()

    def values(self) -> Iterator[int | str]:
        """The numbers, dice and names that the node holds itself, rather than in the nodes under it."""
        for name, default in self.node.DEFAULTS.items():
            if (value := self.fields.get(name, default)) is not None:
                yield from _plain_values(value)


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

    @cached_property
    def strings(self) -> set[str]:
        """Every name and vocabulary word of the rule, in lower case."""
        found = (
            value
            for visit in self.visits
            for field in visit.fields.values()
            for value in _plain_values(field)
        )
        return {value.lower() for value in found if isinstance(value, str)}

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


def _plain_values(value: object) -> Iterator[int | str]:
    match value:
        case bool() | Node() | None:
            return
        case int():
            yield abs(value)
        case str():
            yield value
        case tuple():
            for part in value:
                yield from _plain_values(part)
        case Dice(count=count, sides=sides, bonus=bonus):
            yield from (f"{count}d{sides}", f"d{sides}", count, abs(bonus))
        case WeaponAbility():
            yield from _plain_values((value.name, value.value, value.against))
        case CoreAbility():
            yield from _plain_values((value.name, value.value))
        case TargetKeywords():
            yield from value.keywords

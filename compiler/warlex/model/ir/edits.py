"""Finding labels in a tree, and replacing one node in it."""

from warlex.model import ir
from warlex.model.ir.base import SomeTree, Tree, map_children


def replaced(node: SomeTree, old: Tree, new: Tree) -> SomeTree:
    """The node with `new` wherever it holds `old`."""
    return map_children(
        node, lambda part: new.but(span=part.span) if part == old else replaced(part, old, new)
    )


def introduced_in(nodes: object) -> dict[int, ir.Selector]:
    found = (node for node in ir.walk(nodes) if isinstance(node, ir.Selector))
    return {node.label: node for node in found if node.label}


def referred_to_in(nodes: object) -> list[ir.Ref]:
    return [node for node in ir.walk(nodes) if isinstance(node, ir.Ref)]

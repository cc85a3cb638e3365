"""IR to canonical English."""

from warlex.model.ir import Node


def render(node: Node) -> str:
    """The English for a whole rule or for any node of one."""
    return "…"

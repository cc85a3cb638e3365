"""English for wargear options, unit composition, loadouts, leaders and transport."""

from warlex.model.ir import Node


def equipment_text(rules: tuple[Node, ...]) -> str:
    """The whole text of a rule of one of these kinds."""
    return "…"

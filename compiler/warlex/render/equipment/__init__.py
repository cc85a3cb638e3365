"""English for wargear options, unit composition, loadouts, leaders and transport.

Importing a module registers its nodes with `english`. What they write parses back to the same nodes.
"""

from warlex.model.ir import Node
from warlex.render.english import english
from warlex.render.equipment import composition, filters, leaders, transport, wargear

__all__ = ["composition", "equipment_text", "filters", "leaders", "transport", "wargear"]


def equipment_text(rules: tuple[Node, ...]) -> str:
    """The whole text of a rule of one of these kinds."""
    return "\n".join(wargear.sentence(english(rule)) for rule in rules)

"""Lowers attaching.lark."""

from warlex.lower.forest import require
from warlex.lower.prose.details import involving
from warlex.lower.syntax import Action, Condition, Modifier, Thing, walk


def attaches_to(unit: Thing) -> Action:
    return Action(verb="attach", details=(involving("to", unit),))


def as_its_datasheet_says(condition: Condition) -> Modifier:
    """The Leader section is where it is said which units a model can lead."""
    leads = any(isinstance(node, Action) and node.verb == "be_attached" for node in walk(condition))
    require(leads, "the Leader section says only which units can be led")
    return Modifier(condition=condition)

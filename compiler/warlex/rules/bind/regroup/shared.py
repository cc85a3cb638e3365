"""Questions about effects that several rules of regrouping ask."""

from typing import TypeAlias

from warlex.model import ir
from warlex.model.ir.scopes import Effect

Effects: TypeAlias = tuple[Effect, ...]


def verb_of(effect: Effect | ir.Event | ir.Did) -> str | None:
    if isinstance(effect, ir.Act | ir.LimitAct | ir.Event | ir.Did) and isinstance(effect.action, ir.Action):
        return effect.action.verb
    return None


def is_during(scope: Effect, *verbs: str) -> bool:
    """True for "while resolving those attacks" and the like."""
    match scope:
        case ir.When(triggers=[ir.Trigger(events=[ir.Event(moment="during") as event])]):
            return verb_of(event) in verbs
    return False

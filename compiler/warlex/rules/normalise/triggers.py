"""Passes over triggers and the events in them."""

from warlex.model.ir import Trigger, When
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import span_over


@node_pass
def phase_joins_its_event(node: When) -> When:
    """A phase that holds only an event is one trigger with it.

    Before: in the Fight phase: each time this unit fights: you gain 1CP
    After:  each time this unit fights in the Fight phase: you gain 1CP
    """
    match node.triggers, node.effects:
        case (
            (Trigger(events=(), condition=None, timings=timings),),
            (When(triggers=(Trigger(timings=()) as event,)) as inner,),
        ) if not any(timing.moment for timing in timings):
            span = span_over(node, inner)
            return inner.but(triggers=(event.but(timings=timings, span=span),), span=span)
    return node

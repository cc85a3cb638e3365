"""Passes that tie a test or a step to the one moment that it is about."""

from warlex.model.ir import (
    Action,
    Does,
    Event,
    If,
    Involving,
    Node,
    Relation,
    Role,
    Selector,
    SetState,
    Trigger,
    When,
    While,
    walk,
)
from warlex.model.ir.scopes import is_standing
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import ATTACKING, alternatives, is_same, span_over

_THOSE_ATTACKS = Role(role="those_attacks")


@node_pass
def while_at_a_moment_is_if(node: When) -> When:
    """A "while" over steps that happen once is tested as the trigger is met. It is part of a "first time".

    Before: each time this model loses a wound, while it is engaged, roll one D6
    After:  each time this model loses a wound, if it is engaged, roll one D6
    """
    match node.triggers, node.effects:
        case [trigger], [While() as test] if _is_a_moment(trigger) and _is_tested_once(test):
            if trigger.condition is None and any(e.first_in or e.next_only for e in trigger.events):
                tested = trigger.but(condition=test.condition, span=span_over(trigger, test))
                return node.but(triggers=(tested,), effects=test.effects)
            return node.but(effects=(test.as_a(If),))
    return node


def _is_a_moment(trigger: Trigger) -> bool:
    if trigger.events:
        return all(event.moment != "during" for event in trigger.events)
    return all(timing.moment for timing in trigger.timings)


def _is_tested_once(test: While) -> bool:
    """False for "while it is moving", which lasts, and for what stands or waits."""
    lasts = any(is_standing(effect) or isinstance(effect, SetState | When) for effect in test.effects)
    return not lasts and not any(isinstance(part, Does) for part in walk(test.condition))


@node_pass
def selection_before_the_attacks(node: When) -> When:
    """A unit that has made its attacks was selected to make them.

    Before: each time this unit is selected to shoot, after it has resolved its attacks, you gain 1CP
    After:  each time this unit has shot, you gain 1CP
    """
    match node.triggers, node.effects:
        case (
            [Trigger(condition=None, events=[Event(action=Action(verb="be_selected")) as selected]) as outer],
            [
                When(
                    triggers=[Trigger(timings=[], condition=None, events=[Event(moment="after") as done])]
                ) as inner
            ],
        ) if attacked := _attacked(selected, done):
            span = span_over(node, inner)
            return inner.but(triggers=(outer.but(events=(attacked,), span=span),), span=span)
    return node


def _attacked(selected: Event, done: Event) -> Event | None:
    """The one event that the two come to, if they are the start and the end of the same attacks."""
    purpose = selected.action.purpose if isinstance(selected.action, Action) else None
    if purpose is None or not is_same(selected.subject, done.subject):
        return None
    plain = (
        selected == Event(subject=selected.subject, action=Action(verb="be_selected", purpose=purpose))
        and done == Event(moment="after", subject=done.subject, action=done.action)
        and done.action in (purpose, Action(verb="attack"))
        and all(action.verb in ATTACKING for action in alternatives(purpose))
    )
    return (
        done.but(subject=selected.subject, action=purpose, span=span_over(selected, done)) if plain else None
    )


@node_pass
def hit_by_any_of_them(node: Action) -> Node:
    """To be hit or targeted by those attacks is to be so by one or more of them.

    Before: one enemy unit hit by those attacks
    After:  one enemy unit hit by one or more of those attacks
    """
    match node.verb, node.details:
        case "be_hit" | "be_targeted", [Involving(preposition="by") as by] if by.thing == _THOSE_ATTACKS:
            among = Relation(relation="among", object=by.thing)
            some = Selector(noun="attack", quantifier="some", filters=(among,), span=by.thing.span)
            return node.but(details=(by.but(thing=some),))
    return node

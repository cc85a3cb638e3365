"""Passes over what is optional."""

from itertools import zip_longest

from warlex.model.ir import (
    Act,
    Action,
    Did,
    Holds,
    IgnoreModifiers,
    InTurnOf,
    May,
    Node,
    Reroll,
    Roll,
    RuleIR,
    Scope,
    Timing,
    While,
)
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import (
    OWNERS,
    YOU,
    Effects,
    alternatives,
    leans_on_the_step_before,
    map_bodies,
    span_over,
)


@node_pass
def owner_chooses(node: May) -> May:
    """A choice is the rule's owner's without saying so.

    Before: this model can use this ability
    After:  you can use this ability
    """
    return node.but(by=None) if node.by == YOU or node.by in OWNERS else node


@node_pass
def optional_effect(node: Scope | RuleIR) -> Node:
    """One optional effect has the spelling of its sort.

    A re-roll, or ignoring modifiers, is `optional`. What your unit may do, it `can` do. What you may do is
    inside `may`.

    Before: if you choose to, re-roll the Hit roll
    After:  you can re-roll the Hit roll
    """
    return map_bodies(node, _with_options)


def _with_options(body: Effects) -> list[Effect]:
    return [
        effect if following and leans_on_the_step_before(following) else _optional(effect)
        for effect, following in zip_longest(body, body[1:])
    ]


def _optional(effect: Effect) -> Effect:
    if isinstance(effect, Act) and effect.modality == "can" and effect.subject == YOU:
        # "You can do so even if…" widens the step before it, and is no further choice.
        if all(action.verb != "do_so" for action in alternatives(effect.action)):
            return May(effects=(effect.but(modality="must"),), span=effect.span)
    elif isinstance(effect, May) and effect.by is None and len(effect.effects) == 1:
        (inner,) = effect.effects
        return _by_choice(inner.but(span=span_over(effect, inner))) or effect
    return effect


def _by_choice(effect: Effect) -> Effect | None:
    """The effect as one that says for itself that it is optional, if it can."""
    match effect:
        # With a subject, one choice would bind all of that subject's rolls.
        case Reroll(roll=Roll(subject=None)):
            return effect.but(optional=True)
        case IgnoreModifiers() if not any(roll.subject for roll in effect.rolls) and not any(
            part.subject for part in effect.characteristics
        ):
            return effect.but(optional=True)
        case Act(modality="must") if effect.subject in OWNERS:
            return effect.but(modality="can")
        case Act(
            modality="must",
            action=Action(verb="reroll", object=Roll() as roll, details=(InTurnOf() as turn,)),
        ) if effect.subject == YOU and roll.subject in OWNERS:
            done = Did(action=turn.action, during=Timing(period="turn", which="current"), span=turn.span)
            return While(
                condition=Holds(subject=roll.subject, predicate=done, span=turn.span),
                effects=(Reroll(roll=roll, optional=True, span=effect.span),),
                span=effect.span,
            )
    return None

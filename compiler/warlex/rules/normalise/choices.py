"""Passes over what is optional."""

from itertools import zip_longest

from warlex.model.ir import (
    Act,
    Action,
    Did,
    DoingSo,
    Holds,
    IgnoreModifiers,
    InTurnOf,
    May,
    Node,
    OnAttack,
    Option,
    Ref,
    Relation,
    Reroll,
    Roll,
    RuleIR,
    Scope,
    Select,
    Selector,
    Timing,
    While,
)
from warlex.model.ir.armies import ActiveFor
from warlex.model.ir.descriptions import Thing
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.actions import is_into_reserves
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import (
    FRIENDLY,
    HAS_THIS_ABILITY,
    OWNERS,
    YOU,
    Effects,
    alternatives,
    leans_on_the_step_before,
    map_bodies,
    replace_effects,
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


@node_pass
def each_unit_is_a_choice(node: May) -> Node:
    """Leave to put several units in Reserves is leave for each of them, and not for all or none.

    Before: if you choose to, set all friendly BEAST units up in Reserves
    After:  if you choose to, set any number of friendly BEAST units up in Reserves
    """
    match node.effects:
        case [Act(modality="must", action=Action(verb="set_up", object=units) as action) as act, *rest]:
            if act.subject != YOU or node.by or not any(map(is_into_reserves, action.details)):
                return node
            if isinstance(units, Selector) and units.quantifier == "all":
                chosen = act.but(action=action.but(object=units.but(quantifier="any_number")))
                return node.but(effects=(chosen, *rest))
    return node


@node_pass
def redeployed_one_by_one(node: Scope | RuleIR) -> Node:
    """Each of several units that are redeployed can go into Reserves by itself.

    Before: redeploy those units; when doing so, if you choose to, set them all up in Strategic Reserves
    After:  redeploy those units; when doing so, any of them can be placed into Strategic Reserves
    """
    picked = (_picked(effect) for effect in node.effects)
    several = [units.label for units in picked if isinstance(units, Selector) and units.count != 1]

    def one_by_one(step: Effect) -> list[Effect]:
        match step:
            case May(effects=[Act(action=Action(verb="set_up" | "place", object=Ref() as units) as action)]):
                if units.label in several and any(map(is_into_reserves, action.details)):
                    among = Relation(relation="among", object=units)
                    some = Selector(noun="unit", quantifier="some", filters=(among,), span=units.span)
                    placed = action.but(verb="be_placed", object=None)
                    return [Act(subject=some, modality="can", action=placed, span=step.span)]
        return [step]

    def inside(effect: Effect) -> list[Effect]:
        if isinstance(effect, DoingSo):
            return [effect.but(effects=tuple(new for step in effect.effects for new in one_by_one(step)))]
        return [effect]

    return replace_effects(node, inside) if several else node


def _picked(effect: Effect) -> Thing | None:
    match effect:
        case Select(selected=things) | Act(action=Action(verb="redeploy", object=things)):
            return things
    return None


@node_pass
def option_reaches_its_units(node: Option) -> Option:
    """An option that is active only for the units with this ability changes the attacks of no others.

    Before: it is active for units with this ability; each time a friendly BEAST unit attacks, …
    After:  it is active for units with this ability; each time a friendly BEAST unit with it attacks, …
    """
    match node.effects:
        case [ActiveFor(subject=Selector() as units), *_] if HAS_THIS_ABILITY in units.filters:
            return node.but(effects=tuple(map(_by_those_with_the_ability, node.effects)))
    return node


def _by_those_with_the_ability(effect: Effect) -> Effect:
    match effect:
        case OnAttack(by=Selector() as by) if FRIENDLY in by.filters:
            if HAS_THIS_ABILITY not in by.filters:
                return effect.but(by=by.but(filters=(*by.filters, HAS_THIS_ABILITY)))
    return effect

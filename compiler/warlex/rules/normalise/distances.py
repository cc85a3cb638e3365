"""Passes over distance and visibility."""

from warlex.model.ir import (
    Act,
    Action,
    AllOf,
    AnyOf,
    Distance,
    Exists,
    Holds,
    Instead,
    Node,
    Not,
    Ref,
    Relation,
    Role,
    Select,
    Selector,
    Within,
)
from warlex.model.ir.descriptions import Condition, Thing
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import OWNERS, THE_TARGET, VISIBLE, span_over

_ATTACKERS = (Role(role="the_attacking_model"), Role(role="the_attacking_unit"))
_OWN_UNITS = (Role(role="this_unit"), Role(role="your_unit"))
_BODIES = ("unit", "model", None)


@node_pass
def attacker_distance_from_target(node: Holds) -> Holds:
    """A distance that is said of the attacker is measured from the target.

    Before: if the attacking model is within 12"
    After:  if the attacking model is within 12" of the target
    """
    return node.but(predicate=_from_the_target(node.predicate)) if node.subject in _ATTACKERS else node


def _from_the_target(condition: Condition) -> Condition:
    if isinstance(condition, Not):
        return condition.but(condition=_from_the_target(condition.condition))
    if isinstance(condition, (AnyOf, AllOf)):
        return condition.but(conditions=tuple(map(_from_the_target, condition.conditions)))
    if (
        isinstance(condition, Within)
        and condition.of is None
        and (condition.distance is not None or condition.range == "half_range")
    ):
        return condition.but(of=THE_TARGET.but(span=condition.span))
    return condition


@node_pass
def within_and_visible(node: Selector | AllOf | Holds) -> Node:
    """To be near something and visible to it is one condition. With no viewer, it is the rule's owner.

    Before: one visible enemy unit within 12" of this model
    After:  one enemy unit within 12" of and visible to this model
    """
    if isinstance(node, Selector):
        return node.but(filters=joined) if (joined := _seen_within(node.filters)) else node
    if isinstance(node, AllOf):
        return node.but(conditions=joined) if (joined := _seen_within(node.conditions)) else node
    if isinstance(node.subject, Selector) and isinstance(node.predicate, Within):
        joined = _seen_within((node.predicate, *node.subject.filters))
        # "All visible units are within 6"" does not say that all units are visible.
        if joined and node.subject.quantifier != "all":
            return node.but(subject=node.subject.but(filters=joined[1:]), predicate=joined[0])
    return node


def _has_a_reach(near: Within) -> bool:
    """False for being inside an area."""
    return bool(near.distance or near.range or near.named_range)


def _seen_within(conditions: tuple[Condition, ...]) -> tuple[Condition, ...] | None:
    for near in conditions:
        if isinstance(near, Within) and isinstance(near.of, (Role, Ref)) and _has_a_reach(near):
            for seen in conditions:
                if seen == Relation(relation="visible_to", object=near.of) or (
                    seen == VISIBLE and near.of in OWNERS
                ):
                    both = near.but(visible=True, span=span_over(near, seen))
                    return tuple(both if part is near else part for part in conditions if part is not seen)
    return None


@node_pass
def visible_to_the_owner(node: Select) -> Select:
    """By the core rules, a visible unit is one that is visible to the unit that is using the rule.

    Before: select one enemy unit that is visible to this unit
    After:  select one visible enemy unit
    """
    if node.by or not isinstance(node.selected, Selector):
        return node
    filters = node.selected.filters
    # Beside a distance from the owner, plain "visible" would go with that distance.
    if any(isinstance(part, Within) and part.of in OWNERS for part in filters):
        return node
    plain = tuple(
        VISIBLE.but(span=part.span)
        if isinstance(part, Relation) and part.relation == "visible_to" and part.object in _OWN_UNITS
        else part
        for part in filters
    )
    return node.but(selected=node.selected.but(filters=plain))


@node_pass
def distance_is_symmetric(node: Holds | Exists) -> Node:
    """Of two things that are near each other, the one that the rule goes on to speak of comes first.

    Before: while one or more friendly VEHICLE units are within 3" of this model
    After:  while this model is within 3" of one or more friendly VEHICLE units
    """
    statement = _as_statement(node) if isinstance(node, Exists) else node
    if statement is None:
        return node
    subject, said = statement.subject, statement.predicate
    near = said.condition if isinstance(said, Not) else said
    if not isinstance(near, Within) or near.of is None or not _is_symmetric(near):
        return node
    # "One or more units are not within 3"" does not turn round.
    if isinstance(said, Not) and (isinstance(subject, Selector) or isinstance(near.of, Selector)):
        return node
    if not _goes_first(near.of, subject):
        return statement
    none = isinstance(subject, Selector) and subject.quantifier == "no"
    span = span_over(node, said)
    turned = near.but(of=subject.but(quantifier="some") if none else subject, span=span)
    negated = none or isinstance(said, Not)
    return statement.but(subject=near.of, predicate=Not(condition=turned, span=span) if negated else turned)


def _is_symmetric(near: Within) -> bool:
    measured = near.distance is not None or near.range == "engagement_range"
    return measured and not (near.wholly or near.visible)


def _as_statement(node: Exists) -> Holds | None:
    """ "There are units within 3" of it" as "units are within 3" of it"."""
    things = node.things
    if not isinstance(things, Selector) or _rank(things) is None:
        return None
    for near in things.filters:
        if isinstance(near, Within) and isinstance(near.of, (Role, Ref)) and _rank(near.of) is not None:
            subject = things.but(filters=tuple(part for part in things.filters if part is not near))
            return Holds(subject=subject, predicate=near, span=node.span)
    return None


def _goes_first(thing: Thing, other: Thing) -> bool:
    if isinstance(thing, Selector) and thing.label:
        # This is the form of an aura.
        return other in OWNERS and thing.noun in _BODIES and thing.quantifier in ("a", "some")
    first, second = _rank(thing), _rank(other)
    return first is not None and second is not None and first < second


def _rank(thing: Thing) -> int | None:
    """The lower comes first. None for what is no unit or model, or cannot change sides."""
    if isinstance(thing, Ref):
        return 0 if thing.noun in _BODIES else None
    if isinstance(thing, Selector):
        counted = thing.quantifier in ("a", "some", "no", "at_least", "more_than")
        return 4 if counted and thing.noun in _BODIES and not thing.label else None
    return 1 if thing in _ATTACKERS else 2 if thing == THE_TARGET else 3 if thing in OWNERS else None


@node_pass
def replaces_the_same_distance(node: Instead) -> Instead:
    """A distance that replaces one that is instead of the usual one is instead of that too.

    Before: it can move up to 4" instead of up to 3" or, if it is engaged, up to 6" instead
    After:  it can move up to 4" instead of up to 3" or, if it is engaged, up to 6" instead of up to 3"
    """
    match node.usual, node.effects:
        case (
            [Act(action=Action(details=[Distance() as usual]) as first)],
            [
                Act(
                    action=Action(details=[Distance(instead_of=None, additional=False) as other]) as move
                ) as step
            ],
        ) if first.verb == move.verb:
            details = (other.but(instead_of=usual.instead_of),)
            return node.but(effects=(step.but(action=move.but(details=details)),))
    return node

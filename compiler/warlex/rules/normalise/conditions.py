"""Passes over conditions, and over the filters that describe a thing."""

from collections.abc import Iterable
from itertools import starmap, zip_longest

from warlex.model.ir import (
    Action,
    AllOf,
    AnyOf,
    Called,
    Did,
    Does,
    Done,
    Exists,
    Group,
    Holds,
    If,
    Involving,
    Is,
    Keyword,
    Node,
    Not,
    OnAttack,
    Otherwise,
    Ref,
    Relation,
    Role,
    RuleIR,
    Scope,
    Selector,
    SetState,
    State,
    Within,
    walk,
)
from warlex.model.ir.descriptions import Condition
from warlex.model.ir.scopes import Effect
from warlex.model.ir.vocabulary import RelationName, Verb
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import YOU, map_bodies, noun_of, span_over

_RELATION_OF_PASSIVE: dict[Verb, RelationName] = {
    "be_targeted": "targeted_by",
    "be_attached": "attached_to",
    "be_affected": "affected_by",
}


@node_pass
def is_a_as_filters(node: Selector | OnAttack | Holds | SetState) -> Node:
    """To be a thing of some description is to pass that description's filters.

    Before: that unit is a VEHICLE unit
    After:  that unit has the VEHICLE keyword
    """
    if isinstance(node, Holds):
        return node.but(predicate=_described(node.predicate, noun_of(node.subject) or "unit"))
    if isinstance(node, SetState):
        # A marker that counts as a model is more than a marker with that model's keywords.
        is_a_marker = noun_of(node.subject) in ("objective_marker", "marker")
        if is_a_marker and isinstance(node.state, Is) and noun_of(node.state.thing) in ("unit", "model"):
            return node
        return node.but(state=_deed_that_it_counts_as(node) or _described(node.state, None))
    noun = node.noun if isinstance(node, Selector) else "attack"
    filters = tuple(_described(part, noun) for part in node.filters)
    return node if filters == node.filters else node.but(filters=filters)


def _deed_that_it_counts_as(node: SetState) -> Did | None:
    """Where enemy models count as "enemy models destroyed by an attack", only the deed is new."""
    match node.subject, node.state:
        case Selector() as real, Is(thing=Selector(label=None) as other) if real.noun == other.noun:
            match [part for part in other.filters if part not in real.filters]:
                case [Did() as deed] if node.treated:
                    return deed.but(span=node.state.span)
    return None


def _described(condition: Condition, noun: str | None) -> Condition:
    if isinstance(condition, Not):
        return condition.but(condition=_described(condition.condition, noun))
    if isinstance(condition, (AnyOf, AllOf)):
        return condition.but(conditions=tuple(_described(part, noun) for part in condition.conditions))
    if not isinstance(condition, Is):
        return condition
    thing = condition.thing
    if isinstance(thing, Selector) and (thing.quantifier, thing.count) == ("exactly", 1):
        thing = thing.but(quantifier="a", count=None)
    if isinstance(thing, Group) and thing.label is None:
        options = tuple(_described(Is(thing=member, span=member.span), noun) for member in thing.members)
        return AnyOf(conditions=options, span=condition.span)
    if not isinstance(thing, Selector) or thing.label or thing.quantifier not in ("a", "some", "all"):
        return condition
    if not thing.filters or (thing.noun != noun and not all(map(_is_adjective, thing.filters))):
        return condition.but(thing=thing.but(quantifier="a"))
    return (
        thing.filters[0] if len(thing.filters) == 1 else AllOf(conditions=thing.filters, span=condition.span)
    )


def _is_adjective(condition: Condition) -> bool:
    return all(isinstance(node, Keyword | State | Called | Not | AnyOf | AllOf) for node in walk(condition))


@node_pass
def flatten_conditions(node: AnyOf | AllOf | Selector | OnAttack) -> Node:
    """An "and" inside an "and", or an "or" inside an "or", is one list with no repeats.

    Before: a unit that is {engaged and {visible and engaged}}
    After:  a unit that is engaged and visible
    """
    if isinstance(node, (Selector, OnAttack)):
        filters = _flattened(node.filters, AllOf)
        return node if filters == node.filters else node.but(filters=filters)
    parts = _flattened(node.conditions, type(node))
    return parts[0] if len(parts) == 1 else node.but(conditions=parts)


def _flattened(conditions: Iterable[Condition], sort: type[AnyOf | AllOf]) -> tuple[Condition, ...]:
    found: list[Condition] = []
    for condition in conditions:
        for part in condition.conditions if isinstance(condition, sort) else (condition,):
            if part not in found:
                found.append(part)
    return tuple(found)


@node_pass
def negate_the_predicate(node: Not) -> Node:
    """Where a statement is about one known thing, its negation goes on the predicate.

    To deny that there are none of some things is to say that there are some.

    Before: not {this unit is engaged}
    After:  this unit is not engaged
    """
    match inner := node.condition:
        case Exists(things=Selector(quantifier="no") as none):
            return inner.but(things=none.but(quantifier="some"), span=node.span)
    if isinstance(inner, Holds) and not isinstance(inner.subject, Selector | Group):
        return inner.but(predicate=node.but(condition=inner.predicate), span=node.span)
    return node


@node_pass
def engaged(node: Within) -> Node:
    """To be within Engagement Range of any enemy is to be engaged.

    Before: within Engagement Range of one or more enemy units
    After:  engaged
    """
    match node.of:
        case Selector(noun="unit" | "model", quantifier="some", label=None, filters=(State(state="enemy"),)):
            if node.but(of=None) == Within(range="engagement_range"):
                return State(state="engaged", span=node.span)
    return node


@node_pass
def passive_as_state(node: Does) -> Node:
    """A passive that tells of a state is that state or relation.

    Before: a unit that {does: be destroyed}
    After:  a destroyed unit
    """
    match node.action:
        case Action(verb="be_destroyed", object=None, purpose=None, details=()):
            return State(state="destroyed", span=node.span)
        case Action(verb=verb, details=(Involving(thing=thing),)) if verb in _RELATION_OF_PASSIVE:
            return Relation(relation=_RELATION_OF_PASSIVE[verb], object=thing, span=node.span)
    return node


@node_pass
def one_subject_once(node: AllOf) -> Node:
    """Several statements about one known unit, model or army are one statement.

    Before: this unit is engaged and this unit is Battle-shocked
    After:  this unit is engaged and Battle-shocked
    """
    statements = [part for part in node.conditions if isinstance(part, Holds)]
    if len(statements) < len(node.conditions) or len({part.subject for part in statements}) > 1:
        return node
    if not isinstance(statements[0].subject, Role | Ref) or statements[0].subject == YOU:
        return node
    said = node.but(conditions=tuple(part.predicate for part in statements))
    return statements[0].but(predicate=said, span=node.span)


@node_pass
def nested_tests_are_one(node: Scope | RuleIR) -> Node:
    """A condition that holds only another is one condition with it.

    Before: if this unit is engaged, if it is Battle-shocked, you gain 1CP
    After:  if this unit is engaged and Battle-shocked, you gain 1CP
    """
    return map_bodies(node, lambda body: starmap(_as_one_test, zip_longest(body, body[1:])))


def _as_one_test(effect: Effect, following: Effect | None) -> Effect:
    match effect:
        case If(effects=[If() as inner]) if not isinstance(following, Otherwise):
            span = span_over(effect, inner)
            both = AllOf(conditions=(effect.condition, inner.condition), span=span)
            if not any(isinstance(part, Done) for part in walk(both)):
                return inner.but(condition=both, span=span)
    return effect

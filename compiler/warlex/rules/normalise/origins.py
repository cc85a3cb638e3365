"""Passes that say what a distance is measured from, who sees, and what "other" is set against."""

from typing import TypeVar

from warlex.model.ir import (
    Act,
    AllOf,
    AnyOf,
    Called,
    DefineOptions,
    Did,
    Does,
    Event,
    ForEach,
    Grant,
    GrantRule,
    Is,
    Keyword,
    ModifyCharacteristic,
    MortalWounds,
    Named,
    Node,
    Not,
    OnAttack,
    Ref,
    Relation,
    Role,
    RuleIR,
    Scope,
    Select,
    Selector,
    SetState,
    State,
    When,
    Within,
    walk,
)
from warlex.model.ir.descriptions import Condition, Thing
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.engine import Context, node_pass, rule_pass
from warlex.rules.normalise.nodes import (
    FRIENDLY,
    VISIBLE,
    YOU,
    Around,
    change_after_each_step,
    rewritten,
    span_over,
    with_children,
)

_Later = TypeVar("_Later", bound=Node)

_OTHER = State(state="other")
_CLOSEST = State(state="closest")


def lacks_an_origin(node: object) -> bool:
    return isinstance(node, Within) and node.of is None and node.distance is not None


def has_an_actor(around: Around) -> bool:
    """Whether a node is part of an attack, or of something that a unit or model does."""
    return any(
        isinstance(node, OnAttack | Did | Does)
        or (isinstance(node, Act | Event) and node.subject != YOU)
        or (isinstance(node, Select) and node.by is not None)
        or (isinstance(node, Selector) and node.noun == "attack")
        for node in around
    )


@rule_pass
def measured_from_the_user(ir: RuleIR, context: Context) -> RuleIR:
    """Where nobody attacks or acts, a bare distance is from the unit that uses the rule.

    In a rule that no unit owns, visibility is to that unit too, or to what the distance is measured from.

    Before: select one friendly unit within 6"
    After:  select one friendly unit within 6" of this unit
    """

    def anchored(node: Node, around: Around) -> Node:
        if isinstance(node, Within) and lacks_an_origin(node) and not has_an_actor(around):
            user = _owner(ir, around, context) or _user(around)
            return node.but(of=user.but(span=node.span)) if user else node
        if isinstance(node, Selector) and VISIBLE in node.filters and not has_an_actor(around):
            return node if _owner(ir, around, context) else _seen(node, _user(around))
        return node

    if not any(lacks_an_origin(node) or node == VISIBLE for node in walk(ir)):
        return ir
    return rewritten(ir, anchored)


def _owner(ir: RuleIR, around: Around, context: Context) -> Thing | None:
    if any(isinstance(node, GrantRule | DefineOptions) for node in around):
        return Role(role="this_unit")
    if context.stratagem:
        return next(iter(context.roles.values()), None)
    return Role(role="this_model" if ir.bearer else "this_unit") if context.owned else None


def _user(around: Around) -> Ref | None:
    """The friendly unit that the nearest loop or trigger is about, if the rule refers to it elsewhere."""
    for node in reversed(around):
        events = [e for trigger in node.triggers for e in trigger.events] if isinstance(node, When) else []
        for unit in [node.things] if isinstance(node, ForEach) else [event.subject for event in events]:
            if isinstance(unit, Selector) and unit.label and FRIENDLY in unit.filters:
                return Ref(label=unit.label, noun=unit.noun)
    return None


def _seen(things: Selector, viewer: Ref | None) -> Selector:
    seen = things.filters[things.filters.index(VISIBLE)]
    rest = [part for part in things.filters if part is not seen]
    for at, near in enumerate(rest):
        if isinstance(near, Within) and near.of and near.distance:
            rest[at] = near.but(visible=True, span=span_over(near, seen))
            return things.but(filters=tuple(rest))
    if viewer is None:
        return things
    return things.but(filters=(*rest, Relation(relation="visible_to", object=viewer, span=seen.span)))


@node_pass
def other_than_that_sort(node: Scope | RuleIR | AllOf) -> Node:
    """After the like is said of one sort of unit, the "other" units are those that are not of that sort.

    Before: BEAST units have Stealth; all other units have Scouts 6"
    After:  BEAST units have Stealth; all non-BEAST units have Scouts 6"
    """
    if isinstance(node, AllOf):
        first, *rest = node.conditions
        return node.but(conditions=(first, *map(_contrasted, node.conditions, rest)))
    return change_after_each_step(node, _contrasted)


def _contrasted(first: Node, later: _Later) -> _Later:
    """`later`, with each "other" set against the description at the same place in `first`."""
    second: Node = later
    if isinstance(first, ModifyCharacteristic | Grant) and isinstance(second, ModifyCharacteristic | Grant):
        return later.but(subject=_contrasted(first.subject, second.subject))
    if type(first) is not type(later):
        return later
    if isinstance(first, Selector) and isinstance(later, Selector):
        if _OTHER not in later.filters or first.label or later.quantifier not in ("all", "some"):
            return later
        sort = tuple(part for part in first.filters if part not in later.filters)
        if not sort or not all(map(_is_a_sort, sort)):
            return later
        excluded = sort[0] if len(sort) == 1 else AllOf(conditions=sort)
        filters = (
            Not(condition=excluded, span=part.span) if part == _OTHER else part for part in later.filters
        )
        return later.but(filters=tuple(filters))
    pairs = {
        id(theirs): ours
        for ours, theirs in zip(first.__dict__.values(), later.__dict__.values(), strict=True)
        if isinstance(ours, Node) and isinstance(theirs, Node)
    }
    return with_children(
        later, lambda part: _contrasted(pairs[id(part)], part) if id(part) in pairs else part
    )


def _is_a_sort(condition: Condition) -> bool:
    if isinstance(condition, Relation):
        return condition.relation == "having"
    return all(isinstance(part, Keyword | Called | AnyOf | AllOf) for part in walk(condition))


@node_pass
def closest_to_what_it_is_near(node: MortalWounds) -> MortalWounds:
    """The closest of the things that are near something is the closest to that.

    Before: the closest enemy unit within 3" of your unit suffers 1 mortal wound
    After:  the enemy unit that is closest to your unit and within 3" of it suffers 1 mortal wound
    """
    things = node.subject
    if not isinstance(things, Selector) or _CLOSEST not in things.filters:
        return node
    match [part.of for part in things.filters if isinstance(part, Within)]:
        case [Role() | Ref() as origin]:
            closest = Relation(relation="closest_to", object=origin, span=things.span)
            rest = (part for part in things.filters if part != _CLOSEST)
            return node.but(subject=things.but(filters=(*rest, closest)))
    return node


@node_pass
def other_than_the_active_one(node: Scope | RuleIR) -> Node:
    """After an ability has been made active by its name, the "other" abilities are all but that one.

    Before: the Ember Rite ability is active for your army; select one other Rite ability
    After:  the Ember Rite ability is active for your army; select one Rite ability that is not Ember Rite
    """
    return change_after_each_step(node, _besides_the_active_one)


def _besides_the_active_one(first: Effect, second: Effect) -> Effect:
    match first.effects if isinstance(first, When) else (first,):
        case [SetState(subject=Named(noun="ability") as active, state=Relation(relation="active_for"))]:

            def contrasted(node: Node, around: Around) -> Node:
                picks = isinstance(around[-1], Select)
                if picks and isinstance(node, Selector) and node.noun == "ability" and _OTHER in node.filters:
                    not_it = Not(condition=Is(thing=active.but(span=node.span)), span=node.span)
                    return node.but(filters=(*(part for part in node.filters if part != _OTHER), not_it))
                return node

            return rewritten(second, contrasted)
    return second

"""Passes over the scope `on_attack`: who attacks, whom, and on what condition."""

from warlex.model.ir import (
    Action,
    Benefit,
    Did,
    Does,
    Done,
    Event,
    Group,
    Holds,
    If,
    Instead,
    InTurnOf,
    Node,
    OnAttack,
    Otherwise,
    Proviso,
    Ref,
    Relation,
    Role,
    Roll,
    RuleIR,
    Scope,
    Selector,
    State,
    Trigger,
    Until,
    When,
    While,
    Within,
    walk,
)
from warlex.model.ir.descriptions import Condition, Detail, Thing
from warlex.model.ir.edits import introduced_in
from warlex.model.ir.scopes import Effect
from warlex.model.ir.sorts import HARM
from warlex.model.ir.vocabulary import RoleName
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import (
    A_UNIT,
    FRIENDLY,
    PASSING_ROLES,
    THAT_ATTACK,
    THE_TARGET,
    THIS_TURN,
    Effects,
    alternatives,
    is_same,
    merge_neighbours,
    replace_effects,
    span_over,
)

_ENEMY = State(state="enemy")
_SEEN_FROM_THE_ATTACKER = tuple(State(state=name) for name in ("visible", "closest", "eligible", "other"))
_WHEN_RESOLVED = (Trigger(events=(Event(subject=THAT_ATTACK, action=Action(verb="be_resolved")),)),)
_IN_OVERWATCH = (Trigger(events=(Event(moment="during", action=Action(verb="fire_overwatch")),)),)
_OWN_ROLES: frozenset[RoleName] = frozenset(
    {"this_model", "this_unit", "this_weapon", "your_unit", "your_model", "your_army", "your_warlord"}
)
# The roles that mean something only inside the scope, and so cannot move into its head.
_INNER_ROLES: frozenset[RoleName] = frozenset({
    "that_attack", "the_attacking_weapon", "the_attacking_model", "the_attacking_unit", "the_target",
    "that_move", "that_charge", "that_use",
})  # fmt: skip


@node_pass
def one_attacker_at_a_time(node: OnAttack) -> OnAttack:
    """An attack has one maker and one target.

    Before: each time friendly PSYKER units and friendly VEHICLE units attack
    After:  each time a friendly PSYKER unit or a friendly VEHICLE unit attacks
    """
    by, against = _singular(node.by), _singular(node.against)
    return node if by is node.by and against is node.against else node.but(by=by, against=against)


def _singular(thing: Thing | None) -> Thing | None:
    if isinstance(thing, Group):
        return thing.but(conjunction="or", members=tuple(map(_singular, thing.members)))
    if isinstance(thing, Selector) and thing.quantifier in ("all", "some"):
        return thing.but(quantifier="a")
    return thing


@node_pass
def enemy_target_is_implied(node: OnAttack) -> OnAttack:
    """The target of your own attack is an enemy unit without saying so.

    Before: each time this model attacks an enemy VEHICLE
    After:  each time this model attacks a VEHICLE unit
    """
    target = node.against
    if not isinstance(target, Selector) or target.label or not _is_own(node.by):
        return node
    if _is_picked_from_all_units(target):
        return node
    filters = tuple(part for part in target.filters if part != _ENEMY)
    target = target.but(noun=target.noun or "unit", filters=filters)
    return node.but(against=None if target == A_UNIT else target)


def _is_picked_from_all_units(target: Selector) -> bool:
    """Without "enemy", the closest unit could be a friendly one."""
    closest = any(
        part == State(state="closest") or (isinstance(part, Relation) and part.relation == "closest_to")
        for part in target.filters
    )
    return closest and State(state="eligible") not in target.filters


def _is_own(thing: Thing | None) -> bool:
    if isinstance(thing, Role):
        return thing.role in _OWN_ROLES
    return isinstance(thing, Selector) and FRIENDLY in thing.filters


@node_pass
def while_in_an_attack_is_if(node: OnAttack) -> OnAttack:
    """An attack is one moment, so a condition on it is tested once.

    Before: each time it attacks, while it is engaged, add 1 to the Hit roll
    After:  each time it attacks, if it is engaged, add 1 to the Hit roll
    """
    if not any(isinstance(effect, While) for effect in node.effects):
        return node
    effects = (
        If(condition=e.condition, effects=e.effects, span=e.span) if isinstance(e, While) else e
        for e in node.effects
    )
    return node.but(effects=tuple(effects))


@node_pass
def overwatch_describes_the_attack(node: OnAttack) -> OnAttack:
    """Firing Overwatch is no part of an attack, but says which attacks are meant.

    Before: each time it attacks, while firing Overwatch, add 1 to the Hit roll
    After:  each time it makes an Overwatch attack, add 1 to the Hit roll
    """
    match node.effects:
        case [When() as firing] if firing.triggers == _IN_OVERWATCH:
            sort = State(state="overwatch", span=span_over(firing, *firing.triggers))
            return node.but(filters=(*node.filters, sort), effects=firing.effects)
    return node


@node_pass
def circumstance_is_asked_of_each_attack(node: When) -> Node:
    """An attack that is made in some turn or state is still one attack, and those words are a test of it.

    Before: when this model makes an attack in a turn in which it disembarked, add 1 to the Hit roll
    After:  each time this model makes an attack, if it disembarked this turn, add 1 to the Hit roll
    """
    match node.triggers:
        case [
            Trigger(
                timings=[],
                condition=None,
                events=[
                    Event(
                        subject=Role() | Ref() | Selector(quantifier="a") as by,
                        action=Action(
                            verb="make",
                            object=Selector(noun="attack", quantifier="a", label=None) as attack,
                            details=[detail],
                        ),
                    ) as event
                ],
            )
        ] if event == Event(subject=by, action=event.action) and (said := _circumstance(detail)):
            same: Thing = by
            if isinstance(by, Selector):
                same = Role(role="the_attacking_unit" if by.noun == "unit" else "the_attacking_model")
            asked = Holds(subject=same, predicate=said, span=detail.span)
            test = If(condition=asked, effects=node.effects, span=detail.span)
            return OnAttack(by=by, filters=attack.filters, effects=(test,), span=span_over(node, event))
    return node


def _circumstance(detail: Detail) -> Condition | None:
    """What the words say of whoever attacks."""
    match detail:
        case InTurnOf():
            return Did(action=detail.action, during=THIS_TURN, span=detail.span)
        case Proviso(proviso="while", condition=Holds(subject=Role(role="the_same"), predicate=predicate)):
            return predicate
    return None


@node_pass
def condition_on_the_target(node: OnAttack) -> OnAttack:
    """A condition on the target, over all that the attack's scope holds, describes the target.

    Before: each time it attacks, if the target is Battle-shocked, add 1 to the Hit roll
    After:  each time it attacks a Battle-shocked unit, add 1 to the Hit roll
    """
    if node.allocated or node.against or len(node.effects) != 1:
        return node
    (test,) = node.effects
    if not isinstance(test, If) or not isinstance(test.condition, Holds):
        return node
    subject, said = test.condition.subject, test.condition.predicate
    target: Thing
    if subject == THE_TARGET:
        target = A_UNIT.but(filters=(said,), span=test.span)
    elif subject == THAT_ATTACK and isinstance(said, Relation) and said.relation == "targeting":
        target = said.object
    else:
        return node
    if any(isinstance(part, Role) and part.role in _INNER_ROLES for part in walk(said)):
        return node
    return node.but(against=target, effects=test.effects, span=span_over(node, test))


@node_pass
def merge_attacks(node: Scope | RuleIR) -> Node:
    """Neighbouring scopes over the same attacks are one.

    Before: each time it attacks, add 1 to the Hit roll; each time it attacks, add 1 to the Wound roll
    After:  each time it attacks, add 1 to the Hit roll and add 1 to the Wound roll
    """
    return merge_neighbours(node, _same_attacks)


def _same_attacks(first: Effect, second: Effect) -> OnAttack | None:
    if not (isinstance(first, OnAttack) and isinstance(second, OnAttack)):
        return None
    if first.but(effects=()) != second.but(effects=()):
        return None
    return first.but(effects=first.effects + second.effects, span=span_over(first, second))


@node_pass
def attack_within_an_attack(node: OnAttack) -> OnAttack:
    """Inside one attack, what is said of all such attacks by the same maker is said of that attack.

    Before: each time it attacks the closest unit: each time it attacks, add 1 to the Hit roll
    After:  each time it attacks the closest unit, add 1 to the Hit roll
    """

    def lifted(body: Effects) -> Effects:
        found: list[Effect] = []
        for effect in body:
            if isinstance(effect, OnAttack) and _covers(effect, node):
                found += effect.effects
            elif isinstance(effect, If | While | Otherwise | Instead):
                found.append(effect.but(effects=lifted(effect.effects)))
            else:
                found.append(effect)
        return tuple(found)

    return node.but(effects=lifted(node.effects))


def _covers(inner: OnAttack, outer: OnAttack) -> bool:
    same_maker = inner.by in (outer.by, Role(role="the_attacking_model")) or is_same(outer.by, inner.by)
    return same_maker and not (inner.against or inner.allocated) and set(inner.filters) <= set(outer.filters)


@node_pass
def condition_around_the_attack(node: OnAttack) -> Node:
    """A condition that is not about the attack goes outside it, unless it waits for the allocation.

    Before: each time it attacks, if this unit is engaged, add 1 to the Hit roll
    After:  while this unit is engaged, each time it attacks, add 1 to the Hit roll
    """
    match node.effects:
        # The attacks that were allocated before this one may have changed the answer.
        case [If() as test] if not (node.allocated or any(map(_needs_the_attack, walk(test.condition)))):
            attack = node.but(effects=test.effects)
            return While(condition=test.condition, effects=(attack,), span=span_over(node, test))
    return node


def _needs_the_attack(part: object) -> bool:
    match part:
        case Role():
            return part.role in PASSING_ROLES
        case Within():
            return part.of is None
        case Benefit():
            return part.benefit == "cover"
        case Did():
            return part.during is None or part.during.period == "use" or _is_a_running_total(part)
        case Selector():
            return bool(part.label) or part.noun in HARM
    return isinstance(part, Ref | Roll | Does | Done) or part in _SEEN_FROM_THE_ATTACKER


@node_pass
def running_total_is_asked_of_each_attack(node: Scope | RuleIR) -> Node:
    """What attacks inflict or score mounts up after their targets are selected, so each attack asks again.

    Before: while it has not inflicted 4 wounds this turn, each time it attacks, add 1 to the Hit roll
    After:  each time it attacks, if it has not inflicted 4 wounds this turn, add 1 to the Hit roll
    """
    return replace_effects(node, with_the_total_inside) if While in map(type, node.effects) else node


def with_the_total_inside(scope: Effect) -> Effects:
    if not (isinstance(scope, While) and any(map(_is_a_running_total, walk(scope.condition)))):
        return (scope,)
    attacks = [effect for effect in scope.effects if isinstance(effect, OnAttack)]
    if len(attacks) < len(scope.effects) or introduced_in(scope.condition):
        return (scope,)
    return tuple(one.but(effects=(scope.as_a(If, effects=one.effects),)) for one in attacks)


def _is_a_running_total(part: object) -> bool:
    return isinstance(part, Did) and any(
        deed.verb in ("inflict", "score") for deed in alternatives(part.action)
    )


@node_pass
def until_it_is_resolved_is_implied(node: OnAttack) -> OnAttack:
    """What is said of an attack ends with it.

    Before: each time an attack targets it, until that attack is resolved, it has a Toughness of 5
    After:  each time an attack targets it, it has a Toughness of 5
    """

    def lifted(body: Effects) -> Effects:
        found: list[Effect] = []
        for effect in body:
            if isinstance(effect, Until) and effect.ends == _WHEN_RESOLVED:
                found += effect.effects
            else:
                found.append(effect.but(effects=lifted(effect.effects)) if isinstance(effect, If) else effect)
        return tuple(found)

    effects = lifted(node.effects) if node.against else node.effects
    if effects == node.effects:
        return node
    ends = (part for part in walk(node.effects) if isinstance(part, Until))
    return node.but(effects=effects, span=span_over(node, *ends))

"""Passes over what units and players do, may do and may not do."""

from warlex.model.ir import (
    Act,
    Action,
    Choose,
    DoingSo,
    Either,
    Event,
    Group,
    If,
    Involving,
    Named,
    Node,
    Not,
    Option,
    Proviso,
    Ref,
    Role,
    RuleIR,
    Scope,
    Selector,
    walk,
)
from warlex.model.ir.scopes import Effect
from warlex.model.ir.sorts import RESERVES_ROLES
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import (
    PASSING_ROLES,
    YOU,
    Effects,
    alternatives,
    is_same,
    map_bodies,
    merge_neighbours,
    refers_to,
    replace_effects,
    span_over,
)

_FROM_THE_BATTLEFIELD = (Involving(preposition="from", thing=Role(role="the_battlefield")),)
_ACTIVATES = Action(verb="activate")
_ATTACKS = (Role(role="those_attacks"), Selector(noun="attack", quantifier="some"))


@node_pass
def attacking(node: Action) -> Action:
    """To make attacks, or to resolve those attacks, is to attack.

    Before: after this unit has resolved those attacks
    After:  after this unit has attacked
    """
    if node.verb in ("resolve", "make") and node.object in _ATTACKS:
        return node.but(verb="attack", object=None)
    return node


@node_pass
def place_in_reserves(node: Scope | RuleIR) -> Node:
    """Placing a unit in Reserves takes it off the battlefield without saying so.

    Before: remove this unit from the battlefield and place it into Strategic Reserves
    After:  place this unit into Strategic Reserves
    """
    return merge_neighbours(node, _placed)


def _placed(first: Effect, second: Effect) -> Act | None:
    if not (isinstance(first, Act) and isinstance(second, Act)):
        return None
    remove, place = first.action, second.action
    if not (isinstance(remove, Action) and isinstance(place, Action)):
        return None
    if remove.details != _FROM_THE_BATTLEFIELD or first.modality not in ("must", "can"):
        return None
    if second.modality not in ("must", first.modality) or not any(map(is_into_reserves, place.details)):
        return None
    verbs = remove.verb, place.verb
    active = (
        verbs == ("remove", "place")
        and first.subject == second.subject
        and is_same(remove.object, place.object)
    )
    if active or (verbs == ("be_removed", "be_placed") and is_same(first.subject, second.subject)):
        action = place.but(object=remove.object, span=span_over(remove, place))
        return first.but(action=action, span=span_over(first, second))
    return None


def is_into_reserves(detail: Node) -> bool:
    match detail:
        case Involving(preposition="into", thing=Role(role=role)):
            return role in RESERVES_ROLES
    return False


@node_pass
def one_ban_at_a_time(node: Scope | RuleIR) -> Node:
    """A ban on one action or another is a ban on each.

    Before: this unit cannot shoot or fight
    After:  this unit cannot shoot; this unit cannot fight
    """
    return replace_effects(node, _bans)


def _bans(effect: Effect) -> list[Effect]:
    match effect:
        case Act(modality="cannot" | "ineligible", action=Either(actions=(first, *others)), subject=subject):
            if isinstance(subject, (Selector, Group)) and subject.label:
                noun = subject.noun if isinstance(subject, Selector) else None
                subject = Ref(label=subject.label, noun=noun, span=subject.span)
            return [effect.but(action=first), *(effect.but(subject=subject, action=a) for a in others)]
    return [effect]


@node_pass
def unless_as_a_condition(node: Act) -> Node:
    """An exception to a ban is a condition around it, unless it speaks of the banned action's own parts.

    Before: this unit cannot shoot unless it is Battle-shocked
    After:  if this unit is not Battle-shocked, it cannot shoot
    """
    action = node.action
    # A ban on the player restricts a stratagem's targets, and "do so" needs the step before it.
    if (
        node.modality != "cannot"
        or node.subject == YOU
        or isinstance(action, Either)
        or action.verb == "do_so"
    ):
        return node
    for detail in action.details:
        if isinstance(detail, Proviso) and detail.proviso == "unless":
            ban = node.but(action=action.but(details=tuple(d for d in action.details if d is not detail)))
            if not _speaks_of(detail, ban):
                condition = Not(condition=detail.condition, span=detail.span)
                return If(condition=condition, effects=(ban,), span=span_over(node, detail))
    return node


def _speaks_of(proviso: Proviso, ban: Act) -> bool:
    """Whether the proviso needs a thing that the ban brings in, or a role such as the attacking model."""
    labels = [part.label for part in walk(ban) if isinstance(part, (Selector, Group)) and part.label]
    roles = [part for part in walk(proviso) if isinstance(part, Role)]
    return any(refers_to(proviso, label) for label in labels) or any(r.role in PASSING_ROLES for r in roles)


@node_pass
def activates_by_itself(node: Event | Act) -> Node:
    """A rule that activates is activated.

    Before: when a unit's Ember Rites activate
    After:  when a unit's Ember Rites are activated
    """
    if node.action == _ACTIVATES:
        return node.but(action=node.action.but(verb="be_activated"))
    return node


@node_pass
def doing_each(node: Scope | RuleIR) -> Node:
    """ "When doing so" covers each of the actions that one subject was given in one breath.

    Before: it is eligible to shoot and declare a charge, but when doing so it cannot target BEAST units
    After:  it is eligible to shoot, but when doing so it cannot…; it is eligible to declare a charge, but…
    """
    return map_bodies(node, _each_done_so)


def _each_done_so(body: Effects) -> Effects:
    for at in range(2, len(body)):
        match body[at - 2 : at + 1]:
            case [Act(modality="eligible") as first, Act(modality="eligible") as second, DoingSo() as how]:
                if first.subject.span and first.subject.span == second.subject.span:
                    return (*body[: at - 1], how, *body[at - 1 :])
    return body


@node_pass
def used_on_it_anyway(node: Action) -> Action:
    """To target your unit with this stratagem in spite of something is to use the stratagem on it.

    Before: you can target that unit with this Stratagem even though it was just destroyed
    After:  you can use this Stratagem on that unit even though it was just destroyed
    """
    match node:
        case Action(
            verb="target",
            object=Role(role="your_unit" | "your_model") as target,
            details=[
                Involving(preposition="with", thing=Role(role="this_ability")) as rule,
                Proviso(proviso="even_if") as excuse,
            ],
        ):
            on = rule.but(preposition="on", thing=target, span=target.span)
            return node.but(verb="use", object=rule.thing, details=(on, excuse))
    return node


@node_pass
def none_can_is_a_ban(node: Act) -> Act:
    """That no unit can do something is a ban on all of them.

    Before: no units can embark within this model
    After:  units cannot embark within this model
    """
    if node.modality == "can" and isinstance(node.subject, Selector) and node.subject.quantifier == "no":
        return node.but(subject=node.subject.but(quantifier="all"), modality="cannot")
    return node


@node_pass
def only_any_of_those(node: Act) -> Act:
    """A list of the only rules that can be used allows each of them by itself.

    Before: it can only issue the Hold Fast! and Dig In! Orders
    After:  it can only issue the Hold Fast! or Dig In! Order
    """
    match node.modality, node.action:
        case "only", Action(object=Group(conjunction="and") as listed) as action:
            if all(isinstance(member, Named) for member in listed.members):
                return node.but(action=action.but(object=listed.but(conjunction="or")))
    return node


@node_pass
def one_of_them_when_it_acts(node: Choose) -> Node:
    """A unit that is eligible to do one of several things settles which as it does one, and not before.

    Before: it is eligible to do one of the following: shoot; declare a charge
    After:  it is eligible to shoot or declare a charge
    """
    leaves: list[Act] = []
    for option in node.effects:
        match option:
            case Option(name=None, effects=[Act(modality="eligible", action=Action()) as leave]):
                leaves.append(leave)
            case _:
                return node
    # Options that each name their subject are a selection that the player is told to make.
    said_once = len({leave.subject.span for leave in leaves}) == 1
    if not said_once or len(leaves) < 2 or node != Choose(effects=node.effects):
        return node
    actions = tuple(action for leave in leaves for action in alternatives(leave.action))
    return leaves[0].but(action=Either(actions=actions), span=span_over(node, *leaves))

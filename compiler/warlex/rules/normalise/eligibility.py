"""Passes that say which bar is lifted: being engaged, or having Advanced or Fallen Back this turn."""

from warlex.model.ir import (
    Able,
    Act,
    Action,
    AllOf,
    AnyOf,
    Did,
    Either,
    Holds,
    If,
    InTurnOf,
    Involving,
    May,
    NoBar,
    Node,
    Otherwise,
    Proviso,
    Ref,
    Relation,
    RuleIR,
    Scope,
    Select,
    Selector,
    State,
    Timing,
    Trigger,
    Until,
    When,
    While,
    Within,
    walk,
)
from warlex.model.ir.descriptions import Condition, Doing, Thing
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.durations import is_lasting
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import (
    OWNERS,
    THAT_MOVE,
    THIS_TURN,
    Effects,
    alternatives,
    change_after_each_step,
    is_same,
    replace_effects,
    span_over,
    until_end_of,
)

_RANGED = State(state="ranged")
_BARRING_MOVES = (State(state="advance"), State(state="fall_back"))
# What those moves rule out: shooting, declaring a charge, and starting or performing an action.
_BARRED = ("shoot", "declare", "start", "perform")
# These moves are made at no other time, so naming the phase narrows nothing.
_ANY_TIME = ((), (Timing(period="phase", turn="your", phase="movement"),))


@node_pass
def move_does_not_prevent(node: RuleIR | When | If | While) -> Node:
    """A move that does not prevent something leaves the unit eligible for it in that turn.

    Before: when this unit makes a fall-back move, that move does not prevent it from being eligible to shoot
    After:  when this unit makes a fall-back move, until the end of the turn, it is eligible to shoot in a
            turn in which it Fell Back
    """
    if isinstance(node, (If, While)):
        done = _done_this_turn(node)
        moves = _moves(done[1]) if done else None
    else:
        moves = _moves_of(node.when if isinstance(node, RuleIR) else node.triggers)
    if moves is None:
        return node
    return node.but(effects=_with_eligibility(node.effects, moves, triggered=isinstance(node, When)))


def _with_eligibility(body: Effects, moves: Doing, *, triggered: bool) -> Effects:
    found: list[Effect] = []
    for effect in body:
        match effect:
            case NoBar(condition=Able(action=doing, during=None)) if effect.cause == THAT_MOVE:
                turn = InTurnOf(action=moves, span=effect.span)
                acts = tuple(
                    Act(
                        subject=effect.subject,
                        modality="eligible",
                        action=action.but(details=(*action.details, turn)),
                        span=effect.span,
                    )
                    for action in alternatives(doing)
                )
                if not triggered:
                    found += acts
                elif (
                    found
                    and isinstance(last := found[-1], Until)
                    and last.ends == until_end_of("turn", acts).ends
                ):
                    found[-1] = last.but(effects=last.effects + acts, span=span_over(last, effect))
                else:
                    found.append(until_end_of("turn", acts))
            case If() | May():
                found.append(
                    effect.but(effects=_with_eligibility(effect.effects, moves, triggered=triggered))
                )
            case _:
                found.append(effect)
    return tuple(found)


def _moves_of(triggers: tuple[Trigger, ...]) -> Doing | None:
    """The moves that set off the triggers, if nothing else does."""
    if not triggers or not all(trigger.events for trigger in triggers):
        return None
    actions = (
        action for trigger in triggers for event in trigger.events for action in alternatives(event.action)
    )
    return _moves(Either(actions=tuple(actions)))


def _moves(doing: Doing) -> Doing | None:
    """Making, ending or being selected for an Advance or a Fall Back move, as making it. Else None."""
    found: dict[Action, None] = {}
    for outer in alternatives(doing):
        selected = outer.verb == "be_selected" and not outer.details
        for action in alternatives(outer.purpose) if selected and outer.purpose else (outer,):
            match action:
                case Action(
                    verb="make" | "start" | "end",
                    object=Selector(noun="move", quantifier="a" | "some", filters=(sort,)),
                    details=(),
                ):
                    sorts = sort.conditions if isinstance(sort, AnyOf) else (sort,)
                    if any(each not in _BARRING_MOVES for each in sorts):
                        return None
                    for each in sorts:
                        found[
                            Action(verb="make", object=Selector(noun="move", quantifier="a", filters=(each,)))
                        ] = None
                case _:
                    return None
    return next(iter(found)) if len(found) == 1 else Either(actions=tuple(found))


def _done_this_turn(scope: If | While) -> tuple[Thing, Doing] | None:
    match scope.condition:
        case Holds(subject=subject, predicate=Did(just=False) as did) if did.during == THIS_TURN:
            return subject, did.action
    return None


@node_pass
def in_a_turn_in_which(node: Act | InTurnOf) -> Node:
    """What a unit can do in a turn in which it moved, it is eligible to do. Each sort of move is one action.

    Before: this unit can shoot in a turn in which it made an advance/fall-back move
    After:  this unit is eligible to shoot in a turn in which it Advanced or Fell Back
    """
    if isinstance(node, InTurnOf):
        moves = _moves(node.action)
        return node.but(action=moves.but(span=node.action.span)) if moves else node
    if node.modality == "can" and all(map(_moves_before, alternatives(node.action))):
        return node.but(modality="eligible")
    return node


def _moves_before(action: Action) -> Doing | None:
    """The moves of "in a turn in which it Advanced", where that is all that is said of the action."""
    match action.details:
        case (InTurnOf(action=done),):
            return _moves(done)
    return None


@node_pass
def eligible_after_moving(node: Scope | RuleIR) -> Node:
    """A trigger or condition that only gives eligibility after a move is part of that eligibility.

    Before: while this unit has Fallen Back this turn, it is eligible to shoot
    After:  this unit is eligible to shoot in a turn in which it Fell Back
    """
    if any(isinstance(effect, Otherwise) for effect in node.effects):
        return node
    standing = isinstance(node, RuleIR) and not (node.when or node.targets)
    return replace_effects(node, lambda effect: _as_eligibility(effect, standing=standing) or (effect,))


def _as_eligibility(scope: Effect, *, standing: bool) -> Effects | None:
    match scope:
        case Act(
            modality="can", action=Action(verb="disembark", details=[Involving(thing=Selector() as ride)])
        ):
            # With no moment of its own, leave to get out of a transport that has moved so lifts that bar.
            deeds = (part for part in ride.filters if isinstance(part, Did))
            if standing and any(deed.during in (None, THIS_TURN) and _moves(deed.action) for deed in deeds):
                return (scope.but(modality="eligible"),)
        case If() if not standing and not all(map(is_lasting, scope.effects)):
            # At some moment, "if it Advanced, it can shoot" is leave to shoot there and then.
            return None
        case If() | While() if done := _done_this_turn(scope):
            return _eligible(scope, done[0], _moves(done[1]), scope.effects)
        case When(
            triggers=(Trigger(events=(event,), condition=None) as trigger,), effects=(Until() as until,)
        ):
            plain = not (event.first_in or event.next_only or event.before) and trigger.timings in _ANY_TIME
            if plain and event.subject and until.ends == until_end_of("turn", ()).ends:
                return _eligible(scope, event.subject, _moves(event.action), until.effects)
    return None


def _eligible(scope: Scope, mover: Thing, moves: Doing | None, effects: Effects) -> Effects | None:
    """The effects as eligibility after these moves. None unless that is what each of them is."""
    if isinstance(mover, Selector) and mover.quantifier == "a":
        subject: Thing = mover.but(quantifier="all", label=None)
    elif mover in OWNERS or isinstance(mover, Ref):
        subject = mover
    else:
        return None
    if moves is None:
        return None
    found = []
    for effect in effects:
        if not (
            isinstance(effect, Act)
            and effect.modality in ("eligible", "can")
            and is_same(mover, effect.subject)
        ):
            return None
        turn = InTurnOf(action=moves, span=span_over(scope, effect))
        actions = alternatives(effect.action)
        if any(action.verb not in _BARRED or action.details not in ((), (turn,)) for action in actions):
            return None
        if any(isinstance(part, Ref) for part in walk(effect.action)):
            return None
        actions = tuple(action.but(details=(turn,)) for action in actions)
        action = actions[0] if len(actions) == 1 else effect.action.but(actions=actions)
        found.append(
            effect.but(subject=subject, modality="eligible", action=action, span=span_over(scope, effect))
        )
    return tuple(found)


@node_pass
def targeted_though_engaged(node: Scope | RuleIR) -> Node:
    """Leave to shoot at a unit while it is engaged, or that was picked for being so, lifts only that bar.

    Before: while a unit is engaged with this model, it can be targeted by ranged attacks
    After:  while a unit is engaged with this model, it can be targeted by ranged attacks even if engaged
    """
    match node:
        case While(condition=Holds(subject=unit, predicate=said), effects=[leave, *rest]):
            if _says_engaged(said.conditions if isinstance(said, AllOf) else (said,)):
                return node.but(effects=(_even_if_engaged(unit, leave), *rest))
    return change_after_each_step(node, _though_picked_as_engaged)


def _though_picked_as_engaged(step: Effect, later: Effect) -> Effect:
    match step, later:
        case Select(selected=Selector() as unit), Until() if _says_engaged(unit.filters):
            return later.but(effects=tuple(_even_if_engaged(unit, leave) for leave in later.effects))
    return later


def _says_engaged(parts: tuple[Condition, ...]) -> bool:
    return any(isinstance(part, Within) and part.range == "engagement_range" for part in parts)


def _even_if_engaged(unit: Thing, leave: Effect) -> Effect:
    if not (isinstance(leave, Act) and leave.modality == "can"):
        return leave
    match leave.action:
        case Action(verb="be_targeted", details=[Involving() as by]) as action if _RANGED in walk(by):
            target = leave.subject
        case (
            Action(
                verb="make",
                object=Selector(noun="attack", filters=[sort, Relation(relation="targeting", object=target)]),
                details=[],
            ) as action
        ) if sort == _RANGED:
            pass
        case _:
            return leave
    if not is_same(unit, target):
        return leave
    engaged = Holds(subject=target, predicate=State(state="engaged"))
    excuse = Proviso(proviso="even_if", condition=engaged, span=leave.span)
    return leave.but(action=action.but(details=(*action.details, excuse)))

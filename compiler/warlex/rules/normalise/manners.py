"""Passes that make part of a step the later words that say how it is carried out."""

from warlex.model import ir
from warlex.model.ir.descriptions import Condition, Thing
from warlex.model.ir.edits import introduced_in, referred_to_in
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import (
    DESTROYED,
    IN_THIS_MOVE,
    THAT_MOVE,
    YOU,
    Effects,
    alternatives,
    change_after_each_step,
    crossed_by,
    is_same,
    makes_a_move,
    map_bodies,
    span_over,
)

_DURING_THE_MOVE = (
    IN_THIS_MOVE,
    (ir.Trigger(events=(ir.Event(moment="during", action=ir.Action(verb="make", object=THAT_MOVE)),)),),
)
_AS_THE_MOVE_ENDS = (ir.Trigger(events=(ir.Event(action=ir.Action(verb="end", object=THAT_MOVE)),)),)
_ANY_MODEL = ir.Selector(noun="model", quantifier="all")


@node_pass
def this_move_is_the_step(node: ir.Scope | ir.RuleIR) -> ir.Node:
    """What is said of "this move", even in a stratagem's restrictions, is part of the step that makes it.

    Before: it can make a Normal move; it must end that move within 3" of a marker; in this move, it cannot…
    After:  it can make a Normal move; when doing so: it must end that move within 3" of a marker; it cannot…
    """
    if isinstance(node, ir.RuleIR) and node.restrictions:
        how = _of_the_move(node.restrictions[0])
        if how and (effects := _part_of_the_move(node.effects, how)):
            return node.but(effects=effects, restrictions=node.restrictions[1:])
    return map_bodies(node, _moves_with_their_manners)


def _moves_with_their_manners(body: Effects) -> Effects:
    for at in range(1, len(body)):
        how = _of_the_move(body[at])
        rest = body[at + 1 :]
        if how is None or (rest and isinstance(rest[0], ir.Otherwise)):
            continue
        if rest and isinstance(more := rest[0], ir.DoingSo):
            how, rest = how.but(effects=how.effects + more.effects, span=span_over(how, more)), rest[1:]
        if steps := _part_of_the_move(body[:at], how):
            return (*steps, *rest)
    return body


def _of_the_move(effect: Effect) -> ir.DoingSo | None:
    """The effect as the way in which a move is made, if that is what it tells."""
    match effect:
        case ir.When() if effect.triggers in _DURING_THE_MOVE:
            return ir.DoingSo(effects=effect.effects, span=span_over(effect, *effect.triggers))
        case ir.When(effects=[ir.Act(modality="cannot")]):
            tells = effect.triggers == _AS_THE_MOVE_ENDS
        case ir.Act(modality="must" | "cannot" | "only", action=ir.Action(verb="end") as ending):
            tells = ending.object == THAT_MOVE
        case ir.SetState(state=ir.Called()):
            tells = effect.subject == THAT_MOVE
        case ir.If(condition=ir.Done()):
            ways = [way for way in map(_of_the_move, effect.effects) if way]
            inside = tuple(part for way in ways for part in way.effects)
            whole = ir.DoingSo(effects=inside, span=span_over(effect, effect.condition))
            return whole if len(ways) == len(effect.effects) else None
        case ir.If(effects=[first, *_]):
            tells = _of_the_move(first) is not None
        case _:
            return None
    return ir.DoingSo(effects=(effect,), span=effect.span) if tells else None


def _part_of_the_move(body: Effects, how: ir.DoingSo) -> Effects | None:
    """The effects with `how` after their last step. None unless that is a move."""
    match body:
        case [*before, ir.If() as first, ir.Otherwise() as second] if not introduced_in(how):
            one, other = (_part_of_the_move(case.effects, how) for case in (first, second))
            return one and other and (*before, first.but(effects=one), second.but(effects=other))
        case [*before, ir.When() as last]:
            inside = _part_of_the_move(last.effects, how)
            return inside and (*before, last.but(effects=inside, span=span_over(last, how)))
        case [*before, ir.Instead() as last] if not introduced_in(how):
            one, other = (_part_of_the_move(case, how) for case in (last.usual, last.effects))
            return one and other and (*before, last.but(usual=one, effects=other))
        case [*_, ir.Act() as step] if _is_a_move(step):
            return (*body, how.but(effects=tuple(_of_the_mover(e, step.subject) for e in how.effects)))
    return None


def _is_a_move(step: ir.Act) -> bool:
    def moves(action: ir.Action) -> bool:
        far = any(isinstance(detail, ir.Distance) for detail in action.details)
        return makes_a_move(action) or (far and action.verb in ("move", "be_moved"))

    return step.modality in ("can", "must") and all(map(moves, alternatives(step.action)))


def _of_the_mover(effect: Effect, mover: ir.Node) -> Effect:
    """In "a unit cannot embark as part of this move", that is the unit that makes it."""
    match effect, mover:
        case ir.Act(subject=ir.Selector(filters=[], label=None) as anyone), ir.Role() | ir.Ref():
            return effect.but(subject=mover.but(span=anyone.span))
    return effect


@node_pass
def shorter_only_when_crossing(node: ir.Scope | ir.RuleIR) -> ir.Node:
    """A limit on the distance, as the price of moving through things, holds only if some model does.

    Before: its models can move through Walls; when doing so, they can only move up to 5"
    After:  its models can move through Walls; if any of them does, they can all only move up to 5"
    """
    return change_after_each_step(node, _if_any_crosses)


def _if_any_crosses(leave: Effect, how: Effect) -> Effect:
    match leave, how:
        case (
            ir.Act(subject=ir.Selector(quantifier="all") as movers),
            ir.DoingSo(effects=[ir.Act(modality="only", action=ir.Action(details=[ir.Distance()])) as short]),
        ) if is_same(movers, short.subject) or short.subject == _ANY_MODEL:
            if (crossed := crossed_by(leave)) is None or introduced_in(crossed):
                return how
            everyone = movers.but(label=None)
            any_one = crossed.but(conjunction="or") if isinstance(crossed, ir.Group) else crossed
            through = ir.Involving(preposition="through", thing=any_one, span=how.span)
            crosses = ir.Does(action=ir.Action(verb="move", details=(through,)), span=how.span)
            test = ir.Holds(subject=everyone.but(quantifier="some"), predicate=crosses, span=how.span)
            limited = ir.If(condition=test, effects=(short.but(subject=everyone),), span=how.span)
            return how.but(effects=(limited,))
    return how


@node_pass
def set_up_only_once(node: ir.Scope | ir.RuleIR) -> ir.Node:
    """More on how a unit is set up, just after the step that sets it up, is part of that step.

    Before: it can disembark; if it does, it must be set up more than 9" away from all enemy models
    After:  it can disembark; when doing so, it must be set up more than 9" away from all enemy models
    """
    return change_after_each_step(node, _as_the_setting_up)


def _as_the_setting_up(step: Effect, later: Effect) -> Effect:
    if not isinstance(later, ir.If | ir.RollDice) or (placed := _set_up_by(step)) is None:
        return later
    steps = [leaf for leaf in _leaves(later) if not isinstance(leaf, ir.ModifyRoll)]
    if not steps or not all(is_same(placed, _set_up_by(leaf)) for leaf in steps):
        return later
    if isinstance(later, ir.If) and ir.Done() in ir.walk(later.condition):
        done = later.condition == ir.Done()
        return ir.DoingSo(effects=later.effects, span=span_over(later, later.condition)) if done else later
    return ir.DoingSo(effects=(later,), span=later.span)


def _set_up_by(effect: Effect) -> Thing | None:
    match effect:
        case ir.Act(modality="can" | "must", action=ir.Action(verb="set_up", object=thing)):
            return thing
        case ir.Act(modality="can" | "must", action=ir.Action(verb="be_set_up" | "arrive" | "disembark")):
            return effect.subject
    return None


def _leaves(effect: Effect) -> list[Effect]:
    """The steps that it takes at once. One for a later time stays whole."""
    if isinstance(effect, ir.If | ir.May | ir.RollDice | ir.ForEach):
        return [leaf for inner in effect.effects for leaf in _leaves(inner)]
    return [effect]


@node_pass
def demise_is_part_of_the_loss(node: ir.Scope | ir.RuleIR) -> ir.Node:
    """Deadly Demise is resolved before a model is removed, so a change to it is no later step.

    Before: this model is destroyed; instead of rolling for its Deadly Demise, roll one D6
    After:  this model is destroyed; when doing so, instead of rolling for its Deadly Demise, roll one D6
    """
    return change_after_each_step(node, _as_the_loss)


def _as_the_loss(step: Effect, later: Effect) -> Effect:
    match later:
        case ir.InPlaceOf(action=ir.Action(object=ir.Roll(types=["deadly_demise"]))):
            lost = isinstance(step, ir.SetState) and step.state == DESTROYED
        case ir.Act(modality="cannot", action=ir.Action(verb="resolve", object=ir.Ability() as skipped)):
            removed = isinstance(step, ir.Act) and all(a.verb == "remove" for a in alternatives(step.action))
            lost = removed and skipped.ability.name == "deadly demise"
        case _:
            return later
    return ir.DoingSo(effects=(later,), span=later.span) if lost else later


@node_pass
def only_target_is_a_condition(node: ir.Scope | ir.RuleIR) -> ir.Node:
    """A unit that has just one target open to it can attack only on the terms on which it can target that.

    Before: it can shoot; when doing so, it can only target that unit, provided that it is eligible
    After:  it can shoot, provided that that unit is eligible; when doing so, it can only target that unit
    """
    return map_bodies(node, _with_the_terms)


def _with_the_terms(body: Effects) -> Effects:
    for at in range(1, len(body)):
        match body[at - 1 : at + 1]:
            case [
                ir.Act(modality="can") as step,
                ir.DoingSo(
                    effects=[
                        ir.Act(
                            modality="only",
                            action=ir.Action(
                                verb="target", details=[ir.Proviso(proviso="provided") as terms]
                            ) as aiming,
                        ) as aim
                    ]
                ) as how,
            ] if isinstance(step.action, ir.Action):
                if introduced_in(aim).keys().isdisjoint(ref.label for ref in referred_to_in(terms)):
                    action = step.action.but(details=(*step.action.details, terms))
                    how = how.but(effects=(aim.but(action=aiming.but(details=())),))
                    return (*body[: at - 1], step.but(action=action), how, *body[at + 1 :])
    return body


@node_pass
def roll_is_how_the_move_is_made(node: ir.If | ir.When) -> ir.Node:
    """A move that is only named has no distance but the one that is then rolled for it.

    Before: it can make a Lunge move; if it does, roll one D6: it can be moved up to the result
    After:  it can make a Lunge move; when doing so, roll one D6: it can be moved up to the result
    """
    return change_after_each_step(node, _as_the_move)


def _as_the_move(step: Effect, later: Effect) -> Effect:
    match step, later:
        case (
            ir.Act(action=ir.Action(object=ir.Selector(noun="move", filters=[ir.Called()]), details=[])),
            ir.If(condition=ir.Done() as done, effects=[ir.RollDice() as roll]),
        ) if any(isinstance(part, ir.Act) and _is_a_move(part) for part in roll.effects):
            return ir.DoingSo(effects=(roll,), span=span_over(later, done))
    return later


@node_pass
def cost_is_lifted(node: ir.Scope | ir.RuleIR) -> ir.Node:
    """What is done without spending something is free, and it is you who would have paid.

    Before: it can fight without spending a Cinder token
    After:  it can fight; when doing so, you need not spend a Cinder token
    """
    return map_bodies(node, _with_costs_lifted)


def _with_costs_lifted(body: Effects) -> Effects:
    for at, step in enumerate(body):
        if not (isinstance(step, ir.Act) and isinstance(action := step.action, ir.Action)):
            continue
        for detail in action.details:
            if step.modality in ("can", "must", "eligible") and (cost := _unpaid(detail)):
                free = ir.Act(subject=YOU, modality="need_not", action=cost, span=detail.span)
                how, rest = ir.DoingSo(effects=(free,), span=detail.span), body[at + 1 :]
                if rest and isinstance(more := rest[0], ir.DoingSo):
                    how, rest = how.but(effects=(free, *more.effects), span=span_over(how, more)), rest[1:]
                plain = action.but(details=tuple(d for d in action.details if d is not detail))
                return (*body[:at], step.but(action=plain), how, *rest)
    return body


def _unpaid(detail: ir.Node) -> ir.Action | None:
    match detail:
        case ir.Proviso(
            proviso="even_if",
            condition=ir.Holds(predicate=ir.Not(condition=ir.Does(action=ir.Action(verb="spend") as cost))),
        ):
            return cost
    return None


@node_pass
def place_is_a_proviso(node: ir.If) -> ir.Node:
    """Leave to be set up somewhere is needed to place a unit, so it cannot wait until the place is known.

    Before: if it is set up within 6" of this model, it can be set up more than 3" from all enemy models
    After:  it can be set up more than 3" from all enemy models, provided that it is within 6" of this model
    """
    match node.effects:
        case [ir.Act(modality="can", action=ir.Action(verb="be_set_up") as action) as leave]:
            placed = any(isinstance(detail, ir.Where) for detail in action.details)
            if placed and (place := _place_asked_of(leave.subject, node.condition)):
                terms = ir.Proviso(proviso="provided", condition=place, span=node.span)
                return leave.but(action=action.but(details=(*action.details, terms)))
    return node


def _place_asked_of(unit: Thing, test: Condition) -> Condition | None:
    """The test as one of where the unit is. None unless all that it asks is where the unit is set up."""
    match test:
        case ir.Holds() if is_same(test.subject, unit):
            place = _place_asked_of(unit, test.predicate)
            return place and test.but(predicate=place)
        case ir.AnyOf() | ir.AllOf():
            places = tuple(_place_asked_of(unit, part) for part in test.conditions)
            return test.but(conditions=places) if all(places) else None
        case ir.Does(action=ir.Action(verb="be_set_up", details=[ir.Where(position=position)])):
            return position
    return None

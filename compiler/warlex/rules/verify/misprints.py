"""Checks for rules whose letter is unlikely to be what is meant. Each reason gives both readings."""

from collections.abc import Iterator
from typing import get_args

from warlex.model import ir
from warlex.model.ir.vocabulary import Phase
from warlex.model.refusal import Refusal
from warlex.rules.verify.invariants import Check
from warlex.rules.verify.tree import Tree

_PHASES = get_args(Phase)
_PHASE_OF = {"shoot": "shooting", "declare": "charge"}
_THIS_PHASE_ENDS = (ir.Trigger(timings=(ir.Timing(period="phase", moment="end", which="current"),)),)
_THIS_ABILITY = ir.Role(role="this_ability")
_OWN = (ir.Role(role="this_unit"), ir.Role(role="this_model"), ir.Role(role="your_unit"))


def own_successes_are_not_rerolled(tree: Tree) -> Iterator[Refusal]:
    """To re-roll every one of your own rolls, good or bad, gains nothing."""
    for reroll, visit in tree.each(ir.Reroll):
        if reroll.optional or reroll.roll != ir.Roll(types=reroll.roll.types):
            continue
        attacks = [scope for scope in visit.around() if isinstance(scope, ir.OnAttack)]
        if attacks and _is_yours(attacks[-1].by) and not visit.is_inside(ir.May):
            reason = "ambiguous: even a success must be re-rolled, or else ‘you can’ or ‘of 1’ is missing"
            yield Refusal("no_effect", reason, visit.span)


def _is_yours(thing: ir.Node | None) -> bool:
    return thing in _OWN or (isinstance(thing, ir.Selector) and ir.State(state="friendly") in thing.filters)


def leave_lasts_until_it_is_needed(tree: Tree) -> Iterator[Refusal]:
    """Leave to shoot after Advancing is of no use if it ends with the Movement phase."""
    for until, visit in tree.each(ir.Until):
        if until.ends != _THIS_PHASE_ENDS:
            continue
        occasions = [scope.triggers for scope in visit.around() if isinstance(scope, ir.When)]
        triggers = occasions[-1] if occasions else tree.ir.when
        phases = [timing.phase for trigger in triggers for timing in trigger.timings]
        if not phases or not all(trigger.timings for trigger in triggers):
            continue
        for effect in until.effects:
            needed = _phase_that_needs(effect)
            if needed and set(phases) <= set(_PHASES[: _PHASES.index(needed)]):
                reason = "ambiguous: that ends with the phase, before it can be used, or else lasts the turn"
                yield Refusal("no_effect", reason, effect.span)


def _phase_that_needs(effect: ir.Node) -> str | None:
    match effect:
        case ir.Act(modality="eligible", action=ir.Action(verb=verb, details=details)):
            return _PHASE_OF.get(verb) if any(isinstance(d, ir.InTurnOf) for d in details) else None
    return None


def setting_up_says_if_it_is_the_move(tree: Tree) -> Iterator[Refusal]:
    """A unit that is selected to move, and is set up elsewhere, may or may not still have that move."""
    for act, visit in tree.each(ir.Act):
        occasions = [scope for scope in visit.around() if isinstance(scope, ir.When)]
        if not occasions or visit.is_inside(ir.InPlaceOf) or visit.is_inside(ir.Instead):
            continue
        match act.action, occasions[-1].triggers:
            case ir.Action(verb="set_up", object=moved), [
                ir.Trigger(
                    events=[
                        ir.Event(
                            subject=mover,
                            action=ir.Action(
                                verb="be_selected", purpose=ir.Action(object=ir.Selector(noun="move"))
                            ),
                        )
                    ]
                )
            ] if _is_the_same(moved, mover):
                reason = "ambiguous: it may be set up instead of making that move, or before making it"
                yield Refusal("ambiguous_scope", reason, visit.span)


def _is_the_same(later: ir.Node | None, first: ir.Node | None) -> bool:
    if isinstance(later, ir.Ref) and isinstance(first, ir.Selector):
        return later.label == first.label
    return later == first


def the_affected_are_not_the_owners(tree: Tree) -> Iterator[Refusal]:
    """After "while a model is affected by this ability", "units with this ability" may mean that model."""
    affected = ir.Relation(relation="affected_by", object=_THIS_ABILITY)
    having = ir.Relation(relation="having", object=_THIS_ABILITY)
    for scope, _ in tree.each(ir.While):
        match scope.condition:
            case ir.Holds(subject=ir.Selector(label=None), predicate=asked) if asked == affected:
                reason = "ambiguous: ‘with this ability’ may mean those that have it, or those it affects"
                for part in ir.walk(scope.effects):
                    if isinstance(part, ir.Relation) and part == having:
                        yield Refusal("ambiguous_reference", reason, part.span)


CHECKS: tuple[Check, ...] = (
    own_successes_are_not_rerolled,
    leave_lasts_until_it_is_needed,
    setting_up_says_if_it_is_the_move,
    the_affected_are_not_the_owners,
)

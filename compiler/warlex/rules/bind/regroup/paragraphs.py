"""Joins the paragraphs of an army or detachment rule where a later one qualifies an earlier one."""

from itertools import takewhile

from warlex.model import ir
from warlex.model.ir.base import span_over
from warlex.model.ir.edits import referred_to_in
from warlex.model.ir.scopes import Effect
from warlex.rules.bind.regroup.shared import Effects, verb_of

_THIS_PHASE = ir.Timing(period="phase", which="current")


def permission_takes_its_times(effects: Effects) -> Effects | None:
    """After "SEERS with this ability can do it", "SEERS can do it in your turn" only says when."""
    match effects:
        case [ir.If(effects=[ir.Act(modality="can", subject=ir.Selector() as who) as leave]) as gate, *rest]:
            for later in rest:
                if isinstance(later, ir.When) and (same := _repeated(leave, who, later)):
                    doers = who.but(noun=who.noun or same.noun, label=same.label)
                    timed = later.but(
                        effects=(later.effects[0].but(subject=doers, span=span_over(leave, later)),)
                    )
                    return gate.as_a(ir.While, effects=(timed,)), *(e for e in rest if e is not later)
    return None


def _repeated(leave: ir.Act, who: ir.Selector, later: ir.When) -> ir.Selector | None:
    """The subject of the later permission, if that is the same one for no fewer units."""
    match later.effects:
        case [ir.Act(modality="can", subject=ir.Selector(quantifier="all") as same) as again]:
            alike = _unlabelled(again.action) == _unlabelled(leave.action)
            timed = not any(trigger.events for trigger in later.triggers)
            return same if alike and timed and set(same.filters) <= set(who.filters) else None
    return None


def _unlabelled(action: ir.Action | ir.Either) -> ir.Node:
    if isinstance(action, ir.Action) and isinstance(action.object, ir.Selector):
        return action.but(object=action.object.but(label=None))
    return action


def abilities_are_given_on_the_same_terms(effects: Effects) -> Effects | None:
    """After "if X, your units have one of two abilities", the times at which they gain each need X too."""
    match effects:
        case [
            ir.If(effects=[ir.LimitAtOnce(rules=ir.Group(members=offered))])
            | ir.While(effects=[ir.LimitAtOnce(rules=ir.Group(members=offered))]) as gate,
            *rest,
        ]:
            if times := tuple(takewhile(lambda effect: _gives_one_of(effect, offered), rest)):
                return gate.but(effects=(*gate.effects, *times)), *rest[len(times) :]
    return None


def _gives_one_of(effect: Effect, offered: tuple[ir.Node, ...]) -> bool:
    given = [node.granted for node in ir.walk(effect) if isinstance(node, ir.Grant)]
    return isinstance(effect, ir.When) and bool(given) and all(ability in offered for ability in given)


def same_phase_is_that_of_the_step(effects: Effects) -> Effects | None:
    """In a last paragraph, "the same phase" is that of the one step that the rule has a time for."""
    match effects:
        case [*before, ir.When(triggers=[ir.Trigger(events=[], timings=[timing])]) as last] if (
            timing == _THIS_PHASE
        ):
            match [e for e in before if isinstance(e, ir.When) and all(t.timings for t in e.triggers)]:
                case [step] if not referred_to_in(last):
                    return tuple(step.but(effects=(*step.effects, last)) if e is step else e for e in before)
    return None


def used_option_waits_for_its_trigger(effects: Effects) -> Effects | None:
    """Where options are used one at a time, the "when" that opens each says when it can be used."""
    match effects:
        case [*before, ir.DefineOptions(name=str(name)) as offered] if all(
            map(_opens_with_a_trigger, offered.effects)
        ):
            acts = (node for node in ir.walk(tuple(before)) if isinstance(node, ir.Act))
            if any(verb_of(act) == "use" and ir.Called(name=name) in ir.walk(act.action) for act in acts):
                return *before, offered.but(effects=tuple(map(_with_its_trigger, offered.effects)))
    return None


def _opens_with_a_trigger(option: Effect) -> bool:
    return (
        isinstance(option, ir.Option) and not option.when and [type(e) for e in option.effects] == [ir.When]
    )


def _with_its_trigger(option: Effect) -> Effect:
    match option:
        case ir.Option(effects=[ir.When() as when]):
            return option.but(when=when.triggers, effects=when.effects)
    return option

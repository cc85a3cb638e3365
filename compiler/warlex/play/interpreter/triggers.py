"""Decides whether a rule is set off, and for which attacks."""

from collections.abc import Iterator
from dataclasses import replace

from warlex.model import ir
from warlex.play.interpreter import deeds
from warlex.play.interpreter.bearing import rolls_in
from warlex.play.interpreter.clauses import Clause, labelled
from warlex.play.interpreter.effects import is_among
from warlex.play.interpreter.judge import Judge
from warlex.play.interpreter.path import BY_DICE, Path, bindings
from warlex.play.interpreter.vocabulary import ROLLS, understood
from warlex.play.truth import Truth, Unknown, every, needs_use, some, unknown, unsupported
from warlex.play.wording import english

_DECISIONS = (ir.May, ir.Select, ir.Choose, ir.Limited, ir.RollDice)


def enter_when(scope: ir.When, path: Path, clause: Clause) -> Iterator[Path]:
    """The paths into a `when`: none if it cannot have been set off."""
    if not all(understood(node) for each in scope.triggers for node in (each, *each.events)):
        yield path.given(unsupported(scope.triggers[0]))
        return
    if any(event.first_in for event in _events(scope.triggers)):
        path = replace(path.given(path.place.judge.vouched(True, "its use is limited")), limited=True)
    inner = set_off(path, scope.triggers)
    if inner.place.once and not path.place.once:
        yield inner
    elif _changes_its_own_roll(scope):
        yield inner.given(True, triggering=_triggering(scope.triggers))
    elif deeds.depends_on_dice(scope.triggers, in_attack=path.place.in_attack):
        yield path.given(unsupported(scope.triggers[0], BY_DICE))
    elif critical := deeds.critical_in(scope.triggers):
        yield from _as_condition(scope, inner.given(True, critical=critical), clause)
    elif _is_ongoing(scope):
        yield from _as_condition(scope, inner, clause)
    elif clause.used and (path.limited or _use_sets_off(scope, clause)):
        yield from _as_vouched(scope, replace(inner, limited=False))
    else:
        yield from _as_condition(scope, replace(inner, limited=False), clause)


def _as_condition(scope: ir.When, path: Path, clause: Clause) -> Iterator[Path]:
    for judge in bindings(path.place.judge, scope.triggers):
        if (truth := _met(judge, scope)) is not False:
            if isinstance(truth, Unknown) and _has_to_be_used(truth, scope, judge):
                truth = needs_use(f"it has to be set off ({english(scope.triggers[0])})")
            yield path.given(
                clause.settled(truth), judge=judge, in_attack=path.place.in_attack or _aims(scope)
            )


def _has_to_be_used(truth: Unknown, scope: ir.When, judge: Judge) -> bool:
    """Whether no flag would settle a trigger that comes before the attack."""
    return not (judge.used or _is_ongoing(scope) or all(doubt.field for doubt in truth.doubts))


def _as_vouched(scope: ir.When, path: Path) -> Iterator[Path]:
    """By using the rule, the player says that it was set off, and by whom."""
    judge = path.place.judge
    judge = replace(judge, picked=judge.picked | {node.label for node in labelled(scope.triggers)})
    if (truth := _met(judge, scope)) is not False:
        yield path.given(
            True, judge=judge, in_attack=path.place.in_attack or (_aims(scope) and truth is True)
        )


def _is_ongoing(scope: ir.When) -> bool:
    return all({event.moment for event in each.events} == {"during"} for each in scope.triggers)


def _aims(scope: ir.When) -> bool:
    """In "each time a unit targets this one, subtract 1 from the Hit roll", the roll is that attack's."""
    return bool(_verbs(scope.triggers) & {"target", "be_targeted"})


def _changes_its_own_roll(scope: ir.When) -> bool:
    """As in "each time it makes a Hit roll, you can re-roll that roll"."""
    triggering = _triggering(scope.triggers)
    if not triggering or any(trigger.condition for trigger in scope.triggers):
        return False
    actions = (event.action for event in _events(scope.triggers))
    made = all(isinstance(each, ir.Action) and each.verb == "make" and not each.details for each in actions)
    rolls = (getattr(each, "roll", None) for each in scope.effects)
    return made and all(roll and is_among(roll, triggering) and not roll.count for roll in rolls)


def _use_sets_off(scope: ir.When, clause: Clause) -> bool:
    """An enhancement or an army's rule is used just to have it, which makes no event happen."""
    decided = any(isinstance(node, _DECISIONS) for node in ir.walk(scope))
    return clause.kind in ("ability", "stratagem") or decided or not _events(scope.triggers)


def _events(triggers: tuple[ir.Trigger, ...]) -> list[ir.Event]:
    return [event for trigger in triggers for event in trigger.events]


def _met(judge: Judge, scope: ir.When) -> Truth:
    def met(trigger: ir.Trigger) -> Truth:
        timed = some(deeds.is_now(judge, timing) for timing in trigger.timings) if trigger.timings else True
        # With no event, a time is when something is done, and not a stretch through which it holds.
        happened = (
            some(deeds.happens(judge, event) for event in trigger.events) if trigger.events else unknown()
        )
        holds = judge.test(trigger.condition) if trigger.condition else True
        return judge.about(every((timed, happened, holds)), trigger, None)

    truth = some(map(met, scope.triggers))
    lasting = any(isinstance(node, ir.Until) and outlasts(node) for node in ir.walk(scope))
    return unknown() if truth is False and (lasting or not _is_of_attacks(scope.triggers)) else truth


def _is_of_attacks(triggers: tuple[ir.Trigger, ...]) -> bool:
    """A trigger of another phase is not this attack, but may well have come before it."""
    phases = {timing.phase for trigger in triggers for timing in trigger.timings}
    return phases <= {"shooting", "fight"}


def set_off(path: Path, triggers: tuple[ir.Trigger, ...]) -> Path:
    """The path with what its triggers say of the phase, and of whether one roll or attack is meant."""
    phases = {timing.phase for trigger in triggers for timing in trigger.timings}
    if phases and _is_of_attacks(triggers) and path.place.attack.phase not in phases:
        path = replace(
            path, out_of_phase=ir.During(timing=next(t for each in triggers for t in each.timings))
        )
    rolls = _triggering(triggers)
    if path.limited and (rolls or _verbs(triggers) & {"allocate", "be_allocated"}):
        return path.given(True, once=True, triggering=rolls)
    return path


def _verbs(triggers: tuple[ir.Trigger, ...]) -> set[str | None]:
    return {getattr(event.action, "verb", None) for event in _events(triggers)}


def _triggering(triggers: tuple[ir.Trigger, ...]) -> tuple[ir.Roll, ...]:
    """The rolls of the attack sequence that set the rule off, each with whoever makes it."""
    return tuple(
        roll if roll.subject or event.subject == ir.Role(role="you") else roll.but(subject=event.subject)
        for event in _events(triggers)
        for roll in rolls_in(event)
        if set(roll.types) & {*ROLLS, "any"}
    )


def outlasts(scope: ir.Until) -> bool:
    """Whether it lasts beyond the phase in which it starts."""
    timings = [timing for end in scope.ends for timing in end.timings]
    return any(timing.period != "phase" or timing.which == "next" for timing in timings)

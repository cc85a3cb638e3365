"""Says when a trigger has set its effects off, and for which attacks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from warlex.model import ir
from warlex.modifiers import actions
from warlex.modifiers.conditions import Fact, Formula, Gap, every, keeping, rewritten, some
from warlex.modifiers.descriptions import labelled, picked
from warlex.modifiers.facts import LASTING, AttackFact
from warlex.modifiers.path import BY_DICE, Path, bindings_in
from warlex.modifiers.relevance import ROLLS, attack_rolls_in
from warlex.modifiers.view import ELSEWHERE, View, noun_of, used
from warlex.modifiers.vocabulary import understood

# Whether these happen depends on the dice of each attack.
_BY_DICE = ("hit", "wound", "score", "be_scored", "destroy", "be_destroyed", "inflict", "suffer", "lose")
_BEFORE_THE_BATTLE = (
    "muster_armies",
    "declare_battle_formations",
    "deploy_armies",
    "resolve_pre_battle_rules",
)


def asks_for_critical(node: object) -> bool:
    return any(noun_of(part) in actions.CRITICALS for part in ir.walk(node))


def depends_on_dice(node: object, *, in_attack: bool) -> bool:
    """Whether a condition or trigger asks how the attack's own dice fell, other than for a critical."""
    if any({*roll.types} & {*ROLLS} for roll in attack_rolls_in(node)):
        return True
    now = (part.action for part in ir.walk(node) if isinstance(part, ir.Does | ir.Event))
    verbs = (action.verb for doing in now for action in actions.each_of(doing))
    return in_attack and not asks_for_critical(node) and any(verb in _BY_DICE for verb in verbs)


def enter_when(scope: ir.When, path: Path) -> Iterator[Path]:
    """The paths into a `when`."""
    triggers = scope.triggers
    # The player says whether an earlier event has set the rule off, and so whether it was the next one.
    events = (event.but(next_only=False) if event.moment == "after" else event for event in _events(triggers))
    if not all(map(understood, (*triggers, *events))):
        yield path.refused("its trigger has a part that is not known", triggers[0])
        return
    first = any(event.first_in for event in _events(triggers))
    if first and (failed := _failed_roll(triggers)) and _lasts(scope):
        yield replace(path, after_failed=ROLLS[failed.types[0]])
        return
    if first:
        path = replace(path.given(used("limit")), limited=True)
    inner = set_off(path, triggers)
    if inner.once and not path.once:
        yield inner
    elif _changes_its_own_roll(scope):
        yield replace(inner, triggering=_triggering(triggers))
    elif depends_on_dice(triggers, in_attack=path.in_attack):
        yield path.refused(BY_DICE, triggers[0])
    elif _holds_all_battle(scope):
        yield inner
    elif asks_for_critical(triggers) or _is_ongoing(triggers):
        for bound in bindings_in(inner, triggers):
            yield replace(bound, in_attack=path.in_attack or _aims(triggers)).given(
                _met(bound.view, triggers)
            )
    else:
        yield from _after(scope, replace(inner, limited=False))


def _after(scope: ir.When, path: Path) -> Iterator[Path]:
    """The facts may show that the rule has been set off. If not, the player says so by using it."""
    triggers = scope.triggers
    for inner in bindings_in(path, triggers):
        view = inner.view
        met = _met(view, triggers)
        shown = rewritten(met, lambda atom, sign: not sign if isinstance(atom, Gap) else atom)
        bound = ((label, view.labels.get(label, ELSEWHERE)) for label in labelled(triggers))
        named = every(
            keeping(picked(view, view.definitions[label], entity), LASTING)
            for label, entity in bound
            if entity != ELSEWHERE
        )
        # What ends with the attacks of its own phase cannot have been set off by any others.
        brief = view.in_attack and _is_of_attacks(triggers) and not (_lasts(scope) or _gives_a_state(scope))
        possible = rewritten(keeping(met, (*LASTING, *get_args(AttackFact))), _of_the_unit) if brief else True
        told = every((used("time" if _recurs(scope) else "event"), named, possible))
        in_attack, occasion = path.in_attack or _aims(triggers), every((path.occasion, met))
        yield replace(inner, in_attack=in_attack, occasion=occasion).given(some((shown, told)))


def _of_the_unit(atom: Fact | Gap, _: bool) -> Formula:
    """A model shoots or fights when its unit does."""
    return replace(atom, fact="bearers_unit") if isinstance(atom, Fact) and atom.fact == "bearer" else atom


def _met(view: View, triggers: tuple[ir.Trigger, ...]) -> Formula:
    def met(trigger: ir.Trigger) -> Formula:
        # What starts with a phase, and is no one's decision, holds all through it.
        timings = [
            each.but(moment=None) if each.moment == "start" and each.phase else each
            for each in trigger.timings
        ]
        timed = some(actions.is_now(view, each) for each in timings) if timings else True
        happened = some(actions.happens(view, each) for each in trigger.events) if trigger.events else True
        return every((timed, happened, not trigger.condition or view.test(trigger.condition)))

    return some(map(met, triggers))


def set_off(path: Path, triggers: tuple[ir.Trigger, ...]) -> Path:
    """The path with what its triggers say of the phase, and of whether one roll or attack is meant."""
    phases = dict.fromkeys(timing.phase for trigger in triggers for timing in trigger.timings)
    if path.view.in_attack and _is_of_attacks(triggers) and all(trigger.timings for trigger in triggers):
        path = replace(path, phases=some(actions.PHASES[phase] for phase in phases))
    rolls = _triggering(triggers)
    if path.limited and (rolls or _verbs(triggers) & {"allocate", "be_allocated"}):
        return replace(path, once=True, triggering=rolls)
    return path


def is_among(roll: ir.Roll, triggering: tuple[ir.Roll, ...]) -> bool:
    """Whether the roll is one that set the rule off, be it called "that roll" or by its own name."""
    names = {name for each in triggering for name in each.types}
    names |= {"save"} if names & {"armour_save", "invulnerable_save"} else set()
    return "triggering" in roll.types or (roll.subject is None and names.issuperset(roll.types))


def outlasts(scope: ir.Until) -> bool:
    """Whether it lasts beyond the phase in which it starts."""
    timings = [timing for end in scope.ends for timing in end.timings]
    return any(timing.period != "phase" or timing.which == "next" for timing in timings)


def _lasts(scope: ir.When) -> bool:
    return any(isinstance(node, ir.Until) and outlasts(node) for node in ir.walk(scope))


def _gives_a_state(scope: ir.When) -> bool:
    """A named state with no duration stays until a rule ends it."""
    return all(isinstance(each, ir.SetState) and isinstance(each.state, ir.Called) for each in scope.effects)


def _holds_all_battle(scope: ir.When) -> bool:
    """Whether it is set off before the first turn, whatever happens, and lasts the whole battle."""
    before = all(
        trigger == ir.Trigger(timings=trigger.timings)
        and all(
            each.step in _BEFORE_THE_BATTLE or (each.period, each.moment) == ("battle", "start")
            for each in trigger.timings
        )
        for trigger in scope.triggers
    )
    ends = (
        (end for node in ir.walk(scope) if isinstance(node, ir.Until) for end in node.ends) if before else ()
    )
    return before and all(
        not end.events and {each.period for each in end.timings} == {"battle"} for end in ends
    )


def _recurs(scope: ir.When) -> bool:
    """Whether it is set off by the clock alone, and either every round or for good."""
    timings = [timing for trigger in scope.triggers for timing in trigger.timings]
    once = any(each.ordinal or (each.period == "battle" and each.moment) for each in timings)
    ends = (
        t for node in ir.walk(scope) if isinstance(node, ir.Until) for end in node.ends for t in end.timings
    )
    return not _events(scope.triggers) and not (once and any(each.period != "battle" for each in ends))


def _failed_roll(triggers: tuple[ir.Trigger, ...]) -> ir.Roll | None:
    match triggers:
        case (
            ir.Trigger(
                events=(ir.Event(action=ir.Action(verb="fail", object=ir.Roll() as roll)),), condition=None
            ),
        ):
            return roll if len(roll.types) == 1 and roll.types[0] in ROLLS else None
    return None


def _is_ongoing(triggers: tuple[ir.Trigger, ...]) -> bool:
    return all({event.moment for event in each.events} == {"during"} for each in triggers)


def _aims(triggers: tuple[ir.Trigger, ...]) -> bool:
    """In "each time a unit targets this one, subtract 1 from the Hit roll", the roll is that attack's."""
    return bool(_verbs(triggers) & {"target", "be_targeted"})


def _changes_its_own_roll(scope: ir.When) -> bool:
    """As in "each time it makes a Hit roll, you can re-roll that roll"."""
    triggering = _triggering(scope.triggers)
    if not triggering or any(trigger.condition for trigger in scope.triggers):
        return False
    done = (event.action for event in _events(scope.triggers))
    return all(
        isinstance(each, ir.Action) and each.verb == "make" and not each.details for each in done
    ) and all(
        isinstance(each, ir.ModifyRoll | ir.Reroll | ir.SetRoll | ir.RollCounts)
        and is_among(each.roll, triggering)
        and not each.roll.count
        for each in scope.effects
    )


def _events(triggers: tuple[ir.Trigger, ...]) -> list[ir.Event]:
    return [event for trigger in triggers for event in trigger.events]


def _is_of_attacks(triggers: tuple[ir.Trigger, ...]) -> bool:
    """A trigger of another phase is not this attack, but may well have come before it."""
    return {timing.phase for trigger in triggers for timing in trigger.timings} <= {"shooting", "fight"}


def _verbs(triggers: tuple[ir.Trigger, ...]) -> set[str]:
    return {action.verb for event in _events(triggers) for action in actions.each_of(event.action)}


def _triggering(triggers: tuple[ir.Trigger, ...]) -> tuple[ir.Roll, ...]:
    """The rolls of the attack sequence that set the rule off, each with whoever makes it."""
    return tuple(
        roll if roll.subject or event.subject == ir.Role(role="you") else roll.but(subject=event.subject)
        for event in _events(triggers)
        for roll in attack_rolls_in(event)
    )

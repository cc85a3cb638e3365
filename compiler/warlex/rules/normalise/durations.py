"""Passes that give an end to what a stratagem leaves without one.

They follow the core rule Persisting Rules Effects: an effect that states no duration is active only for the
phase in which it was given.
"""

from collections.abc import Callable, Iterator

from warlex.model.ir import (
    Act,
    Action,
    Called,
    Choose,
    Despite,
    Did,
    Distance,
    Event,
    ForEach,
    Grant,
    GrantRule,
    Holds,
    If,
    IgnoreModifiers,
    Instead,
    InTurnOf,
    Involving,
    May,
    ModifyCharacteristic,
    ModifyRoll,
    Named,
    Node,
    Not,
    NotCumulative,
    OnAttack,
    OnResult,
    Option,
    Otherwise,
    Reroll,
    Role,
    Roll,
    RollCounts,
    RollDice,
    RuleIR,
    Selector,
    SetState,
    Trigger,
    Until,
    When,
    While,
    walk,
)
from warlex.model.ir.descriptions import Thing
from warlex.model.ir.edits import replaced
from warlex.model.ir.scopes import Effect
from warlex.model.ir.vocabulary import Period, Phase, Verb
from warlex.rules.normalise.engine import Context, rule_pass
from warlex.rules.normalise.nodes import (
    ATTACKING,
    PASSING_ROLES,
    THE_ONE_ATTACKING,
    YOU,
    Effects,
    alternatives,
    leans_on_the_step_before,
    span_over,
    until_end_of,
)

# What is inside these happens as the stratagem is used.
_AT_ONCE = (If, Otherwise, May, Choose, Option, RollDice, OnResult, ForEach, Despite)
_PHASE_OF: dict[Verb, Phase] = {"shoot": "shooting", "declare": "charge", "fight": "fight"}
_THIS_STRATAGEM = Role(role="this_ability")
_END_OF_PHASE = until_end_of("phase", ()).ends


def is_lasting(effect: Effect) -> bool:
    """Whether an effect needs a duration. One on a single roll, attack or move ends with that."""
    match effect:
        case OnAttack() | GrantRule():
            return True
        case ModifyCharacteristic(characteristic="wounds_remaining" | "starting_strength" | "cp_cost"):
            # These record what has happened, and do not wear off.
            return False
        case Grant() | ModifyCharacteristic():
            return _outlives_the_moment(effect.subject)
        case ModifyRoll() | Reroll() | RollCounts():
            return _outlives_the_moment(effect.roll.subject)
        case IgnoreModifiers():
            subjects = [*(r.subject for r in effect.rolls), *(c.subject for c in effect.characteristics)]
            return all(map(_outlives_the_moment, subjects))
        case Act(modality="eligible" | "ineligible" | "cannot"):
            further = any(action.verb == "do_so" for action in alternatives(effect.action))
            return effect.subject != YOU and _outlives_the_moment(effect.subject) and not further
        case Act(modality="can", action=Action(verb="move", details=(Involving(), *_) as details)):
            # "Can move through models" says how it moves, and is no leave to move now.
            return not any(isinstance(detail, Distance) for detail in details)
        case While():
            return not any(isinstance(inner, Until) for inner in effect.effects)
        case Instead():
            return bool(effect.usual) and all(map(is_lasting, (*effect.usual, *effect.effects)))
    return False


def _outlives_the_moment(subject: Thing | None) -> bool:
    if isinstance(subject, Role):
        return subject.role not in PASSING_ROLES - {"the_attacking_unit"} and subject != _THIS_STRATAGEM
    return subject is not None


@rule_pass
def stratagem_effect_ends(ir: RuleIR, context: Context) -> RuleIR:
    """A stratagem's lasting effect with no duration ends with the phase, or with the turn that it speaks of.

    Before: EFFECT: Your unit's melee attacks have [PRECISION].
    After:  EFFECT: Until the end of the phase, your unit's melee attacks have [PRECISION].
    """
    if not context.stratagem or not _is_used_in_a_phase(ir):
        return ir

    def period_of(effect: Effect, earlier: Effects) -> Period | None:
        # "Your unit can make a move, but cannot embark" limits that one move.
        if isinstance(effect, (Act, If)) and any(isinstance(e, Act) and not is_lasting(e) for e in earlier):
            return "turn" if isinstance(effect, Act) and _speaks_of_the_turn(effect) else None
        if not (is_lasting(effect) or _is_a_ban_with_an_exception(effect)) or _ends_with_something_else(
            effect, ir
        ):
            return None
        return "turn" if _speaks_of_the_turn(effect) else "phase"

    return ir.but(effects=with_ends(ir.effects, period_of))


def _is_a_ban_with_an_exception(effect: Effect) -> bool:
    """In "it cannot fight unless it is engaged", the exception is tested for as long as the ban lasts."""
    match effect:
        case If(condition=Not() | Holds(predicate=Not()), effects=bans):
            return all(isinstance(ban, Act) and ban.modality == "cannot" and is_lasting(ban) for ban in bans)
    return False


def _is_used_in_a_phase(ir: RuleIR) -> bool:
    return all(timing.period in ("phase", "step") for trigger in ir.when for timing in trigger.timings)


def _speaks_of_the_turn(effect: Effect) -> bool:
    return any(isinstance(part, InTurnOf) for part in walk(effect))


def _ends_with_something_else(effect: Effect, ir: RuleIR) -> bool:
    """True for a change to the roll of its trigger or its move, and for what a state that it gives does."""
    if isinstance(effect, (ModifyRoll, Reroll, RollCounts)):
        rolled = {name for part in walk(ir.when) if isinstance(part, Roll) for name in part.types}
        if any(isinstance(part, Distance) for part in walk(ir.effects)):
            rolled.add("distance")
        if not rolled.isdisjoint(effect.roll.types) or "triggering" in effect.roll.types:
            return True
    own = list(walk(effect))
    states = (part.state for part in walk(ir.effects) if isinstance(part, SetState) and part not in own)
    return any(_names(effect) & _names(state) for state in states)


def _names(node: Node) -> set[str]:
    return {part.name for part in walk(node) if isinstance(part, (Called, Named))}


def with_ends(body: Effects, period_of: Callable[[Effect, Effects], Period | None]) -> Effects:
    """Puts each effect that is given a period under a duration, which its neighbours share if they can."""
    found: list[Effect] = []
    for at, effect in enumerate(body):
        last = found[-1] if found else None
        if (
            isinstance(last, Until)
            and last is not body[at - 1]
            and (isinstance(effect, NotCumulative) or leans_on_the_step_before(effect))
        ):
            found[-1] = last.but(effects=(*last.effects, effect), span=span_over(last, effect))
        elif period := period_of(effect, body[:at]):
            until = until_end_of(period, (effect,))
            if isinstance(last, Until) and last.ends == until.ends:
                found[-1] = last.but(effects=(*last.effects, effect), span=span_over(last, effect))
            else:
                found.append(until)
        elif isinstance(effect, _AT_ONCE):
            found.append(effect.but(effects=with_ends(effect.effects, period_of)))
        else:
            found.append(effect)
    return tuple(found)


@rule_pass
def stratagem_trigger_ends(ir: RuleIR, context: Context) -> RuleIR:
    """A stratagem's later trigger waits until the end of the phase, or fires once if it is for later still.

    A step that waits for one unit's attacks is taken once, though that unit may attack again.

    Before: Until the end of the phase, your unit has Stealth. After it has fought, you gain 1CP.
    After:  Until the end of the phase: your unit has Stealth; the next time it has fought, you gain 1CP.
    """
    if not context.stratagem or not _is_used_in_a_phase(ir):
        return ir

    def period_of(effect: Effect, earlier: Effects) -> Period | None:
        return "phase" if _never_ends(effect) and not _ends_with_something_else(effect, ir) else None

    effects = _later_ones_once(ir)
    steps = list(_steps_after_attacks(effects))
    ir = ir.but(effects=with_ends(effects, period_of))
    for step in steps:
        ir = replaced(ir, step, _taken_once(step))
    return ir


def _steps_after_attacks(body: Effects) -> Iterator[When]:
    """The triggers under no duration that wait for the attacks of one known unit."""
    for effect in body:
        match effect:
            case When(triggers=[Trigger(events=[Event(moment="after", first_in=None) as event])]):
                anyone = isinstance(event.subject, Selector) and event.subject.quantifier != "the"
                attacks = {action.verb for action in alternatives(event.action)} <= ATTACKING | {"resolve"}
                if attacks and event.subject and not (anyone or event.next_only or _is_under_way(event)):
                    yield effect
            case _ if isinstance(effect, _AT_ONCE):
                yield from _steps_after_attacks(effect.effects)


def _taken_once(step: When) -> When:
    """A question about all that the unit destroys is asked again, until the answer is yes."""
    (trigger,) = step.triggers
    trigger = trigger.but(events=(trigger.events[0].but(next_only=True),))
    match step.effects:
        case [If() as test] if trigger.condition is None and _is_a_tally(test):
            asked = trigger.but(condition=test.condition, span=span_over(trigger, test))
            return step.but(triggers=(asked,), effects=test.effects)
    return step.but(triggers=(trigger,))


def _is_a_tally(test: If) -> bool:
    match test.condition:
        case Holds(predicate=Did(action=Action(verb="destroy" | "be_destroyed"))):
            return Role(role="those_attacks") not in walk(test.condition)
    return False


def _later_ones_once(ir: RuleIR) -> Effects:
    """The effects, with "the next time" in each endless trigger that may be meant for a later phase."""
    phases = {timing.phase for trigger in ir.when for timing in trigger.timings}
    found: list[Effect] = []
    for effect in ir.effects:
        if isinstance(effect, When) and _never_ends(effect) and not _ends_with_something_else(effect, ir):
            events = [event for trigger in effect.triggers for event in trigger.events]
            needed = {_PHASE_OF.get(action.verb) for event in events for action in alternatives(event.action)}
            elsewhere = bool(phases) and None not in phases | needed and phases.isdisjoint(needed)
            longer = any(isinstance(e, Until) and e.ends != _END_OF_PHASE for e in found)
            if len(events) == 1 and (elsewhere or (longer and events[0].moment == "after")):
                effect = effect.but(
                    triggers=(effect.triggers[0].but(events=(events[0].but(next_only=True),)),)
                )
        found.append(effect)
    return tuple(found)


def _never_ends(effect: Effect) -> bool:
    return isinstance(effect, When) and all(
        trigger.events and not trigger.timings and all(map(_can_recur, trigger.events))
        for trigger in effect.triggers
    )


def _can_recur(event: Event) -> bool:
    """False for "when you use this Stratagem", "when it ends that move", "while doing so" and the like."""
    if event.first_in or event.next_only or event.moment == "during" or event.subject is None:
        return False
    if _is_under_way(event):
        return False
    roles = (part for part in walk(event.action) if isinstance(part, Role))
    return not any(role.role in PASSING_ROLES or role == _THIS_STRATAGEM for role in roles)


def _is_under_way(event: Event) -> bool:
    """A wait for the unit that is attacking ends with its attacks, and at once if no unit is."""
    return event.moment == "after" and event.subject == THE_ONE_ATTACKING

"""Decides what has been done and what is being done: actions, events and times."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from warlex.model import ir
from warlex.play.interpreter.vocabulary import ROLLS, understood
from warlex.play.table.scene import Absent, Attack, Critical, unit_of
from warlex.play.table.units import Model, Unit
from warlex.play.truth import Truth, every, some, unknown, unsupported

if TYPE_CHECKING:
    from warlex.play.interpreter.judge import Judge

# The state that a unit is in for the rest of the turn, by the verb or the move that puts it there.
_AFTER_VERB = {
    "remain_stationary": "stationary",
    "disembark": "disembarked",
    "be_set_up": "set up",
    "move": "moved",
    "be_charged": "was charged",
    "fire_overwatch": "overwatch",
}
_AFTER_MOVE = {"charge": "charged", "advance": "advanced", "fall_back": "fell back", "normal": "moved"}
_TRANSPORT = (ir.Keyword(keyword="TRANSPORT"),)
_PHASE_OF = {"shoot": "shooting", "fight": "fight"}
# Whether these happen depends on the dice of each attack.
_BY_DICE = ("hit", "wound", "score", "be_scored", "destroy", "be_destroyed", "inflict", "suffer", "lose")
_FAST_ROLLING = tuple(
    ir.Action(verb="roll", details=(ir.Manner(manner=manner),))
    for manner in ("using_fast_dice_rolling", "more_than_one_dice_together")
)
_CRITICAL: dict[str | None, Critical] = {"critical_hit": "hit", "critical_wound": "wound"}


def is_plain(action: Any, *verbs: str) -> bool:
    """Whether the action is one of the verbs and nothing more."""
    return isinstance(action, ir.Action) and action.verb in verbs and action == ir.Action(verb=action.verb)


def is_fast_rolling(action: Any) -> bool:
    """Attacks are resolved one at a time here, so this never happens."""
    return action in _FAST_ROLLING


def is_critical(attack: Attack, thing: Any) -> Truth:
    if isinstance(thing, ir.Selector) and thing.noun in _CRITICAL and not (thing.filters or thing.count):
        return _CRITICAL[thing.noun] in attack.critical
    return unsupported(thing)


def critical_in(node: Any) -> Critical | None:
    """The roll whose critical result a condition or trigger asks about."""
    return next(filter(None, (_CRITICAL.get(getattr(part, "noun", None)) for part in ir.walk(node))), None)


def depends_on_dice(node: Any, *, in_attack: bool) -> bool:
    """Whether a condition or trigger asks how the attack's own dice fell, other than for a critical."""
    parts = list(ir.walk(node))
    if any(isinstance(part, ir.Roll) and set(part.types) & set(ROLLS) for part in parts):
        return True
    now = (part.action for part in parts if isinstance(part, ir.Does | ir.Event))
    return (
        in_attack
        and not critical_in(node)
        and any(getattr(action, "verb", None) in _BY_DICE for action in now)
    )


def is_now(judge: Judge, timing: ir.Timing) -> Truth:
    """Whether the attack is made at this time."""
    attack = judge.attack
    if (
        not attack
        or not understood(timing)
        or timing.moment
        or timing.step
        or timing.which not in (None, "current")
    ):
        return unknown()
    overwatch = attack.maker.unit.state("overwatch") is True
    if timing.period == "phase" and timing.phase and (timing.phase != attack.phase or overwatch):
        return unknown() if overwatch else False
    if timing.turn == "either":
        return True
    own = (judge.side == "attacker") == (timing.turn == "your")
    if attack.phase == "shooting":
        return own != overwatch
    return attack.maker.unit.state("own turn" if own else "opponents turn")


def did(judge: Judge, deed: ir.Did, body: Unit | Model, unit: Unit) -> Truth:
    during = deed.during
    if during and (during.which != "current" or during.period not in ("turn", "phase")):
        return unknown()
    return some(_done(judge, action, body, unit) for action in _each(deed.action))


def does(judge: Judge, doing: Any, body: Unit | Model, unit: Unit) -> Truth:
    return some(_doing(judge, action, body, unit) for action in _each(doing))


def attack_does(judge: Judge, doing: Any, attack: Attack) -> Truth:
    def one(action: ir.Action) -> Truth:
        match action:
            case ir.Action(verb="score", details=(), purpose=None):
                return is_critical(attack, action.object)
            case ir.Action(verb="target", details=(), purpose=None) if action.object:
                return judge.fits(action.object, attack.target)
            case ir.Action(verb="be_allocated", details=(ir.Involving(preposition="to", thing=model),)):
                return judge.fits(model, attack.wounded)
        return unknown()

    return some(map(one, _each(doing)))


def happens(judge: Judge, event: ir.Event) -> Truth:
    """Whether the event is part of the attack, or is known to have come before it."""
    attack = judge.attack
    if attack is None or not understood(event):
        return unknown()
    if event.subject is None:
        return some(_unattributed(judge, action, attack) for action in _each(event.action))
    if getattr(event.subject, "noun", None) in _CRITICAL and is_plain(event.action, "be_scored"):
        return is_critical(attack, event.subject)
    if getattr(event.subject, "role", None) == "you":
        return some(_selected_by_you(judge, action, attack) for action in _each(event.action))

    def by(entity: Any) -> Truth:
        if isinstance(entity, Attack):
            return attack_does(judge, event.action, entity)
        if not (unit := unit_of(entity)):
            return unknown()
        after = event.moment == "after" and any(a.verb in ("attack", *_PHASE_OF) for a in _each(event.action))
        return unknown() if after else does(judge, event.action, entity, unit)

    return some(every((judge.fits(event.subject, e), by(e))) for e in judge.candidates(event.subject))


def _each(doing: Any) -> tuple[ir.Action, ...]:
    return doing.actions if isinstance(doing, ir.Either) else (doing,)


def _unattributed(judge: Judge, action: ir.Action, attack: Attack) -> Truth:
    """As in "while targeting that unit" and "when resolving those attacks"."""
    match action:
        case ir.Action(verb="resolve", object=ir.Named(name=name), details=()):
            return attack.maker.unit.state(name)
        case ir.Action(verb="resolve" | "make", details=()) if action.object:
            return judge.fits(action.object, attack) or unknown()
        case ir.Action(verb="fire_overwatch") if is_plain(action, "fire_overwatch"):
            return attack.maker.unit.state("overwatch")
        case ir.Action(verb="attack") if is_plain(action, "attack"):
            return True
    return attack_does(judge, action, attack)


def _selected_by_you(judge: Judge, action: ir.Action, attack: Attack) -> Truth:
    if action.verb == "select" and action.object and action.purpose and not action.details:
        return every((judge.fits(action.object, attack.maker), _is_this(action.purpose, attack)))
    return unknown()


def _is_this(doing: Any, attack: Attack) -> Truth:
    """Whether shooting or fighting is what the attacker is doing."""
    return some(
        _PHASE_OF.get(action.verb, attack.phase) == attack.phase
        if is_plain(action, "attack", "select_targets", *_PHASE_OF)
        else unknown()
        for action in _each(doing)
    )


def _doing(judge: Judge, action: ir.Action, body: Unit | Model, unit: Unit) -> Truth:
    attack = judge.attack
    if attack and understood(action) and not action.details:
        attacking = unit is attack.maker.unit
        if action.verb == "be_selected" and action.purpose and not action.object:
            return attacking and _is_this(action.purpose, attack)
        if is_plain(action, "attack", "select_targets", *_PHASE_OF):
            return attacking and _is_this(action, attack)
        if action.verb == "target" and action.object:
            return attacking and judge.fits(action.object, attack.target)
        if action.verb == "score":
            return attacking and is_critical(attack, action.object)
    return _done(judge, action, body, unit)


def _done(judge: Judge, action: ir.Action, body: Unit | Model, unit: Unit) -> Truth:
    """A state says that it was done, but not to or from what, so any detail leaves it unknown."""
    attack = judge.attack
    match action:
        case ir.Action(verb="be_targeted", details=(ir.Involving(preposition="by", thing=by),)) if attack:
            this = some((judge.fits(by, attack), judge.fits(by, attack.maker)))
            return (unit is attack.target and this) or unknown()
        case ir.Action(verb="disembark", details=(ir.Involving(preposition="from", thing=source),)):
            if getattr(source, "filters", None) == _TRANSPORT or isinstance(judge.bound(source), Absent):
                return unit.state("disembarked")
        case ir.Action(verb="be_set_up", details=(ir.Involving(thing=ir.Role(role="the_battlefield")),)):
            return unit.state("set up")
        case ir.Action(verb="lose", object=ir.Selector(noun="wound", count=None, filters=()), details=()):
            return unit.state("wounded")
        case ir.Action(verb="make" | "end" | "declare", details=(), object=ir.Selector() as made):
            return _made(made, unit)
    return unit.state(_AFTER_VERB[action.verb]) if is_plain(action, *_AFTER_VERB) else unknown()


def _made(made: ir.Selector, unit: Unit) -> Truth:
    if made.noun == "charge" and not made.filters:
        return unit.state("charged")
    if len(made.filters) != 1:
        return unknown()
    (sort,) = made.filters
    if made.noun == "rule" and isinstance(sort, ir.Called):
        return unit.state(sort.name)
    sorts = [getattr(each, "state", "") for each in getattr(sort, "conditions", (sort,))]
    known = made.noun == "move" and not isinstance(sort, ir.AllOf)
    return some(unit.state(_AFTER_MOVE[s]) if known and s in _AFTER_MOVE else unknown() for s in sorts)

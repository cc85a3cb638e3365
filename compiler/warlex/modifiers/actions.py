"""Turns what has been done and what is being done into facts: actions, events and times."""

from warlex.model import ir
from warlex.model.ir.sorts import MOVE_TYPES
from warlex.modifiers.conditions import Fact, Formula, every, negated, some
from warlex.modifiers.facts import FactName
from warlex.modifiers.relevance import FAST_ROLLING
from warlex.modifiers.view import (
    ATTACK,
    ATTACKER,
    BEARER,
    TARGET,
    Body,
    Entity,
    View,
    gap,
    name_of,
    noun_of,
    used,
)
from warlex.modifiers.vocabulary import understood

TESTS = {"leadership", "battle_shock"}
CRITICALS: dict[str | None, FactName] = {"critical_hit": "critical_hit", "critical_wound": "critical_wound"}

# What is true of a unit for the rest of the turn, by the verb or the move that makes it so.
_AFTER_VERB: dict[str, FactName] = {
    "remain_stationary": "stationary",
    "disembark": "disembarked",
    "be_set_up": "set_up",
    "be_charged": "was_charged",
    "fire_overwatch": "overwatch",
}
_AFTER_MOVE: dict[str, FactName] = {
    "charge": "charged",
    "advance": "advanced",
    "fall_back": "fell_back",
    "normal": "moved",
    "disembark": "disembarked",
}
_WITH_THIS = ir.Involving(preposition="with", thing=ir.Role(role="this_ability"))
_ON_THE_BATTLEFIELD = ir.Involving(preposition="on", thing=ir.Role(role="the_battlefield"))
_OUT_OF_RESERVES = ir.Involving(preposition="from", thing=ir.Role(role="reserves"))
_FROM_RESERVES = ((_OUT_OF_RESERVES,), (_ON_THE_BATTLEFIELD, _OUT_OF_RESERVES))
_ATTACKING: dict[str, Formula] = {
    "attack": True,
    "select_targets": True,
    "shoot": Fact("ranged"),
    "fight": Fact("melee"),
}
PHASES: dict[str | None, Formula] = {None: True, "shooting": Fact("shooting_phase"), "fight": Fact("melee")}


def each_of(doing: ir.Action | ir.Either) -> tuple[ir.Action, ...]:
    return doing.actions if isinstance(doing, ir.Either) else (doing,)


def is_plain(action: object, *verbs: str) -> bool:
    """Whether the action is one of the verbs and nothing more."""
    return isinstance(action, ir.Action) and action.verb in verbs and action == ir.Action(verb=action.verb)


def is_critical(thing: ir.Node) -> Formula:
    if isinstance(thing, ir.Selector) and thing.noun in CRITICALS and not (thing.filters or thing.count):
        return Fact(CRITICALS[thing.noun])
    return gap(thing)


def is_now(view: View, timing: ir.Timing) -> Formula:
    """When the attack is made at this time."""
    if not understood(timing) or timing.moment or timing.step or timing.which not in (None, "current"):
        return gap(timing)
    round_: Formula = True
    if timing.ordinal and timing.period != "battle_round":
        return gap(timing)
    if timing.ordinal:
        later = Fact("battle_round", value=timing.ordinal + 1)
        begun = timing.ordinal == 1 or Fact("battle_round", value=timing.ordinal)
        round_ = every((begun, timing.onwards or negated(later)))
    if not view.in_attack:
        return gap(timing) if timing.phase or timing.turn != "either" else round_
    attackers = (view.own == ATTACKER) == (timing.turn == "your")
    turn = Fact("attackers_turn") if attackers else negated(Fact("attackers_turn"))
    # Overwatch is fired in these.
    other_phase = timing.phase in ("movement", "charge") and every((ATTACKER.fact("overwatch"), gap(timing)))
    return every((PHASES.get(timing.phase, other_phase), timing.turn == "either" or turn, round_))


def did(view: View, past: ir.Did, body: Body) -> Formula:
    during = past.during
    if during and (during.which != "current" or during.period not in ("turn", "phase")):
        return gap(past, body)
    return some(_done(view, action, body) for action in each_of(past.action))


def does(view: View, doing: ir.Action | ir.Either, body: Body) -> Formula:
    return some(_doing(view, action, body) for action in each_of(doing))


def you_did(view: View, predicate: ir.Does | ir.Did) -> Formula:
    """What the player does in using the rule."""
    this_use = isinstance(predicate, ir.Does) or not predicate.during or predicate.during.period == "use"
    match predicate.action:
        case action if action in FAST_ROLLING:
            return False
        case ir.Action(verb="spend", object=ir.Resource(amount=int(amount), quantifier=extent), details=()):
            if this_use and extent != "up_to":
                return every((used("cost"), Fact("spent", value=amount)))
        case ir.Action(verb="spend", object=ir.Selector(noun="token", count=int(amount)), details=()):
            if this_use:
                return every((used("cost"), Fact("spent", value=amount)))
        case ir.Action(verb="perform", object=ir.Named(name=name, owner=None), details=()) if this_use:
            return BEARER.unit.fact("state", name)
        case ir.Action(verb="target", object=ir.Selector() as whom, details=(detail,)) if (
            detail == _WITH_THIS
        ):
            return view.fits(whom, BEARER.unit)
    return gap(predicate)


def attack_does(view: View, doing: ir.Action | ir.Either) -> Formula:
    def one(action: ir.Action) -> Formula:
        match action:
            case ir.Action(verb="score", details=(), purpose=None) if action.object:
                return is_critical(action.object)
            case ir.Action(verb="target", details=(), purpose=None) if action.object:
                return view.fits(action.object, TARGET.unit)
            case ir.Action(verb="be_allocated", details=(ir.Involving(preposition="to", thing=model),)):
                return view.fits(model, TARGET)
        return gap(action)

    return some(map(one, each_of(doing)))


def happens(view: View, event: ir.Event) -> Formula:
    """When the event is part of the attack, or is known to have come before it."""
    subject, doing = event.subject, event.action
    if not understood(event) or (subject is None and not view.in_attack):
        return gap(event)
    if subject is None:
        return some(_unattributed(view, action) for action in each_of(doing))
    if noun_of(subject) in CRITICALS and is_plain(doing, "be_scored"):
        return is_critical(subject)
    if subject == ir.Role(role="you"):
        return some(_selected_by_you(view, action) for action in each_of(doing))
    if event.moment == "after" and any(
        action.verb in ("attack", "shoot", "fight") for action in each_of(doing)
    ):
        return gap(event)

    def by(entity: Entity) -> Formula:
        if isinstance(entity, Body):
            return does(view, doing, entity)
        if entity == ATTACK:
            return attack_does(view, doing)
        # What takes no part is not making this attack.
        return not (view.in_attack and all(map(_is_attacking, each_of(doing)))) and gap(event)

    known = view.bound(subject)
    entities: tuple[Entity, ...] = (known,) if known else (*view.present, *(ATTACK,) * view.in_attack)
    return some(every((view.fits(subject, each), by(each))) for each in entities)


def _is_attacking(action: ir.Action) -> bool:
    if action.verb == "be_selected" and action.purpose:
        return all(map(_is_attacking, each_of(action.purpose)))
    if action.verb == "make":
        return noun_of(action.object) == "attack"
    return is_plain(action, *_ATTACKING) or (action.verb == "target" and not action.details)


def _unattributed(view: View, action: ir.Action) -> Formula:
    """As in "while targeting that unit" and "when resolving those attacks"."""
    match action:
        case ir.Action(verb="resolve", object=ir.Named(name=name), details=()):
            return _resolving(name)
        case ir.Action(verb="make", object=ir.Ref(noun="instance")) if view.own:
            return _done(view, action, view.own)
        case ir.Action(verb="resolve" | "make", details=()) if action.object:
            return view.fits(action.object, ATTACK) or gap(action)
        case ir.Action(verb="attack", object=None, details=(ir.Involving(preposition="with", thing=whom),)):
            return some((view.fits(whom, ATTACKER), view.fits(whom, ATTACK)))
    if is_plain(action, "fire_overwatch"):
        return ATTACKER.fact("overwatch")
    return is_plain(action, "attack") or attack_does(view, action)


def _resolving(stratagem: str) -> Formula:
    return ATTACKER.fact("overwatch") if stratagem == "fire overwatch" else ATTACKER.fact("state", stratagem)


def _selected_by_you(view: View, action: ir.Action) -> Formula:
    match action:
        case ir.Action(
            verb="target" | "select", details=(ir.Involving(thing=ir.Named(noun="stratagem") as ploy),)
        ):
            if view.in_attack and action.object and ploy.name == "fire overwatch":
                return every((view.fits(action.object, ATTACKER), _resolving(ploy.name)))
    if view.in_attack and action.verb == "select" and action.object and action.purpose and not action.details:
        return every((view.fits(action.object, ATTACKER), _is_this(action.purpose)))
    return gap(action)


def _is_this(doing: ir.Action | ir.Either) -> Formula:
    """When shooting or fighting is what the attacker is doing."""
    return some(_ATTACKING[a.verb] if is_plain(a, *_ATTACKING) else gap(a) for a in each_of(doing))


def _circumstance(view: View, detail: ir.Node, body: Body) -> Formula:
    match detail:
        case ir.Proviso(proviso="while" | "provided"):
            return view.with_roles(the_same=body).test(detail.condition)
        case ir.InTurnOf():
            return some(_done(view, action, body) for action in each_of(detail.action))
    return gap(detail, body)


def _doing(view: View, action: ir.Action, body: Body) -> Formula:
    if view.in_attack and action.verb == "make" and action.object and noun_of(action.object) == "attack":
        details = (_circumstance(view, each, body) for each in action.details)
        return every((view.same(body, ATTACKER), view.fits(action.object, ATTACK), *details))
    if view.in_attack and understood(action) and not action.details:
        attacking = view.same(body, ATTACKER)
        if action.verb == "be_selected" and action.purpose and not action.object:
            return every((attacking, _is_this(action.purpose)))
        if is_plain(action, *_ATTACKING):
            return every((attacking, _is_this(action)))
        if action.verb == "target" and action.object:
            return every((attacking, view.fits(action.object, TARGET.unit)))
        if action.verb == "score" and action.object:
            return every((attacking, is_critical(action.object)))
    return _done(view, action, body)


def _done(view: View, action: ir.Action, body: Body) -> Formula:
    """A fact says that it was done, but not to or from what, so most details leave a gap."""
    match action:
        case ir.Action(verb="be_targeted", details=(ir.Involving(preposition="by", thing=by),)) if (
            view.in_attack
        ):
            this = some((view.fits(by, ATTACK), view.fits(by, ATTACKER)))
            return some((every((view.same(body, TARGET.unit), this)), gap(action, body)))
        case ir.Action(verb="disembark", details=(ir.Involving(preposition="from", thing=source),)):
            match source:
                case ir.Selector(filters=(ir.Keyword(keyword=keyword),)):
                    return body.fact("disembarked", None if keyword == "TRANSPORT" else keyword)
            if isinstance(known := view.bound(source), Body) and known.who == "bearer":
                return body.fact("disembarked", "bearer")
        case ir.Action(verb="be_set_up", details=(ir.Involving(thing=ir.Role(role="the_battlefield")),)):
            return body.fact("set_up")
        case ir.Action(verb="be_set_up", details=details) if details in _FROM_RESERVES:
            return body.fact("set_up", "reserves")
        case ir.Action(verb="lose", object=ir.Selector(noun="wound", count=None, filters=()), details=()):
            return body.fact("wounded")
        case ir.Action(verb="pass" | "fail", object=ir.Roll(types=types), details=()) if {*types} <= TESTS:
            return Fact("test_passed") if action.verb == "pass" else negated(Fact("test_passed"))
        case ir.Action(verb="make" | "end" | "declare", details=(), object=ir.Selector() as made):
            return _made(made, body)
        case ir.Action(verb="perform" | "use", details=()) if name := name_of(action.object):
            return body.fact("state", name)
        case ir.Action(verb="perform", object=ir.Named(name=own, owner=owner), details=()) if (
            view.bound(owner) == body
        ):
            return body.fact("state", own)
        case ir.Action(verb="make", object=ir.Ref(label=label), details=()):
            if isinstance(defined := view.definitions.get(label), ir.Selector) and defined.noun != "move":
                return _made(defined, body)
        case ir.Action(
            verb="be_selected", purpose=None, details=(ir.Involving(thing=ir.Named(noun="ability") as rule),)
        ):
            return body.fact("state", rule.name)
    if not is_plain(action, *_AFTER_VERB):
        return gap(action, body)
    return body.fact(_AFTER_VERB[action.verb])


def _moved(sort: ir.Node, body: Body) -> Formula:
    if not (isinstance(sort, ir.State) and sort.state in MOVE_TYPES):
        return gap(sort, body)
    return body.fact(_AFTER_MOVE[sort.state]) if sort.state in _AFTER_MOVE else body.fact("moved", sort.state)


def _made(made: ir.Selector, body: Body) -> Formula:
    match made.noun, made.filters:
        case "charge", ():
            return body.fact("charged")
        case "rule" | "instance", (ir.Called(name=name),):
            return body.fact("state", name)
        case "move", (ir.AnyOf(conditions=sorts),) | ((ir.State(),) as sorts):
            return some(_moved(sort, body) for sort in sorts)
    return gap(made, body)

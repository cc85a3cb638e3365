"""Says when a choice or a permission is on offer, and what goes with taking it."""

from warlex.model import ir
from warlex.model.ir.base import span_over
from warlex.model.ir.definitions import NoEffect
from warlex.model.ir.edits import introduced_in, referred_to_in, replaced
from warlex.model.ir.scopes import Effect
from warlex.rules.bind.mentions import YOU, referent_of
from warlex.rules.bind.regroup.shared import Effects, is_during, verb_of

_THIS_TURN = ir.Timing(period="turn", which="current")
_ADVANCE = ir.Action(
    verb="make", object=ir.Selector(noun="move", quantifier="a", filters=(ir.State(state="advance"),))
)


def nothing_is_given_up_unless_chosen(scope: Effect) -> Effects | None:
    """In "it can use this ability instead of shooting", a unit that declines still shoots."""
    match scope:
        case ir.InPlaceOf(effects=[ir.May() as choice]):
            effects: Effects = (scope.but(effects=choice.effects),)
            if len(choice.effects) == 1 and isinstance(choice.effects[0], ir.May):
                # The first choice gives it up, whatever comes of the second.
                effects = (scope.but(effects=(NoEffect(span=choice.span),)), *choice.effects)
            return (choice.but(effects=effects, span=span_over(scope, choice)),)
    return None


def one_offer_for_all_the_options(scope: Effect) -> Effects | None:
    """In "you can: - A. - Or: B", what can be declined is the whole choice, which then uses up no limit."""
    if not isinstance(scope, ir.Choose) or scope != ir.Choose(effects=scope.effects) or not scope.effects:
        return None
    options, offers = [], []
    for option in scope.effects:
        match option:
            case ir.Option(name=None, extra_cp=0, effects=[ir.May(by=None) as offer]):
                options.append(option.but(effects=offer.effects))
                offers.append(offer)
            case _:
                return None
    return (ir.May(effects=(scope.but(effects=tuple(options)),), span=span_over(*offers)),)


def selection_is_for_one_stratagem(scope: Effect) -> Effects | None:
    """ "You can select a unit. It can be targeted with a Stratagem. If it does…" is one use, and no leave."""
    match scope:
        case ir.May(
            effects=[
                ir.Select() as pick,
                ir.Act(
                    modality="can",
                    action=ir.Action(
                        verb="be_targeted",
                        details=[ir.Involving(thing=ir.Selector(noun="stratagem", quantifier="a")) as by],
                    ) as targeted,
                ) as leave,
                ir.If(condition=ir.Done(), effects=then),
            ]
        ) if any(ref.label in introduced_in(pick) for ref in referred_to_in(leave.subject)):
            aim = targeted.but(verb="target", object=leave.subject, details=(by.but(preposition="with"),))
            step = leave.but(subject=YOU.but(span=leave.span), modality="must", action=aim)
            return (scope.but(effects=(pick, step, *then), span=span_over(scope, *scope.effects)),)
    return None


def one_end_of_the_move(scope: Effect) -> Effects | None:
    """What can be done "at the start or end of" a move is done at one of them."""
    match scope:
        case ir.When(triggers=[ir.Trigger(events=[start, end]) as trigger], effects=[first, *_]):
            offered = isinstance(first, ir.May) or (isinstance(first, ir.Act) and first.modality == "can")
            if offered and (verb_of(start), verb_of(end)) == ("start", "end") and start.subject is None:
                once = ir.Limit(times=1, period="move", span=trigger.span)
                return (ir.Limited(limit=once, effects=(scope,), span=scope.span),)
    return None


def limit_is_said_once(scope: Effect) -> Effects | None:
    """The words can state the limit that `one_end_of_the_move` supplies."""
    match scope:
        case ir.Limited(limit=ir.Limit(period="move") as limit):
            for inner in ir.walk(scope.effects):
                if isinstance(inner, ir.Limited) and inner.limit == limit and len(inner.effects) == 1:
                    return (replaced(scope, inner, inner.effects[0]),)
    return None


def leave_to_disembark_stands(scope: Effect) -> Effects | None:
    """ "Units can disembark from it after it has Advanced" lifts a ban, and is no step taken at once."""
    match scope:
        case ir.When(
            triggers=[ir.Trigger(timings=[], condition=None, events=[ir.Event(moment="after") as event])],
            effects=[ir.Act(modality="can", action=ir.Action(verb="disembark") as action) as leave, *rest],
        ) if event.action == _ADVANCE and event.subject:
            did = ir.Did(action=event.action, during=_THIS_TURN, span=event.span)
            moved = ir.Holds(subject=event.subject, predicate=did, span=span_over(*scope.triggers))
            excuse = ir.Proviso(proviso="even_if", condition=moved, span=moved.span)
            lifted = leave.but(modality="eligible", action=action.but(details=(*action.details, excuse)))
            return (ir.While(condition=moved, effects=(lifted, *rest), span=scope.span),)
    return None


def reroll_waits_for_the_charge(scope: Effect) -> Effects | None:
    """ "You can re-roll its Charge rolls, provided that charge…" is asked of each charge that it declares."""
    match scope:
        case ir.May(
            effects=[
                ir.Act(
                    action=ir.Action(
                        verb="reroll",
                        object=ir.Roll(types=["charge"], subject=ir.Role() | ir.Ref() as unit) as roll,
                        details=[ir.Proviso(proviso="provided") as proviso],
                    )
                ) as act
            ]
        ) if act.subject == YOU:
            charge = ir.Action(verb="declare", object=ir.Selector(noun="charge", quantifier="a"))
            trigger = ir.Trigger(events=(ir.Event(subject=referent_of(unit), action=charge),))
            reroll = ir.Reroll(roll=roll, optional=True, span=span_over(scope, act))
            test = ir.If(condition=proviso.condition, effects=(reroll,), span=proviso.span)
            return (ir.When(triggers=(trigger,), effects=(test,), span=scope.span),)
    return None


def leave_comes_before_the_demand(scope: Effect) -> Effects | None:
    """ "It must embark. It can embark in a turn in which it disembarked" needs that leave first."""
    match scope:
        case ir.When(
            effects=[
                ir.Act(modality="must", action=ir.Action() as demand) as first,
                *between,
                ir.Act(modality="can", action=ir.Action(details=[ir.InTurnOf()]) as action) as leave,
            ]
        ) if (leave.subject, action.but(details=())) == (first.subject, demand) and not introduced_in(first):
            return (scope.but(effects=(leave.but(modality="eligible"), first, *between)),)
    return None


def allocating_is_no_part_of_counting(scope: Effect) -> Effects | None:
    """After "when counting the target's models…", leave to allocate attacks is for a later moment."""
    match scope:
        case ir.When(effects=[first, *between, ir.Act(modality="can") as leave]) if is_during(scope, "count"):
            if verb_of(leave) == "be_allocated":
                return scope.but(effects=(first, *between)), leave
    return None

"""Joins a step to the words beside it that say how it is taken."""

from warlex.model import ir
from warlex.model.ir.base import span_over
from warlex.model.ir.edits import introduced_in, referred_to_in
from warlex.model.ir.scopes import AnyScope, Effect
from warlex.rules.bind.mentions import ATTACK_ROLLS, referent_of
from warlex.rules.bind.regroup.shared import Effects, is_during, verb_of

# For a verb, those that tell of a part of what it does.
_PARTS = {
    "shoot": ("target",),
    "fight": ("target",),
    "disembark": ("be_set_up",),
    "activate": ("reanimate",),
}
_USE_THIS_RULE = ir.Action(verb="use", object=ir.Role(role="this_ability"))
_THAT_CHARGE = ir.Role(role="that_charge")
_THE_ATTACKS = (
    ir.Action(verb="attack"),
    *(ir.Action(verb=verb, object=ir.Role(role="those_attacks")) for verb in ("resolve", "make")),
)
_THAT_MOVE = ir.Role(role="that_move")
_AFTER_MOVING = (ir.Trigger(events=(ir.Event(moment="after", action=ir.Action(verb="move")),)),)
_INGRESS = ir.State(state="ingress")


def how_the_step_is_taken(first: Effect, second: Effect) -> Effects | None:
    """In "it can shoot, but it must target that unit", the second is no further step."""
    if not (isinstance(first, ir.Act) and first.modality in ("can", "must")):
        return None
    how = second.usual[0] if isinstance(second, ir.Instead) and second.usual else second
    if not (isinstance(how, ir.Act) and how.modality in ("must", "only")):
        return None
    parts = ("be_set_up",) if _INGRESS in ir.walk(first.action) else _PARTS.get(verb_of(first) or "", ())
    if verb_of(how) in parts and how.subject == referent_of(first.subject):
        return first, ir.DoingSo(effects=(second,), span=second.span)
    return None


def leave_is_for_the_setting_up(first: Effect, second: Effect) -> Effects | None:
    """In "set it up within 3\". It can be set up within Engagement Range", it is set up only once."""
    if not (isinstance(second, ir.Act) and _is_leave_to_be_set_up(second)):
        return None
    match first:
        case ir.Act(action=ir.Action(verb="set_up", object=unit)) if unit == second.subject:
            return first, ir.DoingSo(effects=(second,), span=second.span)
        case ir.DoingSo(effects=[*_, ir.Act() as last]) if last.subject == second.subject:
            if _is_leave_to_be_set_up(last):
                return (first.but(effects=(*first.effects, second), span=span_over(first, second)),)
    return None


def _is_leave_to_be_set_up(act: ir.Act) -> bool:
    match act.action:
        case ir.Action(verb="be_set_up", details=[ir.Where()]):
            return act.modality == "can" and isinstance(act.subject, ir.Ref | ir.Role)
    return False


def place_is_where_the_move_ends(scope: Effect) -> Effects | None:
    """ "After moving, it must be more than 8\" from them" says where it must end that move."""
    match scope:
        case ir.When(effects=[ir.Require(condition=ir.Holds(subject=mover, predicate=place))]):
            placed = isinstance(place.condition if isinstance(place, ir.Not) else place, ir.Within)
            if placed and scope.triggers == _AFTER_MOVING:
                end = ir.Action(verb="end", object=_THAT_MOVE, details=(ir.Where(position=place),))
                span = span_over(scope, *scope.triggers, *scope.effects)
                return (ir.Act(subject=mover, modality="must", action=end, span=span),)
    return None


def later_roll_is_the_one_put_off(scope: Effect) -> Effects | None:
    """In "before its roll, …; when it has shot, resolve its roll", there is only the later roll."""
    match scope:
        case ir.When(
            triggers=[
                ir.Trigger(
                    events=[ir.Event(moment="before", action=ir.Action(verb="make", object=ir.Roll()) as due)]
                )
            ]
        ):
            changed = _put_off(scope, due)
            return (changed,) if changed != scope else None
    return None


def _put_off(scope: AnyScope, due: ir.Action) -> Effect:
    def placed(effect: Effect) -> Effect:
        match effect:
            case ir.When(
                effects=[ir.Act(modality="must", action=ir.Action(verb="make", object=ir.Roll() as roll)), *_]
            ) if roll.but(subject=None) == due.object:
                return ir.InPlaceOf(action=due.but(object=roll), effects=(effect,), span=effect.span)
            case ir.RollDice() | ir.OnResult() | ir.If() | ir.May():
                return _put_off(effect, due)
        return effect

    return scope.but(effects=tuple(map(placed, scope.effects)))


def meanwhile_is_part_of_the_step(first: Effect, second: Effect) -> Effects | None:
    """In "it can shoot, but when resolving those attacks…", they are its attacks, and not the trigger's."""
    match first, second:
        case ir.Act(modality="can" | "must") as step, ir.When(
            triggers=[
                ir.Trigger(
                    timings=[],
                    condition=None,
                    events=[ir.Event(moment="during", subject=None, action=ir.Action() as meanwhile)],
                )
            ]
        ) as when:
            actions = step.action.actions if isinstance(step.action, ir.Either) else (step.action,)
            if all(_is_the_whole_of(meanwhile, action) for action in actions):
                return step, ir.DoingSo(effects=when.effects, span=span_over(when, *when.triggers))
            if all(_is_a_part_of(meanwhile, action) for action in actions):
                return step, ir.DoingSo(effects=(when,), span=when.span)
    return None


def _is_the_whole_of(meanwhile: ir.Action, step: ir.Action) -> bool:
    if meanwhile in _THE_ATTACKS:
        return step.verb in ("shoot", "fight")
    moves = step.verb == "make" and isinstance(step.object, ir.Selector) and step.object.noun == "move"
    return moves and meanwhile == ir.Action(verb="make", object=ir.Role(role="that_move"))


def _is_a_part_of(meanwhile: ir.Action, step: ir.Action) -> bool:
    if meanwhile.verb in ("resolve", "use") and isinstance(meanwhile.object, ir.Named):
        return step.verb == "target" and meanwhile.object in ir.walk(step.details)
    return (step.verb, meanwhile.verb) == ("declare", "select_targets")


def proviso_on_the_target(first: Effect, second: Effect) -> Effects | None:
    """After "it must target that unit", "and can only do so if…" limits that, and so comes in time."""
    match second:
        case ir.Act(
            modality="cannot",
            action=ir.Action(verb="do_so", details=[ir.Proviso(proviso="unless") as unless]),
        ) if isinstance(first, ir.DoingSo | ir.When) and first.effects:
            *before, aim = first.effects
            if isinstance(aim, ir.Act) and isinstance(aim.action, ir.Action) and aim.action.verb == "target":
                details = (*aim.action.details, unless.but(proviso="provided"))
                span = span_over(aim, second)
                aim = aim.but(modality="only", action=aim.action.but(details=details), span=span)
                return (first.but(effects=(*before, aim)),)
    return None


def step_stays_with_its_subject(first: Effect, second: Effect) -> Effects | None:
    """In "units in it must disembark after it arrives, and they must be set up…", both happen then."""
    match first, second:
        case ir.When(effects=[*before, ir.Act() as last]), ir.Act(
            modality="must", subject=ir.Ref(label=label)
        ):
            if label in introduced_in(last.subject):
                both = how_the_step_is_taken(last, second) or (last, second)
                return (first.but(effects=(*before, *both)),)
    return None


def attacks_cover_each_reroll(first: Effect, second: Effect) -> Effects | None:
    """In "re-roll one Hit roll and one Wound roll when resolving its attacks", the last words cover both."""
    match first, second:
        case ir.Reroll(roll=ir.Roll(subject=None) as roll), ir.When(effects=[ir.Reroll(), *_]):
            if is_during(second, "attack", "resolve") and set(roll.types) <= set(ATTACK_ROLLS):
                return (second.but(effects=(first, *second.effects)),)
    return None


def results_of_either_roll(scope: Effect) -> Effects | None:
    """In "roll one D6, or roll six instead if it is a BEAST: for each 4+…", either roll has those results."""
    match scope:
        case ir.Instead(usual=[usual], effects=[ir.RollDice(effects=[_, *_]) as other]):
            shared = _with_results(usual, other.effects)
            return (scope.but(usual=(shared,)),) if shared is not usual else None
    return None


def reroll_is_part_of_the_move(first: Effect, second: Effect) -> Effects | None:
    """The dice for a move's distance are re-rolled before it is made."""
    rerolls = second.effects if isinstance(second, ir.If) else (second,)
    if not rerolls or not all(isinstance(e, ir.Reroll) and e.roll.types == ("distance",) for e in rerolls):
        return None
    moves = isinstance(first, ir.Act) and any(isinstance(node, ir.Distance) for node in ir.walk(first))
    return (first, ir.DoingSo(effects=(second,), span=second.span)) if moves else None


def ban_comes_before_the_joining(first: Effect, second: Effect) -> Effects | None:
    """ "It can join one unit (a unit cannot have two joined to it)" must be barred in time."""
    match second:
        case ir.Act(modality="cannot", subject=ir.Selector(quantifier="a")) if verb_of(first) == "join":
            return None if referred_to_in(second) else (second, first)
    return None


def price_of_each_use(first: Effect, second: Effect) -> Effects | None:
    """ "Each time you use this ability" joins the offer before it, if it needs what that speaks of."""
    match first, second:
        case ir.May(), ir.When(triggers=[ir.Trigger(timings=[], condition=None, events=[event])]):
            free = {ref.label for ref in referred_to_in(second)} - introduced_in(second).keys()
            if event.action == _USE_THIS_RULE and event.moment == "when" and free:
                return (first.but(effects=(*first.effects, *second.effects)),)
    return None


def healing_is_the_other_case(first: Effect, second: Effect) -> Effects | None:
    """In "one model heals (if none is wounded, one is returned)", healing does not bring on the return."""
    if not (isinstance(first, ir.Heal) and isinstance(second, ir.If)):
        return None
    asked = (node.characteristic for node in ir.walk(second.condition) if isinstance(node, ir.Characteristic))
    returns = all(verb_of(effect) in ("return", "be_returned") for effect in second.effects)
    return (
        (second, ir.Otherwise(effects=(first,), span=first.span))
        if returns and "wounds_remaining" in asked
        else None
    )


def each_charge_is_resolved(first: Effect, second: Effect) -> Effects | None:
    """After "each unit can declare a charge", "that charge" is that of each one that does."""
    if isinstance(first, ir.Act) and verb_of(first) == "declare" and _THAT_CHARGE in ir.walk(second):
        units = first.subject
        if first.modality == "can" and isinstance(units, ir.Selector) and units.quantifier == "all":
            declared = ir.If(condition=ir.Done(), effects=(second,), span=second.span)
            steps = (first.but(subject=referent_of(units)), declared)
            return (ir.ForEach(things=units, effects=steps, span=span_over(first, second)),)
    match first:
        case ir.ForEach(effects=[ir.Act() as act, ir.If(condition=ir.Done()) as done]):
            if verb_of(act) == "declare" and _THAT_CHARGE in ir.walk(second):
                return (first.but(effects=(act, done.but(effects=(*done.effects, second)))),)
    return None


def _with_results(roll: Effect, results: Effects) -> Effect:
    match roll:
        case ir.RollDice(effects=[]):
            return roll.but(effects=results)
        case ir.Instead(usual=[usual], effects=[ir.RollDice(effects=[]) as other]):
            return roll.but(usual=(_with_results(usual, results),), effects=(_with_results(other, results),))
    return roll


def manner_follows_its_step(scope: Effect) -> Effects | None:
    """In "it takes a test (if it is a SWARM, subtract 1 when doing so)", the condition is on how it does."""
    match scope:
        case ir.If(effects=[ir.DoingSo() as how]) if scope.condition != ir.Done():
            return (how.but(effects=(scope.but(effects=how.effects),), span=scope.span),)
    return None

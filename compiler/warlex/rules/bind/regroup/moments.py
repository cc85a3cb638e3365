"""Gives a choice, a test or a permission the moment at which it can apply."""

from warlex.model import ir
from warlex.model.ir.base import span_over
from warlex.model.ir.descriptions import Thing
from warlex.model.ir.edits import introduced_in, referred_to_in
from warlex.model.ir.scopes import Effect, is_standing
from warlex.rules.bind.mentions import referent_of
from warlex.rules.bind.regroup.shared import Effects, is_during, verb_of

_THE_BATTLE = (ir.Trigger(timings=(ir.Timing(period="battle"),)),)
_THIS_PHASE = ir.Timing(period="phase", which="current")


def whole_battle_adds_nothing(scope: Effect) -> Effects | None:
    """ "During the battle" would have each time that it lists come only once."""
    if isinstance(scope, ir.When) and scope.triggers == _THE_BATTLE:
        return scope.effects if all(isinstance(effect, ir.When) for effect in scope.effects) else None
    return None


def choice_comes_before_the_attacks(scope: Effect) -> Effects | None:
    """In "select one to be active while resolving those attacks", only the option waits for them."""
    match scope:
        case ir.When(effects=[ir.Choose() as choice]) if is_during(scope, "attack", "resolve"):
            options = [option for option in choice.effects if isinstance(option, ir.Option)]
            waiting = (option.but(effects=(scope.but(effects=option.effects),)) for option in options)
            return (choice.but(effects=tuple(waiting)),)
    return None


def tally_of_the_phase(scope: Effect) -> Effects | None:
    """ "In the Fight phase, if two or more units were destroyed that phase" is met as the second one is.

    A tally that a later loss could undo, or whose losses are spoken of again, is known only at the end.
    """
    match scope:
        case ir.When(
            triggers=[
                ir.Trigger(events=[], timings=[ir.Timing(period="phase", moment=None) as phase]) as trigger
            ],
            effects=[ir.If() as test],
        ) if _loss_in(test) and not any(map(is_standing, test.effects)):
            if loss := _one_more_loss(test):
                reached = trigger.but(events=(loss,), condition=test.condition, span=span_over(trigger, test))
                return (scope.but(triggers=(reached,), effects=test.effects),)
            return (scope.but(triggers=(trigger.but(timings=(phase.but(moment="end"),)),)),)
    return None


def _one_more_loss(test: ir.If) -> ir.Event | None:
    """The event that adds to the tally, where the test asks only that there be enough."""
    if introduced_in(test.condition).keys() & {ref.label for ref in referred_to_in(test.effects)}:
        return None
    subject: Thing
    match test.condition:
        case ir.Holds(subject=ir.Selector() as lost, predicate=ir.Did(action=ir.Action(verb="be_destroyed"))):
            subject, action = _any_one(lost), ir.Action(verb="be_destroyed")
        case ir.Holds(
            subject=ir.Role() | ir.Ref() as subject,
            predicate=ir.Did(action=ir.Action(verb="destroy", object=ir.Selector() as lost)),
        ):
            action = ir.Action(verb="destroy", object=_any_one(lost))
        case _:
            return None
    enough = lost.quantifier in ("a", "some", "at_least", "more_than") and not introduced_in(lost.filters)
    return ir.Event(subject=subject, action=action, first_in="phase", span=test.span) if enough else None


def _any_one(things: ir.Selector) -> ir.Selector:
    return things.but(quantifier="a", count=None, label=None)


def losses_are_counted_after_the_attacks(first: Effect, second: Effect) -> Effects | None:
    """After a duration, "if any are destroyed by its attacks this phase" waits for those attacks."""
    loss = _loss_in(second) if isinstance(first, ir.Until) and isinstance(second, ir.If) else None
    if loss is None or not any(
        isinstance(node, ir.Selector) and node.noun == "attack" for node in ir.walk(loss)
    ):
        return None
    match list({ref for ref in referred_to_in(loss) if ref.noun in ("unit", "model")}):
        case [attacker]:
            done = ir.Event(moment="after", subject=attacker, action=ir.Action(verb="attack"))
            return first, ir.When(triggers=(ir.Trigger(events=(done,)),), effects=(second,), span=second.span)
    return None


def _loss_in(test: ir.If) -> ir.Did | None:
    match test.condition:
        case ir.Holds(predicate=ir.Did() as did) if did.during == _THIS_PHASE:
            return did if verb_of(did) in ("be_destroyed", "destroy") else None
    return None


def own_deed_does_not_end_it(scope: Effect) -> Effects | None:
    """ "In a turn in which you have not done it, you can do it" is tested once, before you do."""
    match scope:
        case ir.While(condition=ir.Holds(predicate=ir.Not(condition=ir.Did() as did))):
            acts = (node for node in ir.walk(scope.effects) if isinstance(node, ir.Act))
            if verb_of(did) == "perform" and any(verb_of(act) == "perform" for act in acts):
                return (scope.as_a(ir.If),)
    return None


def second_test_is_a_limit(scope: Effect) -> Effects | None:
    """ "It cannot cause a unit to take two tests in the same phase" holds in every phase."""
    match scope:
        case ir.When(
            triggers=[ir.Trigger(events=[], timings=[ir.Timing(which="current") as same])],
            effects=[
                ir.Act(
                    modality="cannot",
                    action=ir.Action(
                        verb="cause",
                        object=ir.Selector() as unit,
                        purpose=ir.Action(object=ir.Roll(count=int(count)) as roll) as take,
                    ) as cause,
                ) as ban
            ],
        ) if count > 1:
            each = unit.but(quantifier="all")
            action = cause.but(object=each, purpose=take.but(object=roll.but(count=None)))
            limit = ir.Limit(times=count - 1, period=same.period, span=scope.span)
            return (ir.LimitAct(subject=ban.subject, action=action, limit=limit, span=span_over(scope, ban)),)
    return None


def each_failure_is_a_trigger(scope: Effect) -> Effects | None:
    """ "For each unit that fails a test" happens as each does."""
    match scope:
        case ir.ForEach(things=ir.Selector() as things, every=1):
            for part in things.filters:
                if (
                    isinstance(part, ir.Does)
                    and isinstance(part.action, ir.Action)
                    and part.action.verb in ("fail", "pass")
                ):
                    one = things.but(
                        quantifier="a", filters=tuple(other for other in things.filters if other != part)
                    )
                    trigger = ir.Trigger(
                        events=(ir.Event(subject=one, action=part.action, span=things.span),)
                    )
                    return (ir.When(triggers=(trigger,), effects=scope.effects, span=scope.span),)
    return None


def attacks_follow_the_determining(scope: Effect) -> Effects | None:
    """Being eligible to fight says for itself when it counts, and the attacks come only after that."""
    match scope:
        case ir.When(effects=[ir.Act(modality="eligible"), attacks]) if is_during(scope, "determine"):
            return scope.effects if is_during(attacks, "attack", "resolve") else None
    return None


def charge_is_declared_first(scope: Effect) -> Effects | None:
    """After what lets a unit charge, or re-roll its charges, "that charge" is each one that it declares."""
    match scope:
        case ir.Until(effects=[*before, lead, ir.If() as test]) if _speaks_of_a_charge(test):
            inside: list[Effect]
            if isinstance(lead, ir.Reroll) and lead.roll.types == ("charge",) and test.condition == ir.Done():
                unit, outside, inside = lead.roll.subject, before, [lead, test]
            elif isinstance(lead, ir.Act) and lead.modality == "eligible" and verb_of(lead) == "declare":
                unit, outside, inside = lead.subject, [*before, lead], [test]
            else:
                return None
            charge = ir.Action(verb="declare", object=ir.Selector(noun="charge", quantifier="a"))
            trigger = ir.Trigger(events=(ir.Event(subject=unit and referent_of(unit), action=charge),))
            each_time = ir.When(triggers=(trigger,), effects=tuple(inside), span=span_over(*inside))
            return (scope.but(effects=(*outside, each_time)),)
    return None


def _speaks_of_a_charge(test: ir.If) -> bool:
    return any(
        isinstance(node, ir.Role) and node.role in ("that_charge", "that_move") for node in ir.walk(test)
    )


def later_deed_is_awaited(scope: Effect) -> Effects | None:
    """ "If it arrives in your next Movement phase" cannot be tested now, and so waits for that."""
    match scope:
        case ir.If(
            condition=ir.Holds(predicate=ir.Did(during=ir.Timing(which="next") as later) as did) as test
        ):
            event = ir.Event(subject=test.subject, action=did.action, span=scope.span)
            trigger = ir.Trigger(timings=(later,), events=(event,), span=scope.span)
            return (ir.When(triggers=(trigger,), effects=scope.effects, span=scope.span),)
    return None

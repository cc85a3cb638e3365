"""Has a condition tested at the moment at which it can be answered."""

from warlex.model import ir
from warlex.model.ir.edits import introduced_in, referred_to_in, replaced
from warlex.model.ir.scopes import Effect
from warlex.rules.bind.regroup.shared import Effects, verb_of

_THOSE_WOUNDS = ir.Role(role="those_mortal_wounds")
_THIS_PHASE = ir.Timing(period="phase", which="current")
_CHARGE_MOVE = ir.Selector(noun="move", quantifier="a", filters=(ir.State(state="charge"),))


def losses_are_counted_after_the_roll(scope: Effect) -> Effects | None:
    """ "If any models are destroyed by those mortal wounds" is asked once, and not for each dice."""
    match scope:
        case ir.RollDice(effects=[*results, ir.If() as test]) if _THOSE_WOUNDS in ir.walk(test.condition):
            roll = scope.but(effects=tuple(results))
            if results and introduced_in(roll).keys().isdisjoint(ref.label for ref in referred_to_in(test)):
                return roll, test
    return None


def possibility_is_asked_first(scope: Effect) -> Effects | None:
    """ "It must join a unit. If it cannot join one…" is not asked of a model that has just joined."""
    match scope:
        case ir.When(effects=[*steps, ir.If() as test]) if (unable := _unable(test)) and not referred_to_in(
            test
        ):
            for at, step in enumerate(steps):
                if isinstance(step, ir.Act) and (step.subject, step.modality, verb_of(step)) == unable:
                    return (scope.but(effects=(*steps[:at], _as_demanded(test, step), *steps[at:])),)
    return None


def _as_demanded(test: ir.If, step: ir.Act) -> ir.If:
    """The question is whether that demand can be met, so it is of the same sort of thing."""
    asked = next(part.action for part in ir.walk(test.condition) if isinstance(part, ir.Able))
    match asked, step.action:
        case ir.Action(object=ir.Selector() as some), ir.Action(object=ir.Selector() as demanded):
            plain = some.filters and not any(map(introduced_in, demanded.filters))
            if plain and all(part in demanded.filters for part in some.filters):
                alike = some.but(filters=demanded.filters)
                return test.but(condition=replaced(test.condition, some, alike))
    return test


def _unable(test: ir.If) -> tuple[ir.Node, str, str] | None:
    """The subject, modality and verb of the demand that the condition says cannot be met."""
    match test.condition:
        case (
            ir.Holds(subject=subject, predicate=ir.Not(condition=ir.Able(action=ir.Action(verb=verb))))
            | ir.Not(condition=ir.Holds(subject=subject, predicate=ir.Able(action=ir.Action(verb=verb))))
        ):
            return subject, "must", verb
    return None


def deed_comes_before_the_attacks(scope: Effect) -> Effects | None:
    """In "until X, if it invokes its pact, each time it attacks…", the invoking is over by then."""
    match scope:
        case ir.Until(
            effects=[ir.If(condition=ir.Holds(predicate=ir.Does() as does), effects=[ir.OnAttack()])]
        ) if isinstance(does.action, ir.Action) and does.action.verb == "perform":
            if _THIS_PHASE.but(moment="end") in ir.walk(scope.ends):
                return (replaced(scope, does, ir.Did(action=does.action, during=_THIS_PHASE)),)
    return None


def engaged_once_the_charge_ends(scope: Effect) -> Effects | None:
    """A step that needs Engagement Range "each time it makes a Charge move" comes as that move ends."""
    match scope:
        case ir.When(
            triggers=[ir.Trigger(events=[ir.Event(moment="when", action=ir.Action() as made) as event]) as at]
        ) if made == ir.Action(verb="make", object=_CHARGE_MOVE):
            steps = [e for e in scope.effects if isinstance(e, ir.Select | ir.RollDice)]
            if any(isinstance(n, ir.Within) and n.range == "engagement_range" for n in ir.walk(tuple(steps))):
                ended = event.but(action=made.but(verb="end"))
                return (scope.but(triggers=(at.but(events=(ended,)),)),)
    return None

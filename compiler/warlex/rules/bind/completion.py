"""Supplies what a clause leaves out because the clause before it, or an open scope, has said it."""

from warlex.lower import syntax
from warlex.lower.syntax import Clause
from warlex.model import ir
from warlex.rules.bind.frames import Frame


def completed(clause: Clause, previous: Clause | None, scopes: list[Frame]) -> Clause:
    clause = _result_of_the_triggering_roll(clause, scopes)
    return _during_that_use(_same_weapons(clause, previous), previous) if previous else clause


def _result_of_the_triggering_roll(clause: Clause, scopes: list[Frame]) -> Clause:
    """After "when it makes a save roll", "on a 6" asks about that roll."""
    match clause.openers:
        case [syntax.OnResult(each=False, any_dice=False) as result, *others] if _rolls_last(scopes[-1:]):
            if any(isinstance(frame.scope, ir.RollDice) for frame in scopes):
                return clause
            roll = syntax.Roll(types=(), unmodified=result.unmodified, span=result.span)
            test = syntax.If(condition=_shows(roll, result), span=result.span)
            return clause.but(openers=(test, *others))
    return clause


def _rolls_last(scopes: list[Frame]) -> bool:
    triggers = (t for frame in scopes if isinstance(frame.scope, ir.When) for t in frame.scope.triggers)
    actions = [event.action for trigger in triggers for event in trigger.events]
    return bool(actions) and all(isinstance(a, ir.Action) and isinstance(a.object, ir.Roll) for a in actions)


def _shows(roll: syntax.Roll, result: syntax.OnResult) -> syntax.Condition:
    if result.highest == result.lowest:
        return syntax.Compare(left=roll, comparison="equal_to", right=result.lowest, span=result.span)
    least = syntax.Compare(left=roll, comparison="at_least", right=result.lowest, span=result.span)
    if result.highest is None:
        return least
    most = least.but(comparison="at_most", right=result.highest)
    return syntax.AllOf(conditions=(least, most), span=result.span)


def _same_weapons(clause: Clause, previous: Clause) -> Clause:
    """ "Add 3 to the Strength characteristic instead" is about the weapons that the last change was."""
    match clause.effects, previous.effects:
        case [syntax.ModifyCharacteristic() as change], [syntax.ModifyCharacteristic() as usual] if (
            "instead" in clause.marks
            and change.subject == syntax.pointer_to("attack")
            and change.characteristic == usual.characteristic
            and syntax.noun_in(usual.subject) == "weapon"
        ):
            return clause.but(effects=(change.but(subject=usual.subject),))
    return clause


def _during_that_use(clause: Clause, previous: Clause) -> Clause:
    """After leave to target a unit with a Stratagem, "and while resolving it" is about that use alone."""
    targets = any(isinstance(n, syntax.Action) and n.verb == "target" for n in ir.walk(previous.effects))
    resolving = any(
        isinstance(node, syntax.Action)
        and node.verb == "resolve"
        and syntax.noun_in(node.object) == "stratagem"
        for node in ir.walk((*clause.openers, *clause.closers))
    )
    if not (clause.link == "and" and targets and resolving):
        return clause
    return clause.but(openers=(syntax.DoingSo(span=clause.span), *clause.openers))

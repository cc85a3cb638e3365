"""Supplies what a clause leaves out because the clause before it, or an open scope, has said it."""

from itertools import pairwise

from warlex.lower import syntax
from warlex.lower.syntax import Clause
from warlex.model import ir
from warlex.model.ir.base import span_over
from warlex.model.ir.edits import replaced
from warlex.model.ir.vocabulary import OF_WEAPONS
from warlex.rules.bind.frames import Frame
from warlex.rules.bind.mentions import ENEMY

_YOUR_UNIT = syntax.Anaphor(pointer="your", noun="unit")
_OUTCOMES = (ir.State(state="successful"), ir.State(state="failed"))


def completed(clause: Clause, previous: Clause | None, scopes: list[Frame]) -> Clause:
    clause = _charge_of_the_roll(_result_of_the_triggering_roll(clause, scopes), scopes)
    for complete_alone in (
        _condition_of_the_first_option,
        _tested_at_that_time,
        _no_unit_attacks_itself,
        _true_as_it_happens,
        _returned_to_each,
        _either_stratagem,
    ):
        clause = complete_alone(clause)
    if previous:
        for complete in (
            _same_subject,
            _limit_for_each_one,
            _class_said_again,
            _returned_alike,
            _other_targets,
            _attacks_allowed,
            _after_the_later_step,
            _during_that_use,
            _either_outcome,
        ):
            clause = complete(clause, previous)
    return clause


def _result_of_the_triggering_roll(clause: Clause, scopes: list[Frame]) -> Clause:
    """After "when it makes a save roll", "on a 6" asks about that roll."""
    match clause.openers:
        case [
            syntax.When(
                triggers=[syntax.Trigger(events=[syntax.Event(action=syntax.Action(object=syntax.Roll()))])]
            ) as when,
            syntax.OnResult(each=False, any_dice=False) as result,
        ] if not any(isinstance(frame.scope, ir.RollDice) for frame in scopes):
            roll = syntax.Roll(types=(), unmodified=result.unmodified, span=result.span)
            return clause.but(openers=(when, syntax.If(condition=_shows(roll, result), span=result.span)))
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


def _charge_of_the_roll(clause: Clause, scopes: list[Frame]) -> Clause:
    """In "add 2 to its Charge rolls if a target of that charge is…", that is each of its charges."""
    triggered = any(isinstance(frame.scope, ir.When) for frame in scopes) or clause.openers
    if triggered or syntax.pointer_to("charge") not in ir.walk(clause.closers):
        return clause
    match clause.effects:
        case [syntax.ModifyRoll(roll=roll) | syntax.Reroll(roll=roll) as effect] if roll.types == ("charge",):
            if isinstance(roll.subject, ir.Role | syntax.UnitOf):
                charge = syntax.Action(verb="declare", object=syntax.Phrase(noun="charge", quantifier="a"))
                trigger = syntax.Trigger(events=(syntax.Event(subject=roll.subject, action=charge),))
                each_time = syntax.When(triggers=(trigger,), span=clause.span)
                return clause.but(openers=(each_time,), effects=(effect.but(roll=roll.but(subject=None)),))
    return clause


def _other_targets(clause: Clause, previous: Clause) -> Clause:
    """After attacks that target a MONSTER unit, "any other unit" is one that is no MONSTER."""
    match previous.openers, clause.openers:
        case [syntax.OnAttack(against=syntax.Phrase(filters=[sort]))], [
            syntax.OnAttack(against=syntax.Phrase(filters=[ir.State(state="other")]) as other) as scope
        ] if all(isinstance(node, ir.Keyword | syntax.AnyOf) for node in ir.walk(sort)):
            rest = other.but(quantifier="a", filters=(syntax.Not(condition=sort, span=other.span),))
            return clause.but(openers=(scope.but(against=rest),))
    return clause


def _same_subject(clause: Clause, previous: Clause) -> Clause:
    """ "Add 3 to the Strength characteristic instead" is about whatever the last change was."""
    match clause.effects, previous.effects:
        case [syntax.ModifyCharacteristic() as change], [syntax.ModifyCharacteristic() as usual] if (
            "instead" in clause.marks
            and change.subject == syntax.pointer_to("attack")
            and change.characteristic == usual.characteristic
            and (syntax.noun_in(usual.subject) == "weapon" or usual.characteristic not in OF_WEAPONS)
        ):
            return clause.but(effects=(change.but(subject=usual.subject),))
    return clause


def _returned_alike(clause: Clause, previous: Clause) -> Clause:
    """ "Up to 3 models are returned instead" go where the others would have, and as they would."""
    match clause.effects, previous.effects:
        case [syntax.Act(action=syntax.Action(verb="return" | "be_returned", details=[]) as again) as act], [
            syntax.Act(action=syntax.Action() as usual)
        ] if "instead" in clause.marks and again.verb == usual.verb:
            return clause.but(effects=(act.but(action=again.but(details=usual.details)),))
    return clause


def _attacks_allowed(clause: Clause, previous: Clause) -> Clause:
    """After "it can be the target of ranged attacks", "each time such an attack is made" means those."""
    match previous.effects, clause.openers:
        case [
            syntax.Act(action=syntax.Action(verb="be_targeted", details=[syntax.Involving(thing=attacks)]))
        ], [
            syntax.When(triggers=[syntax.Trigger(events=[made])]) as opener,
            *others,
        ] if isinstance(attacks, syntax.Phrase) and attacks.noun == "attack" and clause.link != "stop":
            such = syntax.pointer_to("attack"), attacks.but(quantifier="a", plural=False, bare=False)
            if made.action == syntax.Action(verb="be_made") and made.subject in such:
                scope = syntax.OnAttack(against=syntax.Gap(), filters=attacks.filters, span=opener.span)
                return clause.but(openers=(scope, *others))
    return clause


def _after_the_later_step(clause: Clause, previous: Clause) -> Clause:
    """What can act later is not removed until it has, and whether a later step failed is known only then."""
    if (
        clause.link != "stop"
        or clause.closers
        or not any(isinstance(s, syntax.When) for s in previous.closers)
    ):
        return clause
    acts = any(isinstance(effect, syntax.Act) and effect.modality == "can" for effect in previous.effects)
    removes = any(isinstance(n, syntax.Action) and n.verb == "be_removed" for n in ir.walk(clause.effects))
    failed = clause.openers == (syntax.If(condition=syntax.Not(condition=ir.Done())),)
    return clause.but(link="then") if failed or (acts and removes and not clause.openers) else clause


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


def _either_outcome(clause: Clause, previous: Clause) -> Clause:
    """After "if passed…; if failed…", "in either case" still needs the test to have been taken."""
    match previous.openers:
        case [syntax.If(condition=syntax.Holds(subject=syntax.Roll(), predicate=outcome) as asked)]:
            if "either_case" in clause.marks and outcome in _OUTCOMES and not clause.openers:
                taken = syntax.AnyOf(conditions=tuple(asked.but(predicate=each) for each in _OUTCOMES))
                return clause.but(openers=(syntax.If(condition=taken, span=clause.span),))
    return clause


def _condition_of_the_first_option(clause: Clause) -> Clause:
    """In "if it is engaged, it can A or, if it is not, it can B", the first "if" covers A alone."""
    match clause.openers, clause.inner, clause.items:
        case [*outer, syntax.If(condition=syntax.Holds() as test) as first_if], [syntax.Choose()], [
            one,
            other,
        ]:
            opposite = syntax.Not(condition=test.predicate)
            if any(isinstance(node, syntax.Holds) and node.predicate == opposite for node in ir.walk(other)):
                (option,) = one.clauses
                own = option.but(inner=(*option.inner, first_if))
                return clause.but(openers=tuple(outer), items=(one.but(clauses=(own,)), other))
    return clause


def _limit_for_each_one(clause: Clause, previous: Clause) -> Clause:
    """In "a unit cannot do it while engaged, and can only do it once", each unit has that limit."""
    anyone = previous.subject
    limits = clause.effects and all(isinstance(effect, syntax.LimitAct) for effect in clause.effects)
    if limits and clause.subject is None and isinstance(anyone, syntax.Phrase) and anyone.quantifier == "a":
        return clause.but(subject=anyone.but(quantifier="all")) if clause.link != "stop" else clause
    return clause


def _tested_at_that_time(clause: Clause) -> Clause:
    """With no comma between them, "if it is engaged at the start of the phase" is tested at that time."""
    match clause.openers:
        case [
            syntax.If(span=(_, end)) as test,
            syntax.When(triggers=[syntax.Trigger(events=[]) as trigger], span=(start, _)) as when,
            *others,
        ] if start - end <= 1 and any(timing.moment for timing in trigger.timings):
            return clause.but(openers=(when, test, *others))
    return clause


def _returned_to_each(clause: Clause) -> Clause:
    """A number of models that is returned to several units is returned to each."""
    match clause.effects:
        case [
            syntax.Act(
                action=syntax.Action(
                    verb="return",
                    object=syntax.Phrase(count=count),
                    details=[syntax.Involving(thing=syntax.Anaphor(noun="unit", plural=True) as units), *_],
                )
            ) as act
        ] if count is not None:
            among = syntax.Relation(relation="among", object=units)
            each = syntax.ForEach(
                things=syntax.Phrase(noun="unit", quantifier="all", filters=(among,)), span=units.span
            )
            one = replaced(act, units, syntax.pointer_to("unit"))
            return clause.but(inner=(each, *clause.inner), effects=(one,))
    return clause


def _either_stratagem(clause: Clause) -> Clause:
    """In "you can target it with the A and B Stratagems, even if you used that Stratagem", it is either."""
    match clause.effects:
        case [
            syntax.Act(
                modality="can" | "must",
                action=syntax.Action(
                    verb="target",
                    details=[syntax.Involving(thing=syntax.Group(conjunction="and") as both), *_],
                ),
            ) as act
        ] if all(syntax.noun_in(member) == "stratagem" for member in both.members):
            return clause.but(effects=(replaced(act, both, both.but(conjunction="or")),))
    return clause


def _true_as_it_happens(clause: Clause) -> Clause:
    """In "when it destroys a unit while it is engaged", the "while" is asked once, of that moment."""
    for at, (when, test) in enumerate(pairwise(clause.openers)):
        match when, test:
            case (
                syntax.When(triggers=[syntax.Trigger(events=[_], condition=None) as trigger], span=(_, end)),
                syntax.While(condition=syntax.Holds(subject=subject), span=(start, _)),
            ) if not isinstance(subject, syntax.Phrase):
                if start - end <= 1 and trigger.events[0].first_in:
                    # Only the times at which it holds are counted.
                    span = span_over(when, test)
                    once = when.but(triggers=(trigger.but(condition=test.condition, span=span),), span=span)
                    return clause.but(openers=(*clause.openers[:at], once, *clause.openers[at + 2 :]))
                if start - end <= 1 or any(isinstance(scope, syntax.RollDice) for scope in clause.inner):
                    return clause.but(
                        openers=(*clause.openers[: at + 1], test.as_a(syntax.If), *clause.openers[at + 2 :])
                    )
    return clause


def _class_said_again(clause: Clause, previous: Clause) -> Clause:
    """In "BEASTS have X while they are A, and have Y while they are B", each "they" is any of them."""
    things = previous.subject
    if clause.subject or clause.link == "stop" or not (isinstance(things, syntax.Phrase) and things.bare):
        return clause
    asks = any(isinstance(part, syntax.Anaphor) and part.pointer == "it" for part in ir.walk(clause.closers))
    return clause.but(subject=things) if asks and previous.closers else clause


def _no_unit_attacks_itself(clause: Clause) -> Clause:
    """In "that unit’s attacks that target your unit", that unit is an enemy."""
    that_unit = syntax.pointer_to("unit")
    for words in (*clause.openers, clause.subject):
        if words and _aims_at_your_unit(words) and that_unit in ir.walk(words):
            clause = replaced(clause, words, replaced(words, that_unit, that_unit.but(filters=(ENEMY,))))
    return clause


def _aims_at_your_unit(words: syntax.Scope | syntax.Thing) -> bool:
    if isinstance(words, syntax.Phrase):
        return syntax.Relation(relation="targeting", object=_YOUR_UNIT) in words.filters
    return isinstance(words, syntax.OnAttack) and words.against == _YOUR_UNIT

"""Passes that keep a test, such as a Battle-shock test, together with its modifiers and its outcome."""

from warlex.model.ir import (
    Act,
    Action,
    AllOf,
    Does,
    DoingSo,
    Event,
    ForEach,
    Holds,
    If,
    InPlaceOf,
    Instead,
    May,
    ModifyCharacteristic,
    ModifyRoll,
    Node,
    Otherwise,
    Ref,
    Reroll,
    Role,
    Roll,
    RollCounts,
    RuleIR,
    Scope,
    Selector,
    Trigger,
    Until,
    When,
    walk,
)
from warlex.model.ir.edits import introduced_in
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import (
    Effects,
    change_after_each_step,
    labelled,
    map_bodies,
    refers_to,
    span_over,
)


@node_pass
def modifier_belongs_to_its_test(node: Scope | RuleIR) -> Node:
    """A modifier to a test that the rule calls for is part of taking it, and no step after it.

    Before: that unit must take a Battle-shock test; subtract 1 from the result
    After:  that unit must take a Battle-shock test; when doing so, subtract 1 from the result
    """
    return map_bodies(node, _with_modifiers_inside)


def _with_modifiers_inside(body: Effects) -> Effects:
    for at, effect in enumerate(body):
        if test := _test_of(effect):
            end = _end_of_test(body, at, test)
            steps = body[at + 1 : end]
            if (own := tuple(_asked_of_the_taker(step, effect, test) for step in steps)) != steps:
                return (*body[: at + 1], *own, *body[end:])
            if loose := [step for step in steps if _modifies(step, test)]:
                said = [step for step in steps if isinstance(step, DoingSo)]
                inside = (*(part for step in said for part in step.effects), *loose)
                outcomes = (step for step in steps if step not in loose and step not in said)
                doing_so = DoingSo(effects=inside, span=span_over(*said, *loose))
                return (*body[: at + 1], doing_so, *outcomes, *body[end:])
    return body


def _asked_of_the_taker(how: Effect, step: Effect, test: Roll) -> Effect:
    """In "when doing so, if a BEAST unit was hit, subtract 1 from its test", that is the unit that tests."""
    match step, how:
        case (
            Act(subject=Ref(noun=noun) as taker),
            DoingSo(
                effects=[
                    If(
                        condition=Holds(subject=Selector(quantifier="a", label=int()) as anyone) as asked,
                        effects=[ModifyRoll(roll=Roll(subject=Ref() as whose) as roll) as change],
                    ) as case
                ]
            ),
        ) if (anyone.noun, anyone.label, roll.types) == (noun, whose.label, test.types):
            if not refers_to(asked, anyone.label):
                said = AllOf(conditions=(*anyone.filters, asked.predicate), span=asked.span)
                asked = asked.but(subject=taker.but(span=anyone.span), predicate=said)
                change = change.but(roll=roll.but(subject=None))
                return how.but(effects=(case.but(condition=asked, effects=(change,)),))
    return how


@node_pass
def outcome_for_each_test(node: Scope | RuleIR) -> Node:
    """Where several units take a test, each has its own outcome.

    Before: all enemy units must take a test; if it is failed, those units suffer 1 mortal wound
    After:  for each enemy unit: it must take a test; if that is failed, it suffers 1 mortal wound
    """
    return map_bodies(node, _with_a_test_each)


def _with_a_test_each(body: Effects) -> Effects:
    for at, effect in enumerate(body):
        match effect:
            case Act(subject=Selector(quantifier="all") as takers) if test := _test_of(effect):
                end = _end_of_test(body, at, test)
                steps = body[at + 1 : end]
                if any(
                    _is_outcome(step, test) or refers_to(step, takers.label) for step in steps
                ) and not any(refers_to(later, takers.label) for later in body[end:]):
                    things, each = labelled(takers)
                    loop = ForEach(
                        things=things,
                        effects=(effect.but(subject=each), *steps),
                        span=span_over(effect, *steps),
                    )
                    return (*body[:at], loop, *body[end:])
    return body


def _test_of(effect: Effect) -> Roll | None:
    match effect:
        case Act(modality="must" | "can", action=Action(verb="make", object=Roll() as test)):
            return test
    return None


def _end_of_test(body: Effects, at: int, test: Roll) -> int:
    """The position of the first effect after the test that is no part of it."""
    end = at + 1
    while end < len(body):
        step = body[end]
        otherwise = isinstance(step, Otherwise) and _is_outcome(body[end - 1], test)
        if not (otherwise or isinstance(step, DoingSo) or _modifies(step, test) or _is_outcome(step, test)):
            break
        end += 1
    return end


def _is_that_test(roll: Node, test: Roll) -> bool:
    return isinstance(roll, Roll) and roll.subject is None and roll.types == test.types


def _modifies(effect: Effect, test: Roll) -> bool:
    if isinstance(effect, (ModifyRoll, Reroll)):
        return _is_that_test(effect.roll, test)
    if isinstance(effect, (If, Instead, Otherwise)) and not _is_outcome(effect, test):
        inside = (*effect.usual, *effect.effects) if isinstance(effect, Instead) else effect.effects
        return bool(inside) and all(_modifies(part, test) for part in inside)
    return False


def _is_outcome(effect: Effect, test: Roll) -> bool:
    return isinstance(effect, If) and any(
        isinstance(part, Holds) and _is_that_test(part.subject, test) for part in walk(effect.condition)
    )


@node_pass
def replaced_roll_keeps_its_subject(node: Scope | RuleIR) -> Node:
    """What happens instead of a roll that is not made is the outcome of that same roll.

    Before: do not roll for its Deadly Demise; instead, a Deadly Demise roll succeeds
    After:  do not roll for its Deadly Demise; instead, its Deadly Demise roll succeeds
    """
    return change_after_each_step(node, _of_the_same_roll)


def _of_the_same_roll(first: Effect, second: Effect) -> Effect:
    match first, second:
        case (
            Act(
                modality="cannot", action=Action(verb="make", object=Roll(subject=Role() | Ref()) as skipped)
            ),
            Instead(usual=[], effects=[RollCounts() as outcome]) as instead,
        ) if _is_that_test(outcome.roll, skipped):
            return instead.but(effects=(outcome.but(roll=outcome.roll.but(subject=skipped.subject)),))
    return second


@node_pass
def only_the_roll_is_replaced(node: Scope | RuleIR) -> Node:
    """After a roll is left out, "instead" is in place of that roll, and not of the action that needs it.

    Before: do not make an Advance roll; until the end of the phase, instead, add 6" to its Move
    After:  instead of making an Advance roll, until the end of the phase, add 6" to its Move
    """
    return map_bodies(node, _in_place_of_the_roll)


def _in_place_of_the_roll(body: Effects) -> Effects:
    for at in range(1, len(body)):
        match body[at - 1]:
            case Act(modality="cannot", action=Action(verb="make", object=Roll()) as roll) as ban:
                if not (effects := _in_its_place(body[at], roll)):
                    continue
                both = InPlaceOf(action=roll, effects=effects, span=span_over(ban, body[at], *effects))
                if not any(map(_can_be_declined, effects)):
                    return (*body[: at - 1], both, *body[at + 1 :])
                # To decline would bring the roll back, so the ban stays.
                if not (introduced_in(roll) or isinstance(body[at], InPlaceOf)):
                    return (*body[:at], both, *body[at + 1 :])
    return body


def _can_be_declined(effect: Effect) -> bool:
    return isinstance(effect, May) or (isinstance(effect, Act) and effect.modality == "can")


def _in_its_place(effect: Effect, roll: Action) -> Effects | None:
    match effect, roll.object:
        case InPlaceOf(), _ if effect.action == roll:
            return effect.effects
        case Until(effects=[ModifyCharacteristic(characteristic="move", operation="add")]), Roll(
            types=["advance"]
        ):
            # The roll would have been added to the Move, so this replaces it with no "instead".
            return (effect,)
    return _replacement(effect)


def _replacement(effect: Effect) -> Effects | None:
    """The effect without its "instead", if that names nothing to replace."""
    match effect:
        case Instead(usual=[], condition=None):
            return effect.effects
        case Instead(usual=[usual]) if plain := _replacement(usual):
            return (effect.but(usual=plain),)
        case Until(effects=[first, *rest]) if plain := _replacement(first):
            return (effect.but(effects=(*plain, *rest), span=span_over(effect, first)),)
        case When(triggers=[Trigger(events=[Event(moment="during")])], effects=[only]):
            if plain := _replacement(only):
                return (effect.but(effects=plain, span=span_over(effect, only)),)
    return None


@node_pass
def modifier_is_for_the_test_asked_about(node: If) -> If:
    """Where a condition asks whether a test is taken, "that test" is that one and no other of its type.

    Before: if an enemy unit takes a Battle-shock test, subtract 1 from Battle-shock tests
    After:  if an enemy unit takes a Battle-shock test, subtract 1 from the resulting Battle-shock test
    """
    match node.condition, node.effects:
        case (
            Holds(predicate=Does(action=Action(verb="make", object=Roll() as test))),
            [ModifyRoll() | Reroll() as change],
        ) if _is_that_test(change.roll, test):
            return node.but(effects=(change.but(roll=change.roll.but(resulting=True)),))
    return node

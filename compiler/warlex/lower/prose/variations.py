"""Lowers variations.lark."""

from typing import NamedTuple

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import Effects, Sign
from warlex.lower.prose.conditions import all_of, any_of, negated
from warlex.lower.prose.sentences import linked
from warlex.lower.syntax import (
    Act,
    Action,
    Amount,
    Clause,
    Condition,
    Distance,
    Effect,
    Heal,
    If,
    ModifyCharacteristic,
    ModifyRoll,
    Phrase,
    Roll,
    RollCounts,
    Scope,
    Sentence,
    State,
    While,
    walk,
)
from warlex.model.ir.vocabulary import RollOperation
from warlex.parser.words import Word


class OtherAmount(NamedTuple):
    """ ", or adding 2 instead"."""

    # None where only the number is said again.
    operation: RollOperation | None
    amount: Amount


def varied(
    sentence: Sentence, variation: Effects | Roll | Distance | OtherAmount, scope: Scope, *, words: list[Word]
) -> Sentence:
    """ ", or up to 6" instead if…" says the last effect again with one part changed."""
    require(
        isinstance(scope, If | While) and len(sentence[-1].effects) == 1, "there is no one effect to vary"
    )
    last = sentence[-1].effects[0]
    may = isinstance(last, Act) and last.modality == "can" and words[-1].text != ")"
    require(
        not may or _only_goes_further(last, variation) or any(word.text == "instead" for word in words),
        "ambiguous: that may be a choice or a replacement",
    )
    return linked(
        sentence, "or", Clause(effects=_varied(last, variation), closers=(scope,), marks=("instead",))
    )


def _varied(last: Effect, variation: Effects | Roll | Distance | OtherAmount) -> tuple[Effect, ...]:
    match variation, last:
        case Roll(), RollCounts() if last.roll.types == variation.types:
            return (amend(last, roll=variation),)
        case OtherAmount(), ModifyRoll() | ModifyCharacteristic() if variation.operation in (
            None,
            last.operation,
        ):
            return (amend(last, amount=variation.amount),)
        case [Heal(amount=amount, up_to=False)], Act(
            action=Action(object=Phrase(noun="wound") as wounds) as action
        ):
            return (amend(last, action=amend(action, object=amend(wounds, count=amount))),)
        case Distance(), Act(action=Action() as action) if any(
            isinstance(d, Distance) for d in action.details
        ):
            details = tuple(variation if isinstance(d, Distance) else d for d in action.details)
            return (amend(last, action=action.but(details=details)),)
        case [first, *others], _ if type(first) is type(last):
            return tuple(effect for effect in (first, *others) if isinstance(effect, Effect))
    raise MisfitError("the words after ‘or’ vary nothing in the effect before them")


def other_distance(move: Phrase | None, length: Amount) -> Distance:
    require(move is None or move.filters == (State(state="normal"),), "that is another type of move")
    return Distance(up_to=length)


def other_amount(operation: Sign | None, amount: Amount) -> OtherAmount:
    return OtherAmount(operation, amount)


def _only_goes_further(last: Effect, variation: object) -> bool:
    """Leave to move up to 9" includes leave to move up to 6", so a choice and a replacement are the same."""
    usual = [part.up_to for part in walk(last) if isinstance(part, Distance)]
    match usual, variation:
        case [int(shorter)], Distance(up_to=int(longer)):
            return shorter <= longer
    return False


def varied_condition(usual: Condition, case: Condition, other: Condition) -> Condition:
    """In "if A or, if B, if C", B says which of the other two is asked."""
    return any_of(all_of(negated(case), usual), all_of(case, other))

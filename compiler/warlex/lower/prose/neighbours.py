"""Lowers neighbours.lark."""

from warlex.lower.forest import MisfitError, require
from warlex.lower.prose._fit import is_counted
from warlex.lower.prose._shared import Effects
from warlex.lower.prose.nouns import modified
from warlex.lower.syntax import (
    Action,
    Amount,
    Characteristic,
    CharacteristicChoice,
    ChosenChange,
    ChosenEffect,
    Clause,
    Doing,
    Modifier,
    OtherTargets,
    Phrase,
)
from warlex.model.ir.vocabulary import Operation
from warlex.parser.words import Word


def characteristic_choice(options: tuple[Characteristic, ...], *, words: list[Word]) -> Effects:
    offers = len(options) > 1 and any(word.text == "or" for word in words)
    require(offers, "a characteristic is selected from several that ‘or’ joins")
    return (CharacteristicChoice(options=options),)


def chosen_change(operation: Operation, amount: Amount) -> Effects:
    return (ChosenChange(operation=operation, amount=amount),)


def chosen_effect() -> Clause:
    return Clause(effects=(ChosenEffect(),))


def other_targets(payment: Doing, targets: Phrase, including: Modifier | None) -> Clause:
    if not (isinstance(payment, Action) and payment.verb in ("spend", "discard") and not payment.purpose):
        raise MisfitError("other targets are offered only at a price")
    require(is_counted(targets), "a target must say how many are chosen")
    targets = modified(targets, including) if including else targets
    return Clause(effects=(OtherTargets(payment=payment, targets=targets),))

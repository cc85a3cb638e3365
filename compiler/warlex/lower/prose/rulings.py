"""Lowers rulings.lark."""

from typing import Literal

from warlex.lower.forest import amend, require
from warlex.lower.prose._shared import Bounds, Changed, Effects, Rolls, Sign
from warlex.lower.prose.orders import change, ignore_more, reroll, scale
from warlex.lower.syntax import (
    Act,
    Action,
    Amount,
    Anaphor,
    Characteristic,
    Condition,
    Holds,
    IgnoreModifiers,
    Keyword,
    NoBar,
    NotCumulative,
    Relation,
    Require,
    Role,
    Roll,
    RollCounts,
    State,
    Thing,
    is_pronoun,
    pointer_to,
)
from warlex.model.ir.vocabulary import CharacteristicName, Comparison, Operation, RollName, RollOutcome
from warlex.parser.words import Word


def roll_scores(roll: Roll, critical: Literal["hit", "wound"]) -> Effects:
    scores = roll.types == (critical,) and (roll.lowest or roll.successful)
    require(
        scores, "a Critical Hit needs the result of a Hit roll, and a Critical Wound that of a Wound roll"
    )
    return (RollCounts(roll=roll, outcome="critical"),)


def scored_on(critical: Literal["hit", "wound"], roll: Roll) -> Effects:
    return roll_scores(roll, critical)


def roll_required(roll: Roll) -> Effects:
    require(roll.types == ("hit",) and roll.lowest, "a hit is scored on the result of a Hit roll")
    return (RollCounts(roll=roll, outcome="success", only=True),)


def roll_counts(outcome: RollOutcome, roll: Roll) -> Effects:
    return (RollCounts(roll=roll, outcome=outcome),)


def always_succeeds(roll_type: RollName) -> Effects:
    return roll_counts("success", Roll(types=(roll_type,)))


def rather_than(effects: Effects, usual: int) -> Effects:
    require(isinstance(effects[0], RollCounts), "‘instead of’ gives a result, but the effect needs none")
    return (amend(effects[0], instead_of=usual),)


def is_changed(
    changed: tuple[Characteristic, ...], operation: Operation, amount: Amount, bounds: Bounds | None
) -> Effects:
    return change(operation, amount, changed, bounds)


def is_scaled(changed: Changed, operation: Operation, bounds: Bounds | None) -> Effects:
    return scale(operation, changed, bounds)


def rolls_have(rolls: Rolls, operation: Sign, amount: Amount) -> Effects:
    return change(operation, amount, rolls, None)


def may_be_rerolled(rolls: Rolls, *, words: list[Word]) -> Effects:
    return tuple(effect.but(optional=True) for effect in reroll(rolls, words=words))


def recounted(changed: tuple[Characteristic, ...]) -> Effects:
    strength = [part.characteristic for part in changed] == ["starting_strength"]
    require(strength, "only Starting Strength can be ‘increased accordingly’")
    if is_pronoun(changed[0].subject):
        # Only a unit has one.
        changed = (changed[0].but(subject=pointer_to("unit")),)
    return change("recount", None, changed, None)


def use_costs(operation: Sign, amount: Amount, bounds: Bounds | None = None) -> Effects:
    cost = Characteristic(characteristic="cp_cost", subject=Role(role="that_use"))
    return change(operation, amount, (cost,), bounds)


def costs_other(amount: int, degree: Comparison, bounds: Bounds | None) -> Effects:
    return use_costs("add" if degree == "greater_than" else "subtract", amount, bounds)


def not_rerolled(roll: Roll) -> Effects:
    reroll = Action(verb="reroll", object=roll)
    return (Act(subject=Role(role="both_players"), modality="cannot", action=reroll),)


def not_modified(changed: Changed) -> Effects:
    return ignore_more((IgnoreModifiers(),), changed)


def results_fail(roll: Roll) -> Effects:
    require(roll.lowest, "nothing says which results fail")
    return roll_counts("failure", roll)


def being_no_bar(cause: Condition, subject: Thing, condition: Condition) -> Effects:
    return (NoBar(cause=cause, subject=subject, condition=condition),)


def not_cumulative(others: Literal["any", "negative"] = "any", roll: Roll | None = None) -> Effects:
    rolls = roll.types if roll else ()
    require(
        roll is None or (rolls and roll == Roll(types=rolls)), "‘not cumulative’ needs a plain type of roll"
    )
    return (NotCumulative(negative_only=others == "negative", rolls=rolls),)


def increase_not_cumulative(name: CharacteristicName) -> Effects:
    return (NotCumulative(increases_to=name),)


def cost_not_cumulative() -> Effects:
    return (NotCumulative(increases_to="cp_cost"),)


def required(condition: Condition) -> Effects:
    return (Require(condition=condition),)


def room_required() -> Effects:
    transport = Anaphor(pointer="that", filters=(Keyword(keyword="TRANSPORT"),))
    unit = Anaphor(pointer="your", noun="unit")
    return required(Holds(subject=transport, predicate=Relation(relation="with_room_for", object=unit)))


def treated_as_rolled(roll: Roll, outcome: State) -> Effects:
    require(outcome.state in ("successful", "failed"), "a roll is only passed or failed")
    return roll_counts("success" if outcome.state == "successful" else "failure", roll)

"""Lowers terse.lark."""

from warlex.lower.forest import require
from warlex.lower.prose._shared import GAP, Bound, Effects, Results, Sign
from warlex.lower.prose.actions import becomes, targeted_by
from warlex.lower.prose.descriptions import with_characteristic
from warlex.lower.prose.names import ability
from warlex.lower.prose.orders import change
from warlex.lower.prose.outcomes import in_the_act
from warlex.lower.prose.rulings import being_no_bar, roll_counts
from warlex.lower.prose.traits import gain
from warlex.lower.syntax import (
    Ability,
    Act,
    Action,
    Amount,
    Characteristic,
    Compare,
    Condition,
    Doing,
    Involving,
    Phrase,
    Roll,
    State,
    Thing,
)
from warlex.model.ir.vocabulary import CharacteristicName
from warlex.model.values import CoreAbility, WeaponAbility
from warlex.parser.words import Word

_A_CHARGE = Phrase(noun="charge", quantifier="a")


def cannot_be_in_state(state: Condition) -> Effects:
    passing = State(state="battle_shocked"), State(state="engaged")
    require(state in passing, "that word is read as a verb after ‘cannot be’")
    return (Act(subject=GAP, modality="cannot", action=becomes(state)),)


def ability_bonus(operation: Sign, amount: Amount, value: WeaponAbility) -> Effects:
    raised = Characteristic(characteristic="value", subject=Ability(ability=value, owner=GAP))
    return change(operation, amount, (raised,), None)


def gain_in_place(granted: Thing, other: CoreAbility) -> Effects:
    return gain(granted, None, ability(other))


def succeeds_on(roll: Roll, results: Results) -> Effects:
    require(roll.lowest is None and results.highest is None, "a roll succeeds on one result or more")
    return roll_counts("success", roll.but(lowest=results.lowest, span=None))


def doing_no_bar(action: Doing, subject: Thing, condition: Condition, *, words: list[Word]) -> Effects:
    return being_no_bar(in_the_act(action, words=words), subject, condition)


def with_so_much(bound: Bound, name: CharacteristicName, *, words: list[Word]) -> Compare:
    require(
        words[-1].text in ("w", "t", "oc"),
        "a number before that word counts things, and is no characteristic",
    )
    return with_characteristic(name, bound)


def charges_at(target: Thing) -> Action:
    return Action(verb="target", object=target, details=(Involving(preposition="with", thing=_A_CHARGE),))


def is_charged_at() -> Action:
    return targeted_by(_A_CHARGE)

"""Lowers terse.lark."""

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import GAP, Bound, Effects, Results, Sign, is_relation
from warlex.lower.prose.actions import becomes, targeted_by
from warlex.lower.prose.conditions import any_of
from warlex.lower.prose.descriptions import engaged_with, relation, with_characteristic
from warlex.lower.prose.names import ability
from warlex.lower.prose.orders import change
from warlex.lower.prose.outcomes import in_the_act
from warlex.lower.prose.predicates import has_been_targeted
from warlex.lower.prose.rulings import being_no_bar, roll_counts
from warlex.lower.prose.traits import gain
from warlex.lower.syntax import (
    Ability,
    Act,
    Action,
    Amount,
    Anaphor,
    Characteristic,
    Clause,
    Compare,
    Condition,
    Doing,
    Involving,
    ModifyCharacteristic,
    OnAttack,
    Phrase,
    Role,
    Roll,
    State,
    Thing,
    Timing,
)
from warlex.model.ir.vocabulary import CharacteristicName, RollOutcome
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


def turns_out_on(roll: Roll, outcome: RollOutcome, unmodified: bool | None, results: Results) -> Effects:
    open_ended = results.highest is None if outcome == "success" else results.lowest == 1
    require(
        roll.lowest is None and open_ended, "a roll succeeds on its highest results, and fails on its lowest"
    )
    shown = roll.but(lowest=results.lowest, highest=results.highest, span=None)
    return roll_counts(outcome, shown.but(unmodified=roll.unmodified or bool(unmodified)))


def aimed_against(clause: Clause, target: Thing) -> Clause:
    """In "its attacks have +1 AP against VEHICLE units", the attacks are those that target them."""
    attacks = clause.subject
    if (
        _changes_one_defence(clause)
        and isinstance(target, Phrase)
        and target.noun == "attack"
        and target.bare
    ):
        return _against_attacks(clause, target)
    if not (isinstance(attacks, Phrase) and attacks.noun == "attack" and attacks.bare and clause.effects):
        raise MisfitError("only attacks have something ‘against’ a target")
    require(not any(is_relation(part, "targeting") for part in attacks.filters), "the target is given twice")
    require(not clause.closers, "ambiguous: ‘against’ may belong to the words just before it")
    aimed = relation("targeting", target).but(span=target.span)
    return amend(clause, subject=attacks.but(filters=(*attacks.filters, aimed)))


def _changes_one_defence(clause: Clause) -> bool:
    match clause:
        case Clause(
            effects=[ModifyCharacteristic(characteristic="save" | "toughness", subject=owner)],
            inner=[],
            closers=[],
        ):
            # After "has", the words belong to the bonus itself.
            return isinstance(owner, Anaphor | Role)
    return False


def _against_attacks(clause: Clause, attacks: Phrase) -> Clause:
    """ "Improve its Save by 1 against ranged attacks" holds for each such attack on it."""
    scope = OnAttack.over(attacks.filters)
    require(scope.against is None, "those attacks have a target other than the subject")
    (change,) = (effect for effect in clause.effects if isinstance(effect, ModifyCharacteristic))
    return amend(clause, inner=(scope.but(against=change.subject, span=attacks.span),))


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


def was_charge_target(negative: bool | None, during: Timing) -> Condition:
    return has_been_targeted(negative, _A_CHARGE, during)


def engaged_with_only(units: Phrase) -> Condition:
    require(units.quantifier == "exactly", "‘only’ must be followed by a number of units here")
    return engaged_with(units)


def or_below_half_strength(state: Condition) -> Condition:
    return any_of(state, State(state="below_half_strength"))

"""The syntax of effects and scopes."""

from typing import Literal, TypeAlias

from warlex.lower.syntax.armies import ArmyEffect, PlainArmyEffect
from warlex.lower.syntax.descriptions import (
    Amount,
    Characteristic,
    Condition,
    Doing,
    FromTable,
    Limit,
    Phrase,
    Relation,
    Roll,
    Syntax,
    Thing,
    Trigger,
)
from warlex.model import ir
from warlex.model.ir import armies
from warlex.model.ir import vocabulary as words
from warlex.model.values import Dice


class ModifyRoll(Syntax):
    roll: Roll
    operation: words.RollOperation
    amount: Amount | None
    maximum: int | None = None


class Reroll(Syntax):
    roll: Roll
    optional: bool = False


class SetRoll(Syntax):
    roll: Roll
    value: Amount
    unmodified: bool = False


class SetDice(Syntax):
    roll: Roll
    dice: Dice
    instead_of: Dice | None = None


class RollCounts(Syntax):
    roll: Roll
    outcome: words.RollOutcome
    only: bool = False
    instead_of: int | None = None


class ModifyCharacteristic(Syntax):
    subject: Thing
    characteristic: words.CharacteristicName
    operation: words.Operation
    amount: Amount | None = None
    minimum: int | None = None
    maximum: int | None = None
    most_added: int | None = None
    instead_of: int | None = None


class IgnoreModifiers(Syntax):
    rolls: tuple[Roll, ...] = ()
    characteristics: tuple[Characteristic, ...] = ()
    optional: bool = False
    cause: Condition | None = None
    selective: bool = False


class Grant(Syntax):
    subject: Thing
    granted: Thing
    operation: Literal["gain", "lose", "deny"] = "gain"
    against: Thing | None = None
    instead_of: Thing | None = None
    besides: Thing | None = None


class SetState(Syntax):
    subject: Thing
    state: Condition
    treated: bool = False
    instead_of: Thing | None = None
    besides: Thing | None = None


class MortalWounds(Syntax):
    subject: Thing
    amount: Amount
    maximum: int | None = None
    in_addition: bool = False
    per_unit: bool = False
    instead_of: int | Dice | None = None


class Heal(Syntax):
    subject: Thing
    amount: Amount | None
    up_to: bool = False
    additional: bool = False
    instead_of: int | Dice | None = None
    maximum: int | None = None


class Select(Syntax):
    selected: Thing
    by: Thing | None = None
    random: ir.AtRandom | None = None


class Act(Syntax):
    subject: Thing
    modality: words.Modality
    action: Doing


class LimitAct(Syntax):
    subject: Thing
    action: Doing
    limit: Limit
    lifted: bool = False


class Require(Syntax):
    condition: Condition


class NoBar(Syntax):
    cause: Thing | Condition
    subject: Thing
    condition: Condition


class LimitAtOnce(Syntax):
    subject: Thing
    rules: Thing
    most: int
    newest_replaces: bool = False


class Cumulative(Syntax):
    other: Thing


class Precedes(Syntax):
    first: Doing
    then: Doing


class PointsLimit(Syntax):
    units: Thing
    points: int | armies.ByBattleSize | ir.Hole


class ChangeTally(Syntax):
    tally: ir.Tally
    operation: Literal["set", "add"]
    amount: Amount


class AddPoints(Syntax):
    subject: Thing


class Unique(Syntax):
    things: Thing


class ActiveFor(Syntax):
    subject: Thing


# The next four lean on another sentence of their rule. Joining the sentences replaces each, or refuses it.


class Applies(Syntax):
    """ "That Hymn is active and its effects apply to" the beneficiary."""

    series: str | None = None
    beneficiary: Thing | None = None


class ListedAbilities(Syntax):
    """Options that are abilities, listed under the sentence that grants the chosen one."""

    abilities: tuple[Thing, ...]


class LimitBelow(Syntax):
    """Stands after "select a number of" until a later sentence says how many."""

    noun: words.Noun | None


class LimitAbove(Syntax):
    """The limit that a `LimitBelow` waits for."""

    noun: words.Noun
    limit: armies.SelectionLimit


class RowsBelow(Syntax):
    """Stands for the effects in a later table: the results of a roll, or what the beneficiary gains."""

    keyed: FromTable | None = None
    beneficiary: Thing | None = None
    cumulative: bool = False


class ByPhase(Syntax):
    """Stands for the abilities that later lists give, each in its own phases."""


class HowChosen(Syntax):
    """What a later sentence says of a choice: how many are chosen or rolled for, or what a repeat does."""

    choice: "Choose | None" = None
    series: str | None = None
    rerolls: bool = False


class EveryOption(Syntax):
    """Stands for the effects of all the options of the choice before it."""


class PartsBelow(Syntax):
    """ "You can use the following rules"."""


class Leaning(Syntax):
    """Half of what two neighbouring sentences say together. Joining them replaces it, or refuses it."""


class CharacteristicChoice(Leaning):
    """ "Select either the Strength or Damage characteristic of its weapons"."""

    options: tuple[Characteristic, ...]


class ChosenChange(Leaning):
    """ "Add 1 to the selected characteristic"."""

    operation: words.Operation
    amount: Amount


class ChosenEffect(Leaning):
    """ "Your unit has the benefit of that effect"."""


class OtherTargets(Leaning):
    """ "Alternatively, you can spend 1CP and target two units instead"."""

    payment: Doing
    targets: Phrase


Effect: TypeAlias = (
    ArmyEffect | PlainArmyEffect |
    ModifyRoll | Reroll | SetRoll | RollCounts | ModifyCharacteristic | IgnoreModifiers | Grant | SetState
    | MortalWounds | Heal | Select | Act | LimitAct | Require | NoBar | PointsLimit | ActiveFor
    | SetDice | Applies | ListedAbilities | LimitBelow | LimitAbove | RowsBelow | HowChosen | PartsBelow
    | LimitAtOnce | Cumulative | Precedes | ir.NoEffect | ir.AddDice
    | EveryOption | ByPhase | Leaning | ChangeTally | AddPoints | Unique
    | ir.NotCumulative | ir.ShiftRound | armies.ExclusiveTag | armies.OneChapter | armies.SelectionLimit
)  # fmt: skip


class Scope(Syntax):
    """Words that govern effects. Binding settles which effects those are."""


class When(Scope):
    triggers: tuple[Trigger, ...]
    first_only: bool = False


class OnAttack(Scope):
    by: Thing | None = None
    against: Thing | None = None
    filters: tuple[Condition, ...] = ()
    allocated: bool = False
    # "When its attacks target…", under which "those attacks" are each one of them.
    plural: bool = False

    @staticmethod
    def over(filters: tuple[Condition, ...]) -> "OnAttack":
        """The scope over the attacks that pass the filters."""
        scope = OnAttack()
        for part in filters:
            if isinstance(part, Relation) and part.relation == "belonging_to" and scope.by is None:
                scope = scope.but(by=part.object)
            elif isinstance(part, Relation) and part.relation == "targeting" and scope.against is None:
                scope = scope.but(against=part.object)
            else:
                scope = scope.but(filters=(*scope.filters, part))
        return scope


class If(Scope):
    condition: Condition


class IfDone(Scope):
    """ "If you do", "if it does" or "if it is"."""

    who: Literal["you", "it", "is", "plain"]


class While(Scope):
    condition: Condition


class Despite(Scope):
    condition: Condition


class ForPurposes(Scope):
    purposes: Thing | Doing


class InPlaceOf(Scope):
    action: Doing


class ByDefault(Scope):
    pass


class AsAResult(Scope):
    pass


class Otherwise(Scope):
    pass


class DoingSo(Scope):
    pass


class Usually(Scope):
    """The effects that the next "instead" replaces."""


class Until(Scope):
    ends: tuple[Trigger, ...]


class May(Scope):
    by: Thing | None = None


class Limited(Scope):
    limit: Limit


class ForEach(Scope):
    things: Thing
    every: int = 1


class RollDice(Scope):
    dice: Dice
    number: Amount = 1
    per: Thing | None = None
    every: int = 1
    maximum: int | None = None
    psychic: bool = False


class OnResult(Scope):
    lowest: int
    highest: int | None = None
    each: bool = False
    unmodified: bool = False
    any_dice: bool = False


class Choose(Scope):
    count: int = 1
    quantifier: words.Extent = "exactly"
    each: Limit | None = None
    each_unless: Condition | None = None
    dice: Dice | None = None
    reroll_if: Condition | None = None
    name: str | None = None


class Option(Scope):
    name: str | None = None
    extra_cp: int = 0
    lowest: int | None = None
    highest: int | None = None
    tags: tuple[str, ...] = ()
    value: int | None = None
    value_name: str | None = None
    needs: tuple[ir.DicePattern, ...] = ()
    when: tuple[Trigger, ...] = ()


class DefineOptions(Scope):
    name: str | None = None
    extends: bool = False


class Part(Scope):
    name: str
    optional: bool = False


class GrantRule(Scope):
    subject: Thing
    name: str | None = None
    tags: tuple[str, ...] = ()
    # Nothing calls it an ability: "BEAST units have: This unit…".
    implied: bool = False


class Offer(Scope):
    """A choice among the options in the paragraphs that follow. `series` is what the rule calls them."""

    choice: Choose
    series: str | None = None
    beneficiary: Thing | None = None


class WhileChosen(Scope):
    """ "While this Hymn is active", in one of the options."""

    series: str


def subject_of(effect: Effect) -> Thing | None:
    """Whom the effect is said of, if it is said of anyone."""
    said_of_someone = (
        ModifyCharacteristic, Grant, SetState, MortalWounds, Heal, Act, LimitAct, NoBar, ActiveFor,
    )  # fmt: skip
    return effect.subject if isinstance(effect, said_of_someone) else None

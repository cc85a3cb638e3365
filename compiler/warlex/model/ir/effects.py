"""The nodes that change the game."""

from typing import Literal, TypeAlias

from warlex.model.ir.base import Node
from warlex.model.ir.descriptions import Amount, Characteristic, Condition, Doing, Limit, Roll, Thing
from warlex.model.ir.simple_descriptions import Tally
from warlex.model.ir.vocabulary import (
    CharacteristicName,
    Modality,
    Operation,
    RollName,
    RollOperation,
    RollOutcome,
)
from warlex.model.values import Dice


class ModifyRoll(Node):
    """Adds to a roll or subtracts from it."""

    roll: Roll
    operation: RollOperation
    amount: Amount | None
    # The most that all the repeats of this modifier can come to, for any one subject.
    maximum: int | None = None


class Reroll(Node):
    """Re-rolls a roll: by choice when `optional`, else always."""

    roll: Roll
    optional: bool = False


class AddDice(Node):
    """The enclosing `roll_dice` rolls this many more dice in all, before any of its results is read."""

    dice: Dice
    number: int


class SetRoll(Node):
    """Changes a roll's result to this value, or takes it as that without rolling."""

    roll: Roll
    value: Amount
    unmodified: bool = False


class SetDice(Node):
    """The roll is made with these dice."""

    roll: Roll
    dice: Dice
    # The dice that the core rules would use.
    instead_of: Dice | None = None


class RollCounts(Node):
    """The rolls described count as this outcome; with `only`, no others do, whatever the skill.

    Where it is said of resolving another rule, it takes the place of that rule's own `roll_counts`.
    """

    roll: Roll
    outcome: RollOutcome
    only: bool = False
    # The result that this usually takes.
    instead_of: int | None = None


class ModifyCharacteristic(Node):
    """Changes a characteristic. Where higher is better, improving is spelt `add` and worsening `subtract`."""

    subject: Thing
    characteristic: CharacteristicName
    operation: Operation
    amount: Amount | None = None
    # This change takes the characteristic no further than these. A value already past one stays as it is.
    minimum: int | None = None
    maximum: int | None = None
    # The most that all the repeats of this modifier can come to, for any one subject.
    most_added: int | None = None
    # The value that the core rules would set it to, which they now do not.
    instead_of: int | None = None


class IgnoreModifiers(Node):
    """Modifiers to these rolls and characteristics are ignored, by choice when `optional`."""

    rolls: tuple[Roll, ...] = ()
    characteristics: tuple[Characteristic, ...] = ()
    optional: bool = False
    # Only the penalty that comes of this being true of whoever makes the roll is ignored.
    cause: Condition | None = None
    # Each modifier can be kept or ignored by itself.
    selective: bool = False

    def unordered(self) -> tuple[str, ...]:
        return ("rolls", "characteristics")


class Grant(Node):
    """The subject has an ability, keyword or benefit, loses it, or cannot have it.

    Of a `gain` and a `lose` of one thing, the later undoes the earlier. A keyword that is given to the units
    of a datasheet goes to all of that datasheet's models, and to no attached Leader.
    """

    subject: Thing
    granted: Thing
    operation: Literal["gain", "lose", "deny"] = "gain"
    # The attacks or wounds against which it works.
    against: Thing | None = None
    # An ability of the subject's that this one takes the place of. Without that one, it gains nothing.
    instead_of: Thing | None = None
    # One of the same sort that it keeps, though normally it could have only one.
    besides: Thing | None = None


class SetState(Node):
    """The condition becomes true of the subject or, with `treated`, only counts as true.

    It stays so until the enclosing `until` or `while` ends or, with neither, until some rule ends it. With
    neither, one that is set `besides` another thing's also ends when that does. Directly under a `when` that
    is a whole battle round, it ends with that round. Under no trigger, and in no stratagem, it is true of
    whatever fits the subject at each moment, and only while that fits.

    A `did` is not a state: the deed counts as done now, and so only in this phase or turn, though an option
    that counts as performed has its usual effects. But what counts as having been destroyed does so for the
    rest of the battle.

    Under `for_purposes`, a deed that is `treated` as another sets off those rules' triggers and `on_attack`s
    as that other would, once for each of the subject's things. What they put off until after the attacks
    happens as soon as the real deed is over.
    """

    subject: Thing
    state: Condition
    treated: bool = False
    # Things of the same sort that the subject takes the place of, or stands beside.
    instead_of: Thing | None = None
    besides: Thing | None = None


class MortalWounds(Node):
    """The subject suffers mortal wounds. `maximum` caps the total from this step."""

    subject: Thing
    amount: Amount
    maximum: int | None = None
    in_addition: bool = False
    # The maximum holds for each unit, whichever result of the enclosing roll wounds it.
    per_unit: bool = False
    # It is no further harm: `amount` replaces this one, which another rule inflicts at this point.
    instead_of: int | Dice | None = None


class Heal(Node):
    """The subject regains lost wounds; all of them when there is no amount.

    A whole unit is healed as its edition's core rules say, which can include returning destroyed models.
    """

    subject: Thing
    amount: Amount | None
    # The amount is a cap, and no choice: it regains that many, or all that it has lost.
    up_to: bool = False
    # It adds to what the trigger heals.
    additional: bool = False
    # It is no further healing: `amount` replaces this one, which another rule heals at this point.
    instead_of: int | Dice | None = None
    # The most that all the results of the enclosing roll can heal.
    maximum: int | None = None


class AtRandom(Node):
    """Chance makes the selection. With `dice`, each of them gives the option listed under its result.

    No limit on selecting bars a result: one that comes up again is wasted.
    """

    dice: Dice | None = None
    # Only the options listed under these results can come up.
    lowest: int | None = None
    highest: int | None = None


class Select(Node):
    """You, or the player named, select something that later effects refer to.

    Under a trigger `during` another rule's selection, or with a selector's `instead_of`, it is a way to make
    that selection, even one that the other rule bars. It is a further one, from what that rule offers, only
    if what it picks is `additional`. It cannot pick what its later steps would take past a `limit_act`. Of
    `all` attacks, it picks their sort. If there is nothing to pick, no dice is rolled whose results speak of
    what was picked.
    """

    selected: Thing
    by: Thing | None = None
    random: AtRandom | None = None


class Act(Node):
    """The subject must, can or cannot do something.

    `must` and `can` are a step that happens now, by force or by choice. That sets aside the action's usual
    time, but not a range that it needs. But where the subject would do that anyway, or would but for what an
    `even_if`, an `as_if` or another of its details sets aside, they say how it does so, each time, for as
    long as a standing effect would last there. An `as_if` that only names a time leaves it a step, as does a
    `next` time or a test of `done` for a `must`. It always says how for a unit's or model's leave to
    `target`, or for the deed that set off the trigger, and never for a plain `must` to make a test, which is
    a further one unless the core rules merge them. Of several subjects, each `can` or declines by itself.
    `eligible` and `ineligible` only change whether it may be picked to do it at the usual time, in the way
    that any `as_if` gives. `only` forbids doing it in any other way, and so at all where its proviso fails.
    But another rule's `can` for a `named` thing is an exception to it. `need_not` lifts a demand of the core
    rules or, for `other` rolls and for what you `spend`, of any rule. A cost that is lifted counts as paid.
    After a step that makes a test, `need_not` puts that test before the `other` ones that are due.

    To be `eligible` `even_if` it has already done so is leave for the next time only, whether or not that
    needs it. Where its details, its trigger or a stratagem's `targets` tell of something that would bar the
    action, `eligible` lifts that bar, whichever rule sets it, and no other. `ineligible` does not bar what
    the same rule says `must` be done. `cannot` beats another rule's `must`, which then lapses. With a
    `purpose`, `only` and `cannot` say nothing of doing it for other purposes: a stratagem that cannot be used
    to return some units can still be used, and leaves them out.
    """

    subject: Thing
    modality: Modality
    action: Doing


class LimitAct(Node):
    """The subject cannot do this more often than the limit, which all copies of the rule share.

    Where the subject or the object is `all` of some things, each of them has a limit of its own, as has each
    copy's `this_unit`, `this_model` or `this_weapon`. Beside a step that does the action, it is checked
    before that step, and the count is kept from one occasion to the next. Of `additional` things, it counts
    only those that this rule allows.

    With `cause`, the object's doings are counted whatever causes them. The subject causes none past the
    limit. If the core rules call for one in the same period, the two are one, at that time, with the
    modifiers of both.
    """

    subject: Thing
    action: Doing
    limit: Limit
    # It can after all: another rule's limit of this size does not apply.
    lifted: bool = False


class Require(Node):
    """The step before this, or before an `if` that this opens, needs the condition to hold.

    In `targeting` or `restrictions`, it is the choice of targets that needs it.
    """

    condition: Condition


class ShiftRound(Node):
    """The battle round number counts as this much higher."""

    amount: int
    # In place of that, it counts as this number, whatever it is.
    counts_as: int | None = None


class ChangeTally(Node):
    """Sets a tally, or adds to it."""

    tally: Tally
    operation: Literal["set", "add"]
    amount: Amount


class NoBar(Node):
    """The cause does not stop the subject from meeting the condition, at any time at which it would have."""

    cause: Thing | Condition
    subject: Thing
    condition: Condition


class NotCumulative(Node):
    """The effect before this one does not add to others: any of its kind, or only the negative ones."""

    negative_only: bool = False
    # The others are the modifiers to these rolls, or those that improve this characteristic or raise a cost.
    rolls: tuple[RollName, ...] = ()
    increases_to: CharacteristicName | None = None


Leaf: TypeAlias = (
    ModifyRoll | Reroll | SetRoll | RollCounts | ModifyCharacteristic | IgnoreModifiers | Grant | SetState
    | MortalWounds | Heal | Select | Act | LimitAct | NoBar | NotCumulative | Require | ShiftRound | AddDice
    | SetDice
    | ChangeTally
)  # fmt: skip

"""The descriptions that hold no thing, amount, condition or action of their own."""

from typing import Literal

from warlex.model.ir.base import Node
from warlex.model.ir.vocabulary import (
    BattleSizeName,
    MannerName,
    Noun,
    Period,
    Phase,
    RoleName,
    StateName,
    StepName,
)

# Things


class Ref(Node):
    """Whatever the selector or group with this label stands for. If nothing was picked, a step about it does
    not happen.

    A ref in a trigger or condition can come before its selector. That scope is then tested for each thing
    that fits the selector, by itself, and its effects apply only to those that pass.

    For a thing in a condition, it is those that made the condition true. But `a` thing anywhere in a
    stratagem's `when` or `targets`, or in the filters of one thing that a `select` picks, is just one: if
    several fit, you pick it then.

    Of several alternatives with one label, it is the one that came about. If the optional step that picks it
    was declined, it is nothing: a `group` is without it, and what is said of it does not happen. In one
    alternative of a trigger or an `any_of`, a ref to a selector in another is anything that fits that
    selector.
    """

    label: int
    noun: Noun | None = None


class Role(Node):
    """Whoever or whatever the rule's place in the game fixes. An enhancement's bearer is `this_model`."""

    role: RoleName


class Benefit(Node):
    """An invulnerable save with its value, the benefit of cover, or the bonus for charging.

    Inside an `on_attack`, cover is had or given against that attack.
    """

    benefit: Literal["invulnerable_save", "cover", "charge_bonus"]
    value: int | None = None


# Amounts


class Spent(Node):
    """How much of a resource was spent in this use of the rule. Other spending does not count."""

    resource: str


class BattleRound(Node):
    """The number of the current battle round."""


class Tally(Node):
    """A count that your army keeps under this name or, with `goal`, the number that it is meant to reach."""

    name: str
    goal: bool = False


# Conditions


class Keyword(Node):
    """It has this keyword, among its own or its faction keywords.

    The name of a datasheet counts as one, and all its models have it, unless one sort of them has exactly
    that name. So does the name of a model, which only that sort of model has. A keyword matches in either
    number, but for where those two differ in nothing else: BOG HOUNDS is then every model of the unit, and
    BOG HOUND leaves out its champion.
    """

    keyword: str


class State(Node):
    """It is in this state, or of this sort."""

    state: StateName


class Called(Node):
    """It has this name, or is in the state that a rule gives this name.

    An ability or enhancement is one of the set of this name, or has it as a tag. A terrain section is the
    part of the physical model that the players know by this name, such as its roof: like a distance, that is
    a fact of the table. Without `weapon`, a weapon has this word somewhere in its name.
    """

    name: str
    # The name is that of a weapon in some datasheet.
    weapon: bool = False


class BattleSize(Node):
    """The battle is of this size."""

    size: BattleSizeName


class DetachmentFrom(Node):
    """Your army uses a detachment that is printed in the Codex of this faction, or in its Faction Pack."""

    codex: str


class Done(Node):
    """The nearest step before this one that can be declined, or can prove impossible, was carried out.

    Where that step stands, as a re-roll, an `eligible` or other leave to do something later does, what
    depends on it follows each time that it is used. Leave about a move, or about `some` attacks, is used at
    most once in that move or activation. It is used whenever its action is done as described, needed or not.
    """


# Actions and times


class Manner(Node):
    """How the action is done."""

    manner: MannerName


class Timing(Node):
    """A step, phase, turn, battle round or battle, or its start or end. A phase of None is any phase.

    `before` a step is any time in its phase until that step starts.
    """

    period: Period
    moment: Literal["start", "end", "before"] | None = None
    turn: Literal["your", "opponent", "either"] = "either"
    phase: Phase | None = None
    step: StepName | None = None
    # A named phase that is "current" is that of the current turn.
    which: Literal["current", "next", "previous"] | None = None
    # "The first battle round" is 1; with `onwards`, later ones count too.
    ordinal: int | None = None
    onwards: bool = False


class During(Node):
    """It is this time."""

    timing: Timing

"""The syntax of the limits on an army that hold words which can point back."""

from typing import Literal, TypeAlias

from warlex.lower.syntax.descriptions import Amount, Syntax, Thing
from warlex.model.ir import armies
from warlex.model.ir.vocabulary import CharacteristicName


class UnitLimit(Syntax):
    units: Thing
    most: Amount | armies.ByBattleSize


class RaiseLimit(Syntax):
    units: Thing
    amount: int


class Exempt(Syntax):
    subject: Thing
    limit_on: Thing
    measure: Literal["number", "points"] = "number"


class LostIfEmpty(Syntax):
    transports: Thing


class UseMajority(Syntax):
    unit: Thing
    characteristic: CharacteristicName
    ties: Literal["highest", "lowest"] | None = None


class BreakTies(Syntax):
    """Says which value the `UseMajority` of the sentence before it takes in a tie."""

    characteristic: CharacteristicName
    ties: Literal["highest", "lowest"]


ArmyEffect: TypeAlias = UnitLimit | RaiseLimit | Exempt | LostIfEmpty | UseMajority | BreakTies
# These have nothing to bind.
PlainArmyEffect: TypeAlias = (
    armies.ChapterKeyword
    | armies.SingleChapter
    | armies.FactionBan
    | armies.DetachmentBan
    | armies.SkipStep
    | armies.RangeLimit
)

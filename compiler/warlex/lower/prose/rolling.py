"""Lowers rolling.lark."""

from warlex.lower.forest import MisfitError, require
from warlex.lower.prose._shared import Effects, Results
from warlex.lower.prose.rolls import roll_for
from warlex.lower.syntax import Ability, Act, Action, AddDice, Amount, Compare, Roll, RollDice, Thing
from warlex.model.ir.vocabulary import Comparison
from warlex.model.values import Dice


def _demise_roll(ability: Thing) -> Roll:
    if not (isinstance(ability, Ability) and ability.ability.name == "deadly demise"):
        raise MisfitError("only Deadly Demise has a roll of its own")
    return Roll(types=("deadly_demise",), subject=ability.owner)


def rolls_for_demise(rolled: RollDice | None, ability: Thing) -> Action:
    require(rolled is None or rolled.number == 1, "one dice is rolled for Deadly Demise")
    return Action(verb="make", object=_demise_roll(ability).but(dice=rolled and rolled.dice))


def rolled_for_demise(results: Results, ability: Thing) -> Compare:
    require(results.highest in (None, results.lowest), "one result, or the least, must be given")
    comparison: Comparison = "equal_to" if results.highest else "at_least"
    return Compare(left=_demise_roll(ability), comparison=comparison, right=results.lowest)


def attacks_roll_of(maker: Thing) -> Roll:
    return Roll(types=("attacks",), subject=maker)


def not_rolled(roll: Roll, subject: Thing | None = None) -> Effects:
    whose = roll_for(roll, subject) if subject else roll
    return (Act(subject=whose, modality="cannot", action=Action(verb="be_made")),)


def more_dice(number: int, dice: Dice) -> Effects:
    return (AddDice(dice=dice, number=number),)


def six_sided_dice(number: Amount) -> RollDice:
    return RollDice(dice=Dice(sides=6), number=number)

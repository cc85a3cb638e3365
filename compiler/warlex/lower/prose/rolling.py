"""Lowers rolling.lark."""

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import Effects, Results
from warlex.lower.prose.rolls import roll_for
from warlex.lower.syntax import (
    Ability,
    Act,
    Action,
    AddDice,
    Anaphor,
    Compare,
    Phrase,
    Roll,
    RollDice,
    Thing,
    noun_in,
)
from warlex.model.ir.vocabulary import Comparison
from warlex.model.values import Dice


def demise_roll(ability: Thing) -> Roll:
    if not (isinstance(ability, Ability) and ability.ability.name == "deadly demise"):
        raise MisfitError("only Deadly Demise has a roll of its own")
    return Roll(types=("deadly_demise",), subject=ability.owner)


def rolls_to_decide(*parts: RollDice | Roll | None) -> Action:
    """The parts are the dice, if the words say which, and the roll that they are for."""
    (roll,) = (part for part in parts if isinstance(part, Roll))
    rolled = next((part for part in parts if isinstance(part, RollDice)), None)
    require(roll.types, "nothing says which roll that is")
    require(rolled is None or rolled.number == 1, "one dice is rolled to decide that")
    return Action(verb="make", object=amend(roll, dice=rolled and rolled.dice))


def dice_that_decide(*parts: Dice | Roll) -> Roll:
    (roll,) = (part for part in parts if isinstance(part, Roll))
    return amend(roll, dice=next((part for part in parts if isinstance(part, Dice)), None))


def distance_roll_of(mover: Thing) -> Roll:
    return Roll(types=("distance",), subject=mover)


def distance_roll(move: Thing) -> Roll:
    known = isinstance(move, Anaphor) or (isinstance(move, Phrase) and move.owned)
    require(
        known and noun_in(move) == "move", "‘the distance of’ must be followed by a move that was spoken of"
    )
    return Roll(types=("distance",), subject=move if isinstance(move, Phrase) else None)


def healing_roll() -> Roll:
    return Roll(types=())


def rolled_for_demise(results: Results, ability: Thing) -> Compare:
    require(results.highest in (None, results.lowest), "one result, or the least, must be given")
    comparison: Comparison = "equal_to" if results.highest else "at_least"
    return Compare(left=demise_roll(ability), comparison=comparison, right=results.lowest)


def attacks_roll_of(maker: Thing) -> Roll:
    return Roll(types=("attacks",), subject=maker)


def not_rolled(roll: Roll, subject: Thing | None = None) -> Effects:
    whose = roll_for(roll, subject) if subject else roll
    return (Act(subject=whose, modality="cannot", action=Action(verb="be_made")),)


def more_dice(number: int, dice: Dice) -> Effects:
    return (AddDice(dice=dice, number=number),)


def six_sided() -> Dice:
    return Dice(sides=6)

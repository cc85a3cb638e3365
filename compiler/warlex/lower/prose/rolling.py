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
    Clause,
    Compare,
    Did,
    Event,
    Involving,
    OnAttack,
    Phrase,
    Relation,
    Role,
    Roll,
    RollDice,
    Scope,
    State,
    Thing,
    Trigger,
    UnitOf,
    When,
    noun_in,
)
from warlex.model.ir.vocabulary import Comparison, RollName
from warlex.model.values import Dice
from warlex.parser.words import Word

_ATTACKERS = (Role(role="the_attacking_unit"), UnitOf(model=Role(role="the_attacking_model")))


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


def makes_so_many(
    count: Dice, types: tuple[RollName, ...], subject: Thing | None, *, words: list[Word]
) -> Action:
    """In "make D3 hazard rolls", the dice say how many rolls there are."""
    end = subject.span[0] if subject and subject.span else words[-1].end
    several = any(word.text in ("rolls", "tests", "throws") for word in words if word.start < end)
    require(several, "dice before a single roll say what is rolled, not how often")
    roll = Roll(types=types, rolled_count=count, span=(words[1].start, words[-1].end))
    return Action(verb="make", object=roll_for(roll, subject) if subject else roll)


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


def dice_for_each_attack(each: Scope, moment: Scope, rolled: RollDice, most: int) -> Clause:
    """A roll for each allocated attack, put off until they are all made, is one roll of that many dice."""
    match each, moment:
        case OnAttack(allocated=True, by=None, against=hit), When(
            triggers=[
                Trigger(
                    timings=[], events=[Event(moment="after", action=Action(verb="attack")) as done]
                ) as trigger
            ]
        ) if hit is not None and done.subject in _ATTACKERS:
            allocated = Action(verb="be_allocated", details=(Involving(preposition="to", thing=hit),))
            among = Relation(relation="among", object=Role(role="those_attacks"))
            filters = (among, *each.filters, Did(action=allocated))
            attacks = Phrase(noun="attack", quantifier="all", filters=filters, span=each.span)
            enemy = Phrase(noun="unit", quantifier="a", filters=(State(state="enemy"),), span=done.span)
            after = moment.but(triggers=(trigger.but(events=(done.but(subject=enemy),)),))
            return Clause(openers=(after,), inner=(amend(rolled, per=attacks, maximum=most),))
    raise MisfitError("a maximum ‘per attacking unit’ is for dice that wait for the end of its attacks")

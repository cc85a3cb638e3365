"""Lowers objectives.lark."""

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import FRIENDLY, Effects, after_the_noun, is_relation
from warlex.lower.prose.outcomes import become
from warlex.lower.syntax import (
    Characteristic,
    Clause,
    Condition,
    Exists,
    ModifyCharacteristic,
    Phrase,
    Thing,
    Within,
    noun_in,
)
from warlex.model.ir.vocabulary import LOWER_IS_BETTER


def stays(position: Condition) -> Effects:
    require(is_relation(position, "secured_by"), "only what a rule has secured can be made to stay so")
    return become(position)


def kept_with(kept: Effects, trait: Effects) -> Effects:
    levels = (isinstance(e, ModifyCharacteristic) and e.characteristic == "level_of_control" for e in trait)
    require(all(levels), "an objective marker is kept ‘with’ only a Level of Control")
    return *kept, *trait


def control_over(marker: Thing) -> tuple[Characteristic]:
    require(noun_in(marker) == "objective_marker", "only an objective marker is controlled")
    return (Characteristic(characteristic="level_of_control", subject=marker),)


def at_the_least(clause: Clause) -> Clause:
    match clause.effects:
        case [*earlier, ModifyCharacteristic(operation="set") as change] if not clause.closers:
            require(change.characteristic not in LOWER_IS_BETTER, "ambiguous: ‘higher’ may mean better")
            return amend(clause, effects=(*earlier, amend(change, operation="raise")))
    raise MisfitError("the words in brackets must follow a value that is given")


def you_have_units(units: Phrase) -> Exists:
    placed = units.noun == "unit" and any(isinstance(part, Within) for part in after_the_noun(units))
    counted = units.quantifier in ("a", "some", "at_least", "no")
    require(placed and counted, "‘you have’ must be followed by units and where they are")
    others = tuple(part for part in units.filters if part != FRIENDLY)
    return Exists(things=units.but(filters=(FRIENDLY, *others)))

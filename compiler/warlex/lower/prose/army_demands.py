"""Lowers army_demands.lark."""

from typing import Literal, get_args

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import FRIENDLY, GAP, YOU, Determiner, Effects, conjuncts
from warlex.lower.prose.conditions import any_of
from warlex.lower.prose.mustering import most_units
from warlex.lower.prose.nouns import determined
from warlex.lower.prose.outcomes import counts_as, treat_as
from warlex.lower.prose.sentences import linked
from warlex.lower.syntax import (
    Act,
    Action,
    Anaphor,
    Clause,
    Condition,
    Count,
    Doing,
    Holds,
    If,
    May,
    Not,
    Phrase,
    PointsLimit,
    Role,
    Sentence,
    Thing,
)
from warlex.model.ir import BattleSize
from warlex.model.ir.army_conditions import SameDatasheet

SizeName = Literal["incursion", "strike_force", "onslaught"]
_BE_THE_WARLORD = Action(verb="be", object=Role(role="your_warlord"))


def _units(things: Thing) -> Phrase:
    if not isinstance(things, Phrase) or things.noun not in ("unit", "model", None):
        raise MisfitError("an army includes no such things")
    return things


def _yours(things: Thing) -> Phrase:
    units = _units(things)
    return units if FRIENDLY in units.filters else units.but(filters=(*units.filters, FRIENDLY))


def include_at_most(includer: Role, most: int, units: Thing) -> Clause:
    too_many = amend(_units(units), quantifier="more_than", count=most, bare=False)
    ban = Act(subject=GAP, modality="cannot", action=Action(verb="include", object=too_many))
    return Clause(subject=includer, effects=(ban,))


def include_points_of(points: int, units: Phrase) -> Clause:
    require(units.bare and units.plural, "points buy units of a sort, not a number of them")
    inclusion = Act(subject=YOU, modality="must", action=Action(verb="include", object=_yours(units)))
    those = Anaphor(pointer="that", noun=units.noun, plural=True)
    return Clause(inner=(May(),), effects=(inclusion, PointsLimit(units=those, points=points)))


def warlord_must_be(model: Phrase) -> Clause:
    require(_units(model).quantifier == "a" and model.filters, "that does not say what sort of model")
    return Clause(effects=(Act(subject=model, modality="must", action=_BE_THE_WARLORD),))


def warlord_must_have(possession: Condition) -> Clause:
    return warlord_must_be(Phrase(noun="model", quantifier="a", filters=conjuncts(possession)))


def no_more_of_one(_includer: Role, fewer: Thing, more: Thing) -> Effects:
    return most_units(fewer, Count(things=_yours(more)))


def no_enhancements() -> Effects:
    every = Phrase(noun="enhancement", quantifier="all", plural=True, bare=True)
    return (Act(subject=GAP, modality="cannot", action=Action(verb="be_given", object=every)),)


def not_in_such_an_army(predicate: Condition) -> Effects:
    army = Holds(subject=Role(role="your_army"), predicate=predicate)
    return If(condition=army), Act(subject=GAP, modality="cannot", action=Action(verb="be_included"))


def but_otherwise(sentence: Sentence, actions: tuple[Doing, ...]) -> Sentence:
    """Apart from what the sentence has said so far, its subject can do these as usual."""
    leave = tuple(Act(subject=GAP, modality="can", action=action) for action in actions)
    return linked(sentence, "but", Clause(effects=leave))


def considered_one_of(sort: Phrase) -> Effects:
    return treat_as(counts_as(sort))


def copies_of_this(size: Determiner, noun: Phrase) -> Phrase:
    counts = size.number is not None and noun.noun in ("unit", "model") and not noun.plural
    require(counts, "only copies of a unit or model can be counted")
    return determined(size, noun.but(filters=(SameDatasheet(),)))


def same_datasheet() -> SameDatasheet:
    return SameDatasheet()


def only_in_games_of(included: Thing, size: SizeName, or_greater: bool | None) -> Clause:
    sizes: tuple[SizeName, ...] = get_args(SizeName)
    allowed = sizes[sizes.index(size) :] if or_greater else (size,)
    ban = Act(subject=YOU, modality="cannot", action=Action(verb="include", object=included))
    other_sizes = Not(condition=any_of(*(BattleSize(size=each) for each in allowed)))
    return Clause(inner=(If(condition=other_sizes),), effects=(ban,))

"""Lowers comparing.lark."""

from warlex.lower.forest import require
from warlex.lower.prose._fit import sorts_of
from warlex.lower.prose._shared import SAME, YOU, conjuncts, filters_of, known_plural
from warlex.lower.prose._words import first_verb, require_form
from warlex.lower.prose.conditions import any_of, holds, negated
from warlex.lower.prose.descriptions import across, relation, relative
from warlex.lower.prose.nouns import noun_of
from warlex.lower.prose.orders import each_among
from warlex.lower.prose.rolls import characteristics_of
from warlex.lower.prose.things import them
from warlex.lower.syntax import (
    Able,
    Across,
    Action,
    Characteristic,
    Compare,
    Condition,
    Count,
    Did,
    Does,
    Doing,
    Event,
    Holds,
    Involving,
    Modifier,
    Named,
    Phrase,
    State,
    SuchThat,
    Thing,
    Timing,
    Trigger,
    noun_in,
)
from warlex.model.ir.sorts import UNITS_AND_MODELS
from warlex.model.ir.vocabulary import CharacteristicName, Period
from warlex.parser.words import Word


def exactly_of(number: int, things: Thing, predicate: Condition) -> Compare:
    among = each_among(known_plural(things))
    meeting = among.but(filters=(*filters_of(among), *conjuncts(predicate)))
    return Compare(left=Count(things=meeting), comparison="equal_to", right=number)


def so_many_of(number: int, again: int, things: Thing, predicate: Condition) -> Compare:
    require(number == again, "the two numbers differ")
    return exactly_of(number, things, predicate)


def both_do(predicate: Condition) -> Holds:
    return holds(them(), predicate)


def made_named_choice(name: str) -> Holds:
    chosen = Action(verb="perform", object=Named(name=name))
    return Holds(subject=YOU, predicate=Did(action=chosen, during=Timing(period="use", which="current")))


def crossed(wholly: bool | None, hatchway: Thing, period: Period) -> Across:
    start = Timing(period=period, moment="start", which="current")
    return across(wholly, hatchway, SAME).but(at=start)


def eligible_for(attackers: Thing) -> Condition:
    require(sorts_of(attackers) <= UNITS_AND_MODELS, "a target is eligible for a unit or a model")
    able = Able(action=Action(verb="target", object=SAME))
    return SuchThat(condition=Holds(subject=attackers, predicate=able))


def either_relative(*conditions: Condition, words: list[Word]) -> Modifier:
    return relative(any_of(*conditions), words=words)


def has_attacked(negative: bool | None, during: Timing | None) -> Modifier:
    did = Did(action=Action(verb="attack"), during=during)
    return Modifier(condition=negated(did) if negative else did)


def chosen_by_you() -> Modifier:
    chosen = Action(verb="be_selected", details=(Involving(preposition="by", thing=YOU),))
    return Modifier(condition=Does(action=chosen))


def each_containing(models: Thing) -> Modifier:
    return Modifier(condition=relation("containing", models), plural=True, nouns=("unit",))


def when_it_did(subject: Thing, action: Doing, *, words: list[Word]) -> Trigger:
    require_form("past", words, action)
    require(first_verb(words, action) not in ("was", "were"), "that is read as something done to it")
    return Trigger(events=(Event(subject=subject, action=action),))


def of_either_owner(
    first: Thing, second: Thing, names: tuple[CharacteristicName, ...]
) -> tuple[Characteristic, ...]:
    same = {noun_in(first), noun_in(second)} == {"attack", "weapon"}
    require(same, "only an attack and its weapon share their characteristics")
    return *characteristics_of(names, first), *characteristics_of(names, second)


def otherwise_eligible_target(*, words: list[Word]) -> Phrase:
    return noun_of("unit", words=words).but(filters=(State(state="otherwise_eligible"),))

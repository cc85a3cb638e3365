"""Lowers outline.lark."""

from warlex.lower.forest import amend, require
from warlex.lower.prose._shared import Determiner
from warlex.lower.prose.clauses import choice_of, choose
from warlex.lower.prose.lists import Options
from warlex.lower.syntax import (
    ActiveFor,
    Applies,
    Clause,
    Grant,
    Heading,
    Limit,
    ListedAbilities,
    Modifier,
    Offer,
    Phrase,
    Role,
    Scope,
    Sentence,
    SuchAOne,
    Thing,
    Until,
    WhileChosen,
    WithChosen,
    pointer_to,
)


def standard_heading() -> Heading:
    return Heading()


def named_heading(name: str, tags: tuple[str, ...] | None) -> Heading:
    return Heading(name=name, tags=tags or ())


def leading_to_options(sentence: Sentence) -> Sentence:
    last = (*sentence[-1].inner, *sentence[-1].effects)
    require(any(isinstance(node, Offer | Applies) for node in last), "nothing follows the colon")
    return sentence


def leading_to_abilities(sentence: Sentence, *abilities: Thing) -> Sentence:
    granted = [effect.granted if isinstance(effect, Grant) else None for effect in sentence[-1].effects]
    require(granted == [pointer_to("ability")] and len(abilities) > 1, "nothing has one of those abilities")
    return (*sentence, Clause(effects=(ListedAbilities(abilities=abilities),)))


def such_a_one(noun: Phrase) -> SuchAOne:
    require(not noun.plural, "‘a’ does not go with a plural")
    return SuchAOne(pointer="that", noun=noun.noun, filters=noun.filters)


def offer(size: Determiner, series: str | None, beneficiary: Thing | None, duration: Scope | None) -> Clause:
    require(duration is None or isinstance(duration, Until), "that says when to choose, not for how long")
    choice = choice_of(size)
    require(choice.quantifier != "at_least", "a choice must say how many are chosen")
    offered = Offer(choice=choice, series=series, beneficiary=beneficiary)
    return Clause(inner=(duration, offered) if duration else (offered,))


def applies(series: str | None, beneficiary: Thing | None = None) -> Clause:
    return Clause(effects=(Applies(series=series, beneficiary=beneficiary),))


def active_and_gained(series: str | None, active_for: Thing, beneficiary: Thing) -> Clause:
    """A choice is your army's anyway, and whoever gains an option has it active."""
    require(
        active_for in (Role(role="your_army"), beneficiary),
        "the option is active for one and gained by another",
    )
    return applies(series, beneficiary)


def has_that_rule(beneficiary: Thing) -> Clause:
    return applies(None, beneficiary)


def has_the_selected(beneficiary: Thing, series: str) -> Clause:
    return applies(series, beneficiary)


def while_chosen(series: str) -> WhileChosen:
    return WhileChosen(series=series)


def with_chosen(series: str) -> Modifier:
    return Modifier(condition=WithChosen(series=series))


def choose_each(size: Determiner, limit: Limit, options: Options) -> Clause:
    clause = choose(size, None, None, options)
    require(clause.inner, "those are no options")
    return amend(clause, inner=(clause.inner[0].but(each=limit),))


def active_for(subject: Thing) -> tuple[ActiveFor]:
    return (ActiveFor(subject=subject),)


def each_such(noun: Phrase) -> SuchAOne:
    return such_a_one(noun).but(each=True)

"""Lowers outline.lark."""

from typing import Any

from warlex.lower.forest import amend, require
from warlex.lower.prose._shared import Passages
from warlex.lower.prose.clauses import choose
from warlex.lower.syntax import (
    ActiveFor,
    Applies,
    Choose,
    Clause,
    Heading,
    Limit,
    ListedAbilities,
    Modifier,
    Offer,
    Phrase,
    Scope,
    Sentence,
    SuchAOne,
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


def leading_to_abilities(sentence: Sentence, *abilities: Any) -> Sentence:
    granted = [getattr(effect, "granted", None) for effect in sentence[-1].effects]
    require(granted == [pointer_to("ability")] and len(abilities) > 1, "nothing has one of those abilities")
    return (*sentence, Clause(effects=(ListedAbilities(abilities=abilities),)))


def such_a_one(noun: Phrase) -> SuchAOne:
    require(not noun.plural, "‘a’ does not go with a plural")
    return SuchAOne(pointer="that", noun=noun.noun, filters=noun.filters)


def offer(size: Any, series: str | None, beneficiary: Any, duration: Scope | None) -> Clause:
    require(duration is None or isinstance(duration, Until), "that says when to choose, not for how long")
    quantifier, count, filters = size
    plain = quantifier in ("exactly", "up_to") and isinstance(count, int) and not filters
    require(plain, "that is no number")
    choice = Choose(count=count, quantifier=quantifier)
    offered = Offer(choice=choice, series=series, beneficiary=beneficiary)
    return Clause(inner=(duration, offered) if duration else (offered,))


def applies(series: str | None, beneficiary: Any = None) -> Clause:
    return Clause(effects=(Applies(series=series, beneficiary=beneficiary),))


def has_that_rule(beneficiary: Any) -> Clause:
    return applies(None, beneficiary)


def has_the_selected(beneficiary: Any, series: str) -> Clause:
    return applies(series, beneficiary)


def while_chosen(series: str) -> WhileChosen:
    return WhileChosen(series=series)


def with_chosen(series: str) -> Modifier:
    condition: Any = WithChosen(series=series)
    return Modifier(condition=condition)


def choose_each(size: Any, limit: Limit, options: Passages) -> Clause:
    clause = choose(size, None, None, options)
    require(clause.inner, "those are no options")
    return amend(clause, inner=(clause.inner[0].but(each=limit),))


def active_for(subject: Any) -> tuple[ActiveFor]:
    return (ActiveFor(subject=subject),)


def each_such(noun: Phrase) -> SuchAOne:
    return such_a_one(noun).but(each=True)

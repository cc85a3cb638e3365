"""Lowers outline.lark."""

from typing import Literal

from warlex.lower.forest import amend, require
from warlex.lower.prose._fit import fits
from warlex.lower.prose._shared import Determiner, Effects, Passages, Results, conjuncts
from warlex.lower.prose.clauses import choice_of, choose
from warlex.lower.prose.lists import Options, TitledItem
from warlex.lower.syntax import (
    ActiveFor,
    Applies,
    Choose,
    Clause,
    Condition,
    EveryOption,
    Grant,
    GrantRule,
    Heading,
    HowChosen,
    Limit,
    ListedAbilities,
    Modifier,
    Offer,
    Option,
    Part,
    PartsBelow,
    Passage,
    Phrase,
    Role,
    RollDice,
    Scope,
    Sentence,
    SuchAOne,
    Thing,
    Until,
    WhileChosen,
    WithChosen,
    pointer_to,
)
from warlex.model.ir.base import set_fields
from warlex.model.values import Dice
from warlex.parser.terms.core import in_core_words

_ONE_EACH = "each dice must give one option"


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


def each_option(limit: Limit, unless: Condition | None) -> Choose:
    return Choose(each=limit, each_unless=unless)


def or_roll(dice: Dice, reroll_if: Condition | None) -> Choose:
    return Choose(dice=dice, reroll_if=reroll_if)


def choose_on_terms(size: Determiner, each: Choose, rolled: Choose | None, options: Options) -> Clause:
    clause = choose(size, None, None, options)
    require(clause.inner, "those are no options")
    choice = amend(clause.inner[0], **set_fields(each), **set_fields(rolled or Choose()))
    return amend(clause, inner=(choice,))


def choose_or_roll(size: Determiner, rolled: Choose, options: Options) -> Clause:
    return choose_on_terms(size, Choose(), rolled, options)


def choose_from_set(
    size: Determiner, name: str, each: Choose | None, rolled: Choose | None, options: Options
) -> Clause:
    return choose_on_terms(size, (each or Choose()).but(name=name), rolled, options)


def rolled_option(name: str | None, results: Results, passages: Passages) -> Passage:
    option = Option(name=name, lowest=results.lowest, highest=results.highest)
    return Passage(clauses=(Clause(inner=(option,), items=passages),))


def no_results() -> Literal[False]:
    """The option cannot be rolled for."""
    return False


def results_first(results: Results | Literal[False], name: str, tags: tuple[str, ...] | None) -> Heading:
    if not results:
        return named_heading(name, tags)
    require(results.highest, "the results of an option must have an end")
    return named_heading(name, tags).but(lowest=results.lowest, highest=results.highest)


def results_last(name: str, tags: tuple[str, ...] | None, results: Results | Literal[False]) -> Heading:
    return results_first(results, name, tags)


def parts_below() -> Sentence:
    return (Clause(effects=(PartsBelow(),)),)


def part_of_the_rule(item: TitledItem) -> Clause:
    require(not item.tags, "a part has no tags")
    return Clause(inner=(Part(name=item.name),), items=item.passages)


def optional_part(item: TitledItem) -> Clause:
    return part_of_the_rule(item).but(inner=(Part(name=item.name, optional=True),))


def common_series(word: str) -> str:
    require(
        word.islower() and word.endswith("s") and not in_core_words([word]), "that is no name for options"
    )
    return word


def types_of(*parts: str) -> str:
    require(not in_core_words([word.lower() for word in parts]), "that is no name for options")
    return " ".join(parts).lower()


def offer_which(series: str, beneficiary: Thing, duration: Scope | None) -> Clause:
    """A later sentence must say how many are chosen."""
    return offer(Determiner("exactly", 0), series, beneficiary, duration)


def no_repeats(series: str, limit: Limit) -> HowChosen:
    return HowChosen(choice=Choose(each=limit), series=series)


def chosen_or_rolled(size: Determiner, limit: HowChosen | None, number: int, roll: RollDice) -> Effects:
    require(roll.number * roll.dice.count == number if isinstance(roll.number, int) else False, _ONE_EACH)
    each = limit.choice.each if limit and limit.choice else None
    choice = choice_of(size).but(each=each, dice=Dice(count=number, sides=roll.dice.sides))
    return (HowChosen(choice=choice, series=limit.series if limit else None),)


def only_rolled(number: int, roll: RollDice) -> Effects:
    return chosen_or_rolled(Determiner("exactly", 0), None, number, roll)


def rerolled_options(series: str) -> Effects:
    return (HowChosen(series=series, rerolls=True),)


def repeats_add_nothing(series: str | None = None) -> Effects:
    return (HowChosen(series=series),)


def each_once(series: str) -> Effects:
    return (no_repeats(series, Limit(times=1, period="battle")),)


def active_for(subject: Thing) -> tuple[ActiveFor]:
    return (ActiveFor(subject=subject),)


def each_such(noun: Phrase) -> SuchAOne:
    return such_a_one(noun).but(each=True)


def applies_while(series: str | None, unit: Phrase, condition: Condition) -> Clause:
    require(unit.quantifier == "a" and fits(unit.noun, condition), "an option applies to a sort of unit")
    return applies(series, unit.but(quantifier="all", filters=(*unit.filters, *conjuncts(condition))))


def has_every_option(beneficiary: Thing) -> Clause:
    return Clause(inner=(GrantRule(subject=beneficiary),), effects=(EveryOption(),))

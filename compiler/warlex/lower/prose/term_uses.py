"""Lowers term_uses.lark."""

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import FRIENDLY, YOU, Effects, NameList, conjuncts
from warlex.lower.prose.conditions import any_of
from warlex.lower.prose.descriptions import having
from warlex.lower.prose.details import detailed_passive
from warlex.lower.syntax import (
    Act,
    Action,
    AnyOf,
    Called,
    Clause,
    Compare,
    Condition,
    Count,
    DefineOptions,
    Doing,
    ForEach,
    Group,
    Involving,
    Keyword,
    Named,
    Option,
    Passage,
    Phrase,
    Relation,
    Require,
    Resource,
    Role,
    Spent,
    Thing,
    noun_in,
    pointer_to,
    walk,
)
from warlex.model.ir.vocabulary import Preposition, Quantifier
from warlex.parser.words import Word


def option_of_a_set(options: NameList, series: str) -> Phrase:
    require(options.conjunction == "or", "several options of a set are named only as a choice")
    named = any_of(*(Called(name=name) for name in options.names))
    quantifier: Quantifier = "the" if len(options.names) == 1 else "a"
    return Phrase(noun="instance", quantifier=quantifier, filters=(named, Called(name=series)), owned=True)


def named_abilities(name: str, position: Condition) -> Phrase:
    filters = (Called(name=name), *conjuncts(position))
    return Phrase(noun="ability", quantifier="all", filters=filters, plural=True, modifiers=len(filters) - 1)


def area_where(position: Condition) -> Phrase:
    """An area is all of its points."""
    filters = (Relation(relation="in", object=Role(role="the_battlefield")), *conjuncts(position))
    return Phrase(noun="point", quantifier="all", filters=filters, modifiers=len(filters))


def spend_between(fewest: int, most: int, counters: Phrase, *, words: list[Word]) -> Effects:
    require(
        counters.noun in ("token", "dice", "point") and fewest < most, "that is no range of tokens or dice"
    )
    spent = amend(counters, quantifier="up_to", count=most)
    action = Action(verb="spend" if words[0].text == "spend" else "discard", object=spent)
    those = pointer_to(counters.noun or "token").but(plural=counters.plural)
    enough = Compare(left=Count(things=those), comparison="at_least", right=fewest)
    return Act(subject=YOU, modality="must", action=action), Require(condition=enough)


def for_every_spent(every: int, name: str) -> ForEach:
    return ForEach(things=Resource(resource=name, amount=Spent(resource=name)), every=every)


def to_any_listed(*sorts: Phrase) -> Involving:
    require(len(sorts) > 1 and all(sort.bare for sort in sorts), "the items are not sorts of unit")
    return Involving(preposition="to", thing=Group(conjunction="or", members=sorts))


def added_option(name: str, body: Passage) -> Passage:
    return Passage(clauses=(Clause(inner=(Option(name=name),), items=(body,)),))


def adds_options(name: str | None, *options: Passage) -> Clause:
    return Clause(inner=(DefineOptions(name=name, extends=True),), items=options)


def adds_an_order(option: Passage) -> Clause:
    return adds_options("orders", option)


def undergoes(name: str) -> Action:
    return Action(verb="be_affected", details=(Involving(preposition="by", thing=Named(name=name)),))


def widens_the_list(sort: Thing, subject: Thing, action: Doing, preposition: Preposition) -> Effects:
    """To add BEAST "to the list of units it can issue Orders to" gives it no more Orders."""
    keywords = having(sort)
    require(all(isinstance(part, Keyword | AnyOf) for part in walk(keywords)), "units are listed by keyword")
    units = Phrase(noun="unit", quantifier="some", filters=(FRIENDLY, keywords), plural=True, span=sort.span)
    if not isinstance(action, Action):
        raise MisfitError("the list is of the units for one action")
    widened = detailed_passive(action, Involving(preposition=preposition, thing=units))
    return (Act(subject=subject, modality="eligible", action=widened),)


def adds_the_order_below(rule: Thing) -> Clause:
    """The Order is the section after this sentence. There is one list of Orders, whichever rule has it."""
    require(noun_in(rule) == "ability", "only a rule lists Orders")
    return adds_options("orders")

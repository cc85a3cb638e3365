"""Lowers targets.lark."""

from warlex.lower.forest import amend, require
from warlex.lower.prose._fit import is_counted
from warlex.lower.prose._shared import after_the_noun, conjuncts, with_the_same
from warlex.lower.prose._words import first_verb, is_plural_verb
from warlex.lower.prose.clauses import ordered
from warlex.lower.prose.nouns import modified
from warlex.lower.prose.rulings import required
from warlex.lower.prose.sentences import despite_alone
from warlex.lower.syntax import (
    Anaphor,
    Clause,
    Condition,
    Group,
    Holds,
    Modifier,
    Phrase,
    Sentence,
    SuchThat,
    Thing,
    walk,
)
from warlex.model.ir.base import map_children, span_over
from warlex.parser.words import Word

# What a stratagem's TARGET gives: its things, and what else it says about choosing them.
Targets = tuple[Thing | Clause, ...]


def targets(thing: Thing) -> Targets:
    apart = isinstance(thing, Group) and thing.conjunction == "and" and thing.label is None
    return thing.members if isinstance(thing, Group) and apart else (thing,)


def targets_if(thing: Thing, condition: Condition) -> Targets:
    return (*targets(thing), ordered(required(condition)))


def target_that(thing: Anaphor, predicate: Condition) -> Targets:
    return targets_if(thing, Holds(subject=thing, predicate=predicate))


def targets_despite(thing: Thing, condition: Condition) -> Targets:
    return (*targets(thing), *despite_alone(condition))


def both_targets_that(first: Phrase, second: Phrase, predicate: Condition, *, words: list[Word]) -> Targets:
    """In "one A and one B unit from your army that have not shot", the last words are true of both."""
    require(first.noun in (None, second.noun), "the targets are of different sorts")
    if not first.modifiers:
        shared = after_the_noun(second)
        first = first.but(noun=second.noun, filters=first.filters + shared, modifiers=len(shared))
    return _each_with(predicate, (first, second), words)


def either_target_that(first: Phrase, second: Phrase, predicate: Condition, *, words: list[Word]) -> Targets:
    return (Group(conjunction="or", members=_each_with(predicate, (first, second), words)),)


def _each_with(predicate: Condition, phrases: tuple[Phrase, ...], words: list[Word]) -> tuple[Phrase, ...]:
    end = phrases[-1].span[1] if phrases[-1].span else 0
    verb = first_verb([word for word in words if word.start >= end and word.text not in (",", "that")])
    require(is_plural_verb(verb), "a singular verb describes only the last target")
    require(all(map(is_counted, phrases)), "each target needs its own number")
    added = conjuncts(predicate)
    return tuple(p.but(filters=p.filters + added, modifiers=p.modifiers + len(added)) for p in phrases)


def one_or_a_pair(first: Phrase, second: Phrase, third: Phrase) -> Targets:
    """In "one A, or one B and one C near that B", the C goes with the B that it speaks of."""
    points_back = any(isinstance(part, Anaphor) and part.pointer == "that" for part in walk(third))
    require(points_back, "ambiguous: the last target may go with either choice")
    pair = Group(conjunction="and", members=(second, third), span=span_over(second, third))
    return (Group(conjunction="or", members=(first, pair)),)


def targets_with_aside(thing: Thing, aside: Sentence, predicate: Condition | None) -> Targets:
    if predicate:
        thing = modified(thing, Modifier(condition=predicate, relative=True))
    return (*targets(thing), *aside)


def uncounted_target(thing: Thing) -> Targets:
    """With no article, a singular noun is still one."""
    singular = isinstance(thing, Phrase) and thing.noun in ("unit", "model") and not thing.plural
    require(singular, "a target must say how many are chosen")
    return (amend(thing, quantifier="exactly", count=1),)


def one_if_or_another(first: Phrase, condition: Condition, second: Phrase) -> Targets:
    """A condition between two choices is about the first."""
    test = SuchThat(condition=condition)
    about_it = map_children(test, with_the_same)
    require(about_it != test, "the condition says nothing of the target before it")
    limited = modified(first, Modifier(condition=about_it))
    return (Group(conjunction="or", members=(limited.but(span=span_over(first, condition)), second)),)

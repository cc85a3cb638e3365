"""Lowers sentences.lark."""

from collections.abc import Sequence
from typing import Any

from warlex.lower.forest import amend, require
from warlex.lower.prose._shared import YOU, Bounds, Passages
from warlex.lower.prose._words import first_verb
from warlex.lower.prose.clauses import listed_option, marked, ordered
from warlex.lower.prose.orders import change
from warlex.lower.prose.rolls import roll_choice
from warlex.lower.prose.rulings import required
from warlex.lower.syntax import (
    Act,
    Action,
    AllOf,
    Anaphor,
    Called,
    Choose,
    Clause,
    Despite,
    Did,
    Distance,
    DoingSo,
    Effect,
    Event,
    Group,
    Holds,
    If,
    Involving,
    Link,
    ModifyCharacteristic,
    ModifyRoll,
    Named,
    Not,
    OnResult,
    Passage,
    Phrase,
    Proviso,
    Reroll,
    Roll,
    RollCounts,
    RollDice,
    Scope,
    Select,
    Sentence,
    SetState,
    State,
    Was,
    When,
    While,
    pointer_to,
    walk,
)
from warlex.model.ir.verbs import VERBS
from warlex.parser.words import Word


def targets(thing: Any) -> tuple[Any, ...]:
    apart = isinstance(thing, Group) and thing.conjunction == "and" and thing.label is None
    return thing.members if apart else (thing,)


def listed_targets(*things: Any) -> tuple[Any, ...]:
    return (Group(conjunction="or", members=things),)


def linked(sentence: Sentence, link: Link, clause: Clause, *, words: Sequence[Word] = ()) -> Sentence:
    sentence = _sharing_a_subject(sentence, clause)
    if link != "stop" and sentence[-1].subject not in (None, YOU) and clause.subject == YOU:
        require(not any(map(_is_a_units_deed, clause.effects)), "that is said of the subject before it")
    if link == "and" and any(
        word.text == "then" for word in words if clause.span and word.start >= clause.span[0]
    ):
        link = "then" if not clause.openers else link
    require(not sentence[-1].items, "a list ends its sentence")
    before = [word.text for word in words if clause.span and word.start < clause.span[0]]
    return (*sentence, clause.but(link=link, parted=before[-2:] == [",", "and"]))


def with_aside(sentence: Sentence, aside: Sentence) -> Sentence:
    return (*sentence, aside[0].but(link="aside"), *aside[1:])


def alternative(sentence: Sentence, clause: Clause) -> Sentence:
    rerolls: Any = (*sentence[-1].effects, *clause.effects)
    if (
        len(rerolls) == 2
        and all(isinstance(r, Reroll) and r.roll.count == 1 for r in rerolls)
        and not clause.openers
    ):
        first, second = rerolls
        (roll,) = roll_choice(first.roll, second.roll)
        require(isinstance(roll, Roll) and first.optional == second.optional, "those re-rolls differ")
        return (
            *sentence[:-1],
            sentence[-1].but(effects=(amend(first, roll=roll),), closers=clause.closers, span=None),
        )
    if "instead" not in clause.marks:
        return (*sentence[:-1], _one_of(sentence[-1], clause))
    return linked(sentence, "or", clause)


def varied(sentence: Sentence, variation: Any, scope: Scope, *, words: list[Word]) -> Sentence:
    """ ", or up to 6" instead if…" says the last effect again with one part changed."""
    require(isinstance(scope, If | While) and len(sentence[-1].effects) == 1, "that varies nothing")
    last: Any = sentence[-1].effects[0]
    may = getattr(last, "modality", None) == "can" and words[-1].text != ")"
    require(not may or any(word.text == "instead" for word in words), "that may be a choice or a replacement")
    if isinstance(variation, Roll):
        require(isinstance(last, RollCounts) and last.roll.types == variation.types, "that varies nothing")
        variation = (amend(last, roll=variation),)
    elif isinstance(variation, dict):
        require(
            isinstance(last, ModifyRoll) and last.operation == variation["operation"], "that varies nothing"
        )
        variation = (amend(last, **variation),)
    elif isinstance(variation, Distance):
        details = getattr(getattr(last, "action", None), "details", ())
        require(any(isinstance(detail, Distance) for detail in details), "there is no distance to vary")
        details = tuple(variation if isinstance(detail, Distance) else detail for detail in details)
        variation = (amend(last, action=last.action.but(details=details)),)
    require(type(variation[0]) is type(last), "that is another sort of effect")
    return linked(sentence, "or", Clause(effects=variation, closers=(scope,), marks=("instead",)))


def other_distance(move: Any, length: Any) -> Distance:
    require(move is None or move.filters == (State(state="normal"),), "that is another move")
    return Distance(up_to=length)


def glossed(sentence: Sentence, passages: Passages) -> Sentence:
    """A list after a whole clause says what a named state means, or carries on from a selection or roll."""
    states = [effect.state for effect in sentence[-1].effects if isinstance(effect, SetState)]
    named = any(isinstance(s, Called) or isinstance(getattr(s, "thing", None), Named) for s in states)
    if named:
        return linked(sentence, "stop", Clause(items=passages, marks=("gloss",)))
    clause, last = Clause(items=passages), sentence[-1].effects[-1] if sentence[-1].effects else None
    if last is None and sentence[-1].inner and isinstance(sentence[-1].inner[-1], RollDice):
        require(not sentence[-1].items and not sentence[-1].closers, "the list does not follow the roll")
        return (*sentence[:-1], sentence[-1].but(items=passages))
    if clause.lists_results and isinstance(last, ModifyRoll):
        return linked(sentence, "colon", clause)
    require(not sentence[-1].closers, "ambiguous: the words before the list may or may not cover it")
    rolled = isinstance(last, Act) and isinstance(getattr(last.action, "object", None), Roll)
    if isinstance(last, Select) or rolled:
        return linked(sentence, "then", clause)
    meanwhile = all(_is_meanwhile(passage.clauses[0]) for passage in passages)
    require(isinstance(last, Act) and meanwhile, "the list does not follow from the words before it")
    return linked(sentence, "stop", clause.but(openers=(DoingSo(),)))


def _is_meanwhile(clause: Clause) -> bool:
    events = [event for scope in clause.openers[:1] for event in walk(scope) if isinstance(event, Event)]
    return bool(events) and all(event.moment == "during" for event in events)


def _sharing_a_subject(sentence: Sentence, clause: Clause) -> Sentence:
    """In "add 1 to the Move characteristic and add 1 to the Toughness of it", both are its."""
    last, later = sentence[-1], clause.effects[:1]
    unowned = [
        e for e in last.effects if isinstance(e, ModifyCharacteristic) and e.subject == pointer_to("attack")
    ]
    if not unowned or not later or not isinstance(later[0], ModifyCharacteristic) or clause.openers:
        return sentence
    subject = clause.subject or later[0].subject
    return (
        *sentence[:-1],
        last.but(effects=tuple(e.but(subject=subject) if e in unowned else e for e in last.effects)),
    )


def continued(sentence: Sentence, clause: Clause) -> Sentence:
    run = clause.openers or not sentence[-1].closers or all(isinstance(e, ModifyRoll) for e in clause.effects)
    require(run, "the words before the comma open what follows")
    return linked(sentence, "comma", clause)


def continuation(clause: Clause, *, words: list[Word]) -> Clause:
    """A bare comma joins "adding 1 to the result", a further result, or the next of a run of orders."""
    opener = clause.openers[0] if clause.openers else None
    plain = (opener is None and clause.subject in (None, YOU)) or isinstance(
        clause.effects[:1] and clause.effects[0], ModifyCharacteristic
    )
    require(plain or isinstance(opener, OnResult), "a comma alone does not join these")
    require(words[0].text not in ("then", "instead"), "that word joins them")
    return clause


def opened(opener: Scope, clause: Clause, *, words: Sequence[Word] = ()) -> Clause:
    """ "If it is also engaged" adds to the condition before it."""
    own = [word.text for word in words if opener.span and word.start < opener.span[1]]
    if isinstance(opener, If | While) and "also" in own:
        clause = marked("also", clause)
    return amend(clause, openers=(opener, *clause.openers))


def opened_list(opener: Scope, passages: Passages) -> Clause:
    return Clause(openers=(opener,), items=passages)


def closed(clause: Clause, closer: Scope, *, words: list[Word]) -> Clause:
    require(not clause.items, "a list ends its sentence")
    if clause.span and first_verb(words, closer) in ("this", "at", "in", "during"):
        undated = (n for n in walk(clause) if isinstance(n, Did | Was) and not getattr(n, "during", None))
        require(
            all(n.span is None or n.span[1] != clause.span[1] for n in undated),
            "that time dates the deed before it",
        )
    said = getattr(getattr(closer, "condition", None), "predicate", None)
    if isinstance(said, AllOf):
        last = first_verb(words, said.conditions[-1])
        require(last not in ("can", "cannot"), "that is a further effect, not part of the condition")
    if isinstance(closer, If) and not clause.closers and (barred := _barred_unless(clause, closer)):
        return barred
    return amend(clause, closers=(*clause.closers, _after_the_transport(clause, closer)))


def _after_the_transport(clause: Clause, closer: Any) -> Any:
    """In "can disembark from X after it has Advanced", it is X that Advanced."""
    left = [
        detail.thing
        for action in walk(clause.effects)
        if isinstance(action, Action) and action.verb == "disembark"
        for detail in action.details
        if isinstance(detail, Involving) and detail.preposition == "from"
    ]
    events = closer.triggers[0].events if isinstance(closer, When) else ()
    if not left or len(events) != 1 or getattr(events[0].subject, "pointer", None) != "it":
        return closer
    require(not isinstance(left[0], Phrase), "ambiguous: ‘it’ may be the unit or its transport")
    return closer.but(triggers=(closer.triggers[0].but(events=(events[0].but(subject=left[0]),)),))


def _barred_unless(clause: Clause, closer: If) -> Clause | None:
    """ "Can only be targeted if X" and "cannot be targeted unless X" are one rule."""
    effect = clause.effects[0] if len(clause.effects) == 1 else None
    if not isinstance(effect, Act) or not isinstance(effect.action, Action):
        return None
    if effect.modality == "only":
        condition = closer.condition
    elif effect.modality == "cannot" and isinstance(closer.condition, Not):
        condition = closer.condition.condition
    else:
        return None
    details = (*effect.action.details, Proviso(proviso="unless", condition=condition, span=closer.span))
    return amend(
        clause, effects=(amend(effect, modality="cannot", action=effect.action.but(details=details)),)
    )


def trailed(clause: Clause, trailer: Any) -> Clause:
    require(len(clause.effects) == 1, "ambiguous: the last words may cover one effect or all")
    (effect,) = clause.effects
    if trailer is None:
        return clause
    if isinstance(trailer, Bounds):
        require(clause.closers, "the minimum or maximum belongs to the words just before it")
        return amend(clause, effects=(_with_bounds(effect, trailer),))
    if isinstance(trailer, dict) and isinstance(effect, SetState):
        return amend(clause, effects=(amend(effect, **trailer),))
    if isinstance(trailer, dict):
        require("instead_of" in trailer, "that effect stands beside nothing")
        trailer = Involving(preposition="instead_of", thing=trailer["instead_of"])
    action: Any = getattr(effect, "action", None)
    require(isinstance(action, Action) and action.purpose is None, "those words fit no one action")
    return amend(
        clause, effects=(amend(effect, action=action.but(details=(*action.details, trailer), span=None)),)
    )


def _with_bounds(effect: Effect, bounds: Bounds) -> Effect:
    if isinstance(effect, ModifyRoll) and bounds.minimum is None:
        return amend(effect, maximum=bounds.of_a_roll)
    given = {name: value for name, value in bounds._asdict().items() if value is not None}
    require(given.keys() <= effect.DEFAULTS.keys(), "the effect cannot have that minimum or maximum")
    return amend(effect, **given)


def in_place_of(thing: Any) -> dict[str, Any]:
    return {"instead_of": thing}


def beside(thing: Any) -> dict[str, Any]:
    return {"besides": thing}


def instead_list(passages: Passages) -> Clause:
    return Clause(items=passages, marks=("instead",))


def targets_despite(thing: Any, condition: Any) -> tuple[Any, ...]:
    return (*targets(thing), Clause(inner=(Despite(condition=condition),)))


def despite_alone(condition: Any) -> Sentence:
    return (Clause(inner=(Despite(condition=condition),)),)


def _one_of(first: Clause, second: Clause) -> Clause:
    """ "It can do this or, if C, it can do that" is a choice, under the scopes that open the first."""
    require(
        not first.items and not first.closers and not second.closers, "ambiguous: the choice has no clear end"
    )
    require(second.openers and isinstance(second.openers[0], If), "‘or’ between effects needs a condition")
    options = (first.but(openers=(), link="stop", marks=()), second)
    items = tuple(listed_option(None, None, (Passage(clauses=(option,)),)) for option in options)
    return Clause(
        link=first.link,
        openers=first.openers,
        inner=(Choose(),),
        items=items,
        subject=first.subject,
        marks=first.marks,
    )


def targets_if(thing: Any, condition: Any) -> tuple[Any, ...]:
    return (*targets(thing), ordered(required(condition)))


def target_that(thing: Anaphor, predicate: Any) -> tuple[Any, ...]:
    return targets_if(thing, Holds(subject=thing, predicate=predicate))


def with_modifier(
    sentence: Sentence, operation: Any, amount: Any, rolls: Any, scope: Scope | None
) -> Sentence:
    last = (*sentence[-1].inner, *sentence[-1].effects)[-1:]
    require(last and isinstance(last[0], Act | RollDice), "that modifies no roll")
    effects = change(operation, amount, rolls, None)
    return linked(sentence, "comma", Clause(effects=effects, closers=(scope,) if scope else ()))


def other_amount(amount: int, *, words: list[Word]) -> dict[str, Any]:
    return {"operation": "add" if words[0].text.startswith("add") else "subtract", "amount": amount}


def runs_on(opener: Scope, clause: Clause, *, words: list[Word]) -> Clause:
    later = clause.openers[0] if clause.openers else None
    events = later.triggers[0].events if isinstance(later, When) and isinstance(opener, When) else ()
    require(
        all(event.subject != Anaphor(pointer="it") for event in events),
        "ambiguous: ‘it’ could be either of two",
    )
    if isinstance(opener, When) and isinstance(later, When) and (both := _in_that_phase(opener, later)):
        return opened(both, clause.but(openers=clause.openers[1:]), words=words)
    after_a_deed = isinstance(opener, If) or (isinstance(opener, When) and opener.triggers[0].events)
    dated = after_a_deed and isinstance(later, When) and later.triggers[0].events
    require(
        not dated or first_verb(words, later) not in ("after", "before"),
        "ambiguous: the second event may come before the first or after it",
    )
    return opened(opener, clause, words=words)


def _in_that_phase(event: When, phase: When) -> When | None:
    """ "When it is selected to shoot in your Shooting phase" is one trigger."""
    (first, *others), (second, *more) = event.triggers, phase.triggers
    plain = not (others or more or first.timings or second.events or second.condition)
    if not plain or any(timing.moment or timing.which == "next" for timing in second.timings):
        return None
    span = (event.span[0], phase.span[1]) if event.span and phase.span else None
    return When(triggers=(first.but(timings=second.timings, span=span),), span=span)


def _is_a_units_deed(effect: Any) -> bool:
    action = effect.action if isinstance(effect, Act) else None
    moves = getattr(getattr(action, "object", None), "noun", None) in ("move", "charge")
    return (
        isinstance(action, Action) and action.verb != "resolve" and (moves or VERBS[action.verb].units_only)
    )


def alternatives_of(first: Passage, *later: Any) -> Sentence:
    surcharges, passages = (None, *later[::2]), (first, *later[1::2])
    opened = [bool(passage.clauses[0].openers) for passage in passages]
    require(all(opened) or not opened[0], "ambiguous: the first words may cover every option")
    options = (listed_option(cp, None, (passage,)) for cp, passage in zip(surcharges, passages, strict=True))
    return (Clause(inner=(Choose(),), items=tuple(options)),)

"""Lowers variations.lark."""

from typing import NamedTuple

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._closers import about_each_attack
from warlex.lower.prose._fit import is_counted
from warlex.lower.prose._shared import (
    YOU,
    Effects,
    Results,
    Sign,
    Timings,
    is_relation,
    without_not,
)
from warlex.lower.prose.actions import verb
from warlex.lower.prose.clauses import ordered, said
from warlex.lower.prose.conditions import all_of, any_of, negated
from warlex.lower.prose.details import detailed_passive
from warlex.lower.prose.nouns import modified
from warlex.lower.prose.scopes import in_timings
from warlex.lower.prose.sentences import linked
from warlex.lower.syntax import (
    Act,
    Action,
    Amount,
    Clause,
    Condition,
    Detail,
    Distance,
    Effect,
    Grant,
    Heal,
    If,
    LimitAct,
    Manner,
    Modifier,
    ModifyCharacteristic,
    ModifyRoll,
    MortalWounds,
    Not,
    Phrase,
    Roll,
    RollCounts,
    RollDice,
    Scope,
    Sentence,
    State,
    While,
    Within,
    WoundsLeft,
    walk,
)
from warlex.model.ir.base import span_over
from warlex.model.ir.vocabulary import RollOperation
from warlex.parser.words import Word

_TRAITS = (Grant, ModifyCharacteristic, ModifyRoll)


class OtherAmount(NamedTuple):
    """ ", or adding 2 instead"."""

    # None where only the number is said again.
    operation: RollOperation | None
    amount: Amount


class Elsewhere(NamedTuple):
    """ ", or anywhere that is more than 9" from it if…"."""

    details: tuple[Detail, ...]


class OtherCount(NamedTuple):
    """ ", or up to 3 instead"."""

    most: int


Variation = OtherCount | Effects | Roll | Results | Distance | OtherAmount | Phrase | Elsewhere


def varied(sentence: Sentence, variation: Variation, scope: Scope, *, words: list[Word]) -> Sentence:
    """ ", or up to 6" instead if…" says the last effect again with one part changed."""
    usual = sentence[-1].effects
    amounts = {effect.amount if isinstance(effect, ModifyCharacteristic) else None for effect in usual}
    as_one = isinstance(variation, OtherAmount) and len(amounts) == 1 and None not in amounts
    require(isinstance(scope, If | While) and (len(usual) == 1 or as_one), "there is no one effect to vary")
    last = usual[0]
    said_instead = any(word.text == "instead" for word in words)
    require(said_instead or not isinstance(variation, Phrase), "ambiguous: that may be a further object")
    no_choice = _only_goes_further(last, variation) or _only_keeps_further_off(last, variation)
    may = isinstance(last, Act) and last.modality == "can" and words[-1].text != ")"
    require(
        not may or said_instead or no_choice,
        "ambiguous: that may be a choice or a replacement",
    )
    first, scope = about_each_attack(sentence[-1], scope)
    effects = tuple(effect for each in usual for effect in _varied(each, variation))
    other = Clause(effects=effects, closers=(scope,), marks=("instead",))
    return linked((*sentence[:-1], first), "or", other)


def _varied(last: Effect, variation: Variation) -> tuple[Effect, ...]:
    match variation, last:
        case Phrase(), Act(action=Action(object=Phrase() as usual) as action) if (
            usual.filters == variation.filters and usual.noun == variation.noun
        ):
            return (amend(last, action=amend(action, object=variation)),)
        case OtherCount(), Act(action=Action(object=Phrase(quantifier="up_to") as usual) as action):
            return (amend(last, action=amend(action, object=amend(usual, count=variation.most))),)
        case OtherCount(), Heal(up_to=True):
            return (amend(last, amount=variation.most),)
        case Elsewhere(), Act(action=Action(verb="be_set_up") as action):
            return (amend(last, action=amend(action, details=variation.details)),)
        case Results(), RollCounts() if last.roll.lowest and last.roll.highest is None:
            return (amend(last, roll=last.roll.but(lowest=variation.lowest, span=None)),)
        case Roll(), RollCounts() if last.roll.types == variation.types:
            return (amend(last, roll=variation),)
        case OtherAmount(), ModifyRoll() | ModifyCharacteristic() if variation.operation in (
            None,
            last.operation,
        ):
            return (amend(last, amount=variation.amount),)
        case [Heal(amount=amount, up_to=False)], Act(
            action=Action(object=Phrase(noun="wound") as wounds) as action
        ):
            return (amend(last, action=amend(action, object=amend(wounds, count=amount))),)
        case Distance(), Act(action=Action() as action) if any(
            isinstance(d, Distance) for d in action.details
        ):
            details = tuple(variation if isinstance(d, Distance) else d for d in action.details)
            return (amend(last, action=action.but(details=details)),)
        case OtherAmount(operation=None), Heal() | MortalWounds() if last.amount is not None:
            return (amend(last, amount=variation.amount),)
        case [Grant(against=None) as other], Grant() if last.against:
            # The other ability is against the same things.
            return (other.but(against=last.against),)
        case [first, *others], _ if type(first) is type(last):
            return tuple(effect for effect in (first, *others) if isinstance(effect, Effect))
    raise MisfitError("the words after ‘or’ vary nothing in the effect before them")


def other_distance(move: Phrase | None, length: Amount) -> Distance:
    require(move is None or move.filters == (State(state="normal"),), "that is another type of move")
    return Distance(up_to=length)


def other_count(most: int) -> OtherCount:
    return OtherCount(most)


def other_result(lowest: int) -> Results:
    return Results(lowest, None)


def other_amount(operation: Sign | None, amount: Amount) -> OtherAmount:
    return OtherAmount(operation, amount)


def _only_goes_further(last: Effect, variation: object) -> bool:
    """Leave to move up to 9" includes leave to move up to 6", so a choice and a replacement are the same."""
    usual = [part.up_to for part in walk(last) if isinstance(part, Distance)]
    match usual, variation:
        case [int(shorter)], Distance(up_to=int(longer)):
            return shorter <= longer
    return False


def varied_condition(usual: Condition, case: Condition, other: Condition) -> Condition:
    """In "if A or, if B, if C", B says which of the other two is asked."""
    return any_of(all_of(negated(case), usual), all_of(case, other))


def _only_keeps_further_off(last: Effect, variation: object) -> bool:
    """Leave to be set up over 6" away includes leave to be set up over 9" away, so that is no choice."""
    if not isinstance(variation, Elsewhere):
        return False
    match [[n.condition for n in walk(side) if isinstance(n, Not)] for side in (last, variation.details)]:
        case [[Within(distance=int(nearer)) as usual], [Within(distance=int(further)) as other]]:
            return nearer < further and usual.but(distance=further) == other
    return False


def other_object(thing: Phrase) -> Phrase:
    require(is_counted(thing), "only the number of the things can be said again")
    return thing


def elsewhere(*details: Detail) -> Elsewhere:
    action = verb("be_set_up")
    for detail in (Manner(manner="anywhere"), *details):
        action = detailed_passive(action, detail)
    return Elsewhere(action.details)


def both_with_wounds(sentence: Sentence, wounds: Amount | None) -> Sentence:
    """After "return A, or B instead if…", the wounds are those of whichever is returned."""
    require(len(sentence) > 1 and sentence[-1].link == "or", "those words belong to the verb before them")
    return (*sentence[:-2], *(_with_wounds(clause, WoundsLeft(wounds=wounds)) for clause in sentence[-2:]))


def _with_wounds(clause: Clause, wounds: WoundsLeft) -> Clause:
    match clause.effects:
        case [Act(action=Action() as action) as effect]:
            return clause.but(effects=(amend(effect, action=detailed_passive(action, wounds)),), span=None)
    raise MisfitError("nothing is returned that could have those wounds")


def other_dice(sentence: Sentence, other: RollDice, test: Scope) -> Sentence:
    """ ", or roll four D6 if…" replaces the dice before it, with or without "instead"."""
    last = sentence[-1]
    rolls = last.inner[-1:] and isinstance(last.inner[-1], RollDice) and not last.effects
    require(rolls and isinstance(test, If), "no dice are rolled that these could stand for")
    span = span_over(other, test)
    return linked(sentence, "or", Clause(inner=(other,), closers=(test,), marks=("instead",), span=span))


def with_further_trait(sentence: Sentence, trait: Effects, scope: Scope) -> Sentence:
    """ "It has +1 OC while it is engaged, and +1 Ld while it is not"."""
    require(sentence[-1].closers, "ambiguous: the condition at the end may cover one effect or both")
    return linked(sentence, "and", _further(sentence[-1], trait, scope).but(closers=(scope,)))


def with_trait_as_well(sentence: Sentence, trait: Effects, scope: Scope) -> Sentence:
    """ "It has Stealth, and +1 OC as well if it is engaged"."""
    return with_trait_if(sentence, scope, trait)


def with_trait_if(sentence: Sentence, scope: Scope, trait: Effects) -> Sentence:
    """ "It has Stealth and, if it is engaged, +1 OC"."""
    require(not sentence[-1].closers, "ambiguous: the condition before it may or may not cover it")
    return linked(sentence, "and", _further(sentence[-1], trait, scope).but(openers=(scope,)))


def _further(last: Clause, trait: Effects, scope: Scope) -> Clause:
    has = last.subject and last.effects and all(isinstance(e, _TRAITS) for e in last.effects)
    require(has and last.subject != YOU, "‘and’ follows nothing that a subject has")
    require(isinstance(scope, If | While), "only a condition can set it apart")
    return ordered(trait).but(span=span_over(scope, *trait))


def said_of_the_others(sentence: Sentence, modifier: Modifier, effects: Effects) -> Sentence:
    """ "Those" are things of the same sort, with this description in place of the one before."""
    last = sentence[-1]
    first = last.subject
    if not (isinstance(first, Phrase) and first.plural and first.relative and first.modifiers == 1):
        raise MisfitError("‘those’ must follow several things with one description")
    require(modifier.relative and not last.closers, "ambiguous: ‘those’ may be all of them or only some")
    require(_is_a_rival(first.filters[-1], modifier.condition), "ambiguous: ‘those’ may be among the first")
    sort = first.but(filters=first.filters[:-1], modifiers=0, relative=False)
    others = modified(sort, modifier).but(span=modifier.condition.span)
    clause = said(others, effects).but(span=span_over(others, *effects), link="and", parted=True)
    return (*sentence, clause)


def _is_a_rival(first: Condition, second: Condition) -> bool:
    """Whether they ask the same question, so that the second does not narrow the first."""
    one, other = without_not(first), without_not(second)
    return one == other or all(is_relation(part, "targeting") for part in (one, other))


def but_not_then(sentence: Sentence, timings: Timings, *, words: list[Word]) -> Sentence:
    """ "You can only use it once per battle, and not in the first battle round"."""
    last = sentence[-1]
    match last.effects:
        case [LimitAct(subject=subject, action=action)] if not last.closers:
            negation = next(word for word in reversed(words) if word.text == "not")
            when = in_timings(timings).but(span=(negation.start, words[-1].end))
            ban = Act(subject=subject, modality="cannot", action=action, span=when.span)
            return (
                *sentence,
                Clause(link="and", subject=last.subject, openers=(when,), effects=(ban,), span=when.span),
            )
    raise MisfitError("‘not’ and a time must follow a limit on how often")

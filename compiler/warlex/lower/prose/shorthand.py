"""Lowers shorthand.lark."""

from typing import Literal

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._fit import fits, sorts_of
from warlex.lower.prose._shared import (
    FRIENDLY,
    GAP,
    YOU,
    Bounds,
    Determiner,
    Effects,
    Passages,
    Sign,
    conjuncts,
)
from warlex.lower.prose.actions import becomes
from warlex.lower.prose.clauses import ordered, said
from warlex.lower.prose.conditions import all_of, any_of, holds, negated
from warlex.lower.prose.descriptions import relation
from warlex.lower.prose.lists import Options, one_of
from warlex.lower.prose.names import named_of
from warlex.lower.prose.nouns import described, determined, modified
from warlex.lower.prose.orders import change_by, scale
from warlex.lower.prose.outcomes import act
from warlex.lower.prose.scopes import own_position
from warlex.lower.prose.sentences import closed, linked, opened
from warlex.lower.prose.timing import Events, at_moment, phase_period
from warlex.lower.prose.traits import Names, characteristic_bonus, grant, of_the_subject
from warlex.lower.syntax import (
    Ability,
    Act,
    Action,
    Amount,
    Anaphor,
    Called,
    Choose,
    Clause,
    Condition,
    Doing,
    Event,
    ForEach,
    ForPurposes,
    Grant,
    GrantRule,
    Group,
    Holds,
    If,
    IgnoreModifiers,
    Involving,
    Is,
    Keyword,
    Limit,
    Limited,
    Manner,
    May,
    Modifier,
    ModifyCharacteristic,
    ModifyRoll,
    Named,
    Otherwise,
    Passage,
    Phrase,
    Relation,
    Reroll,
    Role,
    Roll,
    Scope,
    Select,
    Sentence,
    SetState,
    Thing,
    Trigger,
    Until,
    When,
    While,
    members_of,
    noun_in,
    pointer_to,
    walk,
)
from warlex.model.ir.base import span_over
from warlex.model.ir.rule import Remark
from warlex.model.ir.sorts import UNITS_AND_MODELS
from warlex.model.ir.vocabulary import Operation, Phase, RollName
from warlex.parser.words import Word

_OWNERS = (Role(role="this_unit"), Role(role="this_model"))


def or_vice_versa(sentence: Sentence) -> Sentence:
    """ "It loses A and gains B" is one option, and losing B for A the other."""
    match sentence:
        case [
            Clause(effects=[Grant(operation="lose") as lost], closers=[], inner=[]) as first,
            Clause(effects=[Grant(operation="gain") as gained], subject=None, openers=[], closers=[]),
        ]:
            back = lost.but(granted=gained.granted), gained.but(granted=lost.granted)
            choice = one_of(tuple(Passage(clauses=(Clause(effects=e),)) for e in ((lost, gained), back)))
            return (amend(first, inner=choice.inner, effects=(), items=choice.items),)
    raise MisfitError("ambiguous: nothing shows what ‘vice versa’ changes round")


def lacks_but_has(sentence: Sentence, clause: Clause) -> Sentence:
    *earlier, last = sentence
    match last.effects:
        case [Grant(operation="deny") as denied]:
            lacking = last.but(effects=(denied.but(span=span_over(denied, clause)),))
            return linked((*earlier, lacking), "but", clause)
    raise MisfitError("‘but instead’ must follow something that the subject does not have")


def until_first(ends: tuple[Trigger, ...], clause: Clause, *, words: list[Word]) -> Clause:
    return amend(clause, openers=(Until(ends=ends, span=(words[0].start, words[-1].end)), *clause.openers))


def selected_until(sentence: Sentence, clause: Clause) -> Sentence:
    """A comma stands for a full stop in "select one unit, until the end of the turn, that unit…"."""
    last = sentence[-1]
    selects = bool(last.effects) and isinstance(last.effects[-1], Select) and not last.closers
    require(selects, "a comma alone does not join these clauses")
    return linked(sentence, "semicolon", clause)


def and_any_of(first: Condition, *others: Condition) -> Condition:
    return all_of(first, any_of(*others))


def each_placed(first: Phrase, second: Phrase, position: Condition) -> Group:
    members = tuple(modified(member, Modifier(condition=position)) for member in (first, second))
    spanned = (new.but(span=old.span) for new, old in zip(members, (first, second), strict=True))
    return Group(conjunction="and", members=tuple(spanned))


def of_the_charge_targets(determiner: Determiner) -> Phrase:
    targeted = Relation(relation="targeted_by", object=pointer_to("charge"))
    unit = Phrase(noun="unit", quantifier="a", filters=(targeted,), plural=determiner.number != 1)
    return determined(determiner, unit)


def a_target(*adjectives: Condition) -> Phrase:
    """With no noun, it is not what a later "that unit" means."""
    return described(*adjectives, Phrase(noun=None, quantifier="a"))


def every_point() -> Phrase:
    return Phrase(noun="point", quantifier="all")


def each_units(keywords: Condition) -> Phrase:
    """With no article, the apostrophe belongs after the plural."""
    filters = (FRIENDLY, *conjuncts(keywords))
    return Phrase(noun="unit", quantifier="all", filters=filters, plural=True, bare=True)


def made_and_targets(attack: Phrase, made: Action, target: Thing) -> Events:
    require(attack.noun == "attack" and made.verb == "be_made", "only an attack is made and has a target")
    aimed = Involving(preposition="against", thing=target)
    return (Event(subject=attack, action=amend(made, details=(*made.details, aimed))),)


def while_the_subject(clause: Clause, state: Condition, *, words: list[Word]) -> Clause:
    """In "it has Stealth while within 6" of a VEHICLE", the subject is what must be there."""
    subject = clause.subject
    if subject is not None and sorts_of(subject) <= UNITS_AND_MODELS and subject != YOU:
        has = all(
            isinstance(effect, Grant | ModifyCharacteristic | ModifyRoll | Reroll)
            for effect in clause.effects
        )
        require(has and fits("unit", state), "the condition needs a subject")
    else:
        own_position(state)
    start = next(word.start for word in reversed(words) if word.text in ("while", "whilst"))
    # With a plural subject, it is asked of each.
    it = Anaphor(pointer="it", plural=True) if isinstance(subject, Phrase) and subject.plural else GAP
    span = start, words[-1].end
    return closed(
        clause, While(condition=Holds(subject=it, predicate=state, span=span), span=span), words=words
    )


def done_successfully(action: Doing) -> Action:
    if not isinstance(action, Action) or action.verb not in (
        "attempt",
        "manifest",
        "perform",
        "operate",
        "open",
        "close",
    ):
        raise MisfitError("that is not something that can fail")
    return amend(action, details=(Manner(manner="successfully"), *action.details))


def sets_up_there(thing: Phrase) -> Action:
    there = Involving(preposition="on", thing=Role(role="the_battlefield"))
    return Action(verb="set_up", object=thing, details=(there,))


def has_it_changed(names: Names, operation: Operation, amount: Amount, bounds: Bounds | None) -> Effects:
    return change_by(operation, of_the_subject(names), amount, bounds)


def has_it_scaled(names: Names, operation: Operation, bounds: Bounds | None) -> Effects:
    return scale(operation, of_the_subject(names), bounds)


def gains_as_if(granted: Thing, sort: Phrase) -> Effects:
    require(isinstance(granted, Named | Ability), "‘as if’ must follow one ability")
    treated = SetState(subject=GAP, state=Is(thing=sort), treated=True)
    return ForPurposes(purposes=granted), treated, *grant(granted, None, None)


def replaces_the_holder(owner: Thing, name: str) -> Effects:
    title = named_of(owner, name)
    return (SetState(subject=GAP, state=Is(thing=title), instead_of=title),)


def has_these_rules(subject: Thing, passages: Passages) -> Clause:
    owned = all(any(node in _OWNERS for node in walk(passage)) for passage in passages)
    require(isinstance(subject, Phrase) and owned, "each item must say what ‘this unit’ has")
    return Clause(inner=(GrantRule(subject=subject, implied=True),), items=passages)


def eligible_for_one(subject: Thing, options: Options) -> Clause:
    """Each of several units has a choice of its own."""
    passages = tuple(_as_eligibility(option) for option in options if isinstance(option, Passage))
    require(len(passages) == len(options), "the options are not things for a unit to do")
    if isinstance(subject, Phrase) and subject.quantifier == "all" and subject.noun:
        each = ForEach(things=subject.but(plural=False, bare=False), span=subject.span)
        return Clause(openers=(each,), inner=(Choose(),), items=passages, subject=pointer_to(subject.noun))
    return Clause(inner=(Choose(),), items=passages, subject=subject)


def _as_eligibility(passage: Passage) -> Passage:
    clauses = []
    for clause in passage.clauses:
        orders = all(isinstance(effect, Act) and effect.modality == "must" for effect in clause.effects)
        require(not clause.effects or (orders and clause.subject == YOU), "that is nothing for a unit to do")
        eligible = tuple(effect.but(modality="eligible") for effect in clause.effects)
        clauses.append(
            clause.but(subject=None, effects=eligible, items=tuple(map(_as_eligibility, clause.items)))
        )
    return passage.but(clauses=tuple(clauses))


def first_that_applies(scope: Scope | None, passages: Passages) -> Clause:
    """Nobody chooses where the items are "If…" and "Otherwise…"."""
    openers = [type(opener) for passage in passages for opener in passage.clauses[0].openers[:1]]
    require(openers == [If, Otherwise] and len(passages) == 2, "ambiguous: nothing says which item applies")
    return Clause(openers=(scope,) if scope else (), items=passages)


def declares_it_will(subject: Thing, action: Doing, *, words: list[Word]) -> Clause:
    return amend(said(subject, act("must", (action,), words=words)), inner=(May(),))


def for_each_combination(
    effects: Effects, whole: Thing, aside: Remark | None, combinations: tuple[Thing, ...]
) -> Clause:
    require(whole == Role(role="your_army"), "only an army contains combinations of units")
    items = []
    for things in combinations:
        require(not isinstance(things, Group) or things.conjunction == "and", "that is no combination")
        parts = (holds(whole, relation("containing", member)) for member in members_of(things))
        test = If(condition=all_of(*parts), span=things.span)
        items.append(Passage(clauses=(ordered(effects).but(openers=(test,)),)))
    return Clause(items=tuple(items), remarks=(aside,) if aside else ())


def in_so_many_phases(
    moments: tuple[Literal["start", "end"], ...], times: int, phase: Phase, clause: Clause
) -> Clause:
    require(clause.inner[:1] == (May(),), "nothing says which of the phases are meant")
    when = When(triggers=(Trigger(timings=at_moment(moments, phase_period("your", None, (phase,)))),))
    return amend(clause, openers=(Limited(limit=Limit(times=times, period="battle")), when, *clause.openers))


def remarked_on(clause: Clause, aside: Remark) -> Clause:
    return clause.but(remarks=(*clause.remarks, aside))


def opened_with_remark(opener: Scope, aside: Remark, clause: Clause, *, words: list[Word]) -> Clause:
    return remarked_on(opened(opener, clause, words=words), aside)


def no_penalty_but(
    types: tuple[RollName, ...], cause: Condition, excepted: Phrase, *, words: list[Word]
) -> Effects:
    span = next(word.start for word in reversed(words) if word.text == "excluding"), words[-1].end
    require(excepted.noun == "attack" and excepted.bare, "only a sort of attack can keep its penalty")
    filters = Relation(relation="belonging_to", object=GAP), negated(all_of(*excepted.filters)).but(span=span)
    attacks = excepted.but(filters=filters)
    return (IgnoreModifiers(rolls=(Roll(types=types, subject=attacks),), cause=cause),)


def except_those_that(condition: Condition) -> Modifier:
    return Modifier(condition=negated(condition))


def and_vice_versa(sentence: Sentence) -> Sentence:
    """In "while A are rising, B are sinking", only one of the two sides is rising at a time."""
    match sentence:
        case [
            Clause(
                openers=[
                    While(condition=Holds(subject=Phrase() as first, predicate=Called() as lead) as test)
                ],
                subject=Phrase() as second,
                effects=[SetState(state=Called() as lag)],
                closers=[],
                inner=[],
            ) as clause
        ]:
            sided = all(any(isinstance(part, Keyword) for part in side.filters) for side in (first, second))
            require(sided, "ambiguous: one side takes in the other, so a keyword may have been lost")
            back = clause.but(
                openers=(While(condition=test.but(subject=second), span=test.span),), subject=first
            )
            handovers = (
                step.but(span=clause.span)
                for sides in ((first, second), (second, first))
                for step in _takes_over(*sides, lead, lag)
            )
            return clause, back, *handovers
    raise MisfitError("ambiguous: nothing shows what ‘vice versa’ changes round")


def _takes_over(gainer: Phrase, loser: Phrase, lead: Called, lag: Called) -> Sentence:
    """The sides keep their places until the next handover, even if one of them has no units left."""
    event = Event(subject=gainer, action=becomes(lead))
    when = When(triggers=(Trigger(events=(event,)),), span=lead.span)
    return tuple(
        said(side, (SetState(subject=GAP, state=state, span=lead.span),)).but(openers=(when,))
        for side, state in ((loser, negated(lead)), (loser, lag), (gainer, negated(lag)))
    )


def you_can_each(*orders: Effects) -> Clause:
    effects = tuple(effect for order in orders for effect in order)
    free = all(isinstance(effect, Reroll | IgnoreModifiers) for effect in effects)
    require(free, "ambiguous: you may be allowed all of the items, or one")
    return ordered(tuple(effect.but(optional=True, span=None) for effect in effects))


def all_but(units: Phrase, granted: Thing, exception: Modifier) -> Clause:
    """In "BEAST units have the SWIFT keyword (excluding MONSTER units)", those are among the subject."""
    require(noun_in(granted) == "keyword" and exception.nouns, "the exception belongs to the words before it")
    subject = modified(units, exception).but(span=span_over(units, exception))
    return said(subject, grant(granted, None, None))


def bonus_to_all_but(things: Phrase, sign: Sign, amount: Amount, names: Names, exception: Modifier) -> Clause:
    require(exception.nouns, "the exception belongs to the words before it")
    subject = modified(things, exception).but(span=span_over(things, exception))
    return said(subject, characteristic_bonus(sign, amount, names, None))

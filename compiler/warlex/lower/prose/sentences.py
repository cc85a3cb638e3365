"""Lowers sentences.lark."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._closers import (
    about_each_attack,
    after_the_transport,
    as_their_attacks,
    as_while_targeting,
    barred_unless,
    ends_in_a_choice_set_apart,
    while_targeting,
)
from warlex.lower.prose._shared import SAME, YOU, Bounds, Passages, Rolls, Sign, without_not
from warlex.lower.prose._words import first_verb
from warlex.lower.prose.clauses import marked, ordered
from warlex.lower.prose.details import require_no_further_effect
from warlex.lower.prose.lists import one_of
from warlex.lower.prose.orders import change
from warlex.lower.prose.rolls import roll_choice
from warlex.lower.prose.scopes import as_a_trigger
from warlex.lower.syntax import (
    Act,
    Action,
    AllOf,
    Amount,
    Anaphor,
    Called,
    Clause,
    Condition,
    Despite,
    Detail,
    Did,
    Does,
    DoingSo,
    Done,
    Effect,
    Event,
    Holds,
    If,
    Involving,
    Is,
    LimitAct,
    Link,
    Manner,
    May,
    ModifyCharacteristic,
    ModifyRoll,
    Named,
    Not,
    OnAttack,
    OnResult,
    Otherwise,
    Passage,
    Phrase,
    Proviso,
    Reroll,
    Roll,
    RollDice,
    Scope,
    Select,
    Sentence,
    SetState,
    Thing,
    Timing,
    Trigger,
    Until,
    Was,
    When,
    While,
    is_pronoun,
    noun_in,
    pointer_to,
    walk,
)
from warlex.model.ir.base import span_over
from warlex.model.ir.edits import replaced
from warlex.model.ir.verbs import VERBS
from warlex.parser.words import Word


class InPlaceOf(NamedTuple):
    thing: Thing


class OnlyThat(NamedTuple):
    """Leave that names one thing is for no other anyway."""

    thing: Thing


class Beside(NamedTuple):
    thing: Thing


def despite_alone(condition: Condition) -> Sentence:
    return (Clause(inner=(Despite(condition=condition),)),)


def linked(sentence: Sentence, link: Link, clause: Clause, *, words: Sequence[Word] = ()) -> Sentence:
    sentence = _sharing_a_subject(sentence, clause)
    if link != "stop" and sentence[-1].subject not in (None, YOU) and clause.subject == YOU:
        require(not any(map(_is_done_by_units, clause.effects)), "that is said of the subject before it")
    start = clause.span[0] if clause.span else None
    own = [word.text for word in words if start is not None and word.start >= start]
    before = [word.text for word in words if start is not None and word.start < start]
    require(not sentence[-1].items, "a list ends its sentence")
    if link == "and" and before[-2:] != [",", "and"] and _goes_on_rerolling(sentence[-1], clause):
        clause = clause.but(effects=tuple(effect.but(optional=True) for effect in clause.effects))
    link = "then" if link == "and" and "then" in own and not clause.openers else link
    return (*sentence, clause.but(link=link, parted=before[-2:] == [",", "and"]))


def _goes_on_rerolling(first: Clause, second: Clause) -> bool:
    """In "you can re-roll A and re-roll B instead", the two are offered together."""
    offered = any(isinstance(effect, Reroll) and effect.optional for effect in first.effects[-1:])
    rerolls = all(isinstance(effect, Reroll) for effect in second.effects)
    return offered and rerolls and "instead" in second.marks and not (first.closers or second.openers)


def _is_done_by_units(effect: Effect) -> bool:
    if not isinstance(effect, Act) or not isinstance(action := effect.action, Action):
        return False
    moves = noun_in(action.object) in ("move", "charge")
    return action.verb != "resolve" and (moves or VERBS[action.verb].units_only)


def _sharing_a_subject(sentence: Sentence, clause: Clause) -> Sentence:
    """In "add 1 to the Move characteristic and add 1 to the Toughness of it", both are its."""
    last, later = sentence[-1], clause.effects[0] if clause.effects else None
    unowned = [
        e for e in last.effects if isinstance(e, ModifyCharacteristic) and e.subject == pointer_to("attack")
    ]
    if not unowned or not isinstance(later, ModifyCharacteristic) or clause.openers:
        return sentence
    subject = clause.subject or later.subject
    return (
        *sentence[:-1],
        last.but(effects=tuple(e.but(subject=subject) if e in unowned else e for e in last.effects)),
    )


def with_aside(sentence: Sentence, aside: Sentence) -> Sentence:
    if _says_what_failing_costs(sentence[-1], aside[0]):
        failed = If(condition=Not(condition=Done()), span=aside[0].openers[0].span)
        aside = (aside[0].but(openers=(failed,)), *aside[1:])
    *earlier, last = aside[0].but(link="aside"), *aside[1:]
    return (*sentence, *earlier, last.but(ends_aside=True))


def _says_what_failing_costs(demand: Clause, aside: Clause) -> bool:
    """In "it must end that move there (otherwise, it cannot make that move)", the demand is what fails."""
    match demand.effects[-1:], aside.openers, aside.effects:
        case [Act(modality="must")], [Otherwise()], [Act(modality="cannot", action=Action(object=move))]:
            return move == pointer_to("move") and move in walk(demand)
    return False


def with_contrary_aside(sentence: Sentence, aside: Sentence) -> Sentence:
    return with_aside(sentence, aside)


def closed_in_brackets(clause: Clause, closer: Scope, *, words: list[Word]) -> Clause:
    """A condition in brackets is on the effect just before it, and on no earlier one."""
    return marked("bracketed", closed(clause, closer, words=words))


def alternative(sentence: Sentence, clause: Clause) -> Sentence:
    *earlier, last = sentence
    match (*last.effects, *clause.effects):
        case [Reroll(roll=Roll(count=1)) as first, Reroll(roll=Roll(count=1)) as second] if (
            not clause.openers
        ):
            (roll,) = roll_choice(first.roll, second.roll)
            require(isinstance(roll, Roll) and first.optional == second.optional, "those re-rolls differ")
            return (*earlier, last.but(effects=(amend(first, roll=roll),), closers=clause.closers, span=None))
    if "instead" in clause.marks:
        if clause.subject is None and len(clause.closers) == 1:
            last, closer = about_each_attack(last, clause.closers[0])
            clause = clause.but(closers=(closer,))
        return linked((*earlier, last), "or", clause)
    return (*earlier, _choice_between(last, clause))


def _choice_between(first: Clause, second: Clause) -> Clause:
    """ "You can do this or you can do that" is a choice, under the scopes that open the first."""
    require(not (first.items or first.closers or second.closers), "ambiguous: the choice has no clear end")
    conditional = second.openers and isinstance(second.openers[0], If)
    both_permit = not second.openers and _permits(first) and _permits(second)
    require(conditional or both_permit, "‘or’ between effects needs a condition, or ‘can’ on both sides")
    options = first.but(openers=(), link="stop", marks=()), second
    if both_permit and first.subject and is_pronoun(second.subject):
        # The options share one subject, since neither can refer to what the other speaks of.
        options = options[0].but(subject=None), second.but(subject=None)
    choice = one_of(tuple(Passage(clauses=(option,)) for option in options))
    return choice.but(link=first.link, openers=first.openers, subject=first.subject, marks=first.marks)


def _permits(clause: Clause) -> bool:
    """Whether it is a single permission, so that the "or" can part nothing smaller."""
    match clause.inner, clause.effects:
        case ([], [Reroll(optional=True) | Act(modality="can")]) | ([May()], [_]):
            return True
    return False


def glossed(sentence: Sentence, passages: Passages) -> Sentence:
    """A list after a whole clause says what a named state means, or carries on from a selection or roll."""
    lead_in, clause = sentence[-1], Clause(items=passages)
    states = [effect.state for effect in lead_in.effects if isinstance(effect, SetState)]
    if any(isinstance(s, Called) or (isinstance(s, Is) and isinstance(s.thing, Named)) for s in states):
        return linked(sentence, "stop", clause.but(marks=("gloss",)))
    last = lead_in.effects[-1] if lead_in.effects else None
    if isinstance(last, Act) and all(_says_what_it_does(passage.clauses[0], last) for passage in passages):
        return linked(sentence, "stop", clause.but(marks=("gloss",)))
    if last is None and lead_in.inner and isinstance(lead_in.inner[-1], RollDice):
        timed = all(isinstance(closer, When) for closer in lead_in.closers)
        require(timed and not lead_in.items, "only its time can come between a roll and its results")
        inner = (*lead_in.closers, *lead_in.inner)
        return (*sentence[:-1], lead_in.but(inner=inner, closers=(), items=passages))
    if clause.lists_results and isinstance(last, ModifyRoll):
        return linked(sentence, "colon", clause)
    require(not lead_in.closers, "ambiguous: the words before the list may or may not cover it")
    rolled = (
        isinstance(last, Act) and isinstance(last.action, Action) and isinstance(last.action.object, Roll)
    )
    if isinstance(last, Select) or rolled:
        return linked(sentence, "then", clause)
    meanwhile = all(_is_meanwhile(passage.clauses[0]) for passage in passages)
    require(isinstance(last, Act) and meanwhile, "the list does not follow from the words before it")
    return linked(sentence, "stop", clause.but(openers=(DoingSo(),)))


def _says_what_it_does(item: Clause, act: Act) -> bool:
    """After "it activates its Furnace:", "When a unit’s Furnace activates, …" holds whoever does so."""
    match item.openers[:1], act.action:
        case [
            When(triggers=[Trigger(timings=[], events=[Event(action=Action() as done) as event])])
        ], Action():
            names = [{n.name for n in walk(side) if isinstance(n, Named)} for side in (event, act.action)]
            of_anyone = any(isinstance(n, Phrase) and n.quantifier == "a" for n in walk(event.subject))
            return (
                of_anyone and event.moment == "when" and done.verb == act.action.verb and names[0] == names[1]
            )
    return False


def _is_meanwhile(clause: Clause) -> bool:
    events = [event for event in walk(clause.openers[:1]) if isinstance(event, Event)]
    return bool(events) and all(event.moment == "during" for event in events)


def continued(sentence: Sentence, clause: Clause) -> Sentence:
    run = clause.openers or not sentence[-1].closers or all(isinstance(e, ModifyRoll) for e in clause.effects)
    require(run, "the words before the comma open what follows")
    return linked(sentence, "comma", clause)


def continuation(clause: Clause, *, words: list[Word]) -> Clause:
    """A bare comma joins "adding 1 to the result", a further result, or the next of a run of orders."""
    opener = clause.openers[0] if clause.openers else None
    order = opener is None and clause.subject in (None, YOU)
    changes = any(isinstance(effect, ModifyCharacteristic) for effect in clause.effects[:1])
    require(order or changes or isinstance(opener, OnResult), "a comma alone does not join these clauses")
    require(words[0].text not in ("then", "instead"), "the word after the comma joins the clauses")
    return clause


def with_modifier(
    sentence: Sentence, operation: Sign, amount: Amount, rolls: Rolls, scope: Scope | None
) -> Sentence:
    last = (*sentence[-1].inner, *sentence[-1].effects)[-1:]
    require(last and isinstance(last[0], Act | RollDice), "no roll is made that this could modify")
    effects = ordered(change(operation, amount, rolls, None)).effects
    return linked(sentence, "comma", Clause(effects=effects, closers=(scope,) if scope else ()))


def opened(opener: Scope, clause: Clause, *, words: Sequence[Word] = ()) -> Clause:
    """ "If it is also engaged" adds to the condition before it."""
    own = [word.text for word in words if opener.span and word.start < opener.span[1]]
    if isinstance(opener, If | While) and "also" in own:
        clause = marked("also", clause)
    if isinstance(opener, If) and (asked := _asked_as_each_period_ends(opener, clause)):
        return asked
    if "instead" not in clause.marks:
        opener = as_a_trigger(opener, words)
    match opener:
        case While(condition=Holds(subject=Phrase(noun="objective_marker", quantifier="a")) as test) if (
            clause.subject == Anaphor(pointer="it")
            and not any(noun_in(part) in ("unit", "model") for part in walk(test) if isinstance(part, Thing))
        ):
            # The condition speaks of nothing else that "it" could be.
            clause = clause.but(
                subject=Anaphor(pointer="it", noun="objective_marker", span=clause.subject.span)
            )
    if _is_asked_throughout(opener, clause):
        return amend(clause, openers=(*clause.closers, opener), closers=())
    return amend(clause, openers=(opener, *clause.openers))


def _asked_as_each_period_ends(asks: If, clause: Clause) -> Clause | None:
    """ "If it did so in a phase, at the end of that phase" asks, as each phase ends, about that one."""
    match clause.openers:
        case [
            When(
                triggers=[Trigger(events=[], timings=[Timing(moment="end", which="current") as end]) as ends]
            ) as when,
            *rest,
        ]:
            whichever, this = Timing(period=end.period), Timing(period=end.period, which="current")
            if any(isinstance(part, Did) and part.during == whichever for part in walk(asks)):
                each = when.but(triggers=(ends.but(timings=(end.but(which=None),)),))
                return amend(clause, openers=(each, replaced(asks, whichever, this), *rest))
    return None


def _is_asked_throughout(opener: Scope, clause: Clause) -> bool:
    """ "While a unit is visible, it has +1 OC until X" is tested until then, and not just once."""
    match opener, clause:
        case While(condition=Holds(subject=Phrase(quantifier="a"))), Clause(
            openers=[], inner=[], closers=[Until() as until], effects=[ModifyCharacteristic()]
        ):
            return not any(isinstance(part, Anaphor) for part in walk(until))
    return False


def while_not_so(clause: Clause, *, words: list[Word]) -> Clause:
    """ "While it is not" is the other case of the state that was last asked about."""
    other_case = Otherwise(span=(words[0].start, words[3].end))
    return marked("not_so", amend(clause, openers=(other_case, *clause.openers)))


def for_each_result(clause: Clause, result: OnResult) -> Clause:
    """ "It suffers 1 mortal wound for each 4+" says last what is usually said first."""
    require(clause.effects and not (clause.inner or clause.closers), "the result has no clear scope")
    return amend(clause, openers=(result, *clause.openers))


def opened_list(opener: Scope, passages: Passages) -> Clause:
    return Clause(openers=(opener,), items=passages)


def instead_list(passages: Passages) -> Clause:
    return Clause(items=passages, marks=("instead",))


def runs_on(opener: Scope, clause: Clause, *, words: list[Word]) -> Clause:
    """An opener with no comma after it."""
    later = clause.openers[0] if clause.openers else None
    if not isinstance(later, When):
        return opened(opener, clause, words=words)
    events = later.triggers[0].events
    if dated := _done_meanwhile(opener, later):
        return opened(dated, clause.but(openers=clause.openers[1:]), words=words)
    if isinstance(opener, When):
        require(
            Anaphor(pointer="it") not in [event.subject for event in events],
            "ambiguous: ‘it’ could be either of two",
        )
        if both := _in_that_phase(opener, later):
            return opened(both, clause.but(openers=clause.openers[1:]), words=words)
    after_an_action = isinstance(opener, If) or (isinstance(opener, When) and opener.triggers[0].events)
    require(
        not (after_an_action and events) or first_verb(words, later) not in ("after", "before"),
        "ambiguous: the second event may come before the first or after it",
    )
    return opened(opener, clause, words=words)


def _done_meanwhile(test: Scope, time: When) -> If | None:
    """In "if it did not fail the test when making that Pact", the last words say when it failed."""
    match test, time.triggers:
        case If(condition=Holds() as holds), [
            Trigger(timings=[], events=[Event(moment="during", subject=None, action=Action() as during)])
        ] if isinstance(during.object, Anaphor) and during.object.noun == "instance":
            did = without_not(holds.predicate)
            if isinstance(did, Did) and isinstance(did.action, Action) and not (did.during or did.just):
                then = Proviso(proviso="while", condition=Holds(subject=SAME, predicate=Does(action=during)))
                span = span_over(test, time)
                deed = amend(did, action=amend(did.action, details=(*did.action.details, then)))
                said = deed if did is holds.predicate else Not(condition=deed)
                return If(condition=amend(holds, predicate=said), span=span)
    return None


def _in_that_phase(event: When, phase: When) -> When | None:
    """ "When it is selected to shoot in your Shooting phase" is one trigger."""
    (first, *others), (second, *more) = event.triggers, phase.triggers
    plain = not (others or more or first.timings or second.events or second.condition)
    if not plain or any(timing.moment or timing.which == "next" for timing in second.timings):
        return None
    span = span_over(event, phase)
    return When(triggers=(first.but(timings=second.timings, span=span),), span=span)


def closed(clause: Clause, closer: Scope, *, words: list[Word]) -> Clause:
    require(not clause.items, "a list ends its sentence")
    if clause.span and first_verb(words, closer) in ("this", "at", "in", "during"):
        undated = (n for n in walk(clause) if isinstance(n, Was) or (isinstance(n, Did) and not n.during))
        last_words = any(n.span and n.span[1] == clause.span[1] for n in undated)
        require(not last_words, "that time dates the action before it")
    test = closer.condition if isinstance(closer, If | While | Despite) else None
    if isinstance(test, Holds) and isinstance(test.predicate, AllOf):
        last = first_verb(words, test.predicate.conditions[-1])
        require(last not in ("can", "cannot"), "that is a further effect, not part of the condition")
    if test and "as_well" in clause.marks:
        said = [word.text for word in words if closer.span and word.start < closer.span[0]]
        require((",", "and") not in pairwise(said), "the condition is on the last of them alone")
    if test:
        require_no_further_effect(test, words)
    if isinstance(closer, If):
        why = "ambiguous: the condition may cover the last choice or both"
        require(not ends_in_a_choice_set_apart(clause, words), why)
    clause, closer = about_each_attack(as_their_attacks(clause, closer), closer)
    closer = as_while_targeting(clause, closer)
    if (aimed := while_targeting(clause, closer)) is not None:
        return aimed
    if isinstance(closer, If) and not clause.closers and (barred := barred_unless(clause, closer)):
        return barred
    before = [word.text for word in words if closer.span and word.start < closer.span[0]]
    set_off = isinstance(closer, Until) and before[-1:] == [","]
    return amend(clause, closers=(*clause.closers, after_the_transport(clause, closer)), set_off=set_off)


def trailed(clause: Clause, trailer: Bounds | InPlaceOf | Beside | OnlyThat | Detail | None) -> Clause:
    match trailer, clause:
        case Beside(), Clause(
            effects=[], items=[Passage(clauses=[Clause(effects=[Select()]) as first, last])]
        ):
            # The words of "select one to be active" make two clauses.
            return amend(clause, items=(Passage(clauses=(first, trailed(last, trailer))),))
    require(len(clause.effects) == 1, "ambiguous: the last words may cover one effect or all")
    (effect,) = clause.effects
    match trailer, effect:
        case InPlaceOf(thing), SetState():
            effect = amend(effect, instead_of=thing)
        case Beside(thing), SetState():
            effect = amend(effect, besides=thing)
        case InPlaceOf(thing), _:
            effect = _with_detail(effect, Involving(preposition="instead_of", thing=thing))
        case Beside(), _:
            raise MisfitError("‘in addition to’ does not go with that effect")
        case OnlyThat(thing), _:
            return amend(clause, effects=(effect, _ban_on_the_others(effect, thing)))
        case Involving() | Proviso(), _:
            require(clause.closers, "the last words belong to the verb just before them")
            effect = _with_detail(effect, trailer)
        case Manner(), _:
            effect = _with_detail(effect, trailer)
        case Bounds(), _:
            against = any(isinstance(scope, OnAttack) and scope.against for scope in clause.inner)
            require(clause.closers or against, "the minimum or maximum belongs to the words just before it")
            effect = _with_bounds(effect, trailer)
        case _:
            return clause
    return amend(clause, effects=(effect,))


def _ban_on_the_others(leave: Effect, thing: Thing) -> Act:
    if not (
        isinstance(leave, Act)
        and leave.modality == "can"
        and isinstance(thing, Anaphor)
        and thing in walk(leave.action)
    ):
        raise MisfitError("‘but only’ must repeat the thing that the permission is for")
    filters = (*thing.filters, Not(condition=Is(thing=thing)))
    others = Phrase(noun=thing.noun, quantifier="some", filters=filters, plural=True)
    return leave.but(modality="cannot", action=replaced(leave.action, thing, others))


def _with_bounds(effect: Effect, bounds: Bounds) -> Effect:
    if isinstance(effect, ModifyRoll) and bounds.minimum is None:
        return amend(effect, maximum=bounds.of_a_roll)
    given = {name: value for name, value in bounds._asdict().items() if value is not None}
    require(given.keys() <= effect.DEFAULTS.keys(), "the effect cannot have that minimum or maximum")
    return amend(effect, **given)


def _with_detail(effect: Effect, detail: Detail) -> Effect:
    match effect:
        case Act(action=Action(purpose=None) as action) | LimitAct(action=Action(purpose=None) as action):
            return amend(effect, action=amend(action, details=(*action.details, detail)))
    raise MisfitError("the last words fit no one action")


def in_place_of(thing: Thing) -> InPlaceOf:
    return InPlaceOf(thing)


def beside(thing: Thing) -> Beside:
    return Beside(thing)


def only_that(thing: Thing) -> OnlyThat:
    return OnlyThat(thing)

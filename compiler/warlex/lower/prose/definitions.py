"""Lowers definitions.lark."""

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import GAP, RULES, YOU, Effects, Passages, Timings, conjuncts
from warlex.lower.prose._words import require_form
from warlex.lower.prose.clauses import said
from warlex.lower.prose.conditions import all_of, any_of, holds, negated
from warlex.lower.prose.descriptions import within
from warlex.lower.prose.nouns import possessed
from warlex.lower.prose.outcomes import limit_per
from warlex.lower.prose.scopes import at_end_of_period_of
from warlex.lower.syntax import (
    Act,
    Action,
    Amount,
    Anaphor,
    AnyOf,
    Called,
    Clause,
    Condition,
    DetachmentFrom,
    Did,
    Does,
    Doing,
    Event,
    Group,
    Holds,
    If,
    Involving,
    LimitAct,
    Phrase,
    Precedes,
    Relation,
    Require,
    Role,
    Roll,
    Scope,
    Select,
    Sentence,
    SetDice,
    SetState,
    State,
    Thing,
    Trigger,
    When,
    While,
    Within,
    is_pronoun,
    noun_in,
    pointer_to,
    walk,
)
from warlex.model.ir.base import Tree, map_children
from warlex.model.ir.verbs import VERBS
from warlex.model.ir.vocabulary import Period, RollName
from warlex.model.values import Dice
from warlex.parser.words import Word


def and_list(sentence: Sentence, passages: Passages) -> Sentence:
    *earlier, last = sentence
    require(last.effects and not last.items, "‘and:’ must follow an effect")
    require(not (last.closers or last.inner), "ambiguous: the words before the list may or may not cover it")
    return (*earlier, last.but(items=passages))


def before_its_effects(rule: Thing) -> Involving:
    require(noun_in(rule) in ("instance", "ability", "stratagem"), "only a rule has effects to resolve")
    return Involving(preposition="before", thing=rule)


def within_of_both(wholly: bool | None, reach: Within, first: Thing, second: Thing) -> Within:
    return within(wholly, reach, Group(conjunction="and", members=(first, second)))


def own_roll(types: tuple[RollName, ...]) -> Roll:
    return Roll(types=types, own=True)


def set_dice(roll: Roll, dice: Dice, usual: Dice | None) -> Effects:
    require(not roll.types and roll.lowest is None, "only ‘that roll’ or ‘that test’ can be given other dice")
    return (SetDice(roll=roll, dice=dice, instead_of=usual),)


def detachment_from(codex: str) -> DetachmentFrom:
    return DetachmentFrom(codex=codex)


def unit_called(name: str) -> Condition:
    return Called(name=name)


def marked_unit(marker: Thing, name: str) -> Condition:
    """ "Their" is said of one unit here, since each marks its own."""
    one = marker.but(plural=False) if is_pronoun(marker) else marker
    return all_of(Called(name=name), Relation(relation="marked_by", object=one))


def select_to_become(thing: Thing, state: Condition) -> Effects:
    if not isinstance(thing, Phrase) or thing.noun != "unit":
        raise MisfitError("only units can be selected to take on such a name")
    # "Select units" leaves their number to you.
    selected = thing.but(quantifier="any_number", bare=False) if thing.bare else thing
    chosen = Anaphor(pointer="that", noun="unit", plural=thing.plural, selected=True)
    return Select(selected=selected), *(SetState(subject=chosen, state=part) for part in conjuncts(state))


def select_as_the_receiver(thing: Thing, action: Doing) -> Effects:
    """In "select one unit to issue it to", the last word's object is the unit."""
    if not isinstance(action, Action) or action.details or "to" not in VERBS[action.verb].roles:
        raise MisfitError("the verb does not take ‘to’")
    require(noun_in(thing) in ("unit", "model"), "only a unit or a model can receive something")
    chosen = Anaphor(pointer="that", noun="unit" if noun_in(thing) == "unit" else "model", selected=True)
    given = action.but(details=(Involving(preposition="to", thing=chosen),))
    return Select(selected=thing), Act(subject=YOU, modality="must", action=given)


def checks_which(noun: Phrase, holder: Thing) -> Action:
    require(noun.noun == "ability", "only abilities are checked in that way")
    had = Relation(relation="belonging_to", object=holder)
    return Action(verb="determine", object=noun.but(quantifier="all", plural=True, filters=(had,)))


def in_and_at_the_end(first: Timings, ends: Timings, subject: Thing, done: Condition) -> When:
    deeds = done.conditions if isinstance(done, AnyOf) else (done,)
    triggers = [at_end_of_period_of(ends, subject, deed).triggers[0] for deed in deeds]
    tests = [trigger.condition.predicate for trigger in triggers if isinstance(trigger.condition, Holds)]
    later = Trigger(timings=ends, condition=holds(subject, any_of(*tests)))
    return When(triggers=(Trigger(timings=first), later))


def once_it_is(action: Action, subject: Thing, effects: Effects, until: Scope | None) -> Clause:
    """In "once activated, each Hymn applies to…", the subject is what was activated."""
    if not isinstance(subject, Phrase) or subject.noun is None or subject.plural:
        raise MisfitError("‘once’ and a participle must be followed by ‘each’ and a noun")
    event = Event(subject=subject.but(quantifier="a"), action=action)
    clause = said(pointer_to(subject.noun), effects)
    return clause.but(
        openers=(When(triggers=(Trigger(events=(event,)),)),), closers=(until,) if until else ()
    )


def once_true(condition: Condition) -> If:
    """Said of a state, "once" asks only whether it holds by now."""
    require(not any(isinstance(node, Did | Does) for node in walk(condition)), "‘once’ gives an event here")
    require(State(state="destroyed") not in walk(condition), "‘once’ gives an event here")
    return If(condition=condition)


def by_means_of(aim: Doing, means: Doing, *, words: list[Word]) -> Action:
    """To do something "by spending" a token is to spend one to do it."""
    require_form("ing", words, means)
    if not isinstance(means, Action) or means.verb != "spend" or means.purpose:
        raise MisfitError("only spending is a means to another action")
    require_form("base", words, aim)
    return amend(means, purpose=aim)


def can_so_often(subject: Thing, action: Doing, period: Period, *, words: list[Word]) -> Clause:
    """ "It can perform one Rite per phase" both allows and limits."""
    require_form("base", words, action)
    (limit,) = (effect for effect in limit_per("exactly", action, period) if isinstance(effect, LimitAct))
    return Clause(subject=subject, effects=(Act(subject=GAP, modality="can", action=limit.action), limit))


def only_while(rules: Thing, holder: Thing, condition: Condition) -> Clause:
    if not (isinstance(condition, Holds) and is_pronoun(condition.subject)) or noun_in(rules) not in RULES:
        raise MisfitError("‘only apply to … while’ must be said of rules, and ask about their holder")
    lacking: Condition = negated(condition.predicate)
    if isinstance(condition.predicate, Called):
        # An Attached unit takes a named state as one, and its Leader and Bodyguard keep their rules by that.
        whole = Phrase(noun="unit", quantifier="a", filters=(State(state="attached"), condition.predicate))
        lacking = all_of(lacking, negated(Relation(relation="in", object=whole)))
    otherwise = While(condition=Holds(subject=holder, predicate=lacking))
    inactive = negated(Relation(relation="active_for", object=pointer_to("unit")))
    return Clause(openers=(otherwise,), effects=(SetState(subject=rules, state=inactive),))


def when_it_says(ability: Phrase, action: Doing) -> Sentence:
    """The rule leaves the time to each such ability. "That unit" is the one that has it."""
    require(ability.noun == "ability", "only an ability can state that")
    holder = Phrase(noun="unit", quantifier="a", filters=(Relation(relation="having", object=ability),))

    def named(node: Tree) -> Tree:
        return holder.but(span=node.span) if node == pointer_to("unit") else map_children(node, named)

    if not isinstance(action, Action):
        raise MisfitError("an ability states the time of one action")
    action = map_children(action, named)
    as_stated = action.but(details=(*action.details, Involving(preposition="using", thing=ability)))
    only_so = Clause(effects=(Act(subject=YOU, modality="only", action=as_stated),))
    occasion = When(triggers=(Trigger(events=(Event(subject=YOU, action=action),)),))
    return only_so, Clause(openers=(occasion,))


def comes_before(first: Doing, then: Doing) -> tuple[Precedes]:
    return (Precedes(first=first, then=then),)


def mission_has(things: Thing) -> Holds:
    require(noun_in(things) == "action", "a mission can feature only Actions")
    return Holds(subject=Role(role="the_mission"), predicate=Relation(relation="containing", object=things))


def selection_provided(clause: Clause, condition: Condition) -> Clause:
    """The condition is about what is selected, so it limits the selection."""
    require(clause.effects and isinstance(clause.effects[0], Select), "‘provided’ limits no selection")
    require(not clause.closers and not clause.items, "‘provided’ must follow the selection at once")
    return amend(clause, effects=(*clause.effects, Require(condition=condition, span=condition.span)))


def farther_than(distance: Amount) -> Condition:
    return negated(Within(distance=distance))


def abilities_of(abilities: Phrase, owner: Thing) -> Phrase:
    require(abilities.noun == "ability" and abilities.plural, "only abilities are said to be ‘of’ a unit")
    return possessed(owner, abilities)

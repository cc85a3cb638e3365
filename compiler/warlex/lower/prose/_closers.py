"""Fits a scope that closes a clause to what that clause says."""

from collections.abc import Sequence

from warlex.lower.forest import amend, require
from warlex.lower.prose._fit import fits
from warlex.lower.prose._shared import is_relation
from warlex.lower.syntax import (
    Act,
    Action,
    Anaphor,
    Clause,
    Condition,
    Does,
    Either,
    Event,
    ForEach,
    Grant,
    Group,
    Holds,
    If,
    Involving,
    ModifyCharacteristic,
    Not,
    OnAttack,
    Phrase,
    Proviso,
    Relation,
    Role,
    Scope,
    SetState,
    State,
    Trigger,
    When,
    While,
    Within,
    is_pronoun,
    pointer_to,
    walk,
)
from warlex.model.ir.base import span_over
from warlex.parser.words import Word


def ends_in_a_choice_set_apart(clause: Clause, words: Sequence[Word]) -> bool:
    """As in "it can make a Fall Back move, or a Normal move"."""
    match clause.effects[-1:]:
        case [Act(action=Either(actions=[_, last]) | Action(object=Group(members=[_, last])))] if last.span:
            return [word.text for word in words if word.start < last.span[0]][-2:] == [",", "or"]
    return False


def about_each_attack(clause: Clause, closer: Scope) -> tuple[Clause, Scope]:
    """In "its attacks have +1 S if they target X", that is asked of each attack."""
    match clause.subject, closer:
        case Phrase(noun="attack", bare=True) as attacks, If(condition=Holds() as test) | While(
            condition=Holds() as test
        ) if is_pronoun(test.subject) and isinstance(test.subject, Anaphor) and test.subject.plural:
            require(not clause.closers, "ambiguous: the words between may or may not cover each attack")
            require(fits("attack", test.predicate), "ambiguous: ‘they’ may be the attacks or their makers")
            one = pointer_to("attack")
            each = OnAttack.over(attacks.filters).but(span=attacks.span)
            asked = If(condition=test.but(subject=one.but(span=test.subject.span)), span=closer.span)
            return clause.but(openers=(*clause.openers, each), subject=one.but(span=attacks.span)), asked
    return clause, closer


def as_their_attacks(clause: Clause, closer: Scope) -> Clause:
    """In "its weapons have +1 D if the target is a VEHICLE", only their attacks have a target."""
    weapons = clause.subject
    if not (isinstance(weapons, Phrase) and weapons.noun == "weapon" and weapons.bare) or clause.closers:
        return clause
    had = clause.effects and all(
        isinstance(effect, Grant | ModifyCharacteristic) for effect in clause.effects
    )
    if not (had and isinstance(closer, If | ForEach) and Role(role="the_target") in walk(closer)):
        return clause
    reaches = State(state="melee"), State(state="ranged")
    shared = tuple(part for part in weapons.filters if part in reaches or is_relation(part, "belonging_to"))
    sort = weapons.but(filters=tuple(part for part in weapons.filters if part not in shared), owned=False)
    made_with = (Relation(relation="made_with", object=sort),) if sort.filters else ()
    return clause.but(subject=weapons.but(noun="attack", plural=True, filters=(*shared, *made_with)))


def as_while_targeting(clause: Clause, closer: Scope) -> Scope:
    """Said of weapons, "while they target X" is "while targeting X", whoever bears them."""
    weapons = any(isinstance(part, Phrase) and part.noun == "weapon" and part.bare for part in walk(clause))
    match closer:
        case While(condition=Holds(subject=Anaphor(pointer="it", plural=True), predicate=said)) if weapons:
            match said:
                case (
                    Relation(relation="targeting", object=aim)
                    | Does(action=Action(verb="target", object=aim, details=[]))
                ):
                    event = Event(moment="during", action=Action(verb="target", object=aim))
                    return When(triggers=(Trigger(events=(event,)),), span=closer.span)
    return closer


def while_targeting(clause: Clause, closer: Scope) -> Clause | None:
    """In "units are Sighted while targeting X", only those that are targeting it are."""
    match clause, closer:
        case Clause(subject=Phrase(bare=True) as units, effects=[SetState()], closers=[]), When(
            triggers=[
                Trigger(timings=[], events=[Event(moment="during", subject=None, action=Action() as aim)])
            ]
        ) if aim.verb == "target" and aim.object is not None and not aim.details:
            one = units.but(quantifier="a", plural=False, bare=False)
            targeting = Relation(relation="targeting", object=aim.object)
            holds = While(condition=Holds(subject=one, predicate=targeting), span=span_over(units, closer))
            return amend(clause, openers=(*clause.openers, holds), subject=Anaphor(pointer="it"))
    return None


def after_the_transport(clause: Clause, closer: Scope) -> Scope:
    """In "can disembark from X after it has Advanced", it is X that Advanced."""
    match closer:
        case When(triggers=[Trigger(events=[event]) as trigger, *_]) if is_pronoun(event.subject):
            for action in walk(clause.effects):
                for detail in (
                    action.details if isinstance(action, Action) and action.verb == "disembark" else ()
                ):
                    if isinstance(detail, Involving) and detail.preposition == "from":
                        require(
                            not isinstance(detail.thing, Phrase),
                            "ambiguous: ‘it’ may be the unit or its transport",
                        )
                        return closer.but(triggers=(trigger.but(events=(event.but(subject=detail.thing),)),))
    return closer


def barred_unless(clause: Clause, closer: If) -> Clause | None:
    """ "Can only be targeted if X" and "cannot be targeted unless X" are one rule."""
    match clause.effects, closer.condition:
        case ([Act(modality="only", action=Action() as action) as effect], condition) | (
            [Act(modality="cannot", action=Action() as action) as effect],
            Not(condition=condition),
        ):
            condition = _measured_from(action, condition)
            details = (*action.details, Proviso(proviso="unless", condition=condition, span=closer.span))
            return amend(
                clause, effects=(amend(effect, modality="cannot", action=action.but(details=details)),)
            )
    return None


def _measured_from(action: Action, condition: Condition) -> Condition:
    """In "they can only target it if they are within 9\"", the distance is to the one targeted."""
    match condition:
        case Holds(subject=subject, predicate=Within(of=None, named_range=None) as near):
            if action.verb == "target" and is_pronoun(subject) and isinstance(action.object, Anaphor | Role):
                return condition.but(predicate=near.but(of=action.object))
    return condition

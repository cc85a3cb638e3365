"""Lowers transports.lark."""

from warlex.lower.forest import MisfitError
from warlex.lower.prose._shared import GAP, Effects
from warlex.lower.prose._words import require_form, require_present
from warlex.lower.prose.nouns import modified
from warlex.lower.prose.scopes import on_event
from warlex.lower.prose.timing import Events, event_of
from warlex.lower.syntax import (
    Act,
    Action,
    Anaphor,
    Condition,
    Did,
    Doing,
    Holds,
    Involving,
    Modifier,
    Not,
    Phrase,
    Proviso,
    Role,
    Scope,
    Thing,
    Timing,
)
from warlex.parser.words import Word

_THIS_TURN = Timing(period="turn", which="current")


def left_after(subject: Thing, leaving: Doing, earlier: Doing, *, words: list[Word]) -> Events:
    require_form("past", words, earlier)
    return _leaving(subject, leaving, Did(action=earlier, during=_THIS_TURN), words)


def left_before(subject: Thing, leaving: Doing, later: Doing, *, words: list[Word]) -> Events:
    require_present(words, later)
    return _leaving(subject, leaving, Not(condition=Did(action=later, during=_THIS_TURN)), words)


def if_left_after(subject: Thing, leaving: Doing, earlier: Doing, *, words: list[Word]) -> Scope:
    return on_event(left_after(subject, leaving, earlier, words=words))


def if_left_before(subject: Thing, leaving: Doing, later: Doing, *, words: list[Word]) -> Scope:
    return on_event(left_before(subject, leaving, later, words=words))


def _leaving(subject: Thing, leaving: Doing, state: Condition, words: list[Word]) -> Events:
    match leaving:
        case Action(
            verb="disembark", details=[Involving(preposition="from", thing=Role() | Anaphor() as transport)]
        ):
            test = Proviso(proviso="provided", condition=Holds(subject=transport, predicate=state))
            return event_of(subject, leaving.but(details=(*leaving.details, test)), words=words)
    raise MisfitError("ambiguous: ‘it’ could be either of two")


def can_leave_after(transport: Phrase, earlier: Doing, *, words: list[Word]) -> Effects:
    require_form("past", words, earlier)
    moved = modified(transport, Modifier(condition=Did(action=earlier, during=_THIS_TURN)))
    leaving = Action(verb="disembark", details=(Involving(preposition="from", thing=moved),))
    return (Act(subject=GAP, modality="can", action=leaving),)

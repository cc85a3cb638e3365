"""Lowers transports.lark."""

from warlex.lower.forest import MisfitError, require
from warlex.lower.prose._shared import GAP, Effects
from warlex.lower.prose._words import forms_at, require_form
from warlex.lower.prose.nouns import modified
from warlex.lower.prose.scopes import on_event
from warlex.lower.prose.timing import Events, event_of
from warlex.lower.syntax import (
    Act,
    Action,
    Anaphor,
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
    is_pronoun,
)
from warlex.model.ir.vocabulary import EventMoment
from warlex.parser.words import Word

_THIS_TURN = Timing(period="turn", which="current")


def leaving(
    subject: Thing, action: Doing, moment: EventMoment, doer: Thing, deed: Doing, *, words: list[Word]
) -> Events:
    """To disembark "from X after X has moved" is one event, which that move must have come before."""
    if not (isinstance(action, Action) and action.verb == "disembark"):
        raise MisfitError("ambiguous: the second event may be part of the trigger or a second trigger")
    require(not forms_at(words, deed) <= {"base", "ing"}, "the verb does not agree with its noun")
    done = Did(action=deed, during=_THIS_TURN)
    state = done if moment == "after" else Not(condition=done)
    test = Proviso(proviso="provided", condition=Holds(subject=_transport(action, doer), predicate=state))
    return event_of(subject, action.but(details=(*action.details, test)), words=words)


def if_leaving(events: Events, *, words: list[Word]) -> Scope:
    return on_event(tuple(event.but(span=(words[0].start, words[-1].end)) for event in events))


def _transport(action: Action, doer: Thing) -> Thing:
    match action.details:
        case _ if not is_pronoun(doer):
            return doer
        case [Involving(preposition="from", thing=Role() | Anaphor() as transport)]:
            return transport
    raise MisfitError("ambiguous: ‘it’ may be the unit or its transport")


def can_leave_after(transport: Phrase, earlier: Doing, *, words: list[Word]) -> Effects:
    require_form("past", words, earlier)
    moved = modified(transport, Modifier(condition=Did(action=earlier, during=_THIS_TURN)))
    leaving = Action(verb="disembark", details=(Involving(preposition="from", thing=moved),))
    return (Act(subject=GAP, modality="can", action=leaving),)

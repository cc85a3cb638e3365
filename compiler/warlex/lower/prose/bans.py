"""Lowers bans.lark."""

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._fit import sorts_of, takes
from warlex.lower.prose._shared import GAP, RULES, THIS_ABILITY, YOU, Effects, alternatives
from warlex.lower.prose._words import require_form
from warlex.lower.prose.actions import verb
from warlex.lower.prose.clauses import ordered, said
from warlex.lower.prose.conditions import negated
from warlex.lower.prose.outcomes import act, become, treat_as
from warlex.lower.syntax import (
    Act,
    Action,
    Amount,
    AsAResult,
    Clause,
    Condition,
    Distance,
    Does,
    Doing,
    Holds,
    Phrase,
    Proviso,
    Relation,
    Thing,
)
from warlex.model.ir.vocabulary import Modality
from warlex.parser.words import Word


def is_not_to(action: Doing, *, words: list[Word]) -> Effects:
    """ "It does not suffer mortal wounds" is a ban on its subject. "Do not roll" is an order."""
    require(words[0].text == "does", "‘do not’ is read as an order")
    return act("cannot", (action,), words=words)


def are_not_to(things: Phrase, action: Doing, *, words: list[Word]) -> Clause:
    require(things.plural and things.bare, "‘do not’ needs a plural subject")
    return said(things, act("cannot", (action,), words=words))


def is_not_done(action: Action, *, words: list[Word]) -> Effects:
    require(words[0].text in ("is", "are"), "an effect is in the present tense")
    require(action.verb != "be_destroyed", "‘is not destroyed’ gives a state")
    return (Act(subject=GAP, modality="cannot", action=action),)


def no_further(action: Doing, length: Amount) -> Effects:
    """Not to move more than 6" is to move only up to 6"."""
    if not isinstance(action, Action) or not takes(action.verb, Distance(up_to=length)):
        raise MisfitError("only a move can be limited to a distance")
    limited = amend(action, details=(*action.details, Distance(up_to=length)))
    return (Act(subject=GAP, modality="only", action=limited),)


def none_further(movers: Thing, action: Doing, length: Amount) -> Clause:
    return said(movers, no_further(action, length))


def not_treated_as(state: Condition) -> Effects:
    return treat_as(negated(state))


def allowed_by_this(subject: Thing, action: Doing, *, words: list[Word]) -> Clause:
    return said(subject, act("can", (action,), words=words)).but(openers=(AsAResult(),))


def still_affects(rule: Thing, subject: Thing) -> Clause:
    require(sorts_of(rule) <= RULES | {"name"}, "only a rule has effects")
    return said(subject, become(Relation(relation="affected_by", object=rule)))


def without_doing(action: Doing, *, words: list[Word]) -> Proviso:
    """Leave to act "without using a marker" holds even if none is used."""
    require_form("ing", words, action)
    if isinstance(action, Action) and action.purpose == Action(verb="do_so"):
        # "Without spending a token to do so" only says the action again.
        action = action.but(purpose=None)
    pays = all(part.verb in ("use", "spend", "discard") for part in alternatives(action))
    require(pays, "‘without’ must be followed by something that the action usually takes")
    return Proviso(proviso="even_if", condition=Holds(subject=GAP, predicate=negated(Does(action=action))))


def are_ignored(things: Thing) -> Clause:
    return ordered((Act(subject=YOU, modality="must", action=verb("ignore", things)),))


def whether_or_not(condition: Condition) -> Proviso:
    return Proviso(proviso="even_if", condition=negated(condition))


def if_there_is_one(action: Doing) -> Doing:
    """Nothing can be done to a thing that is not there."""
    described = isinstance(action, Action) and isinstance(action.object, Phrase) and action.object.modifiers
    require(described, "‘if there is one’ must follow the description of a thing")
    return amend(action)


def said_of_this(modality: Modality, actions: tuple[Doing, ...], *, words: list[Word]) -> Clause:
    """ "This cannot cause…" is said of the rule."""
    verbs = {part.verb for action in actions for part in alternatives(action)}
    require(verbs <= {"cause", "enable", "affect", "be_used"}, "‘this’ must say what it stands for")
    return said(THIS_ABILITY.but(), act(modality, actions, words=words))

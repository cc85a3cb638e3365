"""Lowers manners.lark."""

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._fit import is_counted, sorts_of
from warlex.lower.prose._shared import GAP, SAME, THIS_ABILITY, Effects
from warlex.lower.prose._words import require_form
from warlex.lower.prose.actions import involving, verb, where
from warlex.lower.prose.descriptions import relation
from warlex.lower.prose.outcomes import may_use
from warlex.lower.syntax import (
    Act,
    Action,
    Anaphor,
    Does,
    Doing,
    Either,
    Holds,
    Involving,
    Manner,
    Phrase,
    Proviso,
    Role,
    Roll,
    Select,
    SetState,
    State,
    Thing,
    noun_in,
    pointer_to,
)
from warlex.model.ir.sorts import TERRAIN
from warlex.parser.words import Word


def due_to(action: Doing, *, words: list[Word]) -> Proviso:
    require_form("ing", words, action)
    return Proviso(proviso="because", condition=Holds(subject=SAME, predicate=Does(action=action)))


def except_those(action: Doing, *, words: list[Word]) -> Proviso:
    require_form("base", words, action)
    return Proviso(proviso="unless", condition=Holds(subject=SAME, predicate=Does(action=action)))


def called_for(action: Doing, rule: Thing) -> Action:
    """ "A Leadership test for the Tide ability" is one that this ability calls for."""
    if not (isinstance(action, Action) and isinstance(action.object, Roll) and action.object.types):
        raise MisfitError("only a roll or test is called for by a rule")
    require(noun_in(rule) in ("ability", "stratagem"), "only a rule calls for a roll or test")
    return amend(action, details=(*action.details, Involving(preposition="for", thing=rule)))


def issues_it() -> Action:
    return Action(verb="issue", object=pointer_to("order"))


def heals(wounds: Thing | None) -> Action:
    return verb("regain", wounds or Phrase(noun="wound", quantifier="some", plural=True))


def shoots_weapon(weapon: Phrase) -> Action:
    require(weapon.noun == "weapon", "what is shot is a unit, a model or a weapon")
    return Action(verb="shoot", details=(Involving(preposition="with", thing=weapon),))


def measures_both_ways(thing: Thing) -> Action:
    require(isinstance(thing, Role | Anaphor), "distances are measured to and from one known thing")
    return Action(verb="measure_distances", details=(involving("to", thing), involving("from", thing)))


def uses_this_rule(_name: str) -> Action:
    return Action(verb="use", object=THIS_ABILITY)


def may_use_named(_name: str) -> Effects:
    return may_use()


def no_vertical_distance(mover: Thing) -> Effects:
    move = Action(
        verb="make", object=pointer_to("move"), details=(Manner(manner="ignoring_vertical_distance"),)
    )
    return (Act(subject=mover, modality="can", action=move),)


def select_to_destroy(thing: Thing) -> Effects:
    require(
        is_counted(thing) and noun_in(thing) == "model", "only some number of models is selected to destroy"
    )
    chosen = Anaphor(pointer="that", noun="model", plural=isinstance(thing, Phrase) and thing.plural)
    return Select(selected=thing), SetState(subject=chosen, state=State(state="destroyed"))


def sees_from(model: Phrase) -> Effects:
    require(model.noun == "model", "range and visibility are taken from a model")
    steps = (
        Action(verb="measure_distances", details=(involving("from", model),)),
        Action(verb="determine_visibility", details=(involving("from", pointer_to("model")),)),
    )
    return tuple(Act(subject=Role(role="you"), modality="must", action=step) for step in steps)


def can_stand_on(move: Phrase, surface: Thing) -> Effects:
    require(sorts_of(surface) <= TERRAIN, "only terrain is stood on")
    there = (where(relation("on_top_of", surface)),)
    ways = Action(verb="be_set_up", details=there), verb("end", move).but(details=there)
    return (Act(subject=GAP, modality="can", action=Either(actions=ways)),)

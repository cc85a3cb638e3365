"""Lowers manners.lark."""

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._fit import is_counted, sorts_of
from warlex.lower.prose._shared import GAP, SAME, THIS_ABILITY, YOU, Effects, alternatives
from warlex.lower.prose._words import require_form
from warlex.lower.prose.actions import verb
from warlex.lower.prose.descriptions import relation
from warlex.lower.prose.details import detailed_passive, involving, where
from warlex.lower.prose.orders import change
from warlex.lower.prose.outcomes import act, is_done, may_use
from warlex.lower.prose.traits import gain
from warlex.lower.syntax import (
    Act,
    Action,
    Anaphor,
    Called,
    Characteristic,
    Clause,
    Condition,
    Does,
    Doing,
    Exists,
    Holds,
    Involving,
    Is,
    Manner,
    Named,
    Phrase,
    Proviso,
    Role,
    Roll,
    RollDice,
    Scope,
    Select,
    SetState,
    State,
    Thing,
    noun_in,
    pointer_to,
)
from warlex.model.ir.sorts import TERRAIN
from warlex.model.ir.verbs import VERBS
from warlex.model.ir.vocabulary import Modality
from warlex.model.values import Dice
from warlex.parser.words import Word


def due_to(action: Doing, *, words: list[Word]) -> Proviso:
    require_form("ing", words, action)
    return Proviso(proviso="because", condition=Holds(subject=SAME, predicate=Does(action=action)))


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


def summons(name: str) -> Action:
    return Action(verb="use", object=Phrase(noun="instance", quantifier="a", filters=(Called(name=name),)))


def may_use_named(_name: str) -> Effects:
    return may_use()


def no_vertical_distance(mover: Thing) -> Effects:
    move = Action(
        verb="make", object=pointer_to("move"), details=(Manner(manner="ignoring_vertical_distance"),)
    )
    return (Act(subject=mover, modality="must", action=move),)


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
    return tuple(Act(subject=GAP, modality="can", action=way) for way in ways)


def except_those(modality: Modality, action: Doing, excepted: Doing, *, words: list[Word]) -> Effects:
    require_form("base", words, excepted)
    if not isinstance(action, Action):
        raise MisfitError("ambiguous: the exception may cover the last action or all of them")
    unless = Proviso(proviso="unless", condition=Holds(subject=SAME, predicate=Does(action=excepted)))
    return act(modality, (action.but(details=(*action.details, unless)),), words=words)


def however_many(things: Thing) -> Proviso:
    require(isinstance(things, Phrase) and things.modifiers, "‘how many’ must say which things are counted")
    return Proviso(proviso="even_if", condition=Exists(things=things.but(quantifier="any_number")))


def rolls_for_rule(rolled: RollDice, rule: Thing) -> Action:
    if not (isinstance(rule, Named) and rule.noun == "ability" and rolled.number == 1):
        raise MisfitError("a dice is rolled ‘for’ a named ability")
    roll = Roll(types=("dice",), name=rule.name, dice=rolled.dice)
    return Action(verb="make", object=roll, details=(Involving(preposition="for", thing=rule),))


def finishes_there(position: Condition) -> Action:
    return Action(verb="end", object=pointer_to("move"), details=(where(position),))


def spend_to(cost: Thing, effects: Effects) -> Effects:
    """What is bought is an effect, and not an action that could be the purpose of the spending."""
    require(not any(isinstance(effect, Act | Select | Scope) for effect in effects), "that is an action")
    return Act(subject=YOU, modality="must", action=verb("spend", cost)), *effects


def select_weapon_to_gain(weapon: Phrase, granted: Thing) -> Effects:
    require(weapon.noun == "weapon", "only units, models and weapons can be selected to gain something")
    chosen = Anaphor(pointer="that", noun="weapon", plural=weapon.plural, selected=True)
    return Select(selected=weapon), *(effect.but(subject=chosen) for effect in gain(granted, None, None))


def select_as_another(unit: Thing, name: str) -> Effects:
    """ "An Ember target" is one more, so the first stays."""
    target = Named(name=name, noun="target")
    chosen = Anaphor(pointer="that", noun="unit", selected=True)
    return Select(selected=unit), SetState(subject=chosen, state=Is(thing=target), besides=target)


def add_one_roll(dice: Dice, changed: tuple[Characteristic, ...]) -> Effects:
    """One roll gives the amount for all of the characteristics."""
    require(len(changed) > 1, "one characteristic takes the dice as its amount")
    return RollDice(dice=dice), *change("add", Roll(types=()), changed, None)


def is_done_twice(first: Action, second: Action) -> Effects:
    require(first.details, "ambiguous: the last words may cover both verbs")
    return *is_done(first), *is_done(second)


def skipping(clause: Clause, skipped: Doing, *, words: list[Word]) -> Clause:
    """ "Remove it without resolving its ability" also tells you not to resolve that."""
    require_form("ing", words, skipped)
    steps = all(part.verb in ("resolve", "make") for part in alternatives(skipped))
    require(steps and clause.subject == YOU and not clause.inner, "only an order can leave out a usual step")
    return amend(clause, effects=(*clause.effects, Act(subject=GAP, modality="cannot", action=skipped)))


def as_usual(clause: Clause) -> Clause:
    """In "it is eligible to shoot and charge this turn as normal", that is said of both."""
    effects = tuple(
        effect.but(action=detailed_passive(effect.action, Manner(manner="normally")))
        for effect in clause.effects
        if isinstance(effect, Act) and effect.modality == "eligible" and isinstance(effect.action, Action)
    )
    require(
        effects and len(effects) == len(clause.effects),
        "‘as normal’ must follow what a unit is eligible to do",
    )
    require(clause.closers, "‘as normal’ belongs to the verb before it")
    return amend(clause, effects=effects)


def attempts_to(aim: Doing, *, words: list[Word]) -> Action:
    require_form("base", words, aim)
    opposed = all(part.verb in ("seize", "prevent", "secure", "open", "close") for part in alternatives(aim))
    require(opposed, "that is not something that can fail")
    return Action(verb="attempt", purpose=aim)


def prevents(thing: Thing, stopped: Doing, *, words: list[Word]) -> Action:
    require_form("ing", words, stopped)
    return verb("prevent", thing).but(purpose=stopped)


def has_finished(action: Doing, *, words: list[Word]) -> Doing:
    """To have finished doing something is to have done it."""
    require_form("ing", words, action)
    require(all(VERBS[part.verb].lasting for part in alternatives(action)), "that takes no time to finish")
    return amend(action)

"""Lowers actions.lark."""

from typing import Any

from warlex.lower.forest import amend, nearest, require
from warlex.lower.prose._fit import fits, require_one_object, takes
from warlex.lower.prose._shared import SAME, THIS_ABILITY, with_the_same
from warlex.lower.prose._words import first_verb, forms_of
from warlex.lower.prose.conditions import all_of, during
from warlex.lower.prose.rolls import roll_with
from warlex.lower.syntax import (
    Action,
    AllOf,
    Anaphor,
    Distance,
    Either,
    Group,
    Holds,
    InTurnOf,
    Involving,
    Manner,
    Named,
    Phrase,
    Proviso,
    Relation,
    Resource,
    Role,
    Roll,
    State,
    Timing,
    Was,
    Where,
    WoundsLeft,
    members_of,
    walk,
)
from warlex.model.ir.sorts import UNITS_AND_MODELS
from warlex.model.ir.verbs import VERBS
from warlex.parser.words import Word


@nearest
def either(*actions: Any, words: list[Word]) -> Either:
    forms = [forms_of(first_verb(words, action)) for action in actions]
    purpose = getattr(actions[0], "purpose", None)
    require(not (purpose and actions[0].verb == "select" and "base" in forms[-1]), "both are what it is for")
    require(set.intersection(*forms), "the verbs do not agree")
    return Either(actions=sharing_details(tuple(part for action in actions for part in alternatives(action))))


def alternatives(action: Any) -> tuple[Action, ...]:
    return action.actions if isinstance(action, Either) else (action,)


def sharing_details(actions: tuple[Action, ...]) -> tuple[Action, ...]:
    """In "shoot or charge in a turn in which it Advanced", the last words cover both."""
    *earlier, last = actions
    provided = [d for d in last.details if getattr(d, "proviso", "") == "provided"]
    own = any(isinstance(part, Anaphor) and part.noun in ("charge", "move") for part in walk(tuple(provided)))
    require(
        not provided or own or all(map(_is_qualified, earlier)),
        "ambiguous: the proviso may cover one deed or all",
    )
    shared = tuple(
        d for d in last.details if isinstance(d, InTurnOf) or getattr(d, "proviso", "") == "even_if"
    )
    return (*(a if _is_qualified(a) else a.but(details=shared) for a in earlier), last)


def _is_qualified(action: Any) -> bool:
    return bool(action.details or getattr(action.object, "modifiers", 0))


@nearest
def detailed(action: Any, detail: Any, *, words: list[Word]) -> Any:
    if isinstance(action, Either):
        return amend(action, actions=tuple(_with(part, detail) for part in action.actions))
    require(not VERBS[action.verb].passive or words[0].text == "{", "a passive has its own details")
    return _with(action, detail)


@nearest
def detailed_passive(action: Action, detail: Any) -> Action:
    return _with(action, detail)


def _with(action: Action, detail: Any) -> Action:
    if isinstance(detail, Involving):
        action, detail = _respelt(action, detail)
    if isinstance(detail, Involving) and VERBS[action.verb].makes_roll and _is_for(detail):
        require(_sorts(action.object) != {"roll"} if action.object else False, "that says whose roll it is")
    if action.verb in ("include", "be_included") and getattr(detail, "position", None) == State(
        state="friendly"
    ):
        return amend(action)
    if isinstance(detail, Where):
        detail = _place_of(action, detail)
    require(takes(action.verb, detail), "that detail does not fit its verb")
    if action.verb == "select" and getattr(detail, "preposition", None) == "with":
        require(not _sorts(detail.thing) & {"unit", "model"}, "nothing is selected with that")
    if action.verb == "target" and isinstance(detail, Involving):
        require(not _sorts(detail.thing) & {"unit", "model"}, "nothing is targeted with that")
        require(not _is_for(detail) or isinstance(detail.thing, Resource), "that is no cost")
    if action.verb == "make":
        moves = _sorts(action.object) <= {"move"}
        if getattr(detail, "preposition", None) == "from":
            sorts = [part.state for part in walk(action.object) if isinstance(part, State)]
            require(sorts and all(sort.endswith("disembark") for sort in sorts), "that is made from nothing")
        require(
            moves == (detail.kind in ("where", "distance") or _is_path(detail)) or _is_free(detail), "no fit"
        )
    return amend(action, details=_merged(action.details, detail))


def _is_path(detail: Any) -> bool:
    return getattr(detail, "preposition", None) in ("through", "over", "towards", "by", "from")


def _is_free(detail: Any) -> bool:
    return (
        detail.kind in ("proviso", "in_turn_of", "manner")
        or getattr(detail, "preposition", "") == "instead_of"
    )


def _is_for(detail: Any) -> bool:
    return getattr(detail, "preposition", None) == "for"


def _respelt(action: Action, detail: Involving) -> tuple[Action, Involving]:
    """One spelling for "targeted with" and "targeted by", and for "selected as the target of"."""
    if action.verb == "select" and detail.preposition == "as":
        return action.but(verb="target"), detail.but(preposition="with")
    if action.verb == "be_selected" and detail == Involving(preposition="by", thing=THIS_ABILITY):
        return action.but(verb="be_targeted"), detail
    if action.verb == "be_targeted" and detail.preposition == "with":
        return action, detail.but(preposition="by")
    if action.verb in ("target", "select") and detail.thing == Role(role="this_ability"):
        return action.but(verb="target"), detail.but(preposition="with")
    return action, detail


def _place_of(action: Action, detail: Where) -> Any:
    """ "In Strategic Reserves" and "on the battlefield" say where a thing is put, as "into" does."""
    parts = detail.position.conditions if isinstance(detail.position, AllOf) else (detail.position,)
    for part in parts:
        require(not isinstance(part, State) or part.state not in ("friendly", "enemy"), "that is no place")
    place = parts[0].object if isinstance(parts[0], Relation) and parts[0].relation == "in" else None
    if place is None:
        return detail
    require(isinstance(place, Role) and "reserves" in place.role, "that is no place")
    require(len(parts) == 1, "that is no one place")
    return Involving(preposition="into", thing=place, span=detail.span)


def _merged(details: tuple[Any, ...], detail: Any) -> tuple[Any, ...]:
    if isinstance(detail, Where) and (where := next((d for d in details if isinstance(d, Where)), None)):
        span = (where.span[0], detail.span[1]) if where.span and detail.span else None
        both = Where(position=all_of(where.position, detail.position), span=span)
        return tuple(both if d is where else d for d in details)
    twice = isinstance(detail, Distance | WoundsLeft) and any(type(d) is type(detail) for d in details)
    require(not twice, "that is said twice")
    return (*details, detail)


def starts_or_ends(thing: Any) -> Either:
    return Either(actions=(verb("start", thing), verb("end", thing)))


def automatically(action: Action) -> Action:
    require(isinstance(action, Action) and action.verb not in ("pass", "hit", "wound"), "that is a roll")
    return amend(action, details=(*action.details, Manner(manner="automatically")))


def verb(name: Any, thing: Any = None) -> Action:
    if name == "declare" and isinstance(thing, Phrase) and thing.modifiers:
        require(all(getattr(f, "relation", "") == "targeting" for f in thing.filters), "that is no charge")
        details = tuple(Involving(preposition="against", thing=f.object) for f in thing.filters)  # type: ignore[union-attr]
        return Action(verb=name, object=thing.but(filters=(), modifiers=0, relative=False), details=details)
    if name == "select" and getattr(thing, "bare", False) and len(thing.filters) == 1:
        require(getattr(thing.filters[0], "relation", "") != "targeted_by", "that is to select targets")
    if thing is not None and name != "select":
        wanted = VERBS[name].objects
        if isinstance(thing, Anaphor) and thing.pointer == "it" and "unit" not in wanted:
            require(len(wanted) == 1 or name == "use", "ambiguous: ‘it’ could be several sorts of thing")
            thing = thing.but(noun="ability" if name == "use" else next(iter(wanted)))
        own = (
            name in ("make", "resolve")
            and getattr(thing, "plural", False)
            and [f.kind for f in thing.filters] == ["relation"]
        )
        require(not (own and getattr(thing.filters[0].object, "pointer", "") == "it"), "that is to attack")
        require(_sorts(thing) <= wanted, "that verb does not take such an object")
    return Action(verb=name, object=thing)


def _sorts(thing: Any) -> set[Any]:
    if isinstance(thing, Group):
        return {sort for member in thing.members for sort in _sorts(member)}
    if isinstance(thing, Named) or thing.kind == "ability":
        return {"unit" if _names_a_unit(thing) else "name"}
    if thing == Role(role="the_same"):
        return set()
    if isinstance(thing, Role):
        return {{"this_ability": "ability", "this_weapon": "weapon"}.get(thing.role, "unit")}
    return {thing.kind if isinstance(thing, Roll | Resource) else getattr(thing, "noun", None)}


def moves(kind: Any) -> Action:
    return Action(verb="make", object=Phrase(noun="move", quantifier="a", filters=(State(state=kind),)))


def charges(target: Any, *, words: list[Word]) -> Action:
    """To have charged is to have made a Charge move; to be able to charge is to be able to declare one."""
    if "past" in forms_of(words[0].text):
        require(target is None, "a finished charge has no object")
        return moves("charge")
    details = (Involving(preposition="against", thing=target),) if target else ()
    return Action(verb="declare", object=Phrase(noun="charge", quantifier="a"), details=details)


def rolls_several() -> Action:
    return Action(verb="roll", details=(Manner(manner="more_than_one_dice_together"),))


def rolls_fast() -> Action:
    return Action(verb="roll", details=(Manner(manner="using_fast_dice_rolling"),))


def selected_to(purpose: Any, *, words: list[Word]) -> Action:
    require("base" in forms_of(first_verb(words, purpose)), "‘selected to’ needs a plain verb")
    if purpose == Action(verb="attack"):
        purpose = Either(actions=(Action(verb="shoot"), Action(verb="fight")))
    return Action(verb="be_selected", purpose=purpose)


def targeted_by(thing: Any) -> Action:
    require_one_object(thing)
    return Action(verb="be_targeted", details=(Involving(preposition="by", thing=thing),))


def involving(preposition: Any, thing: Any) -> Involving:
    require_one_object(thing)
    require(not any(isinstance(part, Roll) for part in members_of(thing)), "that does not go with a roll")
    return Involving(preposition=preposition, thing=thing)


def where(position: Any) -> Where:
    return Where(position=position)


def distance(up_to: Any, instead_of: Any = None) -> Distance:
    return Distance(up_to=up_to, instead_of=instead_of)


def wounds_left(wounds: Any = None) -> WoundsLeft:
    return WoundsLeft(wounds=wounds)


def proviso(kind: Any, condition: Any) -> Proviso:
    said = condition.predicate if isinstance(condition, Holds) else None
    if kind == "as_if" and isinstance(said, Was) and said.at is None:
        # After "as if", "was" is not a past tense.
        condition = condition.but(predicate=said.condition)
    return Proviso(proviso=kind, condition=condition)


def as_if_during(timings: tuple[Timing, ...]) -> Proviso:
    return Proviso(proviso="as_if", condition=during(timings))


def in_turn_of(action: Any, *, words: list[Word]) -> InTurnOf:
    require("past" in forms_of(first_verb(words, action)), "that needs a past tense")
    provisos = [d for part in alternatives(action) for d in part.details if isinstance(d, Proviso)]
    require(not provisos, "that limits what is allowed, not what was done")
    return InTurnOf(action=action)


def manner(name: Any) -> Manner:
    return Manner(manner=name)


def be(action: Action) -> Action:
    return amend(action)


@nearest
def in_order_to(action: Action, purpose: Any, *, words: list[Word]) -> Action:
    require(
        isinstance(action, Action) and VERBS[action.verb].takes_purpose,
        "that verb has no purpose",
    )
    require("base" in forms_of(first_verb(words, purpose)) and not action.purpose, "‘to’ needs a plain verb")
    return amend(action, purpose=purpose)


def _names_a_unit(thing: Any) -> bool:
    return isinstance(thing, Named) and (thing.noun == "target" or bool(thing.owner and not thing.noun))


def determines_which(things: Phrase, action: Action) -> Action:
    return Action(verb="determine", object=things, purpose=action)


def rolls_for_attacks(weapon: Any) -> Action:
    roll = Roll(types=("attacks",))
    return Action(verb="make", object=roll_with(roll, weapon) if weapon else roll)


def escapes() -> Action:
    return moves("fall_back").but(details=(Manner(manner="using_the_desperate_escape_mode"),))


def does_named(name: str, thing: Any) -> Action:
    """A verb that a faction's rule defines, as in "Empower this unit"."""
    require(" " not in name and _sorts(thing) <= UNITS_AND_MODELS, "that is no verb")
    return Action(
        verb="perform", object=Named(name=name), details=(Involving(preposition="on", thing=thing),)
    )


def used_to(purpose: Any, *, words: list[Word]) -> Action:
    return selected_to(purpose, words=words).but(verb="be_used")


def further_distance(up_to: Any) -> Distance:
    return Distance(up_to=up_to, additional=True)


def be_your_warlord() -> Action:
    return Action(verb="be", object=Role(role="your_warlord"))


def near_the_fallen(model: Any) -> Any:
    require(getattr(model, "noun", None) == "model", "that has its own wording")
    return where(Relation(relation="as_close_as_possible_to_the_last_position_of", object=model))


def charges_only(target: Any) -> Action:
    details = involving("against", target), Manner(manner="with_no_other_targets")
    return Action(verb="declare", object=Phrase(noun="charge", quantifier="a"), details=details)


def own_past(subject: Any, condition: Any) -> Holds:
    """In "destroyed while it was in range", "it" is the one destroyed."""
    return Holds(subject=with_the_same(subject), predicate=condition)


def while_placed(position: Any) -> Holds:
    return Holds(subject=SAME, predicate=position)


def rolls_for_demise() -> Action:
    return verb("make", Roll(types=("deadly_demise",)))


def becomes(state: Any) -> Action:
    require(fits("unit", state), "no unit can be that")
    return verb("be", Phrase(noun="unit", quantifier="a", filters=(state,)))

"""Lowers details.lark, and joins a detail to the action that it follows."""

from collections.abc import Sequence
from typing import Literal

from warlex.lower.forest import amend, nearest, require
from warlex.lower.prose._fit import require_one_object, sorts_of, takes
from warlex.lower.prose._shared import (
    ENEMY,
    FRIENDLY,
    GAP,
    SAME,
    THIS_ABILITY,
    Timings,
    alternatives,
    conjuncts,
    is_relation,
    is_role,
    with_the_same,
    without_not,
)
from warlex.lower.prose._words import require_form
from warlex.lower.prose.conditions import all_of, during
from warlex.lower.syntax import (
    Ability,
    Able,
    Action,
    Amount,
    Anaphor,
    Characteristic,
    Condition,
    Detail,
    Distance,
    Doing,
    Either,
    Half,
    Holds,
    InTurnOf,
    Involving,
    Manner,
    Not,
    Phrase,
    Proviso,
    Relation,
    Resource,
    Roll,
    State,
    Thing,
    Was,
    Where,
    Within,
    WoundsLeft,
    is_pronoun,
    members_of,
    noun_in,
    walk,
)
from warlex.model.ir.sorts import DISEMBARK_MOVES, RESERVES_ROLES, ZONE_ROLES
from warlex.model.ir.verbs import VERBS
from warlex.model.ir.vocabulary import (
    MannerName,
    Preposition,
    ProvisoName,
)
from warlex.model.values import CoreAbility
from warlex.parser.words import Word

_OF_A_PATH: tuple[Preposition, ...] = ("through", "over", "towards", "by", "from")


def is_proviso(detail: Detail, name: ProvisoName) -> bool:
    return isinstance(detail, Proviso) and detail.proviso == name


@nearest
def detailed(action: Doing, detail: Detail, *, words: list[Word]) -> Doing:
    if isinstance(action, Either):
        return amend(action, actions=tuple(_with(part, detail) for part in action.actions))
    require(not VERBS[action.verb].passive or words[0].text == "{", "these words belong to the passive verb")
    return _with(action, detail)


@nearest
def detailed_passive(action: Action, detail: Detail) -> Action:
    return _with(action, detail)


def _with(action: Action, detail: Detail) -> Action:
    if isinstance(detail, Involving):
        action, detail = _as_targeting(action, detail)
        _require_involvement(action, detail)
        beside = detail.preposition == "to" and action.details[-1:] == (Manner(manner="next"),)
        require(not beside, "‘next to’ names a place, and does not say what is done next")
        after_a_clause = any(is_proviso(earlier, "while") for earlier in action.details)
        require(not (after_a_clause and detail.preposition == "with"), "‘with’ belongs to the last clause")
        if action.verb == "target" and detail.preposition == "with":
            twice = Involving(preposition="with", thing=THIS_ABILITY) in action.details
            require(not twice, "‘with this ability’ describes what is targeted with the other rule")
    elif isinstance(detail, Where):
        if action.verb in ("include", "be_included") and detail.position == FRIENDLY:
            # "In your army" is the only place to include anything.
            return amend(action)
        detail = _place(detail)
    elif isinstance(detail, Proviso) and action.verb == "target" and action.object:
        detail = _about_the_target(detail, action.object)
    require(takes(action.verb, detail), "the verb does not take the phrase that follows it")
    if action.verb == "make":
        _require_detail_of_making(action.object, detail)
    return amend(action, details=_merged(action.details, detail))


def _as_targeting(action: Action, detail: Involving) -> tuple[Action, Involving]:
    """One spelling for "targeted with" and "targeted by", and for "selected as the target of"."""
    if detail == Involving(preposition="with", thing=THIS_ABILITY):
        inner = [node for node in walk(action.object) if isinstance(node, Phrase)][1:]
        bare = inner and inner[-1].noun in ("unit", "model") and not inner[-1].filters
        require(not bare, "‘with this ability’ describes the unit or model just before it")
    among_the_targets = action.verb == "include" and noun_in(detail.thing) == "charge"
    if (action.verb == "select" or among_the_targets) and detail.preposition == "as":
        return action.but(verb="target"), detail.but(preposition="with")
    if action.verb == "be_selected" and detail.preposition == "by" and detail.thing == THIS_ABILITY:
        return action.but(verb="be_targeted"), detail
    if action.verb == "be_targeted" and detail.preposition == "with":
        return action, detail.but(preposition="by")
    if action.verb in ("target", "select") and detail.thing == THIS_ABILITY:
        return action.but(verb="target"), detail.but(preposition="with")
    return action, detail


def _require_involvement(action: Action, detail: Involving) -> None:
    if VERBS[action.verb].makes_roll and detail.preposition == "for":
        not_a_roll = action.object and sorts_of(action.object) != {"roll"}
        require(not_a_roll, "‘for’ says whose roll it is, so it belongs to the roll")
    if action.verb == "target" or (action.verb == "select" and detail.preposition == "with"):
        body = sorts_of(detail.thing) & {"unit", "model", "keyword"}
        require(not body, "a unit, model or keyword is not something to select or target with")
    if action.verb == "target" and detail.preposition == "for":
        require(isinstance(detail.thing, Resource), "‘for’ after ‘target’ must give a cost, such as 0CP")


def _require_detail_of_making(made: Thing | None, detail: Detail) -> None:
    """A move has a place, a distance and a path. An attack or a roll has weapons and targets."""
    preposition = detail.preposition if isinstance(detail, Involving) else None
    if isinstance(detail, Proviso | InTurnOf | Manner) or preposition in ("instead_of", "before"):
        return
    if preposition == "from":
        types = {part.state for part in walk(made) if isinstance(part, State)}
        require(types and types <= DISEMBARK_MOVES, "only a disembark move is made ‘from’ something")
    if isinstance(detail, Involving) and preposition == "with" and sorts_of(made) == {"attack"}:
        counted = isinstance(detail.thing, Phrase) and detail.thing.noun == "model"
        require(not counted and noun_in(detail.thing) != "keyword", "an attack is made with a weapon")
    of_a_move = isinstance(detail, Where | Distance) or preposition in _OF_A_PATH
    require(
        (sorts_of(made) <= {"move"}) == of_a_move, "the phrase after the object does not suit what is made"
    )


def _place(detail: Where) -> Where | Involving:
    """To be put "in Strategic Reserves" is to be put into them."""
    parts = conjuncts(detail.position)
    require(FRIENDLY not in parts and ENEMY not in parts, "an army is not a place")
    require(not any(is_relation(part, "given_by") for part in parts), "a rule is not a place")
    if not is_relation(parts[0], "in") or is_role(parts[0].object, ZONE_ROLES):
        return detail
    place = parts[0].object
    require(
        is_role(place, RESERVES_ROLES),
        "‘in’ gives a destination only with Reserves or a zone of the battlefield",
    )
    require(len(parts) == 1, "nothing in Reserves has a position on the battlefield")
    return Involving(preposition="into", thing=place, span=detail.span)


def _merged(details: tuple[Detail, ...], detail: Detail) -> tuple[Detail, ...]:
    if isinstance(detail, Where) and (where := next((d for d in details if isinstance(d, Where)), None)):
        span = (where.span[0], detail.span[1]) if where.span and detail.span else None
        both = Where(position=all_of(where.position, detail.position), span=span)
        return tuple(both if d is where else d for d in details)
    twice = isinstance(detail, Distance | WoundsLeft) and any(type(d) is type(detail) for d in details)
    require(not twice, "the distance or the wounds remaining are given twice")
    return (*details, detail)


def _about_the_target(detail: Proviso, target: Thing) -> Proviso:
    """In "it can target that unit, even if it is not visible to it", the target is what is not seen."""
    match detail.condition:
        case (
            Holds(
                subject=subject, predicate=Not(condition=Relation(relation="visible_to") as seen) as unseen
            ) as test
        ) if is_pronoun(subject) and is_pronoun(seen.object):
            require(isinstance(target, Anaphor), "ambiguous: ‘it’ may be the target or whoever targets it")
            predicate = unseen.but(condition=seen.but(object=GAP))
            return detail.but(condition=test.but(subject=target, predicate=predicate))
    return detail


def involving(preposition: Preposition, thing: Thing) -> Involving:
    require_one_object(thing)
    require(
        not any(isinstance(part, Roll) for part in members_of(thing)), "a roll cannot follow that preposition"
    )
    return Involving(preposition=preposition, thing=thing)


def using_ability(value: CoreAbility) -> Involving:
    return involving("using", Ability(ability=value))


def also_involving(preposition: Preposition, thing: Thing) -> Involving:
    """ "Through models and over terrain features"."""
    require(preposition in ("through", "over"), "‘and’ goes on only with the path of a move")
    return involving(preposition, thing)


def aside_detail(detail: Detail, *, words: list[Word]) -> Detail:
    """Other words in brackets describe a noun, or are a sentence of their own."""
    place = isinstance(detail, Where) and words[1].text in ("and", "but")
    other_way = isinstance(detail, Involving) and detail.preposition == "instead_of"
    require(
        place or other_way or isinstance(detail, Manner) or is_proviso(detail, "even_if"),
        "the words in brackets do not say how the action is done",
    )
    return amend(detail)


def where(position: Condition) -> Where:
    return Where(position=position)


def even_there(position: Condition) -> Proviso:
    """In "set it up anywhere, even if that is in No Man’s Land", "that" is where it is put."""
    require(isinstance(position, Within), "‘that’ stands for a place here")
    return Proviso(proviso="even_if", condition=Holds(subject=Anaphor(pointer="it"), predicate=position))


def near_last_position(model: Thing) -> Where:
    require(noun_in(model) == "model", "‘where … was destroyed’ must name a model")
    return where(Relation(relation="as_close_as_possible_to_the_last_position_of", object=model))


def distance(up_to: Amount, instead_of: Amount | None = None) -> Distance:
    return Distance(up_to=up_to, instead_of=instead_of)


def further_distance(up_to: Amount) -> Distance:
    return Distance(up_to=up_to, additional=True)


def all_its_wounds() -> Amount | None:
    return None


def half_its_wounds(rounding: Literal["up", "down"] | None) -> Half:
    return Half(
        amount=Characteristic(characteristic="wounds", subject=Anaphor(pointer="it", noun="model")),
        rounding=rounding,
    )


def wounds_left(wounds: Amount | None) -> WoundsLeft:
    return WoundsLeft(wounds=wounds)


def require_no_further_effect(condition: Condition, words: Sequence[Word]) -> None:
    """After a condition that follows its effect, ", and it can shoot" is the next effect."""
    *earlier, last = conjuncts(condition)
    if earlier and isinstance(last, Holds) and isinstance(without_not(last.predicate), Able) and last.span:
        before = [word.text for word in words if word.start < last.span[0]]
        require(before[-2:] != [",", "and"], "that is a further effect, not part of the condition")


def proviso(name: ProvisoName, condition: Condition, *, words: Sequence[Word] = ()) -> Proviso:
    require_no_further_effect(condition, words)
    said = condition.predicate if isinstance(condition, Holds) else None
    if name == "as_if" and isinstance(said, Was) and said.at is None:
        # After "as if", "was" is not a past tense.
        condition = condition.but(predicate=said.condition)
    return Proviso(proviso=name, condition=condition)


def as_if_during(timings: Timings) -> Proviso:
    return Proviso(proviso="as_if", condition=during(timings))


def own_past(subject: Thing, condition: Condition) -> Holds:
    """In "destroyed while it was in range", "it" is the one destroyed."""
    return Holds(subject=with_the_same(subject), predicate=condition)


def while_placed(position: Condition) -> Holds:
    return Holds(subject=SAME, predicate=position)


def deed(action: Doing, *, words: list[Word]) -> Doing:
    require_form("past", words, action)
    return action.but()


def in_turn_of(action: Doing) -> InTurnOf:
    provisos = any(isinstance(detail, Proviso) for part in alternatives(action) for detail in part.details)
    require(not provisos, "a proviso limits what is allowed, not what was done")
    return InTurnOf(action=action)


def manner(name: MannerName) -> Manner:
    return Manner(manner=name)

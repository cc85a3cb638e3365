"""Lowers actions.lark."""

from collections.abc import Sequence
from typing import Literal

from warlex.lower.forest import MisfitError, amend, nearest, require
from warlex.lower.prose._fit import fits, require_one_object, sorts_of, takes
from warlex.lower.prose._placing import require_destination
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
from warlex.lower.prose._words import forms_at, forms_of, require_form
from warlex.lower.prose.conditions import all_of, during
from warlex.lower.prose.nouns import modified
from warlex.lower.prose.rolls import roll_with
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
    Modifier,
    Named,
    Not,
    Phrase,
    Proviso,
    Relation,
    Resource,
    Role,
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
from warlex.model.ir.base import span_over
from warlex.model.ir.sorts import DISEMBARK_MOVES, RESERVES_ROLES, UNITS_AND_MODELS, ZONE_ROLES
from warlex.model.ir.verbs import VERBS
from warlex.model.ir.vocabulary import (
    MannerName,
    Preposition,
    ProvisoName,
    RelationName,
    RollName,
    StateName,
    Verb,
)
from warlex.model.values import CoreAbility
from warlex.parser.words import Word

_OF_A_PATH: tuple[Preposition, ...] = ("through", "over", "towards", "by", "from")


def whole_action(action: Doing, *, words: list[Word]) -> Doing:
    """An action that has all of its details."""
    if isinstance(action, Action):
        require_destination(action, words)
    return action


@nearest
def either(*actions: Doing, words: list[Word]) -> Either:
    forms = [forms_at(words, action) for action in actions]
    first = actions[0]
    selects_to = isinstance(first, Action) and first.verb == "select" and first.purpose
    require(not (selects_to and "base" in forms[-1]), "both verbs say what the thing is selected to do")
    require(set.intersection(*forms), "the verbs that ‘or’ joins are not in the same form")
    parts = tuple(part for action in actions for part in alternatives(action))
    if parts[-1].verb == "cause" and is_pronoun(parts[-1].object) and isinstance(parts[-2].object, Phrase):
        # In "destroy a unit or cause it to flee", that is any such unit too.
        parts = (*parts[:-1], parts[-1].but(object=parts[-2].object))
    return Either(actions=sharing_details(parts, words))


def sharing_details(actions: tuple[Action, ...], words: list[Word]) -> tuple[Action, ...]:
    """In "shoot or charge in a turn in which it Advanced", the last words cover both."""
    for action in actions:
        require_destination(action, words)
    *earlier, last = actions
    provided = tuple(detail for detail in last.details if is_proviso(detail, "provided"))
    own = any(isinstance(part, Anaphor) and part.noun in ("charge", "move") for part in walk(provided))
    require(
        not provided or own or all(map(_is_qualified, earlier)),
        "ambiguous: ‘provided’ may cover the last action or all of them",
    )
    return (*(action if _is_qualified(action) else _sharing(action, last) for action in earlier), last)


def _sharing(action: Action, last: Action) -> Action:
    """A time or a concession covers any action. A distance covers piling in and consolidating alike."""
    in_a_fight = {action, last.but(details=())} == {moves("pile_in"), moves("consolidation")}
    in_one_place = (action.verb, last.verb) == ("be_set_up", "end")
    return action.but(
        details=tuple(
            detail
            for detail in last.details
            if isinstance(detail, InTurnOf)
            or is_proviso(detail, "even_if")
            or is_proviso(detail, "while")
            or (in_a_fight and isinstance(detail, Distance))
            or (in_one_place and isinstance(detail, Where))
        )
    )


def is_proviso(detail: Detail, name: ProvisoName) -> bool:
    return isinstance(detail, Proviso) and detail.proviso == name


def _is_qualified(action: Action) -> bool:
    return bool(action.details or (isinstance(action.object, Phrase) and action.object.modifiers))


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


def starts_or_ends(thing: Thing) -> Either:
    return Either(actions=(verb("start", thing), verb("end", thing)))


def automatically(action: Doing) -> Action:
    if not isinstance(action, Action) or action.verb in ("pass", "hit", "wound"):
        raise MisfitError("‘automatically’ gives the result of a roll here, not a way to act")
    return amend(action, details=(*action.details, Manner(manner="automatically")))


def done_first(action: Doing) -> Action:
    """ "It must first take a test" comes before the step that set it off."""
    if not isinstance(action, Action):
        raise MisfitError("‘first’ needs one action, not a choice")
    return amend(action, details=(Manner(manner="first"), *action.details))


def selects_charge_targets() -> Action:
    charge = Phrase(noun="charge", quantifier="a")
    return Action(verb="select_targets", details=(Involving(preposition="for", thing=charge),))


def selects_new_targets() -> Action:
    return Action(verb="select_targets", details=(Manner(manner="again"),))


def selects_targets_for(thing: Thing) -> Action:
    require(sorts_of(thing) <= {"weapon", "attack"}, "targets are selected for weapons or attacks")
    return Action(verb="select_targets", details=(involving("for", thing),))


def excepting(action: Doing, exception: Modifier) -> Action:
    """In "return 2 models to it (excluding CHARACTER models)", the exception is to what is returned."""
    if not (isinstance(action, Action) and action.object and action.details and exception.nouns):
        raise MisfitError("the exception fits nothing that the action is done to")
    excepted = modified(action.object, exception)
    return amend(action, object=excepted.but(span=span_over(action.object, exception)))


def half_its_wounds(rounding: Literal["up", "down"] | None) -> Half:
    return Half(
        amount=Characteristic(characteristic="wounds", subject=Anaphor(pointer="it", noun="model")),
        rounding=rounding,
    )


def even_there(position: Condition) -> Proviso:
    """In "set it up anywhere, even if that is in No Man’s Land", "that" is where it is put."""
    require(isinstance(position, Within), "‘that’ stands for a place here")
    return Proviso(proviso="even_if", condition=Holds(subject=Anaphor(pointer="it"), predicate=position))


def verb(name: Verb, thing: Thing | None = None) -> Action:
    """A verb of the table, with its object."""
    if thing is None:
        return Action(verb=name)
    if name == "declare" and isinstance(thing, Phrase) and thing.modifiers:
        return _declared_against(thing)
    if name == "select":
        targets = (
            isinstance(thing, Phrase)
            and (thing.bare or thing.owned)
            and is_relation(thing.filters[0] if thing.filters else None, "targeted_by")
            and len(thing.filters) == 1 + thing.owned
        )
        require(not targets, "‘select targets’ is a verb of its own")
        return Action(verb=name, object=thing)
    require(name != "use" or thing != Anaphor(pointer="that", noun="dice"), "those dice are a roll")
    wanted = VERBS[name].objects
    if is_pronoun(thing) and "unit" not in wanted:
        require(len(wanted) == 1 or name == "use", "ambiguous: ‘it’ could be several sorts of thing")
        thing = thing.but(noun="ability" if name == "use" else next(iter(wanted)))
    if name in ("make", "resolve") and isinstance(thing, Phrase) and thing.plural and len(thing.filters) == 1:
        own = isinstance(thing.filters[0], Relation) and is_pronoun(thing.filters[0].object)
        require(not own, "‘make its attacks’ is a verb of its own")
    # "Its Furnace" can be a unit that it has named so, or a rule that it has.
    own_rule = isinstance(thing, Named) and thing.noun is None and ("name" in wanted or name == "target")
    require(own_rule or sorts_of(thing) <= wanted, "the verb does not take that sort of object")
    return Action(verb=name, object=thing)


def _only_relation(phrase: Phrase, name: RelationName) -> bool:
    return len(phrase.filters) == 1 and is_relation(phrase.filters[0], name)


def _declared_against(charge: Phrase) -> Action:
    """In "declare a charge against X", the target is a detail of the action."""
    targets = [part.object for part in charge.filters if is_relation(part, "targeting")]
    require(len(targets) == len(charge.filters), "a declared charge can be described only by its targets")
    details = tuple(Involving(preposition="against", thing=target) for target in targets)
    return Action(verb="declare", object=charge.but(filters=(), modifiers=0, relative=False), details=details)


def moves(move_type: StateName) -> Action:
    return Action(verb="make", object=Phrase(noun="move", quantifier="a", filters=(State(state=move_type),)))


def charges(target: Thing | None, *, words: list[Word]) -> Action:
    """To have charged is to have made a Charge move; to be able to charge is to be able to declare one."""
    if "past" in forms_of(words[0].text):
        require(target is None, "‘charged’ cannot take an object")
        return moves("charge")
    return (
        declares_a_charge(Involving(preposition="against", thing=target)) if target else declares_a_charge()
    )


def charges_only(target: Thing) -> Action:
    return declares_a_charge(involving("against", target), Manner(manner="with_no_other_targets"))


def declares_a_charge(*details: Detail) -> Action:
    return Action(verb="declare", object=Phrase(noun="charge", quantifier="a"), details=details)


def escapes() -> Action:
    return moves("fall_back").but(details=(Manner(manner="using_the_desperate_escape_mode"),))


def rolls_in(way: MannerName) -> Action:
    return Action(verb="roll", details=(Manner(manner=way),))


def rolls_for(roll_type: RollName, weapon: Thing | None = None) -> Action:
    roll = Roll(types=(roll_type,))
    return Action(verb="make", object=roll_with(roll, weapon) if weapon else roll)


def becomes(state: Condition) -> Action:
    require(fits("unit", state), "a unit cannot be in that state")
    return verb("be", Phrase(noun="unit", quantifier="a", filters=(state,)))


def be_your_warlord() -> Action:
    return verb("be", Role(role="your_warlord"))


def determines_which(things: Phrase, action: Doing) -> Action:
    return Action(verb="determine", object=things, purpose=action)


def does_named(name: str, thing: Thing) -> Action:
    """A verb that a faction's rule defines, as in "Empower this unit"."""
    if " " in name or not sorts_of(thing) <= UNITS_AND_MODELS:
        raise MisfitError(f"‘{name}’ is a name, but is used here as a verb")
    return Action(
        verb="perform", object=Named(name=name), details=(Involving(preposition="on", thing=thing),)
    )


def be(action: Action) -> Action:
    return amend(action)


@nearest
def in_order_to(action: Doing, purpose: Doing, *, words: list[Word]) -> Action:
    if not isinstance(action, Action) or not VERBS[action.verb].takes_purpose or action.purpose:
        raise MisfitError("the verb cannot be followed by ‘to’ and another verb")
    require_form("base", words, purpose)
    return amend(action, purpose=purpose)


def done_in_order_to(name: Verb, purpose: Doing, *, words: list[Word]) -> Action:
    """To be selected to attack is to be selected to shoot or to fight."""
    require_form("base", words, purpose)
    if purpose == Action(verb="attack"):
        purpose = Either(actions=(Action(verb="shoot"), Action(verb="fight")))
    return Action(verb=name, purpose=purpose)


def targeted_by(thing: Thing) -> Action:
    require_one_object(thing)
    return Action(verb="be_targeted", details=(Involving(preposition="by", thing=thing),))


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


def near_last_position(model: Thing) -> Where:
    require(noun_in(model) == "model", "‘where … was destroyed’ must name a model")
    return where(Relation(relation="as_close_as_possible_to_the_last_position_of", object=model))


def distance(up_to: Amount, instead_of: Amount | None = None) -> Distance:
    return Distance(up_to=up_to, instead_of=instead_of)


def further_distance(up_to: Amount) -> Distance:
    return Distance(up_to=up_to, additional=True)


def all_its_wounds() -> Amount | None:
    return None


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


def chooses_to(name: str) -> Action:
    return Action(verb="perform", object=Named(name=name))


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

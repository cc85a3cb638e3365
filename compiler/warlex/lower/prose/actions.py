"""Lowers actions.lark."""

from warlex.lower.forest import MisfitError, amend, nearest, require
from warlex.lower.prose._fit import fits, require_one_object, sorts_of
from warlex.lower.prose._placing import require_destination
from warlex.lower.prose._shared import (
    alternatives,
    is_relation,
)
from warlex.lower.prose._words import forms_at, forms_of, require_form
from warlex.lower.prose.details import involving, is_proviso
from warlex.lower.prose.nouns import modified
from warlex.lower.prose.rolls import roll_with
from warlex.lower.syntax import (
    Action,
    Anaphor,
    Condition,
    Detail,
    Distance,
    Doing,
    Either,
    InTurnOf,
    Involving,
    Manner,
    Modifier,
    Named,
    Phrase,
    Relation,
    Role,
    Roll,
    State,
    Thing,
    Where,
    is_pronoun,
    walk,
)
from warlex.model.ir.base import span_over
from warlex.model.ir.sorts import UNITS_AND_MODELS
from warlex.model.ir.verbs import VERBS
from warlex.model.ir.vocabulary import (
    MannerName,
    RelationName,
    RollName,
    StateName,
    Verb,
)
from warlex.parser.words import Word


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


def _is_qualified(action: Action) -> bool:
    return bool(action.details or (isinstance(action.object, Phrase) and action.object.modifiers))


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


def chooses_to(name: str) -> Action:
    return Action(verb="perform", object=Named(name=name))

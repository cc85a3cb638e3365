"""Which descriptions suit which nouns, and which details suit which verbs. These types settle attachment."""

from collections.abc import Set

from warlex.lower.forest import require
from warlex.lower.prose._shared import alternatives
from warlex.lower.syntax import (
    Ability,
    Action,
    AllOf,
    Anaphor,
    AnyOf,
    Called,
    Characteristic,
    Compare,
    Condition,
    Detail,
    Did,
    Does,
    Group,
    InTurnOf,
    Involving,
    Is,
    Keyword,
    Manner,
    Named,
    Not,
    Phrase,
    Proviso,
    Ref,
    Relation,
    Resource,
    Role,
    Roll,
    State,
    SuchThat,
    Thing,
    Was,
    Within,
    members_of,
)
from warlex.model.ir.sorts import (
    FEATURES,
    HARM,
    MOVE_TYPES,
    RULES,
    SHOOTING_TYPES,
    TERRAIN,
    UNITS_AND_MODELS,
    Sort,
    Sorts,
)
from warlex.model.ir.verbs import VERBS
from warlex.model.ir.vocabulary import OF_WEAPONS, Noun, RelationName, StateName, Verb
from warlex.model.values import WeaponAbility

_BODIES = UNITS_AND_MODELS
_ON_THE_BATTLEFIELD = _BODIES | FEATURES
_SIDED: Sorts = _ON_THE_BATTLEFIELD | RULES | {"attack", "token", "dice"}

# The nouns that each state can describe. One that is not here describes units and models.
_STATE_NOUNS: dict[StateName, Set[Sort]] = {
    **{move: {"move"} for move in MOVE_TYPES},
    "ranged": {"weapon", "attack"},
    "melee": {"weapon", "attack"},
    "psychic": {"weapon", "attack", "ability"},
    "snap_shooting": {"attack"},
    "overwatch": {"attack"},
    "successful": {"attack", "charge", "hit"},
    "failed": {"attack", "charge", "hit"},
    "friendly": _SIDED,
    "enemy": _SIDED,
    "visible": _ON_THE_BATTLEFIELD | {"battlefield_edge"},
    "closest": _ON_THE_BATTLEFIELD | {"battlefield_edge"},
    "open": {"hatchway"},
    "closed": {"hatchway"},
    "secured": {"objective_marker"},
    "leader": _BODIES | {"ability"},
    "aura": {"ability"},
    "lost": {"wound"},
    "dense": TERRAIN,
    "light": TERRAIN,
    "exposed": TERRAIN,
    "unspent": {"token", "dice", "point"},
    "expended": RULES,
    "active": RULES,
    "chosen": RULES,
    "limited_in_range": RULES,
    "unlimited_in_distance": {"move"},
}
_STATES_OF_ANY_NOUN: set[StateName] = {"new", "last", "other", "additional", "different", "same"}

# The same for relations. Anything can be `among` others.
_RELATION_NOUNS: dict[RelationName, Set[Sort]] = {
    "belonging_to": (_SIDED - {None}) | {"weapon", "move", "charge"},
    "made_with": {"attack"},
    "identical_to": _BODIES | {"ability"},
    "targeting": {"attack", "charge", "ability", "unit", "model"},
    "having": _BODIES | {"weapon", "attack", "mortal_wound", "terrain_feature"},
    "inflicted_by": HARM,
    "given_by": {"weapon", "ability"},
    "listed_in": RULES,
    "active_for": RULES,
    "affecting": RULES,
    "given_otherwise": _BODIES | {"weapon"},
    "in": _ON_THE_BATTLEFIELD | {"ability", "dice", "token"},
    "controlled_by": {"objective_marker"},
    "outcontrolled_by": {"objective_marker"},
    "secured_by": {"objective_marker"},
    "visible_to": _ON_THE_BATTLEFIELD,
    "closest_to": _ON_THE_BATTLEFIELD,
    "containing": _ON_THE_BATTLEFIELD,
    "in_base_contact_with": _ON_THE_BATTLEFIELD,
}


_OF_ANY_VERB = ("instead_of", "before", "regardless_of_the_distance_to")


def fits(noun: Noun | None, condition: Condition, *, before: bool = False) -> bool:
    """Whether a condition can describe a noun; `before` says that it stands in front of it."""
    match condition:
        case State(state=state):
            return state in _STATES_OF_ANY_NOUN or noun in _STATE_NOUNS.get(state, _BODIES)
        case Keyword():
            return noun in _BODIES or noun in ("terrain_feature", "ability")
        case Relation(relation="having", object=Ability(ability=ability)) if before:
            return (noun == "weapon") == isinstance(ability, WeaponAbility)
        case Relation(relation=relation):
            return relation == "among" or noun in _RELATION_NOUNS.get(relation, _BODIES)
        case Within():
            return noun in _ON_THE_BATTLEFIELD
        case Not() | Was():
            return fits(noun, condition.condition, before=before)
        case AnyOf() | AllOf():
            return all(fits(noun, part, before=before) for part in condition.conditions)
        case Is():
            others = (thing for thing in members_of(condition.thing) if isinstance(thing, Phrase))
            return all(_family(noun) == _family(other.noun) for other in others)
        case Called():
            return noun == "weapon" if condition.weapon else noun != "attack"
        case Did() | Does():
            return all(noun in _subjects(action) for action in alternatives(condition.action))
        case Compare(left=Characteristic(characteristic=name, subject=None)) if name in OF_WEAPONS:
            return noun in ("weapon", "attack")
        case Compare():
            return noun in _ON_THE_BATTLEFIELD or noun in ("weapon", "attack", "dice")
    return isinstance(condition, SuchThat) or noun in _BODIES


def _family(noun: Noun | None) -> Set[Sort]:
    return next((family for family in (_BODIES, RULES, HARM) if noun in family), {noun})


def _subjects(action: Action) -> Set[Sort]:
    """Anything can be selected, but only a unit or model to do something."""
    selected_to = action.verb == "be_selected" and action.purpose is not None
    return _BODIES if selected_to else VERBS[action.verb].subjects


def takes(verb: Verb, detail: Detail) -> bool:
    """Whether a verb can have this detail."""
    roles = VERBS[verb].roles
    match detail:
        case Involving(preposition="on" | "into") if "where" in roles and verb != "end":
            return detail.preposition in roles and (isinstance(detail.thing, Role) or verb == "place")
        case Involving(preposition="with", thing=Role(role="this_ability")) if verb == "be_destroyed":
            # Those words describe the last model named.
            return False
        case Involving():
            return detail.preposition in roles or detail.preposition in _OF_ANY_VERB
        case Manner():
            return verb == "shoot" or detail.manner not in SHOOTING_TYPES
        case Proviso() | InTurnOf():
            return True
    return detail.kind in roles


def sorts_of(thing: Thing | None) -> set[Sort]:
    """What sorts of thing it is, or its members are."""
    match thing:
        case Phrase() | Anaphor() | Ref():
            return {thing.noun}
        case Role(role="the_same"):
            return set()
        case Role(role="the_option"):
            return {"instance"}
        case Role(role="this_ability"):
            return {"ability"}
        case Role():
            return {"weapon" if thing.role == "this_weapon" else "unit"}
        case Group():
            return {sort for member in thing.members for sort in sorts_of(member)}
        case Named():
            # "Your Quarry target" and "this model’s Quarry" are units.
            return {"unit" if thing.noun == "target" or (thing.owner and not thing.noun) else "name"}
        case Ability():
            return {"name"}
        case Roll():
            return {"roll"}
    return {"resource" if isinstance(thing, Resource) else None}


def is_counted(thing: Thing) -> bool:
    return isinstance(thing, Phrase) and thing.quantifier in ("exactly", "up_to")


def require_one_object(thing: Thing) -> None:
    """In "one model in your unit and one enemy unit", the second count starts a new thing."""
    if isinstance(thing, Group) and thing.span:
        first, *later = map(is_counted, thing.members)
        require(first or not any(later), "a number after ‘and’ or ‘or’ starts a new phrase here")

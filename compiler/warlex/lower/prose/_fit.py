"""Which descriptions suit which nouns, and which details suit which verbs. These types settle attachment."""

from typing import Any

from warlex.lower.forest import require
from warlex.model.ir import (
    AllOf,
    AnyOf,
    Called,
    Did,
    Does,
    Either,
    Group,
    Involving,
    Is,
    Manner,
    Not,
    Relation,
    Role,
    Selector,
    State,
    Was,
)
from warlex.model.ir.descriptions import members_of

_BODIES = {"unit", "model", None}
_TERRAIN = {"terrain_feature", "terrain_section", "terrain_area"}
_FEATURES = {"objective_marker", "hatchway", "wall", "marker", "point"} | _TERRAIN
_RULES = {"ability", "stratagem", "enhancement", "rule", "order", "instance"}
_HARM = {"attack", "wound", "mortal_wound", "hit", "critical_hit", "critical_wound"}
_MOVE_TYPES = (
    "normal advance fall_back charge pile_in consolidation ingress surge scout pulse_jet "
    "disembark assault_disembark shock_disembark emergency_disembark"
)

_STATE_NOUNS: dict[str, set[Any]] = {
    **dict.fromkeys(_MOVE_TYPES.split(), {"move"}),
    **dict.fromkeys(("ranged", "melee"), {"weapon", "attack"}),
    **dict.fromkeys(("open", "closed"), {"hatchway"}),
    **dict.fromkeys(("successful", "failed"), {"attack", "charge", "hit"}),
    **dict.fromkeys(("friendly", "enemy"), _BODIES | _RULES | _FEATURES | {"attack", "token", "dice"}),
    **dict.fromkeys(("visible", "closest"), _BODIES | _FEATURES | {"battlefield_edge"}),
    "psychic": {"weapon", "attack", "ability"},
    "leader": _BODIES | {"ability"},
    "aura": {"ability"},
    "lost": {"wound"},
    "snap_shooting": {"attack"},
    "expended": _RULES,
    "secured": {"objective_marker"},
    **dict.fromkeys(("active", "chosen", "limited_in_range"), _RULES),
}
_ANY_NOUN = {
    "new",
    "last",
    "other",
    "additional",
    "different",
    "same",
    "among",
    "is",
    "such_that",
}
_RELATION_NOUNS: dict[str, set[Any]] = {
    "belonging_to": {"weapon", "attack", "move", "charge", "unit", "model", "token", "dice"}
    | _RULES
    | _FEATURES,
    "made_with": {"attack"},
    "targeting": {"attack", "charge", "unit", "model"},
    "having": _BODIES | {"weapon", "attack", "mortal_wound", "terrain_feature"},
    "inflicted_by": _HARM,
    "listed_in": _RULES,
    "active_for": _RULES,
    "in": _BODIES | _FEATURES | {"ability", "dice", "token"},
    **dict.fromkeys(("controlled_by", "outcontrolled_by", "secured_by"), {"objective_marker"}),
    **dict.fromkeys(("visible_to", "closest_to", "containing"), _BODIES | _FEATURES),
}
_KIND_NOUNS: dict[str, set[Any]] = {
    "within": _BODIES | _FEATURES,
    "keyword": _BODIES | {"terrain_feature", "ability"},
    "compare": _BODIES | _FEATURES | {"weapon", "attack"},
}
_VERB_NOUNS: dict[str, set[Any]] = {
    **dict.fromkeys(
        ("target", "hit", "wound", "score", "destroy", "inflict"), _BODIES | {"attack", "weapon"}
    ),
    **dict.fromkeys(("be_allocated", "be_inflicted", "be_scored"), _HARM),
    "be_made": {"attack", "move", "charge"},
    "be_used": _RULES | {"weapon"},
    "be_selected": _BODIES | _FEATURES | _RULES | {"weapon"},
    "be_issued": _BODIES | {"order"},
}


def _sort(noun: str | None) -> str | None:
    return None if noun in _BODIES else "rule" if noun in _RULES else "harm" if noun in _HARM else noun


def fits(noun: str | None, condition: Any, *, before: bool = False) -> bool:
    """Whether a condition can describe a noun; `before` says that it stands in front of it."""
    if isinstance(condition, Not | Was):
        return fits(noun, condition.condition, before=before)
    if isinstance(condition, AnyOf | AllOf):
        return all(fits(noun, part, before=before) for part in condition.conditions)
    if isinstance(condition, Is):
        return all(
            _sort(noun) == _sort(thing.noun)
            for thing in members_of(condition.thing)
            if isinstance(thing, Selector)
        )
    if isinstance(condition, Called):
        return noun == "weapon" if condition.weapon else noun != "attack"
    if isinstance(condition, State):
        return condition.state in _ANY_NOUN or noun in _STATE_NOUNS.get(condition.state, _BODIES)
    if isinstance(condition, Relation):
        if before and condition.relation == "having":
            return (noun == "weapon") == (condition.object.ability.kind == "weapon_ability")  # type: ignore[union-attr]
        return condition.relation in _ANY_NOUN or noun in _RELATION_NOUNS.get(condition.relation, _BODIES)
    if isinstance(condition, Did | Does):
        actions = condition.action.actions if isinstance(condition.action, Either) else (condition.action,)
        return all(noun in _doers(action) for action in actions)
    return condition.kind in _ANY_NOUN or noun in _KIND_NOUNS.get(condition.kind, _BODIES)


def _doers(action: Any) -> set[Any]:
    """Anything can be selected, but only a unit or model to do something."""
    selected_to = action.verb == "be_selected" and action.purpose is not None
    return _BODIES if selected_to else _VERB_NOUNS.get(action.verb, _BODIES)


_PLACING = "where on into from using wounds_left to"
_MOVING = "where distance through over towards by"
_VERB_DETAILS = {
    verb: frozenset(details.split())
    for verbs, details in {
        "make": f"{_MOVING} for against with from",
        "move be_moved": _MOVING,
        "start end": "where on for",
        "shoot fight attack fire_overwatch": "with against",
        "resolve declare": "with against for",
        "select_targets": "for",
        "select": "for as with",
        "be_selected": "for as with by",
        "target be_targeted": "with by for",
        "be_hit be_affected be_charged destroy": "by with",
        "be_destroyed": "by with where",
        "start_the_battle": "where into",
        "perform": "on",
        "be_taken": "by",
        "gain spend": "by from",
        "hit wound score be_scored": "against for with on",
        "inflict be_inflicted": "on by",
        "suffer lose": "by from",
        "use be_used": "on for against to",
        "disembark": "from where",
        "arrive set_up be_set_up redeploy deploy place be_placed return be_returned add revive": _PLACING,
        "remove be_removed discard": "from",
        "issue be_issued": "to by",
        "attach be_attached allocate be_allocated": "to",
        "be_made": "by with against for",
        "include be_included": "where",
        "count": "for",
        "pass fail reroll": "for",
    }.items()
    for verb in verbs.split()
}
_SHOOTING_MANNERS = ("using_snap", "using_normal", "using_assault", "using_close", "using_indirect")


def takes(verb: str, detail: Any) -> bool:
    """Whether a verb can have this detail."""
    allowed = _VERB_DETAILS.get(verb, frozenset())
    if isinstance(detail, Involving):
        if detail.preposition in ("on", "into") and "where" in allowed and verb != "end":
            return detail.preposition in allowed and (isinstance(detail.thing, Role) or verb == "place")
        return detail.preposition in allowed or detail.preposition == "instead_of"
    if isinstance(detail, Manner):
        return verb == "shoot" or not detail.manner.startswith(_SHOOTING_MANNERS)
    return detail.kind in ("proviso", "in_turn_of") or detail.kind in allowed


def require_one_object(thing: Any) -> None:
    """In "one model in your unit and one enemy unit", the second count starts a new thing."""
    if isinstance(thing, Group) and thing.span:
        counted = [getattr(member, "quantifier", None) in ("exactly", "up_to") for member in thing.members]
        require(counted[0] or not any(counted), "that count starts a new thing")

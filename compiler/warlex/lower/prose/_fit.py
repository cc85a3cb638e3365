"""Which descriptions suit which nouns, and which details suit which verbs. These types settle attachment."""

from collections.abc import Set
from typing import Any

from warlex.lower.forest import require
from warlex.lower.syntax import (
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
    Phrase,
    Relation,
    Role,
    State,
    Was,
    members_of,
)
from warlex.model.ir.sorts import FEATURES, HARM, MOVE_TYPES, RULES, SHOOTING_TYPES, UNITS_AND_MODELS
from warlex.model.ir.verbs import VERBS
from warlex.model.ir.vocabulary import Verb

_BODIES = UNITS_AND_MODELS
_STATE_NOUNS: dict[str, Set[Any]] = {
    **dict.fromkeys(MOVE_TYPES, {"move"}),
    **dict.fromkeys(("ranged", "melee"), {"weapon", "attack"}),
    **dict.fromkeys(("open", "closed"), {"hatchway"}),
    **dict.fromkeys(("successful", "failed"), {"attack", "charge", "hit"}),
    **dict.fromkeys(("friendly", "enemy"), _BODIES | RULES | FEATURES | {"attack", "token", "dice"}),
    **dict.fromkeys(("visible", "closest"), _BODIES | FEATURES | {"battlefield_edge"}),
    "psychic": {"weapon", "attack", "ability"},
    "leader": _BODIES | {"ability"},
    "aura": {"ability"},
    "lost": {"wound"},
    "snap_shooting": {"attack"},
    "expended": RULES,
    "secured": {"objective_marker"},
    **dict.fromkeys(("active", "chosen", "limited_in_range"), RULES),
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
_RELATION_NOUNS: dict[str, Set[Any]] = {
    "belonging_to": {"weapon", "attack", "move", "charge", "unit", "model", "token", "dice"}
    | RULES
    | FEATURES,
    "made_with": {"attack"},
    "targeting": {"attack", "charge", "unit", "model"},
    "having": _BODIES | {"weapon", "attack", "mortal_wound", "terrain_feature"},
    "inflicted_by": HARM,
    "listed_in": RULES,
    "active_for": RULES,
    "in": _BODIES | FEATURES | {"ability", "dice", "token"},
    **dict.fromkeys(("controlled_by", "outcontrolled_by", "secured_by"), {"objective_marker"}),
    **dict.fromkeys(("visible_to", "closest_to", "containing"), _BODIES | FEATURES),
}
_KIND_NOUNS: dict[str, Set[Any]] = {
    "within": _BODIES | FEATURES,
    "keyword": _BODIES | {"terrain_feature", "ability"},
    "compare": _BODIES | FEATURES | {"weapon", "attack"},
}


def _sort(noun: str | None) -> str | None:
    return None if noun in _BODIES else "rule" if noun in RULES else "harm" if noun in HARM else noun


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
            if isinstance(thing, Phrase)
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


def _doers(action: Any) -> Set[Any]:
    """Anything can be selected, but only a unit or model to do something."""
    selected_to = action.verb == "be_selected" and action.purpose is not None
    return _BODIES if selected_to else VERBS[action.verb].subjects


def takes(verb: Verb, detail: Any) -> bool:
    """Whether a verb can have this detail."""
    allowed = VERBS[verb].roles
    if isinstance(detail, Involving):
        if detail.preposition in ("on", "into") and "where" in allowed and verb != "end":
            return detail.preposition in allowed and (isinstance(detail.thing, Role) or verb == "place")
        return detail.preposition in allowed or detail.preposition == "instead_of"
    if isinstance(detail, Manner):
        return verb == "shoot" or detail.manner not in SHOOTING_TYPES
    return detail.kind in ("proviso", "in_turn_of") or detail.kind in allowed


def require_one_object(thing: Any) -> None:
    """In "one model in your unit and one enemy unit", the second count starts a new thing."""
    if isinstance(thing, Group) and thing.span:
        counted = [getattr(member, "quantifier", None) in ("exactly", "up_to") for member in thing.members]
        require(counted[0] or not any(counted), "that count starts a new thing")

"""Tells where a thing is put from the words that say which thing it is."""

from typing import Literal

from warlex.lower.forest import require
from warlex.lower.prose._shared import conjuncts, is_relation, is_role, without_not
from warlex.lower.syntax import (
    Action,
    Condition,
    Detail,
    Involving,
    Phrase,
    Role,
    Thing,
    Where,
    Within,
    members_of,
)
from warlex.model.ir.sorts import RESERVES_ROLES, ZONE_ROLES
from warlex.model.ir.verbs import VERBS
from warlex.parser.words import Word

_Realm = Literal["reserves", "battlefield"]

# After these, a place belongs to a relative clause: "a unit that is already in Reserves".
_IN_A_CLAUSE = frozenset({"is", "are", "was", "were", "not", "already", "still", "also", "currently"})


def require_destination(action: Action, words: list[Word]) -> None:
    """In "set up one unit in Reserves", the last words say where it goes.

    They say which unit it is only if it goes elsewhere: "set up one unit in Reserves on the battlefield".
    """
    thing = members_of(action.object)[-1] if action.object and VERBS[action.verb].places else None
    if not isinstance(thing, Phrase) or thing.braced or not thing.modifiers:
        return
    last = thing.filters[-1]
    realm = _realm(last)
    if realm and not _is_in_a_clause(last, words):
        elsewhere = {_destination(detail) for detail in action.details} - {realm, None}
        require(elsewhere, "the place after the object says where it is put, not which one it is")


def _is_in_a_clause(place: Condition, words: list[Word]) -> bool:
    at = next((at for at, word in enumerate(words) if place.span and word.start >= place.span[0]), 0)
    return any(word.text in _IN_A_CLAUSE for word in words[at - 1 : at + 1])


def _realm(position: Condition) -> _Realm | None:
    if isinstance(without_not(position), Within):
        return "battlefield"
    return _realm_of(position.object) if is_relation(position, "in") else None


def _realm_of(place: Thing) -> _Realm | None:
    if is_role(place, RESERVES_ROLES):
        return "reserves"
    return "battlefield" if is_role(place, ZONE_ROLES) or place == Role(role="the_battlefield") else None


def _destination(detail: Detail) -> _Realm | None:
    if isinstance(detail, Where):
        return next(filter(None, map(_realm, conjuncts(detail.position))), None)
    return _realm_of(detail.thing) if isinstance(detail, Involving) and detail.preposition != "from" else None

"""Recognises the many ways to say "each time an attack is made"."""

from warlex.lower.prose._shared import filters_of
from warlex.lower.syntax import (
    Action,
    AllOf,
    AnyOf,
    Condition,
    Either,
    Event,
    Involving,
    OnAttack,
    Phrase,
    Relation,
    SuchAOne,
    Thing,
    noun_in,
)
from warlex.model.ir.vocabulary import Noun, Preposition, RelationName

_RELATIONS: dict[Preposition, RelationName] = {
    "by": "belonging_to",
    "with": "made_with",
    "against": "targeting",
    "to": "targeting",
}


def attack_trigger(event: Event) -> OnAttack | None:
    """The event as a scope over single attacks, if that is what it is."""
    action, subject = event.action, event.subject
    every_time = event.moment == "when" and not (event.first_in or event.next_only or event.before)
    if not every_time or subject is None:
        return None
    if not isinstance(action, Action):
        return _of_either_sort(subject, action)
    details = [
        _fact(_RELATIONS[detail.preposition], detail.thing)
        for detail in action.details
        if isinstance(detail, Involving) and detail.preposition in _RELATIONS
    ]
    filters = _attack_filters(subject, action, details) if len(details) == len(action.details) else None
    if filters is None:
        return None
    scope = OnAttack.over(filters)
    if _is_each(subject, "attack"):
        return scope.but(plural=True)
    return scope.but(allocated=action.verb == "be_allocated")


def _of_either_sort(attacker: Thing, either: Either) -> OnAttack | None:
    """ "Each time it makes a ranged attack that targets X or makes a melee attack"."""
    sorts = [filters_of(action.object) for action in either.actions]
    made = all(a.verb == "make" and _is_one(a.object, "attack") and not a.details for a in either.actions)
    if not made or not all(sorts):
        return None
    choice = AnyOf(conditions=tuple(sort[0] if len(sort) == 1 else AllOf(conditions=sort) for sort in sorts))
    return OnAttack(by=attacker, filters=(choice,))


def _attack_filters(subject: Thing, action: Action, details: list[Relation]) -> tuple[Condition, ...] | None:
    """All that the event says of the attack, or None if it is about no attack."""
    verb, target = action.verb, action.object
    if verb == "make" and _is_one(target, "attack"):
        return *filters_of(target), _fact("belonging_to", subject), *details
    if verb in ("be_made", "be_allocated") and _is_one(subject, "attack"):
        return *filters_of(subject), *details
    if verb not in ("target", "attack") or target is None:
        return None
    aim = _fact("targeting", target)
    if verb == "attack":
        return None if details else (_fact("belonging_to", subject), aim)
    if _is_one(subject, "attack") or (_is_each(subject, "attack") and not details):
        return *filters_of(subject), *details, aim
    if (_is_one(subject, "weapon") or _is_each(subject, "weapon")) and not details:
        return _fact("made_with", subject), aim
    if len(details) == 1 and _is_one(details[0].object, "attack"):
        return *filters_of(details[0].object), _fact("belonging_to", subject), aim
    return None


def _fact(relation: RelationName, thing: Thing) -> Relation:
    return Relation(relation=relation, object=thing, span=thing.span)


def _is_one(thing: Thing | None, noun: Noun) -> bool:
    one = (isinstance(thing, SuchAOne) and noun == "weapon") or (
        isinstance(thing, Phrase) and thing.quantifier == "a"
    )
    return one and noun_in(thing) == noun


def _is_each(things: Thing, noun: Noun) -> bool:
    return isinstance(things, Phrase) and things.noun == noun and things.bare

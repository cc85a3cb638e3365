"""Recognises the many ways to say "each time an attack is made"."""

from typing import Any

from warlex.lower.syntax import Action, Event, Involving, OnAttack, Phrase, Relation

_RELATIONS: dict[str, Any] = {
    "by": "belonging_to",
    "with": "made_with",
    "against": "targeting",
    "to": "targeting",
}


def attack_trigger(event: Event) -> OnAttack | None:
    """The event as a scope over single attacks, if that is what it is."""
    action, subject = event.action, event.subject
    if (
        event.moment != "when"
        or event.first_in
        or event.next_only
        or event.before
        or not isinstance(action, Action)
    ):
        return None
    if not all(
        isinstance(detail, Involving) and detail.preposition in _RELATIONS for detail in action.details
    ):
        return None
    facts: list[tuple[Any, Any]] = [(_RELATIONS[d.preposition], d.thing) for d in action.details]  # type: ignore[union-attr]
    if action.verb == "make" and _is_one(action.object, "attack"):
        attack, facts = action.object, [("belonging_to", subject), *facts]
    elif action.verb in ("target", "be_made", "be_allocated") and _is_one(subject, "attack"):
        attack, facts = subject, facts + [("targeting", action.object)] * (action.verb == "target")
    elif action.verb == "target" and _is_each(subject, "attack") and not facts:
        attack, facts = subject, [("targeting", action.object)]
    elif (
        action.verb == "target" and (_is_one(subject, "weapon") or _is_each(subject, "weapon")) and not facts
    ):
        attack, facts = None, [("made_with", subject), ("targeting", action.object)]
    elif action.verb == "attack" and action.object is not None and not facts:
        attack, facts = None, [("belonging_to", subject), ("targeting", action.object)]
    elif action.verb == "target" and len(facts) == 1 and _is_one(facts[0][1], "attack"):
        attack, facts = facts[0][1], [("belonging_to", subject), ("targeting", action.object)]
    else:
        return None
    relations = tuple(Relation(relation=name, object=thing, span=thing.span) for name, thing in facts)
    scope = OnAttack.over((*getattr(attack, "filters", ()), *relations))
    if _is_each(subject, "attack"):
        return scope.but(plural=True)
    return scope.but(allocated=action.verb == "be_allocated")


def _is_one(thing: Any, noun: str) -> bool:
    return isinstance(thing, Phrase) and thing.noun == noun and thing.quantifier == "a"


def _is_each(things: Any, noun: str) -> bool:
    return isinstance(things, Phrase) and things.noun == noun and things.bare

"""Spells every change to weapons, attacks and attack rolls as an effect inside `on_attack`."""

from typing import Any

from warlex.model.ir import (
    Did,
    Does,
    Grant,
    Group,
    IgnoreModifiers,
    ModifyCharacteristic,
    ModifyRoll,
    OnAttack,
    Ref,
    Relation,
    Reroll,
    Role,
    RollCounts,
    Selector,
    SetState,
    State,
    Until,
    When,
)
from warlex.model.ir.base import map_children
from warlex.model.ir.descriptions import members_of
from warlex.model.ir.vocabulary import OF_WEAPONS

_ATTACK = Role(role="that_attack")
_ATTACK_ROLLS = {"hit", "wound", "damage", "attacks"}


def with_attack_roles(node: Any, roles: dict[int, Any] | None = None) -> Any:
    """Turns references to an attack's maker, target and weapon into their roles, up to the next trigger."""
    if isinstance(node, Ref) and roles and node.label in roles:
        return Role(role=roles[node.label], span=node.span)
    if isinstance(node, OnAttack):
        own = _roles_of(node)
        return node.but(effects=tuple(with_attack_roles(effect, own) for effect in node.effects))
    inner = None if isinstance(node, When | Until) else roles
    return map_children(node, lambda child: with_attack_roles(child, inner))


def _roles_of(scope: OnAttack) -> dict[int, Any]:
    weapons = [part.object for part in scope.filters if getattr(part, "relation", None) == "made_with"]  # type: ignore[union-attr]
    by_unit = getattr(scope.by, "noun", None) == "unit"
    wounded = scope.allocated and getattr(scope.against, "noun", None) == "model"
    parts = [
        (scope.by, "the_attacking_unit" if by_unit else "the_attacking_model"),
        (scope.against, "the_wounded_model" if wounded else "the_target"),
        *((weapon, "the_attacking_weapon") for weapon in weapons),
    ]
    return {thing.label: role for thing, role in parts if isinstance(thing, Selector | Group) and thing.label}


def as_attack_effects(effect: Any) -> list[Any]:
    """The effect in its one spelling. One that names several rolls becomes one for each."""
    if isinstance(effect, ModifyRoll | Reroll | RollCounts):
        roll = effect.roll
        if roll.count is None and len(roll.types) > 1:
            return [
                part
                for kind in roll.types
                for part in as_attack_effects(effect.but(roll=roll.but(types=(kind,))))
            ]
        of_attacks = set(roll.types) <= _ATTACK_ROLLS or getattr(roll.subject, "noun", None) == "attack"
        if roll.count is None and of_attacks:
            return _inside(roll.subject, effect.but(roll=roll.but(subject=None)), effect, bodies=True)
    elif isinstance(effect, ModifyCharacteristic | Grant | SetState):
        if effect.subject == Role(role="the_attacking_weapon"):
            return [effect.but(subject=_ATTACK)]
        bodies = getattr(effect, "characteristic", None) in OF_WEAPONS - {"range"}
        return _inside(effect.subject, effect.but(subject=_ATTACK), effect, bodies=bodies)
    elif isinstance(effect, IgnoreModifiers):
        return _ignoring(effect)
    elif isinstance(effect, When) and _is_this_attack(effect):
        return list(effect.effects)
    return [effect]


def _is_this_attack(scope: When) -> bool:
    """ "When resolving that attack" adds nothing to the attack that it is in."""
    (first, *others), trigger = scope.triggers[0].events or (None,), scope.triggers[0]
    about = getattr(getattr(first, "action", None), "object", None)
    return about == _ATTACK and first.moment == "during" and not others and not trigger.timings  # type: ignore[union-attr]


def _ignoring(effect: IgnoreModifiers) -> list[Any]:
    rolls = tuple(roll.but(types=(kind,)) for roll in effect.rolls for kind in roll.types)
    named = tuple(
        part.but(subject=None) if part.subject in (_ATTACK, Role(role="the_attacking_weapon")) else part
        for part in effect.characteristics
    )
    effect = effect.but(rolls=rolls, characteristics=named)
    subjects = {roll.subject for roll in rolls} | {part.subject for part in named}
    if len(subjects) > 1 or getattr(subject := subjects.pop(), "noun", None) not in ("weapon", "attack"):
        return [effect]
    inner = effect.but(
        rolls=tuple(roll.but(subject=None) for roll in rolls),
        characteristics=tuple(part.but(subject=None) for part in named),
    )
    return _inside(subject, inner, effect, bodies=False)


def _inside(subject: Any, inner: Any, unchanged: Any, *, bodies: bool) -> list[Any]:
    """`inner` under the attacks of `subject`. With `bodies`, a unit or model stands for all its attacks."""
    several = isinstance(subject, Group) and subject.label is None and subject.conjunction != "or"
    scopes = [_scope_of(member, bodies) for member in (subject.members if several else (subject,))]
    if None in scopes:
        return [unchanged]
    return [scope.but(effects=(inner,), span=unchanged.span) for scope in scopes if scope]


def _scope_of(thing: Any, bodies: bool) -> OnAttack | None:
    noun = getattr(thing, "noun", None)
    if noun not in ("weapon", "attack"):
        body = thing is not None and not getattr(thing, "role", "").startswith(
            ("that_", "those_", "the_", "this_weapon")
        )
        body = body and not any(getattr(member, "noun", None) == "weapon" for member in members_of(thing))
        counted = getattr(thing, "quantifier", "all") not in ("all", "some", "a")
        return OnAttack(by=thing) if bodies and body and not counted else None
    if not isinstance(thing, Selector) or thing.quantifier not in ("all", "some") or thing.label:
        return None
    scope = OnAttack.over(thing.filters)
    if noun == "attack":
        return _allocated(scope)
    sorts = tuple(part for part in scope.filters if isinstance(part, State))
    others = tuple(part for part in scope.filters if part not in sorts)
    weapon = Selector(noun="weapon", quantifier="some", filters=others, span=thing.span)
    made_with = (Relation(relation="made_with", object=weapon, span=thing.span),) if others else ()
    return scope.but(filters=sorts + made_with)


def _allocated(scope: OnAttack) -> OnAttack:
    """ "Attacks allocated to it" is "each time an attack is allocated to it"."""
    for part in scope.filters:
        action: Any = (
            part.action if isinstance(part, Did | Does) and not getattr(part, "during", None) else None
        )
        if getattr(action, "verb", None) == "be_allocated" and len(action.details) == 1 and not scope.against:
            rest = tuple(other for other in scope.filters if other is not part)
            return scope.but(against=action.details[0].thing, allocated=True, filters=rest)
    return scope


def merged_attacks(effects: list[Any]) -> tuple[Any, ...]:
    """Neighbouring scopes over the same attacks, as one."""
    merged: list[Any] = []
    for effect in effects:
        last = merged[-1] if merged else None
        if (
            isinstance(effect, OnAttack)
            and isinstance(last, OnAttack)
            and last.but(effects=()) == effect.but(effects=())
        ):
            span = (last.span[0], max(last.span[1], effect.span[1])) if last.span and effect.span else None
            merged[-1] = last.but(effects=last.effects + effect.effects, span=span)
        else:
            merged.append(effect)
    return tuple(merged)

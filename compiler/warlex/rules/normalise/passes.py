"""Gives a bound rule its one spelling, so that rules that mean the same have the same IR."""

from collections.abc import Iterable, Iterator
from typing import Any

from warlex.model.ir import (
    Action,
    AllOf,
    AnyOf,
    Called,
    Characteristic,
    Does,
    Grant,
    Group,
    Holds,
    If,
    Involving,
    Is,
    Keyword,
    Limited,
    May,
    ModifyCharacteristic,
    Named,
    Node,
    Not,
    OnAttack,
    Ref,
    Relation,
    Role,
    Roll,
    RuleIR,
    Scope,
    Select,
    Selector,
    SetState,
    State,
    UnitOf,
    When,
    While,
    Within,
    walk,
)
from warlex.model.ir.base import map_children
from warlex.model.ir.scopes import is_standing
from warlex.model.ir.vocabulary import OF_WEAPONS
from warlex.model.refusal import RefusalError
from warlex.rules.bind.mentions import SIDES
from warlex.rules.normalise.attacks import as_attack_effects, merged_attacks, with_attack_roles

_STATIVE: dict[str, Any] = {
    "be_targeted": "targeted_by",
    "be_attached": "attached_to",
    "be_affected": "affected_by",
}
_ENEMIES = Selector(noun="unit", quantifier="some", filters=(State(state="enemy"),))
_A_UNIT = Selector(noun="unit", quantifier="a")
_OWNERS = (Role(role="you"), Role(role="this_model"), Role(role="this_unit"))


def normalise(ir: RuleIR, roles: dict[int, Role], *, stratagem: bool) -> RuleIR:
    """`roles` has the label of a stratagem's one friendly target."""
    ir = with_attack_roles(ir)
    if roles:
        blocks = {
            name: _substituted(getattr(ir, name), roles) for name in ("targeting", "effects", "restrictions")
        }
        ir = ir.but(**blocks)
    used = {node.label for node in walk(ir) if isinstance(node, Ref)}
    ir = _respelt(ir, used)
    if any(map(_is_anyones, walk(ir.effects))):
        raise RefusalError("invalid_ir", "nothing says whose attacks those are")
    if not stratagem:
        ir = ir.but(effects=tuple(map(_continuous, ir.effects)))
    return _renumbered(ir, used) if used else ir


def _is_anyones(scope: Any) -> bool:
    if not isinstance(scope, OnAttack) or scope.by or scope.against:
        return False
    return not any(
        isinstance(part, Role | Ref | Named | Called) or part in SIDES for part in walk(scope.filters)
    )


def _substituted(value: Any, roles: dict[int, Role]) -> Any:
    if isinstance(value, tuple):
        return tuple(_substituted(part, roles) for part in value)
    if isinstance(value, Ref) and value.label in roles:
        return roles[value.label].but(span=value.span)
    return map_children(value, lambda child: _substituted(child, roles))


def _renumbered(ir: RuleIR, used: set[int]) -> RuleIR:
    defined = list(_labels(ir))
    if not used <= set(defined):
        raise RefusalError("invalid_ir", "a label refers to nothing")
    numbers = {label: number for number, label in enumerate(dict.fromkeys(defined), 1)}

    def renumber(node: Any) -> Any:
        node = map_children(node, renumber)
        return node.but(label=numbers[node.label]) if getattr(node, "label", None) else node

    return renumber(ir)  # type: ignore[no-any-return]


def _labels(node: Node) -> Iterator[int]:
    """The labels in the order in which they are read: a scope's own before those inside it."""
    for name in sorted(node.DEFAULTS, key=lambda name: name in ("effects", "restrictions")):
        value = getattr(node, name)
        for child in value if isinstance(value, tuple) else (value,):
            if isinstance(child, Node):
                yield from _labels(child)
    if isinstance(node, Selector | Group) and node.label is not None:
        yield node.label


def _respelt(node: Any, used: set[int]) -> Any:
    node = map_children(node, lambda child: _respelt(child, used))
    if isinstance(node, Selector | Group) and node.label not in used:
        node = node.but(label=None)
    rule = _RULES.get(type(node))
    node = rule(node) if rule else node
    if isinstance(node, Scope | RuleIR):
        fields = [name for name in ("usual", "targeting", "effects", "restrictions") if hasattr(node, name)]
        node = node.but(**{name: _body(getattr(node, name)) for name in fields})
    return _chained(node) if isinstance(node, Scope) else node


def whole_unit(thing: Any, quantifiers: Iterable[str] = ("all",)) -> Any:
    """ "Models in this unit" is "this unit"."""
    if not isinstance(thing, Selector) or thing.noun != "model" or thing.label or len(thing.filters) != 1:
        return thing
    (part,) = thing.filters
    inside = isinstance(part, Relation) and part.relation == "in" and thing.quantifier in quantifiers
    if not inside or getattr(part.object, "role", "unit").rpartition("_")[2] not in ("unit", "target"):  # type: ignore[union-attr]
        return thing
    unit = part.object  # type: ignore[union-attr]
    if isinstance(unit, Selector):
        return (
            unit.but(quantifier=thing.quantifier)
            if unit.quantifier == "some" and unit.noun == "unit"
            else thing
        )
    return unit


def _any(thing: Any) -> Any:
    """Being near "a unit" is being near "one or more units"."""
    plain = isinstance(thing, Selector) and thing.quantifier == "a" and thing.label is None
    return thing.but(quantifier="some") if plain else thing


def _selector(selector: Selector) -> Selector:
    filters = (_described(part, selector.noun) for part in selector.filters)
    return selector.but(filters=tuple(dict.fromkeys(_conjuncts(filters))))


def _conjuncts(conditions: Iterable[Any]) -> list[Any]:
    return [part for c in conditions for part in (c.conditions if isinstance(c, AllOf) else (c,))]


def _described(condition: Any, noun: Any) -> Any:
    """ "Is a VEHICLE unit" is "has the VEHICLE keyword"."""
    if isinstance(condition, Not):
        return _not(condition.but(condition=_described(condition.condition, noun)))
    if isinstance(condition, AnyOf | AllOf):
        return _flattened(condition.but(conditions=tuple(_described(c, noun) for c in condition.conditions)))
    if not isinstance(condition, Is):
        return condition
    thing = condition.thing
    if isinstance(thing, Selector) and (thing.quantifier, thing.count) == ("exactly", 1):
        thing = thing.but(quantifier="a", count=None)
    if isinstance(thing, Group) and thing.label is None:
        options = tuple(_described(Is(thing=member, span=member.span), noun) for member in thing.members)
        return _flattened(AnyOf(conditions=options, span=condition.span))
    if not isinstance(thing, Selector) or thing.label or thing.quantifier not in ("a", "some", "all"):
        return condition
    if not thing.filters or (thing.noun != noun and not all(map(_is_adjective, thing.filters))):
        return condition.but(thing=thing.but(quantifier="a"))
    return (
        thing.filters[0] if len(thing.filters) == 1 else AllOf(conditions=thing.filters, span=condition.span)
    )


def _is_adjective(condition: Any) -> bool:
    return all(isinstance(n, Keyword | State | Called | Not | AnyOf | AllOf) for n in walk(condition))


def _flattened(node: Any) -> Any:
    parts = [p for c in node.conditions for p in (c.conditions if type(c) is type(node) else (c,))]
    return parts[0] if len(set(parts)) == 1 else node.but(conditions=tuple(dict.fromkeys(parts)))


def _not(node: Not) -> Any:
    """ "Unless it is X" is "if it is not X"."""
    inner = node.condition
    if isinstance(inner, Holds) and not isinstance(inner.subject, Selector | Group):
        return inner.but(predicate=_not(node.but(condition=inner.predicate)), span=node.span)
    return node


def _holds(node: Holds) -> Holds:
    if isinstance(node.subject, Selector) and node.subject.quantifier == "all" and node.subject.label:
        # "While units are engaged, those units…" is said of each by itself.
        node = node.but(subject=node.subject.but(quantifier="a"))
    noun = getattr(node.subject, "noun", None) or getattr(node.subject, "role", "").rpartition("_")[2]
    return node.but(predicate=_described(node.predicate, "unit" if noun == "target" else noun or "unit"))


def _relation(node: Relation) -> Relation:
    owned = node.relation == "belonging_to"
    return node.but(object=_any(whole_unit(node.object, ("all", "some", "a")) if owned else node.object))


def _within(node: Within) -> Any:
    of = _any(node.of)
    enemies = isinstance(of, Selector) and of.but(noun="unit") == _ENEMIES and of.noun in ("unit", "model")
    if enemies and node.but(of=None) == Within(range="engagement_range"):
        return State(state="engaged", span=node.span)
    return node.but(of=of)


def _does(node: Does) -> Any:
    """A passive that tells of a state is that state."""
    action: Any = node.action
    if action == Action(verb="be_destroyed"):
        return State(state="destroyed", span=node.span)
    relation = _STATIVE.get(getattr(action, "verb", ""))
    if relation and len(action.details) == 1 and isinstance(action.details[0], Involving):
        return _relation(Relation(relation=relation, object=action.details[0].thing, span=node.span))
    return node


def _of_units(node: Any) -> Any:
    armed = getattr(node.subject, "noun", None) in ("weapon", "attack") or node.subject == Role(
        role="that_attack"
    )
    named = getattr(node, "characteristic", "any")
    if armed and (
        named not in {*OF_WEAPONS, "any"} or getattr(getattr(node, "granted", None), "value", None)
    ):
        raise RefusalError("invalid_ir", "a weapon or attack has no such characteristic")
    return node.but(subject=whole_unit(node.subject))


def _set_state(node: SetState) -> SetState:
    return _of_units(node).but(state=_described(node.state, None))  # type: ignore[no-any-return]


def _roll(node: Roll) -> Roll:
    of_the_attack = node.subject in (Role(role="that_attack"), Role(role="the_attacking_weapon"))
    return node.but(subject=None if of_the_attack else whole_unit(node.subject, ("all", "some")))


def _select(node: Select) -> Select:
    thing = node.selected
    one = isinstance(thing, Selector) and thing.quantifier == "a"
    return node.but(selected=thing.but(quantifier="exactly", count=1)) if one else node


def _may(node: May) -> May:
    if not node.effects:
        raise RefusalError("invalid_ir", "nothing says what using the ability does")
    return node.but(by=None) if node.by in _OWNERS or node.by == Role(role="your_unit") else node


def _on_attack(node: OnAttack) -> OnAttack:
    sides = {
        name: _one_at_a_time(whole_unit(getattr(node, name), ("a", "all", "some")))
        for name in ("by", "against")
    }
    sides["against"] = _any_enemy(sides["against"]) if _is_own(sides["by"]) else sides["against"]
    effects = tuple(
        If(condition=e.condition, effects=e.effects, span=e.span) if isinstance(e, While) else e
        for e in node.effects
    )
    return node.but(
        effects=effects, filters=tuple(_conjuncts(_described(f, "attack") for f in node.filters)), **sides
    )


def _is_own(thing: Any) -> bool:
    return getattr(thing, "role", "").startswith(("this", "your")) or State(state="friendly") in getattr(
        thing, "filters", ()
    )


def _any_enemy(target: Any) -> Any:
    """An attack's target is an enemy unit without saying so."""
    if not isinstance(target, Selector) or target.label:
        return target
    target = target.but(filters=tuple(part for part in target.filters if part != State(state="enemy")))
    return target.but(noun="unit") if target.noun is None else None if target == _A_UNIT else target


def _one_at_a_time(thing: Any) -> Any:
    if isinstance(thing, Group):
        return thing.but(conjunction="or", members=tuple(map(_one_at_a_time, thing.members)))
    several = isinstance(thing, Selector) and thing.quantifier in ("all", "some")
    return thing.but(quantifier="a") if several else thing


def _unit_of(node: UnitOf) -> Any:
    known = {"this_model": "this_unit", "the_attacking_model": "the_attacking_unit"}
    role: Any = known.get(getattr(node.model, "role", ""))
    return Role(role=role, span=node.span) if role else node


def _action(node: Action) -> Action:
    """Resolving those attacks, and making attacks, are attacking."""
    plain = node.object in (Role(role="those_attacks"), Selector(noun="attack", quantifier="some"))
    return node.but(verb="attack", object=None) if plain and node.verb in ("resolve", "make") else node


_RULES: dict[type, Any] = {
    Selector: _selector,
    Action: _action,
    Not: _not,
    AnyOf: _flattened,
    AllOf: _flattened,
    Holds: _holds,
    Relation: _relation,
    Within: _within,
    Does: _does,
    Characteristic: _of_units,
    ModifyCharacteristic: _of_units,
    Grant: _of_units,
    SetState: _set_state,
    Roll: _roll,
    Select: _select,
    May: _may,
    OnAttack: _on_attack,
    UnitOf: _unit_of,
}


def _body(effects: tuple[Any, ...]) -> tuple[Any, ...]:
    found = [part for effect in effects for part in as_attack_effects(effect)]
    return merged_attacks([_on_attack(e) if isinstance(e, OnAttack) else e for e in found])


def _chained(scope: Any) -> Any:
    """Orders a run of scopes that each hold only the next: limits first, and a phase with its event."""
    if len(scope.effects) != 1 or getattr(scope, "usual", None):
        return scope
    (inner,) = scope.effects
    if isinstance(scope, OnAttack) and isinstance(inner, If) and (narrowed := _narrowed(scope, inner)):
        return _chained(_on_attack(narrowed))
    if isinstance(inner, Limited) and isinstance(scope, When | While | If):
        return inner.but(effects=(_chained(scope.but(effects=inner.effects)),))
    if (
        isinstance(scope, When)
        and isinstance(inner, When)
        and len(scope.triggers) == len(inner.triggers) == 1
    ):
        timed, event = scope.triggers[0], inner.triggers[0]
        if not (timed.events or timed.condition or event.timings or any(t.moment for t in timed.timings)):
            span = (scope.span[0], inner.span[1]) if scope.span and inner.span else None
            return inner.but(triggers=(event.but(timings=timed.timings, span=span),), span=span)
    return scope


def _narrowed(scope: OnAttack, test: If) -> OnAttack | None:
    """An attack "if the target is X" is an attack "against X"."""
    condition: Any = test.condition
    roles = [node.role for node in walk(getattr(condition, "predicate", None)) if isinstance(node, Role)]
    if (
        not isinstance(condition, Holds)
        or scope.allocated
        or any(r.startswith(("the_a", "the_t", "that_")) for r in roles)
    ):
        return None
    span = (
        (min(scope.span[0], test.span[0]), max(scope.span[1], test.span[1]))
        if scope.span and test.span
        else None
    )
    scope, said = scope.but(effects=test.effects, span=span), condition.predicate
    if condition.subject == Role(role="the_target") and scope.against is None:
        return scope.but(
            against=_selector(Selector(noun="unit", quantifier="a", filters=(said,), span=test.span))
        )
    if condition.subject == Role(role="that_attack") and getattr(said, "relation", "") == "targeting":
        return scope.but(against=said.object) if scope.against is None else None  # type: ignore[union-attr]
    return None


def _continuous(effect: Node) -> Node:
    """An ability's opening "if" is tested all the time, as "while" is."""
    if isinstance(effect, If) and is_standing(effect) and effect.condition.kind != "done":
        return While(condition=effect.condition, effects=effect.effects, span=effect.span)
    return effect

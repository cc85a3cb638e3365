"""Passes that give an aura one spelling in both editions' dialects."""

from typing import NamedTuple

from warlex.model.ir import (
    Act,
    Grant,
    GrantRule,
    Holds,
    If,
    IgnoreModifiers,
    ModifyCharacteristic,
    ModifyRoll,
    OnAttack,
    Option,
    Part,
    Ref,
    Relation,
    Reroll,
    Role,
    RollCounts,
    RuleIR,
    Selector,
    UnitOf,
    While,
    Within,
    walk,
)
from warlex.model.ir.descriptions import Thing
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.durations import is_lasting
from warlex.rules.normalise.engine import Context, node_pass, rule_pass
from warlex.rules.normalise.nodes import OWNERS, Effects, is_same, labelled, refers_to, rewritten, span_over


class _Reach(NamedTuple):
    """Each thing of this description that is this near."""

    thing: Selector
    near: Within


@rule_pass
def aura_as_while(ir: RuleIR, context: Context) -> RuleIR:
    """A standing effect on all that is near the rule's owner is an effect on each thing while it is near.

    Under a trigger or in a stratagem, the words may mean those that are near at that moment, so they stay.

    Before: friendly units within 6" of this model have Stealth
    After:  while a friendly unit is within 6" of this model, that unit has Stealth
    """
    return ir if context.stratagem else ir.but(effects=_with_auras(ir.effects))


def _with_auras(body: Effects) -> Effects:
    found: list[Effect] = []
    while body:
        effect, taken = body[0], 1
        if aura := _opening_aura(body):
            effect, taken = aura, len(aura.effects)
        elif isinstance(effect, (While, If, GrantRule, Option, Part)):
            effect = _of_each(effect.but(effects=_with_auras(effect.effects)))
        found.append(effect)
        body = body[taken:]
    return tuple(found)


def _opening_aura(body: Effects) -> While | None:
    """The first effect as an aura, with those straight after it that are about the same things."""
    reach = _reach(body[0])
    if reach is None:
        return None
    thing, each = labelled(reach.thing)
    inside = []
    for effect in body:
        # The same words, and not only the same meaning: each sentence keeps its own aura.
        if (own := _reach(effect)) and own == reach and own.near.span == reach.near.span:
            inside.append(_said_of(effect, each))
        elif is_lasting(effect) and refers_to(effect, each.label):
            inside.append(effect)
        else:
            break
    if any(refers_to(effect, each.label) for effect in body[len(inside) :]):
        return None
    near = Holds(subject=thing, predicate=reach.near, span=thing.span)
    return While(condition=near, effects=tuple(inside), span=span_over(thing, *inside))


def _reach(effect: Effect) -> _Reach | None:
    things = _affected(effect)
    if not isinstance(things, Selector) or things.quantifier != (
        "a" if isinstance(effect, OnAttack) else "all"
    ):
        return None
    match things:
        case Selector(
            noun="model",
            label=None,
            filters=(Relation(relation="in", object=Selector(quantifier="all") as units),),
        ):
            things = units
    ranges = [part for part in things.filters if isinstance(part, Within) and part.of in OWNERS]
    if len(ranges) != 1 or things.noun not in ("unit", "model", None):
        return None
    others = tuple(part for part in things.filters if part not in ranges)
    return _Reach(things.but(quantifier="a", filters=others), ranges[0])


def _affected(effect: Effect) -> Thing | None:
    """Who a lasting effect is about."""
    match effect:
        case _ if not is_lasting(effect):
            return None
        case Grant() | ModifyCharacteristic() | Act():
            return effect.subject
        case ModifyRoll() | Reroll() | RollCounts() if effect.roll.count is None:
            return effect.roll.subject
        case IgnoreModifiers():
            subjects = {*(r.subject for r in effect.rolls), *(c.subject for c in effect.characteristics)}
            return subjects.pop() if len(subjects) == 1 else None
        case OnAttack():
            return effect.by or effect.against
    return None


def _said_of(effect: Effect, each: Ref) -> Effect:
    """The effect, about this thing in place of those that `_affected` finds."""
    match effect:
        case ModifyRoll() | Reroll() | RollCounts():
            return effect.but(roll=effect.roll.but(subject=each))
        case IgnoreModifiers():
            return effect.but(
                rolls=tuple(roll.but(subject=each) for roll in effect.rolls),
                characteristics=tuple(part.but(subject=each) for part in effect.characteristics),
            )
        case OnAttack():
            return effect.but(by=each) if effect.by else effect.but(against=each)
    return effect.but(subject=each)


def _of_each(scope: Effect) -> Effect:
    """Says "while units are within 6", those units…" of each unit by itself."""
    match scope:
        case While(
            condition=Holds(subject=Selector(quantifier="some") as things, predicate=Within()) as near
        ):
            if all(is_same(things, _affected(effect)) for effect in scope.effects):
                return scope.but(condition=near.but(subject=things.but(quantifier="a")))
    return scope


@node_pass
def once_for_the_unit(node: While) -> While:
    """What a model in range gives to its unit is given once, however many of its models are in range.

    Before: while a model is within 6" of this model, that model's unit has +1 OC
    After:  while a unit contains one or more models within 6" of this model, that unit has +1 OC
    """
    match node.condition:
        case Holds(
            subject=Selector(noun="model", quantifier="a", label=int(label)) as model, predicate=Within()
        ):
            its_unit = UnitOf(model=Ref(label=label, noun="model"))
            parts = list(walk(node.effects))
            if not 0 < parts.count(its_unit) == parts.count(its_unit.model):
                return node
            models = model.but(
                quantifier="some",
                label=None,
                filters=(*model.filters, node.condition.predicate),
                span=node.condition.span,
            )
            condition = node.condition.but(
                subject=model.but(noun="unit", filters=()),
                predicate=Relation(relation="containing", object=models, span=node.condition.span),
            )
            unit = Ref(label=label, noun="unit")
            said = rewritten(node, lambda part, _: unit.but(span=part.span) if part == its_unit else part)
            return said.but(condition=condition)
    return node


@node_pass
def range_is_tested_by_the_ability(node: GrantRule) -> GrantRule:
    """An ability that asks for itself whether its unit is in a range is also had by those that enter later.

    Before: units within Furnace Range have "while this unit is within Furnace Range, it has Stealth"
    After:  units have "while this unit is within Furnace Range, it has Stealth"
    """
    match node.subject, node.effects:
        case (
            Selector(quantifier="all") as units,
            [While(condition=Holds(subject=Role(role="this_unit"), predicate=Within() as near))],
        ) if near.named_range and near in units.filters and not any(part in OWNERS for part in walk(near)):
            return node.but(subject=units.but(filters=tuple(part for part in units.filters if part != near)))
    return node

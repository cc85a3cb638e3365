"""Wordings that compile to different IR, and yet play the same."""

from collections.abc import Sequence

from warlex.diff.discounts import as_discount
from warlex.diff.trees import differences, rule_differences
from warlex.model.ir import Node, Ref, Role, RuleIR, State, walk
from warlex.model.ir.base import map_children
from warlex.model.ir.descriptions import (
    Action,
    AllOf,
    AnyOf,
    Did,
    Event,
    Holds,
    Relation,
    Selector,
    Trigger,
    UnitOf,
    Within,
)
from warlex.model.ir.effects import Act, Grant, ModifyCharacteristic, Reroll
from warlex.model.ir.equipment.composition import ModelCount
from warlex.model.ir.equipment.transport import Berths, CannotTransport, Capacity
from warlex.model.ir.equipment.wargear import Holder
from warlex.model.ir.scopes import If, Limited, OnAttack, Until, While
from warlex.model.ir.simple_descriptions import Benefit

_THIS_UNIT = Role(role="this_unit")
_THIS_MODEL = Role(role="this_model")
_THOSE_ATTACKS = Role(role="those_attacks")
_YOUR_UNIT = Role(role="your_unit")
_ATTACKER = Role(role="the_attacking_model")
_ENEMY = State(state="enemy")
_FRIENDLY = State(state="friendly")
_THAT_ATTACK = Role(role="that_attack")
_RESOLVED = (Trigger(events=(Event(subject=_THAT_ATTACK, action=Action(verb="be_resolved")),)),)
_UNSAID_NOUNS = ({None, "unit"}, {None, "model"})


def play_the_same(old: Node, new: Node, *, is_single_model: bool) -> bool:
    """Whether two trees differ only in ways that make no difference to play."""
    old, new = _plain(old, is_single_model), _plain(new, is_single_model)
    if not all(each.path.endswith((".noun", ".label")) for each in differences(old, new)):
        return False
    found = rule_differences(old, new)
    # "A CHARACTER" is the unit or the model, whichever the other wording says.
    return all(each.path.endswith(".noun") and {each.old, each.new} in _UNSAID_NOUNS for each in found)


def _plain(tree: Node, is_single_model: bool) -> Node:
    node: Node = map_children(tree, lambda child: _plain(child, is_single_model))
    match node:
        case Role() | UnitOf() if is_single_model and node in (_THIS_MODEL, UnitOf(model=_THIS_UNIT)):
            return _THIS_UNIT
        case Holder(which="all" | "this_model", name=None) if is_single_model:
            return node.but(which="this_model")
        # "The sergeant" says that there is one, and so does the unit's composition.
        case Holder(which="the", name=str()):
            return node.but(which="all")
        # The keyword is compared with the datasheet's others.
        case ModelCount(epic_hero=True):
            return node.but(epic_hero=False)
        case Within(of=Selector() as near, wholly=False) if _is_any_model(near):
            return node.but(of=near.but(noun="unit"))
        case Grant(subject=subject) | ModifyCharacteristic(subject=subject) if unit := _whole_unit(subject):
            return node.but(subject=unit)
        case Act(subject=subject, modality="cannot") if unit := _whole_unit(subject):
            return node.but(subject=unit)
        # Only an enemy can be attacked.
        case OnAttack(against=Selector() as target) if _ENEMY in target.filters and _is_own_attack(node):
            return node.but(against=target.but(filters=tuple(f for f in target.filters if f != _ENEMY)))
        # Cover only ever matters against an attack.
        case OnAttack(effects=(Grant(granted=Benefit(benefit="cover")) as cover,)) if node == OnAttack(
            effects=(cover.but(against=_THAT_ATTACK),), against=cover.subject
        ) and not isinstance(cover.subject, Selector):
            return cover.but(against=None)
        case Limited(effects=(offer,)) if discount := as_discount(offer):
            return node.but(effects=(discount,))
        case OnAttack():
            return _without_own_end(node)
        case While(effects=(OnAttack() as attack,)):
            return attack.but(effects=(If(condition=node.condition, effects=attack.effects),))
        case RuleIR(equipment=(Capacity(berths=(berths,)) as capacity, *others)) if (
            berths.passengers.excluding
        ):
            return _with_ban(node, capacity, berths, others)
        case RuleIR(effects=(If(condition=Holds() as test) as only,)):
            return _with_narrower_target(node, test, only)
        # A 1 always fails, so nobody declines to re-roll it.
        case Reroll(roll=roll) if roll.highest == 1 and set(roll.types) <= {"hit", "wound"}:
            own = roll.but(subject=None) if roll.subject == _ATTACKER else roll
            return node.but(roll=own, optional=False)
        case Holds(subject=Role(role="the_target")):
            return _without_enemy(node)
        case Selector() if _ENEMY in node.filters and any(map(_was_hit, node.filters)):
            return node.but(filters=tuple(each for each in node.filters if each != _ENEMY))
        case Selector():
            return _plain_selector(node)
    return node


def _plain_selector(node: Selector) -> Selector:
    filters = [part for each in node.filters for part in _factored(each)]
    if _ENEMY in filters:
        filters = list(map(_without_friendly, filters))
    # A unit's name without an article: "can be attached to WARDENS".
    quantifier = "a" if (node.noun, node.quantifier) == (None, "some") else node.quantifier
    if tuple(filters) == node.filters and quantifier == node.quantifier:
        return node
    return node.but(filters=tuple(filters), quantifier=quantifier)


def _factored(condition: Node) -> list[Node]:
    """A HOST WALKER or HOST BEAST is a HOST that is a WALKER or a BEAST."""
    if not isinstance(condition, AnyOf):
        return [condition]
    choices = [each.conditions if isinstance(each, AllOf) else (each,) for each in condition.conditions]
    common = [part for part in choices[0] if all(part in choice for choice in choices)]
    rests = [tuple(part for part in choice if part not in common) for choice in choices]
    if not common or not all(rests):
        return [condition]
    return [
        *common,
        AnyOf(conditions=tuple(AllOf(conditions=rest) if rest[1:] else rest[0] for rest in rests)),
    ]


def _without_friendly(condition: Node) -> Node:
    """Only your own units can engage an enemy."""
    match condition:
        case Within(range="engagement_range", of=Selector() as near) if _FRIENDLY in near.filters:
            return condition.but(of=near.but(filters=tuple(f for f in near.filters if f != _FRIENDLY)))
    return condition


def _without_own_end(scope: Node) -> Node:
    """What applies to an attack lasts until that attack is resolved, whether or not the rule says so."""
    match scope:
        case OnAttack(effects=(Until() as until,)) | If(effects=(Until() as until,)) if (
            until.ends == _RESOLVED
        ):
            return scope.but(effects=until.effects)
        case OnAttack(effects=(If() as inner,)):
            return scope.but(effects=(_without_own_end(inner),))
    return scope


def _with_ban(rule: RuleIR, capacity: Capacity, berths: Berths, others: Sequence[Node]) -> Node:
    """Models that a transport's only capacity excludes are models that it cannot transport."""
    if not berths.passengers.excluding or any(isinstance(each, Capacity) for each in others):
        return rule
    room = capacity.but(berths=(berths.but(passengers=berths.passengers.but(excluding=None)),))
    return rule.but(equipment=(room, *others, CannotTransport(passengers=berths.passengers.excluding)))


def _with_narrower_target(rule: RuleIR, test: Holds, effect: If) -> Node:
    """Nobody targets a unit for which a stratagem does nothing, so its one condition is the target's too."""
    tests = test.predicate.conditions if isinstance(test.predicate, AllOf) else (test.predicate,)
    is_only_target = test.subject == _YOUR_UNIT and len(rule.targets) == 1
    label = test.subject.label if isinstance(test.subject, Ref) else None
    for at, each in enumerate(rule.targets):
        if (
            isinstance(each, Selector)
            and each.count == 1
            and (is_only_target or (label and each.label == label))
        ):
            narrower = each.but(filters=(*each.filters, *tests))
            targets = (*rule.targets[:at], narrower, *rule.targets[at + 1 :])
            return rule.but(targets=targets, effects=effect.effects)
    return rule


def _was_hit(condition: Node) -> bool:
    """Whether it says that a unit was hit by the attacks of which the rule speaks."""
    match condition:
        case Did(action=Action(verb="be_hit")):
            return _THOSE_ATTACKS in walk(condition)
    return False


def _without_enemy(target: Holds) -> Node:
    match target.predicate:
        case AllOf(conditions=conditions) if _ENEMY in conditions:
            rest = tuple(each for each in conditions if each != _ENEMY)
            return target.but(predicate=rest[0] if len(rest) == 1 else AllOf(conditions=rest))
    return target


def _is_any_model(models: Selector) -> bool:
    """A distance to a unit is to its nearest model, unless models are counted or picked out."""
    return (
        (models.noun, models.label) == ("model", None)
        and models.quantifier in ("a", "some", "all")
        and all(isinstance(part, State) for part in models.filters)
    )


def _whole_unit(subject: Node | None) -> Node | None:
    """The unit, if the subject is all of its models."""
    match subject:
        case Selector(noun="model", quantifier="all", filters=(Relation(relation="in", object=unit),)):
            return unit
    return None


def _is_own_attack(attack: OnAttack) -> bool:
    return any(node in (_THIS_MODEL, _THIS_UNIT) for node in walk((attack.by, attack.filters)))

"""Wordings that compile to different IR, and yet play the same."""

from warlex.diff.trees import differences, rule_differences
from warlex.model.ir import Node, Role, State, walk
from warlex.model.ir.base import map_children
from warlex.model.ir.descriptions import Action, AllOf, Did, Holds, Relation, Selector, UnitOf, Within
from warlex.model.ir.effects import Act, Grant, ModifyCharacteristic
from warlex.model.ir.equipment.composition import ModelCount
from warlex.model.ir.equipment.wargear import Holder
from warlex.model.ir.scopes import OnAttack

_THIS_UNIT = Role(role="this_unit")
_THIS_MODEL = Role(role="this_model")
_THOSE_ATTACKS = Role(role="those_attacks")
_ENEMY = State(state="enemy")
_UNSAID_NOUNS = ({None, "unit"}, {None, "model"})


def play_the_same(old: Node, new: Node, *, is_single_model: bool) -> bool:
    """Whether two trees differ only in "unit", "model" or "enemy", where these make no difference."""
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
        case Holds(subject=Role(role="the_target")):
            return _without_enemy(node)
        case Selector() if _ENEMY in node.filters and any(map(_was_hit, node.filters)):
            return node.but(filters=tuple(each for each in node.filters if each != _ENEMY))
    return node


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

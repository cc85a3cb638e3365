"""Wordings that compile to different IR, and yet play the same."""

from warlex.diff.trees import rule_differences
from warlex.model.ir import Node, walk
from warlex.model.ir.base import map_children
from warlex.model.ir.descriptions import Relation, Role, Selector, State, UnitOf, Within
from warlex.model.ir.effects import Act, Grant, ModifyCharacteristic
from warlex.model.ir.equipment.wargear import Holder
from warlex.model.ir.scopes import OnAttack

_THIS_UNIT = Role(role="this_unit")
_THIS_MODEL = Role(role="this_model")
_ENEMY = State(state="enemy")
_UNSAID_NOUNS = ({None, "unit"}, {None, "model"})


def play_the_same(old: Node, new: Node, *, is_single_model: bool) -> bool:
    """Whether two trees differ only in "unit", "model" or "enemy", where these make no difference."""
    found = rule_differences(_plain(old, is_single_model), _plain(new, is_single_model))
    # "A CHARACTER" is the unit or the model, whichever the other wording says.
    return all(each.path.endswith(".noun") and {each.old, each.new} in _UNSAID_NOUNS for each in found)


def _plain(tree: Node, is_single_model: bool) -> Node:
    node: Node = map_children(tree, lambda child: _plain(child, is_single_model))
    match node:
        case Role() | UnitOf() if is_single_model and node in (_THIS_MODEL, UnitOf(model=_THIS_UNIT)):
            return _THIS_UNIT
        case Holder(which="all" | "this_model", name=None) if is_single_model:
            return node.but(which="this_model")
        case Within(of=Selector() as near, wholly=False) if _is_any_model(near):
            return node.but(of=near.but(noun="unit"))
        case Grant(subject=subject) | ModifyCharacteristic(subject=subject) if unit := _whole_unit(subject):
            return node.but(subject=unit)
        case Act(subject=subject, modality="cannot") if unit := _whole_unit(subject):
            return node.but(subject=unit)
        # Only an enemy can be attacked.
        case OnAttack(against=Selector() as target) if _ENEMY in target.filters and _is_own_attack(node):
            return node.but(against=target.but(filters=tuple(f for f in target.filters if f != _ENEMY)))
    return node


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

"""Wordings that play the same only on their own datasheet, or with the datasheets that there are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from warlex.diff.same_play import play_the_same
from warlex.diff.side import Owner, Side
from warlex.diff.words import singular, spelling
from warlex.model.ir import Node, Ref, Role, State, walk
from warlex.model.ir.base import map_children
from warlex.model.ir.descriptions import Relation, Selector, UnitOf
from warlex.model.ir.effects import ModifyCharacteristic, ModifyRoll
from warlex.model.ir.equipment.wargear import PerModels, WargearOption
from warlex.model.ir.scopes import If, Limited, OnAttack
from warlex.model.ir.simple_descriptions import Called, Keyword
from warlex.model.records import DatasheetRecord, RuleRecord

_HAS_THIS_ABILITY = Relation(relation="having", object=Role(role="this_ability"))
_ITSELF = (Role(role="this_model"), Role(role="this_unit"))
_FRIENDLY = State(state="friendly")


@dataclass(frozen=True)
class _Facts:
    """What one snapshot says of a rule's datasheet. The defaults are for a rule that has none."""

    # The keywords that only units of one model have.
    lone_keywords: frozenset[str]
    is_single_model: bool = False
    # The keyword of just those units that have the rule.
    bearers: str | None = None
    # Whether an army can have only one unit with the rule.
    is_unique: bool = False
    only_size: int | None = None
    only_melee_weapon: str | None = None


def play_the_same_here(rules: Sequence[RuleRecord], owners: Sequence[Owner], sides: Sequence[Side]) -> bool:
    """Each sequence has an item for each side. Only what is true on both counts."""
    old, new = (rule.wordings[0] for rule in rules)
    if not (old.ir and new.ir and old.meaning and new.meaning):
        return False
    facts = _shared(*map(_facts, rules, owners, sides))
    trees = [_plain(ir, facts, _lone_labels(ir, facts)) for ir in (old.ir, new.ir)]
    return trees != [old.ir, new.ir] and play_the_same(*trees, is_single_model=facts.is_single_model)


def _facts(rule: RuleRecord, sheet: Owner, side: Side) -> _Facts:
    if not isinstance(sheet, DatasheetRecord):
        return _Facts(side.lone_keywords)
    keywords = {each.keyword for each in sheet.keywords or ()}
    is_alone = {each.owner for each in side.abilities_named(spelling(rule.name or ""))} == {sheet.name}
    names = (each for each in sorted(keywords) if is_alone and singular(each) == singular(sheet.name))
    own = (each for each in names if all(other.name == sheet.name for other in side.sheets_with[each]))
    sizes = {price.models for price in sheet.prices or () if not price.per_item}
    melee = {singular(weapon.name) for weapon in sheet.weapons or () if weapon.kind == "melee"}
    return _Facts(
        side.lone_keywords,
        side.is_single_model(sheet),
        bearers=next(own, None),
        is_unique=is_alone and "EPIC HERO" in keywords and sizes == {1},
        only_size=sizes.pop() if len(sizes) == 1 else None,
        only_melee_weapon=melee.pop() if len(melee) == 1 else None,
    )


@lru_cache(maxsize=1)
def _in_both(old: frozenset[str], new: frozenset[str]) -> frozenset[str]:
    """They are the same two large sets for every rule."""
    return old & new


def _shared(old: _Facts, new: _Facts) -> _Facts:
    return _Facts(
        _in_both(old.lone_keywords, new.lone_keywords),
        old.is_single_model and new.is_single_model,
        old.bearers if old.bearers == new.bearers else None,
        old.is_unique and new.is_unique,
        old.only_size if old.only_size == new.only_size else None,
        old.only_melee_weapon if old.only_melee_weapon == new.only_melee_weapon else None,
    )


def _is_lone_model(node: Selector, facts: _Facts) -> bool:
    keywords = (each.keyword for each in node.filters if isinstance(each, Keyword))
    return node.noun == "model" and not facts.lone_keywords.isdisjoint(keywords)


def _lone_labels(tree: Node, facts: _Facts) -> set[int | None]:
    return {node.label for node in walk(tree) if isinstance(node, Selector) and _is_lone_model(node, facts)}


def _plain(tree: Node, facts: _Facts, lone_labels: set[int | None]) -> Node:
    node: Node = map_children(tree, lambda child: _plain(child, facts, lone_labels))
    match node:
        case Selector() if _is_lone_model(node, facts):
            return node.but(noun="unit")
        case Ref(noun="model") if node.label in lone_labels:
            return node.but(noun="unit")
        case UnitOf(model=Ref() as unit) if unit.label in lone_labels:
            return unit
        case Selector(noun="unit") if facts.is_unique and set(node.filters) == {_FRIENDLY, _HAS_THIS_ABILITY}:
            return _ITSELF[1]
        case Selector() if facts.bearers and not facts.is_unique and _HAS_THIS_ABILITY in node.filters:
            others = (each for each in node.filters if each != _HAS_THIS_ABILITY)
            # There are one or more such models just when there are one or more such units.
            noun = None if node.quantifier == "some" else node.noun
            return node.but(noun=noun, filters=(Keyword(keyword=facts.bearers), *others))
        case Limited() if facts.is_unique and node.limit.per == "army":
            return node.but(limit=node.limit.but(per=None))
        case WargearOption(every=PerModels(count=count)) if count == facts.only_size:
            return node.but(every=None) if node.every == PerModels(count=count) else node
        case OnAttack() if facts.is_single_model:
            return _plain_attack(node, facts)
    return node


def _plain_attack(attack: OnAttack, facts: _Facts) -> Node:
    """An attack by or against a unit of one model."""
    if attack.allocated and attack.against in _ITSELF and all(map(_is_modifier, attack.effects)):
        return attack.but(allocated=False)
    match attack.filters:
        case (Relation(relation="made_with", object=Selector(filters=(Called(name=str(name)),))),) if (
            attack.by in _ITSELF and singular(name) == facts.only_melee_weapon
        ):
            return attack.but(filters=(State(state="melee"),))
    return attack


def _is_modifier(effect: Node) -> bool:
    """Whether an effect only modifies the Wound roll or the Damage, which is the same whenever it starts."""
    match effect:
        case If():
            return all(map(_is_modifier, effect.effects))
        case ModifyRoll():
            return effect.roll.types == ("wound",)
    return isinstance(effect, ModifyCharacteristic) and effect.characteristic == "damage"

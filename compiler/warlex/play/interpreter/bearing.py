"""Tells, from a rule's IR alone, which of its effects bear on the attack sequence."""

from collections.abc import Iterator
from typing import Any

from warlex.model import ir
from warlex.model.ir.armies import ActiveFor, ExclusiveTag, OneChapter, PointsLimit, SelectionLimit
from warlex.model.values import CoreAbility, WeaponAbility
from warlex.play.interpreter.vocabulary import OF_THE_ATTACK, OF_THE_TARGET, ROLLS

SNAP_SHOOTING = ir.Manner(manner="using_snap_shooting")
# Weapon abilities that say only when a weapon can shoot.
PERMISSIONS = ("assault", "close-quarters", "extra attacks", "one shot", "pistol")
PROTECTIONS = ("feel no pain", "stealth")

_ATTACK_ROLES = ("that_attack", "those_attacks", "the_attacking_weapon")
_ELSEWHERE = (
    ir.Heal,
    ir.Select,
    ir.LimitAct,
    ir.NoBar,
    ir.Require,
    ir.ShiftRound,
    ExclusiveTag,
    OneChapter,
    PointsLimit,
    SelectionLimit,
    ActiveFor,
)


def children(node: Any) -> tuple[Any, ...]:
    return (*getattr(node, "usual", ()), *node.effects)


def rolls_in(node: Any) -> list[ir.Roll]:
    return [part for part in ir.walk(node) if isinstance(part, ir.Roll)]


def effects_on_attacks(rule: ir.RuleIR) -> list[ir.Node]:
    return list(_within((*rule.effects, *rule.restrictions), False, _triggering(rule.when)))


def _within(effects: tuple[Any, ...], in_attack: bool, rolled: bool) -> Iterator[ir.Node]:
    bore = False
    for effect in effects:
        if isinstance(effect, ir.Scope):
            inner = in_attack or isinstance(effect, ir.OnAttack)
            by_roll = (isinstance(effect, ir.When) and _triggering(effect.triggers)) or rolled
            found = list(_within(children(effect), inner, by_roll))
        elif isinstance(effect, ir.NotCumulative):
            found = [effect] if bore else []
        else:
            found = [effect] if _bears(effect, in_attack, rolled) else []
        bore = bool(found)
        yield from found


def _triggering(triggers: tuple[ir.Trigger, ...]) -> bool:
    return any(set(roll.types) & {*ROLLS, "any"} for roll in rolls_in(triggers))


def _bears(effect: Any, in_attack: bool, rolled: bool) -> bool:
    """`rolled` says that a roll of the attack sequence sets the effect off."""
    match effect:
        case ir.ModifyRoll() | ir.Reroll() | ir.SetRoll() | ir.RollCounts() | ir.SetDice():
            return _of_attacks(effect.roll, rolled)
        case ir.IgnoreModifiers():
            names = {part.characteristic for part in effect.characteristics}
            named = bool(names & {*OF_THE_ATTACK, *OF_THE_TARGET, "any"})
            return named or any(_of_attacks(roll, rolled) for roll in effect.rolls)
        case ir.ModifyCharacteristic():
            return effect.characteristic in (*OF_THE_ATTACK, *OF_THE_TARGET)
        case ir.Grant():
            return _gift_bears(effect.granted, _is_attack(effect.subject))
        case ir.MortalWounds():
            return in_attack and getattr(effect.subject, "role", None) in ("the_target", "the_wounded_model")
        case ir.Act():
            dice = effect.modality != "must" and any(
                set(r.types) & set(ROLLS) for r in rolls_in(effect.action)
            )
            outcome = _is_attack(effect.subject) and getattr(effect.action, "verb", None) != "target"
            return dice or outcome or SNAP_SHOOTING in getattr(effect.action, "details", ())
        case ir.SetState():
            return _is_attack(effect.subject)
    # A kind that is not known here might do anything.
    return not isinstance(effect, _ELSEWHERE)


def _of_attacks(roll: ir.Roll, rolled: bool) -> bool:
    return bool(set(roll.types) & {*ROLLS, "any"}) or (rolled and "triggering" in roll.types)


def _is_attack(thing: Any) -> bool:
    return getattr(thing, "role", None) in _ATTACK_ROLES or getattr(thing, "noun", None) in (
        "attack",
        "weapon",
    )


def _gift_bears(gift: Any, to_attack: bool) -> bool:
    match gift:
        case ir.Group():
            return any(_gift_bears(member, to_attack) for member in gift.members)
        case ir.Ability(ability=WeaponAbility(name=name)):
            return name not in PERMISSIONS
        case ir.Ability(ability=CoreAbility(name=name)):
            return name in PROTECTIONS
        case ir.Benefit():
            return gift.benefit != "charge_bonus"
    return to_attack

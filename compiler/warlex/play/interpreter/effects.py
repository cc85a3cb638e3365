"""Turns each effect of the IR into changes to the attack, each with whether it reaches that attack."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from warlex.model import ir
from warlex.model.ir.descriptions import members_of
from warlex.model.ir.verbs import conjugate
from warlex.model.values import CoreAbility, Dice, WeaponAbility
from warlex.play import changes
from warlex.play.changes import Change, results_from
from warlex.play.dice.volley import Spare
from warlex.play.interpreter.amounts import amount_of
from warlex.play.interpreter.bearing import PERMISSIONS, PROTECTIONS, SNAP_SHOOTING
from warlex.play.interpreter.judge import Judge
from warlex.play.interpreter.vocabulary import (
    ATTACKERS_ROLLS,
    OF_THE_ATTACK,
    OF_THE_TARGET,
    ROLLS,
    understood,
)
from warlex.play.table.scene import Attack, Critical
from warlex.play.truth import Truth, every, needs_use, some, unsupported
from warlex.render import render
from warlex.text.normalise import fold

Reach = Iterator[tuple[Truth, Change | None]]

_OPERATIONS: dict[str, Any] = {
    "set": ("set", None),
    "add": ("add", None),
    "worsen": ("add", None),
    "subtract": ("subtract", None),
    "improve": ("subtract", None),
    "double": ("multiply", 2),
    "triple": ("multiply", 3),
    "halve": ("divide", 2),
}
_AUTOMATICALLY = (ir.Manner(manner="automatically"),)
_ONE_ATTACK = "it changes a single attack"


@dataclass(frozen=True)
class Place:
    """What the scopes around an effect say about it."""

    judge: Judge
    attack: Attack
    options: tuple[str, ...] = ()
    in_attack: bool = False
    # It happens to one attack or roll, not to each.
    once: bool = False
    # The rolls that set it off.
    triggering: tuple[ir.Roll, ...] = ()
    # How many times over it applies.
    times: int = 1
    # The roll whose critical result it depends on.
    critical: Critical | None = None


def changes_of(effect: Any, place: Place) -> Reach:
    """An effect that cannot be worked out gives no change, and a doubt that says so."""
    reader = _SINGLE.get(type(effect)) if place.once else _READERS.get(type(effect))
    rolls = getattr(effect, "rolls", ()) or ((effect.roll,) if hasattr(effect, "roll") else ())
    found = list(reader(effect, place)) if reader and all(map(understood, (effect, *rolls))) else []
    yield from found * place.times or [(unsupported(effect, _ONE_ATTACK if place.once else None), None)]


def states_of(effect: Any, place: Place) -> Reach:
    """The named states, keywords and abilities that an effect gives, which other effects can ask about."""
    if not understood(effect):
        return
    if isinstance(effect, ir.ModifyCharacteristic) and effect.characteristic == "range":
        yield from _modify_characteristic(effect, place)
    elif given := _state_given(effect):
        subject, name = given
        for unit in place.judge.units:
            reached = some(place.judge.fits(subject, model) for model in unit.models)
            yield reached, changes.Becomes(unit.side, fold(name))


def _state_given(effect: Any) -> tuple[Any, str] | None:
    """Who gets a state, and its name."""
    match effect:
        case ir.SetState(state=ir.Called(name=name) | ir.Is(thing=ir.Named(name=name))):
            return effect.subject, name
        case ir.Grant(granted=ir.Named(name=name), operation="gain"):
            return effect.subject, name
        case ir.Act(modality="must" | "can", action=ir.Action() as action):
            return _state_performed(action.purpose or action)
    return None


def _state_performed(action: Any) -> tuple[Any, str] | None:
    """Where a rule defines a verb, a unit that it is done to is in the state that its participle names."""
    match action:
        case ir.Action(verb="perform", object=ir.Named(name=verb), details=(ir.Involving(thing=subject),)):
            return subject, conjugate(verb).participle
    return None


def picks(options: tuple[str, ...], names: list[str], index: int, most: int = 1) -> Truth:
    """Whether the player has picked this one of the options."""
    chosen = [n for n, name in enumerate(names) if fold(name) in options or str(n + 1) in options]
    if not 0 < len(chosen) <= most:
        listed = "; ".join(f"{n}: {name}" for n, name in enumerate(names, 1))
        return needs_use(
            f"it needs {'one' if most == 1 else f'up to {most}'} of its options ({listed})", str(index + 1)
        )
    return index in chosen


def is_among(roll: ir.Roll, triggering: tuple[ir.Roll, ...]) -> bool:
    """Whether the roll is one that set the rule off, be it called "that roll" or by its own name."""
    names = {name for each in triggering for name in each.types}
    names |= {"save" for name in names if name.endswith("save")}
    return "triggering" in roll.types or (roll.subject is None and names.issuperset(roll.types))


def _rolls(roll: ir.Roll, place: Place) -> Iterator[tuple[str, Truth]]:
    """Each roll of the sequence that is meant, and whether it is this attack's."""
    for each in place.triggering if is_among(roll, place.triggering) else (roll,):
        for name in ROLLS if "any" in each.types else each.types:
            meant = {"triggering", "any", name, "save" if name.endswith("save") else name} & set(roll.types)
            if meant and name in ROLLS and name not in (*roll.excluding, *each.excluding):
                yield name, _owns(each.subject, name in ATTACKERS_ROLLS, place)


def _owns(subject: Any, attackers: bool, place: Place) -> Truth:
    """Whether something of the attacker's, or of the target's, is the subject's."""
    judge, attack = place.judge, place.attack
    if subject is None:
        return place.in_attack or attackers == (judge.side == "attacker")
    return some(judge.fits(subject, each) for each in (attack, attack.maker if attackers else attack.wounded))


def _is_whole(roll: ir.Roll) -> bool:
    return roll.lowest is None and roll.highest is None and not roll.successful


def _modify_roll(effect: ir.ModifyRoll, place: Place) -> Reach:
    amount, sign = amount_of(place.judge, effect.amount), {"add": 1, "subtract": -1}.get(effect.operation)
    if amount is not None and sign and _is_whole(effect.roll) and effect.roll.count is None:
        for name, truth in _rolls(effect.roll, place):
            yield truth, changes.Bonus(name, sign * amount)


def _reroll(effect: ir.Reroll, place: Place) -> Reach:
    roll = effect.roll
    if roll.count is not None and not (place.in_attack and len(roll.types) == 1):
        yield from _spare(effect, place)
    elif not roll.successful:
        results = None if _is_whole(roll) else results_from(roll.lowest, roll.highest)
        for name, truth in _rolls(roll, place):
            yield truth, changes.Again(name, results, effect.optional)


def _spare(effect: ir.Reroll | ir.SetRoll, place: Place) -> Reach:
    """One re-roll, or one result changed to a 6, among the rolls that reach this attack."""
    roll = effect.roll
    if not _is_whole(roll) or (isinstance(effect, ir.SetRoll) and effect.value != 6):
        return
    if roll.count is None and not place.once:
        return
    owned = [(name, truth) for name, truth in _rolls(roll, place) if truth is not False]
    if any(name not in (*ATTACKERS_ROLLS, "save") for name, _ in owned) and "any" not in roll.types:
        return
    names = tuple(dict.fromkeys(name for name, truth in owned if truth is True))
    spare = Spare(names, "reroll" if isinstance(effect, ir.Reroll) else "six")
    yield from [(some(truth for _, truth in owned), spare)] * (roll.count or 1)


def _blank(effect: ir.ModifyCharacteristic, place: Place) -> Reach:
    """One attack does no damage: the first that is allocated, or the first whose saving throw fails."""
    if (effect.characteristic, effect.operation, effect.amount) == ("damage", "set", 0):
        saves = [truth for name, truth in _rolls(ir.Roll(types=("triggering",)), place) if name == "save"]
        own = some(saves) if saves else place.judge.side == "target"
        yield own, Spare(("save",), "pass" if saves else "skip")


def _roll_counts(effect: ir.RollCounts, place: Place) -> Reach:
    roll = effect.roll
    results = results_from(roll.lowest, roll.highest)
    known = effect.outcome in ("success", "failure", "critical") and roll.count is None
    if known and (roll.unmodified or roll.lowest is roll.highest is None):
        for name, truth in _rolls(roll, place):
            # Only in Overwatch does a hit otherwise take one fixed result.
            if effect.only and effect.instead_of:
                truth = every((truth, place.attack.maker.unit.state("overwatch")))
            if name in ("hit", "wound", "save"):
                yield truth, changes.Counts(name, results, effect.outcome, effect.only, roll.successful)


def _modify_characteristic(effect: ir.ModifyCharacteristic, place: Place) -> Reach:
    name = effect.characteristic
    operation, factor = _OPERATIONS.get(effect.operation, (None, None))
    amount = factor or (
        effect.amount if isinstance(effect.amount, Dice) else amount_of(place.judge, effect.amount)
    )
    if operation is None or amount is None:
        return
    if isinstance(amount, Dice) and name not in ("attacks", "strength", "damage"):
        return
    if name in OF_THE_TARGET:
        reached = place.judge.fits(effect.subject, place.attack.wounded)
    else:
        skill = {"ballistic_skill": "ranged", "weapon_skill": "melee"}.get(name, place.attack.weapon.kind)
        reached = skill == place.attack.weapon.kind and _owns(effect.subject, True, place)
    yield reached, changes.Adjust(name, operation, amount, effect.minimum, effect.maximum)


def _ignore(effect: ir.IgnoreModifiers, place: Place) -> Reach:
    for roll in effect.rolls:
        for name, truth in _rolls(roll, place):
            yield truth, changes.Ignore(name, effect.optional)
    for part in effect.characteristics:
        for name in (*OF_THE_ATTACK, *OF_THE_TARGET):
            if part.characteristic in (name, "any"):
                reached = _owns(part.subject, name in OF_THE_ATTACK, place)
                yield reached, changes.Ignore(f"{name} characteristic", effect.optional)


def _grant(effect: ir.Grant, place: Place) -> Reach:
    judge, attack = place.judge, place.attack
    against = judge.fits(effect.against, attack) if effect.against else True
    replaced = getattr(effect.instead_of, "ability", None)
    for gift, picked in _gifts(effect.granted, place):
        ability = getattr(gift, "ability", None)
        # The better of two values is taken in any case.
        if effect.instead_of and not (ability and replaced and replaced.name == ability.name):
            return
        if (
            ability
            and ability.name not in PROTECTIONS
            and (isinstance(ability, CoreAbility) or ability.name in PERMISSIONS)
        ):
            continue
        if isinstance(ability, WeaponAbility):
            reached = _owns(effect.subject, True, place)
        else:
            reached = judge.fits(effect.subject, attack.wounded)
        change = _gift(gift, effect.operation) if understood(gift) else None
        yield every((reached, against, picked, True if change else unsupported(effect))), change


def _gifts(thing: Any, place: Place) -> Iterator[tuple[Any, Truth]]:
    """What is granted, each with whether the player has picked it."""
    thing = place.judge.definitions.get(thing.label, thing) if isinstance(thing, ir.Ref) else thing
    members = members_of(thing)
    choice = getattr(thing, "conjunction", None) == "or"
    names = [str(getattr(member, "ability", None) or render(member)) for member in members] if choice else []
    for index, member in enumerate(members):
        yield member, picks(place.options, names, index) if choice else True


def _gift(gift: Any, operation: str) -> Change | None:
    match gift, operation:
        case ir.Ability(ability=ability), "gain":
            return changes.Gain(ability)
        case ir.Benefit(benefit="cover"), "gain":
            return changes.Cover()
        case ir.Benefit(benefit="invulnerable_save", value=int(value)), "gain":
            return changes.Invulnerable(value)
        case ir.Ability(ability=ability), "lose" | "deny":
            return changes.Lose(ability.name)
        case ir.Benefit(benefit="cover" | "invulnerable_save" as name), "lose" | "deny":
            return changes.Lose(name)
    return None


def _mortal_wounds(effect: ir.MortalWounds, place: Place) -> Reach:
    """Only those that a critical brings."""
    if effect.in_addition and place.critical and isinstance(effect.amount, int | Dice):
        yield True, changes.Mortal(effect.amount, place.critical)


def _act(effect: ir.Act, place: Place) -> Reach:
    match effect.modality, effect.action:
        case "must" | "can", ir.Action(verb="shoot", object=None, details=details) if details == (
            SNAP_SHOOTING,
        ):
            shooting = place.attack.phase == "shooting" and place.judge.fits(
                effect.subject, place.attack.maker
            )
            yield shooting, changes.Becomes("attacker", "overwatch")
        case "must", ir.Action(verb="hit" | "wound" as roll, details=details) if details == _AUTOMATICALLY:
            yield _owns(effect.subject, True, place), changes.Automatic(roll)
        case "cannot", ir.Action(verb="reroll", object=ir.Roll() as rolls, details=()) if _is_whole(rolls):
            for name, truth in _rolls(rolls, place):
                yield truth, changes.NoReroll(name)


_READERS: dict[type, Any] = {
    ir.ModifyRoll: _modify_roll,
    ir.Reroll: _reroll,
    ir.SetRoll: _spare,
    ir.RollCounts: _roll_counts,
    ir.ModifyCharacteristic: _modify_characteristic,
    ir.IgnoreModifiers: _ignore,
    ir.Grant: _grant,
    ir.MortalWounds: _mortal_wounds,
    ir.Act: _act,
}
_SINGLE: dict[type, Any] = {ir.Reroll: _spare, ir.SetRoll: _spare, ir.ModifyCharacteristic: _blank}

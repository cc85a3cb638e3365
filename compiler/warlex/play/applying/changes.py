"""The change that each row makes to the dice."""

from typing import Literal, get_args

from warlex.model.values import CoreAbility, CoreAbilityName, Dice, WeaponAbility
from warlex.modifiers import Fact, Modifier
from warlex.modifiers.conditions import conjuncts
from warlex.modifiers.relevance import PERMISSIONS, ROLLS
from warlex.modifiers.rows import TargetStat, WeaponStat
from warlex.play import changes
from warlex.play.changes import Change
from warlex.play.dice.volley import SAVE_UNTIL_FAILED, SingleUse
from warlex.text.normalise import fold

_ROLLS: dict[str, str] = {stat: roll for roll, stat in ROLLS.items()}
_CHARACTERISTICS = (*get_args(WeaponStat), *get_args(TargetStat))
_CORE: dict[str, CoreAbilityName] = {
    "feel_no_pain": "feel no pain",
    "stealth": "stealth",
    "lone_operative": "lone operative",
}
_ADJUSTMENTS: dict[str, tuple[Literal["set", "multiply", "add", "divide", "subtract"], int | None]] = {
    "set": ("set", None),
    "add": ("add", None),
    "worsen": ("add", None),
    "subtract": ("subtract", None),
    "improve": ("subtract", None),
    "multiply": ("multiply", None),
    "double": ("multiply", 2),
    "triple": ("multiply", 3),
    "halve": ("divide", 2),
}
_OUTCOMES: dict[str, Literal["success", "failure", "critical"]] = {
    "success": "success",
    "only_success": "success",
    "failure": "failure",
    "critical": "critical",
    "critical_if_success": "critical",
}
_SPARE_ROLLS = ("attacks", "hit", "wound", "damage", "hazard", "save")


def changes_dice(row: Modifier) -> bool:
    """False for a row that gives a state, or says only who can shoot at whom."""
    if row.stat == "weapon_ability":
        return (row.value.name if isinstance(row.value, WeaponAbility) else row.value) not in PERMISSIONS
    return row.stat not in ("attacker_state", "target_state", "range", "lone_operative")


def change_of(row: Modifier) -> Change | None:
    """None for a row that the dice cannot follow."""
    if row.times or row.after_failed:
        return _single_use(row)
    if row.operation in ("gain", "lose"):
        return _gift(row)
    if row.stat == "mortal_wounds" and isinstance(row.value, int | Dice):
        on_wound = Fact("critical_wound") in conjuncts(row.when)
        return changes.Mortal(row.value, "wound" if on_wound else "hit")
    if row.stat in _CHARACTERISTICS:
        return _adjustment(row)
    return _of_roll(row, _ROLLS[row.stat]) if row.stat in _ROLLS else None


def _of_roll(row: Modifier, roll: str) -> Change | None:
    results = frozenset(row.results) if row.results else None
    match row.operation, row.value:
        case "add" | "subtract", int(value):
            return changes.Bonus(roll, value if row.operation == "add" else -value)
        case "reroll", _:
            return changes.Reroll(roll, results, row.optional)
        case "no_reroll", _:
            return changes.NoReroll(roll)
        case "automatic", _:
            return changes.Automatic(roll)
        case "ignore_modifiers", _:
            return changes.Ignore(roll, row.optional)
        case outcome, _ if outcome in _OUTCOMES and results and roll in ("hit", "wound", "save"):
            only, successful = outcome == "only_success", outcome == "critical_if_success"
            return changes.CountsAs(roll, results, _OUTCOMES[outcome], only, successful)
    return None


def _adjustment(row: Modifier) -> Change | None:
    if row.operation == "ignore_modifiers":
        return changes.Ignore(f"{row.stat} characteristic", row.optional)
    operation, factor = _ADJUSTMENTS[row.operation]
    amount = factor or row.value
    if isinstance(amount, int) or (
        isinstance(amount, Dice) and row.stat in ("attacks", "strength", "damage")
    ):
        return changes.Adjust(row.stat, operation, amount, row.minimum, row.maximum)
    return None


def _gift(row: Modifier) -> Change | None:
    if row.operation == "lose":
        return changes.Lose(str(row.value) if row.stat == "weapon_ability" else _CORE.get(row.stat, row.stat))
    match row.stat, row.value:
        case "weapon_ability", WeaponAbility() as ability:
            return changes.Gain(ability)
        case "cover", _:
            return changes.Cover()
        case "invulnerable_save", int(value):
            return changes.Invulnerable(value)
        case "attacker_state" | "target_state", str(state):
            return changes.GainState("attacker" if row.stat == "attacker_state" else "target", fold(state))
        case stat, (None | int() | Dice()) as value if stat in _CORE:
            return changes.Gain(CoreAbility(name=_CORE[stat], value=value))
    return None


def _single_use(row: Modifier) -> SingleUse | None:
    roll = _ROLLS.get(row.stat, "")
    match row.stat, row.operation, row.value, row.after_failed:
        case "damage", "set", 0, "save_roll" | None if row.times:
            return SingleUse(("save",), "pass" if row.after_failed else "skip")
        case "invulnerable_save", "lose", _, "invulnerable_save":
            return SAVE_UNTIL_FAILED
        case _, "reroll", _, None if roll in _SPARE_ROLLS:
            return SingleUse((roll,), "reroll")
        case _, "set", 6, None if roll in _SPARE_ROLLS:
            return SingleUse((roll,), "six")
    return None

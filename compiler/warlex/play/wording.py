"""Changes and doubts in plain words."""

import re
from collections.abc import Iterable

from warlex.model import ir
from warlex.model.ir.base import map_children
from warlex.model.ir.vocabulary import LOWER_IS_BETTER
from warlex.model.values import WeaponAbility
from warlex.play import changes
from warlex.play.changes import Change
from warlex.play.dice.volley import SingleUse
from warlex.play.truth import Doubt
from warlex.render import render

_NAMES = {
    "armour_penetration": "AP",
    "ballistic_skill": "BS",
    "weapon_skill": "WS",
    "armour_save": "armour save",
    "invulnerable_save": "invulnerable save",
    "feel_no_pain": "Feel No Pain",
}
_WORSE_WHEN_HIGHER = {"add": "worsen", "subtract": "improve"}
_FLAGS = {
    "states": "--state",
    "target_states": "--target-state",
    "leaders": "--leader",
    "target_leaders": "--target-leader",
}
_SWITCHES = {"stationary": "--stationary", "charged": "--charged"}
_OUTCOMES = {"success": "succeeds", "failure": "fails", "critical": "is critical"}


def listed(parts: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(parts))


def english(node: ir.Node) -> str:
    """A node on one line, without the braces and labels that make its canonical English exact."""
    words = re.sub(r"(\w+) #\d+", r"that \1", render(_unlabelled(node)))
    return " ".join(re.sub("[{}]", "", words).split())


def _unlabelled(node: ir.Node) -> ir.Node:
    plain: ir.Node = map_children(node, _unlabelled)
    return plain.but(label=None) if isinstance(plain, ir.Selector | ir.Group) else plain


def _title(name: str) -> str:
    return _NAMES.get(name, name.capitalize())


def _results(results: frozenset[int]) -> str:
    low, high = min(results, default=0), max(results, default=0)
    return str(low) if low == high else f"{low}+" if high == 6 else f"{low}-{high}"


def describe(change: Change) -> str:
    match change:
        case changes.Bonus(roll, value):
            return f"{value:+} to the {_title(roll)} roll"
        case changes.Reroll(roll, results):
            return (
                f"re-roll a {_title(roll)} roll of {_results(results)}"
                if results
                else f"re-roll the {_title(roll)} roll"
            )
        case changes.CountsAs(roll, results, outcome, only):
            rolled = f"an unmodified {_title(roll)} roll of {_results(results)}"
            return f"{'only ' * only}{rolled} {_OUTCOMES[outcome]}"
        case changes.Adjust():
            return _adjustment(change)
        case changes.Ignore(name):
            return f"ignore modifiers to {_title(name.removesuffix(' characteristic'))}"
        case changes.Gain(ability):
            return f"[{str(ability).upper()}]" if isinstance(ability, WeaponAbility) else str(ability)
        case changes.Lose(name):
            return f"no {name.replace('_', ' ')}"
        case changes.Cover():
            return "cover"
        case changes.Invulnerable(value):
            return f"{value}+ invulnerable save"
        case changes.Automatic(roll):
            return f"{roll}s automatically"
        case changes.NoReroll(roll):
            return f"no {_title(roll)} re-rolls"
        case changes.Mortal(amount, on):
            return f"{amount} mortal wound{'s' * (amount != 1)} for each critical {on}"
        case changes.GainState(side, state):
            return f"the {side} is in the state ‘{state}’"
        case SingleUse(rolls, use):
            one = f"one {' or '.join(map(_title, rolls))} roll"
            return {"reroll": f"re-roll {one}", "six": f"change {one} to a 6"}.get(
                use, "one attack does no damage"
            )


def _adjustment(change: changes.Adjust) -> str:
    name, amount = _title(change.characteristic), change.amount
    if change.characteristic in LOWER_IS_BETTER and change.operation in _WORSE_WHEN_HIGHER:
        return f"{_WORSE_WHEN_HIGHER[change.operation]} {name} by {amount}"
    return {
        "set": f"{name} becomes {amount}",
        "multiply": f"{name} × {amount}",
        "add": f"+{amount} {name}",
        "divide": f"{name} ÷ {amount}",
        "subtract": f"-{amount} {name}",
    }[change.operation]


def explain(doubt: Doubt, use_flag: str) -> str:
    """Why a rule was not applied, with the flag that would change that."""
    if doubt.sort == "use":
        return f"needs {use_flag}{' NAME=OPTION' if doubt.value else ''}, as {doubt.words}"
    if doubt.sort == "unsupported":
        return f"not supported: {doubt.words}"
    flag = _flag(doubt)
    return f"unknown condition: {doubt.words} (give {flag})" if doubt.words else f"needs {flag}"


def _flag(doubt: Doubt) -> str:
    if doubt.field is None:
        return "--assume"
    if doubt.field == "states" and doubt.value in _SWITCHES:
        return _SWITCHES[doubt.value]
    flag = _FLAGS.get(doubt.field, f"--{doubt.field.replace('_', '-')}")
    return f'{flag} "{doubt.value}"' if doubt.value and doubt.field.endswith("states") else flag

"""The edition parameters: their names, their titles, and their values in English."""

import json
from collections.abc import Callable
from typing import Any

from pydantic import JsonValue

Phrase = Callable[[Any], str]

_CONDITIONS = {
    "charged": "the unit charged",
    "moved_at_most": 'no model moved more than {inches}"',
    "not_set_up": "the unit was not set up this turn",
    "own_shooting_phase": "it is your Shooting phase",
    "remained_stationary": "the unit remained stationary",
    "target_not_visible": "the target is not visible",
    "unengaged": "the unit is unengaged",
}
_ROLLS = {"hit": "hit", "wound": "wound", "save": "saves", "armour_save": "the armour save"}


def _listed(parts: list[str], joiner: str) -> str:
    return f"{', '.join(parts[:-1])} {joiner} {parts[-1]}" if len(parts) > 1 else parts[0]


def _either(yes: str, no: str) -> Phrase:
    return lambda value: yes if value else no


def _counted(template: str) -> Phrase:
    """A template with {} for a count and {s} for the plural that it may need."""
    return lambda count: template.format(count, s="" if count == 1 else "s")


def _fails(template: str = "{}") -> Phrase:
    return lambda results: template.format("fails on " + _listed([str(each) for each in results], "or"))


def _conditions(conditions: list[dict[str, Any]]) -> str:
    parts = [_CONDITIONS[condition["kind"]].format(**condition) for condition in conditions]
    return f"applies if {_listed(parts, 'and')}" if parts else "always applies"


def _indirect_penalties(conditions: list[dict[str, Any]]) -> str:
    if conditions:
        return _conditions(conditions).replace("applies", "the penalties apply", 1)
    return "the penalties apply whenever the unit chooses indirect shooting, even at a visible target"


def _effect(effect: dict[str, Any], *, of_target: bool = False) -> str:
    """`of_target` is for the effects that a unit has on the attacks against it."""
    if effect["kind"] == "cover":
        phrase = "grants cover"
    elif effect["kind"] == "characteristic_modifier":
        phrase = "{operation}s {characteristic} by {value}".format(**effect)
    else:
        roll = _ROLLS[effect["roll"]]
        passive = {"hit": "be hit", "wound": "be wounded"}.get(roll, roll)
        phrase = f"{effect['value']:+} to {passive if of_target else roll}"
    if "attacks" in effect:
        phrase += f" ({effect['attacks']} attacks)"
    if "except" in effect:
        phrase += ", but not for a {save}+ or better save against AP {ap}".format(**effect["except"])
    return phrase


def _protection(effect: dict[str, Any]) -> str:
    return _effect(effect, of_target=True)


def _cap(cap: list[int]) -> str:
    return "modified by {:+} to {:+} at most".format(*cap)


def _control(value: int | str) -> str:
    return "no Objective Control" if value == "none" else f"Objective Control {value}"


def _keyword_copies(limit: dict[str, Any]) -> str:
    return f"up to {limit['most']} of one {_listed(limit['keywords'], 'or')} datasheet"


_BATTLE_SIZE: dict[str, Phrase] = {
    "points": "{} points".format,
    "detachment_points": _counted("{} detachment point{s}"),
    "lone_detachment_points": "a detachment of {} points can be taken on its own".format,
    "enhancements": _counted("up to {} enhancement{s}"),
    "unit_copies": "up to {} of one datasheet".format,
    "keyword_copies": _keyword_copies,
}
_REACH: dict[str, Phrase] = {"horizontal": '{}" horizontally'.format, "vertical": '{}" vertically'.format}
_ROLL: dict[str, Phrase] = {
    "fails_on": _fails("always {}"),
    "critical_on": "critical on {}+".format,
    "modifier_cap": _cap,
}
_BONUS: dict[str, Phrase] = {"effect": _effect, "conditions": _conditions}
_SPILLS = _either("mortal wounds spill over", "mortal wounds do not spill over")
_REROLLS = _either("Hit rolls can be re-rolled", "no Hit re-rolls")
_SAVE_ORDERS = {
    "lowest_first": "save rolls are resolved from the lowest result to the highest",
    "highest_first": "save rolls are resolved from the highest result to the lowest",
}
_ENDS = {
    "next_command_phase": "ends in the next Command phase",
    "passed_test": "lasts until a test is passed",
}
_EXEMPT = {
    "none": "no weapon is spared the penalty to hit",
    "pistols": "Pistols are spared the penalty to hit",
    "pistols_at_opponent": "Pistols are spared the penalty to hit only between units engaged with each other",
}
_ENGAGED: dict[str, Phrase] = {"hit_modifier": "{:+} to hit".format, "exempt": _EXEMPT.__getitem__}
_INFLICTED_AFTER = {
    "unit": "inflicted after all of the unit’s attacks",
    "attack_dice": "inflicted after the normal damage of the same attack dice",
}

# Each topic's title and the English for each of its values, in the order in which reports give them.
_TOPICS: dict[str, tuple[str, dict[str, Phrase]]] = {
    "engagement_range": ("Engagement range", _REACH),
    "hazardous": (
        "Hazard rolls",
        {
            "fails_on": _fails(),
            "mortal_wounds": _counted("{} mortal wound{s} for each failure"),
            "mortal_wounds_monster_vehicle": _counted("{} mortal wound{s} for a MONSTER or VEHICLE"),
            "spills_over": _SPILLS,
        },
    ),
    "cover": ("Cover", {"effect": _protection}),
    "lethal_hits": ("Lethal Hits", {"optional": _either("optional", "compulsory")}),
    "deep_strike": ("Deep Strike", {"distance": 'more than {}"'.format}),
    "stealth": ("Stealth", {"effect": _protection}),
    "battle_shock": (
        "Battle-shock",
        {
            "dice": "tested on {}".format,
            "tests_at_half_strength": _either(
                "tested at or below half-strength", "tested below half-strength"
            ),
            "ends": _ENDS.__getitem__,
            "objective_control": _control,
            "blocks_stratagems": _either("no Stratagems", "Stratagems allowed"),
        },
    ),
    "attached_unit": (
        "Toughness of an attached unit",
        {
            "leader_toughness": _either(
                "its leaders’ once the bodyguard is destroyed", "its bodyguard’s for all of a unit’s attacks"
            )
        },
    ),
    "blast": ("Blast", {"models_per_attack": _counted("an extra attack for every {} model{s}")}),
    "cleave": ("Cleave", {"models_per_attack": _counted("extra attacks for every {} model{s}")}),
    "coherency": (
        "Coherency",
        {
            **_REACH,
            "neighbours": _counted("near {} other model{s}"),
            "large_unit": "near {neighbours} others in a unit of {models} or more".format_map,
            "spread": 'within {}" of every other model'.format,
        },
    ),
    "damaged": ("Damaged", {"effect": _effect}),
    "devastating_wounds": (
        "Devastating Wounds",
        {
            "ignores_saves": _either("no saves", "saves allowed"),
            "mortal_wounds": _either("inflicts mortal wounds", "inflicts normal damage"),
            "spills_over": _SPILLS,
        },
    ),
    "engaged_shooting": ("Shooting while engaged", _ENGAGED),
    "engaged_target": ("Shooting at an engaged unit", _ENGAGED),
    "extra_attacks": (
        "Modifiers to Extra Attacks",
        {"modifiable": _either("from any rule", "only from a rule that names the weapon")},
    ),
    "heavy": ("Heavy", _BONUS),
    "hidden": ("Hidden", {"detection_range": 'a hidden model is visible only within {}"'.format}),
    "hit_roll": ("Hit rolls", _ROLL),
    "indirect_fire": (
        "Indirect Fire",
        {
            "conditions": _indirect_penalties,
            "fails_on": _fails(),
            "fails_on_when_spotted": _fails("{} if stationary with the target spotted"),
            "grants_cover": _either("the target has cover", "the target has no cover"),
            "hit_modifier": "{:+} to hit".format,
            "rerolls": _REROLLS,
        },
    ),
    "infiltrators": ("Infiltrators", {"distance": 'more than {}"'.format}),
    "lance": ("Lance", _BONUS),
    "lone_operative": ("Lone Operative", {"range": 'targeted only within {}"'.format}),
    "mortal_wounds": (
        "Mortal wounds",
        {
            "spill_over": _either("spill over", "do not spill over"),
            "inflicted_after": _INFLICTED_AFTER.__getitem__,
        },
    ),
    "objective_range": ("Objective range", _REACH),
    "overwatch": (
        "Overwatch",
        {"hits_on": "hits on an unmodified {}+".format, "range": 'within {}"'.format, "rerolls": _REROLLS},
    ),
    "plunging_fire": (
        "Plunging Fire",
        {
            "effect": _effect,
            "height": 'from a height of {}"'.format,
            "towering_range": 'for a TOWERING model within {}"'.format,
            "affects_aircraft": _either("also for AIRCRAFT", "not for attacks by or against AIRCRAFT"),
        },
    ),
    "precision": (
        "Precision",
        {
            "needs_attached_unit": _either(
                "only against an attached unit", "against any unit with a CHARACTER"
            ),
            "picks_once": _either(
                "picks one CHARACTER for all the attacks", "picks a CHARACTER for each attack"
            ),
        },
    ),
    "psychic": ("Psychic", {"ignores_modifiers": _either("can ignore modifiers to hit", "modifiers apply")}),
    "save_order": ("Order of saves", {"direction": _SAVE_ORDERS.__getitem__}),
    "save_roll": (
        "Saving throws",
        {"fails_on": _ROLL["fails_on"], "improvement_cap": "improved by {:+} at most".format},
    ),
    "wound_roll": ("Wound rolls", _ROLL),
    "army": (
        "Army lists",
        {
            "detachments": _counted("{} detachment{s}"),
            "epic_hero_copies": "up to {} of one EPIC HERO".format,
            "enhancement_copies": "up to {} of one enhancement".format,
            "enhancements_per_unit": _counted("{} enhancement{s} for a unit"),
            "upgrade_copies": "up to {} of one Upgrade".format,
        },
    ),
    "incursion": ("Incursion", _BATTLE_SIZE),
    "strike_force": ("Strike Force", _BATTLE_SIZE),
    "onslaught": ("Onslaught", _BATTLE_SIZE),
}

PARAMETER_NAMES = tuple(f"{topic}.{aspect}" for topic, (_, phrases) in _TOPICS.items() for aspect in phrases)


def parameter_title(name: str) -> str:
    """The rule that a parameter belongs to, such as "Deep Strike"."""
    topic = name.partition(".")[0]
    return _TOPICS[topic][0] if topic in _TOPICS else topic.replace("_", " ").capitalize()


def describe_parameter(name: str, value: JsonValue) -> str:
    """A value as a short phrase to follow the title, such as `more than 9"`."""
    topic, _, aspect = name.partition(".")
    if name in PARAMETER_NAMES:
        return _TOPICS[topic][1][aspect](value)
    # A corpus from a later release may hold parameters that this one does not know.
    return f"{aspect.replace('_', ' ')} {json.dumps(value, sort_keys=True)}"

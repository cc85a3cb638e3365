"""A datasheet's figures: stat lines, weapons and prices."""

import re
from collections.abc import Iterator
from operator import itemgetter
from typing import Literal

from warlex.model.raw import RawInvulnerable, RawModel, RawPrice, RawReference, RawWeapon
from warlex.readers.conventions import split_profile
from warlex.readers.datacards.document import Node, ShapeError
from warlex.readers.datacards.markdown import prose
from warlex.text.diagnostics import Diagnostic
from warlex.text.normalise import fold

WEAPON_LISTS: dict[str, Literal["ranged", "melee"]] = {"rangedWeapons": "ranged", "meleeWeapons": "melee"}
_PROFILE_NAMES = ("ranged", "melee", "strike", "sweep", "standard")
_DICE = re.compile(r" \((\d-\d)\)$")
_BRINGS = re.compile(r"^The bearer is equipped with \d ([^.,;]+?)(?: and |[.,;])")
# The price for armies with this keyword is the one that the points tables print for an assigned agent.
_PRICE_KEYWORDS = {"Imperium": "Assigned Agent"}


def read_models(sheet: Node) -> tuple[RawModel, ...]:
    save = sheet["abilities"]["invul"]
    value, note = save["value"].text, prose(save["info"].english).text.lstrip("* ")
    invulnerable = (RawInvulnerable(value=value, note=note or None),) if value or note else ()
    return tuple(
        RawModel(
            name=stats["name"].text,
            move=stats["m"].text,
            toughness=stats["t"].text,
            save=stats["sv"].text,
            wounds=stats["w"].text,
            leadership=stats["ld"].text,
            oc=stats["oc"].text,
            invulnerable=invulnerable,
            base_size=_base_size(sheet["baseSize"].english, stats["name"].text or ""),
            place=stats.place,
        )
        for stats in sheet["stats"]
    )


def save_doubts(sheet: Node) -> Iterator[Diagnostic]:
    """The files have one invulnerable save a datasheet, which may be wrong for a model in other armour."""
    save = sheet["abilities"]["invul"]
    if save["value"].text and not save["info"].text and len({s["sv"].text for s in sheet["stats"]}) > 1:
        message = (
            f"{sheet.name}: the file gives one invulnerable save ({save['value'].text}) "
            "for models with different armour saves, and some may have another"
        )
        yield save.diagnostic("shared_save", message)


def _base_size(sizes: str, model: str) -> str | None:
    """One model's size, from lines such as "Hounds: 25mm". Where none is plainly its own, all of them."""
    lines = prose(sizes).text.split("\n")
    for line in lines:
        names, _, size = line.partition(": ")
        if size and fold(model).rstrip("s") in (fold(name).rstrip("s") for name in names.split(",")):
            return size
    return "; ".join(lines) or None


def read_weapons(sheet: Node) -> tuple[RawWeapon, ...]:
    nodes = [
        (profile, kind)
        for key, kind in WEAPON_LISTS.items()
        for weapon in sheet[key]
        for profile in weapon["profiles"]
    ]
    weapons = [_weapon(node, kind) for node, kind in nodes]
    for index, weapon in enumerate(weapons):
        if fold(weapon.name) in _PROFILE_NAMES:
            weapons[index] = _renamed(weapon, nodes[index][0], _unmatched_wargear(sheet, weapons))
    return tuple(weapons)


def read_wargear(sheet: Node) -> tuple[RawReference, ...]:
    """Each piece of wargear that the options list, or that another brings, as a drone does its gun."""
    named = [(option.name, option) for choice in sheet["wargearOptions"] for option in choice["options"]]
    for ability in sheet["abilities"]["wargear"]:
        named += [(name, ability) for name in _BRINGS.findall(ability["description"].text or "")]
    nodes = {split_profile(name)[0]: node for name, node in reversed(named)}
    return tuple(
        RawReference(name=name, place=node.place) for name, node in sorted(nodes.items(), key=itemgetter(0))
    )


def _unmatched_wargear(sheet: Node, weapons: list[RawWeapon]) -> set[str]:
    """The pieces of wargear that the datasheet lists, but gives neither a profile nor an ability."""
    known = {fold(weapon.name) for weapon in weapons} | {
        fold(one.name) for one in sheet["abilities"]["wargear"]
    }
    listed = {option.name for choice in sheet["wargearOptions"] for option in choice["options"]}
    return {name for name in listed if fold(name) not in known}


def _renamed(weapon: RawWeapon, node: Node, candidates: set[str]) -> RawWeapon:
    """A weapon that has only its profile's name is the one piece of wargear that is left over."""
    name = min(candidates) if len(candidates) == 1 else None
    outcome = f"it is taken to be {name}" if name else "its name is lost"
    node.remark("weapon_without_name", f"the weapon at {node.pointer} is called {weapon.name}; {outcome}")
    return weapon.model_copy(update={"name": name or weapon.name})


def _weapon(node: Node, kind: Literal["ranged", "melee"]) -> RawWeapon:
    dice = _DICE.search(node.name)
    name, profile = split_profile(_DICE.sub("", node.name))
    return RawWeapon(
        name=name,
        dice=dice[1] if dice else None,
        # A weapon that both shoots and fights has "– Ranged" and "– Melee" here, and no profiles in print.
        profile=None if fold(profile or "") in (kind, fold(name)) else profile,
        kind=kind,
        range=node["range"].text,
        attacks=node["attacks"].text,
        skill=node["skill"].text,
        strength=node["strength"].text,
        ap=node["ap"].text,
        damage=node["damage"].text,
        abilities=tuple(filter(None, (keyword.text for keyword in node["keywords"]))),
        place=node.place,
    )


def read_prices(sheet: Node) -> tuple[RawPrice, ...]:
    """The prices as points tables print them: by tier and size, and then those of wargear."""
    priced = (row for row in sheet["points"] if _has_cost(row))
    rows = sorted(priced, key=lambda row: (row["models"].text or "").zfill(4))
    try:
        prices = [
            RawPrice(
                description=_description(row), points=_cost(row, extra), heading=heading, place=row.place
            )
            for heading, extra in _tiers(sheet["additionalCost"])
            for row in rows
        ]
    except ShapeError as error:
        sheet.remark("unreadable_value", f"{sheet.name}: its prices are unknown, since {error}")
        return ()
    first: dict[str, Node] = {}
    for row in rows:
        other = first.setdefault(_description(row), row)
        if _cost(other) != _cost(row):
            message = f"{sheet.name}: {_description(row)} at both {_cost(other)} and {_cost(row)} points"
            row.remark("ambiguous_price", f"{message}, and the file does not say when each applies")
    return (*prices, *_wargear_prices(sheet))


def _has_cost(node: Node) -> bool:
    """The files write a missing cost as null, or as the word."""
    return node["cost"].text not in (None, "null")


def _description(row: Node) -> str:
    models, keyword, detachment = row["models"].text, row["keyword"].text, row["detachment"].text
    conditions = (
        keyword and _PRICE_KEYWORDS.get(keyword, keyword),
        row["faction"].text,
        detachment and f"{detachment} Detachment",
    )
    condition = ", ".join(filter(None, conditions))
    size = f"{models} {'model' if models == '1' else 'models'}" if models else ""
    return f"{size} ({condition})" if condition else size


def _cost(row: Node, extra: int = 0) -> str:
    return str(_number(row["cost"]) + extra) if extra else row["cost"].text or ""


def _number(node: Node) -> int:
    if not node.english.strip().isdecimal() or len(node.english) > 6:
        raise ShapeError(f"{node.pointer} should be a number")
    return int(node.english)


def _tiers(additional: Node) -> list[tuple[str | None, int]]:
    """Each tier's heading and what it adds: `additionalCost` falls on every unit after the first few."""
    if not _has_cost(additional):
        return [(None, 0)]
    last = _number(additional["afterSelections"])
    first_tier = "YOUR 1ST UNIT COSTS" if last == 1 else f"YOUR 1ST TO {_ordinal(last)} UNITS COST"
    later_tier = (f"YOUR {_ordinal(last + 1)}+ UNIT COSTS", _number(additional["cost"]))
    return [(first_tier, 0), later_tier] if last else [later_tier]


def _ordinal(number: int) -> str:
    return f"{number}{ {1: 'ST', 2: 'ND', 3: 'RD'}.get(number, 'TH') }"


def _wargear_prices(sheet: Node) -> Iterator[RawPrice]:
    seen = set()
    for choice in sheet["wargearOptions"]:
        for option in choice["options"]:
            cost = option["cost"].text or "0"
            if _has_cost(option) and cost != "0" and (option.name, cost) not in seen:
                seen.add((option.name, cost))
                description = f"per {option.name}"
                yield RawPrice(
                    description=description, points=cost, heading="WARGEAR OPTIONS", place=option.place
                )

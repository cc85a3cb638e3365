"""A datasheet's stat lines, weapons and prices as rows of text, written as the game prints them."""

from collections.abc import Sequence

from warlex.model.records import InvulnerableSave, Link, ModelRecord, Price, WeaponRecord
from warlex.store import Weapon

UNKNOWN = "unknown"

Rows = list[list[str]]

# Each field's heading, and the sign that follows its number.
_MODEL_COLUMNS = {
    "move": ("M", '"'),
    "toughness": ("T", ""),
    "save": ("Sv", "+"),
    "wounds": ("W", ""),
    "leadership": ("Ld", "+"),
    "oc": ("OC", ""),
}
_WEAPON_COLUMNS = {
    "range": ("Range", '"'),
    "attacks": ("A", ""),
    "skill": ("Skill", "+"),
    "strength": ("S", ""),
    "ap": ("AP", ""),
    "damage": ("D", ""),
}


def model_cells(model: ModelRecord) -> dict[str, str]:
    """Each characteristic by its heading."""
    return {heading: _cell(model, field, sign) for field, (heading, sign) in _MODEL_COLUMNS.items()}


def weapon_cells(weapon: Weapon | WeaponRecord) -> dict[str, str]:
    cells = {heading: _cell(weapon, field, sign) for field, (heading, sign) in _WEAPON_COLUMNS.items()}
    if weapon.kind == "melee" and weapon.range is None:
        cells["Range"] = "Melee"
    return cells


def model_table(models: Sequence[ModelRecord]) -> Rows:
    rows = [["", *(heading for heading, _ in _MODEL_COLUMNS.values()), "Invulnerable"]]
    for model in models:
        saves = model.invulnerable_saves
        invulnerable = UNKNOWN if saves is None else ", ".join(map(save_title, saves)) or "none"
        rows.append([model.name, *model_cells(model).values(), invulnerable])
    return rows


def weapon_table(weapons: Sequence[Weapon]) -> Rows:
    rows = [["", *(heading for heading, _ in _WEAPON_COLUMNS.values()), "Abilities"]]
    for weapon in weapons:
        rows.append([weapon.full_name, *weapon_cells(weapon).values(), ", ".join(map(str, weapon.abilities))])
    return rows


def price_table(prices: Sequence[Price]) -> Rows:
    return [[price.description, str(price.points), _condition(price)] for price in prices]


def link_limits(link: Link) -> str:
    """Where a link holds, if not everywhere."""
    limits = [f"{', '.join(link.only_in)} only"] if link.only_in else []
    limits += [f"not in {', '.join(link.not_in)}"] if link.not_in else []
    limits += [f"if the bodyguard is {link.with_keyword}"] if link.with_keyword else []
    return "; ".join(limits)


def _cell(profile: ModelRecord | Weapon | WeaponRecord, field: str, sign: str) -> str:
    value = getattr(profile, field)
    return profile.printed.get(field) or (UNKNOWN if value is None else f"{value}{sign}")


def save_title(save: InvulnerableSave) -> str:
    against = f" against {save.against} attacks" if save.against else ""
    return f"{save.value}+{against}{' (conditional)' if save.conditional else ''}"


def _condition(price: Price) -> str:
    if price.condition:
        return "" if price.condition == price.description else price.condition
    return f"up to unit {price.last_unit}" if price.last_unit else ""

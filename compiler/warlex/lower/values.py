"""Reads the cells of stat lines and weapon tables."""

from warlex.lower.language import read
from warlex.model.values import CoreAbility, Dice, OtherWeaponAbility, WeaponAbility
from warlex.text.memory import remembered
from warlex.text.normalise import normalise


@remembered(1 << 12)
def _cell(start: str, text: str) -> int | Dice | WeaponAbility | CoreAbility | None:
    readings = read("cells", start, normalise(text)).readings
    return readings[0] if len(readings) == 1 else None


def parse_quantity(text: str) -> int | Dice | None:
    """A number or dice, such as "3" or "2D6+1"; None for anything else."""
    quantity = _cell("start_quantity", text)
    return quantity if isinstance(quantity, int | Dice) else None


@remembered(1 << 10)
def parse_weapon_ability(text: str) -> WeaponAbility | OtherWeaponAbility:
    """One weapon ability, with or without brackets. One that the core rules lack is kept by its name."""
    ability = _cell("start_weapon_ability", text.strip("[] "))
    if isinstance(ability, WeaponAbility):
        return ability
    return OtherWeaponAbility(name=normalise(text).strip("[] ").lower())


def parse_core_ability(text: str) -> CoreAbility | None:
    """A core ability with its value, such as "Feel No Pain 5+"; None for anything else."""
    ability = _cell("start_core_ability", text)
    return ability if isinstance(ability, CoreAbility) else None

"""Dice and weapon abilities: the values that both weapon tables and rules hold."""

from typing import Literal, get_args

from warlex.model.base import Record


class Dice(Record):
    """A roll such as D6, 2D3 or D6+3. A fixed number is a plain integer, never dice."""

    kind: Literal["dice"] = "dice"
    count: int = 1
    sides: int
    bonus: int = 0

    def __str__(self) -> str:
        count = str(self.count) if self.count != 1 else ""
        return f"{count}D{self.sides}{self.bonus:+}" if self.bonus else f"{count}D{self.sides}"


WeaponAbilityName = Literal[
    "anti",
    "assault",
    "blast",
    "cleave",
    "close-quarters",
    "devastating wounds",
    "extra attacks",
    "hazardous",
    "heavy",
    "ignores cover",
    "indirect fire",
    "lance",
    "lethal hits",
    "melta",
    "one shot",
    "pistol",
    "precision",
    "psychic",
    "rapid fire",
    "sustained hits",
    "torrent",
    "twin-linked",
]
WEAPON_ABILITY_NAMES: tuple[WeaponAbilityName, ...] = get_args(WeaponAbilityName)


class TargetKeywords(Record):
    """The targets against which a weapon ability works: with any of the keywords or, if negated, none."""

    keywords: tuple[str, ...]
    negated: bool = False

    def __str__(self) -> str:
        return ("non-" if self.negated else "") + "/".join(self.keywords).lower()


class WeaponAbility(Record):
    """A weapon ability of the core rules. Anti has its keywords in `against` and its roll in `value`."""

    kind: Literal["weapon_ability"] = "weapon_ability"
    name: WeaponAbilityName
    value: int | Dice | None = None
    against: TargetKeywords | None = None

    def __str__(self) -> str:
        if self.name == "anti":
            return f"anti-{self.against} {self.value}+"
        value = f" {self.value}".lower() if self.value is not None else ""
        return f"{self.name}{value}: {self.against}" if self.against else f"{self.name}{value}"


class OtherWeaponAbility(Record):
    """A weapon ability that the core rules do not define, kept by its name in lower case."""

    kind: Literal["other_weapon_ability"] = "other_weapon_ability"
    name: str

    def __str__(self) -> str:
        return self.name


CoreAbilityName = Literal[
    "damaged",
    "deadly demise",
    "deep strike",
    "feel no pain",
    "fights first",
    "firing deck",
    "hover",
    "infiltrators",
    "leader",
    "lone operative",
    "scouts",
    "stealth",
    "super-heavy walker",
    "support",
]


class CoreAbility(Record):
    """A core ability such as Feel No Pain 5+ or Scouts 6", by its name in lower case."""

    kind: Literal["core_ability"] = "core_ability"
    name: CoreAbilityName
    value: int | Dice | None = None

    def __str__(self) -> str:
        name = self.name.title().replace("-Heavy", "-heavy")
        unit = {"feel no pain": "+", "scouts": '"', "lone operative": '"'}.get(self.name, "")
        return name if self.value is None else f"{name} {self.value}{unit}"

"""The flat rows, and what a rule's rows are kept in."""

from typing import Any, Literal

from pydantic import field_serializer

from warlex.model.base import Record
from warlex.model.values import Dice, WeaponAbility
from warlex.modifiers.conditions import ALWAYS, Condition
from warlex.modifiers.facts import Need

# In an attack, the rule's player is the one who attacks or the one who defends. Outside one, the model that
# changes is of that player's army or of the other.
Side = Literal["attack", "defence", "friendly", "enemy"]

RollStat = Literal[
    "attacks_roll", "hit", "wound", "damage_roll", "hazard", "save_roll", "armour_save", "invulnerable_save",
    "feel_no_pain",
]  # fmt: skip
WeaponStat = Literal[
    "range", "attacks", "ballistic_skill", "weapon_skill", "strength", "armour_penetration", "damage"
]
TargetStat = Literal["toughness", "save", "wounds"]
OtherStat = Literal["move", "leadership", "objective_control", "detection_range"]
Stat = Literal[
    RollStat, WeaponStat, TargetStat, OtherStat,
    "weapon_ability", "cover", "stealth", "lone_operative", "mortal_wounds", "engaged_penalty",
    "attacker_state", "target_state",
]  # fmt: skip
ModifierOperation = Literal[
    "add", "subtract", "improve", "worsen", "set", "halve", "double", "triple", "multiply",
    "ignore_modifiers", "reroll", "no_reroll", "automatic", "success", "only_success", "failure", "critical",
    "critical_if_success", "gain", "lose",
]  # fmt: skip
Value = int | str | Dice | WeaponAbility | None


class Flat(Record):
    def as_json(self) -> dict[str, Any]:
        """As the files have it. A field that is at its default is left out."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


class Modifier(Flat):
    """One change to a roll, characteristic or ability, and when it applies."""

    rule_id: str
    # The option of the rule that has to be picked.
    option: str | None
    activation: Literal["always", "use"]
    # Why the activation is `use`.
    need: Need | None = None
    side: Side
    stat: Stat
    operation: ModifierOperation
    value: Value
    when: Condition
    # The unmodified results that are re-rolled or have the outcome; null for any.
    results: tuple[int, ...] | None = None
    # The player can decline it.
    optional: bool = False
    # It cannot take the characteristic past these.
    minimum: int | None = None
    maximum: int | None = None
    # How many single rolls or attacks it changes, shared among the rows of its `effect`; null for every one.
    times: int | None = None
    # It applies only once the target has failed a roll of this sort.
    after_failed: RollStat | None = None
    # Which of the rule's effects it comes from, and where that is in the text.
    effect: int
    span: tuple[int, int] | None = None

    @field_serializer("value")
    def _in_full(self, value: Value) -> object:
        """Dice and abilities are written as they are in a weapon's profile."""
        return value.model_dump(mode="json") if isinstance(value, Dice | WeaponAbility) else value


class Omission(Flat):
    """An effect that could not be flattened, and why."""

    rule_id: str
    reason: str
    # The words at fault.
    span: tuple[int, int] | None = None
    # Where only the condition is at fault, the row with a `gap` in that condition's place.
    row: Modifier | None = None
    # That row applies once for each full `every` of the things that the rule counts.
    every: int | None = None
    # Otherwise, for each side, a condition without which the effect cannot apply.
    only_when: dict[Side, Condition] = {}


class Choice(Record):
    """Options of which the player picks up to `most`. One with no name of its own is named by its number."""

    options: tuple[str, ...]
    most: int = 1


class RuleModifiers(Flat):
    """All that one rule does to attacks and characteristics. With no omissions, the rows are all of it."""

    rule_id: str
    # What the `subject` must be like to be an enhancement's bearer or a stratagem's target.
    bearer: Condition = ALWAYS
    # A model has the rule only if it has the wargear of the rule's name.
    wargear: bool = False
    choices: tuple[Choice, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    omissions: tuple[Omission, ...] = ()

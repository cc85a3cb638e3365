"""What the questions give. A tuple of probabilities has the chance of 0 first, then of 1, and so on."""

from typing import Literal

from pydantic import JsonValue

from warlex.model.base import Mode, Record
from warlex.model.records import WeaponRecord


class RuleNote(Record):
    """A rule or ability, with what it did or why it was not applied."""

    name: str
    side: Literal["attacker", "target"]
    reason: str
    # None for an ability of the core rules or of the weapon's profile.
    id: str | None = None


class Hazard(Record):
    """The attacker's own risk, before any Feel No Pain of its own."""

    rolls: int
    chance_of_any_failure: float
    mean_mortal_wounds: float
    mortal_wounds: tuple[float, ...]


class TargetModels(Record):
    """Models of the target that share a stat line, as it is printed."""

    name: str
    count: int
    toughness: int | None
    save: int | None
    wounds: int | None


class AttackOdds(Record):
    """The exact odds of one attack. A rule that applied only in part is in both lists of rules."""

    snapshot: str
    attacker: str
    weapon: WeaponRecord
    count: int
    target: str
    # In the order in which attacks are allocated to them.
    target_models: tuple[TargetModels, ...]
    # After saves and Feel No Pain, before any is lost as excess.
    mean_damage: float
    mean_wounds_lost: float
    mean_models_destroyed: float
    damage: tuple[float, ...]
    wounds_lost: tuple[float, ...]
    models_destroyed: tuple[float, ...]
    hazard: Hazard | None
    applied: tuple[RuleNote, ...]
    not_applied: tuple[RuleNote, ...]
    # The parameters that the snapshot lacks, with the packaged values that were used in their place.
    reference_values: dict[str, JsonValue]


class Offer(Record):
    """A stratagem that a unit may use. It is `uncertain` if its WHEN or TARGET did not compile."""

    id: str
    name: str
    cp: int | None
    mode: Mode
    detachment: str | None
    # None if it did not compile.
    when: str | None
    uncertain: bool
    # What is left to check at the table.
    conditions: tuple[str, ...]

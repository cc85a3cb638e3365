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
    # The weapons that it is true of, unless it is true of all that attack.
    weapons: tuple[str, ...] = ()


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


class WeaponLine(Record):
    """Some weapons of one profile. The characteristics are after modifiers, against the first model."""

    weapon: WeaponRecord
    count: int
    # The unit or leader that carries them.
    datasheet: str
    # A number, or dice such as "D6+2".
    attacks: int | str
    skill: int | None
    strength: int | str
    ap: int
    damage: int | str
    abilities: tuple[str, ...]
    # The least result that succeeds; None if no roll is made, or if dice decide the Strength.
    hits_on: int | None
    wounds_on: int | None
    # What these weapons would do alone.
    mean_damage: float
    mean_wounds_lost: float
    # Why they do not attack, such as range.
    cannot_attack: str | None


class AttackOdds(Record):
    """The exact odds of one attack. A rule that applied only in part is in both lists of rules."""

    # What was asked for and could not be done, or is not allowed.
    warnings: tuple[str, ...] = ()
    snapshot: str
    attacker: str
    # The first of `weapons`, which are in the order in which they attack.
    weapon: WeaponRecord
    count: int
    weapons: tuple[WeaponLine, ...] = ()
    target: str
    # In the order in which the first weapon's attacks are allocated to them.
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


class RankedUnit(Record):
    """One unit of a ranking. Each tuple but `warnings` has a member for each target."""

    name: str
    datasheet_id: str
    faction: str
    legends: bool | None
    models: int
    points: int
    per_100_points: tuple[float, ...]
    mean_wounds_lost: tuple[float, ...]
    # As `--weapon` takes them.
    weapons: tuple[tuple[str, ...], ...]
    warnings: tuple[str, ...]


class LeftOut(Record):
    name: str
    datasheet_id: str
    reason: str


class Ranking(Record):
    """Units by the wounds that they take from the first target for each 100 points, the best first."""

    warnings: tuple[str, ...]
    snapshot: str
    targets: tuple[str, ...]
    melee: bool
    units: tuple[RankedUnit, ...]
    left_out: tuple[LeftOut, ...]


class Offer(Record):
    """A stratagem that a unit may use. It is `uncertain` if its WHEN or TARGET did not compile."""

    id: str
    name: str
    cp: int | None
    mode: Mode
    detachment: str | None
    # None if it did not compile.
    when: str | None
    # In the rule's words. Where the corpus has no text it is in canonical English, or None if not compiled.
    effect: str | None = None
    uncertain: bool
    # What is left to check at the table.
    conditions: tuple[str, ...]

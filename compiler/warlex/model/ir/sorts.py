"""Facts about the words of the vocabulary, so that no code has to read them from a word's spelling."""

from typing import Literal, TypeAlias

from warlex.model.ir.vocabulary import MannerName, Noun, RoleName, StateName, StepName

# What sort of thing something is: its noun, or None for keywords with no noun. A named ability or the like
# is a "name".
Sort: TypeAlias = Noun | Literal["name", "roll", "resource"] | None
Sorts: TypeAlias = frozenset[Sort]

UNITS_AND_MODELS: Sorts = frozenset({"unit", "model", None})
TERRAIN: Sorts = frozenset({"terrain_feature", "terrain_section", "terrain_area"})
# What stands on the battlefield and is no model.
FEATURES: Sorts = TERRAIN | {"objective_marker", "hatchway", "wall", "marker", "point"}
RULES: Sorts = frozenset({"ability", "stratagem", "enhancement", "rule", "order", "instance"})
HARM: Sorts = frozenset({"attack", "wound", "mortal_wound", "hit", "critical_hit", "critical_wound"})

MODEL_ROLES: frozenset[RoleName] = frozenset(
    {"this_model", "your_model", "the_attacking_model", "the_wounded_model", "your_warlord"}
)
UNIT_ROLES: frozenset[RoleName] = frozenset({"this_unit", "your_unit", "the_attacking_unit"})
UNIT_OR_MODEL_ROLES: frozenset[RoleName] = MODEL_ROLES | UNIT_ROLES | {"the_target"}
WEAPON_ROLES: frozenset[RoleName] = frozenset({"this_weapon", "the_attacking_weapon"})
ATTACK_ROLES: frozenset[RoleName] = frozenset({"that_attack", "those_attacks"})
RESERVES_ROLES: frozenset[RoleName] = frozenset({"reserves", "strategic_reserves"})
ZONE_ROLES: frozenset[RoleName] = frozenset(
    {"your_deployment_zone", "your_opponents_deployment_zone", "no_mans_land"}
)
# These take a plural verb.
PLURAL_ROLES: frozenset[RoleName] = frozenset({"you", "both_players", "those_attacks", "those_mortal_wounds"})

# These cannot stand before a noun: "a unit that is below half-strength".
STATES_AFTER_THE_NOUN: frozenset[StateName] = frozenset({
    "below_half_strength", "at_half_strength", "below_starting_strength", "at_starting_strength",
    "in_unit_coherency", "within_the_maximum_distance", "limited_in_range", "in_hover_mode",
    "unlimited_in_distance",
})  # fmt: skip
DISEMBARK_MOVES: frozenset[StateName] = frozenset(
    {"disembark", "assault_disembark", "shock_disembark", "emergency_disembark"}
)
MOVE_TYPES: frozenset[StateName] = DISEMBARK_MOVES | {
    "normal", "advance", "fall_back", "charge", "pile_in", "consolidation", "ingress", "surge", "scout",
    "pulse_jet",
}  # fmt: skip

SHOOTING_TYPES: frozenset[MannerName] = frozenset({
    "using_snap_shooting", "using_normal_shooting", "using_assault_shooting", "using_close_quarters_shooting",
    "using_indirect_shooting",
})  # fmt: skip

# The parts of the Muster Armies step.
MUSTERING_STEPS: frozenset[StepName] = frozenset(
    {"select_army_faction", "select_detachment_rules", "select_units", "select_warlord"}
)

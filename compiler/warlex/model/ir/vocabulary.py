"""The closed sets of words that nodes use. Each value, with spaces for underscores, is its English."""

from typing import Literal

Noun = Literal[
    "unit", "model", "weapon", "attack", "move", "charge", "wound", "mortal_wound", "hit", "critical_hit",
    "critical_wound", "ability", "stratagem", "enhancement", "rule", "keyword", "order", "action", "token",
    "marker", "dice", "objective_marker", "terrain_feature", "terrain_section", "terrain_area",
    "battlefield_edge", "hatchway", "wall", "point", "player", "army", "instance", "entry_zone",
]  # fmt: skip

# "a" is one at a time, "some" is one or more together, and "the" is the only one that fits.
Quantifier = Literal[
    "a", "the", "some", "all", "no", "any_number", "exactly", "up_to", "at_least", "more_than", "fewer_than"
]

RoleName = Literal[
    "you", "your_opponent", "your_army", "your_opponents_army", "your_warlord",
    # `this_model` and `this_unit` own the rule, which is `this_ability`. `your_unit` or `your_model` is a
    # stratagem's friendly target, or each of several. `this_weapon` is the one profile that has the rule, in
    # one copy of the weapon. In an Attached unit, `this_unit` is the whole, except where it is `leading` or
    # being attached.
    "this_model", "this_unit", "this_ability", "your_unit", "your_model",
    # The parts of the attack, or attacks, that the enclosing scope is about.
    "that_attack", "those_attacks", "the_attacking_weapon", "the_attacking_model", "the_attacking_unit",
    "the_target", "the_wounded_model",
    # What the enclosing scope or an earlier step is about.
    "that_move", "that_charge", "that_use", "those_mortal_wounds",
    # In a `such_that`, the thing that is being described. In a `proviso`, whoever acts.
    "the_same",
    "the_battlefield", "reserves", "strategic_reserves", "your_deployment_zone",
    "your_opponents_deployment_zone", "no_mans_land", "your_battlefield_edge",
    "your_opponents_battlefield_edge", "the_centre_of_the_battlefield",
    # The detachment whose rule this is, and all the faction keywords of the effect's subject. A `rule` that
    # is `listed_in` a detachment is a detachment rule, and never a stratagem or an enhancement.
    "this_detachment", "its_faction_keywords",
    # In an option: the option itself, and the model or unit that performs or manifests it.
    "the_option", "the_performer",
    "both_players", "the_mission",
    # The player to whom the model or unit that is being described, or selected, belongs.
    "the_controlling_player",
    "this_weapon",
]  # fmt: skip

StateName = Literal[
    "friendly", "enemy", "other", "additional", "different", "same", "closest", "eligible", "visible",
    "fully_visible", "hidden", "engaged", "battle_shocked", "destroyed", "embarked", "attached", "leader",
    # A `leader` ability is one that applies while its owner is leading a unit.
    "bodyguard", "warlord", "below_half_strength", "at_half_strength", "below_starting_strength",
    "at_starting_strength", "in_unit_coherency", "within_the_maximum_distance", "unoccupied", "open",
    # An objective is `secured` by your army, as with `secured_by`.
    "closed", "secured", "active", "successful", "failed", "lost", "aura", "chosen", "limited_in_range",
    "damaged", "dense", "light", "exposed",
    "in_hover_mode", "unlimited_in_distance",
    # A `psychic` mortal wound counts as inflicted by a Psychic Attack.
    "ranged", "melee", "psychic", "normal", "advance", "fall_back", "charge", "pile_in", "consolidation",
    "ingress", "surge", "scout", "disembark",
    # What is `expended` cannot be used until a rule says that it no longer is.
    "new", "last", "expended", "snap_shooting", "battle_shocked_by_other_means",
    "remaining",
    # It would be an eligible target, but for the one restriction that this rule lifts.
    "otherwise_eligible",
    # Of an attack: it is made while firing Overwatch.
    "overwatch",
    # The `relevant` unit is the one that an option's trigger or effect speaks of: its `the_performer`.
    # Of the abilities of
    # one name, the relevant one is that which the subject can be the bearer of.
    "relevant", "unspent",
    "assault_disembark", "shock_disembark", "emergency_disembark", "pulse_jet",
]  # fmt: skip

RelationName = Literal[
    # A model in a unit or army, a unit in the Attached unit that it is or is part of, or anything in a place.
    "in",
    "on_the_same_side_of", "affecting", "given_otherwise",
    # `belonging_to` is said of a weapon's bearer, an attack's maker, an ability's owner and a model's unit.
    "belonging_to", "among", "containing", "having", "equipped_with", "made_with", "targeting", "targeted_by",
    "leading", "led_by", "attached_to", "embarked_within", "visible_to", "fully_visible_to",
    # The abilities `listed_in` a rule, or in an `instance` of it, are all that it offers, chosen or not.
    "controlled_by", "secured_by", "affected_by", "active_for", "inflicted_by", "listed_in",
    "given_by",
    "given_cover_by",
    "in_base_contact_with", "closest_to", "as_close_as_possible_to", "closer_to", "on_top_of", "drawn_from",
    "identical_to", "joined_to",
    # Of a transport: it can carry that unit's sorts of model, and has space for them all.
    "with_room_for",
    "as_close_as_possible_to_the_last_position_of", "in_the_same_unit_as",
    "outcontrolled_by",
    # A unit is `marked_by` the one for which it was given a named state.
    "marked_by",
]  # fmt: skip

Verb = Literal[
    "make", "start", "end", "move", "remain_stationary", "shoot", "fight", "attack", "resolve", "declare",
    "select_targets", "select", "target", "hit", "wound", "score", "destroy", "inflict", "suffer", "lose",
    "regain", "take", "pass", "fail", "roll", "use", "embark", "disembark", "arrive", "set_up", "redeploy",
    "deploy", "remove", "place", "return", "add", "issue", "include", "control", "attach", "allocate",
    "spend", "gain", "discard", "activate", "perform", "operate", "fire_overwatch", "determine", "count",
    "measure_distances", "be_repaired", "be_split", "take_part_in_the_battle", "affect",
    "reroll", "muster", "enable", "be_selected", "be_targeted", "be_hit", "be_destroyed",
    "interact",
    "be_set_up", "be_removed", "be_placed", "be_allocated", "be_attached", "be_issued", "be_affected",
    "be_made", "be_used", "be_scored", "be_returned", "be_charged", "be_given", "be_included", "be_inflicted",
    "be_moved", "be", "do_so", "join", "open", "close", "cause", "reanimate", "start_the_battle",
    "take_up_the_space_of", "determine_visibility", "be_opened", "be_closed", "be_resolved", "be_taken",
    "act_normally", "secure", "ignore", "lose_control_of",
    "attempt", "manifest", "resurrect", "repair", "split",
    "achieve", "channel_the_warp", "revive",
    # An option will `become_available` each time that its own trigger is met.
    "become_available", "be_activated", "be_discarded", "seize", "be_seized",
    # To stop its object from doing the `purpose`.
    "prevent",
]  # fmt: skip

Preposition = Literal[
    "by",
    "with",
    "against",
    "to",
    "from",
    "into",
    "through",
    "over",
    "for",
    "using",
    "on",
    "as",
    "towards",
    # With these too, though the core rules would not allow that.
    "even_with",
    # The action's object or place replaces this one in the trigger's deed, which is otherwise unchanged.
    "instead_of",
    # The action needs no range: it is allowed however far from this its other things are.
    "regardless_of_the_distance_to",
    # Before the effects of this rule are resolved.
    "before",
]

MannerName = Literal[
    "successfully", "in_one_straight_line",
    # Once more in a battle in which it has been done just once, though the usual limit is once.
    "for_a_second_time",
    # A ban on doing something `again` spares only the one doing that this use of the rule is for.
    "again", "next", "first", "in_full", "normally", "automatically", "separately", "anywhere",
    "ignoring_vertical_distance", "at_the_same_time",
    "as_if_they_were_not_there", "as_close_as_possible_to_where_it_was_destroyed", "using_snap_shooting",
    "using_normal_shooting", "using_assault_shooting", "using_close_quarters_shooting",
    "using_indirect_shooting", "using_fast_dice_rolling",
    # On this condition, a re-roll's `count` is of single dice, even where one roll has several.
    "more_than_one_dice_together", "horizontally",
    "vertically", "regardless_of_how_many_units_are_in_strategic_reserves",
    "regardless_of_other_uses_this_phase", "regardless_of_any_mission_rules",
    "in_a_battle_round_in_which_it_normally_could_not",
    "as_reinforcements", "using_the_desperate_escape_mode",
    "one_additional_time", "ignoring_any_rules_that_are_triggered_when_a_model_is_destroyed",
    # By this rule. A ban on including what would `be_included` so only narrows this rule's own leave.
    "in_this_way",
    "in_its_place",
    "with_no_other_targets",
    "using_the_rapid_disembark_mode", "using_the_tactical_disembark_mode", "using_the_combat_disembark_mode",
    # The move need not be towards anything, or end anywhere, that its type usually requires.
    "in_any_direction",
]  # fmt: skip

RollName = Literal[
    "hit", "wound", "save", "armour_save", "invulnerable_save", "damage", "attacks", "advance", "charge",
    # A `hazard` roll is a Hazardous test. In 11th edition, the core rules make the two terms one.
    "battle_shock", "leadership", "desperate_escape", "hazard", "psychic", "feel_no_pain", "deadly_demise",
    # The dice of the enclosing `roll_dice`; whichever of several rolls set off the trigger; any roll or test.
    "dice", "triggering", "any",
    # The dice that give a move its distance.
    "distance",
]  # fmt: skip

CharacteristicName = Literal[
    "move", "toughness", "save", "wounds", "leadership", "objective_control", "range", "attacks",
    "ballistic_skill", "weapon_skill", "strength", "armour_penetration", "damage", "detection_range",
    "starting_strength", "wounds_remaining", "height",
    # Of an objective marker: your army's Level of Control over it.
    "level_of_control",
    "cp_cost", "transport_capacity",
    "maximum_distance",
    # `any` is each one that the subject and its weapons have, and `profile` leaves out the weapons.
    "any", "profile",
    # Of a circular marker, in millimetres.
    "diameter",
    # What a dice in a pool shows, the number that an ability has, or an option's `value`. Under a `for_each`
    # over those that have `this_ability`, its value is that of the one whose turn it is.
    "value",
]  # fmt: skip
# Each of these names several characteristics at once.
SETS_OF_CHARACTERISTICS: tuple[CharacteristicName, ...] = ("any", "profile")
OF_WEAPONS: frozenset[CharacteristicName] = frozenset(
    {"range", "attacks", "ballistic_skill", "weapon_skill", "strength", "armour_penetration", "damage"}
)
# Improving one of these lowers its number.
LOWER_IS_BETTER: frozenset[CharacteristicName] = frozenset(
    {"save", "leadership", "ballistic_skill", "weapon_skill", "armour_penetration"}
)

Phase = Literal["command", "movement", "shooting", "charge", "fight"]
StepName = Literal[
    "battle_shock", "command", "reinforcements", "move_units", "fight", "declare_battle_formations",
    "deploy_armies", "muster_armies", "resolve_pre_battle_rules",
    "select_army_faction", "select_detachment_rules", "select_units", "select_warlord",
]  # fmt: skip
# A "use" is one use of this stratagem or ability.
Period = Literal["use", "move", "step", "phase", "turn", "battle_round", "battle"]

BattleSizeName = Literal["incursion", "strike_force", "onslaught"]
Conjunction = Literal["and", "or", "and_or"]
NamedNoun = Literal["ability", "stratagem", "order", "target", "section", "keyword", "pool"]
Extent = Literal["exactly", "up_to", "at_least"]
ResourceExtent = Literal["exactly", "up_to", "at_least", "fewer_than", "more_than"]
RangeName = Literal["engagement_range", "range", "half_range", "unit_coherency"]
Comparison = Literal[
    "equal_to",
    "greater_than",
    "less_than",
    "at_least",
    "at_most",
    "at_least_as_good_as",
    "at_least_as_bad_as",
]
ProvisoName = Literal["provided", "unless", "while", "as_if", "even_if", "because"]
EventMoment = Literal["when", "before", "after", "during"]
LimitOwner = Literal["army", "unit", "model"]
RollOperation = Literal["add", "subtract", "halve"]
RollOutcome = Literal["success", "failure", "critical"]
Operation = Literal[
    "add", "subtract", "improve", "worsen", "set", "halve", "double", "triple", "multiply", "recount",
    # It becomes the amount, unless it would be higher without this.
    "raise",
]  # fmt: skip
Modality = Literal["must", "can", "cannot", "only", "eligible", "ineligible", "need_not"]

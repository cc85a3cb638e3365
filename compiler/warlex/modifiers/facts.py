"""The closed list of facts that a modifier's condition can ask about."""

from typing import Literal, get_args

# Whom a fact is about. `subject` is the model whose Move or the like changes, `bearer` the model that has the
# rule, and `other` the model that a `which` describes.
Who = Literal["attacker", "target", "subject", "bearer", "other"]

# Why a rule has to be used. Where there are several reasons, the first is given.
Need = Literal["cost", "limit", "choice", "roll", "consent", "time", "event"]

AttackFact = Literal[
    "melee", "ranged", "shooting_phase", "attackers_turn", "weapon", "weapon_family", "weapon_ability",
    "weapon_has_rule", "critical_hit", "critical_wound", "mortal_wound", "stronger", "weaker", "within",
    "half_range", "visible",
]  # fmt: skip
PlayerFact = Literal[
    "used", "option", "rolled", "spent", "test_passed", "army_faction", "battle_round", "exists"
]
# These hold for a whole battle.
IdentityFact = Literal[
    "keyword",
    "model_keyword",
    "ability",
    "bearer",
    "bearers_unit",
    "picked",
    "friendly",
    "same_unit",
    "leader",
]
# These are true or false of a unit, and the player says which.
StateFact = Literal[
    "battle_shocked", "below_starting_strength", "at_half_strength", "below_half_strength", "wounded",
    "engaged", "closest", "hidden", "stationary", "moved", "advanced", "fell_back", "charged", "was_charged",
    "disembarked", "set_up", "overwatch", "warlord",
]  # fmt: skip
UnitFact = Literal[
    "state", "at_least", "attached", "leading", "contains", "equipped", "near", "near_bearer", "in_area",
    "on_objective", "obscured",
]  # fmt: skip
FactName = Literal[AttackFact, PlayerFact, IdentityFact, StateFact, UnitFact]

# What stays true of a thing from when it is picked until the attack is made.
LASTING: tuple[FactName, ...] = (
    *get_args(IdentityFact),
    "melee",
    "ranged",
    "weapon",
    "weapon_family",
    "weapon_ability",
)

# The numbers that `at_least` can ask about. The first three are the attack's, after modifiers.
Measure = Literal[
    "strength", "armour_penetration", "damage", "toughness", "save", "wounds", "wounds_remaining", "move",
    "leadership", "objective_control", "models", "starting_strength", "unmodified_damage",
    "unmodified_toughness",
]  # fmt: skip

# What each fact says. A model's fact is about the one that attacks, or that the attack is allocated to.
MEANINGS: dict[FactName, str] = {
    "melee": "it is a melee attack",
    "ranged": "it is a ranged attack",
    "shooting_phase": "it is a Shooting phase",
    "attackers_turn": "it is the attacker’s turn",
    "weapon": "the weapon is named {value}",
    "weapon_family": "the weapon is one of those that the rules call {value} weapons",
    "weapon_ability": "the weapon has the ability {value}",
    "weapon_has_rule": "the weapon has an ability that is named as this rule is",
    "critical_hit": "the attack scored a critical hit",
    "critical_wound": "the attack scored a critical wound",
    "mortal_wound": "the damage is inflicted as mortal wounds",
    "stronger": "the attack’s Strength is greater than the target’s Toughness",
    "weaker": "the attack’s Strength is less than the target’s Toughness",
    "within": "the target is within {value} of the attacker",
    "half_range": "the target is within half range",
    "visible": "the target is visible to the attacker",
    "used": "the rule has been used or set off",
    "option": "the option {value} is picked",
    "rolled": "the rule’s own roll came to {value} or more",
    "spent": "{value} or more of the rule’s resource was spent on it",
    "test_passed": "the test that the rule calls for was passed",
    "army_faction": "your Army Faction is {value}",
    "battle_round": "it is battle round {value} or later",
    "exists": "there is a model such that {which}",
    "keyword": "{unit} has the keyword {value}",
    "model_keyword": "{model} has the keyword {value}",
    "ability": "{unit} has the ability or token {value}",
    "bearer": "{model} has this rule",
    "bearers_unit": "a model in {unit} has this rule",
    "picked": "{unit} was picked for this rule",
    "friendly": "{unit} is of the army that has this rule",
    "same_unit": "{unit} is the unit that it is measured from",
    "leader": "{model} is a leader in an attached unit",
    "battle_shocked": "{unit} is battle-shocked",
    "below_starting_strength": "{unit} is below its starting strength",
    "at_half_strength": "{unit} is at half-strength",
    "below_half_strength": "{unit} is below half-strength",
    "wounded": "{unit} has lost a wound",
    "engaged": "{unit} is engaged",
    "closest": "{unit} is the closest eligible target",
    "hidden": "{unit} is hidden",
    "stationary": "{unit} remained stationary this turn",
    "moved": "{unit} made a {value} move this turn",
    "advanced": "{unit} advanced this turn",
    "fell_back": "{unit} fell back this turn",
    "charged": "{unit} charged this turn",
    "was_charged": "{unit} was charged this turn",
    "disembarked": "{unit} disembarked this turn",
    "set_up": "{unit} was set up this turn",
    "overwatch": "{unit} is firing Overwatch",
    "warlord": "{unit} is its army’s Warlord",
    "state": "{unit} is in the state, range or area that a rule names {value}",
    "at_least": "the {stat} of {model} is at least {value}",
    "attached": "{unit} is an attached unit",
    "leading": "{model} is leading a unit",
    "contains": "{unit} contains a model such that {which}",
    "equipped": "{model} is equipped with {value}",
    "near": "{unit} is within {value} of a model such that {which}",
    "near_bearer": "{unit} is within {value} of a model that has this rule",
    "obscured": "a model that has this rule keeps {model} from being fully visible to the attacker",
    "in_area": "{unit} is within {value}",
    "on_objective": "{unit} is within range of an objective marker: {value}",
}

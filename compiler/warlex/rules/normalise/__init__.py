"""IR to IR: gives each meaning one spelling, so that rules that mean the same have the same hash."""

from collections.abc import Mapping

from warlex.model.ir import Role, RuleIR
from warlex.rules.normalise import (
    actions,
    armies,
    attack_effects,
    attacks,
    auras,
    choices,
    conditions,
    distances,
    durations,
    eligibility,
    history,
    labels,
    lifetimes,
    limits,
    occasions,
    origins,
    roll_tests,
    scopes,
    states,
    things,
    triggers,
)
from warlex.rules.normalise.engine import Context, OnPass, Pass, Pipeline

# Each pass has its examples in tests/rules/passes/, in a file of its name.
PASSES: tuple[Pass, ...] = (
    labels.attack_roles,
    labels.stratagem_target_role,
    labels.drop_unused_labels,
    history.targeted_unit_is_the_target,
    origins.measured_from_the_user,
    # From here to the next comment, the passes look at one node and share one traversal.
    things.whole_unit,
    things.one_or_more,
    things.select_exactly_one,
    things.unit_of_role,
    things.keyword_names_the_set,
    conditions.is_a_as_filters,
    conditions.flatten_conditions,
    conditions.negate_the_predicate,
    conditions.engaged,
    conditions.passive_as_state,
    history.controlled_at_that_time,
    origins.other_than_that_sort,
    distances.attacker_distance_from_target,
    distances.within_and_visible,
    distances.visible_to_the_owner,
    distances.distance_is_symmetric,
    armies.warlord_ban,
    armies.chapter_describes_the_units,
    lifetimes.this_turn_is_a_duration,
    lifetimes.target_lasts_with_its_effect,
    lifetimes.upgrade_stays,
    history.those_that_do_so,
    actions.attacking,
    actions.activates_by_itself,
    actions.doing_each,
    actions.place_in_reserves,
    actions.one_ban_at_a_time,
    actions.unless_as_a_condition,
    eligibility.move_does_not_prevent,
    eligibility.in_a_turn_in_which,
    eligibility.eligible_after_moving,
    roll_tests.modifier_belongs_to_its_test,
    roll_tests.outcome_for_each_test,
    choices.owner_chooses,
    choices.each_unit_is_a_choice,
    choices.redeployed_one_by_one,
    choices.option_reaches_its_units,
    attack_effects.adding_to_armour_penetration,
    attack_effects.one_roll_for_all_weapons,
    roll_tests.replaced_roll_keeps_its_subject,
    choices.optional_effect,
    attack_effects.merge_ignored_modifiers,
    attacks.one_attacker_at_a_time,
    attacks.enemy_target_is_implied,
    attacks.while_in_an_attack_is_if,
    attack_effects.own_attack_is_implied,
    attack_effects.one_roll_at_a_time,
    attack_effects.weapons_as_attacks,
    attack_effects.while_resolving_is_implied,
    occasions.while_targeting_is_the_target,
    attacks.attack_within_an_attack,
    attacks.merge_attacks,
    attacks.condition_on_the_target,
    scopes.limit_goes_outside,
    limits.one_user_for_the_army,
    limits.once_for_each,
    scopes.one_case_of_wounds,
    triggers.first_time_in_the_limit,
    triggers.if_as_event,
    triggers.phase_joins_its_event,
    triggers.event_joins_its_phase,
    occasions.each_attack_is_tested,
    # These need the whole rule again.
    history.deed_has_its_time,
    scopes.opening_if_is_while,
    auras.aura_as_while,
    durations.stratagem_effect_ends,
    durations.stratagem_trigger_ends,
    occasions.triggered_effect_ends,
    lifetimes.ban_after_an_event_ends,
    states.given_state_ends,
    occasions.duration_starts_with_its_phase,
    labels.number_labels,
)
_PIPELINE = Pipeline(PASSES)


def normalise(
    ir: RuleIR,
    roles: Mapping[int, Role],
    *,
    stratagem: bool,
    owned: bool = True,
    on_pass: OnPass | None = None,
) -> RuleIR:
    """The rule in its one spelling.

    `roles` has the label of a stratagem's one friendly target. `on_pass` hears the name of each pass that
    changed something, in the order of `PASSES`.
    """
    return _PIPELINE.run(ir, Context(roles, stratagem, owned), on_pass)

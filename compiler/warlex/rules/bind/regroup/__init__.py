"""Regroups the effects of a bound rule, where only their neighbours show what they belong to.

A clause is placed as it comes, so it can land beside the step that it qualifies. Each rule here is a small
function of one effect, or of two in a row, that gives what takes their place, or None.
"""

from collections.abc import Callable

from warlex.model import ir
from warlex.model.ir.base import span_over
from warlex.model.ir.scopes import Effect
from warlex.rules.bind.frames import Note
from warlex.rules.bind.regroup import introductions, moments, offers, paragraphs, questions, selections, steps
from warlex.rules.bind.regroup.shared import Effects

OF_ONE: tuple[Callable[[Effect], Effects | None], ...] = (
    introductions.condition_introduces_its_subject,
    introductions.trigger_introduces_the_user,
    introductions.definition_leaves_the_ability,
    introductions.just_is_settled_at_once,
    moments.whole_battle_adds_nothing,
    moments.choice_comes_before_the_attacks,
    moments.tally_of_the_phase,
    moments.own_deed_does_not_end_it,
    moments.second_test_is_a_limit,
    steps.results_of_either_roll,
    selections.offer_names_the_targets,
    introductions.attacker_is_named_before_the_reply,
    introductions.holder_is_this_unit,
    introductions.loss_outlasts_the_condition,
    moments.each_failure_is_a_trigger,
    moments.attacks_follow_the_determining,
    moments.charge_is_declared_first,
    selections.limit_leaves_the_trigger,
    steps.manner_follows_its_step,
    steps.place_is_where_the_move_ends,
    steps.later_roll_is_the_one_put_off,
    moments.later_deed_is_awaited,
    selections.later_ban_narrows_it_too,
    offers.nothing_is_given_up_unless_chosen,
    offers.one_offer_for_all_the_options,
    offers.selection_is_for_one_stratagem,
    offers.one_end_of_the_move,
    offers.limit_is_said_once,
    offers.leave_to_disembark_stands,
    offers.reroll_waits_for_the_charge,
    offers.leave_comes_before_the_demand,
    offers.allocating_is_no_part_of_counting,
    questions.losses_are_counted_after_the_roll,
    questions.possibility_is_asked_first,
    questions.deed_comes_before_the_attacks,
    questions.engaged_once_the_charge_ends,
)
OF_TWO: tuple[Callable[[Effect, Effect], Effects | None], ...] = (
    selections.ban_narrows_the_selection,
    selections.demand_stands_beside_the_selection,
    selections.question_about_the_selection,
    steps.how_the_step_is_taken,
    steps.leave_is_for_the_setting_up,
    steps.meanwhile_is_part_of_the_step,
    steps.proviso_on_the_target,
    steps.step_stays_with_its_subject,
    steps.attacks_cover_each_reroll,
    moments.losses_are_counted_after_the_attacks,
    steps.reroll_is_part_of_the_move,
    steps.ban_comes_before_the_joining,
    steps.price_of_each_use,
    steps.healing_is_the_other_case,
    steps.each_charge_is_resolved,
)
# For all the effects of a rule that belongs to no unit.
OF_ALL: tuple[Callable[[Effects], Effects | None], ...] = (
    paragraphs.permission_takes_its_times,
    paragraphs.abilities_are_given_on_the_same_terms,
    paragraphs.same_phase_is_that_of_the_step,
    paragraphs.used_option_waits_for_its_trigger,
)


def with_paragraphs_joined(effects: Effects, notes: list[Note]) -> Effects:
    for rule in OF_ALL:
        if changed := rule(effects):
            notes.append(Note(rule.__name__, span_over(*effects)))
            effects = changed
    return effects


def regrouped(effects: Effects, notes: list[Note]) -> Effects:
    """Works from the leaves up, and notes each rule that applies."""
    found: list[Effect] = []
    for effect in effects:
        for part in _one(_with_bodies(effect, notes), notes):
            _append(found, part, notes)
    return tuple(found)


def _with_bodies(effect: Effect, notes: list[Note]) -> Effect:
    if isinstance(effect, ir.Instead):
        effect = effect.but(usual=regrouped(effect.usual, notes))
    return effect.but(effects=regrouped(effect.effects, notes)) if isinstance(effect, ir.Scope) else effect


def _one(effect: Effect, notes: list[Note]) -> Effects:
    for rule in OF_ONE if isinstance(effect, ir.Scope) else ():
        if changed := rule(effect):
            notes.append(Note(rule.__name__, effect.span))
            return changed
    return (effect,)


def _append(found: list[Effect], effect: Effect, notes: list[Note]) -> None:
    for rule in OF_TWO if found else ():
        if changed := rule(found[-1], effect):
            notes.append(Note(rule.__name__, effect.span))
            found.pop()
            for part in changed:
                _append(found, part, notes)
            return
    found.append(effect)

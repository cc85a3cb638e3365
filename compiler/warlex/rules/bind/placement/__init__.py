"""Decides which of the open scopes a clause falls under. Where the words leave that open, it refuses.

The rules are tried in the order of `RULES`, and the first that gives a depth decides. A clause always goes at
least as deep as whatever it refers to.
"""

from collections.abc import Callable

from warlex.model import ir
from warlex.model.refusal import RefusalError
from warlex.rules.bind.placement.armies import ARMY_RULES
from warlex.rules.bind.placement.clauses import (
    also_under_the_last_condition,
    item_under_its_lead_in,
    joined_clause_stays,
    more_dice_under_their_roll,
    move_of_either_branch,
    otherwise_beside_its_condition,
    remark_with_the_last_step,
    result_under_its_roll,
)
from warlex.rules.bind.placement.standing import (
    beside_the_army_faction,
    bonus_for_what_is_held_at_the_top,
    definition_at_the_top,
    doers_with_their_action,
    limit_guards_every_use,
    limit_on_the_whole_rule,
    paragraph_leaves_the_last_step,
    use_of_a_name_at_the_top,
    whole_class_at_the_top,
)
from warlex.rules.bind.placement.steps import (
    as_well_beside_the_last_effect,
    either_case_beside_the_cases,
    in_place_of_a_cancelled_step,
    lasting_effect_at_the_top,
    lasting_effect_under_its_result,
    lasting_effect_under_the_duration,
    lasting_effect_under_the_trigger,
    next_step_after_the_first,
    next_step_under_the_last_trigger,
    return_with_its_arrival,
)
from warlex.rules.bind.site import Site, forbids

Rule = Callable[[Site], int | None]
RULES: tuple[Rule, ...] = (
    result_under_its_roll,
    more_dice_under_their_roll,
    otherwise_beside_its_condition,
    also_under_the_last_condition,
    move_of_either_branch,
    item_under_its_lead_in,
    remark_with_the_last_step,
    joined_clause_stays,
)
# For a new sentence to which none of those applies. The last of these applies to any.
SENTENCE_RULES: tuple[Rule, ...] = (
    beside_the_army_faction,
    paragraph_leaves_the_last_step,
    limit_on_the_whole_rule,
    limit_guards_every_use,
    *ARMY_RULES,
    definition_at_the_top,
    doers_with_their_action,
    whole_class_at_the_top,
    bonus_for_what_is_held_at_the_top,
    use_of_a_name_at_the_top,
    either_case_beside_the_cases,
    in_place_of_a_cancelled_step,
    as_well_beside_the_last_effect,
    lasting_effect_under_its_result,
    lasting_effect_under_the_duration,
    lasting_effect_under_the_trigger,
    lasting_effect_at_the_top,
    next_step_after_the_first,
    return_with_its_arrival,
    next_step_under_the_last_trigger,
)


def place(site: Site) -> tuple[int, str]:
    """The depth of the scope that the clause falls under, and the name of the rule that says so."""
    for rule in RULES:
        if (depth := rule(site)) is not None:
            return depth, rule.__name__
    if not site.top:
        return 0, "no_scope_is_open"
    try:
        depth, name = next((d, rule.__name__) for rule in SENTENCE_RULES if (d := rule(site)) is not None)
    except RefusalError:
        if not _limits_everyone(site):
            raise
        depth, name = site.base, "general_limit_at_the_top"
    depth = max(depth, site.min_depth)
    if isinstance(site.open[depth].scope, ir.Otherwise):
        raise site.ambiguous("it may follow both branches or only the last")
    return depth, name


def _limits_everyone(site: Site) -> bool:
    """ "Each model can only do so once" and "this ability cannot…" hold whichever branch was taken."""
    this_ability = ir.Role(role="this_ability")
    general = (
        (isinstance(effect, ir.LimitAct) and isinstance(effect.subject, ir.Selector))
        or (isinstance(effect, ir.Act) and forbids(effect) and effect.subject == this_ability)
        for effect in site.effects
    )
    return bool(site.effects) and not (site.scopes or site.refers_back) and all(general)

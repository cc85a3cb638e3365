"""The ways in which two neighbouring clauses can be read in more than one way. Each refuses the sentence."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir.scopes import is_standing
from warlex.rules.bind.frames import Frame, Item, scope_of
from warlex.rules.bind.pointers import is_generic
from warlex.rules.bind.site import Site

_THIS_PHASE = (ir.Trigger(timings=(ir.Timing(period="phase", which="current"),)),)
_AFFECTED = ir.Relation(relation="affected_by", object=ir.Role(role="this_ability"))


def permission_may_cover_both(site: Site, _: Frame) -> None:
    """ "You can re-roll the Hit roll and re-roll the Wound roll"."""
    clause = site.clause
    before = site.previous.effects[-1:] if site.previous and clause.link != "stop" else ()
    after_one = any(isinstance(effect, syntax.Reroll) and effect.optional for effect in before)
    if (
        after_one
        and not clause.openers
        and any(isinstance(e, ir.Reroll) and not e.optional for e in site.effects)
    ):
        raise site.ambiguous("‘you can’ may cover the second re-roll too")


def duration_may_cover_both_outcomes(site: Site, parent: Frame) -> None:
    """In "if failed, until X, A; if passed, B", nothing says how long B lasts."""
    rival = parent.last
    if not (isinstance(rival, Frame) and isinstance(rival.scope, ir.If) and rival.sentence == site.sentence):
        return
    timed = [type(scope_of(item)) for item in rival.body] == [ir.Until]
    untimed = [type(scope) for scope in site.scopes] == [ir.If] and "instead" not in site.clause.marks
    if timed and untimed and site.effects and all(map(is_standing, site.effects)):
        raise site.ambiguous("the duration of one outcome may cover the other")


def weapons_changed_during_one_attack(site: Site, parent: Frame) -> None:
    """In "add 1 to that attack’s Damage and, until X, its weapons have Y", Y may not wait for an attack."""
    in_an_attack = site.deepest(ir.OnAttack, above=site.open.index(parent) + 1)
    weapons = any(isinstance(effect, ir.Grant) and is_generic(effect.subject) for effect in site.effects)
    if in_an_attack and weapons and site.has_duration and site.clause.link == "and" and not site.refers_back:
        raise site.may_be_covered_by("trigger")


def condition_may_be_about_each(site: Site, _: Frame) -> None:
    """In "roll one D6 for each enemy unit if that unit is visible", that unit need not be an earlier one."""
    rolls = (scope for scope in site.clause.inner if isinstance(scope, syntax.RollDice))
    nouns = {syntax.noun_in(roll.per) for roll in rolls} - {None}
    for part in (part for closer in site.clause.closers for part in ir.walk(closer)):
        if isinstance(part, syntax.Anaphor) and part.pointer == "that" and part.noun in nouns:
            raise site.ambiguous("the condition may be about each thing that is rolled for")


def doing_so_follows_no_step(site: Site, parent: Frame) -> None:
    """After "each time it attacks while firing Overwatch, it hits on 5+", that may be either doing."""
    if isinstance(site.opener, ir.DoingSo) and isinstance(parent.last, ir.RollCounts):
        raise site.ambiguous("‘when doing so’ follows no step")


def same_phase_may_be_of_either_part(site: Site, _: Frame) -> None:
    """After a step and a trigger, "units affected by this rule… in the same phase" may follow either."""
    same_phase = any(isinstance(s, ir.When) and s.triggers == _THIS_PHASE for s in site.scopes)
    if not (same_phase and site.starts_paragraph and _AFFECTED in ir.walk(tuple(site.effects))):
        return
    earlier = (scope for item in site.open[site.base].body if isinstance(scope := scope_of(item), ir.When))
    if not site.in_stratagem and len(list(earlier)) > 1:
        raise site.ambiguous("‘the same phase’ may be that of any part of the rule, or of only one")


def leave_may_outreach_a_proviso(site: Site, parent: Frame) -> None:
    """After "it can move but, unless it is a BEAST, must…", more leave may be for a BEAST too."""
    if site.scopes or not site.stands:
        return
    for outer, frame in pairwise(site.open[: site.open.index(parent) + 1]):
        proviso = isinstance(frame.scope, ir.If) and frame.midway and frame.sentence != site.sentence
        if proviso and _given_leave(outer.body) & _given_leave(site.effects):
            raise site.ambiguous("that leave may hold only under the condition before it, or in every case")


def _given_leave(items: Iterable[Item]) -> set[ir.Node]:
    return {act.subject for act in items if isinstance(act, ir.Act) and act.modality in ("can", "eligible")}


def far_from_either_may_mean_both(site: Site, _: Frame) -> None:
    """ "Not within 6" of A, or not within 12" of B" is often written for "near neither"."""
    for part in ir.walk(tuple(site.scopes)):
        match part:
            case ir.AnyOf(conditions=[ir.Not(condition=ir.Within()), ir.Not(condition=ir.Within())]):
                raise site.ambiguous("‘not within… or not within…’ may mean far from either, or from both")


# Each is given the clause and the scope that it is about to join.
DOUBTS: tuple[Callable[[Site, Frame], None], ...] = (
    permission_may_cover_both,
    weapons_changed_during_one_attack,
    duration_may_cover_both_outcomes,
    condition_may_be_about_each,
    doing_so_follows_no_step,
    same_phase_may_be_of_either_part,
    leave_may_outreach_a_proviso,
    far_from_either_may_mean_both,
)

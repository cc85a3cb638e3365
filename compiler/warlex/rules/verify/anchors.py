"""Checks that each time and distance can be worked out from the IR alone."""

from collections.abc import Iterator

from warlex.model.ir import Did, When, Within
from warlex.model.refusal import Refusal
from warlex.rules.normalise.lifetimes import bonuses_with_no_end
from warlex.rules.normalise.origins import has_an_actor, lacks_an_origin
from warlex.rules.normalise.undated import is_undated, needs_no_time
from warlex.rules.verify.invariants import Check
from warlex.rules.verify.tree import Tree


def deeds_have_a_time(tree: Tree) -> Iterator[Refusal]:
    """In "at the end of the phase, if it destroyed a unit", that may be in the phase, turn or battle."""
    for did, visit in tree.each(Did):
        if is_undated(did) and not needs_no_time(did, visit.around()):
            yield Refusal("ambiguous_scope", "ambiguous: nothing says when that was done", visit.span)


def distances_have_an_origin(tree: Tree) -> Iterator[Refusal]:
    for near, visit in tree.each(Within):
        if lacks_an_origin(near) and not has_an_actor(visit.around()):
            yield Refusal("unknown_reference", "nothing says what that distance is measured from", visit.span)


def bonuses_have_an_end(tree: Tree) -> Iterator[Refusal]:
    for scope, _ in tree.each(When):
        for bonus in bonuses_with_no_end(scope):
            yield Refusal("ambiguous_scope", "ambiguous: nothing says how long that lasts", bonus.span)


CHECKS: tuple[Check, ...] = (deeds_have_a_time, distances_have_an_origin, bonuses_have_an_end)

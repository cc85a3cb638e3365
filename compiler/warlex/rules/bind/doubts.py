"""The ways in which two neighbouring clauses can be read in more than one way. Each refuses the sentence."""

from collections.abc import Callable

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir.scopes import is_standing
from warlex.rules.bind.frames import Frame, scope_of
from warlex.rules.bind.site import Site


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


# Each is given the clause and the scope that it is about to join.
DOUBTS: tuple[Callable[[Site, Frame], None], ...] = (
    permission_may_cover_both,
    duration_may_cover_both_outcomes,
)

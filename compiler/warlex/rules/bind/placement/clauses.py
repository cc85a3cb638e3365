"""Where a clause falls when its own words, or its place in a sentence or a list, say so."""

from warlex.model import ir
from warlex.model.refusal import RefusalError
from warlex.rules.bind.frames import Frame, leaves_of
from warlex.rules.bind.mentions import ENEMY, FRIENDLY, YOU
from warlex.rules.bind.placement.shared import are_rivals, is_timed, mentions, unclosed
from warlex.rules.bind.site import Site, forbids, is_one_off

_GATES = (ir.When, ir.OnAttack, ir.OnResult, ir.ForEach)


def result_under_its_roll(site: Site) -> int | None:
    if not (
        isinstance(site.opener, ir.OnResult) or (site.clause.link == "colon" and site.clause.lists_results)
    ):
        return None
    depth = site.deepest(ir.RollDice) or site.base
    # The results of a roll can be the options of a choice.
    above = (frame.scope for frame in reversed(site.open[: depth + 1]))
    if not isinstance(
        next((s for s in above if not isinstance(s, ir.Choose | ir.Option)), None), ir.RollDice
    ):
        raise RefusalError("unknown_reference", "a result has no roll", site.clause.span)
    return depth


def more_dice_under_their_roll(site: Site) -> int | None:
    added = [effect.dice for effect in site.effects if isinstance(effect, ir.AddDice)]
    if not added:
        return None
    depth = site.deepest(ir.RollDice) or site.base
    roll = site.open[depth].scope
    if not (isinstance(roll, ir.RollDice) and added == [roll.dice]) and not site.starts_item:
        raise RefusalError("unknown_reference", "no roll of those dice comes before it", site.clause.span)
    return depth


def otherwise_beside_its_condition(site: Site) -> int | None:
    if not isinstance(site.opener, ir.Otherwise):
        return None
    if "not_so" in site.clause.marks and not _one_state_was_asked(site):
        raise site.ambiguous("‘while it is not’ must follow one plain ‘while it is’")
    last = site.open[-1].last
    demands = isinstance(last, ir.Require) or (isinstance(last, ir.Act) and last.modality == "must")
    if site.clause.link == "aside" and demands:
        raise site.ambiguous("‘otherwise’ may answer the condition or the demand")
    if site.starts_item and site.base < site.top:
        return site.base
    branch = site.deepest(ir.If, ir.While, ir.OnResult)
    if branch is None:
        raise RefusalError("unknown_reference", "‘otherwise’ follows no condition", site.clause.span)
    if _speaks_of_what_is_absent(site, site.open[branch].scope):
        raise site.ambiguous("the other case speaks of a thing that only the first case has")
    return branch - 1


def _speaks_of_what_is_absent(site: Site, branch: ir.Scope | None) -> bool:
    """After "while it is leading a unit", there is no such unit otherwise."""
    if not (isinstance(branch, ir.If | ir.While) and isinstance(branch.condition, ir.Holds)):
        return False
    found = {part.label for part in ir.walk(branch.condition.predicate) if isinstance(part, ir.Selector)}
    return any(
        isinstance(part, ir.Ref) and part.label in found for part in ir.walk((*site.scopes, *site.effects))
    )


def _one_state_was_asked(site: Site) -> bool:
    match [frame.scope for frame in site.open if isinstance(frame.scope, ir.If | ir.While | ir.OnResult)]:
        case [ir.While(condition=ir.Holds(subject=ir.Role() | ir.Ref(), predicate=state))]:
            # In "while it is leading a unit that is engaged", there are two states.
            inner = (f for part in ir.walk(state) if isinstance(part, ir.Selector) for f in part.filters)
            plain = all(isinstance(part, ir.Keyword) or part in (FRIENDLY, ENEMY) for part in inner)
            return plain and isinstance(state, ir.State | ir.Called | ir.Within | ir.Relation)
    return False


def also_under_the_last_condition(site: Site) -> int | None:
    earlier = site.deepest(ir.If, ir.While) if "also" in site.clause.marks else None
    return earlier and max(earlier, site.min_depth)


def move_of_either_branch(site: Site) -> int | None:
    """After "if A, it can move. Otherwise, it can Fall Back", "this move" is whichever was made."""
    depth = site.min_depth
    if (
        site.clause.link != "stop"
        or depth <= site.base
        or not isinstance(site.open[depth].scope, ir.Otherwise)
    ):
        return None
    branches = site.open[depth - 1].body[-2:]
    moves = (
        any(
            isinstance(part, ir.Selector) and part.noun == "move"
            for part in ir.walk(tuple(leaves_of([branch])))
        )
        for branch in branches
    )
    either = all(moves) and mentions([*site.scopes, *site.effects], "that_move")
    return depth - 1 if either and not isinstance(site.opener, ir.DoingSo) else None


def item_under_its_lead_in(site: Site) -> int | None:
    return max(site.base, site.min_depth) if site.starts_item else None


def remark_with_the_last_step(site: Site) -> int | None:
    """Brackets, "when doing so" and "this is not cumulative" say more of the step just before them."""
    doing_so = isinstance(site.opener, ir.DoingSo)
    rider = any(isinstance(effect, ir.NotCumulative | ir.Cumulative | ir.Require) for effect in site.effects)
    if not (site.clause.link == "aside" or doing_so or rider):
        return None
    again = site.deepest(ir.DoingSo) if doing_so else None
    return max(again - 1 if again else site.top, site.min_depth)


def joined_clause_stays(site: Site) -> int | None:
    """After "and", a clause stays where the last one was, unless it sets a rival scope beside one."""
    if site.clause.link == "stop":
        return None
    depth = unclosed(site)
    if site.clause.link == "then" and depth < site.top and isinstance(site.open[depth + 1].scope, ir.When):
        depth += 1
    if (rival := _rival_scope(site, depth)) is not None:
        depth = rival - 1
    while depth > max(site.base, site.min_depth) and _has_ended(site, site.open[depth]):
        depth -= 1
    frame = site.open[depth]
    in_passing = (
        frame.midway and frame.sentence == site.sentence and isinstance(frame.scope, ir.If | ir.While)
    )
    if in_passing and site.clause.parted and site.min_depth < depth:
        if _is_an_exception_to_bans(frame) and site.stands and not site.only_permits_or_forbids:
            return depth - 1
        raise site.may_be_covered_by("condition")
    if site.min_depth > depth and isinstance(site.opener, ir.Until) and mentions(site.scopes, "that_move"):
        raise site.ambiguous("‘such a move’ may be that move or any like it")
    return max(depth, site.min_depth)


def _is_an_exception_to_bans(frame: Frame) -> bool:
    """ "Unless it charged, it cannot stop there" is whole in itself."""
    unless = isinstance(frame.scope, ir.If) and isinstance(frame.scope.condition, ir.Not)
    return unless and all(map(forbids, frame.body))


def _rival_scope(site: Site, top: int) -> int | None:
    """The scope of this sentence that the clause sets another beside: "if A, X, and if B, Y"."""
    opener = site.opener
    if opener is None or (site.clause.link == "then" and not isinstance(opener, ir.Until)):
        return None
    for depth in range(top, site.base, -1):
        frame = site.open[depth]
        selects = isinstance(frame.scope, ir.May) and any(isinstance(item, ir.Select) for item in frame.body)
        # The items of a list are not bound yet, and may speak of what was selected.
        if frame.sentence != site.sentence or (site.clause.items and selects):
            return None
        if _is_like(frame.scope, opener):
            inside = any(isinstance(later.scope, ir.When) for later in site.open[depth + 1 : top + 1])
            other = (
                isinstance(opener, ir.Until)
                and isinstance(frame.scope, ir.Until)
                and opener.ends != frame.scope.ends
            )
            if other and inside and site.min_depth <= depth and not isinstance(site.scopes[-1], ir.When):
                raise site.may_be_covered_by("trigger")
            return depth
        passed = site.min_depth < depth and (
            isinstance(frame.scope, ir.OnAttack) or _has_rival_above(site, depth)
        )
        if isinstance(opener, ir.If | ir.May) and isinstance(frame.scope, _GATES) and not passed:
            return None
    return None


def _has_rival_above(site: Site, depth: int) -> bool:
    above = site.deepest(ir.If, above=depth)
    return bool(above and isinstance(site.opener, ir.If) and are_rivals(site.open[above].scope, site.opener))


def _is_like(earlier: ir.Scope | None, opener: ir.Scope) -> bool:
    if _gives_only_rounds(opener) and not _gives_only_rounds(earlier):
        # "From the second battle round onwards" narrows the time before it.
        return False
    if isinstance(opener, ir.When | ir.OnAttack) and isinstance(earlier, ir.When | ir.OnAttack):
        return not (isinstance(opener, ir.When) and is_one_off(opener)) and is_timed(opener) == is_timed(
            earlier
        )
    return type(earlier) is type(opener)


def _gives_only_rounds(scope: ir.Scope | None) -> bool:
    timings = scope.triggers[0].timings if isinstance(scope, ir.When) and is_timed(scope) else ()
    return bool(timings) and all(timing.period == "battle_round" and not timing.moment for timing in timings)


def _has_ended(site: Site, frame: Frame) -> bool:
    """Whether the scope cannot cover the clause, though they are in one sentence."""
    match frame.scope:
        case ir.OnAttack():
            return site.stands
        case ir.Until():
            lasting = site.stands or any(isinstance(effect, ir.SetState) for effect in site.effects)
            return site.has_duration or not lasting
        case ir.May():
            return site.stands and not (
                frame.taken or site.clause.subject == YOU or site.only_permits_or_forbids
            )
    return isinstance(frame.scope, ir.RollDice)

"""Decides which of the open scopes a clause falls under. Where the words leave that open, it refuses.

A clause always goes at least as deep as whatever it refers to. Beyond that, a clause joined by "and" stays
where the last one was unless it starts a parallel scope, and a new sentence stays under a trigger only if it
continues what the trigger began.
"""

from dataclasses import dataclass
from typing import Any

from warlex.lower.syntax import Clause
from warlex.model.ir import (
    Act,
    Called,
    DoingSo,
    ForEach,
    ForPurposes,
    Holds,
    If,
    Instead,
    InTurnOf,
    LimitAct,
    Limited,
    May,
    Named,
    NotCumulative,
    OnAttack,
    OnResult,
    Option,
    Otherwise,
    Require,
    Role,
    RollDice,
    Select,
    Selector,
    SetState,
    Until,
    When,
    While,
    walk,
)
from warlex.model.ir.scopes import is_standing
from warlex.model.refusal import RefusalError
from warlex.rules.bind.frames import Frame

_OCCASIONS = (When, May, ForEach, Option)
_BRANCHES = (If, Otherwise)
_GATES = (When, OnAttack, OnResult, ForEach)


@dataclass
class Site:
    """A bound clause and the scopes that are open when it comes."""

    clause: Clause
    scopes: list[Any]
    effects: list[Any]
    open: list[Frame]
    # Depths, counted in `open`: of the list or block that it is in, and of the deepest thing it refers to.
    base: int
    need: int
    sentence: int
    starts_item: bool
    starts_paragraph: bool
    in_stratagem: bool

    def deepest(self, *kinds: type, above: int | None = None) -> int | None:
        depths = range((above or len(self.open)) - 1, self.base, -1)
        return next((depth for depth in depths if isinstance(self.open[depth].scope, kinds)), None)

    @property
    def opener(self) -> Any:
        return self.scopes[0] if self.clause.openers or (self.scopes and not self.clause.closers) else None

    @property
    def frame(self) -> Any:
        """The first scope that says more than "if"."""
        written = self.scopes[: len(self.clause.openers)]
        return next((scope for scope in written if not isinstance(scope, If)), None)

    @property
    def has_duration(self) -> bool:
        return any(isinstance(scope, Until) for scope in self.scopes)

    @property
    def stands(self) -> bool:
        """Whether it states something that stays in force, with no end of its own."""
        if self.has_duration and not isinstance(self.frame, When | OnAttack | While | Limited):
            return False
        if isinstance(self.frame, When):
            return not _is_one_off(self.frame)
        if self.frame is not None:
            return isinstance(self.frame, OnAttack | While | Limited)
        inner = self.scopes[len(self.clause.openers) + len(self.clause.closers) :]
        return bool(self.effects or inner) and all(map(is_standing, (*inner, *self.effects)))


def _is_one_off(scope: When) -> bool:
    """ "At the end of the phase" and "when resolving those attacks" follow on from what came before."""
    trigger = scope.triggers[0]
    soon = any(timing.which in ("current", "next") for timing in trigger.timings)
    return soon or any(event.moment in ("after", "during") and _is_known(event) for event in trigger.events)


def _is_known(event: Any) -> bool:
    return event.subject is None or not isinstance(event.subject, Selector)


def depth_for(site: Site) -> int:
    if isinstance(site.opener, OnResult) or (site.clause.link == "colon" and site.clause.lists_results):
        return _required(
            site.deepest(RollDice, above=len(site.open)) or _list_roll(site), "a result has no roll"
        )
    if isinstance(site.opener, Otherwise):
        if site.clause.link == "aside" and _is_demand(site.open[-1].body[-1:]):
            raise RefusalError(
                "ambiguous_scope", "ambiguous: ‘otherwise’ may answer the condition or the demand"
            )
        return _before_branch(site)
    if "also" in site.clause.marks and (earlier := site.deepest(If, While)):
        return max(earlier, site.need)
    if site.starts_item:
        return max(site.base, site.need)
    if site.clause.link == "aside" or isinstance(site.opener, DoingSo) or _is_rider(site):
        return max(_last_step(site), site.need)
    if site.clause.link != "stop":
        depth = _same_sentence(site)
        frame = site.open[depth]
        passing = frame.midway and frame.sentence == site.sentence and isinstance(frame.scope, If | While)
        if passing and site.clause.parted and site.need < depth:
            raise RefusalError(
                "ambiguous_scope", "ambiguous: the condition before it may or may not cover it"
            )
        if site.need > depth and isinstance(site.opener, Until) and _mentions(site.scopes, "that_move"):
            raise RefusalError("ambiguous_scope", "ambiguous: ‘such a move’ may be that move or any like it")
        return max(depth, site.need)
    depth = max(_new_sentence(site), site.need)
    if isinstance(site.open[depth].scope, Otherwise):
        raise RefusalError("ambiguous_scope", "ambiguous: it may follow both branches or only the last")
    return depth


def _is_demand(effects: list[Any]) -> bool:
    return any(isinstance(e, Require) or (isinstance(e, Act) and e.modality == "must") for e in effects)


def _mentions(nodes: list[Any], role: Any) -> bool:
    return Role(role=role) in walk(tuple(nodes))


def _required(depth: int | None, why: str) -> int:
    if depth is None:
        raise RefusalError("unknown_reference", why)
    return depth


def _list_roll(site: Site) -> int | None:
    return site.base if isinstance(site.open[site.base].scope, RollDice) else None


def _before_branch(site: Site) -> int:
    if site.starts_item and site.base + 1 < len(site.open):
        return site.base
    return _required(site.deepest(If, While, OnResult), "‘otherwise’ follows no condition") - 1


def _is_rider(site: Site) -> bool:
    return any(isinstance(effect, NotCumulative | Require) for effect in site.effects)


def _last_step(site: Site) -> int:
    top = len(site.open) - 1
    again = isinstance(site.opener, DoingSo) and site.deepest(DoingSo)
    return again - 1 if again else top


def _unclosed(site: Site) -> int:
    depths = range(site.base + 1, len(site.open))
    return next((depth - 1 for depth in depths if site.open[depth].closed), len(site.open) - 1)


def _same_sentence(site: Site) -> int:
    depth = _unclosed(site)
    closer = site.open[depth + 1].scope if depth + 1 < len(site.open) else None
    if site.clause.link == "then" and isinstance(closer, When):
        depth += 1
    parallel = _parallel(site, depth)
    if parallel is not None:
        depth = parallel - 1
    while (
        depth > max(site.base, site.need)
        and not site.open[depth].taken
        and _has_ended(site, site.open[depth].scope)
    ):
        depth -= 1
    return depth


def _parallel(site: Site, top: int) -> int | None:
    """The scope of this sentence that the clause sets another beside: "if A, X, and if B, Y"."""
    opener = site.opener
    if opener is None or (site.clause.link == "then" and not isinstance(opener, Until)):
        return None
    for depth in range(top, site.base, -1):
        frame = site.open[depth]
        if frame.sentence != site.sentence:
            return None
        if (
            site.clause.items
            and isinstance(frame.scope, May)
            and any(isinstance(e, Select) for e in frame.body)
        ):
            # The items are not bound yet, and may speak of what was selected.
            return None
        if _is_like(frame.scope, opener):
            inside = any(isinstance(later.scope, When) for later in site.open[depth + 1 : top + 1])
            other = isinstance(opener, Until) and opener.ends != frame.scope.ends
            if other and inside and site.need <= depth and not isinstance(site.scopes[-1], When):
                raise RefusalError(
                    "ambiguous_scope", "ambiguous: the trigger before it may or may not cover it"
                )
            return depth
        passed = site.need < depth and (isinstance(frame.scope, OnAttack) or _are_rivals_above(site, depth))
        if isinstance(opener, If | May) and isinstance(frame.scope, _GATES) and not passed:
            return None
    return None


def _are_rivals_above(site: Site, depth: int) -> bool:
    above = site.deepest(If, above=depth)
    return bool(above and isinstance(site.opener, If) and _are_rivals(site.open[above].scope, site.opener))


def _is_like(earlier: Any, opener: Any) -> bool:
    if isinstance(opener, When | OnAttack) and isinstance(earlier, When | OnAttack):
        return not (isinstance(opener, When) and _is_one_off(opener)) and _timed(opener) == _timed(earlier)
    return type(earlier) is type(opener)


def _timed(scope: Any) -> bool:
    return isinstance(scope, When) and not scope.triggers[0].events


def _has_ended(site: Site, scope: Any) -> bool:
    if isinstance(scope, OnAttack):
        return site.stands
    if isinstance(scope, Until):
        lasting = site.stands or any(isinstance(effect, SetState) for effect in site.effects)
        return site.has_duration or not lasting
    if isinstance(scope, May):
        return site.stands and site.clause.subject != Role(role="you") and not _is_modal(site)
    return isinstance(scope, RollDice)


def _new_sentence(site: Site) -> int:
    if any(isinstance(effect, LimitAct) and _is_about_the_rule(effect) for effect in site.effects):
        return site.base
    only_chosen = all(isinstance(frame.scope, May) for frame in site.open[site.base + 1 :])
    if only_chosen and site.effects and all(isinstance(effect, LimitAct) for effect in site.effects):
        return site.base
    if isinstance(site.opener, ForPurposes) and site.need <= site.base:
        return site.base
    if _is_definition(site) or "gloss" in site.clause.marks:
        return site.base
    if _is_reprieved(site):
        return len(site.open) - 1
    if "as_well" in site.clause.marks:
        return _beside_last(site)
    return _standing(site) if site.stands else _following(site)


def _is_reprieved(site: Site) -> bool:
    """What follows "do not remove it from play" says what happens in place of that."""
    last = site.open[-1].body[-1:] or [None]
    barred = isinstance(last[0], Act) and last[0].modality == "cannot" and last[0].subject == Role(role="you")
    return barred and len(site.open) > site.base + 1 and not isinstance(site.opener, If | OnResult)


def _is_about_the_rule(effect: Any) -> bool:
    return any(node == Role(role="this_ability") for node in walk(effect))


def _is_definition(site: Site) -> bool:
    """ "While a unit is suppressed, …" and "…targets your quarry" hold whenever the name applies."""
    condition: Any = site.opener.condition if isinstance(site.opener, While) else None
    state = isinstance(condition, Holds) and isinstance(condition.predicate, Called)
    named = isinstance(site.opener, OnAttack) and isinstance(site.opener.against, Named)
    general = is_about_any_in_a_state(site.opener)
    return site.need <= site.base and (general or ((state or named) and not site.in_stratagem))


def is_about_any_in_a_state(scope: Any) -> bool:
    test = scope.condition if isinstance(scope, While) else None
    return (
        isinstance(test, Holds) and isinstance(test.predicate, Called) and isinstance(test.subject, Selector)
    )


def _beside_last(site: Site) -> int:
    depth = _unclosed(site)
    while depth > site.base and isinstance(site.open[depth].scope, (*_BRANCHES, Instead)):
        depth -= 1
    if isinstance(site.frame, OnAttack | Until) and (same := site.deepest(type(site.frame))):
        return same - 1
    return depth


def _standing(site: Site) -> int:
    if site.base and site.frame is None and site.deepest(OnResult):
        # The rest of a list item belongs to the result that opens it.
        return _following(site)
    gated = site.base and site.base + 1 < len(site.open) and isinstance(site.open[site.base + 1].scope, If)
    if gated and site.opener is None and not site.open[site.base + 1].closed and site.need <= site.base:
        raise RefusalError("ambiguous_scope", "ambiguous: the condition before it may or may not cover it")
    until = site.deepest(Until)
    occasion = site.deepest(*_OCCASIONS)
    continues = site.in_stratagem or site.need > site.base or "addition" in site.clause.marks
    if until and not site.has_duration and not site.open[until].closed:
        if continues:
            return until
        apart = isinstance(site.frame, When | Limited) or site.starts_paragraph
        if not apart and (not _is_modal(site) or any(map(_lasts, site.effects))):
            raise RefusalError("ambiguous_scope", "ambiguous: the duration before it may or may not cover it")
    if occasion and site.frame is None and not (site.starts_paragraph and site.need <= site.base):
        if _is_modal(site) or site.need >= occasion:
            return _following(site)
        raise RefusalError("ambiguous_scope", "ambiguous: the trigger before it may or may not cover it")
    chosen = occasion and isinstance(site.open[occasion].scope, May) and site.need < occasion
    if chosen and not isinstance(site.frame, When | Limited) and not site.starts_paragraph:
        raise RefusalError("ambiguous_scope", "ambiguous: the choice before it may or may not cover it")
    return site.base


def _is_modal(site: Site) -> bool:
    return bool(site.effects) and all(isinstance(effect, Act | LimitAct) for effect in site.effects)


def _lasts(effect: Any) -> bool:
    """A ban or an eligibility, on which a duration can bear as it cannot on leave to act now."""
    if not isinstance(effect, Act):
        return False
    return effect.modality in ("eligible", "ineligible", "cannot", "only") or any(
        isinstance(node, InTurnOf) for node in walk(effect.action)
    )


def _following(site: Site) -> int:
    """A further step goes under the last trigger, and under the conditions that gate that whole trigger."""
    top = _unclosed(site)
    anchors = [d for d in range(site.base + 1, len(site.open)) if _anchors(site, site.open[d], d <= top)]
    depth = max([site.base, site.need, *anchors])
    later = (
        depth > site.need
        and isinstance(site.open[depth].scope, When)
        and site.open[depth - 1].body[0] is not site.open[depth]
    )
    if later and site.in_stratagem and isinstance(site.opener, If):
        raise RefusalError("ambiguous_scope", "ambiguous: the trigger before it may or may not cover it")
    if site.has_duration and site.need <= site.base and (until := site.deepest(Until, above=depth + 1)):
        return until - 1
    while depth < top and _carries_on(site, depth + 1):
        depth += 1
    return depth


def _anchors(site: Site, frame: Frame, is_open: bool) -> bool:
    if isinstance(frame.scope, May) and not frame.body:
        return True
    if isinstance(frame.scope, May) and not frame.taken and all(map(_is_payment, frame.leaves())):
        return False
    if isinstance(frame.scope, May) and site.opener is not None and isinstance(site.opener, May):
        return False
    if isinstance(frame.scope, When) and _is_one_off(frame.scope) and isinstance(site.frame, When):
        return False
    return is_open and isinstance(frame.scope, _OCCASIONS)


def _is_payment(effect: Any) -> bool:
    """What follows "you can spend 2YP" depends on that only if it says so."""
    action: Any = effect.action if isinstance(effect, Act) else None
    token = getattr(getattr(action, "object", None), "noun", None) in ("token", "instance")
    return getattr(action, "verb", None) in ("spend", "discard", *(("remove",) if token else ()))


def _carries_on(site: Site, depth: int) -> bool:
    frame = site.open[depth]
    if isinstance(frame.scope, RollDice):
        return depth + 1 < len(site.open) and _under_result(site, frame, site.open[depth + 1])
    if isinstance(frame.scope, OnResult):
        return not _mentions([*site.scopes, *site.effects], "those_mortal_wounds")
    if isinstance(frame.scope, _BRANCHES):
        if isinstance(site.opener, If) and _are_rivals(frame.scope, site.opener):
            return False
        gate = site.open[depth - 1]
        permits = all(isinstance(leaf, Act) and leaf.modality == "can" for leaf in frame.leaves())
        if (
            not isinstance(site.opener, If)
            and gate.scope is not None
            and gate.body[0] is frame
            and not permits
        ):
            return True
        if isinstance(site.opener, If) and (gate.scope is None or gate.body[0] is not frame):
            return False
        raise RefusalError("ambiguous_scope", "ambiguous: the condition before it may or may not cover it")
    return False


def _are_rivals(earlier: Any, later: If) -> bool:
    """Two conditions on one subject are alternatives."""
    subjects = [
        getattr(scope.condition, "subject", None) for scope in (earlier, later) if isinstance(scope, If)
    ]
    return len(subjects) < 2 or (subjects[0] is not None and subjects[0] == subjects[1])


def _under_result(site: Site, roll: Frame, result: Frame) -> bool:
    results = [item for item in roll.body if isinstance(item, Frame) and isinstance(item.scope, OnResult)]
    if results != [result] or result.scope.each:
        return False
    if any(isinstance(leaf, Act) and leaf.modality == "cannot" for leaf in result.leaves()):
        return True
    raise RefusalError("ambiguous_scope", "ambiguous: the result before it may or may not cover it")

"""Decides which of the open scopes a clause falls under. Where the words leave that open, it refuses.

The rules are tried in the order of `RULES`, and the first that gives a depth decides. A clause always goes at
least as deep as whatever it refers to.
"""

from collections.abc import Callable, Iterable

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir.scopes import Effect
from warlex.model.ir.vocabulary import RoleName
from warlex.model.refusal import RefusalError
from warlex.rules.bind.army_placement import ARMY_RULES
from warlex.rules.bind.frames import Frame, leaves_of, scope_of
from warlex.rules.bind.mentions import YOU
from warlex.rules.bind.site import Site, cancels_a_step, forbids, is_one_off

_OCCASIONS = (ir.When, ir.May, ir.ForEach, ir.Option)
_ARMY_FACTION = ir.Named(name="army faction")
_BRANCHES = (ir.If, ir.Otherwise)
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
    last = site.open[-1].last
    demands = isinstance(last, ir.Require) or (isinstance(last, ir.Act) and last.modality == "must")
    if site.clause.link == "aside" and demands:
        raise site.ambiguous("‘otherwise’ may answer the condition or the demand")
    if site.starts_item and site.base < site.top:
        return site.base
    branch = site.deepest(ir.If, ir.While, ir.OnResult)
    if branch is None:
        raise RefusalError("unknown_reference", "‘otherwise’ follows no condition", site.clause.span)
    return branch - 1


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
    either = all(moves) and _mentions([*site.scopes, *site.effects], "that_move")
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
    depth = _unclosed(site)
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
    if site.min_depth > depth and isinstance(site.opener, ir.Until) and _mentions(site.scopes, "that_move"):
        raise site.ambiguous("‘such a move’ may be that move or any like it")
    return max(depth, site.min_depth)


def beside_the_army_faction(site: Site) -> int | None:
    """That the army is of the rule's faction is asked of its first sentence alone."""
    scope = site.open[-1].scope
    test = scope.condition if isinstance(scope, ir.If) and site.top == site.base + 1 else None
    return site.base if isinstance(test, ir.Holds) and test.subject == _ARMY_FACTION else None


def paragraph_leaves_the_last_step(site: Site) -> int | None:
    """One that says when it happens is a rule of its own. No other is done once for each of some things."""
    if not site.starts_paragraph or site.in_stratagem or site.refers_back or site.base:
        return None
    if isinstance(site.opener, ir.When) and _is_timed(site.opener) and not is_one_off(site.opener):
        return site.base
    match site.opener:
        case ir.If(
            condition=ir.Holds(subject=ir.Selector(), predicate=ir.Does(action=ir.Action(verb="end")))
        ):
            # "If an enemy model ends a move there" names its own moment.
            return site.base
    repeated = site.deepest(ir.ForEach)
    return repeated - 1 if repeated and not site.stands else None


def limit_on_the_whole_rule(site: Site) -> int | None:
    limits = [effect for effect in site.effects if isinstance(effect, ir.LimitAct)]
    only_chosen = all(isinstance(frame.scope, ir.May) for frame in site.open[site.base + 1 :])
    on_the_choice = only_chosen and limits and len(limits) == len(site.effects)
    of_anyone = not site.refers_back and all(map(_bars_any_unit, site.effects)) and site.effects
    after_a_case = of_anyone and site.base < site.top and isinstance(site.open[site.base + 1].scope, ir.If)
    on_any_use = (
        len(site.open[site.base].body) > 1 and not site.scopes and all(map(_allows_a_use, site.effects))
    )
    after_a_case = after_a_case or (on_any_use and site.effects)
    return site.base if on_the_choice or after_a_case or _mentions(limits, "this_ability") else None


def _allows_a_use(effect: Effect) -> bool:
    return isinstance(effect, ir.Act) and (effect.subject, effect.modality) == (
        ir.Role(role="this_ability"),
        "can",
    )


def _bars_any_unit(effect: Effect) -> bool:
    subject = effect.subject if isinstance(effect, ir.Act) and forbids(effect) else None
    return isinstance(subject, ir.Selector) and subject.quantifier == "a" and not subject.filters


def definition_at_the_top(site: Site) -> int | None:
    """ "While a unit is suppressed", "…targets your quarry" and "for the purposes of" hold at all times."""
    opener = site.opener
    test = opener.condition if isinstance(opener, ir.While) else None
    in_a_state = (
        test.subject if isinstance(test, ir.Holds) and isinstance(test.predicate, ir.Called) else None
    )
    named = in_a_state or any(map(_aims_at_a_mark, site.scopes[:1]))
    general = isinstance(in_a_state, ir.Selector) or isinstance(opener, ir.ForPurposes)
    defines = not site.refers_back and (general or (named and not site.in_stratagem))
    defines = (
        defines or _says_who_is_eligible(site) or any(_is_said_of_any_unit(effect) for effect in site.effects)
    )
    return site.base if defines or "gloss" in site.clause.marks else None


def _aims_at_a_mark(scope: ir.Scope) -> bool:
    """Whether it is about attacks on a named target, or on any unit in a named state."""
    match scope:
        case ir.OnAttack(against=ir.Selector(filters=filters)):
            return any(isinstance(part, ir.Called) for part in filters)
        case (
            ir.OnAttack(against=target)
            | ir.When(
                triggers=[
                    ir.Trigger(
                        events=[ir.Event(moment="during", action=ir.Action(verb="target", object=target))]
                    )
                ]
            )
        ):
            return isinstance(target, ir.Named)
    return False


def doers_with_their_action(site: Site) -> int | None:
    """ "Units that do so" are those that have just taken the last step."""
    subjects = [effect.subject for effect in site.effects if isinstance(effect, ir.Act | ir.SetState)]
    does_so = ir.Does(action=ir.Action(verb="do_so"))
    return site.top if not site.clause.openers and does_so in ir.walk(tuple(subjects)) else None


def _is_said_of_any_unit(effect: Effect) -> bool:
    return isinstance(effect, ir.LimitAtOnce) and isinstance(effect.subject, ir.Selector)


def _says_who_is_eligible(site: Site) -> bool:
    """ "A unit is eligible to do it if…" """
    match site.effects:
        case [ir.Act(modality="eligible", subject=ir.Selector(quantifier="a", filters=()))]:
            return not site.refers_back
    return False


def whole_class_at_the_top(site: Site) -> int | None:
    """What all the units with a keyword have does not wait on something that one unit does."""
    subject = site.clause.subject
    classes = (n for n in ir.walk(subject) if isinstance(n, syntax.Phrase) and n.bare and n.plural)
    by_keyword = any(isinstance(part, ir.Keyword) for phrase in classes for part in phrase.filters)
    above = [frame.scope for frame in site.open[site.base + 1 :]]
    on_events = all(
        isinstance(s, ir.OnAttack) or (isinstance(s, ir.When) and not _is_timed(s)) for s in above
    )
    plain = not (site.in_stratagem or site.refers_back or site.clause.openers or site.has_duration)
    return site.base if by_keyword and on_events and plain and site.stands else None


def use_of_a_name_at_the_top(site: Site) -> int | None:
    """What is said of "your Ember marker" needs no duration, since the name itself lasts only so long."""
    until = site.deepest(ir.Until)
    if not until or not site.stands or site.in_stratagem or site.refers_back or site.clause.marks:
        return None
    given = [leaf.state for leaf in site.open[until].leaves() if isinstance(leaf, ir.SetState)]
    needed = [_names_in(scope) for scope in site.scopes]
    return site.base if any(_names_in(*given) & names for names in needed) else None


def _names_in(*nodes: ir.Node) -> set[str]:
    """Those that are asked for, and not those that are ruled out."""
    if any(isinstance(node, ir.Not) for node in ir.walk(nodes)):
        return set()
    return {node.name for node in ir.walk(nodes) if isinstance(node, ir.Called | ir.Named)}


def either_case_beside_the_cases(site: Site) -> int | None:
    case = site.deepest(*_BRANCHES) if "either_case" in site.clause.marks else None
    return case and case - 1


def in_place_of_a_cancelled_step(site: Site) -> int | None:
    """What follows an order not to do something says what happens in its place."""
    follows = cancels_a_step(site.open[-1].last) and site.top > site.base
    return site.top if follows and not isinstance(site.opener, ir.If | ir.OnResult) else None


def as_well_beside_the_last_effect(site: Site) -> int | None:
    if "as_well" not in site.clause.marks:
        return None
    setting = site.setting
    if isinstance(setting, ir.OnAttack | ir.Until) and (same := site.deepest(type(setting))):
        return same - 1
    depth = _unclosed(site)
    while depth > site.base and isinstance(site.open[depth].scope, (*_BRANCHES, ir.Instead)):
        depth -= 1
    return depth


def lasting_effect_under_its_result(site: Site) -> int | None:
    """The rest of a list item belongs to the result that opens it."""
    if not site.stands or not site.base:
        return None
    if site.setting is None and site.deepest(ir.OnResult):
        return next_step_under_the_last_trigger(site)
    first = site.open[site.base + 1] if site.base < site.top else None
    gated = first and isinstance(first.scope, ir.If) and not first.closed
    if gated and site.opener is None and not site.refers_back:
        raise site.may_be_covered_by("condition")
    return None


def lasting_effect_under_the_duration(site: Site) -> int | None:
    until = site.deepest(ir.Until) if site.stands and not site.has_duration else None
    if not until or site.open[until].closed:
        return None
    added = "addition" in site.clause.marks and not isinstance(site.setting, ir.Limited)
    if site.in_stratagem or site.refers_back or added:
        return until
    apart = isinstance(site.setting, ir.When | ir.Limited) or site.starts_paragraph
    if not apart and (not site.only_permits_or_forbids or any(map(_can_last, site.effects))):
        raise site.may_be_covered_by("duration")
    return None


def lasting_effect_under_the_trigger(site: Site) -> int | None:
    occasion = site.deepest(*_OCCASIONS) if site.stands else None
    if not occasion:
        return None
    if not site.refers_back and site.clause.closers and _lasts_an_action(site.scopes[0]):
        return None
    if site.setting is None and (site.refers_back or not site.starts_paragraph):
        if site.only_permits_or_forbids or site.min_depth >= occasion:
            return next_step_under_the_last_trigger(site)
        raise site.may_be_covered_by("trigger")
    chosen = isinstance(site.open[occasion].scope, ir.May) and site.min_depth < occasion
    own_trigger = any(isinstance(s, ir.When | ir.Limited) for s in site.scopes[: len(site.clause.openers)])
    if chosen and not own_trigger and not site.starts_paragraph:
        raise site.may_be_covered_by("choice")
    return None


def lasting_effect_at_the_top(site: Site) -> int | None:
    return site.base if site.stands else None


def next_step_under_the_last_trigger(site: Site) -> int:
    """It also goes under the conditions that gate the whole of that trigger."""
    top = _unclosed(site)
    if (how := site.deepest(ir.DoingSo)) and site.min_depth < how and site.has_duration:
        # What lasts after a step does not depend on the way in which it was carried out.
        return how - 1
    anchors = [d for d in range(site.base + 1, len(site.open)) if _anchors(site, site.open[d], d <= top)]
    depth = max([site.base, site.min_depth, *anchors])
    frame = site.open[depth]
    later = (
        depth > site.min_depth
        and isinstance(frame.scope, ir.When)
        and site.open[depth - 1].body[0] is not frame
    )
    if later and site.in_stratagem and isinstance(site.opener, ir.If):
        raise site.may_be_covered_by("trigger")
    if site.has_duration and not site.refers_back and (until := site.deepest(ir.Until, above=depth + 1)):
        return until - 1
    while depth < top and _carries_on(site, depth + 1):
        depth += 1
    return depth


def next_step_after_the_first(site: Site) -> int | None:
    """What a unit must "first" do has a step to follow it, whatever that first step's outcome."""
    frames = ((depth, site.open[depth]) for depth in range(_unclosed(site), site.base, -1))
    recent = ((depth, frame) for depth, frame in frames if frame.sentence == site.sentence - 1)
    return next((depth for depth, frame in recent if any(map(_is_done_first, frame.leaves()))), None)


def _is_done_first(effect: Effect) -> bool:
    is_a_demand = isinstance(effect, ir.Act) and effect.modality == "must"
    return is_a_demand and ir.Manner(manner="first") in ir.walk(effect)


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
    *ARMY_RULES,
    definition_at_the_top,
    doers_with_their_action,
    whole_class_at_the_top,
    use_of_a_name_at_the_top,
    either_case_beside_the_cases,
    in_place_of_a_cancelled_step,
    as_well_beside_the_last_effect,
    lasting_effect_under_its_result,
    lasting_effect_under_the_duration,
    lasting_effect_under_the_trigger,
    lasting_effect_at_the_top,
    next_step_after_the_first,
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


def _mentions(nodes: Iterable[ir.Node], role: RoleName) -> bool:
    return ir.Role(role=role) in ir.walk(tuple(nodes))


def _is_an_exception_to_bans(frame: Frame) -> bool:
    """ "Unless it charged, it cannot stop there" is whole in itself."""
    unless = isinstance(frame.scope, ir.If) and isinstance(frame.scope.condition, ir.Not)
    return unless and all(map(forbids, frame.body))


def _unclosed(site: Site) -> int:
    depths = range(site.base + 1, len(site.open))
    return next((depth - 1 for depth in depths if site.open[depth].closed), site.top)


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
    return bool(above and isinstance(site.opener, ir.If) and _are_rivals(site.open[above].scope, site.opener))


def _are_rivals(earlier: ir.Scope | None, later: ir.If) -> bool:
    """Two conditions on one subject are alternatives."""
    if not isinstance(earlier, ir.If):
        return True
    first, second = earlier.condition, later.condition
    return isinstance(first, ir.Holds) and isinstance(second, ir.Holds) and first.subject == second.subject


def _is_like(earlier: ir.Scope | None, opener: ir.Scope) -> bool:
    if _gives_only_rounds(opener) and not _gives_only_rounds(earlier):
        # "From the second battle round onwards" narrows the time before it.
        return False
    if isinstance(opener, ir.When | ir.OnAttack) and isinstance(earlier, ir.When | ir.OnAttack):
        return not (isinstance(opener, ir.When) and is_one_off(opener)) and _is_timed(opener) == _is_timed(
            earlier
        )
    return type(earlier) is type(opener)


def _gives_only_rounds(scope: ir.Scope | None) -> bool:
    timings = scope.triggers[0].timings if isinstance(scope, ir.When) and _is_timed(scope) else ()
    return bool(timings) and all(timing.period == "battle_round" and not timing.moment for timing in timings)


def _lasts_an_action(scope: ir.Scope) -> bool:
    return isinstance(scope, ir.When) and any(event.moment == "during" for event in scope.triggers[0].events)


def _is_timed(scope: ir.Scope) -> bool:
    return isinstance(scope, ir.When) and not scope.triggers[0].events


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


def _can_last(effect: Effect) -> bool:
    """True if a duration can apply ("cannot shoot"). False for a one-off permission ("can move")."""
    return isinstance(effect, ir.Act) and (
        effect.modality in ("eligible", "ineligible", "cannot", "only")
        or any(isinstance(node, ir.InTurnOf) for node in ir.walk(effect.action))
    )


def _anchors(site: Site, frame: Frame, is_open: bool) -> bool:
    """Whether a further step stays under this scope."""
    if isinstance(frame.scope, ir.May):
        if not frame.body:
            return True
        if isinstance(site.opener, ir.May) or (not frame.taken and all(map(_is_payment, frame.leaves()))):
            return False
    if isinstance(frame.scope, ir.When) and is_one_off(frame.scope) and isinstance(site.setting, ir.When):
        return False
    return is_open and isinstance(frame.scope, _OCCASIONS)


def _is_payment(effect: Effect) -> bool:
    """What follows "you can spend 2YP" depends on that only if it says so."""
    match effect:
        case ir.Act(action=ir.Action(verb="spend" | "discard")):
            return True
        case ir.Act(action=ir.Action(verb="remove", object=ir.Selector(noun=noun) | ir.Ref(noun=noun))):
            return noun in ("token", "instance")
    return False


def _carries_on(site: Site, depth: int) -> bool:
    """Whether a further step also falls under the scope at this depth."""
    frame = site.open[depth]
    if isinstance(frame.scope, ir.RollDice):
        return depth < site.top and _is_under_the_only_result(site, frame, site.open[depth + 1])
    if isinstance(frame.scope, ir.OnResult):
        return not _mentions([*site.scopes, *site.effects], "those_mortal_wounds")
    if not isinstance(frame.scope, _BRANCHES):
        return False
    delayed = isinstance(site.opener, ir.When) and is_one_off(site.opener) and site.refers_back
    if delayed and isinstance(frame.scope, ir.If) and frame.scope.condition == ir.Done():
        # "If it does, … At the end of the phase, it suffers" is the price of what it chose.
        return True
    gate = site.open[depth - 1]
    if site.opener is None and _only_modifies_a_test(frame, gate):
        return False
    gates_it_all = gate.scope is not None and gate.body[0] is frame
    if isinstance(site.opener, ir.If):
        if _are_rivals(frame.scope, site.opener) or not gates_it_all:
            return False
    elif gates_it_all and not all(
        isinstance(leaf, ir.Act) and leaf.modality == "can" for leaf in frame.leaves()
    ):
        return True
    raise site.may_be_covered_by("condition")


def _only_modifies_a_test(branch: Frame, gate: Frame) -> bool:
    """ "Take a test. If it is wounded, subtract 1" is one step."""
    return gate.body[0] is not branch and all(isinstance(leaf, ir.ModifyRoll) for leaf in branch.leaves())


def _is_under_the_only_result(site: Site, roll: Frame, result: Frame) -> bool:
    results = [item for item in roll.body if isinstance(scope_of(item), ir.OnResult)]
    if results != [result] or (isinstance(result.scope, ir.OnResult) and result.scope.each):
        return False
    if isinstance(roll.scope, ir.RollDice) and roll.scope.per is not None:
        # A step that speaks of none of the things rolled for is not repeated for each.
        return False
    if any(map(forbids, result.leaves())):
        return True
    raise site.may_be_covered_by("result")

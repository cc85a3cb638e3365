"""Passes that say when something was done."""

from itertools import pairwise

from warlex.model.ir import (
    Act,
    Action,
    AllOf,
    Did,
    Does,
    DoingSo,
    During,
    Group,
    Holds,
    Involving,
    May,
    Node,
    OnAttack,
    Proviso,
    Ref,
    Relation,
    Require,
    Role,
    Roll,
    RuleIR,
    Scope,
    Select,
    Selector,
    SetState,
    SuchThat,
    Timing,
    Until,
    Was,
    When,
    walk,
)
from warlex.model.ir.descriptions import members_of
from warlex.model.ir.scopes import Effect
from warlex.model.ir.vocabulary import Period, Verb
from warlex.rules.normalise.engine import Context, node_pass, rule_pass
from warlex.rules.normalise.nodes import (
    ARRIVING,
    ATTACKING,
    THE_ONE_ATTACKING,
    THIS_RULE,
    YOU,
    Around,
    Effects,
    alternatives,
    labelled,
    makes_a_move,
    map_bodies,
    rewritten,
    span_over,
    stated_noun,
    until_end_of,
    with_children,
)
from warlex.rules.normalise.undated import is_undated, needs_no_time, verbs_of_the_triggers

_YOU_CONTROLLED_IT = SuchThat(
    condition=Holds(subject=YOU, predicate=Did(action=Action(verb="control", object=Role(role="the_same"))))
)
_TARGETED_WITH_THIS = Did(
    action=Action(verb="be_targeted", details=(Involving(preposition="by", thing=THIS_RULE),))
)
_SELECTED_FOR_THIS = Did(
    action=Action(verb="be_selected", details=(Involving(preposition="for", thing=THIS_RULE),))
)
_JUST_DESTROYED = Did(action=Action(verb="be_destroyed"), just=True)
_YOURS = (Role(role="your_unit"), Role(role="your_model"))
_DESTROYED_YOURS = {yours.role: Did(action=Action(verb="destroy", object=yours)) for yours in _YOURS}
_THE_ATTACKER = Role(role="the_attacking_unit")
_DOES_SO = Does(action=Action(verb="do_so"))
# What these leave behind is still there in later turns.
_FOR_GOOD: frozenset[Verb] = frozenset(
    {"achieve", "place", "be_placed", "be_issued", "be_selected", "be_given"}
)


@node_pass
def controlled_at_that_time(node: Proviso | Was) -> Node:
    """In words about an earlier moment, what "you controlled" is what you did control at that moment.

    Before: destroyed while it was within range of an objective marker that you have ever controlled
    After:  destroyed while it was within range of an objective marker under your control
    """

    def controlled(part: Node) -> Node:
        if part == _YOU_CONTROLLED_IT:
            return Relation(relation="controlled_by", object=Role(role="your_army"), span=part.span)
        return with_children(part, controlled)

    return controlled(node) if isinstance(node, Was) or node.proviso == "while" else node


@rule_pass
def targeted_unit_is_the_target(ir: RuleIR, context: Context) -> RuleIR:
    """In a stratagem with one target, "a unit targeted with this Stratagem" is that target.

    Before: RESTRICTIONS: A unit that has been targeted with this Stratagem cannot shoot this turn.
    After:  RESTRICTIONS: Your unit cannot shoot this turn.
    """
    if len(ir.targets) != 1 or not ir.restrictions:
        return ir
    if list(context.roles.values()) != [Role(role="your_unit")]:
        return _demanded_of_the_targets(ir)

    def by_role(node: Node) -> Node:
        if isinstance(node, Selector) and _is_a_target(node, ir):
            return Role(role="your_unit", span=node.span)
        return with_children(node, by_role)

    return ir.but(restrictions=tuple(map(by_role, ir.restrictions)))


def _is_a_target(units: Selector, ir: RuleIR) -> bool:
    if units.noun != "unit" or units.label:
        return False
    if units.filters == (_SELECTED_FOR_THIS,):
        # Where a step selects too, it may be what that picks.
        return not any(isinstance(part, Select) for part in walk(ir.effects))
    return units.filters == (_TARGETED_WITH_THIS,)


def _demanded_of_the_targets(ir: RuleIR) -> RuleIR:
    """A demand is checked before the use, when no unit has been targeted yet."""
    (targets,) = ir.targets
    if not isinstance(targets, Selector | Group) or any(
        stated_noun(m) != "unit" for m in members_of(targets)
    ):
        return ir
    known, ref = labelled(targets)

    def of_them(demand: Effect) -> Effect:
        match demand:
            case Require(condition=Holds(subject=Selector(quantifier="all") as units) as test):
                if _is_a_target(units, ir):
                    return demand.but(condition=test.but(subject=ref.but(noun="unit", span=units.span)))
        return demand

    demands = tuple(map(of_them, ir.restrictions))
    return ir if demands == ir.restrictions else ir.but(targets=(known,), restrictions=demands)


@rule_pass
def destroyer_of_the_target(ir: RuleIR, context: Context) -> RuleIR:
    """What destroyed a target that was just destroyed did so just now, though no trigger tells of it.

    Where no trigger tells of an attack, "the attacking unit" is the one that is attacking, which need not
    be what destroyed the target.

    Before: TARGET: One unit that was just destroyed. EFFECT: The enemy unit that destroyed your unit…
    After:  TARGET: One unit that was just destroyed. EFFECT: The enemy unit that just destroyed your unit…
    """
    if any(trigger.events for trigger in ir.when) or _JUST_DESTROYED not in walk(ir.targets):
        return ir
    one_target = sum(target in _YOURS for target in context.roles.values()) == 1

    def dated(node: Node, around: Around) -> Node:
        if node == _THE_ATTACKER and one_target and not _is_in_an_attack(around):
            return THE_ONE_ATTACKING.but(span=node.span)
        return node.but(just=True) if node in _DESTROYED_YOURS.values() else node

    return rewritten(ir, dated)


def _is_in_an_attack(around: Around) -> bool:
    """Whether a scope around a node may give it an attacker. A trigger gives none to its own words."""
    return any(
        isinstance(outer, OnAttack) or (isinstance(outer, When) and inner not in outer.triggers)
        for outer, inner in pairwise(around)
    )


@rule_pass
def deed_has_its_time(ir: RuleIR, context: Context) -> RuleIR:
    """Something done at no stated time has the time that the game's idiom gives it.

    A move is one of this turn. What goes with a deed that has a time has that time. What is done with a
    stratagem is of this use of it, and what a unit did as it attacked is of this phase.

    Before: it is eligible to shoot even though it has ever Fallen Back
    After:  it is eligible to shoot even though it has Fallen Back this turn
    """

    def dated(node: Node, around: Around) -> Node:
        if not isinstance(node, Did) or node.during:
            return node
        if context.stratagem and _asks_later_what_was_paid(ir, node, around):
            return node.but(during=_this("use"), just=False)
        if node.just:
            return node
        if context.stratagem and any(THIS_RULE in _involved(action) for action in alternatives(node.action)):
            return node.but(during=_this("use"))
        return _with_its_time(node, around)

    return rewritten(ir, dated) if any(map(_may_need_a_time, walk(ir))) else ir


def _may_need_a_time(node: object) -> bool:
    return isinstance(node, Did) and (is_undated(node) or (node.just and _is_a_payment(node)))


def _is_a_payment(did: Did) -> bool:
    return all(action.verb in ("spend", "discard") for action in alternatives(did.action))


def _asks_later_what_was_paid(ir: RuleIR, did: Did, around: Around) -> bool:
    """At a later trigger or attack, "if you discarded one" is still about the stratagem's own payment."""
    if not (_is_a_payment(did) and any(isinstance(node, When | OnAttack | Until) for node in around)):
        return False
    offers = (step for e in ir.effects for step in (e.effects if isinstance(e, May) else (e,)))
    offered = {
        action.verb for step in offers if isinstance(step, Act) for action in alternatives(step.action)
    }
    asked = {action.verb for action in alternatives(did.action)}
    return asked <= offered - verbs_of_the_triggers(around)


def _with_its_time(did: Did, around: Around) -> Did:
    verbs = {action.verb for action in alternatives(did.action)}
    triggering = verbs_of_the_triggers(around)
    if verbs <= ARRIVING & triggering:
        return did.but(just=True)
    if all(map(_is_a_move, alternatives(did.action))):
        return did.but(during=_this("turn"))
    if isinstance(asked := around[-1], Holds) and (made := _when_it_was_made(asked.subject)):
        return did.but(during=made)
    together = around[-1].conditions if isinstance(around[-1], AllOf) else ()
    times = {part.during for part in walk((did, *together)) if isinstance(part, Did) and part.during}
    if isinstance(around[-2], AllOf):
        times |= {part.during for part in around[-2].conditions if isinstance(part, Did) and part.during}
    follows = any(isinstance(part, Roll) and part.resulting for part in walk(did))
    needed = not needs_no_time(did, around)
    if len(times) == 1 and (needed or follows):
        return did.but(during=times.pop())
    if not needed:
        return did
    if all(action.verb in ARRIVING or _is_in_a_move(action) for action in alternatives(did.action)):
        return did.but(during=_this("turn"))
    standing = not any(isinstance(node, When) or (isinstance(node, RuleIR) and node.when) for node in around)
    if verbs <= _FOR_GOOD or (standing and did.action == Action(verb="be_destroyed")):
        return did.but(during=Timing(period="battle"))
    return did.but(during=_this("phase")) if triggering & ATTACKING else did


def _when_it_was_made(thing: Node) -> Timing | None:
    """What "attacks made this phase" did, they did this phase."""
    filters = thing.filters if isinstance(thing, Selector) and thing.noun == "attack" else ()
    return next((part.during for part in filters if isinstance(part, Did)), None)


def _involved(action: Action) -> list[Node]:
    return [detail.thing for detail in action.details if isinstance(detail, Involving)]


def _is_a_move(action: Action) -> bool:
    return action.verb == "remain_stationary" or makes_a_move(action)


def _is_in_a_move(action: Action) -> bool:
    return stated_noun(action.object) == "move"


def _this(period: Period) -> Timing:
    return Timing(period=period, which="current")


@node_pass
def those_that_do_so(node: Scope | RuleIR) -> Node:
    """What is said of "units that do so" happens to each unit as it does so.

    Before: units can disembark from it; units that are doing so cannot declare a charge this turn
    After:  units can disembark from it; when doing so, that unit cannot declare a charge this turn
    """
    if isinstance(node, Until):
        return node.but(effects=_as_each_does_so(node.effects, node))
    return map_bodies(node, lambda body: _as_each_does_so(_joined_to_the_permission(body), None))


def _as_each_does_so(body: Effects, lasting: Until | None) -> Effects:
    for at, effect in enumerate(body[:-1]):
        match effect:
            case Act(modality="can" | "eligible", subject=Selector(quantifier="all") as units):
                end = at + 1
                while end < len(body) and _is_about_those_that_do(body[end]):
                    end += 1
                if said := body[at + 1 : end]:
                    units, each = labelled(units)
                    steps = _under_one_duration(tuple(_said_of(step, each) for step in said), lasting)
                    how = DoingSo(effects=steps, span=span_over(*said))
                    return (*body[:at], effect.but(subject=units), how, *body[end:])
    return body


def _joined_to_the_permission(body: Effects) -> Effects:
    """Takes a later sentence about them into the duration that holds the permission, if it has the same."""
    for at, later in enumerate(body[1:]):
        match body[at], later:
            case (
                Until(
                    effects=[*before, Act(subject=Selector() as units) as permission, DoingSo() as how]
                ) as first,
                Until() as later,
            ) if first.ends == later.ends and _is_about_those_that_do(later):
                units, each = labelled(units)
                steps = _under_one_duration((*how.effects, _said_of(later, each)), None)
                how = how.but(effects=steps, span=span_over(how, later))
                inside = (*before, permission.but(subject=units), how)
                return (*body[:at], first.but(effects=inside, span=span_over(first, later)), *body[at + 2 :])
    return body


def _is_about_those_that_do(effect: Effect) -> bool:
    if isinstance(effect, Scope):
        return bool(effect.effects) and all(map(_is_about_those_that_do, effect.effects))
    return isinstance(effect, Act | SetState) and _is_those_that_do(effect.subject)


def _is_those_that_do(node: Node) -> bool:
    return isinstance(node, Selector) and node.filters == (_DOES_SO,) and not node.label


def _said_of(effect: Effect, each: Ref) -> Effect:
    def replaced(node: Node) -> Node:
        return each.but(span=node.span) if _is_those_that_do(node) else with_children(node, replaced)

    return with_children(effect, replaced)


def _under_one_duration(steps: Effects, lasting: Until | None) -> Effects:
    """A step with no duration of its own has that of the permission, or else lasts for the turn."""
    found: list[Effect] = []
    for step in steps:
        if not isinstance(step, Until):
            step = lasting.but(effects=(step,), span=step.span) if lasting else until_end_of("turn", (step,))
        if found and isinstance(last := found[-1], Until) and last.ends == step.ends:
            found[-1] = last.but(effects=last.effects + step.effects, span=span_over(last, step))
        else:
            found.append(step)
    return tuple(found)


@node_pass
def used_then_is_now(node: Holds) -> Node:
    """To ask in which phase this stratagem is used is to ask which phase it is.

    Before: if this Stratagem is used in the Fight phase
    After:  if it is the Fight phase
    """
    match node.predicate:
        case Did(action=action, during=Timing(phase=str(), which=None) as phase):
            if node.subject == THIS_RULE and action == Action(verb="be_used"):
                return During(timing=phase, span=node.span)
    return node

"""Passes that tie a rule's bans to the use, or the step, that they govern."""

from warlex.model import ir
from warlex.model.ir.edits import referred_to_in
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.engine import Context, node_pass, rule_pass
from warlex.rules.normalise.nodes import (
    THIS_RULE,
    YOU,
    Effects,
    labelled,
    makes_a_move,
    map_bodies,
    span_over,
    stated_noun,
)

_WITH_THIS_STRATAGEM = ir.Involving(preposition="with", thing=THIS_RULE)
_SURGE = ir.Action(
    verb="make", object=ir.Selector(noun="move", quantifier="a", filters=(ir.State(state="surge"),))
)


@rule_pass
def ban_is_on_this_stratagem(rule: ir.RuleIR, context: Context) -> ir.RuleIR:
    """A restriction on what is targeted, selected or returned binds this stratagem, and no other rule.

    Before: RESTRICTIONS: You cannot select an engaged unit.
    After:  RESTRICTIONS: You cannot target an engaged unit with this Stratagem.
    """
    return rule.but(
        targeting=tuple(_tied(ban, rule) for ban in rule.targeting),
        restrictions=tuple(_tied(ban, rule) for ban in rule.restrictions),
    )


def _tied(ban: Effect, rule: ir.RuleIR) -> Effect:
    if not (isinstance(ban, ir.Act) and ban.modality == "cannot" and isinstance(ban.action, ir.Action)):
        return ban
    action = ban.action
    if ban.subject == YOU and action.verb in ("select", "target") and stated_noun(action.object) == "unit":
        bare = not action.purpose and all(isinstance(detail, ir.Proviso) for detail in action.details)
        # Where a step selects too, the ban may be on that.
        selects = action.verb == "select" and any(isinstance(n, ir.Select) for n in ir.walk(rule.effects))
        if bare and not selects:
            details = (_WITH_THIS_STRATAGEM, *action.details)
            return ban.but(action=action.but(verb="target", details=details))
    if action == ir.Action(verb="be_returned") and isinstance(ban.subject, ir.Selector):
        returning = action.but(verb="return", object=ban.subject)
        return ban.but(subject=THIS_RULE, action=ir.Action(verb="be_used", purpose=returning, span=ban.span))
    return ban


@rule_pass
def demand_is_on_the_targets(rule: ir.RuleIR, context: Context) -> ir.RuleIR:
    """What the restrictions demand of the targets is needed for choosing them.

    Before: TARGET: Up to two units #1. RESTRICTIONS: Units #1 must be unengaged.
    After:  TARGET: Up to two units #1. Units #1 must be unengaged.
    """
    demands = tuple(each for each in rule.restrictions if isinstance(each, ir.Require))
    if not (demands and rule.targets):
        return rule
    others = tuple(each for each in rule.restrictions if not isinstance(each, ir.Require))
    later = {n.label for n in ir.walk((*rule.effects, *others)) if isinstance(n, ir.Selector | ir.Group)}
    if any(ref.label in later for demand in demands for ref in referred_to_in(demand)):
        return rule
    return rule.but(targeting=(*rule.targeting, *demands), restrictions=others)


@rule_pass
def several_are_of_that_target(rule: ir.RuleIR, context: Context) -> ir.RuleIR:
    """A ban on targeting several units counts those of the one target that can be so many, and no others.

    Before: TARGET: Up to two BEAST units #1, and one enemy unit. You cannot target two units unless…
    After:  TARGET: Up to two BEAST units #1, and one enemy unit. You cannot target two of units #1 unless…
    """
    several = [each for each in rule.targets if not (isinstance(each, ir.Selector) and each.count == 1)]
    match several:
        case [ir.Selector(noun="unit") as units] if len(rule.targets) > 1:
            known, ref = labelled(units)
            counted = rule.but(
                targeting=tuple(_among(ref, ban) for ban in rule.targeting),
                restrictions=tuple(_among(ref, ban) for ban in rule.restrictions),
            )
            if counted != rule:
                return counted.but(targets=tuple(known if each is units else each for each in rule.targets))
    return rule


def _among(targets: ir.Ref, ban: Effect) -> Effect:
    match ban:
        case ir.Act(
            action=ir.Action(
                verb="target", object=ir.Selector(noun="unit", count=int(count), filters=[]) as units
            ) as action
        ) if count > 1 and _WITH_THIS_STRATAGEM in action.details:
            among = ir.Relation(relation="among", object=targets.but(span=units.span), span=units.span)
            return ban.but(action=action.but(object=units.but(filters=(among,))))
    return ban


@node_pass
def each_name_is_a_stratagem(node: ir.Action) -> ir.Action:
    """In a list of what a unit is targeted with, the last name's "Stratagem" is said of every name.

    Before: targeted with either the Ash Volley or Soot Volley Stratagems
    After:  targeted with either the Ash Volley Stratagem or the Soot Volley Stratagem
    """
    if node.verb not in ("target", "be_targeted"):
        return node
    details = (
        detail.but(thing=_as_stratagems(detail.thing))
        if isinstance(detail, ir.Involving) and isinstance(detail.thing, ir.Group)
        else detail
        for detail in node.details
    )
    return node.but(details=tuple(details))


def _as_stratagems(group: ir.Group) -> ir.Group:
    if stated_noun(group.members[-1]) != "stratagem":
        return group
    members = (m.but(noun=m.noun or "stratagem") if isinstance(m, ir.Named) else m for m in group.members)
    return group.but(members=tuple(members))


@node_pass
def ban_on_embarking_covers_the_move(node: ir.Scope | ir.RuleIR) -> ir.Node:
    """A unit embarks as it ends a move, so a ban on that starts before the move that it is given with.

    Before: it can make a Normal move; until the end of the turn, it cannot embark
    After:  until the end of the turn, it cannot embark; it can make a Normal move
    """

    def ordered(body: Effects) -> Effects:
        if len(body) > 1 and _bars_embarking_after(*body[-2:]):
            return (*body[:-2], body[-1], body[-2])
        return body

    return map_bodies(node, ordered)


def _bars_embarking_after(step: Effect, later: Effect) -> bool:
    match step, later:
        case ir.Act(
            modality="can" | "must",
            subject=ir.Role() | ir.Ref() as mover,
            action=move,
        ), ir.Until(effects=bans) if makes_a_move(move):
            verbs = [
                _barred(ban) if isinstance(ban, ir.Act) and ban.subject == mover else None for ban in bans
            ]
            # A ban on any other deed could bar the move itself.
            return "embark" in verbs and set(verbs) <= {"embark", "declare", "shoot"}
    return False


def _barred(ban: ir.Act) -> str | None:
    barred = ban.modality in ("cannot", "ineligible")
    return ban.action.verb if barred and isinstance(ban.action, ir.Action) else None


@node_pass
def ban_is_on_this_surge(node: ir.RuleIR) -> ir.RuleIR:
    """Many rules give a Surge move, and each says when "a unit" cannot make its own.

    Before: it can make a Surge move; a unit cannot make a Surge move while it is engaged
    After:  it can make a Surge move; a unit cannot make a Surge move by this ability while it is engaged
    """

    def tied(effect: Effect) -> Effect:
        match effect:
            case ir.While(
                condition=ir.Holds(subject=ir.Selector(filters=[])),
                effects=[ir.Act(modality="cannot", action=ir.Action() as action) as ban],
            ) if action == _SURGE and _gives_a_surge(node):
                by = ir.Involving(preposition="by", thing=THIS_RULE)
                return effect.but(effects=(ban.but(action=action.but(details=(by,))),))
        return effect

    return node.but(effects=tuple(map(tied, node.effects)))


def _gives_a_surge(rule: ir.RuleIR) -> bool:
    offers = (part.action for part in ir.walk(rule) if isinstance(part, ir.Act) and part.modality == "can")
    return any(isinstance(action, ir.Action) and action.but(details=()) == _SURGE for action in offers)


@node_pass
def leave_to_use_it_is_no_step(node: ir.RuleIR) -> ir.RuleIR:
    """Leave to use a stratagem on its target in spite of something is no further use of it.

    Before: TARGET: One unit. You can use this Stratagem on that unit even though it was just destroyed.
    After:  TARGET: One unit. Even if it was just destroyed.
    """
    return node.but(targeting=tuple(map(_as_an_excuse, node.targeting))) if node.targeting else node


def _as_an_excuse(leave: Effect) -> Effect:
    match leave:
        case ir.May(
            by=None,
            effects=[
                ir.Act(
                    modality="must",
                    action=ir.Action(
                        verb="use",
                        object=ir.Role(role="this_ability"),
                        details=[
                            ir.Involving(preposition="on", thing=ir.Role() | ir.Ref() | ir.UnitOf()),
                            ir.Proviso(proviso="even_if") as excuse,
                        ],
                    ),
                ) as use
            ],
        ):
            return ir.Despite(condition=excuse.condition, span=span_over(leave, use))
    return leave

"""Passes that part what the player does from what a unit or model does."""

from warlex.model import ir
from warlex.model.ir.descriptions import Thing
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import A_UNIT, YOU, Around, labelled, rewritten

_ELIGIBLE = ir.State(state="eligible")


@node_pass
def issuer_gives_the_order(node: ir.When) -> ir.When:
    """The Order that you direct as a model issues one is that model's, and no second one.

    Before: each time a WARDEN model #1 issues an Order, select a unit; you must issue it to that unit
    After:  each time a WARDEN model #1 issues an Order, select a unit; model #1 must issue it to that unit
    """
    match node.triggers:
        case [
            ir.Trigger(
                events=[ir.Event(subject=ir.Selector() as model, action=ir.Action(verb="issue")) as event]
            ) as trigger
        ] if any(map(_you_must_issue, node.effects)):
            model, issuer = labelled(model)
            steps = (step.but(subject=issuer) if _you_must_issue(step) else step for step in node.effects)
            return node.but(triggers=(trigger.but(events=(event.but(subject=model),)),), effects=tuple(steps))
    return node


def _you_must_issue(step: Effect) -> bool:
    match step:
        case ir.Act(modality="must", action=ir.Action(verb="issue", object=ir.Ref())):
            return step.subject == YOU
    return False


@node_pass
def limit_is_on_enabling(node: ir.RuleIR) -> ir.RuleIR:
    """Where you enable units to perform a rule's options, a limit on you counts how often you do that.

    Before: you can enable a unit to perform a Feint; you can only perform the same Feint once per phase
    After:  …; you can only enable a unit to perform the same Feint once per phase
    """

    def enabling(part: ir.Node, _: Around) -> ir.Node:
        match part:
            case ir.LimitAct(action=ir.Action(verb="perform") as deed) if part.subject == YOU:
                return part.but(action=ir.Action(verb="enable", object=A_UNIT, purpose=deed, span=deed.span))
        return part

    return rewritten(node, enabling) if _enabled_by(node) else node


def _enabled_by(rule: ir.RuleIR) -> list[Thing | None]:
    """Whom a rule lets you enable to perform its options."""
    if not any(isinstance(effect, ir.DefineOptions) for effect in rule.effects):
        return []
    deeds = (part for part in ir.walk(rule.effects) if isinstance(part, ir.Action))
    return [deed.object for deed in deeds if deed.verb == "enable"]


@node_pass
def enabled_unit_takes_the_step(node: ir.RuleIR) -> ir.RuleIR:
    """The eligible unit of an option's step is the one that you enabled, and is not picked or tested again.

    Before: enable the relevant eligible unit to perform a Feint; Low Feint: one eligible unit can move
    After:  …; Low Feint: one unit that is the performer can move
    """

    def performing(part: ir.Node, around: Around) -> ir.Node:
        match part, around[-1]:
            case ir.Act(subject=ir.Selector(count=1) as unit), ir.Option(when=when):
                if _ELIGIBLE in unit.filters and _ELIGIBLE not in ir.walk(when):
                    rest = (each for each in unit.filters if each != _ELIGIBLE)
                    it = ir.Is(thing=ir.Role(role="the_performer", span=unit.span), span=unit.span)
                    return part.but(subject=unit.but(filters=(*rest, it)))
        return part

    tested = any(_ELIGIBLE in ir.walk(unit) for unit in _enabled_by(node))
    return rewritten(node, performing) if tested else node


@node_pass
def activated_by_you(node: ir.Event) -> ir.Event:
    """The opponent's army may have the same options, and a rule waits only for your own.

    Before: when a Hymn is activated
    After:  when you activate a Hymn
    """
    match node:
        case ir.Event(subject=ir.Selector(noun="instance", filters=[ir.Called()]) as option):
            if node.action == ir.Action(verb="be_activated"):
                return node.but(subject=YOU, action=node.action.but(verb="activate", object=option))
    return node


@node_pass
def removed_by_anyone(node: ir.Event) -> ir.Event:
    """A removal that names no doer is not done by whoever acts in the trigger around it.

    Before: when a unit is destroyed, before removing the last model in that unit
    After:  when a unit is destroyed, before the last model in that unit is removed
    """
    match node:
        case ir.Event(subject=None, action=ir.Action(verb="remove", object=removed) as action) if removed:
            return node.but(subject=removed, action=action.but(verb="be_removed", object=None))
    return node


@node_pass
def target_is_the_stratagems(node: ir.When) -> ir.When:
    """What you target as you use a stratagem, you target with that stratagem.

    Before: when you target this unit with the Ash Volley Stratagem, you can target a unit within 9"
    After:  when you target this unit with the Ash Volley Stratagem, you can target a unit within 9" with it
    """
    match node.triggers, node.effects:
        case (
            [
                ir.Trigger(
                    events=[ir.Event(action=ir.Action(verb="target", details=[ir.Involving() as means]))]
                )
            ],
            [ir.May(effects=[ir.Act(action=ir.Action(verb="target", details=[]) as aim) as step]) as offer],
        ) if step.subject == YOU and isinstance(means.thing, ir.Named) and means.thing.noun == "stratagem":
            aimed = step.but(action=aim.but(details=(means,)))
            return node.but(effects=(offer.but(effects=(aimed,)),))
    return node

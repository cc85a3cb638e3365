"""Passes that give a deed or a named state to the one whose it is."""

from warlex.model.ir import (
    Act,
    Action,
    Called,
    Event,
    Node,
    OnAttack,
    Proviso,
    Ref,
    Relation,
    Role,
    RuleIR,
    Selector,
    When,
    walk,
)
from warlex.model.ir.descriptions import Thing
from warlex.rules.normalise.engine import Context, node_pass, rule_pass
from warlex.rules.normalise.nodes import Around, is_same, refers_to, rewritten
from warlex.rules.normalise.things import whole_unit

_THIS_MODEL, _THIS_UNIT = Role(role="this_model"), Role(role="this_unit")


@rule_pass
def marked_by_a_unit(ir: RuleIR, context: Context) -> RuleIR:
    """Units mark, and not their models: the one that the trigger gives a part, or else the attacker's own.

    Before: each time this unit is a Beacon unit, each time a model attacks their Lit unit
    After:  each time this unit is a Beacon unit, each time a model attacks the Lit unit marked by this unit
    """

    def marked(node: Node, around: Around) -> Node:
        match node, around[-2:]:
            case OnAttack(by=Selector(label=int(label)) as by) as attack, _ if not refers_to(attack, label):
                # Nothing speaks of the one model any more, so its unit can stand for it.
                used = sum(isinstance(part, Ref) and part.label == label for part in walk(ir))
                if used == 1 and _is_marked(attack.against):
                    return whole_unit.rewrite(attack.but(by=by.but(label=None)))
            case Relation(relation="belonging_to", object=Ref(noun="model") as owner), [
                OnAttack(by=Selector() as attacker),
                Selector(noun="unit", filters=[Called(), _]),
            ] if is_same(attacker, owner) and (marker := _marker(attacker, around)):
                return node.but(relation="marked_by", object=marker.but(span=owner.span))
        return node

    return rewritten(ir, marked) if any(isinstance(node, Called) for node in walk(ir)) else ir


def _is_marked(thing: Thing | None) -> bool:
    filters = thing.filters if isinstance(thing, Selector) else ()
    return any(isinstance(part, Relation) and part.relation == "marked_by" for part in filters)


def _marker(attacker: Selector, around: Around) -> Thing | None:
    triggers = [trigger for node in around if isinstance(node, When) for trigger in node.triggers]
    match [event for trigger in triggers for event in trigger.events], attacker.filters:
        case [Event(subject=Role() | Ref() as unit, action=Action(verb="be"))], _:
            return unit
        case [], [Relation(relation="in", object=Role() | Ref() as unit)]:
            return unit
    return None


@node_pass
def same_deed_same_doer(node: When) -> When:
    """What a model is doing, it goes on to do itself, though its unit has been spoken of since.

    Before: each time this model issues an Order, if this unit is engaged, this unit can issue that Order to…
    After:  each time this model issues an Order, if this unit is engaged, this model can issue that Order to…
    """
    match [event for trigger in node.triggers for event in trigger.events]:
        case [Event(action=Action(object=Selector(label=int())) as deed) as event]:

            def by_the_model(step: Node, _: Around) -> Node:
                match step:
                    case Act(action=Action() as action) if step.subject == _THIS_UNIT:
                        if action.verb == deed.verb and is_same(deed.object, action.object):
                            return step.but(subject=_THIS_MODEL.but(span=step.subject.span))
                return step

            return rewritten(node, by_the_model) if event.subject == _THIS_MODEL else node
    return node


@node_pass
def pretence_is_the_preventers(node: Action) -> Action:
    """An "as if" excuses the one who prevents a deed, and is no part of that deed.

    Before: it can prevent that unit from {operating that Hatchway as if this model were within 1" of it}
    After:  it can {prevent that unit from operating that Hatchway} as if this model were within 1" of it
    """
    match node:
        case Action(
            verb="prevent", purpose=Action(details=[*rest, Proviso(proviso="as_if") as excuse]) as deed
        ):
            return node.but(purpose=deed.but(details=tuple(rest)), details=(*node.details, excuse))
    return node

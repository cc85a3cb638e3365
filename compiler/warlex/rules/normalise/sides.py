"""Passes that say whose units are meant, in a rule that belongs to no unit."""

from warlex.model import ir
from warlex.model.ir.army_conditions import FromChapter
from warlex.model.ir.descriptions import Condition, Thing
from warlex.model.ir.edits import introduced_in
from warlex.rules.normalise.engine import Context, rule_pass
from warlex.rules.normalise.nodes import FRIENDLY, OWNERS, THAT_ATTACK, Around, refers_to, rewritten

_BETTER_IF_HIGHER = ("move", "toughness", "wounds", "objective_control", "attacks", "strength", "damage")
_DRAWBACKS = ("hazardous", "one shot")


@rule_pass
def army_helps_its_own(rule: ir.RuleIR, context: Context) -> ir.RuleIR:
    """What an army's or a detachment's rule only helps is its own, though the words give it no side.

    So is a unit in a state that the rule gives only to its own, since other armies' rules use the same names.

    Before: ranged weapons equipped by BEAST models have [ASSAULT]
    After:  ranged weapons equipped by friendly BEAST models have [ASSAULT]
    """
    if context.owned:
        return rule
    givings = [node for node in ir.walk(rule) if isinstance(node, ir.SetState)]

    def sided(node: ir.Node, _: Around) -> ir.Node:
        found = _whom_it_is_about(node)
        if found is None:
            return node
        bodies, said = found
        if bodies.noun not in ("unit", "model", None) or not said or not all(map(_is_a_sort, said)):
            return node
        # A state that the rule gives is had by whomever it gives it to.
        if holders := [giving.subject for giving in givings if giving.state in said]:
            yours = not bodies.filters and all(_is_yours(holder, rule) for holder in holders)
        else:
            yours = _only_helps(node, bodies, attacking=False)
        if not yours:
            return node
        own = bodies.but(filters=(*bodies.filters, FRIENDLY.but(span=bodies.span)))
        return rewritten(node, lambda part, _: own if part is bodies else part)

    return rewritten(rule, sided)


def _whom_it_is_about(node: ir.Node) -> tuple[ir.Selector, tuple[Condition, ...]] | None:
    """The things that an effect opens with, and all that describes them."""
    match node:
        case ir.While(
            condition=ir.Holds(subject=ir.Selector(filters=[]) as it, predicate=ir.Called() as state)
        ):
            return it, (state,)
        case (
            ir.OnAttack(by=ir.Selector() as it)
            | ir.While(condition=ir.Holds(subject=ir.Selector() as it))
            | ir.When(triggers=[ir.Trigger(events=[ir.Event(subject=ir.Selector() as it)])])
            | ir.Grant(subject=ir.Selector(quantifier="all") as it)
            | ir.ModifyCharacteristic(subject=ir.Selector(quantifier="all") as it)
        ):
            return it, it.filters
    return None


def _is_yours(thing: Thing | None, rule: ir.RuleIR) -> bool:
    match thing:
        case ir.Ref():
            return _is_yours(introduced_in(rule).get(thing.label), rule)
        case ir.Selector(filters=filters):
            wholes = (f.object for f in filters if isinstance(f, ir.Relation) and f.relation == "among")
            return FRIENDLY in filters or any(_is_yours(whole, rule) for whole in wholes)
    return False


def _is_a_sort(part: Condition) -> bool:
    """True for a description that either army's units could fit, and that ties them to nothing else."""
    match part:
        case ir.AnyOf() | ir.AllOf():
            return all(map(_is_a_sort, part.conditions))
        case ir.Not():
            return _is_a_sort(part.condition)
        case ir.Relation(relation="having", object=ir.Ability()) | ir.Keyword() | ir.Called():
            return True
    return isinstance(part, FromChapter)


def _only_helps(effect: ir.Node, bodies: ir.Selector, *, attacking: bool) -> bool:
    """`attacking` is true inside an attack that they make."""

    def is_theirs(thing: Thing | None) -> bool:
        if thing == THAT_ATTACK:
            return attacking
        return thing is bodies or (thing is not None and refers_to(thing, bodies.label))

    match effect:
        case ir.OnAttack():
            # Whoever attacks your units is an enemy.
            on_yours = effect.against in OWNERS or FRIENDLY in getattr(effect.against, "filters", ())
            if on_yours or not is_theirs(effect.by):
                return False
            return all(_only_helps(inner, bodies, attacking=True) for inner in effect.effects)
        case ir.Scope():
            inside = (*effect.effects, *(effect.usual if isinstance(effect, ir.Instead) else ()))
            # A ban on what something else takes the place of is no harm in itself.
            swapped = [inner.action for inner in inside if isinstance(inner, ir.InPlaceOf)]
            rest = (inner for inner in inside if not (isinstance(inner, ir.Act) and inner.action in swapped))
            return all(_only_helps(inner, bodies, attacking=attacking) for inner in rest)
        case ir.Grant(operation="gain", granted=ir.Ability(ability=ability)):
            return is_theirs(effect.subject) and ability.name not in _DRAWBACKS
        case ir.Grant(operation="gain", granted=ir.Named(noun="keyword", name=name)):
            # A Chapter's keywords are given as its own army is mustered.
            mustered = any(isinstance(part, FromChapter) for part in bodies.filters)
            return is_theirs(effect.subject) and (name == "FLY" or mustered)
        case ir.ModifyCharacteristic(operation=operation):
            more = operation == "add" and effect.characteristic in _BETTER_IF_HIGHER
            return is_theirs(effect.subject) and (more or operation == "improve")
        case ir.ModifyRoll(operation="add") | ir.Reroll(optional=True):
            return attacking and set(effect.roll.types) <= {"hit", "wound", "damage"}
        case ir.IgnoreModifiers(optional=True):
            return attacking
    return False

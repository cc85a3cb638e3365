"""Puts the description of a thing where it is first needed, and fixes it while its words are still true."""

from warlex.model import ir
from warlex.model.ir.army_conditions import FromChapter
from warlex.model.ir.base import SomeTree, map_children
from warlex.model.ir.edits import introduced_in, referred_to_in, replaced
from warlex.model.ir.scopes import Effect
from warlex.rules.bind.mentions import OWN_ROLES, THIS_UNIT, referent_of
from warlex.rules.bind.regroup.shared import Effects, verb_of

_THE_ATTACKER = ir.Role(role="the_attacking_unit")
_ATTACKERS = (_THE_ATTACKER, ir.UnitOf(model=ir.Role(role="the_attacking_model")))
_HAS_IT = ir.Relation(relation="having", object=ir.Role(role="this_ability"))
# No source writes a label, and those of the binder start above this one.
_SPARE_LABEL = 997


def condition_introduces_its_subject(scope: Effect) -> Effects | None:
    """ "BEAST units have Stealth while they are engaged" asks that of each by itself."""
    if not isinstance(scope, ir.If | ir.While):
        return None
    asked = referred_to_in(scope.condition)
    things = introduced_in(scope.effects) if asked else {}
    ref = next((ref for ref in asked if ref.label in things), None)
    if ref is None or things[ref.label].quantifier not in ("a", "all"):
        return None
    thing = things[ref.label]
    match scope.condition:
        case ir.Holds(predicate=FromChapter()):
            # That never changes, and normalising makes it a filter.
            return None
        case ir.Holds(subject=subject) as test if subject == ref:
            pass
        case ir.Not(condition=ir.Holds(subject=subject) as test) as negation if subject == ref:
            test = test.but(predicate=negation.but(condition=test.predicate), span=negation.span)
        case _:
            return None
    scope = replaced(scope, thing, ref)
    return (scope.but(condition=test.but(subject=thing.but(quantifier="a"))),)


def trigger_introduces_the_user(scope: Effect) -> Effects | None:
    """In "one model can use it when its unit is targeted", the trigger finds the model that may."""
    match scope:
        case ir.When(triggers=[trigger], effects=[ir.May(by=ir.Selector(count=1) as user) as may]):
            ref = referent_of(user)
            if first := next((found for found in referred_to_in(trigger) if found == ref), None):
                trigger = _with_the_first(trigger, first, user)
                return (scope.but(triggers=(trigger,), effects=(may.but(by=ref.but(span=user.span)),)),)
    return None


def _with_the_first(node: SomeTree, first: ir.Ref, thing: ir.Selector) -> SomeTree:
    return map_children(node, lambda part: thing if part is first else _with_the_first(part, first, thing))


def definition_leaves_the_ability(scope: Effect) -> Effects | None:
    """What a named state means holds once, however many units have the ability that gives it."""
    if not isinstance(scope, ir.GrantRule):
        return None
    definitions = tuple(filter(_defines_a_state, scope.effects))
    own = tuple(effect for effect in scope.effects if effect not in definitions)
    return (scope.but(effects=own), *definitions) if definitions and own else None


def _defines_a_state(effect: Effect) -> bool:
    match effect:
        case ir.While(condition=ir.Holds(subject=ir.Selector(), predicate=ir.Called())):
            owned = any(isinstance(node, ir.Role) and node.role in OWN_ROLES for node in ir.walk(effect))
            return not owned and {ref.label for ref in referred_to_in(effect)} <= introduced_in(effect).keys()
    return False


def just_is_settled_at_once(scope: Effect) -> Effects | None:
    """ "The unit that just destroyed yours" is picked out before a duration, and not at each later attack."""
    if not isinstance(scope, ir.Until):
        return None
    sides = tuple((effect.by, effect.against) for effect in scope.effects if isinstance(effect, ir.OnAttack))
    changes = (effect for effect in scope.effects if isinstance(effect, ir.Grant | ir.ModifyCharacteristic))
    for thing in introduced_in((*sides, *(change.subject for change in changes))).values():
        recent = thing.quantifier == "the" and any(map(_has_just_happened, thing.filters))
        if recent and introduced_in(scope).keys().isdisjoint(ref.label for ref in referred_to_in(thing)):
            return ir.Select(selected=thing, span=thing.span), replaced(scope, thing, referent_of(thing))
    return None


def _has_just_happened(part: ir.Node) -> bool:
    return isinstance(part, ir.Did) and part.just and verb_of(part) in ("destroy", "attack", "be_selected")


def attacker_is_named_before_the_reply(scope: Effect) -> Effects | None:
    """Once your unit shoots back it is the attacking unit, so the enemy that it targets needs a label."""
    match scope:
        case ir.When(triggers=[ir.Trigger(events=[event]) as trigger]) if event.subject in _ATTACKERS:
            scope = replaced(scope, _ATTACKERS[1], _THE_ATTACKER)
            acts = (node for node in ir.walk(scope.effects) if isinstance(node, ir.Action))
            if any(action.verb == "target" and action.object == _THE_ATTACKER for action in acts):
                it = ir.Is(thing=_THE_ATTACKER, span=event.span)
                enemy = ir.Selector(
                    noun="unit", quantifier="the", filters=(it,), label=_SPARE_LABEL, span=event.span
                )
                scope = replaced(scope, _THE_ATTACKER, referent_of(enemy))
                return (scope.but(triggers=(trigger.but(events=(event.but(subject=enemy),)),)),)
    return None


def holder_is_this_unit(scope: Effect) -> Effects | None:
    """In an ability that units are given, "a unit with this ability" is the one that has this copy of it."""
    if not isinstance(scope, ir.GrantRule) or not isinstance(holders := scope.subject, ir.Selector):
        return None
    events = (node for node in ir.walk(scope.effects) if isinstance(node, ir.Event))
    for one in (event.subject for event in events if isinstance(event.subject, ir.Selector)):
        same_sort = one.noun == holders.noun == "unit" and set(one.filters) - set(holders.filters) == {
            _HAS_IT
        }
        if same_sort and one.quantifier == "a":
            return (replaced(replaced(scope, one, THIS_UNIT), referent_of(one), THIS_UNIT),)
    return None


def loss_outlasts_the_condition(scope: Effect) -> Effects | None:
    """After "while this unit contains a SEER", "when that SEER is destroyed" comes just as that ends."""
    match scope:
        case ir.While(
            condition=ir.Holds(subject=ir.Role() as unit) as test,
            effects=[_, *_, ir.When(triggers=[ir.Trigger(events=[event]) as trigger]) as last],
        ) if verb_of(event) == "be_destroyed":
            parts = (part for part in ir.walk(test) if isinstance(part, ir.Relation))
            held = {referent_of(part.object): part.object for part in parts if part.relation == "containing"}
            model = held.get(event.subject) if event.subject else None
            if isinstance(model, ir.Selector) and referred_to_in(last) == [event.subject]:
                own = model.but(filters=(*model.filters, ir.Relation(relation="in", object=unit)), label=None)
                lost = trigger.but(events=(event.but(subject=own),))
                return scope.but(effects=scope.effects[:-1]), last.but(triggers=(lost,))
    return None

"""Passes that say outright which thing is meant, where the words lean on the reader to know."""

from warlex.model import ir
from warlex.model.ir.descriptions import Condition
from warlex.model.ir.edits import introduced_in, replaced
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.actions import is_into_reserves
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import (
    FRIENDLY,
    THIS_MODEL,
    THIS_UNIT,
    YOU,
    change_after_each_step,
    crossed_by,
    is_same,
    noun_of,
    refers_to,
)

_THE_SAME = ir.Role(role="the_same")
_BODYGUARD, _DESTROYED, _OTHER = (ir.State(state=state) for state in ("bodyguard", "destroyed", "other"))
_ABLE_TO_EMBARK = ir.Able(action=ir.Action(verb="embark", object=_THE_SAME))
_ON_THE_BATTLEFIELD = ir.Relation(relation="in", object=ir.Role(role="the_battlefield"))
_ENEMY = ir.State(state="enemy")
_BE_YOUR_WARLORD = ir.Action(verb="be", object=ir.Role(role="your_warlord"))
_BODIES = ("unit", "model")
_TESTS = (("battle_shock",), ("leadership",))


@node_pass
def proviso_is_for_each(node: ir.Act) -> ir.Act:
    """Leave that covers several things, provided that they are so, is tested for each by itself.

    Before: it can target enemy units #1, provided that units #1 are within 9"
    After:  it can target an enemy unit #1, provided that unit #1 is within 9"
    """
    if node.modality != "can" or not isinstance(action := node.action, ir.Action):
        return node
    involved = (detail.thing for detail in action.details if isinstance(detail, ir.Involving))
    for detail in action.details:
        match detail:
            case ir.Proviso(proviso="provided", condition=ir.Holds(subject=ir.Ref() as asked)):
                for things in (action.object, *involved):
                    if (
                        isinstance(things, ir.Selector)
                        and things.quantifier == "some"
                        and is_same(things, asked)
                    ):
                        return replaced(node, things, things.but(quantifier="a"))
    return node


@node_pass
def outcome_is_of_the_rules_test(node: ir.OnAttack) -> ir.OnAttack:
    """An attack calls for no test, so one that is asked about there is the one that the rule called for.

    Before: it must take a Battle-shock test; each time it attacks, if the Battle-shock test was failed…
    After:  it must take a Battle-shock test; each time it attacks, if such a Battle-shock test was failed…
    """
    for at, effect in enumerate(node.effects):
        match effect:
            case ir.If(condition=ir.Holds(subject=ir.Roll(subject=None) as test)) if test.types in _TESTS:
                if not (test.own or test.resulting or any(map(_takes_a_test, ir.walk(node.effects[:at])))):
                    return replaced(node, test, test.but(own=True))
    return node


def _takes_a_test(node: object) -> bool:
    return isinstance(node, ir.Action) and isinstance(node.object, ir.Roll)


@node_pass
def relation_that_is_meant(node: ir.Selector) -> ir.Selector:
    """A Leader leads its Bodyguard, a marker has the range, and a transport that can be boarded has room.

    Before: one objective marker within range of this model
    After:  one objective marker such that this model is within range of it
    """
    filters = tuple(_as_meant(part, node) for part in node.filters)
    return node if filters == node.filters else node.but(filters=filters)


def _as_meant(part: Condition, things: ir.Selector) -> Condition:
    match things.noun, part:
        case "unit", ir.Relation(relation="belonging_to", object=leader) if _BODYGUARD in things.filters:
            return part.but(relation="led_by") if noun_of(leader) in _BODIES else part
        case "objective_marker", ir.Within(range="range", of=body) if body and noun_of(body) in _BODIES:
            near = part.but(of=_THE_SAME.but(span=part.span))
            test = ir.Holds(subject=body, predicate=near, span=part.span)
            return ir.SuchThat(condition=test, span=part.span)
        case "objective_marker", ir.State(state="friendly"):
            # "Your Ember objective markers" have that name for your army, whoever controls them.
            if any(isinstance(other, ir.Called) for other in things.filters):
                army = ir.Role(role="your_army", span=part.span)
                return ir.Relation(relation="belonging_to", object=army, span=part.span)
        case _, ir.Relation(relation="among", object=ir.Selector(quantifier="some" | "all") as whole):
            # Any of your markers is any marker of yours, so "another" has only one thing to be set against.
            if things.quantifier in ("a", "some") and whole.noun == things.noun and not whole.label:
                return ir.AllOf(conditions=whole.filters, span=part.span) if whole.filters else part
        case _, ir.SuchThat(condition=ir.Holds() as test) if things.count:
            if test.predicate == _ABLE_TO_EMBARK:
                return ir.Relation(relation="with_room_for", object=test.subject, span=part.span)
            match test.predicate:
                # Nothing can be attached in play, so the question is what its datasheet allows.
                case ir.Able(action=ir.Action(verb="be_attached"), during=None) as able:
                    return part.but(condition=test.but(predicate=able.but(normally=True)))
    return part


@node_pass
def other_choice_is_another_sort(node: ir.Group) -> ir.Group:
    """Only one of two choices is taken, so "other" things are those that are not of the first one's sort.

    Before: up to two BEAST units, or one other unit
    After:  up to two BEAST units, or one non-BEAST unit
    """
    match node.conjunction, node.members:
        case "or", [ir.Selector() as first, ir.Selector() as second] if _OTHER in second.filters:
            own = [part for part in first.filters if part not in second.filters]
            sort = tuple(part for part in own if part != _DESTROYED)
            if first.noun != second.noun or not first.count or not sort or not all(map(_is_keywords, sort)):
                return node
            span = second.filters[second.filters.index(_OTHER)].span
            excluded = sort[0] if len(sort) == 1 else ir.AllOf(conditions=sort, span=span)
            # In "one destroyed BEAST model or two other models", those are destroyed too.
            shared = (part for part in own if part == _DESTROYED)
            rest = (part for part in second.filters if part != _OTHER)
            filters = (*shared, *rest, ir.Not(condition=excluded, span=span))
            return node.but(members=(first, second.but(filters=filters)))
    return node


def _is_keywords(condition: Condition) -> bool:
    return all(isinstance(part, ir.Keyword | ir.AnyOf | ir.AllOf) for part in ir.walk(condition))


@node_pass
def targets_are_selected_together(node: ir.Event) -> ir.Event:
    """All the targets of a charge or an attack are selected in one event.

    Before: after selecting all units that are targets of that charge
    After:  after selecting targets for that charge
    """
    match node.action:
        case (
            ir.Action(
                verb="select",
                object=ir.Selector(quantifier="all", label=None, filters=[ir.Relation() as targeted]),
                details=[],
                purpose=None,
            ) as action
        ) if targeted.relation == "targeted_by":
            deed = ir.Involving(preposition="for", thing=targeted.object, span=targeted.span)
            return node.but(action=action.but(verb="select_targets", object=None, details=(deed,)))
    return node


@node_pass
def state_is_given_to_the_unit(node: ir.RuleIR) -> ir.RuleIR:
    """Where a rule asks whether its unit is in a state, the deed that gives the state is done to the unit.

    Before: you can Kindle this model; while this unit is Kindled…
    After:  you can Kindle this unit; while this unit is Kindled…
    """
    states = {state for effect in node.effects if (state := _state_asked_of_this_unit(effect))}
    for part in ir.walk(node.effects) if states else ():
        match part:
            case ir.Action(verb="perform", object=ir.Named(name=verb), details=[ir.Involving() as on]):
                if on.thing == THIS_MODEL and not states.isdisjoint((f"{verb}d", f"{verb}ed")):
                    return replaced(node, on, on.but(thing=THIS_UNIT.but(span=on.thing.span)))
    return node


def _state_asked_of_this_unit(effect: Effect) -> str | None:
    match effect:
        case ir.While(condition=ir.Holds(subject=subject, predicate=ir.Called(name=name))):
            return name if subject == THIS_UNIT else None
    return None


@node_pass
def removed_units_are_on_the_battlefield(node: ir.May | ir.When) -> ir.Node:
    """The units that are selected to be placed into Reserves are picked from those on the battlefield.

    Before: select two friendly units #1; place units #1 into Strategic Reserves
    After:  select two friendly units #1 that are on the battlefield; place units #1 into Strategic Reserves
    """
    match node.effects:
        case [ir.Select(selected=ir.Selector(noun="unit") as units) as step, *rest]:
            if any(_places_in_reserves(later, units) for later in rest) and not _says_where(units):
                there = _ON_THE_BATTLEFIELD.but(
                    object=_ON_THE_BATTLEFIELD.object.but(span=units.span), span=units.span
                )
                return node.but(
                    effects=(step.but(selected=units.but(filters=(*units.filters, there))), *rest)
                )
    return node


def _places_in_reserves(step: Effect, units: ir.Selector) -> bool:
    match step:
        case ir.Act(modality="must", action=ir.Action(verb="place", object=placed, details=details)):
            return is_same(units, placed) and any(map(is_into_reserves, details))
    return False


def _says_where(units: ir.Selector) -> bool:
    parts = ir.walk(units.filters)
    return any(isinstance(part, ir.Relation) and part.relation in ("in", "embarked_within") for part in parts)


@node_pass
def side_goes_without_saying(node: ir.When | ir.RuleIR) -> ir.Node:
    """A model is friendly if you carry out its deed, or if it can be your Warlord.

    Before: each time an OFFICER model issues an Order, you issue it to a unit within 6"
    After:  each time a friendly OFFICER model issues an Order, you issue it to a unit within 6"
    """
    match node:
        case ir.When(triggers=[ir.Trigger(events=[ir.Event(subject=ir.Selector() as model) as event])]):
            deeds = (step.action for step in node.effects if isinstance(step, ir.Act) and step.subject == YOU)
            yours = _issues(event.action) and any(map(_issues, deeds))
        case ir.RuleIR(effects=[ir.Grant(subject=ir.Selector() as model), ir.Act() as act, *_]):
            yours = act.action == _BE_YOUR_WARLORD and is_same(model, act.subject)
        case _:
            return node
    if not yours or not all(isinstance(part, ir.Keyword) for part in model.filters):
        return node
    return replaced(node, model, model.but(filters=(FRIENDLY.but(span=model.span), *model.filters)))


def _issues(deed: ir.Node) -> bool:
    return isinstance(deed, ir.Action) and deed.verb == "issue"


@node_pass
def far_units_are_on_the_battlefield(node: ir.Select) -> ir.Select:
    """A unit in Reserves is within no distance of anything, but is not far from it either.

    Before: select one enemy unit more than 12" away from this model
    After:  select one enemy unit more than 12" away from this model that is on the battlefield
    """
    units = node.selected
    if not isinstance(units, ir.Selector) or units.noun != "unit" or not any(map(_is_far, units.filters)):
        return node
    if any(isinstance(part, ir.Within | ir.Relation) for part in units.filters):
        return node
    return node.but(selected=units.but(filters=(*units.filters, _ON_THE_BATTLEFIELD.but(span=units.span))))


def _is_far(part: Condition) -> bool:
    near = part.condition if isinstance(part, ir.Not) else None
    return isinstance(near, ir.Within) and near.distance is not None


@node_pass
def near_any_that_it_can_cross(node: ir.Scope | ir.RuleIR) -> ir.Node:
    """Leave to move through some models covers them all, and so does what is said of moving near them.

    Before: it can move through enemy models #1; when doing so, it cannot end that move engaged with #1
    After:  it can move through enemy models; when doing so, it cannot end that move engaged with enemy models
    """
    effects = node.effects
    for at, leave in enumerate(node.effects):
        if (crossed := crossed_by(leave)) is None:
            continue
        for them in crossed.members if isinstance(crossed, ir.Group) else (crossed,):
            if not (isinstance(them, ir.Selector) and them.quantifier == "some" and them.label):
                continue
            if not any(refers_to(node, label) for label in introduced_in(them.filters)):
                effects = (*effects[: at + 1], *(_near_any(them, later) for later in effects[at + 1 :]))
    return node if effects == node.effects else node.but(effects=effects)


def _near_any(them: ir.Selector, effect: Effect) -> Effect:
    match effect:
        case ir.DoingSo() | ir.Act(action=ir.Action(verb="move" | "end")):
            near = ir.Within(range="engagement_range", of=ir.Ref(label=them.label or 0, noun=them.noun))
            # Only an enemy has an Engagement Range.
            side = () if _ENEMY in them.filters else (_ENEMY,)
            return replaced(effect, near, near.but(of=them.but(label=None, filters=side + them.filters)))
    return effect


@node_pass
def subject_said_again_is_the_same(node: ir.Scope | ir.RuleIR) -> ir.Node:
    """Where a second deed of the same things speaks of what is theirs, it is that of the one that acts.

    Before: BEAST models #1 take up the space of 2 models; BEAST models can embark where #1's unit can
    After:  BEAST models #1 take up the space of 2 models; models #1 can embark where #1's unit can
    """
    return change_after_each_step(node, _by_the_same)


def _by_the_same(first: Effect, second: Effect) -> Effect:
    match first, second:
        case ir.Act(subject=ir.Selector(quantifier="all", label=int(label)) as them), ir.Act() as deed:
            if deed.subject == them.but(label=None) and refers_to(deed.action, label):
                return deed.but(subject=ir.Ref(label=label, noun=them.noun, span=deed.subject.span))
    return second

"""Ties what a rule says about a selection to that selection."""

from collections.abc import Iterator

from warlex.model import ir
from warlex.model.ir.base import span_over
from warlex.model.ir.descriptions import Condition
from warlex.model.ir.edits import referred_to_in, replaced
from warlex.model.ir.scopes import Effect
from warlex.rules.bind.mentions import YOU, referent_of
from warlex.rules.bind.regroup.shared import Effects, is_during, verb_of


def ban_narrows_the_selection(first: Effect, second: Effect) -> Effects | None:
    """ "Select one unit (you cannot select a BEAST unit)" bars no other selection, and must come in time."""
    match first, second:
        case ir.Select(selected=ir.Selector() as chosen, by=None), ir.Act(
            modality="cannot",
            action=ir.Action(verb="select", object=ir.Selector() as barred, purpose=None) as action,
        ) if second.subject == YOU and barred.noun in (chosen.noun, None):
            if tests := _barred_by(barred, action, chosen):
                test = tests[0] if len(tests) == 1 else ir.AllOf(conditions=tests, span=second.span)
                filters = (*chosen.filters, ir.Not(condition=test, span=second.span))
                return (first.but(selected=chosen.but(filters=filters), span=span_over(first, second)),)
    return None


def _barred_by(barred: ir.Selector, action: ir.Action, chosen: ir.Selector) -> tuple[Condition, ...]:
    """What a thing must be for the ban to reach it; nothing if the ban is not about one thing by itself."""
    tests = tuple(part for part in barred.filters if part not in chosen.filters)
    if barred.count not in (None, 1) or ir.State(state="same") in tests:
        return ()
    match action.details:
        case []:
            return tests
        case [ir.Proviso(proviso="unless", condition=ir.Holds() as test) as unless]:
            if test.subject == referent_of(barred):
                return *tests, ir.Not(condition=test.predicate, span=unless.span)
    return ()


def later_ban_narrows_it_too(scope: Effect) -> Effects | None:
    """The ban may also come after the steps that follow the one selection."""
    match scope:
        case ir.Scope(effects=[ir.Select() as selection, *steps, ban]) if ir.Select not in map(type, steps):
            if narrowed := ban_narrows_the_selection(selection, ban):
                return (scope.but(effects=(*narrowed, *steps)),)
    return None


def demand_stands_beside_the_selection(first: Effect, second: Effect) -> Effects | None:
    """In "select one unit (if it is the Fight phase, it must be engaged)", the demand is on that step."""
    match first, second:
        case ir.Select(), ir.If(condition=case, effects=[ir.Require() as demand]):
            if ir.Done() not in ir.walk(case):
                other = case.condition if isinstance(case, ir.Not) else ir.Not(condition=case, span=case.span)
                span = span_over(second, case, demand)
                either = ir.AnyOf(conditions=(other, demand.condition), span=span)
                return first, demand.but(condition=either, span=span)
    return None


def question_about_the_selection(first: Effect, second: Effect) -> Effects | None:
    """After a selection, "if you select a BEAST unit" asks about the unit selected."""
    match first, second:
        case ir.Select(selected=ir.Selector(count=1) as chosen), ir.If(
            condition=ir.Holds(
                subject=ir.Role(role="you"),
                predicate=ir.Does(action=action) | ir.Did(action=action, during=None),
            ) as test
        ) if (
            isinstance(action, ir.Action)
            and action.verb == "select"
            and not (action.details or action.purpose)
        ):
            sort, ref = action.object, referent_of(chosen)
            if isinstance(sort, ir.Selector) and sort.noun == chosen.noun and sort.filters:
                asked = test.but(subject=ref, predicate=ir.AllOf(conditions=sort.filters, span=sort.span))
                return first, replaced(second.but(condition=asked), referent_of(sort), ref)
    return None


def offer_names_the_targets(scope: Effect) -> Effects | None:
    """ "When selecting targets, you can select any units that…" says which can be the targets."""
    match scope:
        case ir.When(
            effects=[
                ir.May(by=None, effects=[ir.Select(selected=ir.Selector(quantifier="some") as units)]) as may
            ]
        ) if is_during(scope, "select_targets"):
            select = ir.Action(verb="select", object=units, span=may.span)
            return (scope.but(effects=(ir.Act(subject=YOU, modality="only", action=select, span=may.span),)),)
    return None


def limit_leaves_the_trigger(scope: Effect) -> Effects | None:
    """ "A unit cannot be selected for this ability twice", at the end of a list item, guards every use."""
    limits = tuple(filter(_limits_selecting, _steps_in(scope))) if isinstance(scope, ir.When) else ()
    return (_without(scope, limits), *limits) if limits else None


def _limits_selecting(effect: Effect) -> bool:
    if (
        not isinstance(effect, ir.LimitAct)
        or effect.lifted
        or effect.limit.instead_of
        or referred_to_in(effect)
    ):
        return False
    return verb_of(effect) == "be_selected" and ir.Role(role="this_ability") in ir.walk(effect)


def _steps_in(effect: Effect) -> Iterator[Effect]:
    """Those that follow another, and that no duration or further ability holds."""
    if isinstance(effect, ir.Scope) and not isinstance(effect, ir.Until | ir.While | ir.GrantRule):
        yield from effect.effects[1:]
        for inner in effect.effects:
            yield from _steps_in(inner)


def _without(effect: Effect, gone: Effects) -> Effect:
    if not isinstance(effect, ir.Scope):
        return effect
    return effect.but(effects=tuple(_without(inner, gone) for inner in effect.effects if inner not in gone))

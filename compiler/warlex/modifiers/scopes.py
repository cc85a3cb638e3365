"""Walks down a rule's scopes, gathering the condition on which each effect applies."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from warlex.model import ir
from warlex.modifiers.actions import each_of
from warlex.modifiers.conditions import Fact, Formula, every, negated, some
from warlex.modifiers.descriptions import labelled, picked
from warlex.modifiers.effects import Change, NoRowError, changes_of, is_picked
from warlex.modifiers.options import option_names
from warlex.modifiers.path import BY_DICE, Path, bindings, bindings_in
from warlex.modifiers.relevance import children, is_attack
from warlex.modifiers.triggers import depends_on_dice, enter_when, outlasts, set_off
from warlex.modifiers.view import (
    ATTACK,
    ATTACKER,
    BEARER,
    ELSEWHERE,
    TARGET,
    Body,
    Entity,
    View,
    gap,
    label_of,
    noun_of,
    used,
)
from warlex.modifiers.vocabulary import understood

# A change or, in its place, why there is none and the node at fault.
Outcome = Change | tuple[str, ir.Node]


@dataclass(frozen=True)
class Reach:
    """One way in which an effect comes to apply."""

    effect: ir.Node
    when: Formula
    change: Outcome


def reaches(rule: ir.RuleIR, view: View, wanted: set[int]) -> Iterator[Reach]:
    """`wanted` has the `id` of each effect to follow. Equal nodes in two places stay apart."""
    effects = (*rule.effects, *rule.restrictions)
    walker = _Walker(effects, wanted, bool(rule.when))
    selected = tuple(node.selected for node in ir.walk(effects) if isinstance(node, ir.Select))
    offered = tuple(node.when for node in ir.walk(effects) if isinstance(node, ir.Option))
    referred = {node.label for node in ir.walk(effects) if isinstance(node, ir.Ref)}
    picks = {
        k: thing
        for k, thing in labelled((rule.when, rule.targets, selected, offered)).items()
        if k in referred
    }
    for bound in bindings(view, picks):
        taken = (
            picked(bound, picks[label], each) for label, each in bound.labels.items() if each != ELSEWHERE
        )
        path = Path(bound, every(taken))
        yield from walker.body(
            effects, set_off(replace(path, limited=True), rule.when) if rule.when else path
        )


class _Walker:
    def __init__(self, effects: tuple[ir.Node, ...], wanted: set[int], is_stratagem: bool) -> None:
        self._leaves = wanted
        self._wanted = set(wanted)
        self._is_stratagem = is_stratagem
        self._mark(effects)

    def _mark(self, effects: tuple[ir.Node, ...]) -> bool:
        """Adds the scopes that lead to a wanted effect."""
        for effect in effects:
            if isinstance(effect, ir.Scope) and self._mark(children(effect)):
                self._wanted.add(id(effect))
        return any(id(effect) in self._wanted for effect in effects)

    def body(self, effects: tuple[ir.Node, ...], outer: Path) -> Iterator[Reach]:
        outer = outer.given(every(map(_price, effects)))
        if outer.when is False:
            return
        options = tuple(each for each in effects if isinstance(each, ir.Option))
        names = dict(zip(map(id, options), option_names(options), strict=True))
        before: Formula | None = None
        for effect, following in zip_longest(effects, effects[1:]):
            if id(effect) not in self._wanted and not isinstance(following, ir.Otherwise):
                continue
            path = (
                outer.given(outer.view.test(following.condition))
                if isinstance(following, ir.Require)
                else outer
            )
            if not isinstance(effect, ir.Scope):
                yield from _leaf(effect, path) if id(effect) in self._wanted else ()
            elif not understood(effect):
                yield from self.body(
                    children(effect), path.refused(f"no row stands for ‘{effect.kind}’", effect)
                )
            elif isinstance(effect, ir.If | ir.While | ir.Instead):
                before = yield from self._conditional(effect, path)
            elif isinstance(effect, ir.OnResult) and path.in_attack:
                yield from self.body(effect.effects, path.refused(BY_DICE, effect))
            elif isinstance(effect, ir.Option | ir.OnResult):
                before = _rolled(effect) if isinstance(effect, ir.OnResult) else is_picked(names[id(effect)])
                yield from self.body(effect.effects, path.given(before))
            elif isinstance(effect, ir.Otherwise):
                yield from self.body(
                    effect.effects, path.given(gap(effect) if before is None else negated(before))
                )
            else:
                for inner in self._enter(effect, path):
                    yield from self.body(effect.effects, inner)

    def _conditional(
        self, scope: ir.If | ir.While | ir.Instead, path: Path
    ) -> Generator[Reach, None, Formula]:
        """Gives the reaches, and returns when the condition holds."""
        condition, held, found = scope.condition, [], list[Reach]()
        for bound in bindings_in(path, condition):
            held.append(bound.view.test(condition) if condition else True)
            inner = bound.given(held[-1])
            if condition and depends_on_dice(condition, in_attack=path.in_attack):
                inner = inner.refused(BY_DICE, condition)
            found += self.body(scope.effects, inner)
        yield from found
        if isinstance(scope, ir.Instead):
            followed = any(id(effect) in self._wanted for effect in scope.effects)
            replaced = (
                some(each.when for each in found) if followed else some(held) if condition else gap(scope)
            )
            # Until the effects that replace them are known to apply, the usual ones do.
            yield from self.body(scope.usual, path.given(negated(replaced, or_unknown=True)))
        return some(held)

    def _enter(self, scope: ir.Scope, path: Path) -> Iterator[Path]:
        match scope:
            case ir.OnAttack() if path.view.in_attack:
                once = path.once or (path.limited and not path.triggering and not self._is_stratagem)
                yield replace(_on_attack(scope, path), once=once, occasion=True)
            case ir.OnAttack():
                yield path.given(used("event"))
            case ir.When():
                yield from enter_when(scope, path)
            case ir.Until():
                phases = outlasts(scope) or path.phases
                yield replace(path, phases=phases, occasion=True, limited=False, once=False, in_attack=False)
            case ir.May():
                # A choice that is made for each attack, and costs nothing, is always worth having.
                free = path.in_attack and all(id(each) in self._leaves for each in scope.effects)
                yield path.given(free or used("consent"))
            case ir.Limited():
                yield replace(path.given(used("limit")), once=path.in_attack, limited=True)
            case ir.ForEach(things=ir.Selector(noun="token"), every=1, effects=[ir.Select(), *_]):
                # Each token picks a unit of its own, so nothing adds up.
                yield path
            case ir.ForEach(things=things, every=1) if label := label_of(things):
                for view in bindings(path.view, {label: things}):
                    entity = view.labels.get(label, ELSEWHERE)
                    yield replace(path, view=view).given(
                        gap(scope) if entity == ELSEWHERE else view.fits(things, entity)
                    )
            case ir.ForEach() if path.every is None:
                yield replace(path, every=scope.every)
            case ir.Part():
                yield path.given(not scope.optional or used("consent"))
            case ir.GrantRule():
                yield from _as_holders(scope, path)
            case (
                ir.Choose()
                | ir.DefineOptions()
                | ir.ByDefault()
                | ir.RollDice()
                | ir.Despite()
                | ir.DoingSo()
            ):
                yield path
            case ir.AsAResult():
                yield path.given(used("event"))
            case _:
                yield path.refused(f"no row stands for ‘{scope.kind}’", scope)


def _leaf(effect: ir.Node, path: Path) -> Iterator[Reach]:
    when = every((path.when, path.phases, not _is_of_the_occasion(effect) or path.occasion))
    try:
        found = list(changes_of(effect, path))
    except NoRowError as error:
        yield Reach(effect, when, path.refusal or (str(error), effect))
        return
    for reached, change in found:
        if path.after_failed or path.every:
            change = replace(change, after_failed=path.after_failed or change.after_failed, every=path.every)
        yield Reach(effect, every((when, reached)), path.refusal or change)


def _is_of_the_occasion(effect: ir.Node) -> bool:
    """Whether it speaks of an attack or a roll without saying whose."""
    return any(
        (isinstance(node, ir.Roll) and node.subject is None)
        or (isinstance(node, ir.Role) and is_attack(node))
        for node in ir.walk(effect)
    )


def _price(effect: ir.Node) -> Formula:
    """A cost or limit that stands beside the effects, rather than around them."""
    match effect:
        case ir.LimitAct(
            action=ir.Action(verb="use", object=None | ir.Role(role="this_ability")), lifted=False
        ):
            return used("limit")
        case ir.Act(modality="must" | "can") if any(
            a.verb in ("spend", "discard") for a in each_of(effect.action)
        ):
            return used("cost")
    return True


def _rolled(scope: ir.OnResult) -> Formula:
    beyond = scope.highest is not None and Fact("rolled", value=scope.highest + 1)
    return every((used("roll"), Fact("rolled", value=scope.lowest), negated(beyond)))


def _on_attack(scope: ir.OnAttack, path: Path) -> Path:
    view = path.view
    sides = ((scope.by, ATTACKER), (scope.against, TARGET if scope.allocated else TARGET.unit))
    formulas: list[Formula] = []
    labels: dict[int, Entity] = {}
    for thing, body in sides:
        if thing:
            # The attacks "of" a weapon are those made with it.
            formulas.append(view.fits(thing, ATTACK if is_attack(thing) else body))
            labels |= _labels_of(thing, body)
    view = replace(view, labels={**labels, **view.labels})
    formulas += (view.test(part, ATTACK) for part in scope.filters)
    return replace(path, view=view, in_attack=True).given(every(formulas))


def _labels_of(thing: ir.Node, body: Body) -> dict[int, Entity]:
    """The label of a side of the attack, and that of the unit that it is said to be in."""
    labels: dict[int, Entity] = {}
    if (label := label_of(thing)) and not isinstance(thing, ir.Ref):
        labels[label] = ATTACK if is_attack(thing) else body.unit if noun_of(thing) == "unit" else body
    for part in thing.filters if isinstance(thing, ir.Selector) else ():
        if isinstance(part, ir.Relation) and part.relation in ("in", "belonging_to"):
            labels |= _labels_of(part.object, body)
    return labels


def _as_holders(scope: ir.GrantRule, path: Path) -> Iterator[Path]:
    """The path for each model that has been given the ability."""
    view = path.view
    if (known := view.bound(scope.subject)) in (BEARER, BEARER.unit) and isinstance(known, Body):
        yield replace(path, view=view.with_roles(this_model=known, this_unit=known.unit))
        return
    for body in view.present:
        holder = replace(view, own=body).with_roles(this_model=body, this_unit=body.unit)
        yield replace(path, view=holder).given(view.fits(scope.subject, body))
    # An aura reaches beyond the model that has it.
    if any(isinstance(node, ir.Within) for node in ir.walk(scope.effects)):
        away = view.with_roles(this_model=ELSEWHERE, this_unit=ELSEWHERE)
        yield replace(path, view=away).given(gap(scope))

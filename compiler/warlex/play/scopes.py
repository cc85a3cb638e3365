"""Runs one rule's IR against one attack: down through its scopes, to the changes that its effects make."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from itertools import product, zip_longest
from typing import Any

from warlex.model import ir
from warlex.model.ir.descriptions import members_of
from warlex.play import deeds
from warlex.play.bearing import children, rolls_in
from warlex.play.changes import Change
from warlex.play.clauses import Clause, labelled
from warlex.play.effects import Place, changes_of, is_among, picks, states_of
from warlex.play.judge import Judge
from warlex.play.roles import judge_for
from warlex.play.scene import Attack, Entity
from warlex.play.truth import Truth, Unknown, every, granted, needs_use, negated, some, unknown, unsupported
from warlex.play.units import Model
from warlex.play.vocabulary import ROLLS, understood
from warlex.render import render

_BY_DICE = "it depends on how each attack's dice fall"
_MOST_LABELS = 3
_DECISIONS = (ir.May, ir.Select, ir.Choose, ir.Limited, ir.RollDice)


@dataclass(frozen=True)
class Finding:
    """One effect as it meets the attack. A false one has the condition that `failed`."""

    effect: ir.Node
    # Which of the effect's changes this is.
    number: int
    change: Change | None
    truth: Truth
    failed: ir.Node | None = None


@dataclass(frozen=True)
class _Path:
    """The way down to an effect."""

    place: Place
    truth: Truth
    failed: ir.Node | None = None
    limited: bool = False
    # It lasts only for a phase in which this attack is not made.
    out_of_phase: ir.Node | None = None

    def given(self, truth: Truth, **changes: Any) -> "_Path":
        return replace(self, truth=every((self.truth, truth)), place=replace(self.place, **changes))


def findings(clause: Clause, attack: Attack) -> list[Finding]:
    """A finding that is true makes its change. Effects that do not reach this attack give none."""
    found = _from_the_top(clause, attack, judge_for(clause, attack))
    if not found and clause.kind == "enhancement":
        # It may be one that its bearer gives to other units.
        return _from_the_top(clause, attack, judge_for(clause, attack, elsewhere=True))
    return found


def _from_the_top(clause: Clause, attack: Attack, judge: Judge) -> list[Finding]:
    rule = clause.script.rule
    gate = clause.gate or clause.script.price
    path = _Path(Place(judge, attack, clause.options), judge.vouched(True, gate) if gate else True)
    if rule.when:
        path = _set_off(replace(path, limited=True), rule.when)
    return list(_Run(clause).body((*rule.effects, *rule.restrictions), path))


class _Run:
    def __init__(self, clause: Clause) -> None:
        self._clause = clause

    def body(self, effects: tuple[Any, ...], outer: _Path, most: int = 1) -> Iterator[Finding]:
        """`most` is how many of the options among the effects can be picked."""
        before: Truth = unknown()
        for effect, following in zip_longest(effects, effects[1:]):
            path = outer
            if isinstance(following, ir.Require):
                path = outer.given(self._settled(outer.place.judge.test(following.condition)))
            if not isinstance(effect, ir.Scope):
                yield from self._leaf(effect, path)
            elif not understood(effect):
                yield from self.body(children(effect), path.given(unsupported(effect)))
            elif isinstance(effect, ir.If | ir.While | ir.Instead):
                before = yield from self._conditional(effect, path)
            elif isinstance(effect, ir.Option | ir.OnResult):
                before = self._picked(effect, effects, path, most)
                yield from self.body(effect.effects, path.given(before)) if before is not False else ()
            elif isinstance(effect, ir.Otherwise):
                yield from (
                    self.body(effect.effects, path.given(negated(before))) if before is not True else ()
                )
            else:
                for inner in self._enter(effect, path):
                    yield from self.body(effect.effects, inner, _most(effect))

    def _leaf(self, effect: Any, path: _Path) -> Iterator[Finding]:
        read = changes_of if id(effect) in self._clause.script.bearing else states_of
        for number, (reached, change) in enumerate(read(effect, path.place)):
            if reached is not False:
                failed = path.failed or path.out_of_phase
                truth = False if failed else every((path.truth, self._settled(reached)))
                yield Finding(effect, number, change, truth, failed)

    def _settled(self, truth: Truth) -> Truth:
        return granted(truth, "unknown") if self._clause.assumed else truth

    def _conditional(
        self, scope: ir.If | ir.While | ir.Instead, outer: _Path
    ) -> Generator[Finding, None, Truth]:
        """Gives the findings, and returns whether the condition held."""
        condition, truths = scope.condition, []
        found: list[Finding] = []
        path = outer.given(True, critical=deeds.critical_in(condition) or outer.place.critical)
        for judge in _bindings(path.place.judge, condition):
            truth = self._settled(judge.test(condition)) if condition else True
            if condition and deeds.depends_on_dice(condition, in_attack=path.place.in_attack):
                truth = unsupported(condition, _BY_DICE)
            truths.append(truth)
            if truth is not False:
                found += self.body(scope.effects, path.given(truth, judge=judge))
            elif judge is path.place.judge:
                found += self.body(scope.effects, replace(path, failed=path.failed or condition))
        yield from found
        # Until the effects that replace them are known to apply, the usual ones do.
        if isinstance(scope, ir.Instead) and not any(each.truth for each in found):
            yield from self.body(scope.usual, outer)
        return some(truths)

    def _picked(self, scope: Any, siblings: tuple[Any, ...], path: _Path, most: int) -> Truth:
        options = path.place.options
        if isinstance(scope, ir.Option):
            offered = [each for each in siblings if isinstance(each, ir.Option)]
            names = [each.name or ", ".join(map(render, each.effects)) for each in offered]
            return picks(options, names, next(n for n, each in enumerate(offered) if each is scope), most)
        if path.place.in_attack:
            return unsupported(scope, _BY_DICE)
        if (result := _number(options)) is None:
            return needs_use("it needs the result of its roll", str(scope.lowest))
        return bool(scope.lowest <= result <= (scope.highest or result))

    def _enter(self, scope: ir.Scope, path: _Path) -> Iterator[_Path]:
        judge = path.place.judge
        match scope:
            case ir.OnAttack():
                yield from self._on_attack(scope, path)
            case ir.When():
                yield from self._when(scope, path)
            case ir.Until():
                lasting = replace(
                    path, limited=False, out_of_phase=None if _outlasts(scope) else path.out_of_phase
                )
                yield lasting.given(True, once=False, in_attack=False)
            case ir.May():
                free = path.place.in_attack and all(
                    id(each) in self._clause.script.bearing for each in scope.effects
                )
                yield path.given(free or judge.vouched(True, "it is optional"))
            case ir.Limited():
                limited = path.given(judge.vouched(True, "its use is limited"), once=path.place.in_attack)
                yield replace(limited, limited=True)
            case ir.ForEach():
                yield from _for_each(scope, path)
            case ir.GrantRule():
                yield from _as_holders(scope, path)
            case ir.Choose() | ir.RollDice() | ir.Despite() | ir.DoingSo():
                yield path
            case ir.AsAResult():
                yield path.given(judge.vouched(True, "it follows from another step"))
            case _:
                yield path.given(unsupported(scope))

    def _on_attack(self, scope: ir.OnAttack, path: _Path) -> Iterator[_Path]:
        judge, attack = path.place.judge, path.place.attack
        sides = (
            (scope.by, attack.maker),
            (scope.against, attack.wounded if scope.allocated else attack.target),
        )
        truth = every(
            (
                *(_takes_part(judge, thing, entity, attack) for thing, entity in sides if thing),
                *(judge.test(part, attack) for part in scope.filters),
            )
        )
        if truth is not False:
            labels = {
                label: entity.unit
                if getattr(thing, "noun", None) == "unit" and isinstance(entity, Model)
                else entity
                for thing, entity in sides
                if (label := getattr(thing, "label", None))
            }
            inner = replace(judge, labels={**labels, **judge.labels})
            once = path.limited and not path.place.triggering and self._clause.kind != "stratagem"
            yield path.given(self._settled(truth), judge=inner, in_attack=True, once=once or path.place.once)

    def _changes_its_own_roll(self, scope: ir.When) -> bool:
        """As in "each time it makes a Hit roll, you can re-roll that roll"."""
        actions = [event.action for each in scope.triggers for event in each.events]
        made = all(
            isinstance(each, ir.Action) and each.verb == "make" and not each.details for each in actions
        )
        rolls = [getattr(each, "roll", None) for each in scope.effects]
        own = all(roll and is_among(roll, _triggering(scope.triggers)) and not roll.count for roll in rolls)
        return (
            bool(_triggering(scope.triggers))
            and made
            and own
            and not any(t.condition for t in scope.triggers)
        )

    def _use_sets_off(self, scope: ir.When, path: _Path) -> bool:
        """An enhancement or an army's rule is used just to have it, which makes no event happen."""
        if self._clause.kind in ("ability", "stratagem") or path.limited:
            return True
        decided = any(isinstance(node, _DECISIONS) for node in ir.walk(scope))
        return decided or not any(trigger.events for trigger in scope.triggers)

    def _when(self, scope: ir.When, path: _Path) -> Iterator[_Path]:
        judge = path.place.judge
        inner = _set_off(path, scope.triggers)
        if inner.place.once and not path.place.once:
            yield inner
            return
        if self._changes_its_own_roll(scope):
            yield inner.given(True, triggering=_triggering(scope.triggers))
            return
        if deeds.depends_on_dice(scope.triggers, in_attack=path.place.in_attack):
            yield path.given(unsupported(scope.triggers[0], _BY_DICE))
            return
        critical = deeds.critical_in(scope.triggers)
        inner = inner.given(True, critical=critical or path.place.critical)
        ongoing = critical or all(
            {event.moment for event in each.events} == {"during"} for each in scope.triggers
        )
        # In "each time a unit targets this one, subtract 1 from the Hit roll", the roll is that attack's.
        aimed = bool(_verbs(scope.triggers) & {"target", "be_targeted"})
        inner = inner if ongoing else replace(inner, limited=False)
        if judge.used and not ongoing and self._use_sets_off(scope, path):
            picked = judge.picked | {node.label for node in labelled(scope.triggers)}
            judge = replace(judge, picked=picked)
            if (truth := _met(judge, scope)) is not False:
                yield inner.given(
                    True, judge=judge, in_attack=path.place.in_attack or (aimed and truth is True)
                )
            return
        for each in _bindings(judge, scope.triggers):
            truth = _met(each, scope)
            flagged = not isinstance(truth, Unknown) or all(doubt.field for doubt in truth.doubts)
            if not (flagged or ongoing or judge.used):
                truth = needs_use(f"it has to be set off ({render(scope.triggers[0])})")
            if truth is not False:
                yield inner.given(self._settled(truth), judge=each, in_attack=path.place.in_attack or aimed)


def _takes_part(judge: Judge, thing: Any, entity: Entity, attack: Attack) -> Truth:
    """The attacks "of" a weapon are those made with it."""
    weapons = all(getattr(member, "noun", None) == "weapon" for member in members_of(thing))
    return judge.fits(thing, attack if weapons else entity)


def _bindings(judge: Judge, condition: Any) -> Iterator[Judge]:
    """The judge with each way of binding the labels that the condition brings in."""
    denied = {id(n) for part in ir.walk(condition) if isinstance(part, ir.Not) for n in labelled(part)}
    things = [n for n in labelled(condition) if id(n) not in denied and n.label not in judge.labels]
    things = [thing for thing in things if getattr(thing, "noun", None) != "objective_marker"][:_MOST_LABELS]
    if not things:
        yield judge
        return
    for entities in product(*(tuple(judge.candidates(thing)) for thing in things)):
        labels = {thing.label: entity for thing, entity in zip(things, entities, strict=True)}
        yield replace(judge, labels={**judge.labels, **labels})


def _met(judge: Judge, scope: ir.When) -> Truth:
    def met(trigger: ir.Trigger) -> Truth:
        timed = some(deeds.is_now(judge, timing) for timing in trigger.timings) if trigger.timings else True
        # With no event, a time is when something is done, and not a stretch through which it holds.
        happened = (
            some(deeds.happens(judge, event) for event in trigger.events) if trigger.events else unknown()
        )
        holds = judge.test(trigger.condition) if trigger.condition else True
        truth = every((timed, happened, holds)) if understood(trigger) else unknown()
        return judge.about(truth, trigger, None)

    truth = some(map(met, scope.triggers))
    lasting = any(isinstance(node, ir.Until) and _outlasts(node) for node in ir.walk(scope))
    return unknown() if truth is False and (lasting or not _is_of_attacks(scope.triggers)) else truth


def _is_of_attacks(triggers: tuple[ir.Trigger, ...]) -> bool:
    """A trigger of another phase is not this attack, but may well have come before it."""
    phases = {timing.phase for trigger in triggers for timing in trigger.timings}
    return phases <= {"shooting", "fight"}


def _set_off(path: _Path, triggers: tuple[ir.Trigger, ...]) -> _Path:
    """The path with what its triggers say of the phase, and of whether one roll or attack is meant."""
    phases = {timing.phase for trigger in triggers for timing in trigger.timings}
    if phases and _is_of_attacks(triggers) and path.place.attack.phase not in phases:
        path = replace(
            path, out_of_phase=ir.During(timing=next(t for each in triggers for t in each.timings))
        )
    rolls = _triggering(triggers)
    if path.limited and (rolls or _verbs(triggers) & {"allocate", "be_allocated"}):
        return path.given(True, once=True, triggering=rolls)
    return path


def _verbs(triggers: tuple[ir.Trigger, ...]) -> set[str | None]:
    return {getattr(event.action, "verb", None) for trigger in triggers for event in trigger.events}


def _triggering(triggers: tuple[ir.Trigger, ...]) -> tuple[ir.Roll, ...]:
    """The rolls of the attack sequence that set the rule off, each with whoever makes it."""
    return tuple(
        roll if roll.subject or event.subject == ir.Role(role="you") else roll.but(subject=event.subject)
        for trigger in triggers
        for event in trigger.events
        for roll in rolls_in(event)
        if set(roll.types) & {*ROLLS, "any"}
    )


def _outlasts(scope: ir.Until) -> bool:
    """Whether it lasts beyond the phase in which it starts."""
    timings = [timing for end in scope.ends for timing in end.timings]
    return any(timing.period != "phase" or timing.which == "next" for timing in timings)


def _most(scope: ir.Scope) -> int:
    if not isinstance(scope, ir.Choose):
        return 1
    return len(scope.effects) if scope.quantifier == "at_least" else scope.count


def _number(options: tuple[str, ...]) -> int | None:
    return next((int(option) for option in options if option.isdecimal() and len(option) <= 2), None)


def _for_each(scope: ir.ForEach, path: _Path) -> Iterator[_Path]:
    """Either the effects are about each thing in turn, or they add up, and the player gives the number."""
    judge, label = path.place.judge, getattr(scope.things, "label", None)
    if label and scope.every == 1:
        for entity in judge.candidates(scope.things):
            bound = replace(judge, labels={**judge.labels, label: entity})
            if (truth := bound.fits(scope.things, entity)) is not False:
                yield path.given(truth, judge=bound)
    elif (number := _number(path.place.options)) is None:
        yield path.given(needs_use("it needs the number of things that it counts", str(scope.every)))
    elif number >= scope.every:
        yield path.given(True, times=path.place.times * (number // scope.every))


def _as_holders(scope: ir.GrantRule, path: _Path) -> Iterator[_Path]:
    """The path for each model that has been given the ability."""
    judge = path.place.judge
    for unit in judge.units:
        for part in unit.parts:
            model = Model(unit, part)
            if (truth := judge.fits(scope.subject, model)) is not False:
                holder = replace(judge, side=unit.side).with_roles(this_model=model, this_unit=unit)
                yield path.given(truth, judge=holder)

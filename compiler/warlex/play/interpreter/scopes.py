"""Runs one rule's IR against one attack: down through its scopes, to the changes that its effects make."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from warlex.model import ir
from warlex.model.ir.descriptions import members_of
from warlex.play.changes import Change
from warlex.play.interpreter import deeds
from warlex.play.interpreter.bearing import children
from warlex.play.interpreter.clauses import Clause
from warlex.play.interpreter.effects import Place, changes_of, picks, states_of
from warlex.play.interpreter.judge import Judge
from warlex.play.interpreter.path import BY_DICE, Path, bindings
from warlex.play.interpreter.roles import judge_for
from warlex.play.interpreter.triggers import enter_when, outlasts, set_off
from warlex.play.interpreter.vocabulary import understood
from warlex.play.table.scene import Attack, Entity, unit_of
from warlex.play.table.units import Model
from warlex.play.truth import Truth, every, needs_use, negated, some, unknown, unsupported
from warlex.render import render


@dataclass(frozen=True)
class Finding:
    """One effect as it meets the attack. A false one has the condition that `failed`."""

    effect: ir.Node
    # Which of the effect's changes this is.
    number: int
    change: Change | None
    truth: Truth
    failed: ir.Node | None = None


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
    path = Path(Place(judge, attack, clause.options), judge.vouched(True, gate) if gate else True)
    if rule.when:
        path = set_off(replace(path, limited=True), rule.when)
    return list(_Run(clause).body((*rule.effects, *rule.restrictions), path))


class _Run:
    def __init__(self, clause: Clause) -> None:
        self._clause = clause

    def body(self, effects: tuple[Any, ...], outer: Path, most: int = 1) -> Iterator[Finding]:
        """`most` is how many of the options among the effects can be picked."""
        before: Truth = unknown()
        for effect, following in zip_longest(effects, effects[1:]):
            path = outer
            if isinstance(following, ir.Require):
                path = outer.given(self._clause.settled(outer.place.judge.test(following.condition)))
            if not isinstance(effect, ir.Scope):
                yield from self._leaf(effect, path)
            elif not understood(effect):
                yield from self.body(children(effect), path.given(unsupported(effect)))
            elif isinstance(effect, ir.If | ir.While | ir.Instead):
                before = yield from self._conditional(effect, path)
            elif isinstance(effect, ir.Option | ir.OnResult):
                before = self._picked(effect, effects, path, most)
                yield from self._unless_false(effect, path, before)
            elif isinstance(effect, ir.Otherwise):
                yield from self._unless_false(effect, path, negated(before))
            else:
                for inner in self._enter(effect, path):
                    yield from self.body(effect.effects, inner, _most(effect))

    def _unless_false(self, scope: ir.Scope, path: Path, truth: Truth) -> Iterator[Finding]:
        if truth is not False:
            yield from self.body(scope.effects, path.given(truth))

    def _leaf(self, effect: Any, path: Path) -> Iterator[Finding]:
        read = changes_of if id(effect) in self._clause.script.bearing else states_of
        for number, (reached, change) in enumerate(read(effect, path.place)):
            if reached is not False:
                failed = path.failed or path.out_of_phase
                truth = False if failed else every((path.truth, self._clause.settled(reached)))
                yield Finding(effect, number, change, truth, failed)

    def _conditional(
        self, scope: ir.If | ir.While | ir.Instead, outer: Path
    ) -> Generator[Finding, None, Truth]:
        """Gives the findings, and returns whether the condition held."""
        condition, truths = scope.condition, []
        found: list[Finding] = []
        path = outer.given(True, critical=deeds.critical_in(condition) or outer.place.critical)
        for judge in bindings(path.place.judge, condition):
            truth = self._clause.settled(judge.test(condition)) if condition else True
            if condition and deeds.depends_on_dice(condition, in_attack=path.place.in_attack):
                truth = unsupported(condition, BY_DICE)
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

    def _picked(self, scope: Any, siblings: tuple[Any, ...], path: Path, most: int) -> Truth:
        options = path.place.options
        if isinstance(scope, ir.Option):
            offered = [each for each in siblings if isinstance(each, ir.Option)]
            names = [each.name or ", ".join(map(render, each.effects)) for each in offered]
            return picks(options, names, next(n for n, each in enumerate(offered) if each is scope), most)
        if path.place.in_attack:
            return unsupported(scope, BY_DICE)
        if (result := _number(options)) is None:
            return needs_use("it needs the result of its roll", str(scope.lowest))
        return bool(scope.lowest <= result <= (scope.highest or result))

    def _enter(self, scope: ir.Scope, path: Path) -> Iterator[Path]:
        judge = path.place.judge
        match scope:
            case ir.OnAttack():
                yield from self._on_attack(scope, path)
            case ir.When():
                yield from enter_when(scope, path, self._clause)
            case ir.Until():
                lasting = replace(
                    path, limited=False, out_of_phase=None if outlasts(scope) else path.out_of_phase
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
            case ir.Part():
                yield path.given(not scope.optional or judge.vouched(True, "it is optional"))
            case ir.Choose() | ir.RollDice() | ir.Despite() | ir.DoingSo():
                yield path
            case ir.AsAResult():
                yield path.given(judge.vouched(True, "it follows from another step"))
            case _:
                yield path.given(unsupported(scope))

    def _on_attack(self, scope: ir.OnAttack, path: Path) -> Iterator[Path]:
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
                label: (getattr(thing, "noun", None) == "unit" and unit_of(entity)) or entity
                for thing, entity in sides
                if (label := getattr(thing, "label", None))
            }
            inner = replace(judge, labels={**labels, **judge.labels})
            once = path.limited and not path.place.triggering and self._clause.kind != "stratagem"
            yield path.given(
                self._clause.settled(truth), judge=inner, in_attack=True, once=once or path.place.once
            )


def _takes_part(judge: Judge, thing: Any, entity: Entity, attack: Attack) -> Truth:
    """The attacks "of" a weapon are those made with it."""
    weapons = all(getattr(member, "noun", None) == "weapon" for member in members_of(thing))
    return judge.fits(thing, attack if weapons else entity)


def _most(scope: ir.Scope) -> int:
    if not isinstance(scope, ir.Choose):
        return 1
    return len(scope.effects) if scope.quantifier == "at_least" else scope.count


def _number(options: tuple[str, ...]) -> int | None:
    return next((int(option) for option in options if option.isdecimal() and len(option) <= 2), None)


def _for_each(scope: ir.ForEach, path: Path) -> Iterator[Path]:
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


def _as_holders(scope: ir.GrantRule, path: Path) -> Iterator[Path]:
    """The path for each model that has been given the ability."""
    judge = path.place.judge
    for unit in judge.units:
        for part in unit.parts:
            model = Model(unit, part)
            if (truth := judge.fits(scope.subject, model)) is not False:
                holder = replace(judge, side=unit.side).with_roles(this_model=model, this_unit=unit)
                yield path.given(truth, judge=holder)

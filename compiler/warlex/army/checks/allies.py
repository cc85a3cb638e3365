"""Which units an army can include: its faction's, its allies within their caps, and none that a rule bans."""

from collections.abc import Sequence
from itertools import product

from warlex.army.checks.core import BATTLE_SIZES, core_rule, size_key
from warlex.army.findings import Findings, ProblemKind
from warlex.army.muster import Unit
from warlex.army.mustering.clauses import Clause, is_permit
from warlex.army.mustering.judge import Judge
from warlex.army.names import listed, stem
from warlex.model import ir
from warlex.model.ir.armies import (
    ByBattleSize,
    Exempt,
    OneChapter,
    PointsLimit,
    RaiseLimit,
    SingleChapter,
    UnitLimit,
)
from warlex.model.ir.descriptions import members_of
from warlex.store.eligibility.fit import Answer, every, some
from warlex.text.normalise import fold


def report(findings: Findings, kind: ProblemKind, message: str, clause: Clause, broken: Answer) -> None:
    """A problem if the clause is broken, and a doubt if it may be."""
    if broken:
        findings.problem(kind, message, clause.rule.id)
    elif broken is None:
        findings.doubt(kind, f"{message}, if {clause.rule.name} applies", clause.rule.id)


def check_units(judge: Judge) -> None:
    army = judge.army
    for unit in army.units:
        if unit.sheet and army.header.faction and not army.is_native(unit):
            _check_ally(judge, unit)
    is_mixed = False
    for clause, applies in judge.active():
        match clause.effect:
            case ir.Act(subject=ir.Role(role="this_unit" | "this_model") | ir.UnitOf()):
                # What one unit can include is about its models, not about the army.
                pass
            case ir.Act(modality="cannot", action=ir.Action(verb="include", object=thing)):
                _check_ban(judge, clause, thing, applies)
            case ir.Act(modality="must", action=ir.Action(verb="include", object=thing)) if not is_permit(
                clause
            ):
                _check_demand(judge, clause, thing, applies)
            case OneChapter(chapter=chapter, among=among):
                for unit in army.units:
                    if unit.chapter and fold(unit.chapter) != fold(chapter):
                        message = f"it is of the {unit.chapter}, and the army can have only {chapter.title()}"
                        report(
                            unit.findings,
                            "faction",
                            message,
                            clause,
                            every([applies, judge.has(unit, among)]),
                        )
            case SingleChapter() if not is_mixed:
                chapters = sorted({unit.chapter for unit in army.units if unit.chapter})
                if is_mixed := len(chapters) > 1:
                    report(army.findings, "faction", f"the army mixes {listed(chapters)}", clause, applies)


def _check_ally(judge: Judge, unit: Unit) -> None:
    assert unit.sheet
    army = judge.army
    barred = {name for clause, applies in judge.active() if applies and (name := _barred_rule(clause))}
    permits = [(p, applies) for p, applies in judge.permits if fold(p.rule.name or "") not in barred]
    answers = [(permit.rule, every([applies, judge.admits(permit, unit)])) for permit, applies in permits]
    if some(answer for _, answer in answers):
        return
    message = f"it lacks the faction keyword of {army.header.faction}, and no compiled rule lets it in"
    unsure = next((rule for rule, answer in answers if answer is None), None) or judge.doubting(
        "faction", unit
    )
    # A faction lists the units that its own rules let in, so the rule is the likelier to be missing.
    if unsure or not army.is_allied(unit) or army.header.unknown_detachments or not army.header.detachments:
        unit.findings.doubt("faction", message, unsure.id if unsure else None)
    else:
        unit.findings.problem("faction", message, core_rule(army.snapshot, "faction"))


def _barred_rule(clause: Clause) -> str | None:
    match clause.effect:
        case ir.Act(modality="cannot", action=ir.Action(verb="use", object=ir.Named(name=name))):
            return fold(name)
    return None


def _check_ban(judge: Judge, clause: Clause, thing: ir.Node | None, applies: Answer) -> None:
    units = [unit for unit in judge.army.units if unit.sheet]
    if isinstance(thing, ir.Selector) and thing.quantifier == "more_than" and isinstance(thing.count, int):
        found = [unit for unit in units if judge.fits(thing, unit, clause)]
        # Each copy of a unit has the ability that limits them.
        if len(found) > thing.count and clause.owner in (None, found[0]):
            is_waived = any(
                a is not False and judge.admits(p, found[0]) and _most(p) for p, a in judge.permits
            )
            message = f"the army has {len(found)} such units, and {clause.rule.name} allows {thing.count}"
            if not (is_waived and clause.by_default):
                unsure = clause.by_default and judge.doubting("faction", found[0])
                report(found[0].findings, "unit_limit", message, clause, None if unsure else applies)
        return
    if isinstance(thing, ir.Group) and thing.conjunction == "and" and len(thing.members) == 2:
        # "Both this and that" bans only the two together, and one unit can fit both descriptions.
        one, other = ([u for u in units if judge.fits(member, u, clause)] for member in thing.members)
        for first, second in [pair for pair in product(one, other) if pair[0].sheet is not pair[1].sheet][:1]:
            report(second.findings, "faction", f"it cannot be in an army with {first.name}", clause, applies)
        return
    answers = {unit: every([applies, judge.fits(thing, unit, clause)]) for unit in units}
    if all(answer is None for answer in answers.values()) and units:
        judge.army.findings.doubt("faction", f"a ban of {clause.rule.name} is not understood", clause.rule.id)
        return
    named = [node.keyword for node in ir.walk(thing) if isinstance(node, ir.Keyword)]
    sheets = [name for name in named if judge.army.catalogue.datasheets.exact(name)]
    for unit, broken in answers.items():
        # A ban on one datasheet may not be meant for another that has its name for a keyword.
        if broken and stem(unit.name) not in map(stem, sheets) and any(judge.has(unit, n) for n in sheets):
            broken = None
        report(unit.findings, "faction", f"{clause.rule.name} bans it from this army", clause, broken)


def _check_demand(judge: Judge, clause: Clause, thing: ir.Node | None, applies: Answer) -> None:
    least = thing.count if isinstance(thing, ir.Selector) and isinstance(thing.count, int) else 1
    answers = [judge.fits(thing, unit, clause) for unit in judge.army.units]
    if (count := answers.count(True)) < least:
        broken = every([applies, count + answers.count(None) < least or None])
        message = f"{clause.rule.name} demands {least} of certain units, and the army has {count}"
        report(judge.army.findings, "detachment", message, clause, broken)


def check_caps(judge: Judge, size: str | None, findings: Findings) -> None:
    """The most allies that each rule lets in, by number or by points."""
    for clause, applies in judge.active():
        match effect := clause.effect:
            case PointsLimit():
                units = _counted(judge, clause, effect.units, "points")
                _cap(
                    findings,
                    clause,
                    applies,
                    units,
                    _amount(judge, clause, effect.points, size),
                    by_points=True,
                )
            case UnitLimit():
                units = _counted(judge, clause, effect.units, "number")
                most = _amount(judge, clause, effect.most, size)
                _cap(findings, clause, applies, units, None if most is None else most + _raised(judge, units))
            case ir.Act(action=ir.Action(object=thing)) if is_permit(clause) and not clause.for_each:
                _check_permit(judge, findings, clause, thing, applies)


def _counted(judge: Judge, clause: Clause, thing: ir.Node, measure: str) -> list[Unit]:
    """A limit in a rule that lets units in is on those units alone."""
    units = [unit for unit in judge.army.units if judge.fits(thing, unit, clause)]
    if any(permit.rule is clause.rule for permit, _ in judge.permits):
        units = [unit for unit in units if judge.included_by(clause.rule, unit)]
    for other, _ in judge.active():
        if isinstance(exempt := other.effect, Exempt) and exempt.measure == measure:
            subject = exempt.subject
            free = [
                unit
                for unit in units
                if judge.fits(exempt.limit_on, unit, other) and _is_exempt(judge, other, subject, unit)
            ]
            if other.for_each:
                free = free[: sum(bool(judge.fits(other.for_each, u, other)) for u in judge.army.units)]
            units = [unit for unit in units if unit not in free]
    return units


def _is_exempt(judge: Judge, clause: Clause, subject: ir.Node, unit: Unit) -> bool:
    permits = [permit for permit, _ in judge.permits if permit.rule is clause.rule]
    return any(judge.admits(permit, unit) for permit in permits) or bool(judge.fits(subject, unit, clause))


def _raised(judge: Judge, units: Sequence[Unit]) -> int:
    """At most what other rules add to the limit on these units."""
    return sum(
        clause.effect.amount
        for clause, _ in judge.active()
        if isinstance(clause.effect, RaiseLimit)
        and any(judge.fits(clause.effect.units, unit, clause) is not False for unit in units)
    )


def _amount(judge: Judge, clause: Clause, amount: object, size: str | None) -> int | None:
    match amount:
        case int():
            return amount
        case ByBattleSize(incursion=small, strike_force=medium, onslaught=large) if size:
            return dict(zip(map(size_key, BATTLE_SIZES), (small, medium, large), strict=True)).get(
                size_key(size)
            )
        case ir.Count(things=things):
            return sum(judge.fits(things, unit, clause) is not False for unit in judge.army.units)
    return None


def _cap(
    findings: Findings,
    clause: Clause,
    applies: Answer,
    units: Sequence[Unit],
    most: int | None,
    *,
    by_points: bool = False,
) -> None:
    total = sum(unit.points or 0 for unit in units) if by_points else len(units)
    names = listed(dict.fromkeys(unit.name for unit in units))
    if most is None and units:
        findings.doubt("faction", f"the limit of {clause.rule.name} on {names} is not known", clause.rule.id)
    elif most is not None and total > most:
        measure = "points" if by_points else "units" if total > 1 else "unit"
        message = f"the army has {total} {measure} of {names}, and {clause.rule.name} allows {most}"
        report(findings, "faction", message, clause, applies)


def _most(permit: Clause) -> bool:
    return any(isinstance(node, ir.Selector) and node.count for node in ir.walk(permit.effect))


def _check_permit(
    judge: Judge, findings: Findings, permit: Clause, thing: ir.Node | None, applies: Answer
) -> None:
    """Such as "either one of these or up to three of those"."""
    units = [u for u in judge.army.units if judge.included_by(permit.rule, u) and judge.admits(permit, u)]
    is_either = isinstance(thing, ir.Group) and thing.conjunction == "or"
    sorts = [each for each in members_of(thing) if isinstance(each, ir.Selector)]
    if not units or not all(isinstance(each.count, int) for each in sorts):
        return

    def has_room(sort: ir.Selector) -> bool:
        fitting = [unit for unit in units if judge.fits(sort, unit, permit)]
        count = sum((unit.size or 1) if sort.noun == "model" else 1 for unit in fitting)
        return isinstance(sort.count, int) and count <= sort.count and (fitting == units or not is_either)

    if not (any if is_either else all)(map(has_room, sorts)):
        message = f"{permit.rule.name} does not allow so many: {listed(unit.name for unit in units)}"
        report(findings, "faction", message, permit, applies)

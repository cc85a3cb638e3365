"""The limits that depend on the battle size: points, copies, enhancements and detachment points."""

from collections import Counter

from warlex.army.checks.allies import check_caps
from warlex.army.checks.core import BATTLE_SIZES, Limit, limit
from warlex.army.checks.enhancements import is_upgrade
from warlex.army.findings import Findings
from warlex.army.muster import Muster, Unit
from warlex.army.mustering.judge import Judge
from warlex.army.names import stem
from warlex.model import ir
from warlex.model.ir.armies import Exempt
from warlex.store import Rule
from warlex.store.eligibility.fit import some


def check_limits(judge: Judge) -> None:
    army = judge.army
    sizes = {size: found.most for size in BATTLE_SIZES if (found := limit(army.snapshot, size, "points"))}
    army.battle_size = army.written.battle_size or _likely_size(army, sizes)
    if army.battle_size not in sizes:
        what = army.battle_size or "any battle size"
        message = f"the snapshot’s core rules give no limits for {what}, on points, copies or enhancements"
        army.findings.doubt("points_limit", message)
        check_caps(judge, army.battle_size, army.findings)
    elif army.written.battle_size:
        _check_size(judge, army.battle_size, army.findings)
    else:
        army.findings.note(
            "points_limit", f"the list gives no battle size, and is taken to be {army.battle_size}"
        )
        _check_assumed_size(judge, army.battle_size, max(sizes, key=sizes.__getitem__))


def _likely_size(army: Muster, sizes: dict[str, int]) -> str | None:
    written = army.written
    points = written.points_limit or written.points or sum(unit.points or 0 for unit in written.units)
    return next((size for size, most in sizes.items() if points <= most), next(reversed(sizes), None))


def _check_assumed_size(judge: Judge, likely: str, largest: str) -> None:
    """What the largest battle size allows may be legal."""
    found, certain = Findings(unchecked=judge.army.findings.unchecked), Findings()
    _check_size(judge, likely, found)
    _check_size(judge, largest, certain)
    for problem in found.problems:
        if any((problem.kind, problem.unit) == (other.kind, other.unit) for other in certain.problems):
            judge.army.findings.problems.append(problem)
        else:
            message = f"{problem.message}, but the list may be for a larger battle"
            found.about(problem.unit, problem.line).doubt(problem.kind, message, problem.rule_id)


def _check_size(judge: Judge, size: str, findings: Findings) -> None:
    _check_points(judge.army, size, findings)
    _check_copies(judge, size, findings)
    _check_enhancements(judge, size, findings)
    _check_detachment_points(judge.army, size, findings)
    check_caps(judge, size, findings)


def _check_points(army: Muster, size: str, findings: Findings) -> None:
    allowed = limit(army.snapshot, size, "points")
    points = sum(unit.points or 0 for unit in army.units)
    if allowed and points > allowed.most:
        least = "at least " if any(unit.points is None for unit in army.units) else ""
        message = f"the army costs {least}{points} points, and {size} allows {allowed.most}"
        if points <= (army.written.points_limit or 0):
            findings.doubt("points_limit", f"{message}, but the list sets its own limit", allowed.rule_id)
        else:
            findings.problem("points_limit", message, allowed.rule_id)


def _check_copies(judge: Judge, size: str, findings: Findings) -> None:
    snapshot = judge.army.snapshot
    usual, by_keyword = (limit(snapshot, size, name) for name in ("unit_copies", "keyword_copies"))
    hero = limit(snapshot, "army", "epic_hero_copies")
    if usual is None:
        findings.doubt("unit_limit", "the snapshot’s core rules give no limit on copies of a datasheet")
        return
    copies: dict[str, list[Unit]] = {}
    for unit in judge.army.units:
        if unit.sheet:
            copies.setdefault(stem(unit.name), []).append(unit)
    for first, *others in copies.values():
        has_more = some(judge.has(first, keyword) for keyword in by_keyword.keywords) if by_keyword else False
        allowed = hero if hero and judge.has(first, "EPIC HERO") else (has_more and by_keyword) or usual
        if len(others) < allowed.most:
            continue
        about = findings.about(first.name, others[allowed.most - 1].written.line)
        message = f"the army has {len(others) + 1} of it, and the limit is {allowed.most}"
        if has_more is None and by_keyword and allowed is usual and len(others) < by_keyword.most:
            about.doubt("unit_limit", f"{message}, unless a rule gives it a keyword", allowed.rule_id)
        else:
            about.problem("unit_limit", message, allowed.rule_id)


def _check_enhancements(judge: Judge, size: str, findings: Findings) -> None:
    # What a detachment gives to an EPIC HERO is listed as an enhancement, but is not counted as one.
    bearers = [unit for unit in judge.army.units if not judge.has(unit, "EPIC HERO")]
    taken = Counter(rule for unit in bearers for rule in unit.enhancements)
    count = sum(1 if is_upgrade(rule) else n for rule, n in taken.items() if not _is_exempt(judge, rule))
    allowed = limit(judge.army.snapshot, size, "enhancements")
    if allowed is None:
        if count:
            findings.doubt("enhancement", "the snapshot’s core rules give no limit on enhancements")
    elif count > allowed.most:
        message = f"the army has {count} enhancements, and {size} allows {allowed.most}"
        unsure = [u.rule for u in judge.unread if u.kind in ("enhancement", None) and u.owner is None]
        # Some detachments have enhancements of a kind of their own, which the source does not mark.
        if unsure := unsure or [c.rule for c in judge.clauses if _gives_enhancements(c.effect)]:
            findings.doubt("enhancement", f"{message}, unless {unsure[0].name} allows more", unsure[0].id)
        else:
            findings.problem("enhancement", message, allowed.rule_id)


def _gives_enhancements(effect: ir.Node) -> bool:
    return isinstance(effect, ir.Act) and effect.modality == "can" and _is_enhancement(effect.action)


def _is_enhancement(thing: ir.Node) -> bool:
    return any(isinstance(node, ir.Selector) and node.noun == "enhancement" for node in ir.walk(thing))


def _is_exempt(judge: Judge, enhancement: Rule) -> bool:
    return any(
        isinstance(clause.effect, Exempt)
        and _is_enhancement(clause.effect.limit_on)
        and enhancement
        in (
            clause.rule,
            *(clause.rule.owner.rules if clause.rule.kind != "enhancement" and clause.rule.owner else ()),
        )
        for clause in judge.clauses
    )


def _check_detachment_points(army: Muster, size: str, findings: Findings) -> None:
    allowed, alone = (
        limit(army.snapshot, size, name) for name in ("detachment_points", "lone_detachment_points")
    )
    if allowed is None:
        return
    chapter = army.header.chapter or next(filter(None, (unit.chapter for unit in army.units)), "")
    costs = {d: d.chapter_points.get(chapter, d.detachment_points) for d in army.header.detachments}
    for detachment in (each for each, cost in costs.items() if cost is None):
        findings.doubt("detachment", f"the snapshot has no cost in detachment points for {detachment.name}")
    total = sum(filter(None, costs.values()))
    most: Limit = alone if alone and len(costs) == 1 and not army.header.unknown_detachments else allowed
    if total > max(most.most, allowed.most):
        message = f"its detachments cost {total} detachment points, and {size} allows {allowed.most}"
        findings.problem("detachment", message, allowed.rule_id)

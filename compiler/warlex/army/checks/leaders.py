"""Whether each leader and support unit can join its bodyguard, and how many have."""

from warlex.army.checks.core import core_rule
from warlex.army.muster import Unit
from warlex.army.mustering.clauses import Clause
from warlex.army.mustering.judge import Judge
from warlex.army.names import listed, stem, word_stems
from warlex.model import ir
from warlex.model.ir.equipment.filters import ModelFilter
from warlex.model.ir.equipment.leaders import Attachment, AttachmentNeeds, LeaderSlots
from warlex.store import LeaderPair, Rule
from warlex.store.eligibility.fit import Answer, every, some
from warlex.text.normalise import fold


def check_leaders(judge: Judge) -> None:
    army = judge.army
    shows_attachments = army.written.format == "app" and army.written.edition == "11e"
    shows_attachments |= any(unit.bodyguard for unit in army.units)
    for unit in army.units:
        if unit.sheet and unit.bodyguard and unit.bodyguard.sheet:
            _check_pair(judge, unit, unit.bodyguard)
        elif _only_supports(unit) and not unit.bodyguard and not unit.written.role:
            message = "a support unit must be attached to a bodyguard"
            if shows_attachments:
                unit.findings.problem("leader", message, core_rule(army.snapshot, "detachment"))
            else:
                unit.findings.doubt("leader", f"{message}, and the list shows no attachments")
        _check_number(judge, unit, [each for each in army.attached_to(unit) if each.sheet])


def _only_supports(unit: Unit) -> bool:
    abilities = {each.name for each in (unit.sheet and unit.sheet.core_abilities) or ()}
    return "support" in abilities and "leader" not in abilities


def _pairs(judge: Judge, leader: Unit) -> list[LeaderPair]:
    """By name, as a chapter's own copy of a datasheet stands in for the usual one."""
    return [pair for pair in judge.army.snapshot.attachments if stem(pair.leader) == stem(leader.name)]


def _check_pair(judge: Judge, leader: Unit, guard: Unit) -> None:
    assert leader.sheet
    pairs = _pairs(judge, leader)
    allowed = some(
        [
            *(_allows(judge, pair, guard) for pair in pairs),
            *(_lets_join(judge, clause, leader, guard, pairs) for clause in judge.clauses),
        ]
    )
    message = f"it cannot be attached to {guard.name}"
    unsure = _unread(judge, leader, guard)
    if allowed:
        _check_needs(judge, leader, guard)
    elif allowed is None or unsure or (leader.sheet.leads is None and not pairs):
        leader.findings.doubt(
            "leader", f"{message} by any rule that could be applied", unsure.id if unsure else None
        )
    else:
        leader.findings.problem("leader", message, core_rule(judge.army.snapshot, "leader"))


def _allows(judge: Judge, pair: LeaderPair, guard: Unit) -> Answer:
    assert guard.sheet
    if stem(pair.unit) != stem(guard.name):
        # An entry that names no datasheet can be a keyword, or several.
        words = {word for each in guard.sheet.keywords or () for word in word_stems(each.keyword)}
        words |= word_stems("BATTLELINE") if judge.has(guard, "BATTLELINE") else set()
        return pair.unit_id is None and word_stems(pair.unit) <= words
    header = judge.army.header
    names = {fold(name or "") for name in (header.chapter, *(each.name for each in header.detachments))}
    is_limited = (pair.only_in and names.isdisjoint(map(fold, pair.only_in))) or names & set(
        map(fold, pair.not_in)
    )
    lacks_keyword = pair.with_keyword and not judge.has(guard, pair.with_keyword)
    return None if is_limited or lacks_keyword else True


def _lets_join(judge: Judge, clause: Clause, leader: Unit, guard: Unit, pairs: list[LeaderPair]) -> Answer:
    """By an enhancement, or by an ability that lets in whoever can join some other unit."""
    match clause.effect:
        case ir.Act(modality="can", action=ir.Action(verb="be_attached", details=details)) as act:
            to = some(judge.fits(d.thing, guard, clause) for d in details if isinstance(d, ir.Involving))
            stand_ins = [_can_join(each, pairs) for each in clause.conditions]
            return every([judge.fits(act.subject, leader, clause), to, *stand_ins])
    return False


def _can_join(condition: ir.Node, pairs: list[LeaderPair]) -> Answer:
    match condition:
        case ir.Holds(predicate=ir.Able(action=ir.Action(verb="be_attached") as action)):
            named = {stem(node.keyword) for node in ir.walk(action) if isinstance(node, ir.Keyword)}
            # The rule can name the unit by a part of its name.
            return any(name in stem(pair.unit) for pair in pairs for name in named)
    return None


def _unread(judge: Judge, *units: Unit) -> Rule | None:
    own = (
        r for u in units if u.sheet for r in u.sheet.rules if r.kind == "leader" and r.status != "compiled"
    )
    return next(own, None) or next(filter(None, (judge.doubting("leader", unit) for unit in units)), None)


def _nodes(unit: Unit) -> list[tuple[ir.Node, Rule]]:
    rules = unit.sheet.rules if unit.sheet else ()
    return [
        (node, rule) for rule in rules if rule.kind != "ability" and rule.ir for node in rule.ir.equipment
    ]


def _fits(judge: Judge, unit: Unit, wanted: ModelFilter | None) -> bool:
    if wanted is None or not wanted.any_of:
        return True
    return any(all(judge.has(unit, keyword) for keyword in each.keywords) for each in wanted.any_of)


def _check_needs(judge: Judge, leader: Unit, guard: Unit) -> None:
    for node, rule in _nodes(leader):
        if isinstance(node, AttachmentNeeds) and _fits(judge, guard, node.to) and leader.wargear_checked:
            carried = {stem(gear.name) for gear in leader.wargear}
            if node.carries.has != "none" and not any(stem(i.name) in carried for i in node.carries.items):
                needed = listed(item.name for item in node.carries.items)
                leader.findings.problem("leader", f"it needs its {needed} to join {guard.name}", rule.id)


def _check_number(judge: Judge, guard: Unit, attached: list[Unit]) -> None:
    slots = max((node.most for node, _ in _nodes(guard) if isinstance(node, LeaderSlots)), default=1)
    supports = [
        u for u in attached if u.written.role == "support" or (not u.written.role and _only_supports(u))
    ]
    for role, units in (("leader", [u for u in attached if u not in supports]), ("support", supports)):
        # One of them is the unit's first, and each other needs a rule that lets it join too.
        without_leave = [unit for unit in units if not _joins_others(judge, unit, guard, units)]
        if len(without_leave) <= slots:
            continue
        message = f"it has {len(units)} {role} units: {listed(unit.name for unit in units)}"
        has_exception = any(isinstance(node, Attachment) for unit in units for node, _ in _nodes(unit))
        speaks_of_it = any(c.owner in (guard, *units) and _is_on_attaching(c.effect) for c in judge.clauses)
        if (unsure := _unread(judge, guard, *units)) or has_exception or speaks_of_it or not guard.sheet:
            guard.findings.doubt(
                "leader", f"{message}; a rule of theirs may allow that", unsure.id if unsure else None
            )
        else:
            guard.findings.problem("leader", message, core_rule(judge.army.snapshot, "leader"))


def _is_on_attaching(effect: ir.Node) -> bool:
    """Whether it says more than that a unit can be attached."""
    actions = [n for n in ir.walk(effect) if isinstance(n, ir.Action) and n.verb in ("be_attached", "attach")]
    return any(not isinstance(detail, ir.Involving) for action in actions for detail in action.details)


def _joins_others(judge: Judge, unit: Unit, guard: Unit, units: list[Unit]) -> bool:
    others = [other for other in units if other is not unit]
    return any(
        isinstance(node, Attachment)
        and _fits(judge, guard, node.to)
        and len(others) <= (node.despite.count or len(others))
        and all(_fits(judge, other, node.despite.leaders) for other in others)
        for node, _ in _nodes(unit)
    )

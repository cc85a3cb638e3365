"""Who is the Warlord, and whether it can be."""

from warlex.army.checks.allies import report
from warlex.army.checks.core import core_rule
from warlex.army.muster import Unit
from warlex.army.mustering.clauses import Clause, namesakes
from warlex.army.mustering.judge import Judge
from warlex.army.names import listed
from warlex.model import ir
from warlex.store.eligibility.fit import Answer, every, some

_BE_WARLORD = ir.Action(verb="be", object=ir.Role(role="your_warlord"))
_Rules = list[tuple[Clause, ir.Node, Answer]]


def check_warlord(judge: Judge) -> None:
    army = judge.army
    rule_id = core_rule(army.snapshot, "warlord")
    demands = [
        (clause, subject, applies)
        for clause, subject, applies in _rules(judge, "must")
        # A ban beats a demand.
        if clause.owner is None or not _bans(judge, clause.owner)
    ]
    bound = [clause.owner for clause, _, applies in demands if applies and clause.owner]
    if not army.warlords and len(bound) == 1 and army.written.format != "app":
        bound[0].contents.warlord = True
        bound[0].findings.note("warlord", "the list names no Warlord, and this unit must be it")
    if not army.warlords:
        army.findings.problem("warlord", "the list has no Warlord", rule_id)
    elif army.warlords[1:]:
        names = listed(unit.name for unit in army.warlords)
        army.findings.problem("warlord", f"the list has more than one Warlord: {names}", rule_id)
    elif (warlord := army.warlords[0]).sheet:
        _check_unit(judge, warlord, rule_id)
        _check_demands(judge, warlord, demands)


def _rules(judge: Judge, modality: str) -> _Rules:
    found: _Rules = []
    for clause, applies in judge.active():
        match clause.effect:
            case ir.Act(subject=subject, action=ir.Action() as action) as act if _BE_WARLORD in (
                action,
                action.purpose,
            ):
                is_denied = isinstance(subject, ir.Selector) and subject.quantifier == "no"
                if ("cannot" if is_denied else act.modality) == modality:
                    found.append((clause, subject, applies))
            case ir.SetState(subject=subject, state=ir.State(state="warlord")) if modality == "can":
                found.append((clause, subject, applies))
    return found


def _applying(judge: Judge, modality: str, unit: Unit) -> list[tuple[Clause, Answer]]:
    answers = ((c, every([applies, judge.fits(who, unit, c)])) for c, who, applies in _rules(judge, modality))
    return [(clause, answer) for clause, answer in answers if answer is not False]


def _bans(judge: Judge, unit: Unit) -> list[tuple[Clause, Answer]]:
    return [] if _applying(judge, "can", unit) else _applying(judge, "cannot", unit)


def _check_unit(judge: Judge, unit: Unit, rule_id: str | None) -> None:
    if _applying(judge, "can", unit):
        return
    unsure = judge.doubting("warlord", unit)
    is_character = judge.has(unit, "CHARACTER")
    if is_character is None or (unsure and not is_character):
        unit.findings.doubt(
            "warlord", "it is the Warlord, and may not be a CHARACTER", unsure.id if unsure else None
        )
    elif not is_character:
        unit.findings.problem("warlord", "it is the Warlord, and is not a CHARACTER", rule_id)
    elif bans := _bans(judge, unit):
        clause, broken = max(bans, key=lambda ban: bool(ban[1]))
        message = "it cannot be the Warlord"
        if unsure or _may_lack_sections(judge):
            unit.findings.doubt("warlord", f"{message}, unless its detachment allows that", clause.rule.id)
        else:
            report(unit.findings, "warlord", message, clause, broken)
    elif judge.army.snapshot.edition != "10e" and judge.army.is_allied(unit):
        unit.findings.problem("warlord", "it is the Warlord, and lacks the army’s faction keyword", rule_id)


def _may_lack_sections(judge: Judge) -> bool:
    """The CSV export leaves out sections that lift a ban. Only another snapshot can show there is none."""
    is_export = any(source.format == "export" for source in judge.army.snapshot.sources)
    return is_export and not all(map(namesakes, judge.army.header.detachments))


def _check_demands(judge: Judge, warlord: Unit, demands: _Rules) -> None:
    """Of the units that must be the Warlord, any one will do."""
    if judge.army.snapshot.edition != "10e":
        demands = [each for each in demands if not (each[0].owner and judge.army.is_allied(each[0].owner))]
    is_met = some(judge.fits(subject, warlord, clause) for clause, subject, _ in demands)
    if demands and not is_met:
        clause, _, applies = max(demands, key=lambda demand: bool(demand[2]))
        who = clause.owner.name if clause.owner else "another unit"
        broken = every([applies, None if is_met is None else True])
        report(warlord.findings, "warlord", f"it is the Warlord, and {who} must be", clause, broken)

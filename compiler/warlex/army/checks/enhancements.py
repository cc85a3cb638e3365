"""Who has each enhancement, and how often it is taken."""

from collections import Counter

from warlex.army.checks.allies import report
from warlex.army.checks.core import core_rule, limit
from warlex.army.muster import Unit
from warlex.army.mustering.clauses import Clause
from warlex.army.mustering.judge import Judge
from warlex.model import ir
from warlex.model.ir.descriptions import members_of
from warlex.store import Rule
from warlex.store.eligibility.fit import Answer, every, keyword_key, some


def is_upgrade(enhancement: Rule) -> bool:
    return enhancement.label == "Upgrade" or "upgrade" in enhancement.tags.flags


def check_enhancements(judge: Judge) -> None:
    army = judge.army
    seen: Counter[Rule] = Counter()
    for unit in army.units:
        for rule in unit.enhancements:
            seen[rule] += 1
            allowed = limit(
                army.snapshot, "army", "upgrade_copies" if is_upgrade(rule) else "enhancement_copies"
            )
            if allowed and seen[rule] == allowed.most + 1:
                times = "once" if allowed.most == 1 else f"{allowed.most} times"
                _core_fault(judge, unit, f"{rule.name} can be taken only {times}", allowed.rule_id)
            _check_source(judge, unit, rule)
            if unit.sheet:
                _check_bearer(judge, unit, rule)
        _check_number(judge, unit)


def _core_fault(judge: Judge, unit: Unit, message: str, rule_id: str | None) -> None:
    """The core rules on enhancements hold unless another rule says otherwise."""
    if unsure := judge.doubting("enhancement", unit):
        unit.findings.doubt("enhancement", f"{message}, unless {unsure.name} says otherwise", unsure.id)
    else:
        unit.findings.problem("enhancement", message, rule_id)


def _check_source(judge: Judge, unit: Unit, rule: Rule) -> None:
    header = judge.army.header
    if rule.owner in header.detachments:
        return
    message = f"{rule.name} is an enhancement of {rule.owner.name if rule.owner else 'no known detachment'}"
    if rule.owner and header.detachments and not header.unknown_detachments:
        rule_id = core_rule(judge.army.snapshot, "enhancement")
        unit.findings.problem("enhancement", f"{message}, which the army does not have", rule_id)
    elif header.detachments or header.unknown_detachments:
        unit.findings.doubt("enhancement", message, rule.id)


def _check_number(judge: Judge, unit: Unit) -> None:
    army = judge.army
    # In 10th edition, units are attached only after the list is made.
    together = [unit, *army.attached_to(unit)] if army.snapshot.edition != "10e" else [unit]
    count = sum(len(each.enhancements) for each in together)
    if (allowed := limit(army.snapshot, "army", "enhancements_per_unit")) and count > allowed.most:
        whose = "it has" if count == len(unit.enhancements) else "with those attached to it, it has"
        message = f"{whose} {count} enhancements, and can have {allowed.most}"
        unit.findings.problem("enhancement", message, allowed.rule_id)


def _check_bearer(judge: Judge, unit: Unit, rule: Rule) -> None:
    own = Clause(rule.ir or ir.RuleIR(), rule, unit)
    bearer = rule.ir.bearer if rule.ir else None
    named = [node.keyword for node in ir.walk(bearer) if isinstance(node, ir.Keyword)]
    if keyword_key(unit.name) in map(keyword_key, named) and judge.fits(bearer, unit, own):
        # An enhancement that names the unit overrides whatever would bar it.
        return
    if fault := _core_fault_of(judge, unit, rule):
        message, broken = fault
        if broken:
            _core_fault(judge, unit, message, core_rule(judge.army.snapshot, "enhancement"))
        else:
            unit.findings.doubt("enhancement", f"{message}, unless some rule allows that", rule.id)
        return
    for clause, applies in judge.active():
        if _bans_enhancements(clause) and isinstance(clause.effect, ir.Act):
            broken = every([applies, judge.fits(clause.effect.subject, unit, clause)])
            report(unit.findings, "enhancement", "it cannot be given enhancements", clause, broken)
    if bearer is None:
        if rule.status != "compiled" and not any(s.status == "compiled" for s in rule.sentences[:1]):
            unit.findings.doubt("enhancement", f"who can have {rule.name} is not compiled", rule.id)
        return
    fits = judge.fits(bearer, unit, own)
    # A keyword that no datasheet has comes from a rule, or is misspelt.
    is_unsure = not all(map(judge.army.snapshot.knows_keyword, named)) or judge.doubting("detachment", unit)
    if fits is None or (not fits and (is_unsure or _is_listed(unit, rule))):
        unit.findings.doubt("enhancement", f"whether it can have {rule.name} cannot be told", rule.id)
    elif not fits:
        unit.findings.problem("enhancement", f"{rule.name} is not for such a unit", rule.id)


def _is_listed(unit: Unit, rule: Rule) -> bool:
    """Whether the source itself lists the enhancement for the datasheet."""
    return any(link.id == rule.id for link in (unit.sheet and unit.sheet.record.enhancements) or ())


def _core_fault_of(judge: Judge, unit: Unit, rule: Rule) -> tuple[str, Answer] | None:
    """An enhancement that is for a whole unit needs no CHARACTER, as an Upgrade does not."""
    acts = [(clause.effect, clause) for clause in judge.clauses if isinstance(clause.effect, ir.Act)]
    allowed = some(judge.fits(act.subject, unit, clause) for act, clause in acts if _is_given(act, "can"))
    # The source's own list knows of exceptions that the text does not state.
    broken = None if allowed is not False or _is_listed(unit, rule) else True
    if judge.has(unit, "EPIC HERO"):
        return "an EPIC HERO cannot be given an enhancement", broken
    bearers = members_of(rule.ir.bearer if rule.ir else None)
    for_units = any(isinstance(each, ir.Selector) and each.noun == "unit" for each in bearers)
    can = some([is_upgrade(rule), for_units, allowed, judge.has(unit, "CHARACTER")])
    return None if can else (f"only a CHARACTER can be given {rule.name}", None if can is None else broken)


def _is_given(act: ir.Act, modality: str) -> bool:
    match act.action:
        case ir.Action(verb="be_given", object=ir.Selector(noun="enhancement")):
            is_denied = isinstance(act.subject, ir.Selector) and act.subject.quantifier == "no"
            return ("cannot" if is_denied else act.modality) == modality
    return False


def _bans_enhancements(clause: Clause) -> bool:
    if not isinstance(act := clause.effect, ir.Act) or not _is_given(act, "cannot"):
        return False
    # A ban on some enhancements only is not one on this.
    return not any(isinstance(node, ir.Selector) and node.filters for node in ir.walk(act.action))

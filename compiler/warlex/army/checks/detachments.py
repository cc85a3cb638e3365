"""Which detachments an army can have together. Their points are among the limits of its battle size."""

from collections import Counter

from warlex.army.checks.allies import report
from warlex.army.checks.core import core_rule, limit
from warlex.army.mustering.clauses import Clause
from warlex.army.mustering.judge import Judge
from warlex.army.names import stem
from warlex.model.ir.armies import DetachmentBan, ExclusiveTag, SkipStep


def check_detachments(judge: Judge) -> None:
    army = judge.army
    header, findings = army.header, army.findings
    rule_id = core_rule(army.snapshot, "detachment")
    taken = Counter(header.detachments)
    for detachment, count in taken.items():
        if count > 1:
            findings.problem("detachment", f"{detachment.name} is taken {count} times", rule_id)
        if header.faction and detachment.faction is not header.faction:
            findings.problem(
                "detachment", f"{detachment.name} is a detachment of {detachment.faction}", rule_id
            )
    if (allowed := limit(army.snapshot, "army", "detachments")) and len(taken) > allowed.most:
        message = f"the army has {len(taken)} detachments, and can have {allowed.most}"
        findings.problem("detachment", message, allowed.rule_id)
    tagged: dict[str, Clause] = {}
    needs_one = True
    for clause, applies in judge.active():
        match clause.effect:
            case ExclusiveTag(tag=tag):
                if (
                    (other := tagged.setdefault(tag, clause).rule.owner) is not (own := clause.rule.owner)
                    and own
                    and other
                ):
                    message = f"{other.name} and {own.name} both have the {tag.upper()} tag"
                    report(findings, "detachment", message, clause, applies)
            case DetachmentBan(name=name):
                for banned in (each for each in taken if stem(each.name) == stem(name)):
                    report(findings, "detachment", f"this army cannot use {banned.name}", clause, applies)
            case SkipStep(step="select_detachment_rules"):
                needs_one = False
    if needs_one and not taken and not header.unknown_detachments:
        findings.doubt("detachment", "the list names no detachment of the snapshot")

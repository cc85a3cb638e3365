"""Reports what the army's rules say about lists that no check could apply."""

from warlex.army.mustering.clauses import Clause, Unread
from warlex.army.mustering.judge import Judge
from warlex.model import ir
from warlex.text.normalise import fold


def report_unread(judge: Judge) -> None:
    army = judge.army
    seen = set()
    for unread in judge.unread:
        if unread.rule not in seen and _could_matter(judge, unread):
            seen.add(unread.rule)
            findings = unread.owner.findings if unread.owner else army.findings
            message = f"a sentence of {unread.rule.name} that may concern the list is not compiled"
            findings.doubt(unread.kind or "detachment", message, unread.rule.id)
    for clause, _ in judge.active():
        if clause.rule not in seen and _is_unchecked(judge, clause):
            seen.add(clause.rule)
            findings = clause.owner.findings if clause.owner else army.findings
            message = f"what {clause.rule.name} says about making a list is not checked"
            findings.doubt("detachment", message, clause.rule.id)


def _could_matter(judge: Judge, unread: Unread) -> bool:
    army, owner = judge.army, unread.owner
    if unread.kind is None:
        # Without the text, any sentence might. Only those of the army's own rules are likely to.
        return owner is None
    if unread.kind == "leader":
        return any(
            unit.bodyguard and (unread.may_concern(unit) or owner is unit.bodyguard) for unit in army.units
        )
    is_on_allies = unread.rule.kind == "army_rule" and "can include" in fold(unread.rule.text)
    if is_on_allies and "cannot include" not in unread.text and all(map(army.is_native, army.units)):
        return False
    if unread.rule.kind == "army_rule" and unread.rule.faction is not army.header.faction:
        return unread.kind != "detachment"
    return True


def _is_unchecked(judge: Judge, clause: Clause) -> bool:
    """Whether it is a ban or a demand on attaching, or is about a list but under some other scope."""
    match clause.effect:
        case ir.Act(modality="cannot" | "must" | "only", action=ir.Action(verb="be_attached" | "attach")):
            return any(unit.bodyguard for unit in judge.army.units if clause.owner in (None, unit))
        case ir.Act(modality="only", action=ir.Action(verb="include" | "be_given")):
            return True
        case ir.Choose() | ir.Limited() | ir.GrantRule() | ir.ForPurposes() | ir.Until():
            return any(isinstance(n, ir.Action) and n.verb == "include" for n in ir.walk(clause.effect))
    return False

"""Gives units the keywords that their detachments and other rules grant, such as BATTLELINE."""

from warlex.army.muster import Unit
from warlex.army.mustering.clauses import Clause
from warlex.army.mustering.judge import Judge, labelled
from warlex.model import ir
from warlex.store.eligibility.fit import Answer, alternatives, every, keyword_key
from warlex.text.normalise import fold

# The keywords on which the core rules' limits turn.
_ROLES = ("BATTLELINE", "CHARACTER")


def grant_keywords(judge: Judge) -> None:
    units = [unit for unit in judge.army.units if unit.sheet]
    for unit in units:
        for choice in unit.contents.choices:
            # Such as the god whom a daemon serves. The roles are given only where a rule gives them.
            chosen = fold(choice.rpartition(":")[2]).removeprefix("mark of ")
            if not any(fold(role) in chosen for role in _ROLES):
                judge.grant(unit, chosen, True)
    # Listed first, as one grant can be for the units that have another.
    for clause, applies in list(judge.active()):
        if isinstance(grant := clause.effect, ir.Grant) and grant.operation == "gain":
            for gift in alternatives(grant.granted, clause.rule.ir or grant):
                if isinstance(gift, ir.Named) and gift.noun == "keyword":
                    _grant(judge, clause, grant.subject, gift.name, applies)
    for unit in units:
        # Sources leave out some of the sections that grant these, so the exporter may know better.
        for role in _ROLES:
            is_filed = role == "BATTLELINE" and any(
                fold(role) in fold(each) for each in unit.written.filed_as
            )
            if is_filed or _is_chosen(unit, role):
                judge.grant(unit, role, None)
    for unread in (*judge.unread, *judge.elsewhere):
        for role in _ROLES:
            if unread.kind in ("detachment", None) and (fold(role) in unread.text or not unread.text):
                for unit in units:
                    if unread.may_concern(unit):
                        judge.grant(unit, role, None)


def _grant(judge: Judge, clause: Clause, subject: ir.Node, keyword: str, applies: Answer) -> None:
    answers = {u: every([applies, judge.fits(subject, u, clause)]) for u in judge.army.units if u.sheet}
    selected = labelled(subject.label, clause.rule) if isinstance(subject, ir.Ref) else None
    if any(isinstance(c.effect, ir.Select) and c.effect.selected is selected for c in judge.clauses):
        answers = {unit: answer for unit, answer in answers.items() if _takes(judge, unit, keyword)}
        count = sum(answer is True for answer in answers.values())
        most = selected.count if isinstance(selected, ir.Selector) else None
        if isinstance(most, int) and count > most:
            message = (
                f"{count} units are given the {keyword} keyword, and {clause.rule.name} gives it to {most}"
            )
            judge.army.findings.problem("detachment", message, clause.rule.id)
    for unit, answer in answers.items():
        judge.grant(unit, keyword, answer)


def _takes(judge: Judge, unit: Unit, keyword: str) -> bool:
    """Whether a unit is among those selected to gain a keyword. Not every format says, but its use shows."""
    has_it = judge.has(unit, keyword)
    enhanced = any(rule.label != "Upgrade" for rule in unit.enhancements)
    needs_it = keyword_key(keyword) == "character" and (unit.contents.warlord or enhanced)
    return not has_it and (needs_it or _is_chosen(unit, keyword))


def _is_chosen(unit: Unit, keyword: str) -> bool:
    return any(fold(keyword) in fold(choice) for choice in unit.contents.choices)

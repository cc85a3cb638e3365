"""Says which rules were applied to an attack, and why the others were not."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from warlex.model import ir
from warlex.play.changes import Change
from warlex.play.combat.abilities import Verdict
from warlex.play.combat.engagement import Engagement
from warlex.play.combat.rulebook import Held
from warlex.play.interpreter.clauses import Clause
from warlex.play.interpreter.roles import judge_for
from warlex.play.interpreter.scopes import Finding
from warlex.play.result import RuleNote
from warlex.play.table.scene import Absent
from warlex.play.table.units import Side
from warlex.play.truth import Doubt, Unknown
from warlex.play.wording import describe, english, explain, listed

_USE_FLAGS = {"attacker": "--use", "target": "--target-use"}
_UNCOMPILED = {"partial": "only part of it is compiled", "reference": "it is kept only as text"}
_MISFITS = {"stratagem": "the unit does not fit its TARGET", "enhancement": "no model here can be its bearer"}

# A note, and whether it is of something that was applied.
Notes = Iterator[tuple[bool, RuleNote]]


def notes_on_rules(held: Sequence[Held], engagement: Engagement) -> Notes:
    for each in held:
        rule, side = each.rule, each.unit.side
        if each.clause:
            reasons = _reasons(each.clause, engagement)
        else:
            reasons = [(False, f"not compiled: {_UNCOMPILED.get(rule.status, 'its text was not parsed')}")]
        name = rule.name or rule.label or rule.kind.capitalize()
        for applied, reason in reasons:
            yield applied, RuleNote(name=name, side=side, reason=reason, id=rule.id)


def notes_on_abilities(verdicts: Iterable[Verdict]) -> Notes:
    grouped: dict[tuple[str, Side], list[Verdict]] = {}
    for verdict in verdicts:
        grouped.setdefault((verdict.name, verdict.side), []).append(verdict)
    for (name, side), group in grouped.items():
        true = [each for each in group if each.truth]
        if true:
            reason = listed(each.words or _described(each.changes) for each in true)
        elif isinstance(truth := group[0].truth, Unknown):
            reason = _explained(truth.doubts, side)
        else:
            reason = group[0].words or ""
        yield bool(true), RuleNote(name=name, side=side, reason=reason)


def _reasons(clause: Clause, engagement: Engagement) -> list[tuple[bool, str]]:
    found = engagement.findings.get(clause, [])
    bearing = [each for each in found if id(each.effect) in clause.script.bearing]
    made = {(id(each.effect), each.number): each.change for each in bearing if each.truth and each.change}
    applied = {effect for effect, _ in made}
    left = [each for each in bearing if id(each.effect) not in applied]
    reasons = [(True, _described(made.values()))] if made else []
    if doubts := _doubts(left):
        # A rule can put its own effects behind a state that using it brings about.
        unused = [doubt for doubt in _doubts(found) if doubt.sort == "use" and not made]
        reasons.append((False, "in part: " * bool(made) + _explained([*unused, *doubts], clause.side)))
    elif not made and (failed := next((each.failed for each in left if each.failed), None)):
        reasons.append((False, _why_false(clause, failed)))
    elif not made and clause.used:
        reasons.append(_of_used(clause, found, engagement))
    return reasons


def _why_false(clause: Clause, condition: ir.Node) -> str:
    if clause.kind == "damaged":
        return "the model is not damaged (give --wounds-left)"
    if isinstance(condition, ir.During):
        return f"it is for {english(condition.timing)}"
    return f"its condition does not hold: {english(condition)}"


def _of_used(clause: Clause, found: list[Finding], engagement: Engagement) -> tuple[bool, str]:
    """For a rule that the player used, and that changed no roll."""
    if states := [each.change for each in found if each.truth and each.change]:
        return True, _described(states)
    if not clause.script.bearing:
        return False, "it does nothing in the attack sequence"
    elsewhere = isinstance(judge_for(clause, engagement.attack).roles["this_model"], Absent)
    return False, (elsewhere and _MISFITS.get(clause.kind)) or "it does not bear on this attack"


def _doubts(found: list[Finding]) -> list[Doubt]:
    """Of the ways in which an effect could come to apply, the one that is nearest to doing so."""
    nearest: dict[int, tuple[Doubt, ...]] = {}
    for each in found:
        if isinstance(each.truth, Unknown):
            known = nearest.get(id(each.effect), each.truth.doubts)
            nearest[id(each.effect)] = min(known, each.truth.doubts, key=_distance)
    return [doubt for doubts in nearest.values() for doubt in doubts]


def _distance(doubts: tuple[Doubt, ...]) -> tuple[int, int]:
    return sum(doubt.sort == "unknown" and not doubt.field for doubt in doubts), len(doubts)


def _explained(doubts: Iterable[Doubt], side: Side) -> str:
    """What cannot be mended comes first, then that the rule has to be used, then its conditions."""
    doubts = list(doubts)
    sort = next(s for s in ("unsupported", "use", "unknown") if any(doubt.sort == s for doubt in doubts))
    first = [doubt for doubt in doubts if doubt.sort == sort]
    if sort == "use":
        first = [next((doubt for doubt in first if doubt.value), first[0])]
    return listed(explain(doubt, _USE_FLAGS[side]) for doubt in first)


def _described(changes: Iterable[Change]) -> str:
    counts = Counter(map(describe, changes))
    return ", ".join(words if times == 1 else f"{words} ({times} times)" for words, times in counts.items())

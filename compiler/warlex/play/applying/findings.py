"""Runs one rule's rows against one attack."""

from dataclasses import replace
from typing import NamedTuple

from warlex.modifiers import Condition
from warlex.modifiers.conditions import ALWAYS
from warlex.play.applying.clauses import Clause, Line
from warlex.play.applying.facts import Facts
from warlex.play.changes import Change, GainState
from warlex.play.dice.volley import SingleUse
from warlex.play.table.attack import Attack
from warlex.play.table.units import Model, Part, Unit
from warlex.play.truth import Doubt, Truth, Unknown, every, needs_use


class Finding(NamedTuple):
    """One row as it meets the attack. A false one has the conditions that `failed`."""

    line: Line
    changes: tuple[Change, ...]
    truth: Truth
    failed: tuple[Condition, ...] = ()


def findings(clause: Clause, attack: Attack) -> list[Finding]:
    lines = clause.script.lines[clause.side]
    if not lines:
        return []
    own = attack.attacking_model.unit if clause.side == "attacker" else attack.target
    facts = Facts(clause, own, bearers_of(clause, own), attack)
    found = [_finding(line, facts) for line in lines]
    if clause.kind == "enhancement" and clause.parts is None and all(each.truth is False for each in found):
        # It may be one that its bearer gives to other units.
        away = [_finding(line, replace(facts, bearers=())) for line in lines]
        return found if all(each.truth is False for each in away) else away
    return found


def changes_made(found: list[Finding]) -> list[Change]:
    """The changes of the findings that are true. A single re-roll that several rows offer is one re-roll."""
    made: list[Change] = []
    single_uses: dict[int, list[SingleUse]] = {}
    for each in found:
        if each.truth is True and (row := each.line.row):
            if isinstance(single_use := next(iter(each.changes), None), SingleUse):
                rolls = dict.fromkeys(
                    roll for one in (*single_uses.get(row.effect, ()), single_use) for roll in one.rolls
                )
                single_uses[row.effect] = [SingleUse(tuple(rolls), single_use.use)] * (row.times or 1)
            else:
                made += each.changes
    return [*made, *(single_use for each in single_uses.values() for single_use in each)]


def bearers_of(clause: Clause, unit: Unit) -> tuple[Part, ...]:
    """A rule that is used, but that the unit cannot have, belongs to something elsewhere on the table."""
    if clause.parts is not None:
        return clause.parts
    # Leaders come first for an enhancement, and last for a stratagem.
    parts = sorted(unit.parts, key=lambda part: part.leader != (clause.kind == "enhancement"))
    wanted = clause.script.flat.bearer
    for part in parts:
        if wanted == ALWAYS or Facts(clause, unit, (), subject=Model(unit, part)).holds(wanted) is not False:
            return (part,)
    return ()


def _finding(line: Line, facts: Facts) -> Finding:
    clause, truths = facts.clause, []
    for part in line.parts:
        truths.append(facts.holds(part))
        # Only of a rule that is used is there more to say.
        if truths[-1] is False and len(truths) <= len(line.selectors) and not clause.used:
            return Finding(line, (), False, (part,))
    if False in truths:
        return Finding(
            line, (), False, tuple(p for p, truth in zip(line.parts, truths, strict=True) if truth is False)
        )
    if clause.gate and not clause.used:
        truths.insert(0, needs_use(clause.gate))
    change = line.change
    if not change:
        return Finding(line, (), every((*truths, _unsupported(line, clause))))
    if isinstance(change, GainState) and facts.attack and _is_denied(change, facts.attack):
        return Finding(line, (), False)
    times = 1
    if line.omission and (step := line.omission.every):
        if clause.number is None:
            truths.append(needs_use("it needs the number of things that it counts", str(step)))
        elif not (times := clause.number // step):
            return Finding(line, (), False)
    return Finding(line, (change,) * times, clause.settled(every(truths)))


def _is_denied(change: GainState, attack: Attack) -> bool:
    return (attack.attacking_model.unit if change.side == "attacker" else attack.target).state(
        change.state
    ) is False


def _unsupported(line: Line, clause: Clause) -> Unknown:
    source = line.row or line.omission
    reason = line.omission.reason if line.omission and not line.row else "the dice here cannot follow it"
    quoted = clause.script.quoted(source.span if source else None)
    return Unknown((Doubt("unsupported", words=", as ".join(filter(None, (quoted, reason)))),))

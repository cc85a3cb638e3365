"""Says which rules were applied to an attack, and why the others were not."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from warlex.play.applying.notes import described, explained, reasons, states_needed
from warlex.play.combat.abilities import AbilityResult
from warlex.play.combat.in_force import RulesInForce
from warlex.play.combat.rulebook import RuleInPlay
from warlex.play.result import RuleNote
from warlex.play.table.units import Side
from warlex.play.truth import Unknown
from warlex.play.wording import listed
from warlex.store import Rule

# A note, and whether it is of something that was applied.
Notes = Iterator[tuple[bool, RuleNote]]


def notes_on_rules(held: Sequence[RuleInPlay], in_force: RulesInForce) -> Notes:
    any_used = any(each.clause and each.clause.used for each in held)
    needed = states_needed(in_force.findings.values()) if any_used else set()
    for rule, unit, clause in held:
        if clause is None:
            omissions = rule.flattened.omissions if isinstance(rule, Rule) else ()
            said = [(False, omissions[0].reason)] if omissions else []
        elif clause.used or clause in in_force.findings:
            said = reasons(clause, in_force.findings.get(clause, []), unit, needed)
        else:
            continue
        name, id = rule.name or "", None
        if isinstance(rule, Rule):
            name, id = rule.name or rule.label or rule.kind.capitalize(), rule.id
        for applied, reason in said:
            yield applied, _note(name, unit.side, reason, id)


def notes_on_abilities(results: Iterable[AbilityResult]) -> Notes:
    grouped: dict[tuple[str, Side], list[AbilityResult]] = {}
    for result in results:
        grouped.setdefault((result.name, result.side), []).append(result)
    for (name, side), group in grouped.items():
        true = [each for each in group if each.truth]
        if true:
            reason = listed(each.words or described(each.changes) for each in true)
        elif isinstance(truth := group[0].truth, Unknown):
            reason = explained(truth.doubts, side)
        else:
            reason = group[0].words or ""
        yield bool(true), _note(name, side, reason, None)


@lru_cache(maxsize=1 << 12)
def _note(name: str, side: Side, reason: str, id: str | None) -> RuleNote:
    """Most notes are made again for each of a unit's weapons and targets."""
    return RuleNote(name=name, side=side, reason=reason, id=id)

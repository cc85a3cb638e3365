"""Says what a rule did to an attack, or why it did nothing."""

from collections import Counter
from collections.abc import Iterable

from warlex.modifiers import Condition, Fact
from warlex.modifiers.conditions import atoms
from warlex.modifiers.wording import in_words
from warlex.play.applying.changes import changes_dice
from warlex.play.applying.clauses import Clause, facts_in
from warlex.play.applying.findings import Finding, bearers_of, changes_made
from warlex.play.changes import Change, GainState
from warlex.play.table.units import Side, Unit
from warlex.play.truth import Doubt, Unknown
from warlex.play.wording import describe, explain, listed
from warlex.text.normalise import fold

_USE_FLAGS = {"attacker": "--use", "target": "--target-use"}
_MISFITS = {"stratagem": "the unit does not fit its TARGET", "enhancement": "no model here can be its bearer"}
_STATES = ("attacker_state", "target_state")


def reasons(clause: Clause, found: list[Finding], unit: Unit, needed: set[str]) -> list[tuple[bool, str]]:
    """Each reason, and whether it is of something that was applied. `found` covers the whole attack."""
    if not clause.used and all(each.truth is False and not _worth_saying(each) for each in found):
        return []
    on_dice = [each for each in found if not each.line.row or changes_dice(each.line.row)]
    true = list({each.line: each for each in on_dice if each.truth}.values())
    applied = {each.line.row.effect for each in true if each.line.row}
    left = [each for each in on_dice if not each.line.row or each.line.row.effect not in applied]
    said = [(True, described(changes_made(true)))] if true else []
    if doubts := _doubts(left):
        # A rule can put its own effects behind a state that using it brings about.
        unused = [doubt for doubt in _doubts(found) if doubt.sort == "use" and not true]
        said.append((False, "in part: " * bool(true) + explained([*unused, *doubts], clause.side)))
    elif not true and (failed := next(filter(None, map(_worth_saying, left)), None)):
        said.append((False, _why_false(clause, failed)))
    elif not true and clause.used:
        said.append(_of_used(clause, found, unit, needed))
    if true or clause.used:
        said += ((False, "in part: " * bool(true) + reason) for reason in clause.script.left_out)
    return said


def states_needed(found: Iterable[list[Finding]]) -> set[str]:
    """The names that the rows which applied ask about, and the state that the core rules do."""
    facts = (atom for each in found for finding in each if finding.truth for atom in atoms(finding.line.when))
    return {"overwatch", *(fold(str(each.value)) for each in facts if isinstance(each, Fact))}


def explained(doubts: Iterable[Doubt], side: Side) -> str:
    """What cannot be mended comes first, then that the rule has to be used, then its conditions."""
    doubts = list(doubts)
    sort = next(s for s in ("unsupported", "use", "unknown") if any(doubt.sort == s for doubt in doubts))
    first = [doubt for doubt in doubts if doubt.sort == sort]
    if sort == "use":
        first = [next((doubt for doubt in first if doubt.value), first[0])]
    return listed(explain(doubt, _USE_FLAGS[side]) for doubt in first)


def described(changes: Iterable[Change]) -> str:
    counts = Counter(map(describe, changes))
    return ", ".join(words if times == 1 else f"{words} ({times} times)" for words, times in counts.items())


def _worth_saying(finding: Finding) -> Condition | None:
    if any(each in finding.line.selectors for each in finding.failed):
        return None
    return next(iter(finding.failed), None)


def _why_false(clause: Clause, condition: Condition) -> str:
    if clause.kind == "damaged":
        return "the model is not damaged (give --wounds-left)"
    if condition == Fact("shooting_phase"):
        return "it is for the Shooting phase"
    return f"its condition does not hold: {in_words(condition)}"


def _of_used(clause: Clause, found: list[Finding], unit: Unit, needed: set[str]) -> tuple[bool, str]:
    """For a rule that the player used, and that changed no roll."""
    made = changes_made(list({each.line: each for each in found if each.truth}.values()))
    if others := [each for each in made if not isinstance(each, GainState) or each.state in needed]:
        return True, described(others)
    found = [
        each
        for each in found
        if not (each.line.row and each.line.row.stat in _STATES and each.truth is False)
    ]
    if doubts := _doubts(found):
        return False, explained(doubts, clause.side)
    if not any(clause.script.lines.values()):
        return False, "it does nothing in the attack sequence"
    if clause.kind in _MISFITS and not bearers_of(clause, unit):
        return False, _MISFITS[clause.kind]
    failed = [each for finding in found for each in finding.failed]
    if any(facts_in(each) == {"option"} for each in failed):
        return False, "the option that is picked does not bear on this attack"
    telling = (each for each in failed if not facts_in(each) & {"bearer", "bearers_unit"})
    idle = (
        f"{described(made)}, but no rule that applies here asks about that"
        if made
        else "it does not bear on this attack"
    )
    return False, next((_why_false(clause, each) for each in telling), idle)


def _doubts(found: list[Finding]) -> list[Doubt]:
    """For each effect, of the ways in which it could come to apply, the one that is nearest to doing so."""
    nearest: dict[object, tuple[Doubt, ...]] = {}
    for each in found:
        if isinstance(each.truth, Unknown):
            effect = each.line.row.effect if each.line.row else each.line
            nearest[effect] = min(nearest.get(effect, each.truth.doubts), each.truth.doubts, key=_distance)
    return [doubt for doubts in nearest.values() for doubt in doubts]


def _distance(doubts: tuple[Doubt, ...]) -> tuple[int, int]:
    unsettled = sum(doubt.sort == "unknown" and not doubt.field for doubt in doubts)
    return unsettled + sum(doubt.sort == "unsupported" for doubt in doubts), len(doubts)

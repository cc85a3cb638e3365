"""A list made with newer rules than the snapshot's can be legal although the snapshot says otherwise."""

from dataclasses import replace

from warlex.army.checks.core import limit
from warlex.army.findings import Finding
from warlex.army.formats.written import WrittenList
from warlex.army.result import Army

# What a new book for a faction changes.
_FROM_THE_BOOK = ("unit_size", "wargear", "leader", "enhancement", "detachment")


def allowing_for_updates(army: Army, written: WrittenList) -> Army:
    """The army with those problems left unchecked that an update since the snapshot would explain."""
    known = army.snapshot.data_version
    is_newer = bool(written.data_version and known and written.data_version > known)
    may_be_newer = is_newer or (
        written.data_version is None and written.edition == army.snapshot.edition != "10e"
    )
    changed = sum(unit.points != unit.stated_points for unit in army.units)
    stated = sum(unit.stated_points or 0 for unit in army.units)
    allowed = limit(army.snapshot, army.battle_size or "", "points")

    def is_explained(problem: Finding) -> bool:
        if problem.kind == "points_limit":
            return is_newer and allowed is not None and stated <= allowed.most
        return may_be_newer and problem.kind in _FROM_THE_BOOK and changed > max(len(army.units) * 3 / 4, 2)

    explained = [
        replace(problem, message=f"{problem.message}, but the list seems made with newer rules")
        for problem in army.problems
        if is_explained(problem)
    ]
    problems = tuple(problem for problem in army.problems if not is_explained(problem))
    return replace(army, problems=problems, unchecked=(*army.unchecked, *explained))

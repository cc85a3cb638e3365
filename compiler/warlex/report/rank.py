"""A ranking of units, for the terminal."""

from rich.text import Text

from warlex.play import RankedUnit, Ranking
from warlex.report.terminal import Lines, aligned, indented, styled, warning_lines
from warlex.report.wording import counted, credit
from warlex.store import Snapshot


def show_ranking(ranking: Ranking, snapshot: Snapshot) -> Lines:
    yield from warning_lines(ranking.warnings)
    verb = "fighting" if ranking.melee else "shooting"
    yield styled(
        f"Wounds for each 100 points, {verb} {'' if ranking.melee else 'at '}{', '.join(ranking.targets)}",
        "bold",
    )
    yield styled(f"{ranking.snapshot}: {counted(len(ranking.units), 'unit')}", "dim")
    yield Text()
    single = len(ranking.targets) == 1
    several_factions = len({unit.faction for unit in ranking.units}) > 1
    names = [unit.name for unit in ranking.units]
    rows = [
        ["", "Unit", "Models", "Points", *(("Per 100", "Wounds", "Weapons") if single else ranking.targets)]
    ]
    for place, unit in enumerate(ranking.units, 1):
        more = (f"{unit.mean_wounds_lost[0]:6.2f}", ", ".join(unit.weapons[0])) if single else ()
        name = _name(unit, with_faction=several_factions and names.count(unit.name) > 1)
        values = (f"{each:7.2f}" for each in unit.per_100_points)
        rows.append([str(place), name, f"{unit.models:6}", f"{unit.points:6}", *values, *more])
    heading, *lines = aligned(rows)
    yield styled(heading, "bold")
    yield from map(styled, lines)
    doubts = [f"{unit.name}: {warning}" for unit in ranking.units for warning in unit.warnings]
    for title, notes in (
        ("* In doubt", doubts),
        ("Left out", [_left_out(e.name, e.reason) for e in ranking.left_out]),
    ):
        if notes:
            yield Text()
            yield styled(title, "bold")
            yield from indented(map(styled, notes))
    yield Text()
    yield styled(credit(snapshot), "dim")


def _name(unit: RankedUnit, *, with_faction: bool) -> str:
    name = f"{unit.faction}/{unit.name}" if with_faction else unit.name
    return name + " (Legends)" * bool(unit.legends) + " *" * bool(unit.warnings)


def _left_out(name: str, reason: str) -> str:
    return reason if name in reason else f"{name}: {reason}"

"""The odds of an attack for the terminal, in one snapshot or in several side by side."""

from collections.abc import Callable, Sequence
from math import ceil

from rich.text import Text

from warlex.play import AttackOdds, RuleNote, WeaponLine
from warlex.report.terminal import Lines, aligned, indented, styled, warning_lines
from warlex.report.wording import counted, credit
from warlex.store import Snapshot

_BLOCK = "█"
_BAR = 24
_MOST_ROWS = 13
# Outcomes in the tail that together are rarer than this share the last row.
_RARE = 0.0005

Row = list[str]

_MEANS: dict[str, Callable[[AttackOdds], float]] = {
    "Mean damage": lambda odds: odds.mean_damage,
    "Mean wounds lost": lambda odds: odds.mean_wounds_lost,
    "Mean models destroyed": lambda odds: odds.mean_models_destroyed,
}


def show_attacks(results: Sequence[AttackOdds], snapshots: Sequence[Snapshot]) -> Lines:
    first, several = results[0], len(results) > 1
    yield from warning_lines(dict.fromkeys(warning for odds in results for warning in odds.warnings))
    weapon = f": {first.count} × {_weapon_name(first.weapons[0])}" if len(first.weapons) == 1 else ""
    yield styled(f"{first.attacker}{weapon} against {first.target}", "bold")
    for odds in results:
        yield styled(f"{odds.snapshot}: against {_models(odds)}", "dim")
        yield from indented(map(styled, _weapon_table(odds.weapons)))
    heading = [["", *(odds.snapshot for odds in results)]] if several else []
    yield from _section(
        None, heading + [[title, *(f"{of(odds):.3f}" for odds in results)] for title, of in _MEANS.items()]
    )
    yield from _section("Wounds lost", heading + _histogram([odds.wounds_lost for odds in results]))
    yield from _section("Models destroyed", heading + _histogram([odds.models_destroyed for odds in results]))
    for odds in results:
        yield from _remarks(odds, f" in {odds.snapshot}" if several else "")
    yield Text()
    yield styled(credit(*snapshots), "dim")


def _weapon_name(line: WeaponLine) -> str:
    return " – ".join(filter(None, (line.weapon.name, line.weapon.profile)))


def _weapon_table(lines: Sequence[WeaponLine]) -> list[str]:
    """Each profile after modifiers."""
    skills = "/".join(dict.fromkeys("WS" if line.weapon.kind == "melee" else "BS" for line in lines))
    rows = [["", "A", skills, "S", "AP", "D", "Hits", "Wounds", "Mean damage", ""]]
    for line in lines:
        owner = f" ({line.datasheet})" if line.datasheet != lines[0].datasheet else ""
        abilities = f"[{', '.join(line.abilities)}]" if line.abilities else ""
        rows.append(
            [
                f"{line.count} × {_weapon_name(line)}{owner}",
                str(line.attacks),
                _needed(line.skill, "N/A"),
                *map(str, (line.strength, line.ap, line.damage)),
                _needed(line.hits_on, "all"),
                _needed(line.wounds_on, "-"),
                f"{line.mean_damage:.3f}",
                f"cannot attack: {line.cannot_attack}" if line.cannot_attack else abilities,
            ]
        )
    return aligned(rows)


def _needed(result: int | None, otherwise: str) -> str:
    return f"{result}+" if result else otherwise


def _models(odds: AttackOdds) -> str:
    return ", then ".join(
        f"{counted(rank.count, 'model')} (T {rank.toughness}, Sv {rank.save or 7}+, W {rank.wounds})"
        for rank in odds.target_models
    )


def _histogram(columns: list[tuple[float, ...]]) -> list[Row]:
    """Values are put into equal bands where there are too many for a row each."""
    size = max(map(len, columns))
    seen = [n for n in range(size) if any(min(sum(c[n:]), sum(c[: n + 1])) >= _RARE for c in columns)]
    width = ceil(len(seen) / _MOST_ROWS)
    starts = [0, *seen[width::width]]
    bands = list(zip(starts, [*starts[1:], size], strict=True))
    chances = [[sum(column[start:end]) for column in columns] for start, end in bands]
    highest = max(map(max, chances))
    return [
        [
            str(start) if end == start + 1 else f"{start}-{end - 1}",
            *(f"{chance:6.1%} {_BLOCK * round(_BAR * chance / highest)}" for chance in row),
        ]
        for (start, end), row in zip(bands, chances, strict=True)
    ]


def _section(title: str | None, rows: list[Row]) -> Lines:
    yield Text()
    if title:
        yield styled(title, "bold")
    lines = map(styled, aligned(rows))
    yield from indented(lines) if title else lines


def _remarks(odds: AttackOdds, where: str) -> Lines:
    if hazard := odds.hazard:
        risk = (
            f"{counted(hazard.rolls, 'roll')}: {hazard.chance_of_any_failure:.1%} that one or more fail, "
            f"and {hazard.mean_mortal_wounds:.3f} mortal wounds to the attacker on average"
        )
        yield from _section(f"Hazardous{where}", [[risk]])
    for title, notes in (("Applied", odds.applied), ("Not applied", odds.not_applied)):
        if notes:
            yield from _section(f"{title}{where}", [[_note(note)] for note in notes])
    if odds.reference_values:
        names = ", ".join(odds.reference_values)
        yield from _section(
            f"Reference values, used because {odds.snapshot} lacks the core rules for them", [[names]]
        )


def _note(note: RuleNote) -> str:
    whose = f"{note.side}, for {', '.join(note.weapons)}" if note.weapons else note.side
    return f"{note.name} ({whose}): {note.reason}"

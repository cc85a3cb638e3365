"""An army and its verdict, for the terminal."""

from warlex.army import Army, ArmyUnit, Carried
from warlex.report.terminal import Lines, indented, section, styled
from warlex.report.wording import counted

_STYLES = {True: "bold green", False: "bold red", None: "bold yellow"}


def army_text(army: Army) -> Lines:
    names = ", ".join(filter(None, (army.faction, army.chapter, *(each.name for each in army.detachments))))
    yield styled(" – ".join(filter(None, (army.title, names))) or "Army list", "bold")
    total = f"{_price(army)} points" + _stated(army.points, army.stated_points)
    yield styled(", ".join(filter(None, (army.battle_size, f"{total} in {army.snapshot.id}"))))
    yield from section("Units", (line for unit in army.units for line in _unit(unit)))
    for title, findings in (
        ("Notes", army.notes),
        ("Unchecked", army.unchecked),
        ("Problems", army.problems),
    ):
        if findings:
            yield from section(title, (styled(str(finding)) for finding in findings))
    yield styled("")
    yield styled(_verdict(army), _STYLES[army.legal])


def _price(army: Army) -> str:
    return str(army.points) if army.points is not None else f"at least {army.known_points}"


def _verdict(army: Army) -> str:
    if army.problems:
        return f"The list is not legal: it has {counted(len(army.problems), 'problem')}."
    if army.unchecked:
        return f"No problem was found, but {counted(len(army.unchecked), 'thing')} could not be checked."
    return "The list is legal."


def _unit(unit: ArmyUnit) -> Lines:
    cost = "no price" if unit.points is None else f"{unit.points} points"
    marks = (
        f"{unit.models} models" if (unit.models or 0) > 1 else None,
        "Warlord" if unit.warlord else None,
        unit.enhancement,
        unit.attached_to and f"attached to {unit.attached_to}",
        cost + _stated(unit.points, unit.stated_points),
    )
    yield styled(unit.name, "bold") + styled(f": {', '.join(filter(None, marks))}")
    if unit.wargear:
        yield from indented([styled(", ".join(map(_carried, unit.wargear)), "dim")])


def _carried(item: Carried) -> str:
    return item.name if item.count == 1 else f"{item.count}x {item.name}"


def _stated(points: int | None, stated: int | None) -> str:
    return "" if stated in (None, points) else f" (the list says {stated})"

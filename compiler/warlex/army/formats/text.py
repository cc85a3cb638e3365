"""The text formats of the official app and of New Recruit.

They share most of their lines, and players mix them, so one reader takes each line by its shape.
"""

import re
from collections.abc import Sequence

from warlex.army.formats.body import is_about_a_unit, read_body
from warlex.army.formats.lines import TextLine
from warlex.army.formats.patterns import (
    NUMBER,
    PRICE,
    counted,
    is_battle_size,
    mentions_points,
    models_with,
    number,
    priced,
    read_battle_size,
    read_items,
)
from warlex.army.formats.written import Line, ListFormat, WrittenList, WrittenUnit
from warlex.text.diagnostics import InputError
from warlex.text.normalise import fold

_UNIT = re.compile(
    rf"(?i)(?P<tag>[a-z]{{2,12}}\d{{1,2}}: ?)?(?P<name>[^:]+?) ?{PRICE}(?P<colon> ?:)?(?P<items>.*)"
)
_SECTION = re.compile(
    r"(?:other |allied |attached |unattached |dedicated )?"
    r"(?:characters?|epic hero(?:es)?|battleline|transports?|datasheets?|units|allies|infantry|vehicles?"
    r"|monsters?|mounted|beasts?|swarms?|fortifications?|aircraft|configuration)"
)
_ATTACHED_UNIT = re.compile(r"attached unit \w{1,3}")
_MARKED_HEADING = re.compile(r"#+ ?(?P<hashed>.+)|\+{1,3} (?P<crossed>[^+]+) \+{1,3}")
_ROSTER = re.compile(r"(?i)\+* ?(?:army roster|total:)(?: \((?P<faction>.+?)\))?")
_FIELD = re.compile(
    r"(?i)\+? ?(?P<field>faction(?: keyword| used)?|detachments?(?: choices?| used)?|force dispositions?"
    r"|(?:total )?army points|battle size|number of units|secondary|show/hide options"
    r"|(?:player|team)(?: name)?|allied units|warlord|enhancements?)(?: \[[^\]]*\])? ?(?::|$) ?(?P<value>.*)"
)
_FOOTER = re.compile(r"(?i)(?:exported with|created with|generated (?:with|by)) .+")
_APP_VERSION = re.compile(r"(?i)app version:? v?(\d+)\.")
_DATA_VERSION = re.compile(r"(?i)data version:? v?(\d{1,6})")
_DETACHMENT_POINTS = re.compile(r"(?i)(?P<names>.+?) ?[(\[]\d{1,2} ?(?:detachment points?|DP)[)\]]")


def read_text(lines: Sequence[TextLine], path: str) -> WrittenList:
    written = WrittenList(_format(lines))
    start = _body_start(lines)
    _read_header(lines[:start], written)
    _read_units(lines[start:], written, path)
    return written


def _format(lines: Sequence[TextLine]) -> ListFormat:
    units = [found for line in lines if (found := _unit_match(line))]
    if any(found["tag"] for found in units) or any(models_with(line.text.split(": ")[-1]) for line in lines):
        return "wtc"
    if any(line.text.startswith("+") and _FIELD.fullmatch(line.text) for line in lines):
        return "wtc" if any(found["items"] for found in units) else "nrgw"
    if any(found["colon"] for found in units[1:] or units):
        return "nr"
    return "nrgw" if any("newrecruit" in line.text for line in lines) else "app"


def _unit_match(line: TextLine) -> re.Match[str] | None:
    if line.bulleted or line.text[0] in "+#&" or is_battle_size(line.text):
        return None
    found = _UNIT.fullmatch(line.text)
    return found if found and not found["plus"] and (found["colon"] or not found["items"]) else None


def _is_heading(line: TextLine) -> bool:
    name = fold(line.text)
    plain = not line.bulleted and (_SECTION.fullmatch(name) or _ATTACHED_UNIT.fullmatch(name))
    return bool(plain or _MARKED_HEADING.fullmatch(line.text)) and not line.text.startswith("+ ALLIED")


def _body_start(lines: Sequence[TextLine]) -> int:
    """Where the first unit is. A title can have a unit's shape, so what follows it decides."""
    units = [(at, found) for at, line in enumerate(lines) if (found := _unit_match(line))]
    if not units:
        return len(lines)
    first, found = units[0]
    following = lines[first + 1 : units[1][0] if units[1:] else len(lines)]
    if any(_is_heading(line) or _gives_size(line) for line in lines[:first]):
        is_title = False
    elif any(map(_gives_size, following)):
        is_title = True
    elif found["colon"] or found["tag"] or counted(found["name"])[0] or not units[1:]:
        is_title = False
    elif following:
        is_title = not is_about_a_unit(following[0])
    else:
        is_title = len(units) > 2 and number(found["points"]) >= sum(
            number(f["points"]) for _, f in units[1:]
        )
    start = len(lines) if is_title and not units[1:] else units[is_title][0]
    while start and _is_heading(lines[start - 1]):
        start -= 1
    return start


def _gives_size(line: TextLine) -> bool:
    return is_battle_size(line.text) or bool(_DETACHMENT_POINTS.fullmatch(line.text))


def _read_header(lines: Sequence[TextLine], written: WrittenList) -> None:
    # A title can be the name of a battle size, too.
    sizes = [line for line in lines if is_battle_size(line.text)]
    for line in lines:
        text = line.text
        title, points = priced(text)
        if text.startswith("&") and written.enhancements:
            written.enhancements.append(Line(text[1:].strip(), line.number))
        elif line not in sizes[:-1] and _read_setting(line, written, in_header=True):
            continue
        elif points is not None and written.points is None:
            if title.endswith(("-", "–")):
                # New Recruit puts the faction before the title.
                written.faction = written.faction or Line(title, line.number)
            written.title = " ".join([*(above.text for above in written.header), title]).strip(" -–")
            written.points, written.header = points, []
        elif text.startswith("+"):
            written.unread.append(Line(text, line.number))
        else:
            written.header.append(Line(text, line.number))


def _read_setting(line: TextLine, written: WrittenList, *, in_header: bool) -> bool:
    """Reads a heading, a footer or a line about the whole army. False if the line is none of these."""
    text = line.text
    if (field := _FIELD.fullmatch(text)) and (in_header or not _belongs_to_a_unit(field["field"], line)):
        _read_field(fold(field["field"]), Line(field["value"], line.number), written)
    elif found := _DETACHMENT_POINTS.fullmatch(text):
        written.detachments.append(Line(found["names"], line.number))
        written.edition = "11e"
    elif _FOOTER.fullmatch(text):
        if version := _DATA_VERSION.search(text):
            written.data_version = int(version[1])
        if version := _APP_VERSION.search(text):
            written.edition = "10e" if version[1] == "1" else "11e"
    elif _is_heading(line):
        if roster := _ROSTER.search(text):
            written.faction = Line(roster["faction"], line.number) if roster["faction"] else written.faction
            written.points = written.points or priced(text.rstrip("+ "))[1]
    else:
        return read_battle_size(text, written)
    return True


def _belongs_to_a_unit(field: str, line: TextLine) -> bool:
    return not line.text.startswith("+") and fold(field).startswith(("warlord", "enhancement"))


def _read_field(field: str, value: Line, written: WrittenList) -> None:
    """The fields that are not kept repeat what the body says, or are about the player."""
    if not value.text:
        return
    if field.startswith("faction"):
        written.faction = value
    elif field.startswith("detachment"):
        written.detachments.append(value)
    elif field.startswith("force disposition"):
        written.disposition, written.edition = value.text, "11e"
    elif field.endswith("army points") and (points := re.match(NUMBER, value.text)):
        written.points = number(points[0])
    elif field == "battle size" and not read_battle_size(value.text, written):
        written.unread.append(value)
    elif field == "warlord":
        written.warlord = value
    elif field.startswith("enhancement"):
        written.enhancements.append(value)


def _read_units(lines: Sequence[TextLine], written: WrittenList, path: str) -> None:
    bodies: list[list[TextLine]] = []
    body: list[TextLine] | None = None
    group, groups, ended, heading = None, 0, False, ""
    for line in lines:
        if written.units and written.battle_size and is_battle_size(line.text):
            raise InputError(path, f"line {line.number} starts another list; give one list at a time")
        if found := _unit_match(line):
            written.units.append(_unit(found, line.number, group))
            written.units[-1].filed_as.append(
                "battleline" if fold(found["tag"] or "").startswith("batt") else heading
            )
            bodies.append(body := [])
        elif _read_setting(line, written, in_header=False):
            body, group, ended = None, None, bool(_FOOTER.fullmatch(line.text))
            heading = line.text
            if _ATTACHED_UNIT.fullmatch(fold(line.text)):
                group = groups = groups + 1
                written.edition = "11e"
        elif mentions_points(line.text) and not is_about_a_unit(line) and not priced(line.text)[1]:
            # A unit in some other form, whose lines must not be taken for those of the unit before.
            written.unread.append(Line(line.text, line.number))
            body, ended = None, True
        elif body is not None:
            body.append(line)
        else:
            (written.unread if ended or line.bulleted else written.header).append(
                Line(line.text, line.number)
            )
    for unit, body in zip(written.units, bodies, strict=True):
        read_body(unit, body)


def _unit(found: re.Match[str], line: int, group: int | None) -> WrittenUnit:
    models, name = counted(found["name"])
    return WrittenUnit(
        name, line, number(found["points"]), models, read_items(found["items"], line), group=group
    )

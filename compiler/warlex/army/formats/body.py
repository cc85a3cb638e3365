"""The lines under a unit's name: its models, wargear and marks, in any of the text formats."""

import re
from collections.abc import Sequence
from typing import cast

from warlex.army.formats.lines import TextLine
from warlex.army.formats.patterns import counted, is_enhancement, models_with, priced, read_items
from warlex.army.formats.written import Entry, Line, Role, WrittenUnit

_ROLE = re.compile(r"(?i)attached as ?: ?(?P<role>leader|support|bodyguard)(?: unit)?(?: ?\(.*\))?")
_LEADING = re.compile(r"(?i)(?:leading|supporting):? (?P<name>.+)")
_LED_BY = re.compile(r"(?i)(?:attached to|led by|supported by):? (?P<name>.+)")
_LABELLED = re.compile(r"(?P<label>(?:[^:(),]|\([^()]*\))+?) ?: ?(?P<items>.*)")
# The app's footnote to a price with an asterisk.
_FOOTNOTE = re.compile(r"(?i)this datasheet also has the .+ keywords?\.?")
_DEEPEST = 8


def is_about_a_unit(line: TextLine) -> bool:
    """Whether a line has a shape that only the lines under a unit's name have."""
    text = line.text
    return line.bulleted or counted(text)[0] is not None or bool(models_with(text)) or is_enhancement(text)


def read_body(unit: WrittenUnit, lines: Sequence[TextLine]) -> None:
    lines = [line for line in lines if not _read_mark(unit, line)]
    # The entries that a deeper line would belong to, outermost first.
    above: list[tuple[int, Entry]] = []
    # After "5 with", what follows is on each of those models.
    times, model = None, None
    for at, line in enumerate(lines):
        if each := models_with(line.text):
            times = each[0]
            (model.children if model else unit.entries).extend(read_items(line.text, line.number))
            continue
        count, rest = counted(line.text)
        labelled = None if is_enhancement(line.text) else _LABELLED.fullmatch(rest)
        before_with = at + 1 < len(lines) and models_with(lines[at + 1].text)
        if labelled or (count is not None and before_with and (times is None or not _is_deeper(line, above))):
            model = _read_model(labelled["label"] if labelled else rest, count, line.number)
            model.children += read_items(labelled["items"], line.number, model.count) if labelled else []
            # A choice, such as "Mark: Ember", can stand among a model's wargear.
            (above[0][1].children if count is None and _is_deeper(line, above) else unit.entries).append(
                model
            )
            above, times, model = (
                (above, times, None) if count is None else ([(line.depth, model)], None, model)
            )
        elif is_enhancement(line.text):
            unit.entries += read_items(line.text, line.number)
        elif times is not None:
            (model.children if model else unit.entries).extend(read_items(line.text, line.number, times))
        else:
            _place(read_items(line.text, line.number), line, above, unit)


def _is_deeper(line: TextLine, above: list[tuple[int, Entry]]) -> bool:
    return bool(above) and line.depth > above[0][0]


def _read_model(text: str, count: int | None, line: int) -> Entry:
    name, points = priced(text)
    if count is None:
        return Entry(name, 1, line, sort="label", points=points)
    return Entry(name, count, line, sort="model", points=points)


def _place(entries: list[Entry], line: TextLine, above: list[tuple[int, Entry]], unit: WrittenUnit) -> None:
    if len(entries) == 1 and not is_about_a_unit(line):
        entries[0].is_bare = True
        above.clear()
        unit.entries += entries
        return
    # One dialect gives a bullet only to the first item of a run.
    depth = line.depth if line.bulleted or not above else max(line.depth, above[-1][0])
    while above and (above[-1][0] >= depth or len(above) > _DEEPEST):
        above.pop()
    (above[-1][1].children if above else unit.entries).extend(entries)
    above += [(depth, entry) for entry in entries[-1:]]


def _read_mark(unit: WrittenUnit, line: TextLine) -> bool:
    if role := _ROLE.fullmatch(line.text):
        unit.role = cast("Role", role["role"].lower())
        unit.filed_as.append(line.text)
    elif leading := _LEADING.fullmatch(line.text):
        unit.leading = Line(leading["name"], line.number)
    elif led := _LED_BY.fullmatch(line.text):
        unit.led_by.append(Line(led["name"], line.number))
    elif _FOOTNOTE.fullmatch(line.text):
        unit.filed_as.append(line.text)
    else:
        return False
    return True

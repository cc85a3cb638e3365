"""BattleScribe's rosters, in XML or in New Recruit's JSON. Both hold the same tree."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from warlex.army.formats.patterns import read_battle_size
from warlex.army.formats.written import Entry, Line, ListFormat, WrittenList, WrittenUnit
from warlex.text.diagnostics import InputError
from warlex.text.normalise import fold, one_line, tidy

_LISTS = ("forces", "selections", "costs", "costLimits", "categories")
_DEEPEST = 40
_EDITION = re.compile(r"(?i)\b(\d{1,2})th ed")


class _Named(BaseModel):
    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    name: str = ""

    @property
    def title(self) -> str:
        return tidy(one_line(self.name))


class _Cost(_Named):
    value: float = 0


class _Selection(_Named):
    type: str = "upgrade"
    number: int = Field(1, ge=0, le=999)
    group: str = ""
    costs: list[_Cost] = []
    categories: list[_Named] = []
    selections: list["_Selection"] = []

    @property
    def points(self) -> int:
        return (_points(self.costs) or 0) + sum(selection.points for selection in self.selections)


class _Force(_Named):
    catalogue: str = Field("", alias="catalogueName")
    selections: list[_Selection] = []
    forces: list["_Force"] = []


class _Roster(_Named):
    game: str = Field("", alias="gameSystemName")
    costs: list[_Cost] = []
    limits: list[_Cost] = Field([], alias="costLimits")
    forces: list[_Force]


class _File(BaseModel):
    model_config = ConfigDict(defer_build=True)

    roster: _Roster


def read_json(text: str, path: str) -> WrittenList:
    try:
        return _read(_File.model_validate_json(text).roster, "json", path)
    except ValidationError as error:
        raise InputError(path, _cause(error, "JSON")) from None


def read_xml(text: str, path: str, form: ListFormat) -> WrittenList:
    # A roster never has one, and its entities could expand without limit.
    if re.search("(?i)<!DOCTYPE|<html", text):
        raise InputError(path, "it is a web page or other XML, not a roster; export the list as text")
    try:
        root = ElementTree.fromstring(text.strip())
        return _read(_File.model_validate({_tag(root): _plain(root, path)}).roster, form, path)
    except ElementTree.ParseError as error:
        raise InputError(path, f"its XML is damaged or cut short: {error}") from None
    except ValidationError as error:
        raise InputError(path, _cause(error, "XML")) from None


def _cause(error: ValidationError, language: str) -> str:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return f"its JSON is damaged or cut short: {first['msg'].removeprefix('Invalid JSON: ')}"
    if len(first["loc"]) < 2:
        return f"it is {language}, but no army list: it holds no roster"
    return f"the roster is damaged at {'/'.join(map(str, first['loc']))}: {first['msg']}"


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _plain(element: ElementTree.Element, path: str, depth: int = 0) -> dict[str, Any]:
    if depth > _DEEPEST:
        raise InputError(path, f"the roster is nested more than {_DEEPEST} deep")
    parts = [part for part in element if _tag(part) in _LISTS]
    return {**element.attrib, **{_tag(p): [_plain(child, path, depth + 1) for child in p] for p in parts}}


def _points(costs: list[_Cost]) -> int | None:
    return next((round(cost.value) for cost in costs if fold(cost.name) in ("pts", "points")), None)


def _read(roster: _Roster, form: ListFormat, path: str) -> WrittenList:
    edition = found[1] if (found := _EDITION.search(roster.game)) else None
    if edition not in (None, "10", "11") or (roster.game and not re.search("(?i)40,?000|40k", roster.game)):
        raise InputError(path, f"it is a list for {roster.game}; only 10th and 11th edition lists are read")
    written = WrittenList(form, roster.title or None, points=_points(roster.costs))
    written.edition = None if edition is None else "10e" if edition == "10" else "11e"
    written.points_limit = max(_points(roster.limits) or 0, 0) or None
    for force in _forces(roster.forces):
        written.faction = written.faction or (Line(tidy(force.catalogue)) if force.catalogue else None)
        for selection in force.selections:
            if _is_setting(selection):
                _read_setting(selection, written)
            else:
                written.units.append(_unit(selection))
    return written


def _forces(forces: list[_Force]) -> Iterator[_Force]:
    for force in forces:
        yield force
        yield from _forces(force.forces)


def _is_setting(selection: _Selection) -> bool:
    if any(fold(category.name) == "configuration" for category in selection.categories):
        return True
    return selection.type == "upgrade" and not selection.points


def _read_setting(setting: _Selection, written: WrittenList) -> None:
    name, chosen = fold(setting.name), [selection.title for selection in setting.selections]
    if name.startswith("battle size"):
        written.unread += [Line(size) for size in chosen if not read_battle_size(size, written)]
    elif name.startswith("detachment"):
        written.detachments += map(Line, chosen)
    elif name.startswith("force disposition"):
        written.disposition = ", ".join(chosen) or None
    elif not name.startswith("show hide"):
        written.header.append(Line(setting.title))


def _unit(selection: _Selection) -> WrittenUnit:
    entries = [_entry(child) for child in selection.selections]
    is_alone = selection.type == "model" and not any(entry.sort == "model" for entry in entries)
    models = selection.number if is_alone else None
    filed_as = [category.title for category in selection.categories]
    return WrittenUnit(selection.title, None, selection.points, models, entries, filed_as=filed_as)


def _entry(selection: _Selection) -> Entry:
    entry = Entry(
        selection.title, selection.number, children=[_entry(child) for child in selection.selections]
    )
    entry.points = _points(selection.costs) or None
    if selection.type == "model":
        entry.sort = "model"
    elif fold(selection.group).startswith("enhancement"):
        entry.sort = "enhancement"
    return entry

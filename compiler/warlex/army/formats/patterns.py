"""The shapes of the lines and entries that all formats share."""

import re

from warlex.army.formats.written import Entry, WrittenList

NUMBER = r"(?:\d{1,3}(?:[,.' ’]\d{3})|\d{1,6})(?:\.0+)?"
_POINTS = r"(?:pts?|points?)\.?"
PRICE = rf"[(\[] ?(?P<plus>\+ ?)?(?P<points>{NUMBER}) ?{_POINTS}(?:, [\w ]{{1,30}})? ?[)\]]\*?"
_PRICED = re.compile(rf"(?i)(?P<name>.*?) ?{PRICE}")
_COUNTED = re.compile(r"(?i)(?P<count>\d{1,3}) ?(?:[x×] |×)(?P<name>.+)")
_WITH = re.compile(r"(?i)(?P<count>\d{1,3}) with (?P<items>.+)")
_BRACKETS = re.compile(r"(?P<name>[^()]+?) ?\((?P<inside>.+)\)")
_ENHANCEMENT = re.compile(r"(?i)enhancements? ?: ?(?P<name>.+)")
_BATTLE_SIZE = re.compile(
    r"(?i)(?:battle size ?: ?)?(?:\d\. )?(?P<name>combat patrol|incursion|strike force|onslaught)"
    rf"(?: ?[(\[](?P<limit>{NUMBER}) ?{_POINTS}(?: limit)?[)\]])?"
)
_ANY_POINTS = re.compile(rf"(?i)\d ?{_POINTS}(?!\w)")
_DEEPEST_BRACKETS = 4


def number(text: str) -> int:
    """Points are whole, so a mark before three digits parts the thousands."""
    return int(re.sub(r"\.0{1,2}$|\D", "", text))


def counted(text: str) -> tuple[int | None, str]:
    found = _COUNTED.fullmatch(text)
    return (int(found["count"]), found["name"].strip()) if found else (None, text)


def priced(text: str) -> tuple[str, int | None]:
    found = _PRICED.fullmatch(text)
    return (found["name"], number(found["points"])) if found else (text, None)


def models_with(text: str) -> tuple[int, str] | None:
    """The two parts of "5 with Slag caster"."""
    found = _WITH.fullmatch(text)
    return (int(found["count"]), found["items"]) if found else None


def mentions_points(text: str) -> bool:
    return bool(_ANY_POINTS.search(text))


def is_battle_size(text: str) -> bool:
    return bool(_BATTLE_SIZE.fullmatch(text))


def read_battle_size(text: str, written: WrittenList) -> bool:
    """Notes the battle size, if that is what the text gives."""
    if found := _BATTLE_SIZE.fullmatch(text):
        written.battle_size = found["name"].title()
        written.points_limit = number(found["limit"]) if found["limit"] else written.points_limit
    return bool(found)


def read_items(text: str, line: int | None, times: int = 1, depth: int = 0) -> list[Entry]:
    """The entries of "2x Ash knife, Drone (Flare gun)", for `times` models that each have them."""
    entries: list[Entry] = []
    for part in _split(text):
        if each := models_with(part):
            times, part = each
        enhancement = _ENHANCEMENT.fullmatch(part)
        count, name = counted(enhancement["name"] if enhancement else part)
        name, points = priced(name)
        entry = Entry(name, times * (1 if count is None else count), line, points=points)
        entry.after_comma = bool(entries) and count is None and not each
        if enhancement:
            entry.sort, entry.count = "enhancement", 1
        elif depth < _DEEPEST_BRACKETS and (brackets := _BRACKETS.fullmatch(name)):
            entry.name, points = priced(brackets["name"])
            entry.points = entry.points or points
            entry.children = read_items(brackets["inside"], line, entry.count, depth + 1)
        entries.append(entry)
    return entries


def is_enhancement(text: str) -> bool:
    return bool(_ENHANCEMENT.fullmatch(text))


def _split(text: str) -> list[str]:
    """At each comma outside brackets."""
    parts, start, depth = [], 0, 0
    for mark in re.finditer(r"[,(\[\])]", text):
        if mark[0] != ",":
            depth = depth + 1 if mark[0] in "([" else max(depth - 1, 0)
        elif not depth:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]

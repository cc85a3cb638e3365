"""The lists beside a datasheet: its stratagems, detachment rules, enhancements, and the units it joins."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from warlex.model.raw import RawReference
from warlex.readers.pages.lines import COST, Line
from warlex.readers.pages.page import Page
from warlex.readers.pages.stratagems import StratagemType

ATTACHMENT_LEAD_IN = re.compile(
    r"This (?:model|unit) can be (?:attached to|led by|supported by) the following units?:", re.IGNORECASE
)
_HEADING = re.compile(r"STRATAGEMS|DETACHMENT (?:ABILITY|ABILITIES|RULES?)|ENHANCEMENTS|LED BY|SUPPORTED BY")
_BADGE = re.compile(r"[A-Z]{1,2}")
_POINTS = re.compile(r"(\d+)(?: ?pts)?")
_LONGEST_ENTRY = 70


@dataclass
class Listings:
    """None stands for a list that the page does not show."""

    stratagems: list[RawReference] | None = None
    detachment_rules: list[RawReference] | None = None
    enhancements: list[RawReference] | None = None
    led_by: list[RawReference] | None = None
    enhancement_points: dict[RawReference, str] = field(default_factory=dict)


def opens_listing(line: Line) -> bool:
    return bool(_HEADING.fullmatch(line.text))


def read_listings(page: Page, lines: Sequence[Line]) -> tuple[Listings, list[Line]]:
    """The lists, and the lines around them. A card's errata can stand before its lists."""
    listings = Listings()
    first = start = next((index for index, line in enumerate(lines) if line.text == "STRATAGEMS"), 0)
    if lines and opens_listing(lines[0]):
        first = start = 0
    while start < len(lines) and opens_listing(heading := lines[start]):
        page.skip([heading], "heading")
        end = _end_of_listing(lines, start + 1)
        entries = lines[start + 1 : end]
        if heading.text == "STRATAGEMS":
            listings.stratagems = _stratagems(page, entries)
        elif heading.text == "ENHANCEMENTS":
            listings.enhancements = _enhancements(page, entries, listings.enhancement_points)
        elif heading.text.startswith("DETACHMENT"):
            listings.detachment_rules = [reference(page, line) for line in entries]
        elif units := read_units(page, entries):
            listings.led_by = [*(listings.led_by or ()), *units]
        start = end
    return listings, [*lines[:first], *lines[start:]]


def reference(page: Page, line: Line) -> RawReference:
    return RawReference(name=line.item, place=page.keep([line]))


def read_units(page: Page, lines: Sequence[Line]) -> list[RawReference]:
    """The units named after a lead-in such as "This model can be attached to…". Links are often lost."""
    units = {line.item: reference(page, line) for line in lines if not ATTACHMENT_LEAD_IN.match(line.text)}
    if units:
        page.skip(lines, "lead-in")
    else:
        page.report(lines, "unit_list_lost", "the page text has lost this list of units", "info")
    return list(units.values())


def _end_of_listing(lines: Sequence[Line], start: int) -> int:
    """Where the next list starts, or the first tooltip, whose heading looks like one more entry."""
    for end in range(start, len(lines)):
        line = lines[end]
        if opens_listing(line) or line.text in ("Errata", "FAQ", "Army List", "The"):
            return end
        if ATTACHMENT_LEAD_IN.match(line.text) or (line.is_item and len(line.text) < _LONGEST_ENTRY):
            continue
        if len(line.text) > _LONGEST_ENTRY or line.text.endswith((".", ":")) or line.cells is not None:
            return end - _heading_length(lines[start:end], line)
    return len(lines)


def _heading_length(before: Sequence[Line], first_paragraph: Line) -> int:
    """How many of the lines before the first tooltip's text are its heading."""
    texts = [line.text for line in before[-3:]]
    if not texts or "used in the following" in first_paragraph.text or not before[-1].is_heading:
        return 0
    if first_paragraph.text.startswith("Before selecting targets") or _BADGE.fullmatch(texts[-1]):
        return 0
    if texts[-1].endswith(" Stratagem") and len(texts) == 3:
        return 3
    if texts[-1].endswith(" Detachment"):
        return 2 if len(texts) > 1 and texts[-2] in [line.text for line in before[:-2]] else 1
    return 2 if len(texts) > 1 and texts[-2].upper() == texts[-1] else 1


def _stratagems(page: Page, lines: Sequence[Line]) -> list[RawReference]:
    references = []
    for index, line in enumerate(lines):
        entry = lines[index : index + 3]
        if _BADGE.fullmatch(line.text):
            page.skip([line], "badge")
        elif len(entry) == 3 and COST.fullmatch(entry[1].text) and line.text == line.text.upper():
            type_ = StratagemType.parse(entry[2].text)
            references.append(
                RawReference(
                    name=line.text, mode=type_.mode, detachment=type_.detachment, place=page.keep(entry)
                )
            )
    broken = [line for line in lines if line.number not in page.outcomes]
    page.report(broken, "listing_unread", "entries in the list of stratagems have lost their cost or type")
    return references


def _enhancements(page: Page, lines: Sequence[Line], points: dict[RawReference, str]) -> list[RawReference]:
    references: list[RawReference] = []
    for line in lines:
        price = _POINTS.fullmatch(line.text)
        if price and references:
            points[references[-1]] = price[1]
            page.keep([line])
        elif not price:
            name = re.sub(r"(?<=[a-z]) ?UPGRADE$", "", line.item)
            references.append(RawReference(name=name, place=page.keep([line])))
    return references

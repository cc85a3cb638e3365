"""Wargear options, the unit's composition with its loadouts, and its points."""

import re
from collections.abc import Sequence
from dataclasses import replace

from warlex.model.raw import RawPrice, RawRule
from warlex.readers.conventions import group_footnotes, is_no_option
from warlex.readers.pages.lines import Line, unglue
from warlex.readers.pages.page import Page
from warlex.readers.pages.prose import make_rule

_NEXT_FOOTNOTE = re.compile(r"(?<=\.) ?(?=\*+ ?[A-Z])")
# What an option says and an item of its list does not, outside brackets.
_OPTION_VERB = re.compile(r"\b(?:can|must|may|cannot)\b|:\**$|^For every\b")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_LOADOUT = re.compile(r"\bequipped with\b")
_POINTS = re.compile(r"([+-]?\d+)(?: ?pts)?")


def read_options(page: Page, lines: Sequence[Line]) -> list[RawRule]:
    """One rule for each option, with its list and the footnotes that mark it."""
    parts: list[list[Line]] = []
    for line in lines:
        if is_no_option(line.item):
            page.skip([line], "no options")
        elif line.text.startswith("*"):
            parts += [[replace(line, text=note)] for note in _NEXT_FOOTNOTE.split(line.text) if note]
        elif parts and _continues(parts[-1], line):
            parts[-1].append(replace(line, text=f"- {line.item}"))
        else:
            parts.append([replace(line, text=line.item)])
    groups = group_footnotes(["\n".join(line.text for line in part) for part in parts])
    options = [[line for index in group for line in parts[index]] for group in groups]
    return [make_rule(page, "wargear_option", None, option) for option in options]


def _continues(option: Sequence[Line], line: Line) -> bool:
    """Whether the line is an item of this option's list, which the scrape has flattened."""
    if line.text.startswith(" "):
        return True
    lead = option[0].text.rstrip("*")
    has_list = lead.endswith(":") or "of the following" in lead
    return has_list and not _OPTION_VERB.search(_BRACKETS.sub("", line.item).split(". ")[0])


def read_composition(page: Page, lines: Sequence[Line]) -> tuple[list[RawRule], list[RawPrice]]:
    """The composition as one rule, a rule for each loadout, and the points."""
    models: list[Line] = []
    loadouts: list[Line] = []
    for line in unglue([line for line in lines if line.cells is None and not is_cost_heading(line)]):
        if _LOADOUT.search(line.text) and not line.is_item:
            loadouts.append(line)
        else:
            models.append(replace(line, text="OR") if line.item.upper().rstrip(":") == "OR" else line)
    rules = [make_rule(page, "composition", None, models)] if models else []
    page.skip(loadouts, "doubled paragraph")
    rules += [make_rule(page, "loadout", None, [line]) for line in {x.text: x for x in loadouts}.values()]
    return rules, read_prices(
        page, [line for line in lines if line.cells is not None or is_cost_heading(line)]
    )


def is_cost_heading(line: Line) -> bool:
    return bool(re.fullmatch(r"(?:\| )?YOUR .{0,40}COSTS?(?: \|)?", line.text))


def read_prices(page: Page, lines: Sequence[Line]) -> list[RawPrice]:
    prices = []
    heading = None
    for line in lines:
        cells = (line.text,) if line.cells is None else line.cells
        if len(cells) == 2 and (points := _POINTS.fullmatch(cells[1])):
            place = page.keep([line])
            prices.append(RawPrice(description=cells[0], points=points[1], heading=heading, place=place))
        elif len(cells) == 1 and cells[0].isupper():
            heading = cells[0]
            page.skip([line], "heading")
        elif cells:
            page.report([line], "price_unread", f"a row of the points table has no price: {line.text[:80]!r}")
        else:
            page.skip([line], "empty table")
    return prices

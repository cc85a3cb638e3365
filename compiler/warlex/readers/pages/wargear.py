"""Wargear options, the unit's composition with its loadouts, and its points."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from warlex.model.raw import RawPrice, RawRule
from warlex.readers.conventions import composition_text, group_footnotes, is_no_option
from warlex.readers.pages.lines import Line, unglue
from warlex.readers.pages.page import Page
from warlex.readers.pages.prose import as_incomplete, make_rule
from warlex.text.normalise import fold

_NEXT_FOOTNOTE = re.compile(r"(?<=\.) ?(?=\*+ ?[A-Z])")
# What an option says and an item of its list does not, outside brackets.
_OPTION_VERB = re.compile(r"\b(?:can|must|may|cannot)\b|:\**$|^For every\b")
_LEAD_IN = re.compile(r"^(?:For every|If)\b|:\**$")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_LOADOUT = re.compile(r"\bequipped with\b")
_WHOLE_UNIT = re.compile(r"\b(?:this|every|each) (?:model|unit)\b")
_COUNTED = re.compile(r"\d ([^\d\n]{1,80}?)(?= – | and \d|, \d|\*|\.?$)", re.MULTILINE)
_POINTS = re.compile(r"([+-]?\d+)(?: ?pts)?")


def read_options(page: Page, lines: Sequence[Line]) -> list[RawRule]:
    """One rule for each option, with its list and the footnotes that mark it."""
    is_flat = not any(line.text.startswith(" ") for line in lines)
    parts: list[list[Line]] = []
    for line in lines:
        if is_no_option(line.item):
            page.skip([line], "no options")
        elif line.text.startswith("*"):
            parts += [[replace(line, text=note)] for note in _NEXT_FOOTNOTE.split(line.text) if note]
        elif parts and (line.text.startswith(" ") or (is_flat and _continues(parts[-1], line))):
            parts[-1].append(
                replace(line, text=line.text.removeprefix("  ") if line.is_item else f"- {line.text}")
            )
        else:
            parts.append([replace(line, text=line.item)])
    for part in parts:
        if is_flat and _lists_options(part):
            message = f"the options up to line {part[-1].number} are taken to be the list of {part[0].text!r}"
            page.add_diagnostic(part[0].number, "list_end_inferred", message)
    groups = group_footnotes(["\n".join(line.text for line in part) for part in parts])
    options = [[line for index in group for line in parts[index]] for group in groups]
    return [make_rule(page, "wargear_option", None, option) for option in options]


def _continues(option: Sequence[Line], line: Line) -> bool:
    """Whether the line is an item of this option's list, which the scrape has flattened."""
    lead = option[0].text.rstrip("*")
    if len(option) == 1 and lead.endswith(":"):
        return True
    if not _is_option(line):
        return lead.endswith(":") or "of the following" in lead
    # A list of whole options, as after "If this unit contains 10 models:", runs to the next lead-in.
    # An option for one named model, such as the sergeant, ends it too.
    for_leader = line.item.startswith("The ") and not option[-1].item.startswith("The ")
    return _lists_options(option) and not _LEAD_IN.search(line.item) and not for_leader


def _is_option(line: Line) -> bool:
    return bool(_OPTION_VERB.search(_BRACKETS.sub("", line.item).split(". ")[0]))


def _lists_options(option: Sequence[Line]) -> bool:
    return len(option) > 1 and option[1].is_item and _is_option(option[1])


def read_composition(page: Page, lines: Sequence[Line]) -> tuple[list[RawRule], list[RawPrice]]:
    """The composition as one rule, the loadout as another, and the points."""
    models: list[Line] = []
    loadouts: list[Line] = []
    for line in unglue([line for line in lines if line.cells is None and not is_cost_heading(line)]):
        if _LOADOUT.search(line.text) and not line.is_item:
            loadouts.append(line)
        else:
            models.append(replace(line, text=composition_text([line.text])))
    rules = [make_rule(page, "composition", None, models)] if models else []
    if loadouts:
        rules.append(_loadout(page, loadouts, model_names(rules)))
    return rules, read_prices(
        page, [line for line in lines if line.cells is not None or is_cost_heading(line)]
    )


def model_names(rules: Iterable[RawRule]) -> list[str]:
    """The names of the models that the composition counts."""
    return [name for rule in rules if rule.kind == "composition" for name in _COUNTED.findall(rule.text)]


def _loadout(page: Page, lines: Sequence[Line], models: Sequence[str]) -> RawRule:
    rule = make_rule(page, "loadout", None, lines)
    bearers = fold(" ".join(line.text.partition("equipped")[0] for line in lines))
    # Without its last two letters, a plural such as "Guardsmen" is also the start of its singular.
    if _WHOLE_UNIT.search(bearers) or all(fold(model).removesuffix("s")[:-2] in bearers for model in models):
        return rule
    return as_incomplete(page, rule, "the loadout of some models is lost")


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

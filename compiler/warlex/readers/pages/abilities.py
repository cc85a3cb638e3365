"""A datasheet's abilities, which the scrape runs together, and its lists of core abilities and army rules."""

import re
from collections.abc import Sequence
from dataclasses import replace

from warlex.model.raw import RawReference, RawRule
from warlex.readers.pages.lines import LABEL, NAMED, Line, is_name, is_title, unglue
from warlex.readers.pages.page import Page
from warlex.readers.pages.prose import make_rule, without_repeats

_NAME_LIST = re.compile(r"(CORE|FACTION):|\| (CORE ABILITIES|ARMY RULES) \| .")
_NO_ABILITY = re.compile(r"Designer’s Notes?|Example|Note|\d[-+].*", re.IGNORECASE)


def name_list(line: Line) -> str | None:
    """The datasheet's field that the line fills, if it lists core abilities or army rules."""
    found = _NAME_LIST.match(line.text)
    if not found:
        return None
    return "core_abilities" if (found[1] or found[2]).startswith("CORE") else "army_rules"


def read_name_list(page: Page, line: Line) -> list[RawReference]:
    listed = line.cells[-1] if line.cells else line.text.partition(":")[2]
    names = re.split(r"[,;] ?(?![^()]*\))", listed)
    place = page.keep([line])
    return [RawReference(name=name.strip(), place=place) for name in names if name.strip()]


def read_abilities(page: Page, lines: Sequence[Line], heading: Line | None) -> list[RawRule]:
    """The abilities under a heading. Text that no name opens is an ability named by the heading."""
    groups: list[tuple[str | None, list[Line]]] = []
    for line in without_repeats(page, unglue(list(lines))):
        named = _opening_name(line)
        # After a colon, a named paragraph is something that the ability before it grants.
        if named and not (groups and groups[-1][1][-1].text.endswith(":")):
            text = line.text[named.end() :]
            groups.append((named["name"].strip(), [replace(line, text=text)]))
        elif groups:
            groups[-1][1].append(line)
        else:
            groups.append((None, [line]))
    label = heading.text if heading else None
    rules = []
    for name, body in groups:
        head = body[:1] if name or not heading else [heading]
        paragraphs = [line for line in body if line.text]
        rules.append(make_rule(page, "ability", name or label, paragraphs, head=head, label=label))
    return rules


def _opening_name(line: Line) -> re.Match[str] | None:
    named = NAMED.match(line.text)
    if not named or line.is_item or line.cells is not None or LABEL.match(line.text):
        return None
    name = named["name"]
    if _NO_ABILITY.fullmatch(name) or (named.end() == len(line.text) and not is_title(name)):
        return None
    return named if is_name(name) else None

"""The datasheet's own card: from the stat lines to the keywords."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from warlex.model.raw import RawKeyword, RawModel, RawPrice, RawReference, RawRule, RawWeapon
from warlex.readers.pages import abilities, stats, wargear, weapons
from warlex.readers.pages.keywords import KEYWORDS, read_keywords
from warlex.readers.pages.lines import Line, is_title, unglue
from warlex.readers.pages.listings import ATTACHMENT_LEAD_IN, opens_listing, read_units
from warlex.readers.pages.page import Page
from warlex.readers.pages.prose import make_rule

LONGEST_CARD = 1000
_FIRST_HEADINGS = ("WARGEAR OPTIONS", "ABILITIES", "UNIT COMPOSITION")
_DAMAGED = re.compile(r"DAMAGED: ?\d")
_ABOUT_ATTACHING = re.compile(r"\b(?:can|must) attach this\b")
_ATTACHMENTS = {"LEADER": "leads", "SUPPORT": "supports", "LED BY": "led_by", "SUPPORTED BY": "led_by"}


@dataclass
class Card:
    """What the card shows. `lists` holds lists of names, by the datasheet's field for them."""

    models: tuple[RawModel, ...] | None = None
    weapons: list[RawWeapon] = field(default_factory=list)
    prices: list[RawPrice] = field(default_factory=list)
    keywords: list[RawKeyword] = field(default_factory=list)
    rules: list[RawRule] = field(default_factory=list)
    lists: dict[str, list[RawReference]] = field(default_factory=dict)
    headings: set[str] = field(default_factory=set)


def find_card(lines: Sequence[Line]) -> tuple[int, int] | None:
    """Where the card starts and ends."""
    start = next((index for index, line in enumerate(lines) if _opens_card(line)), None)
    if start is None:
        return None
    for end in range(start, len(lines)):
        if lines[end].text == "STRATAGEMS":
            return start, end
        if KEYWORDS.match(lines[end].text):
            return start, _end_of_keywords(lines, end)
    return start, len(lines)


def _opens_card(line: Line) -> bool:
    if stats.opens_stat_lines(line) or weapons.table_kind(line) or abilities.name_list(line):
        return True
    return line.text in _FIRST_HEADINGS


def _end_of_keywords(lines: Sequence[Line], start: int) -> int:
    seen: set[str] = set()
    for end in range(start + 1, len(lines)):
        text, previous = lines[end].text, lines[end - 1].text
        continues = previous.endswith((":", ",", ";")) or text in seen or (text.isupper() and ": " in text)
        seen.add(text)
        if opens_listing(lines[end]) or not (continues or KEYWORDS.match(text)):
            return end
    return len(lines)


def read_card(page: Page, lines: Sequence[Line], name: str) -> Card:
    card = Card()
    for line in lines:
        if listed := abilities.name_list(line):
            card.lists.setdefault(listed, []).extend(abilities.read_name_list(page, line))
    rows: list[weapons.Row] = []
    for heading, *body in _sections([line for line in lines if not abilities.name_list(line)]):
        if stats.opens_stat_lines(heading):
            card.models = stats.read_models(page, [heading, *body])
        elif weapons.table_kind(heading):
            more, rest = weapons.read_rows(page, [heading, *body])
            rows += more
            card.rules += abilities.read_abilities(page, rest, None)
        elif KEYWORDS.match(heading.text):
            card.keywords += read_keywords(page, [heading, *body], _model_names(card, name))
        elif _is_heading(heading):
            page.skip([heading], "heading")
            card.headings.add(heading.text)
            _read_section(page, card, heading, body)
        else:
            card.rules += abilities.read_abilities(page, [heading, *body], None)
    own = [rule.name for rule in card.rules if rule.kind == "ability" and rule.name and not rule.label]
    carried = "\n".join(rule.text for rule in card.rules if rule.kind in ("wargear_option", "loadout"))
    card.weapons = weapons.read_weapons(page, rows, own, carried)
    return card


def _sections(lines: Sequence[Line]) -> list[list[Line]]:
    sections: list[list[Line]] = []
    for line, following in zip_longest(lines, lines[1:]):
        current = sections[-1][0] if sections else None
        if current is None or weapons.table_kind(line) or KEYWORDS.match(line.text):
            opens = True
        elif stats.opens_stat_lines(current) or KEYWORDS.match(current.text):
            opens = line.text in _FIRST_HEADINGS
        elif current.text in _ATTACHMENTS:
            # A browser copies the units' names in capitals and with no list markers.
            has_body = (
                following is not None and not _is_heading(following) and not KEYWORDS.match(following.text)
            )
            opens = _is_heading(line) and has_body and not _ABOUT_ATTACHING.search(following.text)
        else:
            opens = _is_heading(line)
        if opens:
            sections.append([line])
        else:
            sections[-1].append(line)
    return sections


def _is_heading(line: Line) -> bool:
    if _DAMAGED.match(line.text):
        return True
    return line.is_heading and line.text.isupper() and line.text != "OR" and not wargear.is_cost_heading(line)


def _read_section(page: Page, card: Card, heading: Line, body: list[Line]) -> None:
    if heading.text == "WARGEAR OPTIONS":
        card.rules += wargear.read_options(page, body)
    elif heading.text == "UNIT COMPOSITION":
        rules, prices = wargear.read_composition(page, body)
        card.rules += rules
        card.prices += prices
    elif _DAMAGED.match(heading.text):
        card.rules.append(make_rule(page, "damaged", heading.text, unglue(body), head=[heading]))
    elif heading.text == "TRANSPORT":
        card.rules.append(
            make_rule(page, "transport", None, unglue(body), head=[heading], label=heading.text)
        )
    elif heading.text in _ATTACHMENTS:
        _read_attachment(page, card, heading, unglue(body))
    elif heading.text.startswith("INVULNERABLE SAVE"):
        page.report([heading, *body], "stat_line_unread", "an invulnerable save has lost its stat line")
    elif body or heading.text.endswith("ABILITIES"):
        card.rules += abilities.read_abilities(page, body, heading)
    else:
        page.report_unread([heading])


def _read_attachment(page: Page, card: Card, heading: Line, body: list[Line]) -> None:
    """The list of units, and the rule that may follow it."""
    listing: list[Line] = []
    rest: list[Line] = []
    for line in body:
        if lead_in := ATTACHMENT_LEAD_IN.match(line.text):
            listing.append(replace(line, text=lead_in[0]))
            if after := line.text[lead_in.end() :].strip():
                rest.append(replace(line, text=after))
        else:
            is_unit = (
                (line.is_item or line.is_heading) and is_title(line.item) and not line.text.endswith(".")
            )
            (listing if is_unit else rest).append(line)
    if units := read_units(page, listing):
        card.lists.setdefault(_ATTACHMENTS[heading.text], []).extend(units)
    if rest:
        card.rules.append(make_rule(page, "leader", None, rest, label=heading.text))


def _model_names(card: Card, datasheet: str) -> list[str]:
    return [datasheet, *wargear.model_names(card.rules), *(m.name for m in card.models or () if m.name)]

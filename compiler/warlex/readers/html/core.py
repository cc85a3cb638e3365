"""The core rules: one rule for each heading, core ability and card."""

import re
from collections.abc import Sequence
from dataclasses import replace

from warlex.lower.values import parse_core_ability
from warlex.readers.conventions import make_rule
from warlex.readers.html.blocks import (
    is_card,
    is_question,
    numbered,
    read_card_rule,
    read_questions,
)
from warlex.readers.html.outline import is_contents, is_heading, sections
from warlex.readers.html.page import Page
from warlex.readers.html.tree import classes, find
from warlex.readers.markup import Element, Line, prose_of

# A step's place in its phase, which the page prints and most tooltips do not.
_STEP = re.compile(r"^\d+\. ")


def is_inset(element: Element) -> bool:
    """Whether an element is a frame of its own, set among a rule's text."""
    return is_card(element) or is_question(element) or "abWrap" in classes(element)


def rule_name(heading: str) -> str:
    """A heading without its step number, unless only the number tells it from a core ability."""
    name = _STEP.sub("", heading)
    return heading if name != heading and parse_core_ability(name) else name


def read_core_rules(page: Page) -> None:
    chapter = None
    for section in sections(page.body(lambda part: is_heading(part) or is_inset(part) or is_contents(part))):
        heading, lines = section.heading, section.lines
        title, number = numbered(heading) if heading is not None else ("", None)
        if heading is None or title == "Books":
            page.skip(lines)
        else:
            chapter = title if classes(heading) & {"outline_header", "super_header"} else chapter
            read_core_rule(page, heading, rule_name(title), lines, number=number, label=chapter)
        read_insets(page, lines, rule_name(title) or None, chapter)


def read_core_rule(
    page: Page, start: Element, name: str, lines: Sequence[Line], **fields: str | None
) -> None:
    """The rule that some lines give. A heading with only flavour under it introduces other rules."""
    prose = prose_of(lines)
    if not prose.text:
        prose = replace(prose, text="\n".join((*prose.notes, *prose.examples)), notes=(), examples=())
    if not prose.text:
        page.skip(lines)
        return
    page.keep(lines)
    place = page.place(start, [line for line in lines if line.text], heading=True)
    page.add(make_rule("core_rule", name, prose, place, mode=page.site.core_mode, **fields))


def read_insets(page: Page, lines: Sequence[Line], about: str | None, chapter: str | None = None) -> None:
    """The core abilities, cards and questions among some lines. A question is about the rule before it."""
    for line in (line for line in lines if not line.text and not is_contents(line.element)):
        element = line.element
        if is_question(element):
            read_questions(page, [line], about, None)
        elif is_card(element):
            if rule := read_card_rule(page, element):
                page.add(rule)
                about = rule.name
        elif (plate := find(element, "abName")) is not None:
            about = _read_ability(page, element, plate, chapter)
        else:
            page.lines(element)


def _read_ability(page: Page, frame: Element, plate: Element, chapter: str | None) -> str:
    lines = page.lines(frame, lambda part: part is plate or is_question(part))
    name, number = numbered(plate)
    read_core_rule(page, frame, name, lines, number=number, label=chapter)
    read_questions(page, lines, name, None)
    return name

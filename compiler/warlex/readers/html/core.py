"""The core rules: one rule for each heading, core ability and card."""

import re
from collections.abc import Sequence
from dataclasses import replace

from warlex.readers.html.blocks import (
    is_card,
    is_question,
    numbered,
    raw_rule,
    read_card_rule,
    read_questions,
)
from warlex.readers.html.outline import is_contents, is_heading, sections
from warlex.readers.html.page import Page
from warlex.readers.html.tree import classes, find
from warlex.readers.markup import Element, Line, prose_of

# A step's place in its phase, which the page prints and most tooltips do not.
_STEP = re.compile(r"^\d+\. ")


def is_core_part(element: Element) -> bool:
    return is_heading(element) or is_card(element) or is_question(element) or "abWrap" in classes(element)


def read_core_rules(page: Page) -> None:
    chapter = None
    for section in sections(page.body(lambda element: is_core_part(element) or is_contents(element))):
        if section.heading is None or numbered(section.heading)[0] == "Books":
            page.skip(section.lines)
            read_core_section(page, None, None, section.lines, None)
            continue
        name, number = numbered(section.heading)
        if classes(section.heading) & {"outline_header", "super_header"}:
            chapter = name
        read_core_section(page, section.heading, (name, number), section.lines, chapter)


def read_core_section(
    page: Page,
    heading: Element | None,
    title: tuple[str, str | None] | None,
    lines: Sequence[Line],
    chapter: str | None,
) -> None:
    """The rule under a heading, then the abilities, cards and questions set in it."""
    name, number = (_STEP.sub("", title[0]), title[1]) if title else (None, None)
    prose = prose_of(lines)
    if heading is not None and (prose.text or prose.examples or prose.notes):
        page.keep(lines)
        if not prose.text:
            prose = replace(prose, text="\n".join((*prose.notes, *prose.examples)), notes=(), examples=())
        place = page.place(heading, [line for line in lines if line.text], heading=True)
        page.add(raw_rule("core_rule", name, prose, place, number=number, label=chapter, mode=page.site.mode))
    elif heading is not None:
        page.skip(lines)
    for line in lines:
        if not line.text:
            name = _read_inset(page, line, name, chapter)


def _read_inset(page: Page, line: Line, about: str | None, chapter: str | None) -> str | None:
    """Read what stands apart in a section, and give the name of the rule that later questions are about."""
    element = line.element
    if is_card(element) and (rule := read_card_rule(page, element)):
        if not rule.detachment:
            page.add(rule)
        return rule.name
    if "abWrap" in classes(element) and (plate := find(element, "abName")) is not None:
        lines = page.lines(element, lambda part: part is plate or is_question(part))
        name, number = numbered(plate)
        place = page.place(element)
        page.add(
            raw_rule(
                "core_rule", name, page.keep(lines), place, number=number, label=chapter, mode=page.site.mode
            )
        )
        read_questions(page, lines, name, None)
        return name
    if is_question(element):
        read_questions(page, [line], about, None)
    elif not is_contents(element):
        page.lines(element)
    return about

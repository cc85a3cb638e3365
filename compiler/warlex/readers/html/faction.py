"""A faction page: its army rules, then each detachment's rules, enhancements and stratagems."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from warlex.model.base import Mode, RuleKind
from warlex.model.raw import RawRule
from warlex.readers.conventions import make_rule
from warlex.readers.html.blocks import (
    is_question,
    is_stratagem,
    read_card_rule,
    read_enhancement,
    read_questions,
)
from warlex.readers.html.filters import force_dispositions
from warlex.readers.html.outline import Section, is_contents, is_heading, sections
from warlex.readers.html.page import Page
from warlex.readers.html.tree import classes, find, words
from warlex.readers.markup import Element, Line, Role, prose_of
from warlex.text.normalise import fold

Part = Literal[
    "army_rule", "detachment_rule", "enhancement", "stratagem", "navigation", "left_out", "unknown"
]
_PARTS: dict[str, Part] = {
    **dict.fromkeys(("army rule", "army rules", "abilities"), "army_rule"),
    **dict.fromkeys(("detachment rule", "detachment rules"), "detachment_rule"),
    "enhancements": "enhancement",
    "stratagems": "stratagem",
    **dict.fromkeys(("books", "faq", "errata", "keywords", "introduction", "boarding actions"), "navigation"),
    **dict.fromkeys(("crusade rules", "legendary proxies", "secondary objectives"), "left_out"),
    **dict.fromkeys(
        ("mustering a boarding patrol", "forming boarding squads", "rules adaptations"), "left_out"
    ),
}
_DETACHMENT_PARTS = ("detachment_rule", "enhancement", "stratagem")


@dataclass
class _Position:
    """Where the reader is in the page's outline."""

    part: Part = "navigation"
    mode: Mode = "standard"
    detachment: str | None = None


def read_faction_rules(page: Page) -> None:
    lines = page.body(lambda element: _starts_section(element) or _stands_apart(element))
    found = sections(lines, _starts_section)
    at = _Position(part="navigation" if page.site.whole else "unknown", mode=page.site.mode)
    left_out: dict[str, list[Line]] = {}
    topic = ""
    for index, section in enumerate(found):
        heading = section.heading
        title = _title(heading) if heading is not None else ""
        in_crusade = topic == "Crusade Rules" and not _is_top(heading)
        if heading is not None and not in_crusade and _move(page, at, heading, title, found[index:]):
            topic = title
        if at.part == "left_out":
            left_out.setdefault(topic, []).extend(section.lines)
        else:
            _read_section(page, at, section, title)
    for topic, lines in left_out.items():
        page.leave_out(lines, f"{topic}: warlex does not compile this part of a faction page")


def _starts_section(element: Element) -> bool:
    return is_heading(element) or "EnhancementsPts" in classes(element)


def _stands_apart(element: Element) -> bool:
    if "wTable" in classes(element):
        return any("EnhancementsPts" in classes(part) for cell in element.iterancestors() for part in cell)
    return (
        is_stratagem(element)
        or is_question(element)
        or is_contents(element)
        or "dsOuterFrame" in classes(element)
    )


def _is_outline(heading: Element) -> bool:
    return "outline_header" in classes(heading)


def _is_top(heading: Element | None) -> bool:
    return heading is not None and heading.tag == "h2" and _is_outline(heading)


def _title(heading: Element) -> str:
    points = find(heading, "dpPts")
    return words(heading).removesuffix(words(points) if points is not None else "").strip()


def _move(page: Page, at: _Position, heading: Element, title: str, onward: list[Section]) -> bool:
    """Follow a heading of the outline. False for one that only names a rule."""
    part = _PARTS.get(fold(title))
    if not _is_outline(heading):
        # A rule or an enhancement may itself be called KEYWORDS.
        names_rule = "EnhancementsPts" in classes(heading) or (part == "navigation" and at.part != part)
        if part is None or names_rule:
            return False
        at.part = part
        return True
    if _is_top(heading):
        at.mode = "boarding_actions" if title == "Boarding Actions" else page.site.mode
    at.part, at.detachment = part or "unknown", None
    if part is None and _has_detachment_parts(onward[1:]):
        at.detachment = title
        _add_detachment(page, at, heading, onward[0].lines)
    return True


def _has_detachment_parts(later: list[Section]) -> bool:
    headings = (section.heading for section in later if section.heading is not None)
    own = takewhile(lambda heading: not _is_outline(heading), headings)
    return any(_PARTS.get(fold(words(heading))) in _DETACHMENT_PARTS for heading in own)


def _add_detachment(page: Page, at: _Position, heading: Element, lines: list[Line]) -> None:
    detachment = page.detachment(at.detachment or "", heading)
    if detachment is None:
        return
    prose = page.keep(lines)
    points = find(heading, "dpPts")
    facts = {
        "mode": at.mode if detachment.mode == "standard" else detachment.mode,
        "flavour": "\n".join(filter(None, (prose.flavour, prose.text, *prose.notes))) or None,
        "detachment_points": words(points).removesuffix("DP").strip() if points is not None else None,
        "force_dispositions": force_dispositions(heading),
    }
    page.detachments[fold(detachment.name)] = detachment.model_copy(
        update={k: v for k, v in facts.items() if v}
    )


def _read_section(page: Page, at: _Position, section: Section, title: str) -> None:
    """The rule under a heading, then the stratagems and questions set among its lines."""
    rule = _rule(page, at, section, title)
    if rule:
        _add(page, at, rule)
    for line in (line for line in section.lines if not line.text):
        if is_stratagem(line.element) and (rule := read_card_rule(page, line.element)):
            _add(page, at, rule)
        elif "wTable" in classes(line.element) and not (rule and rule.weapons):
            page.lines(line.element)
        read_questions(page, [line], rule.name if rule else None, page.site.faction)


def _rule(page: Page, at: _Position, section: Section, title: str) -> RawRule | None:
    heading, lines = section.heading, section.lines
    if heading is not None and lines and lines[-1].text and page.is_cut(lines[-1].element):
        page.leave_out(lines, f"{title} is cut short by the end of the file, and is left out")
    elif heading is not None and "EnhancementsPts" in classes(heading):
        cell = heading.getparent()
        own = [line for line in lines if cell in (line.element, *line.element.iterancestors())]
        return read_enhancement(page, heading, own)
    elif at.part == "navigation" or all(line.role in (Role.FLAVOUR, Role.APART) for line in lines):
        page.skip(lines)
    elif heading is not None and at.part in ("army_rule", "detachment_rule") and prose_of(lines).text:
        kind: RuleKind = "army_rule" if at.part == "army_rule" else "detachment_rule"
        place = page.place(heading, [line for line in lines if line.text], heading=True)
        only_in = page.filters.only_in(heading) if kind == "army_rule" else ()
        return make_rule(kind, title, page.keep(lines), place, faction=page.site.faction, only_in=only_in)
    return None


def _add(page: Page, at: _Position, rule: RawRule) -> None:
    """Keep a rule, in the mode and detachment of its place on the page. A core stratagem has neither."""
    if rule.faction:
        detachment = None if rule.kind == "army_rule" else at.detachment or rule.detachment
        known = page.detachments.get(fold(detachment or ""))
        rule = rule.model_copy(update={"mode": known.mode if known else at.mode, "detachment": detachment})
    page.add(rule)

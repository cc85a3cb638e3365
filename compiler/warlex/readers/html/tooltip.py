"""One tooltip, read as a small page of its own so that the result serves every page that repeats it."""

import re
from dataclasses import dataclass
from functools import cached_property

from lxml import etree

from warlex.model.base import Edition, Mode, RuleKind, Tally
from warlex.model.raw import RawRule
from warlex.readers.conventions import make_rule
from warlex.readers.files import InputFile
from warlex.readers.html.blocks import (
    is_question,
    is_stratagem,
    read_card_rule,
    read_enhancement,
    read_questions,
    split_type,
)
from warlex.readers.html.core import is_inset, read_core_rule, read_insets, rule_name
from warlex.readers.html.identify import faction_of_link
from warlex.readers.html.page import Page, Site
from warlex.readers.html.tree import classes, find, with_class, words
from warlex.readers.markup import Element, Line, html_parser, lines_of
from warlex.text.diagnostics import Diagnostic
from warlex.text.memory import remembered
from warlex.text.normalise import fold, normalise

ROOT = "#tooltip"
_CORE_LINK = re.compile("/the-rules/(?:core-rules|rules-appendix|rules-commentary)")
# A faction's or a chapter's own page. A datasheet's address has capitals.
_FACTION_LINK = re.compile(r"/factions/[a-z0-9/-]+(?:#|$)")
_NUMBERED = re.compile(r"(\d\d(?:\.\d\d)*) ")
_is_label = with_class("tooltip_header", "detachName", "EnhancementsPts")


@dataclass(frozen=True)
class Found:
    """What a tooltip holds. Places count from its first line, and their locators from ROOT."""

    rules: tuple[RawRule, ...]
    is_core: bool
    # A core rule's folded name and section number.
    heading: tuple[str, str | None]
    # Its lines of text, for a page that does not want its rules.
    texts: tuple[str, ...]
    tally: Tally
    diagnostics: tuple[Diagnostic, ...]


@dataclass(frozen=True)
class _Tooltip:
    """A tooltip, and its first part of each class."""

    element: Element
    parts: dict[str, Element]

    @property
    def title(self) -> Element | None:
        return self.parts.get("tooltip_header", self.parts.get("EnhancementsPts"))

    @property
    def link(self) -> str:
        """The address of the page that the rule comes from."""
        anchor = self.parts["tooltip_link"].getparent() if "tooltip_link" in self.parts else None
        return anchor.get("href", "") if anchor is not None else ""

    @property
    def card(self) -> Element | None:
        return self.parts.get("str10Wrap", self.parts.get("str11Wrap"))

    @cached_property
    def heading(self) -> tuple[str, str | None]:
        """The name in its header, and the section number before that."""
        header = self.says("tooltip_header")
        number = _NUMBERED.match(header)
        return (rule_name(header[number.end() :]), number[1]) if number else (rule_name(header), None)

    def says(self, name: str) -> str:
        return words(self.parts[name]) if name in self.parts else ""


@remembered(1 << 11)
def read_tooltip(markup: str, edition: Edition | None, mode: Mode, faction: str | None) -> Found:
    # A stray closing tag must not end the tooltip, so its frame is of a kind that the site does not use.
    file = InputFile("", f'<article id="{ROOT[1:]}">{markup}</article>'.encode())
    parser = html_parser()
    element = etree.fromstring(file.data, parser)[0][0]
    page = Page(file, element, Site(edition, mode, "", faction, whole=True), [])
    parts: dict[str, Element] = {}
    for part in element.iter("div", "ul"):
        for name in classes(part):
            parts.setdefault(name, part)
    tooltip = _Tooltip(element, parts)
    is_core = _is_core(tooltip)
    # One that is nested too deeply has lost its end, and gives no rule.
    if not parser.error_log.filter_from_fatals():
        (_read_core if is_core else _read_faction_rules)(page, tooltip)
    rules, _ = page.finish()
    texts = [rule.text for rule in rules] or [normalise(line.text) for line in lines_of(element)]
    title, number = tooltip.heading
    return Found(
        rules=rules,
        is_core=is_core,
        heading=(fold(title), number),
        texts=tuple("\n".join(texts).splitlines()),
        tally=page.tally(),
        diagnostics=tuple(page.diagnostics),
    )


def _is_core(tooltip: _Tooltip) -> bool:
    if tooltip.link:
        return _CORE_LINK.search(tooltip.link) is not None
    if "abWrap" in tooltip.parts:
        return True
    if tooltip.title is not None or tooltip.card is None:
        return tooltip.heading[1] is not None
    if printed := tooltip.says("str10Type") or tooltip.says("str11Type"):
        return split_type(printed)[2] is not None
    return find(tooltip.card, "h_number", "span") is not None


def _read_core(page: Page, tooltip: _Tooltip) -> None:
    name, number = tooltip.heading
    # Subheadings stay in the text: a tooltip is one rule.
    lines = page.lines(tooltip.element, lambda part: _is_label(part) or is_inset(part))
    lines = [line for line in lines if line.element is not tooltip.title]
    if name:
        read_core_rule(page, tooltip.element, name, lines, number=number)
    read_insets(page, lines, name or None)


def _read_faction_rules(page: Page, tooltip: _Tooltip) -> None:
    """A stratagem, an enhancement, or a rule that links to its faction's page."""
    is_enhancement = "EnhancementsPts" in tooltip.parts
    is_card = tooltip.card is not None and is_stratagem(tooltip.card)
    if not (is_enhancement or is_card or _FACTION_LINK.search(tooltip.link)):
        return

    def apart(part: Element) -> bool:
        has_weapons = is_enhancement and "wTable" in classes(part)
        return has_weapons or _is_label(part) or is_question(part) or is_stratagem(part)

    lines = page.lines(tooltip.element, apart)
    detachment = tooltip.says("detachName").removesuffix("Detachment").strip() or None
    found = [] if tooltip.title is None else [_titled_rule(page, tooltip, tooltip.title, lines, detachment)]
    cards = (line.element for line in lines if not line.text and is_stratagem(line.element))
    found += filter(None, (read_card_rule(page, card) for card in cards))
    for rule in found:
        page.add(
            rule.model_copy(update={"detachment": rule.detachment or detachment, "mode": page.site.mode})
        )
    read_questions(page, lines, found[0].name if found else None, page.site.faction)


def _titled_rule(
    page: Page, tooltip: _Tooltip, title: Element, lines: list[Line], detachment: str | None
) -> RawRule:
    if "EnhancementsPts" in classes(title):
        return read_enhancement(page, title, lines)
    kind: RuleKind = "detachment_rule" if detachment else "army_rule"
    # An allied unit's army rule belongs to another faction.
    faction = (None if detachment else faction_of_link(tooltip.link)) or page.site.faction
    return make_rule(kind, words(title), page.keep(lines), page.place(tooltip.element), faction=faction)

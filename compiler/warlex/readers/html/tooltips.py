"""The rules that a page holds for its tooltips. Indexes of keywords and of the site are navigation."""

import re
from dataclasses import dataclass
from functools import cached_property

from warlex.model.base import RuleKind
from warlex.model.raw import RawRule
from warlex.readers.conventions import make_rule
from warlex.readers.html.blocks import (
    is_feature,
    is_question,
    is_stratagem,
    read_card_rule,
    read_enhancement,
    read_questions,
    split_type,
)
from warlex.readers.html.core import is_inset, read_core_rule, read_insets, rule_name
from warlex.readers.html.identify import faction_of_link
from warlex.readers.html.page import Page
from warlex.readers.html.tree import classes, find, with_class, words
from warlex.readers.markup import Element, Line
from warlex.text.normalise import fold, normalise

_NAVIGATION = re.compile("tooltip_content(?:LoginForm|ArmyList|FactionRules|TooltipContents|tooltipPointy)")
_CORE_LINK = re.compile("/the-rules/(?:core-rules|rules-appendix|rules-commentary)")
# A faction's or a chapter's own page. A datasheet's address has capitals.
_FACTION_LINK = re.compile(r"/factions/[a-z0-9/-]+(?:#|$)")
_NUMBERED = re.compile(r"(\d\d(?:\.\d\d)*) ")
_INDEXES = frozenset({"contents", "tooltipFilterBody", "BatRole", "altModelsWrap"})
_is_label = with_class("tooltip_header", "detachName", "EnhancementsPts")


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
        """The address of the page on which the rule is at home."""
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


def read_tooltips(page: Page, faction_rules: bool) -> dict[str, RawRule]:
    """Add the rules of a page's tooltips, and give the faction's own by their tooltip's id.

    Without `faction_rules` only core rules are added, as the body of the page has its own.
    """
    known = {(fold(rule.name or ""), rule.number) for rule in page.rules if rule.faction is None}
    users = _users(page)
    by_id: dict[str, RawRule] = {}
    others: list[Line] = []
    for element in page.root.iterfind(".//div[@class='tooltip_templates']/span[@id]"):
        name = element.get("id", "")
        if _NAVIGATION.match(name) or not (tooltip := _open(element)):
            continue
        title, number = tooltip.heading
        if title and (fold(title), number) in known:
            others += page.lines(element, _is_label)
        elif _is_core(tooltip):
            _read_core(page, tooltip)
        elif faction_rules and (rule := _read_faction_rule(page, tooltip, users.get(name, element))):
            by_id[name] = rule
        else:
            others += page.lines(element)
    _account_for(page, others)
    return by_id


def tooltip_id(element: Element) -> str:
    """The id of the first tooltip that an element refers to."""
    targets = (span.get("data-tooltip-content") for span in element.iter("span"))
    return next(filter(None, targets), "").lstrip("#")


def _open(element: Element) -> _Tooltip | None:
    """None for an index, which is long and is known by its first few parts."""
    parts: dict[str, Element] = {}
    for part in element.iter("div", "ul"):
        for name in classes(part):
            if name in _INDEXES:
                return None
            parts.setdefault(name, part)
    is_index = any(classes(span) & _INDEXES for span in element.iterchildren("span"))
    return None if is_index else _Tooltip(element, parts)


def _users(page: Page) -> dict[str, Element]:
    """The entry of a card that opens each tooltip. It carries the filter marks that the tooltip lacks."""
    return {tooltip_id(div): div for card in page.cards for div in card.iter("div") if is_feature(div)}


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


def _read_faction_rule(page: Page, tooltip: _Tooltip, user: Element) -> RawRule | None:
    """A stratagem, an enhancement, or a rule that links to its faction's page. None for anything else."""
    is_enhancement = "EnhancementsPts" in tooltip.parts
    is_card = tooltip.card is not None and is_stratagem(tooltip.card)
    if not (is_enhancement or is_card or _FACTION_LINK.search(tooltip.link)):
        return None

    def apart(part: Element) -> bool:
        has_weapons = is_enhancement and "wTable" in classes(part)
        return has_weapons or _is_label(part) or is_question(part) or is_stratagem(part)

    lines = page.lines(tooltip.element, apart)
    detachment = tooltip.says("detachName").removesuffix("Detachment").strip() or None
    found = [] if tooltip.title is None else [_titled_rule(page, tooltip, tooltip.title, lines, detachment)]
    cards = (line.element for line in lines if not line.text and is_stratagem(line.element))
    found += filter(None, (read_card_rule(page, card) for card in cards))
    rules = [_add(page, rule, rule.detachment or detachment, user) for rule in found]
    read_questions(page, lines, rules[0].name if rules else None, page.site.faction)
    return rules[0] if rules else None


def _titled_rule(
    page: Page, tooltip: _Tooltip, title: Element, lines: list[Line], detachment: str | None
) -> RawRule:
    if "EnhancementsPts" in classes(title):
        return read_enhancement(page, title, lines)
    kind: RuleKind = "detachment_rule" if detachment else "army_rule"
    # An allied unit's army rule is at home with another faction.
    faction = (None if detachment else faction_of_link(tooltip.link)) or page.site.faction
    return make_rule(kind, words(title), page.keep(lines), page.place(tooltip.element), faction=faction)


def _add(page: Page, rule: RawRule, detachment: str | None, user: Element) -> RawRule:
    rule = rule.model_copy(update={"detachment": detachment, "mode": page.mode_of(detachment, user)})
    page.add(rule)
    return rule


def _account_for(page: Page, lines: list[Line]) -> None:
    """The other tooltips repeat a part of a rule that is kept, or belong to what is not compiled."""
    if not lines:
        return
    kept = "\n".join(f"{r.name}\n{r.cp}CP\n{r.label}\n{r.flavour}\n{r.text}" for r in page.rules)
    new = [line for line in lines if normalise(line.text) not in kept]
    page.leave_out(
        new, f"{len(new)} lines of tooltips quote rules that are at home elsewhere, and are left out"
    )
    page.skip(lines)

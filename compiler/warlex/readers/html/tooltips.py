"""The rules that a page holds for its tooltips. Indexes of keywords and of the site are navigation."""

import re

from warlex.model.base import RuleKind
from warlex.model.raw import RawRule
from warlex.readers.html.blocks import (
    is_question,
    is_stratagem,
    raw_rule,
    read_card_rule,
    read_enhancement,
    read_questions,
)
from warlex.readers.html.core import is_core_part, read_core_section
from warlex.readers.html.identify import faction_of_link
from warlex.readers.html.outline import is_heading
from warlex.readers.html.page import Page
from warlex.readers.html.tree import classes, find, with_class, words
from warlex.readers.markup import Element, Line
from warlex.text.normalise import fold

_NAVIGATION = re.compile("tooltip_content(?:LoginForm|ArmyList|FactionRules|TooltipContents|tooltipPointy)")
_CORE_LINK = re.compile("/the-rules/(?:core-rules|rules-appendix|rules-commentary)")
_NUMBERED = re.compile(r"(?:(\d\d(?:\.\d\d)*) )?(.*)")
_is_index = with_class("contents", "tooltipFilterBody", "BatRole", "altModelsWrap")
_is_label = with_class("tooltip_header", "detachName", "EnhancementsPts")


def read_tooltips(page: Page, faction_rules: bool) -> dict[str, RawRule]:
    """Add the rules of a page's tooltips, and give those of detachments by their tooltip's id.

    Without `faction_rules` only core rules are added, as the body of the page has its own.
    """
    known = {fold(rule.name or "") for rule in page.rules}
    users = _users(page)
    by_id: dict[str, RawRule] = {}
    others: list[Line] = []
    for tooltip in page.root.iterfind(".//div[@class='tooltip_templates']/span[@id]"):
        name = tooltip.get("id", "")
        if _NAVIGATION.match(name) or any(map(_is_index, tooltip.iter("span", "div"))):
            continue
        if _is_core(tooltip):
            _read_core(page, tooltip, known)
        elif faction_rules and (rule := _read_faction_rule(page, tooltip, users.get(name, tooltip))):
            by_id[name] = rule
        else:
            others += page.lines(tooltip)
    _account_for(page, others)
    return by_id


def tooltip_id(element: Element) -> str:
    """The id of the first tooltip that an element refers to."""
    user = element.find(".//*[@data-tooltip-content]")
    return user.get("data-tooltip-content", "").lstrip("#") if user is not None else ""


def _users(page: Page) -> dict[str, Element]:
    """The entry of a card that opens each tooltip. It carries the filter marks that the tooltip lacks."""
    entries = filter(
        with_class("s10Wrap", "s10EnhWrap"), (div for card in page.cards for div in card.iter("div"))
    )
    return {tooltip_id(entry): entry for entry in entries}


def _link(tooltip: Element) -> str:
    arrow = find(tooltip, "tooltip_link", "div")
    anchor = arrow.getparent() if arrow is not None else None
    return anchor.get("href", "") if anchor is not None else ""


def _is_core(tooltip: Element) -> bool:
    if link := _link(tooltip):
        return _CORE_LINK.search(link) is not None
    if find(tooltip, "abWrap", "div") is not None:
        return True
    card_type = next(filter(with_class("str10Type", "str11Type"), tooltip.iter("div")), None)
    if card_type is not None and any(map(is_stratagem, tooltip.iter("div"))):
        return words(card_type).startswith(("Core", "Boarding Actions", "Challenger"))
    header = find(tooltip, "tooltip_header", "div")
    has_number = header is not None and re.match(r"\d\d\.\d\d", words(header))
    return bool(has_number) or (
        find(tooltip, "h_number") is not None and not any(map(_is_label, tooltip.iter()))
    )


def _read_core(page: Page, tooltip: Element, known: set[str]) -> None:
    # Subheadings stay in the text: a tooltip is one rule.
    lines = page.lines(tooltip, lambda part: _is_label(part) or (is_core_part(part) and not is_heading(part)))
    header = next(
        (line for line in lines if not line.text and "tooltip_header" in classes(line.element)), None
    )
    found = _NUMBERED.match(words(header.element)) if header else None
    if found and fold(re.sub(r"^\d+\. ", "", found[2])) in known:
        page.skip(lines)
        return
    rest = [line for line in lines if line is not header]
    read_core_section(page, tooltip if found else None, (found[2], found[1]) if found else None, rest, None)


def _read_faction_rule(page: Page, tooltip: Element, user: Element) -> RawRule | None:
    title = next(filter(with_class("tooltip_header", "EnhancementsPts"), tooltip.iter()), None)
    card = next(filter(is_stratagem, tooltip.iter("div")), None)
    is_enhancement = title is not None and "EnhancementsPts" in classes(title)
    if (
        card is None
        and not is_enhancement
        and not faction_of_link(_link(tooltip))
        and "_cp/" not in _link(tooltip)
    ):
        return None
    lines = page.lines(
        tooltip,
        lambda part: (
            _is_label(part)
            or is_question(part)
            or is_stratagem(part)
            or (is_enhancement and "wTable" in classes(part))
        ),
    )
    label = find(tooltip, "detachName")
    detachment = words(label).removesuffix("Detachment").strip() if label is not None else None
    if title is None:
        rule = read_card_rule(page, card) if card is not None else None
    elif is_enhancement:
        rule = read_enhancement(page, title, lines)
    else:
        faction = page.site.faction if detachment else faction_of_link(_link(tooltip)) or page.site.faction
        kind: RuleKind = "detachment_rule" if detachment else "army_rule"
        rule = raw_rule(kind, words(title), page.keep(lines), page.place(tooltip), faction=faction)
    if rule is None:
        return None
    rule = _add(page, rule, detachment or rule.detachment, user)
    for line in lines if title is not None else ():
        if not line.text and is_stratagem(line.element) and (inset := read_card_rule(page, line.element)):
            _add(page, inset, inset.detachment, user)
    read_questions(page, lines, rule.name, rule.faction)
    return rule


def _add(page: Page, rule: RawRule, detachment: str | None, user: Element) -> RawRule:
    known = page.detachment(detachment, user) if detachment else None
    rule = rule.model_copy(update={"detachment": detachment, "mode": known.mode if known else page.site.mode})
    page.add(rule)
    return rule


def _account_for(page: Page, lines: list[Line]) -> None:
    """The other tooltips repeat a part of a rule that is kept, or belong to what is not compiled."""
    kept = fold(" ".join(f"{rule.name} {rule.flavour} {rule.text}" for rule in page.rules)) if lines else ""
    new = [line for line in lines if fold(line.text) not in kept]
    page.leave_out(new, f"{len(new)} lines of tooltips quote rules of other pages in part, and are left out")
    page.skip(lines)

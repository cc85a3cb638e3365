"""Adds the rules of a page's tooltips to the page."""

from typing import TypeVar

from warlex.model.raw import RawRule, RawWeapon
from warlex.readers.html.page import Page
from warlex.readers.html.templates import Template
from warlex.readers.html.tooltip import ROOT, read_tooltip
from warlex.readers.html.tree import find_all, id_selector
from warlex.readers.markup import Element
from warlex.text.normalise import fold

Placed = TypeVar("Placed", RawRule, RawWeapon)


def read_tooltips(page: Page, templates: list[Template], faction_rules: bool) -> dict[str, RawRule]:
    """Add the rules of the tooltips, and give those of detachments by their tooltip's id.

    Without `faction_rules` only core rules are added, as the body of the page has its own.
    """
    in_body = {(fold(rule.name or ""), rule.number) for rule in page.rules if rule.kind == "core_rule"}
    # The entry of a card that opens a tooltip carries the filter marks that the tooltip lacks.
    entries = (*find_all(page.root, "s10Wrap"), *find_all(page.root, "s10EnhWrap"))
    users = {tooltip_id(entry): entry for entry in entries}
    by_id: dict[str, RawRule] = {}
    others: list[tuple[int, str]] = []
    for template in templates:
        found = read_tooltip(template.markup, page.site.edition, page.site.mode, page.site.faction)
        if found.rules and (faction_rules or found.is_core) and found.heading not in in_body:
            page.absorb(found.tally, found.diagnostics, template.line)
            rules = [_add(page, rule, template, users.get(template.id, page.root)) for rule in found.rules]
            by_id.update((template.id, rule) for rule in rules if rule.detachment)
        else:
            others += [(template.line, text) for text in found.texts]
    _account_for(page, others)
    return by_id


def tooltip_id(element: Element) -> str:
    """The id of the first tooltip that an element refers to."""
    targets = (span.get("data-tooltip-content") for span in element.iter("span"))
    return next(filter(None, targets), "").lstrip("#")


def _add(page: Page, rule: RawRule, template: Template, user: Element) -> RawRule:
    weapons = tuple(_moved(page, weapon, template) for weapon in rule.weapons)
    rule = _moved(page, rule, template, weapons=weapons)
    if rule.detachment and (mode := page.mode_of(rule.detachment, user, rule.place)) != rule.mode:
        rule = rule.model_copy(update={"mode": mode})
    page.add(rule)
    return rule


def _moved(page: Page, record: Placed, template: Template, **fields: object) -> Placed:
    """A record of a tooltip, with its place on this page."""
    place, shift = record.place, template.line - 1
    locator = id_selector(template.id)
    if place.locator and place.locator.startswith(ROOT):
        locator += place.locator.removeprefix(ROOT)
    moved = page.place_at(locator, (place.first_line or 1) + shift, (place.last_line or 1) + shift)
    return record.model_copy(update={"place": moved, **fields})


def _account_for(page: Page, lines: list[tuple[int, str]]) -> None:
    """The other tooltips repeat a part of a rule that is kept, or belong to what is not compiled."""
    kept = "\n".join(f"{rule.name}\n{rule.flavour}\n{rule.text}" for rule in page.rules) if lines else ""
    new = [line for line, text in lines if text not in kept]
    page.count(boilerplate=len(lines) - len(new), reported=len(new))
    if new:
        message = f"{len(new)} lines of tooltips quote rules that are at home elsewhere, and are left out"
        page.warn("left_out", message, new[0], "info")

"""Wahapedia's pages as saved HTML: datasheets, collated datasheets, faction pages and the core rules."""

from warlex.model.base import Holding
from warlex.model.raw import Reading
from warlex.readers.files import InputFile
from warlex.readers.html.card import read_cards
from warlex.readers.html.core import read_core_rules
from warlex.readers.html.faction import read_faction_rules
from warlex.readers.html.identify import Kind, claims, not_rules, open_page
from warlex.readers.html.listing import read_listings
from warlex.readers.html.page import Page
from warlex.readers.html.tooltips import read_tooltips

__all__ = ["claims", "read"]


def read(file: InputFile) -> Reading:
    """All that one page holds. Raises InputError for another game, a cut download or a page without rules."""
    page, kind, templates = open_page(file)
    datasheets = []
    if kind is Kind.CORE_RULES:
        read_core_rules(page)
        read_tooltips(page, templates, faction_rules=False)
    elif kind is Kind.FACTION:
        read_faction_rules(page)
        read_tooltips(page, templates, faction_rules=False)
    else:
        tooltips = read_tooltips(page, templates, faction_rules=True)
        datasheets = read_cards(page, tooltips)
    if not datasheets and not page.rules:
        raise not_rules(file, page.root)
    rules, detachments = page.finish()
    return Reading(
        sources=(file.source("html", page.tally()),),
        edition=page.site.edition,
        datasheets=tuple(datasheets),
        detachments=detachments,
        rules=rules,
        holdings=_holdings(page, kind, legends=any(sheet.legends for sheet in datasheets)),
        listings=read_listings(page),
        diagnostics=tuple(page.diagnostics),
    )


def _holdings(page: Page, kind: Kind, legends: bool) -> tuple[Holding, ...]:
    """What a page shows all of. A chapter's or a patrol's page shows only a part of its faction."""
    site = page.site
    is_damaged = any(found.severity == "error" for found in page.diagnostics)
    if is_damaged or not site.whole or site.mode != "standard":
        return ()
    if kind is Kind.CORE_RULES:
        has_stratagems = any(rule.kind == "stratagem" and rule.label for rule in page.rules)
        return (Holding(what="core_rule"), Holding(what="core_stratagem")) if has_stratagems else ()
    if site.heading != site.faction:
        return ()
    if kind is Kind.FACTION:
        modes = sorted({detachment.mode for detachment in page.detachments.values()})
        return tuple(Holding(what="detachment", faction=site.faction, mode=mode) for mode in modes)
    if kind is Kind.COLLATED:
        return tuple(
            Holding(what="datasheet", faction=site.faction, legends=old) for old in sorted({False, legends})
        )
    return ()

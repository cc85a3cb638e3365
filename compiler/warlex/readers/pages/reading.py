"""The order in which a page's parts are read, and the pages that are refused."""

from collections.abc import Iterable, Sequence

from warlex.model.factions import FACTIONS, faction_name
from warlex.model.raw import RawDatasheet, RawReference, RawRule, Reading
from warlex.readers.pages.card import LONGEST_CARD, find_card, read_card
from warlex.readers.pages.datasheet import make_datasheet
from warlex.readers.pages.enhancements import name_enhancements
from warlex.readers.pages.keywords import KEYWORDS
from warlex.readers.pages.lines import unglue
from warlex.readers.pages.listings import read_listings
from warlex.readers.pages.lost_keywords import restore_keyword
from warlex.readers.pages.owner import Owner, find_owner, find_title, infer_title, owned
from warlex.readers.pages.page import Page
from warlex.readers.pages.recognise import edition_of, refusal
from warlex.readers.pages.rules import read_rules
from warlex.readers.pages.tooltips import Context, split_tooltips
from warlex.text.diagnostics import InputError
from warlex.text.normalise import fold


def read_page(page: Page) -> Reading:
    """Read a page, after which `page.outcomes` tells what became of each of its lines."""
    file = page.file
    if cause := refusal(page.text):
        raise InputError(file.path, cause)
    edition = edition_of(page.text)
    has_sidebars = edition == "11e"
    card = find_card(page.lines)
    if card and any(KEYWORDS.match(line.text) for line in page.lines[slice(*card)]):
        sheet, rules = _datasheet_page(page, *card, has_sidebars)
        datasheets = [sheet]
    elif card and "WHEN:" not in page.text:
        raise InputError(file.path, "it is truncated: the datasheet breaks off before its keywords")
    else:
        datasheets, rules = [], _rules_page(page, has_sidebars)
    if not datasheets and not rules:
        raise InputError(file.path, "it is truncated or is not a rules page: no whole rule was found in it")
    tally = page.close()
    return Reading(
        sources=(file.source("text", tally),),
        edition=edition,
        datasheets=tuple(datasheets),
        rules=tuple(rules),
        diagnostics=tuple(page.diagnostics),
    )


def _datasheet_page(
    page: Page, start: int, end: int, has_sidebars: bool
) -> tuple[RawDatasheet, list[RawRule]]:
    lines = page.lines
    if sum(line.text == "ABILITIES" for line in lines) > 1:
        raise InputError(
            page.file.path, "it holds several datasheets; save one to a file, or save it as HTML"
        )
    if end - start > LONGEST_CARD:
        raise InputError(
            page.file.path, f"its datasheet has over {LONGEST_CARD:,} lines, unlike any real one"
        )
    title = find_title(page, lines[:start])
    page.report_unread([line for line in lines[:start] if not title or line.number != title.line])
    card = read_card(page, lines[start:end], title.name if title else "")
    title = title or infer_title(page, card, lines[start])
    after = unglue(lines[end:])
    listings, rest = read_listings(page, after)
    owner = find_owner(page, title, card, listings)
    sheet = make_datasheet(page, title, owner, card, listings)
    context = Context(
        _folded(sheet.army_rules), _folded(sheet.detachment_rules), _folded(sheet.enhancements), has_sidebars
    )
    rules = read_rules(page, split_tooltips(rest, context, sheet.name), on_datasheet=True)
    _check_whole(page, sheet.stratagems or (), rules)
    rules = name_enhancements(page, rules, listings.enhancements or (), listings.enhancement_points)
    rules = restore_keyword(page, [*sheet.rules, *(owned(rule, owner) for rule in rules)], owner.keyword)
    own = len(sheet.rules)
    return sheet.model_copy(update={"rules": tuple(rules[:own])}), rules[own:]


def _check_whole(page: Page, listed: Sequence[RawReference], rules: Sequence[RawRule]) -> None:
    """A whole page has the text of every stratagem that it lists."""
    found = {(fold(rule.name or ""), rule.mode, fold(rule.detachment or "")) for rule in rules}
    found |= {(name, "combat_patrol", detachment) for name, _, detachment in found}
    missing = [s for s in listed if (fold(s.name), s.mode, fold(s.detachment or "")) not in found]
    if not missing:
        return
    lack = f"{len(missing)} of the stratagems that it lists have no text ({missing[0].name} is one)"
    if page.breaks_off:
        raise InputError(page.file.path, f"it is truncated: it ends in mid-sentence, and {lack}")
    page.add_diagnostic(
        missing[0].place.first_line, "stratagems_missing", f"the page may be truncated: {lack}"
    )


def _rules_page(page: Page, has_sidebars: bool) -> list[RawRule]:
    """Stratagems and rules with no datasheet. A first line may name their faction."""
    faction = faction_name(page.lines[0].text.partition(" – ")[0]) if page.lines else None
    titled = faction in FACTIONS
    page.skip(page.lines[:titled], "heading")
    tooltips = split_tooltips(unglue(page.lines[titled:]), Context(has_sidebars=has_sidebars), None)
    rules = read_rules(page, tooltips, on_datasheet=False)
    if not titled and (first := next((rule for rule in rules if rule.detachment), None)):
        message = f"nothing names the faction of {first.detachment}; put the faction's name on the first line"
        page.add_diagnostic(first.place.first_line, "faction_unknown", message)
    return restore_keyword(page, [owned(rule, Owner(faction if titled else None)) for rule in rules], None)


def _folded(references: Iterable[RawReference] | None) -> set[str]:
    return {fold(reference.name) for reference in references or ()}

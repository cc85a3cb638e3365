"""Reads Wahapedia's pages as plain text: a datasheet with its tooltips, or stratagems and rules alone."""

from collections.abc import Iterable

from warlex.model.factions import FACTIONS, faction_name
from warlex.model.raw import RawDatasheet, RawReference, RawRule, Reading
from warlex.readers.files import InputFile
from warlex.readers.pages.card import find_card, read_card
from warlex.readers.pages.datasheet import Owner, find_owner, find_title, make_datasheet, owned
from warlex.readers.pages.enhancements import name_enhancements
from warlex.readers.pages.keywords import KEYWORDS
from warlex.readers.pages.lines import unglue
from warlex.readers.pages.listings import read_listings
from warlex.readers.pages.lost_keywords import restore_keyword
from warlex.readers.pages.page import Page
from warlex.readers.pages.recognise import edition_of, is_page_text, refusal
from warlex.readers.pages.rules import read_rules
from warlex.readers.pages.tooltips import Listed, split_tooltips
from warlex.text.diagnostics import InputError
from warlex.text.normalise import fold


def claims(file: InputFile) -> bool:
    try:
        return is_page_text(file.text)
    except InputError:
        return False


def read(file: InputFile) -> Reading:
    return read_page(Page(file))


def read_page(page: Page) -> Reading:
    """Read a page, after which `page.fates` tells what became of each of its lines."""
    file = page.file
    if cause := refusal(file.text):
        raise InputError(file.path, cause)
    if card := find_card(page.lines):
        sheet, rules = _datasheet_page(page, *card)
        datasheets = [sheet]
    else:
        datasheets, rules = [], _rules_page(page)
    if not datasheets and not rules:
        raise InputError(file.path, "it is cut short or is not a rules page: no whole rule was found in it")
    tally = page.close()
    return Reading(
        sources=(file.source("text", tally),),
        edition=edition_of(file.text),
        datasheets=tuple(datasheets),
        rules=tuple(rules),
        diagnostics=tuple(page.diagnostics),
    )


def _datasheet_page(page: Page, start: int, end: int) -> tuple[RawDatasheet, list[RawRule]]:
    lines, path = page.lines, page.file.path
    keyword_lines = [found for line in lines if (found := KEYWORDS.match(line.text)) and not found[1]]
    if not any(KEYWORDS.match(line.text) for line in lines[start:end]):
        raise InputError(path, "it is truncated: the datasheet breaks off before its keywords")
    if len(keyword_lines) > 1 and sum(line.text == "UNIT COMPOSITION" for line in lines) > 1:
        raise InputError(path, "it holds several datasheets; save one to a file, or the page as HTML")
    title = find_title(page, lines[:start])
    if title is None:
        raise InputError(path, 'its datasheet has no name; add a first line such as "Faction – Unit"')
    page.report_unread([line for line in lines[:start] if line is not title.line])
    card = read_card(page, lines[start:end], title.name)
    listings, rest = read_listings(page, lines[end:])
    owner = find_owner(page, title, card, listings)
    sheet = make_datasheet(page, title, owner, card, listings, lines[len(lines) - len(rest) - 1])
    listed = Listed(_folded(sheet.army_rules), _folded(sheet.detachment_rules), _folded(sheet.enhancements))
    rules = read_rules(page, split_tooltips(unglue(rest), listed, sheet.name), on_datasheet=True)
    rules = name_enhancements(page, rules, listings.enhancements or (), listings.enhancement_points)
    rules = restore_keyword(page, [*sheet.rules, *(owned(rule, owner) for rule in rules)], owner.keyword)
    own = len(sheet.rules)
    return sheet.model_copy(update={"rules": tuple(rules[:own])}), rules[own:]


def _rules_page(page: Page) -> list[RawRule]:
    """Stratagems and rules with no datasheet. A first line may name their faction."""
    faction = faction_name(page.lines[0].text.partition(" – ")[0]) if page.lines else None
    titled = faction in FACTIONS
    page.skip(page.lines[:titled], "heading")
    rules = read_rules(page, split_tooltips(unglue(page.lines[titled:]), Listed(), None), on_datasheet=False)
    if not titled and (first := next((rule for rule in rules if rule.detachment), None)):
        message = f"nothing names the faction of {first.detachment}; put the faction's name on the first line"
        page.say(first.place.first_line, "faction_unknown", message)
    return restore_keyword(page, [owned(rule, Owner(faction if titled else None)) for rule in rules], None)


def _folded(references: Iterable[RawReference] | None) -> set[str]:
    return {fold(reference.name) for reference in references or ()}

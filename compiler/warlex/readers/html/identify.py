"""Which page a file is: its game, edition, faction and kind."""

import re
from collections import Counter
from enum import Enum, auto

from lxml import etree

from warlex.model.base import Edition
from warlex.model.factions import FACTIONS, faction_name
from warlex.readers.files import InputFile
from warlex.readers.html.page import Page, Site
from warlex.readers.html.templates import Template, cut_templates, parsed_templates
from warlex.readers.html.tree import find, find_all, words
from warlex.readers.markup import Element, html_parser
from warlex.text.diagnostics import InputError
from warlex.text.normalise import tidy

_OPENING = re.compile(r"<!doctype html|<html[\s>]|<head>|<body[\s>]", re.IGNORECASE)
# A page is whole if it gets as far as its footer. Some tools save it without quotes or closing tags.
_ENDING = re.compile(r"""class=["']?author\b|</body>|</html>|</HTML>""")
_SITE_MARKUP = re.compile(r'class="[^"<>]{0,40}(?:dsOuterFrame|str1\dWrap|outline_header)')
_TABLE_HEADER = re.compile(r"\s*\w+(?:[|,;\t]\w+)+")
_SECTION = re.compile(r"/(wh40k\d+ed(?:_cp)?|aos\d+|kill-team\d*)/")
_DESCRIPTION = re.compile(r"Wahapedia: (.+? \d+\w\w edition)")
_EDITIONS: dict[str, Edition] = {"10": "10e", "11": "11e"}
_ARMY_HEADINGS = ("Army Rules", "Detachment Rule", "Detachment Rules")
_OTHER_GAMES = {"aos": "Age of Sigmar", "kill-team": "Kill Team"}


class Kind(Enum):
    DATASHEET = auto()
    COLLATED = auto()
    FACTION = auto()
    CORE_RULES = auto()


def claims(file: InputFile) -> bool:
    """Whether the file is a web page, or a piece of one of Wahapedia's."""
    try:
        text = file.text
    except InputError:
        return False
    if _OPENING.search(text, 0, 2000):
        return True
    return not _TABLE_HEADER.match(text) and _SITE_MARKUP.search(text) is not None


def open_page(file: InputFile) -> tuple[Page, Kind, list[Template]]:
    """Parse a page, or raise InputError saying what it is instead."""
    source, templates = cut_templates(file.text)
    root = _parse(file, source)
    section = _commonest(_SECTION.findall(source) or _SECTION.findall(file.text))
    edition = _edition(file, root, section)
    whole = _OPENING.search(file.text, 0, 2000) is not None
    if whole and section and not _ENDING.search(file.text):
        raise InputError(file.path, "the page is cut short; save or download it again")
    cards = find_all(root, "dsOuterFrame")
    heading, subject = _heading(root)
    kind = _kind(root, cards, heading, subject, is_faction=not whole or faction_name(heading) in FACTIONS)
    if kind is None:
        raise not_rules(file, root)
    site = Site(
        edition=edition,
        mode="combat_patrol" if section.endswith("_cp") else "standard",
        heading=heading,
        faction=None if kind is Kind.CORE_RULES else _faction(file, root, heading, section),
        whole=whole,
    )
    page = Page(file, root, site, cards)
    if not whole:
        page.warn("page_fragment", "this is only a piece of a page; what was cut off is unknown")
    return page, kind, sorted([*templates, *parsed_templates(root)], key=lambda template: template.line)


def not_rules(file: InputFile, root: Element) -> InputError:
    title = tidy(root.findtext(".//title") or "")[:80]
    page = f"a web page titled “{title}”" if title else "a web page"
    return InputError(file.path, f"it is {page}, not a Wahapedia datasheet, faction or core rules page")


def faction_of_link(address: str) -> str | None:
    """The faction whose pages an address points to."""
    found = re.search(r"/factions/([\w-]+)", address)
    # An address has a hyphen where the name has an apostrophe.
    letters = found[1].replace("-", "").lower() if found else None
    return next((name for name in FACTIONS if re.sub(r"\W", "", name).lower() == letters), None)


def _parse(file: InputFile, source: str) -> Element:
    parser = html_parser()
    root = etree.fromstring(source.encode(), parser)
    if root is None:
        raise InputError(file.path, "it is an empty web page")
    if parser.error_log.filter_from_fatals():
        raise InputError(file.path, "its markup is nested more than 256 deep or cannot be parsed")
    return root


def _commonest(found: list[str]) -> str:
    return Counter(found).most_common(1)[0][0] if found else ""


def _edition(file: InputFile, root: Element, section: str) -> Edition | None:
    meta = root.find("head/meta[@name='description']")
    described = _DESCRIPTION.match(meta.get("content", "")) if meta is not None else None
    number = re.search(r"\d+(?=ed|\w\w edition)", described[1] if described else section)
    game = next((name for start, name in _OTHER_GAMES.items() if section.startswith(start)), None)
    if described and "40,000" not in described[1]:
        game = described[1]
    elif not game and number and number[0] not in _EDITIONS:
        game = f"Warhammer 40,000 {number[0]}th edition"
    if game:
        raise InputError(
            file.path, f"it is a page of {game}; warlex reads Warhammer 40,000 10th and 11th edition"
        )
    return _EDITIONS[number[0]] if number else None


def _heading(root: Element) -> tuple[str, str]:
    """The two halves of the page's heading: "Faction – Unit"."""
    title = next(root.iter("h1"), None)
    heading, _, subject = (
        (words(title) if title is not None else "").replace(" - ", " – ", 1).partition(" – ")
    )
    return heading, subject


def _kind(root: Element, cards: list[Element], heading: str, subject: str, is_faction: bool) -> Kind | None:
    has_army = any(words(title) in _ARMY_HEADINGS for title in root.iter("h2", "h3"))
    if cards and not has_army and "Core Rules" not in heading:
        return Kind.COLLATED if subject == "Datasheets" else Kind.DATASHEET
    if "Core Rules" in heading or heading in ("Rules Appendix", "Rules Commentary"):
        return Kind.CORE_RULES
    return Kind.FACTION if has_army or is_faction else None


def _faction(file: InputFile, root: Element, heading: str, section: str) -> str | None:
    """A piece of a page has no heading and a patrol's names the patrol, but keywords and links tell."""
    if faction_name(heading) in FACTIONS or (heading and not section.endswith("_cp")):
        return faction_name(heading)
    box = find(root, "dsRightСolKW", "div")
    keywords = re.split("[:,;]", words(box)) if box is not None else []
    linked = [faction_of_link(address) or "" for address in re.findall(r"/factions/[\w-]+", file.text)]
    candidates = [*(faction_name(tidy(word)) for word in keywords), _commonest(list(filter(None, linked)))]
    return next((name for name in candidates if name in FACTIONS), heading or None)

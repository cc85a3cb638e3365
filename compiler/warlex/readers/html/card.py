"""A datasheet card, in either edition's layout."""

from warlex.model.factions import chapter_name
from warlex.model.raw import RawDatasheet, RawKeyword, RawPrice, RawReference, RawRule, RawWeapon
from warlex.readers.conventions import refusal
from warlex.readers.html.banner import Banner, read_banner
from warlex.readers.html.blocks import is_question, read_questions
from warlex.readers.html.card_rules import CardRules
from warlex.readers.html.features import is_feature, read_feature
from warlex.readers.html.keywords import read_keywords
from warlex.readers.html.outline import is_contents
from warlex.readers.html.page import Page
from warlex.readers.html.prices import read_prices
from warlex.readers.html.tree import classes, find, find_all, inside, with_class, words
from warlex.readers.html.weapons import read_weapons
from warlex.readers.markup import Element, Line
from warlex.text.diagnostics import InputError

# The site spells these with a Cyrillic С, except in the columns of 11th edition.
_COLUMNS = frozenset(
    {"dsLeftСol", "dsRightСol", "dsLeftCol", "dsRightCol", "dsLeftColFlat", "dsRightColFlat"}
)
_KEYWORDS = frozenset({"dsLeftСolKW", "dsLeftColKW"})
_FACTION_KEYWORDS = frozenset({"dsRightСolKW", "dsRightColKW"})
_is_part = with_class(
    *_COLUMNS,
    *_KEYWORDS,
    *_FACTION_KEYWORDS,
    "dsBannerWrap",
    "dsHeader",
    "dsAbility",
    "dsLineHor",
    "wTable",
    "dsOuterFrame",
)
_FEATURES = {"STRATAGEM": "stratagems", "ENHANCEMENT": "enhancements", "DETACHMENT": "detachment_rules"}


def read_cards(page: Page, tooltips: dict[str, RawRule]) -> list[RawDatasheet]:
    """The datasheets of a page. A collated page groups them under their battlefield roles."""
    roles: dict[Element, str | None] = dict.fromkeys(page.cards)
    role = None
    for line in page.body(lambda element: element in roles or element.tag == "h2" or is_contents(element)):
        if line.element in roles:
            roles[line.element] = role
        elif line.element.tag == "h2":
            role = words(line.element)
    datasheets = []
    for card, role in roles.items():
        try:
            datasheets.append(_CardReader(page, card, tooltips).datasheet(role))
        except InputError as error:
            if len(roles) == 1:
                raise
            page.diagnostics.append(refusal(error))
    return datasheets


def _is_price_table(element: Element) -> bool:
    return element.tag == "table" and find(element, "PriceTag") is not None


class _CardReader:
    """Goes through a card in order. Only the heading above a box says what the box holds."""

    def __init__(self, page: Page, card: Element, tooltips: dict[str, RawRule]) -> None:
        self._page = page
        self._card = card
        self._tooltips = tooltips
        self._text = CardRules(page, card)
        self._banner: Banner | None = None
        self._label: str | None = None
        self._weapons: list[RawWeapon] = []
        self._prices: list[RawPrice] = []
        self._keywords: list[RawKeyword] = []

    def _walk(self, element: Element) -> None:
        run: list[Line] = []
        lines = self._page.lines(
            element, lambda p: _is_part(p) or is_feature(p) or is_question(p) or _is_price_table(p)
        )
        for line in lines:
            if line.text:
                run.append(line)
            else:
                self._read_text(run)
                self._read_part(line)
                run = []
        self._read_text(run)

    def _read_text(self, lines: list[Line]) -> None:
        """Text outside the columns, or among the lists of names, is left to be reported."""
        if lines and inside(lines[0].element, *_COLUMNS) and not self._feature():
            is_wargear = inside(lines[0].element, "dsWargearAbility")
            self._text.read("WARGEAR ABILITIES" if is_wargear else self._label, lines)

    def _feature(self) -> str | None:
        return next((to for start, to in _FEATURES.items() if (self._label or "").startswith(start)), None)

    def _read_part(self, line: Line) -> None:
        page, element, names = self._page, line.element, classes(line.element)
        if is_feature(element):
            to = self._feature()
            if to and (reference := read_feature(page, element, self._tooltips)):
                self._text.lists.setdefault(to, []).append(reference)
            else:
                page.lines(element)
        elif "dsHeader" in names:
            self._label = words(element) or None
        elif "dsBannerWrap" in names:
            self._banner = read_banner(page, element)
        elif "wTable" in names:
            weapons, rest = read_weapons(page, element)
            self._weapons += weapons
            self._text.read(None, [line for line in rest if line.lead])
        elif element.tag == "table":
            self._prices += read_prices(page, element, self._card)
        elif names & (_KEYWORDS | _FACTION_KEYWORDS):
            self._keywords += read_keywords(page, element, self._card, is_faction=not names & _KEYWORDS)
        elif is_question(element):
            read_questions(page, [line], self._banner.name if self._banner else None, page.site.faction)
        elif "dsOuterFrame" not in names:
            self._label = None if names & _COLUMNS else self._label
            self._walk(element)

    def datasheet(self, role: str | None) -> RawDatasheet:
        self._walk(self._card)
        page, banner, lists = self._page, self._banner, self._text.lists
        cut_short = page.is_cut(self._card)
        if cut_short and not self._keywords:
            raise InputError(page.file.path, "its datasheet is cut short")
        if banner is None or not banner.name or page.site.faction is None:
            raise InputError(page.file.path, "a datasheet in it does not give its name and faction")
        features = find_all(self._card, "ShowDatasheetFeatures")
        listed: dict[str, tuple[RawReference, ...]] = {
            to: tuple(lists.get(to, ())) for to in ("core_abilities", "army_rules", "leads", "supports")
        }
        if features and not cut_short:
            listed |= {to: tuple(lists.get(to, ())) for to in ("led_by", *_FEATURES.values())}
        elif "led_by" in lists:
            listed["led_by"] = tuple(lists["led_by"])
        chapter = chapter_name(
            word.keyword for word in self._keywords if word.is_faction and not word.only_in
        )
        return RawDatasheet(
            name=banner.name,
            faction=page.site.faction,
            subfaction=chapter if page.site.faction == "Space Marines" else None,
            mode=page.site.mode,
            legends="sLegendary" in classes(self._card) or "Legends" in (banner.book or ""),
            role=role,
            book=banner.book,
            flavour=banner.flavour,
            models=banner.models or None,
            weapons=tuple(self._weapons),
            prices=tuple(self._prices) or None,
            keywords=tuple(self._keywords) or None,
            rules=tuple(self._text.rules),
            place=page.place(self._card),
        ).model_copy(update=listed)

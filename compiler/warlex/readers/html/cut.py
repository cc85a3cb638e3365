"""The tabular parts of a page, cut out for BeautifulSoup. Parsing whole pages with it is 40 times slower."""

from bs4 import BeautifulSoup, Tag
from lxml import etree

from warlex.model.base import Place
from warlex.readers.html.page import Page
from warlex.readers.markup import Element, Line, lines_of
from warlex.text.normalise import tidy

_INDEX = "data-warlex"


class Cut:
    """An element as a soup whose tags lead back to the page. Text leaves it as it is taken."""

    def __init__(self, page: Page, element: Element) -> None:
        self._page = page
        self._element = element
        self._originals = list(element.iter())
        for index, original in enumerate(self._originals):
            original.set(_INDEX, str(index))
        self.soup = BeautifulSoup(
            etree.tostring(element, encoding="unicode", method="html", with_tail=False), "lxml"
        )

    def original(self, tag: Tag) -> Element:
        return self._originals[int(str(tag.get(_INDEX, "0")))]

    def place(self, tag: Tag) -> Place:
        return self._page.place(self.original(tag))

    def take(self, tag: Tag | None) -> str:
        """The text of a tag, as one line."""
        if tag is None:
            return ""
        for line_break in tag.find_all("br"):
            line_break.replace_with(" ")
        text = tidy(tag.get_text())
        self._page.count_kept(bool(text))
        tag.clear()
        return text

    def drop(self, selector: str) -> None:
        """Clear labels and repeats, which say nothing of their own."""
        for tag in self.soup.select(selector):
            tag.clear()

    def rest(self) -> list[Line]:
        """The text that was neither taken nor dropped, as lines that the page still has to account for."""
        if not self.soup.get_text(strip=True):
            return []
        holders = {
            self.original(text.parent)
            for text in self.soup.find_all(string=True)
            if text.strip() and text.parent
        }
        blocks = holders.union(*(holder.iterancestors() for holder in holders))
        lines = lines_of(self._element, lambda element: element not in blocks)
        return self._page.track([line for line in lines if line.text])

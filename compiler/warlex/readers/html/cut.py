"""The tabular parts of a page, cut out for BeautifulSoup. It is too slow for whole pages."""

from collections.abc import Iterable, Iterator
from copy import deepcopy

from bs4 import BeautifulSoup, Tag
from lxml import etree

from warlex.model.base import Place
from warlex.readers.html.page import Page
from warlex.readers.html.tree import with_class
from warlex.readers.markup import Element, Line, lines_of
from warlex.text.normalise import tidy

_INDEX = "data-warlex"


def _shown(tag: Tag) -> Iterator[str]:
    for part in tag.descendants:
        if not isinstance(part, Tag):
            yield str(part)
        elif part.name == "br":
            yield " "


class Cut:
    """An element as a soup whose tags lead back to the page. Text leaves it as it is taken."""

    def __init__(self, page: Page, element: Element, without: Iterable[str] = ()) -> None:
        """`without` names the classes of labels and repeats, which say nothing of their own."""
        self._page = page
        self._element = element
        self._originals = list(element.iter())
        copy = deepcopy(element)
        for index, part in enumerate(copy.iter()):
            part.set(_INDEX, str(index))
        for part in list(filter(with_class(*without), copy.iterdescendants())):
            part.text = None
            del part[:]
        self.soup = BeautifulSoup(
            etree.tostring(copy, encoding="unicode", method="html", with_tail=False), "lxml"
        )

    def original(self, tag: Tag) -> Element:
        return self._originals[int(str(tag.get(_INDEX, "0")))]

    def place(self, tag: Tag) -> Place:
        return self._page.place(self.original(tag))

    def take(self, tag: Tag | None) -> str:
        """The text of a tag, as one line."""
        if tag is None:
            return ""
        text = tidy("".join(_shown(tag)))
        self._page.count_kept(bool(text))
        tag.clear()
        return text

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

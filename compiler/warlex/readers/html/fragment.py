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
_DROPPED, _UNWRAPPED = "dropped", "unwrapped"
# These only colour one word.
_WORD_CLASSES = frozenset({"tt kwbu", "ttw kwbu", "kwb kwbu", "kwb"})


def _shown(tag: Tag) -> Iterator[str]:
    for part in tag.descendants:
        if not isinstance(part, Tag):
            yield str(part)
        elif part.name == "br":
            yield " "


def _lean_markup(element: Element, without: Iterable[str]) -> str:
    """An element's markup with each tag numbered, and without the tags that the soup would waste time on."""
    copy, is_unwanted = deepcopy(element), with_class(*without)
    for index, part in enumerate(list(copy.iter())):
        if index and is_unwanted(part):
            part.tag = _DROPPED
        elif part.get("class") in _WORD_CLASSES and "data-f" not in part.attrib:
            part.tag = _UNWRAPPED
        else:
            part.set(_INDEX, str(index))
    etree.strip_elements(copy, _DROPPED, with_tail=False)
    etree.strip_tags(copy, _UNWRAPPED)
    return etree.tostring(copy, encoding="unicode", method="html", with_tail=False)


class Fragment:
    """An element as a soup whose tags lead back to the page. Text leaves it as it is taken."""

    def __init__(self, page: Page, element: Element, without: Iterable[str] = ()) -> None:
        """`without` names the classes of labels and repeats, which say nothing of their own."""
        self._page = page
        self._element = element
        self._originals = list(element.iter())
        self.soup = BeautifulSoup(_lean_markup(element, without), "lxml")

    def original(self, tag: Tag) -> Element:
        return self._originals[int(str(tag.get(_INDEX, "0")))]

    def place(self, tag: Tag) -> Place:
        return self._page.place(self.original(tag))

    def take(self, tag: Tag | None) -> str:
        """The text of a tag, as one line."""
        if tag is None:
            return ""
        text = tidy("".join(_shown(tag)))
        self._page.count(kept=bool(text))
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

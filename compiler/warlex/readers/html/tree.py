"""Finding elements in a parsed page, and naming where they are."""

import json
import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import cast

from lxml import etree

from warlex.readers.markup import Element, lines_of
from warlex.text.memory import remembered
from warlex.text.normalise import tidy

_MAY_HAVE_CLASS = etree.XPath("descendant::div[contains(@class, $name)]")
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")


@remembered(1 << 12)
def _split(attribute: str) -> frozenset[str]:
    return frozenset(attribute.split())


def classes(element: Element) -> frozenset[str]:
    return _split(element.get("class", ""))


def with_class(*names: str) -> Callable[[Element], bool]:
    """A test for elements that have any of these classes."""
    return lambda element: not classes(element).isdisjoint(names)


def find_all(element: Element, name: str) -> list[Element]:
    """The divs that have a class. This is the quick way through a whole page."""
    candidates = cast("list[Element]", _MAY_HAVE_CLASS(element, name=name))
    return [found for found in candidates if name in classes(found)]


def find(element: Element, name: str, tag: str | None = None) -> Element | None:
    return next((found for found in element.iterdescendants(tag) if name in classes(found)), None)


def inside(element: Element, *names: str) -> bool:
    """Whether an element, or one that holds it, has any of these classes."""
    return any(map(with_class(*names), (element, *element.iterancestors())))


def words(element: Element) -> str:
    """What an element shows, as one line."""
    return tidy(" ".join(line.text for line in lines_of(element)))


def id_selector(name: str) -> str:
    return f"#{name}" if _PLAIN_NAME.fullmatch(name) else f"[id={json.dumps(name, ensure_ascii=False)}]"


class Locators:
    """CSS paths that each select one element of a page."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._paths = {root: id_selector(root.get("id", "")) if "id" in root.attrib else "html"}

    @cached_property
    def _ids(self) -> Counter[str]:
        return Counter(cast("list[str]", self._root.xpath("descendant::*/@id", smart_strings=False)))

    def path(self, element: Element) -> str:
        if element not in self._paths:
            name = element.get("id", "")
            parent = element.getparent()
            if _PLAIN_NAME.fullmatch(name) and self._ids[name] == 1:
                self._paths[element] = f"#{name}"
            elif parent is not None:
                tag = element.tag if _PLAIN_NAME.fullmatch(element.tag) else ""
                self._paths[element] = f"{self.path(parent)} > {tag}:nth-child({parent.index(element) + 1})"
        return self._paths.get(element, "html")

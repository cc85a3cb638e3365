"""The keyword boxes at the foot of a datasheet card."""

import re

from warlex.model.raw import RawKeyword
from warlex.readers.html.fragment import Fragment
from warlex.readers.html.page import Page
from warlex.readers.markup import Element
from warlex.text.normalise import tidy

_LABEL = re.compile(r"(?:FACTION )?KEYWORDS?[ –-]*(?:ALL MODELS)?|^ALL MODELS$| ONLY$", re.IGNORECASE)
_SEPARATOR = re.compile("([,;:])")


def read_keywords(page: Page, box: Element, card: Element, is_faction: bool) -> list[RawKeyword]:
    """Each word has a span of its own, so keywords are told apart by punctuation alone."""
    fragment = Fragment(page, box)
    for divider in fragment.soup.find_all(class_="dsVertLine"):
        divider.string = ","
    for repeat in fragment.soup.select(".snFl + .snFl"):
        repeat.clear()
    keywords: list[RawKeyword] = []
    model, text, origin = None, "", box
    pieces = [
        (part, string.parent)
        for string in fragment.soup.find_all(string=True)
        for part in _SEPARATOR.split(string)
    ]
    for part, tag in [*pieces, (",", None)]:
        if part == ":":
            model = tidy(_LABEL.sub("", tidy(text))) or None
        elif part not in (",", ";"):
            origin = fragment.original(tag) if tag and not text.strip() else origin
            text += part
            continue
        elif keyword := tidy(text):
            only_in = page.filters.only_in(origin, card, detachments=True)
            keywords.append(
                RawKeyword(
                    keyword=keyword,
                    is_faction=is_faction,
                    model=model,
                    only_in=only_in,
                    place=page.place(origin),
                )
            )
        text = ""
    page.count(kept=len(keywords))
    return keywords

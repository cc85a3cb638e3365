"""Cuts the tooltips out of a page's source. They are two thirds of it, and most repeat on other pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from lxml import etree

from warlex.readers.html.tree import find_all
from warlex.readers.markup import Element, source_lines

_OPENING = re.compile(r'<div class="tooltip_templates"><span id="([^"<>]*)">')
_CLOSING = "</span></div>"
_NAVIGATION = re.compile("tooltip_content(?:LoginForm|ArmyList|FactionRules|TooltipContents|tooltipPointy)")
_INDEXES = ('class="contents"', 'class="tooltipFilterBody"', 'class="BatRole"', 'class="altModelsWrap"')
# Each page numbers its tooltips anew.
_PAGE_NUMBERS = re.compile(r' (?:class="tooltip\d[^"]*|data-tooltip-\w+="[^"]*|id="[^"]*)"')


@dataclass(frozen=True)
class Template:
    """A tooltip's id and first line on its page, and its markup without what differs between pages."""

    id: str
    line: int
    markup: str


def cut_templates(source: str) -> tuple[str, list[Template]]:
    """The source with its lines in place but its tooltips emptied, and those that are not navigation.

    A tooltip's end is certain only where the next follows it at once. The others stay for the parser.
    """
    pieces, templates = [], []
    at, line = 0, 1
    for opening, following in pairwise(_OPENING.finditer(source)):
        if source.endswith(_CLOSING, 0, following.start()):
            markup = source[opening.end() : following.start() - len(_CLOSING)]
            line += source.count("\n", at, opening.end())
            templates += _template(opening[1], line, markup)
            breaks = markup.count("\n")
            pieces += [
                source[at : opening.start()],
                '<div class="tooltip_templates">',
                "\n" * breaks,
                "</div>",
            ]
            at, line = following.start(), line + breaks
    return "".join([*pieces, source[at:]]), templates


def parsed_templates(root: Element) -> Iterator[Template]:
    """The tooltips that were left in the page."""
    holders = find_all(root, "tooltip_templates")
    for span in (span for holder in holders for span in holder.iterchildren("span")):
        whole = etree.tostring(span, encoding="unicode", method="html", with_tail=False)
        markup = whole.partition(">")[2].removesuffix("</span>")
        yield from _template(span.get("id", ""), source_lines(span)[0], markup)


def _template(name: str, line: int, markup: str) -> list[Template]:
    if _NAVIGATION.match(name) or any(mark in markup for mark in _INDEXES):
        return []
    return [Template(name, line, _PAGE_NUMBERS.sub("", markup))]

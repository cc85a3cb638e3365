"""Pages of rules have no wrapper around a rule: it is a heading and whatever comes before the next."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from warlex.readers.html.tree import with_class
from warlex.readers.markup import Element, Line

is_contents = with_class("contentsWrap", "contents_header", "NavColumns2", "NavColumns3")


@dataclass
class Section:
    """`heading` is None for what comes before the first heading."""

    heading: Element | None
    lines: list[Line] = field(default_factory=list)


def is_heading(element: Element) -> bool:
    """A small heading is part of its rule, unless the site gives it an anchor."""
    if element.tag == "h4":
        before = element.getprevious()
        return "id" in element.attrib or (
            before is not None and before.tag == "a" and "name" in before.attrib
        )
    return element.tag in ("h2", "h3")


def sections(lines: Iterable[Line], starts: Callable[[Element], bool] = is_heading) -> list[Section]:
    found = [Section(None)]
    for line in lines:
        if not line.text and starts(line.element):
            found.append(Section(line.element))
        else:
            found[-1].lines.append(line)
    return found

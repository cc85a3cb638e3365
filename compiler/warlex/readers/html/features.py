"""The lists under a card: the stratagems, detachment rules and enhancements that its unit can use."""

from warlex.model.raw import RawReference, RawRule
from warlex.readers.html.blocks import split_type, tagged_name
from warlex.readers.html.page import Page
from warlex.readers.html.tooltips import tooltip_id
from warlex.readers.html.tree import classes, find, with_class, words
from warlex.readers.markup import Element

is_feature = with_class("s10Wrap", "s10EnhWrap")


def read_feature(page: Page, entry: Element, tooltips: dict[str, RawRule]) -> RawReference | None:
    """An entry only names its rule. The tooltip that it opens has the text, and the detachment."""
    name, printed = find(entry, "s10Name", "div"), find(entry, "s10Type", "div")
    if "s10EnhWrap" in classes(entry):
        name = entry.find("div")
    spelling = tagged_name(name)[0] if name is not None else None
    if not spelling:
        return None
    detachment, _, mode = split_type(words(printed) if printed is not None else "")
    if mode is None:
        rule = tooltips.get(tooltip_id(entry))
        detachment = rule.detachment if rule else detachment
        mode = page.mode_of(detachment, entry)
    page.count(kept=1)
    return RawReference(name=spelling, mode=mode, detachment=detachment, place=page.place(entry))

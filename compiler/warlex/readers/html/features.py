"""The lists under a card: the stratagems, detachment rules and enhancements that its unit can use."""

from warlex.model.raw import RawReference, RawRule
from warlex.readers.html.blocks import split_type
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
    if name is None or not words(name):
        return None
    rule = tooltips.get(tooltip_id(entry))
    detachment, _, mode = split_type(words(printed) if printed is not None else "")
    if mode is None:
        detachment = rule.detachment if rule else detachment
        known = page.detachment(detachment, entry) if detachment else None
        mode = (
            known.mode
            if known
            else "boarding_actions"
            if "sShowBoardingActions" in classes(entry)
            else page.site.mode
        )
    page.count_kept(1)
    tag = find(name, "EnhUpgrade")
    spelling = words(name).removesuffix(words(tag) if tag is not None else "").strip()
    return RawReference(name=spelling, mode=mode, detachment=detachment, place=page.place(entry))

"""The points table of a datasheet card."""

from warlex.model.raw import RawPrice
from warlex.readers.html.cut import Cut
from warlex.readers.html.page import Page
from warlex.readers.markup import Element


def read_prices(page: Page, table: Element, card: Element) -> list[RawPrice]:
    """A row without a price heads the rows below it. A chapter's own price says so after its description."""
    cut = Cut(page, table)
    prices = []
    heading = None
    for row in cut.soup.find_all("tr"):
        tag = row.find(class_="PriceTag")
        if tag is None:
            heading = cut.take(row) or heading
            continue
        only_in = page.filters.only_in(cut.original(tag), card, detachments=True)
        points, description = cut.take(tag), cut.take(row)
        if only_in:
            description += f" ({', '.join(only_in)})"
        prices.append(RawPrice(description=description, points=points, heading=heading, place=cut.place(row)))
    cut.rest()
    return prices

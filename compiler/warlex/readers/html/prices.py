"""The points table of a datasheet card."""

from warlex.model.raw import RawPrice
from warlex.readers.html.fragment import Fragment
from warlex.readers.html.page import Page
from warlex.readers.markup import Element


def read_prices(page: Page, table: Element, card: Element) -> list[RawPrice]:
    """A row without a price heads the rows below it. A chapter's own price says so after its description."""
    fragment = Fragment(page, table)
    prices = []
    heading = None
    for row in fragment.soup.find_all("tr"):
        tag = row.find(class_="PriceTag")
        if tag is None:
            heading = fragment.take(row) or heading
            continue
        only_in = page.filters.only_in(fragment.original(tag), card, detachments=True)
        points, description = fragment.take(tag), fragment.take(row)
        if only_in:
            description += f" ({', '.join(only_in)})"
        prices.append(
            RawPrice(description=description, points=points, heading=heading, place=fragment.place(row))
        )
    fragment.rest()
    return prices

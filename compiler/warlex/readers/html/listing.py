"""The list of its faction's datasheets that a page has for navigation."""

import re
from html import unescape

from warlex.model.base import Listing
from warlex.readers.html.page import Page
from warlex.text.normalise import tidy

# A datasheet's address has capitals. The site's older pages have the longer class.
_ENTRY = re.compile(
    r'/factions/[a-z-]+/[A-Z][^"/#<>]{0,100}"? class="?(?:cnClr|contentColor)"?>([^<>]{1,100})</a>'
)


def read_listings(page: Page) -> tuple[Listing, ...]:
    """Rules name these units without marking them, so a lone page needs the list to be understood."""
    names = {tidy(unescape(name)) for name in set(_ENTRY.findall(page.file.text))} - {""}
    if not names or not page.site.faction:
        return ()
    return (Listing(faction=page.site.faction, names=tuple(sorted(names)), path=page.file.path),)

"""A datasheet's points table, which in 11th edition is a list with headings of three kinds."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from warlex.model.raw import RawPrice
from warlex.readers.export.table import Row, distinct

_PRICED = re.compile(r"\d|per ", re.IGNORECASE)
_TIER = re.compile(r"\bCOSTS?$|^WARGEAR\b", re.IGNORECASE)


class _Price(NamedTuple):
    heading: str | None
    description: str
    points: str
    # The models that it is for, where a row above it spells them out.
    composition: str | None


def read_prices(rows: list[Row]) -> tuple[RawPrice, ...]:
    """The prices, each once. Some datasheets repeat the whole list, interleaved with itself."""
    found = dict(_with_headings(rows))
    kept = list(distinct(found, found.__getitem__))
    sizes = Counter(found[row][:2] for row in kept)
    prices = []
    for row in kept:
        heading, description, points, composition = found[row]
        if sizes[heading, description] > 1 and composition:
            description = f"{description} ({composition})"
        elif sizes[heading, description] > 1:
            row.remark(
                "ambiguous_price", f"{description} has several prices; nothing says when it is {points}"
            )
        prices.append(RawPrice(description=description, points=points, heading=heading, place=row.place()))
    return tuple(prices)


def _with_headings(rows: list[Row]) -> Iterator[tuple[Row, _Price]]:
    """Each row that has a cost, under the rows above it that have none: an army, a tier, a composition."""
    army: str | None = None
    tier = composition = None
    for row in rows:
        description = row.text("description") or ""
        if points := row.text("cost"):
            # The army goes in brackets, as 10th edition prints it. Wargear costs the same in all.
            is_limited = army is not None and not description.lower().startswith("per ")
            yield (
                row,
                _Price(tier, f"{description} ({army})" if is_limited else description, points, composition),
            )
        elif "dsHeaderComp" in row["description"]:
            composition = description
        elif not description or _PRICED.match(description):
            row.report("empty_row", f"{description or 'it'} has no cost")
        elif _TIER.search(description):
            tier, composition = description, None
        else:
            army, composition = description, None

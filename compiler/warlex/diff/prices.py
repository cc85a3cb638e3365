"""Changes to a datasheet's points."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from warlex.diff.changes import FieldChange
from warlex.diff.fields import LOWER, presence_change, value_change
from warlex.diff.pairing import Pairing
from warlex.diff.words import spelling
from warlex.model.records import Price

LATER_UNITS = "from the"
# The prices of one size of unit, or of one item, from the army's first such unit on.
_Tiers = list[Price]


def price_changes(olds: Sequence[Price], news: Sequence[Price], alike: bool) -> Iterator[FieldChange]:
    pairing = Pairing(_tiers(olds), _tiers(news), lambda tiers: _bought(tiers[0]))
    pairing.by_key("spelling", lambda tiers: (spelling(_bought(tiers[0])), _condition(tiers[0])), _closeness)
    pairing.by_key("contents", lambda tiers: (_size(tiers[0]), _condition(tiers[0])), _closeness)
    pairing.by_key("contents", lambda tiers: _size(tiers[0]), _closeness)
    for pair in sorted(pairing.pairs, key=lambda pair: _order(pair.new)):
        yield from _tier_changes(pair.old, pair.new)
    for unpaired, gained in ((pairing.old, False), (pairing.new, True)):
        paired = [(pair.new if gained else pair.old)[0] for pair in pairing.pairs]
        for tiers in sorted(unpaired, key=_order):
            if alike or not _is_variant(tiers[0], paired):
                yield from (listed_price(price, gained=gained) for price in tiers)


def _is_variant(price: Price, paired: Sequence[Price]) -> bool:
    """Only some formats list each size of a bracket, and the prices that hold in certain armies."""
    listed = any(price.points == other.points or _size(price) == _size(other) for other in paired)
    return not price.per_item and (listed or bool(_condition(price)))


def listed_price(price: Price, *, gained: bool) -> FieldChange:
    """A price that only one side has."""
    what = _label(price, _first(price))
    return presence_change(
        f"points[{what}]", f"a price of {price.points} ({what})", price.points, gained=gained
    )


def _tier_changes(old: _Tiers, new: _Tiers) -> Iterator[FieldChange]:
    """Compare what the same unit of an army pays, at each place where either side's price steps."""
    previous = None
    for unit in sorted({_first(price) for price in (*old, *new)}):
        paid = _paid(old, unit), _paid(new, unit)
        what = _label(new[0], unit)
        if paid != previous:
            yield from value_change(f"points[{what}]", f"points ({what})", *paid, good=LOWER)
        previous = paid


def _tiers(prices: Sequence[Price]) -> list[_Tiers]:
    """The prices by what they buy. Where one thing has two prices in a tier, the dearer ones go together."""
    groups: dict[tuple[str, str, int], _Tiers] = defaultdict(list)
    seen: Counter[tuple[str, str, int]] = Counter()
    for price in sorted(prices, key=lambda price: (_first(price), price.points)):
        what = spelling(_bought(price)), _condition(price)
        groups[*what, seen[*what, _first(price)]].append(price)
        seen[*what, _first(price)] += 1
    return list(groups.values())


def _paid(tiers: _Tiers, unit: int) -> int | None:
    return next((price.points for price in reversed(tiers) if _first(price) <= unit), None)


def _first(price: Price) -> int:
    return price.first_unit or 1


def _size(price: Price) -> int | str:
    return price.models if price.models and not price.per_item else spelling(_bought(price))


def _bought(price: Price) -> str:
    return f"per {price.per_item}" if price.per_item else price.description


def _condition(price: Price) -> str:
    """What limits a price, other than its tier and its item."""
    tiered = price.first_unit is not None or price.last_unit is not None
    return "" if tiered or price.per_item else spelling(price.condition or "")


def _label(price: Price, unit: int) -> str:
    parts = [_bought(price)]
    if price.condition and _condition(price) not in spelling(parts[0]):
        parts.append(price.condition)
    if unit > 1:
        parts.append(f"{LATER_UNITS} {unit}{ {2: 'nd', 3: 'rd'}.get(unit, 'th') } unit")
    return ", ".join(parts)


def _closeness(old: _Tiers, new: _Tiers) -> float:
    return 1 / (1 + abs(old[0].points - new[0].points))


def _order(tiers: _Tiers) -> tuple[bool, int, str]:
    return tiers[0].per_item is not None, tiers[0].models or 0, _bought(tiers[0])

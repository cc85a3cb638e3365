"""Changes to a datasheet's points."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from warlex.diff.changes import FieldChange
from warlex.diff.fields import LOWER, Gap, presence_change, value_change
from warlex.diff.pairing import Pairing
from warlex.diff.words import spelling
from warlex.model.records import UNSTATED_CONDITION, Price

LATER_UNITS = "from the"
# The prices of one size of unit, or of one item, from the army's first such unit on.
_Tiers = list[Price]


def price_changes(
    olds: Sequence[Price], news: Sequence[Price], same_format: bool, *, resized: bool
) -> Iterator[FieldChange | Gap]:
    """`resized` says that the unit's composition differs."""
    if not same_format:
        rivals = {_size(price) for price in (*olds, *news) if _is_unstated(price)}
        rivals &= {_size(price) for price in olds} & {_size(price) for price in news}
        for size in sorted(rivals, key=str):
            yield from _rival_changes(
                *([price for price in side if _size(price) == size] for side in (olds, news))
            )
        olds, news = ([price for price in side if _size(price) not in rivals] for side in (olds, news))
    pairing = Pairing(_tiers(olds), _tiers(news), lambda tiers: _bought(tiers[0]))
    pairing.by_key("spelling", lambda tiers: (spelling(_bought(tiers[0])), _condition(tiers[0])), _closeness)
    pairing.by_key("contents", lambda tiers: (_size(tiers[0]), _condition(tiers[0])), _closeness)
    pairing.by_key("contents", lambda tiers: _size(tiers[0]), _closeness)
    for pair in sorted(pairing.pairs, key=lambda pair: _order(pair.new)):
        yield from _tier_changes(pair.old, pair.new)
    lone_sizes = [any(not tiers[0].per_item for tiers in side) for side in (pairing.old, pairing.new)]
    for unpaired, gained in ((pairing.old, False), (pairing.new, True)):
        paired = [(pair.new if gained else pair.old)[0] for pair in pairing.pairs]
        for tiers in sorted(unpaired, key=_order):
            price = tiers[0]
            # One format prices an extra model as an item, where another gives a total for each size.
            may_be_layout = lone_sizes[not gained] if price.per_item else not resized
            if not same_format and not _is_unstated(price) and _is_variant(price, paired):
                continue
            if same_format or not (may_be_layout or _is_unstated(price)):
                yield from (listed_price(each, gained=gained) for each in tiers)
            else:
                yield Gap(f"the price of {price_phrase(price)}", "the two sources lay out prices differently")


def _is_unstated(price: Price) -> bool:
    return UNSTATED_CONDITION in (price.condition or "")


def _rival_changes(*sides: Sequence[Price]) -> Iterator[FieldChange]:
    """The prices of one size, where a source gives several and does not say when each applies."""
    for unit in sorted({_first(price) for side in sides for price in side}):
        old, new = (sorted({_paid(tiers, unit) or 0 for tiers in _tiers(side)} - {0}) for side in sides)
        what = _label(sides[1][0].model_copy(update={"condition": None}), unit)
        before, after = (" or ".join(map(str, points)) for points in (old, new))
        if old and new and old != new:
            yield FieldChange(
                path=f"points[{what}]",
                old=old[0] if len(old) == 1 else before,
                new=new[0] if len(new) == 1 else after,
                verdict="better" if new[-1] < old[0] else "worse" if new[0] > old[-1] else None,
                summary=f"points ({what}) {before} -> {after} (the source does not say when each applies)",
            )


def _is_variant(price: Price, paired: Sequence[Price]) -> bool:
    """Only some formats list each size of a bracket, and the prices that hold in certain armies."""
    listed = any(price.points == other.points or _size(price) == _size(other) for other in paired)
    return not price.per_item and (listed or bool(_condition(price)))


def price_phrase(price: Price) -> str:
    return f"{price.points} points ({_label(price, _first(price))})"


def listed_price(price: Price, *, gained: bool) -> FieldChange:
    """A price that only one side has."""
    what = _label(price, _first(price))
    field = presence_change(
        f"points[{what}]", f"a price of {price_phrase(price)}", price.points, gained=gained
    )
    if price.per_item and _first(price) == 1:
        summary = (
            f"each {price.per_item} {'now costs' if gained else 'no longer costs'} {price.points} points"
        )
        return field.model_copy(update={"summary": summary})
    return field


def _tier_changes(old: _Tiers, new: _Tiers) -> Iterator[FieldChange]:
    """Compare what the same unit of an army pays, at each place where either side's price steps."""
    units = sorted({_first(price) for price in (*old, *new)})
    paid = [(_paid(old, unit), _paid(new, unit)) for unit in units]
    for at, (unit, (before, after)) in enumerate(zip(units, paid, strict=True)):
        what = _label(new[0], unit)
        if at and paid[at] == paid[at - 1]:
            continue
        yield from value_change(f"points[{what}]", f"points ({what})", before, after, good=LOWER)
        # Without this, the change before it would seem to hold for every later unit too.
        if at and before == after and paid[at - 1][0] != paid[at - 1][1]:
            yield FieldChange(
                path=f"points[{what}]", old=before, new=after, summary=f"points ({what}) stay {after}"
            )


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

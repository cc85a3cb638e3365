"""Changes to a datasheet's points."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from warlex.diff.changes import FieldChange
from warlex.diff.fields import LOWER, Gap, presence_change, value_change
from warlex.diff.pairing import Pairing
from warlex.diff.words import spelling
from warlex.model.records import UNSTATED_CONDITION, Price

LATER_UNITS = "from the"
_TIER = re.compile(r"\d+\w\w(?:\+| to \d+\w\w)? units?", re.IGNORECASE)
# The prices of one size of unit, or of one item, from the army's first such unit on.
_Tiers = list[Price]


def price_changes(
    olds: Sequence[Price],
    news: Sequence[Price],
    same_format: bool,
    *,
    resized: bool,
    general: Sequence[Price] = (),
) -> Iterator[FieldChange | Gap]:
    """`resized` says that the unit's composition differs.

    `general` is the new prices of the faction's datasheet of which this is a chapter's own version.
    """
    if not same_format:
        olds, news = _told_apart(olds, news), _told_apart(news, olds)
        rivals = {_size(price) for price in (*olds, *news) if _is_unstated(price)}
        rivals &= {_size(price) for price in olds} & {_size(price) for price in news}
        for size in sorted(rivals, key=str):
            yield from _rival_changes(
                *([price for price in side if _size(price) == size] for side in (olds, news, general))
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
            if not same_format and not _is_unstated(price) and _is_variant(price, paired, resized):
                continue
            if same_format or not (may_be_layout or _is_unstated(price)):
                yield from (listed_price(each, gained=gained) for each in tiers)
            else:
                yield Gap(f"the price of {price_phrase(price)}", "the two sources lay out prices differently")


def _is_unstated(price: Price) -> bool:
    return UNSTATED_CONDITION in (price.condition or "")


def _told_apart(prices: Sequence[Price], others: Sequence[Price]) -> list[Price]:
    """The prices, with the other side's descriptions where only that side says what each of one size buys."""
    result = list(prices)
    for size in dict.fromkeys(_size(price) for price in prices if _is_unstated(price)):
        own, theirs = (_tiers([price for price in side if _size(price) == size]) for side in (prices, others))
        nearest = [max(theirs, key=partial(_closeness, tiers))[0] for tiers in own if theirs]
        # Each must be nearest in points to a different one.
        if len(own) == len(theirs) == len({twin.description for twin in nearest if not _condition(twin)}):
            result = [price for price in result if _size(price) != size]
            result += (
                price.model_copy(update={"description": twin.description, "condition": None})
                for tiers, twin in zip(own, nearest, strict=True)
                for price in tiers
            )
    return result


def _rival_changes(
    olds: Sequence[Price], news: Sequence[Price], general: Sequence[Price]
) -> Iterator[FieldChange]:
    """The prices of one size, where a source gives several and does not say when each applies."""
    sides = olds, news
    for unit in sorted({_first(price) for side in sides for price in side}):
        old, new = (sorted({_paid(tiers, unit) or 0 for tiers in _tiers(side)} - {0}) for side in sides)
        what = _label(sides[1][0].model_copy(update={"condition": None}), unit)
        before, after = (" or ".join(map(str, points)) for points in (old, new))
        remark = "the source does not say when each applies"
        usual = [_paid(tiers, unit) for tiers in _tiers(general)]
        if len(new) == 2 and len(usual) == 1 and usual[0] in new:
            remark = f"the source lists both; {usual[0]} is the price of the general datasheet of this name"
        if old and new and old != new:
            yield FieldChange(
                path=f"points[{what}]",
                old=old[0] if len(old) == 1 else before,
                new=new[0] if len(new) == 1 else after,
                verdict="better" if new[-1] < old[0] else "worse" if new[0] > old[-1] else None,
                summary=f"points ({what}) {before} -> {after} ({remark})",
            )


def _is_variant(price: Price, paired: Sequence[Price], resized: bool) -> bool:
    """Only some formats list each size of a bracket, and the prices that hold in certain armies."""
    sizes = [other.models for other in paired if other.models and not other.per_item]
    # A size below the least is in no bracket.
    is_new_size = resized and price.models and price.models < min(sizes, default=0)
    listed = not is_new_size and any(
        price.points == other.points or _size(price) == _size(other) for other in paired
    )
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
    return spelling(_limit(price))


def _limit(price: Price) -> str:
    parts = () if price.per_item else (price.condition or "").split(", ")
    return ", ".join(part for part in parts if not _TIER.fullmatch(part))


def _label(price: Price, unit: int) -> str:
    parts = [_bought(price)]
    if _condition(price) not in spelling(parts[0]):
        parts.append(_limit(price))
    if unit > 1:
        parts.append(f"{LATER_UNITS} {unit}{ {2: 'nd', 3: 'rd'}.get(unit, 'th') } unit")
    return ", ".join(parts)


def _closeness(old: _Tiers, new: _Tiers) -> float:
    return 1 / (1 + abs(old[0].points - new[0].points))


def _order(tiers: _Tiers) -> tuple[bool, int, str]:
    return tiers[0].per_item is not None, tiers[0].models or 0, _bought(tiers[0])

"""What each unit costs in a snapshot: its size and tier, its paid wargear and its enhancement."""

import re
from collections import Counter
from collections.abc import Iterator

from warlex.army.equipment.armoury import Armoury
from warlex.army.muster import Muster, Unit
from warlex.army.names import listed, stem
from warlex.model.factions import faction_name
from warlex.model.records import UNSTATED_CONDITION, Price

# The part of a condition that `first_unit` and `last_unit` hold as numbers.
_TIER = re.compile(r"\d+\w\w(?:\+| to \d+\w\w)? units?")
_DETACHMENT = re.compile(r"(?i)(.+) detachment")
_NAMED_MODELS = re.compile(r"(?:^|, | and )(\d+) ([^,(]+?)(?=,| and \d| ?\(|$)")


def price_units(army: Muster) -> None:
    copies: dict[str, list[Unit]] = {}
    for unit in army.units:
        if unit.sheet:
            copies.setdefault(unit.sheet.id, []).append(unit)
    for units in copies.values():
        for unit, copy in _numbered(army, units):
            _set_price(unit, _totals(army, unit, copy))


def _numbered(army: Muster, units: list[Unit]) -> Iterator[tuple[Unit, int]]:
    """Later copies can cost more. A list need not show them in order, so its prices say which is which."""
    free, waiting = list(range(1, len(units) + 1)), []
    for unit in units:
        if copy := next((copy for copy in free if unit.written.points in _totals(army, unit, copy)), None):
            free.remove(copy)
            yield unit, copy
        else:
            waiting.append(unit)
    yield from zip(waiting, free, strict=True)


def _set_price(unit: Unit, totals: list[int]) -> None:
    stated = unit.written.points
    if not totals:
        size = "" if unit.size is None else f" for {unit.size} model{'s' * (unit.size != 1)}"
        unit.findings.doubt("price", f"the snapshot has no price{size}")
        return
    unit.points = stated if stated in totals else totals[0]
    if len(totals) > 1:
        which = "the list’s own" if stated in totals else "the lowest"
        prices = listed(map(str, totals))
        unit.findings.note("price", f"the source gives {prices} points with no condition; {which} is taken")
    for enhancement in unit.contents.enhancements:
        if enhancement.rule is None or enhancement.rule.points is None:
            unit.findings.doubt("price", f"the snapshot has no price for {enhancement.name}")
            unit.points = None


def _totals(army: Muster, unit: Unit, copy: int) -> list[int]:
    """Each price that the unit could have as that copy of its datasheet, the lowest first."""
    assert unit.armoury
    prices = unit.armoury.sheet.prices or ()
    models = Counter(dict.fromkeys(unit.armoury.model_names, 0))
    for each in unit.models:
        models.update({each.name: each.count} if each.name else {})
    size, extras = unit.size, sum(rule.points or 0 for rule in unit.enhancements)
    for price in prices:
        if price.per_item and (model := unit.armoury.model_named(price.per_item)):
            extras += price.points * models[model]
            size = size and size - models[model]
        elif price.per_item:
            extras += price.points * sum(
                unit.wargear[gear] for gear in unit.armoury.gear.exact(price.per_item)
            )
    rows = [
        price
        for price in prices
        if price.models and (price.first_unit or 1) <= copy <= (price.last_unit or copy)
    ]
    totals = set()
    for row in _rows_for(army, unit, rows, size, models):
        if included := _included(unit, row):
            plain = _rows_for(army, unit, [each for each in rows if not _included(unit, each)], size, models)
            totals |= {each.points + extras for each in plain}
        totals.add(row.points + extras - included)
    return sorted(totals)


def _included(unit: Unit, row: Price) -> int:
    """A unit's price in one detachment is that with the enhancement which the detachment makes it take."""
    named = {stem(found[1]) for found in map(_DETACHMENT.fullmatch, _conditions(row)) if found}
    return sum(
        rule.points or 0 for rule in unit.enhancements if rule.owner and stem(rule.owner.name) in named
    )


def _rows_for(
    army: Muster, unit: Unit, rows: list[Price], size: int | None, models: Counter[str]
) -> list[Price]:
    assert unit.armoury
    if size is None:
        return []
    rows = [
        row for row in rows if (row.models or 0) >= size and _condition_holds(army, unit, row) is not False
    ]
    rows = [row for row in rows if _covers(unit.armoury, row, models)] or rows
    # Between two sizes, a unit pays for the larger.
    smallest = min((row.models or 0 for row in rows), default=0)
    rows = [row for row in rows if row.models == smallest]
    return [row for row in rows if _conditions(row) and _condition_holds(army, unit, row)] or rows


def _covers(armoury: Armoury, row: Price, models: Counter[str]) -> bool:
    """False if the row names its models, and the unit has more of some."""
    named = {armoury.model_named(name): int(count) for count, name in _NAMED_MODELS.findall(row.description)}
    return None in named or not named or all(count <= named.get(name, 0) for name, count in models.items())


def _conditions(row: Price) -> list[str]:
    parts = row.condition.split(", ") if row.condition else []
    return [part for part in parts if part != UNSTATED_CONDITION and not _TIER.fullmatch(part)]


def _condition_holds(army: Muster, unit: Unit, row: Price) -> bool | None:
    truths = [_holds(army, unit, condition) for condition in _conditions(row)]
    return False if False in truths else None if None in truths else True


def _holds(army: Muster, unit: Unit, condition: str) -> bool | None:
    """A price is for one detachment, for any of a faction's, or for an ally by the rule that admits it."""
    assert unit.sheet
    header = army.header
    if named := _DETACHMENT.fullmatch(condition):
        if army.catalogue.faction(faction_name(named[1])):
            return army.catalogue.faction(named[1]) is header.faction
        return any(stem(each.name) == stem(named[1]) for each in header.detachments) or (
            False if header.detachments else None
        )
    if any(stem(rule.name or "") == stem(condition) for rule in unit.sheet.faction.army_rules):
        return army.is_allied(unit)
    return None

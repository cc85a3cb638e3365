"""The ways in which one model can be equipped, by taking its datasheet's options."""

from collections import Counter, deque
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement, product

from warlex.army.equipment.armoury import Armoury, Gear
from warlex.army.equipment.defaults import Models, Wargear, holder_names, times
from warlex.army.equipment.sizes import Counts
from warlex.model.ir.equipment.wargear import (
    Carries,
    Irreplaceable,
    Item,
    ItemLimit,
    Kit,
    NotTogether,
    OnePerModel,
    WargearChange,
    WargearLimit,
    WargearOption,
    WeaponLimit,
    WeaponProviso,
)
from warlex.play.table.loadouts import fits_size

# What the models of a unit share a number of: an option by its position, or one of its kits or items.
Allowance = tuple[int, int | Gear | None]
# An option by its position, and a kit taken from it by its `id`, which is far quicker to compare.
Pick = tuple[int, int]


class TooManyWaysError(Exception):
    """The search has used up its steps."""


class Budget:
    """Counts steps, not time, so that the same list always gets the same answer."""

    def __init__(self, steps: int) -> None:
        self._left = steps

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise TooManyWaysError


@dataclass(frozen=True)
class Variant:
    wargear: Wargear
    # The position of each option that it takes, as often as it does.
    options: tuple[int, ...] = ()
    # Only those of which some limit speaks.
    picks: tuple[Pick, ...] = ()


class Outfitter:
    """The options of a unit of one size. Only kits that can lead to the `wanted` wargear are tried."""

    def __init__(self, armoury: Armoury, counts: Counts, wanted: Wargear, budget: Budget) -> None:
        self._armoury = armoury
        self._counts = counts
        self._wanted = wanted
        self._budget = budget
        self.options = {
            at: option
            for at, (option, _) in enumerate(armoury.options)
            if fits_size(option.size, sum(counts.values())) and times(armoury, option.every, counts)
        }
        changes = [change for option in self.options.values() for change in option.changes]
        self._kits = {id(kit): kit for change in changes for kit in change.kits}
        self._replaceable = {armoury.of(item) for change in changes for item in change.replaces}
        if any(change.replaces_any for change in changes):
            self._replaceable |= set(armoury.weapons)
        self._useful = self._leading_to(set(wanted))
        self.allowances: dict[Allowance, int] = dict(self._allowances())

    def variants(self, models: Models) -> list[Variant]:
        """Those with the fewest options first."""
        options = [(at, option) for at, option in self.options.items() if self._is_for(option, models.name)]
        found, seen = [], set()
        waiting = deque([Variant(models.wargear)])
        while waiting:
            variant = waiting.popleft()
            found.append(variant)
            for at, option in options:
                if not self._can_take(variant, at, option, models):
                    continue
                for new in self._taking(variant, at, option):
                    self._budget.spend(10)
                    key = frozenset(new.wargear.items()), new.options, new.picks
                    if key not in seen and self._is_promising(new, models):
                        seen.add(key)
                        waiting.append(new)
        return [variant for variant in found if self._keeps_limits(variant)]

    def uses(self, variant: Variant) -> Counter[Allowance]:
        """What one such model takes from the unit's allowances."""
        # A model that replaces each of its two guns counts as one model.
        unit_has = [at for at in variant.options if self.options[at].holder.which == "this_unit"]
        used: Counter[Allowance] = Counter((at, None) for at in unit_has or set(variant.options))
        used.update(variant.picks)
        used.update(
            (at, self._armoury.of(item)) for at, kit in variant.picks for item in self._kits[kit].items
        )
        return Counter({key: count for key, count in used.items() if key in self.allowances})

    def could_still_take(self, variant: Variant, at: int, models: Models) -> bool:
        option = self.options[at]
        return (
            at not in variant.options
            and self._is_for(option, models.name)
            and self._can_take(variant, at, option, models)
            and any(any(True for _ in self._after_losing(variant.wargear, c)) for c in option.changes)
        )

    def _leading_to(self, useful: set[Gear]) -> Set[Gear]:
        while True:
            needed = {
                self._armoury.of(item)
                for option in self.options.values()
                for change in option.changes
                if any(self._armoury.of(item) in useful for kit in change.kits for item in kit.items)
                for item in (*change.replaces, *filter(None, [option.for_each]))
            }
            if needed <= useful:
                return useful
            useful |= needed

    def _allowances(self) -> Iterator[tuple[Allowance, int]]:
        for at, option in self.options.items():
            if option.holder.count is not None or option.every or option.holder.which == "this_unit":
                yield (
                    (at, None),
                    (option.holder.count or 1) * times(self._armoury, option.every, self._counts),
                )
            for kit in (kit for change in option.changes for kit in change.kits):
                for limit in (*option.limits, *kit.limits):
                    if isinstance(limit, ItemLimit) and limit.per == "unit":
                        yield (at, self._armoury.of(limit.item) if limit.item else id(kit)), self._most(limit)

    def _most(self, limit: ItemLimit) -> int:
        if (
            limit.unless
            and limit.then_most is not None
            and fits_size(limit.unless, sum(self._counts.values()))
        ):
            return limit.then_most
        return limit.most * max(times(self._armoury, limit.every, self._counts), 1)

    def _is_for(self, option: WargearOption, model: str | None) -> bool:
        if option.holder.which == "this_unit":
            return model is None
        return model in holder_names(self._armoury, option.holder)

    def _can_take(self, variant: Variant, at: int, option: WargearOption, models: Models) -> bool:
        if option.holder.which == "this_unit":
            most = self.allowances[at, None]
        elif option.for_each:
            most = variant.wargear[self._armoury.of(option.for_each)]
        else:
            most = max(change.times or self._most_replaced(change, models) for change in option.changes)
        return variant.options.count(at) < most and self._carries(variant.wargear, option.holder.carries)

    def _most_replaced(self, change: WargearChange, models: Models) -> int:
        """How many it can have of what it gives up, short of swapping two items to and fro."""
        if not change.replaces:
            return 1
        gear = self._armoury.of(change.replaces[0])
        return models.wargear[gear] + sum(
            item.count or 1
            for option in self.options.values()
            for other in option.changes
            if not other.replaces or not models.wargear[gear]
            for kit in other.kits
            for item in kit.items
            if self._armoury.of(item) is gear
        )

    def _carries(self, wargear: Wargear, carries: Carries | None) -> bool:
        if carries is None:
            return True
        has = [wargear[self._armoury.of(item)] >= (item.count or 1) for item in carries.items]
        return {"all": all(has), "any": any(has), "none": not any(has)}[carries.has]

    def _taking(self, variant: Variant, at: int, option: WargearOption) -> Iterator[Variant]:
        options = tuple(sorted((*variant.options, at)))
        for change in option.changes:
            for rest in self._after_losing(variant.wargear, change):
                for kits in self._choices(change):
                    limited = ((at, id(kit)) for kit in kits if kit.limits or option.limits)
                    picks = tuple(sorted((*variant.picks, *limited)))
                    items = [item for kit in kits for item in kit.items]
                    for numbers in product(*map(self._numbers, items)):
                        wargear = rest.copy()
                        for item, number in zip(items, numbers, strict=True):
                            wargear[self._armoury.of(item)] += number
                        yield Variant(wargear, options, picks)

    def _after_losing(self, wargear: Wargear, change: WargearChange) -> Iterator[Wargear]:
        lost: Wargear = Counter()
        for item in change.replaces:
            gear = self._armoury.of(item)
            lost[gear] += item.count or max(wargear[gear], 1)
        if not lost <= wargear:
            return
        if not change.replaces_any:
            yield wargear - lost
        for gear in wargear:
            if any(weapon.kind == change.replaces_any for weapon in gear.weapons):
                yield wargear - lost - Counter([gear])

    def _choices(self, change: WargearChange) -> Iterator[tuple[Kit, ...]]:
        kits = [kit for kit in change.kits if any(self._armoury.of(i) in self._useful for i in kit.items)]
        most = change.picks or len(kits)
        # Where the text does not say, a kit can be picked twice.
        pick = (
            combinations if change.duplicates is False or not change.picks else combinations_with_replacement
        )
        for number in range(1 if change.up_to or not change.picks else most, most + 1):
            yield from pick(kits, number)

    def _numbers(self, item: Item) -> range:
        if item.count is None:
            # A plural that does not say how many.
            return range(1, max(self._wanted[self._armoury.of(item)], 1) + 1)
        return range(1 if item.up_to else item.count, item.count + 1)

    def _is_promising(self, variant: Variant, models: Models) -> bool:
        """False once it has more of something than the list has, and can never lose it."""
        return all(
            gear in self._replaceable or count <= max(self._wanted[gear] or count, models.wargear[gear])
            for gear, count in variant.wargear.items()
        )

    def _keeps_limits(self, variant: Variant) -> bool:
        marks: dict[int | None, set[int]] = {}
        for at, number in variant.picks:
            kit = self._kits[number]
            for limit in (*self.options[at].limits, *kit.limits):
                if isinstance(limit, OnePerModel):
                    marks.setdefault(limit.mark, set()).add(at)
                elif not self._keeps(limit, kit, variant.wargear):
                    return False
        return all(len(options) == 1 for options in marks.values())

    def _keeps(self, limit: WargearLimit, kit: Kit, wargear: Wargear) -> bool:
        def have(items: tuple[Item, ...]) -> int:
            return min(wargear[self._armoury.of(item)] for item in items)

        match limit:
            case Irreplaceable():
                return have(limit.items or kit.items) > 0
            case NotTogether():
                return have(limit.items) == 0
            case ItemLimit(per="model"):
                return have((limit.item,) if limit.item else kit.items) <= self._most(limit)
            case WeaponLimit():
                ability = limit.ability.name if limit.ability else None
                return _weapons(wargear, limit.type, ability) <= limit.most
            case WeaponProviso():
                is_short = _weapons(wargear, limit.type, None) < limit.count
                return is_short or _weapons(wargear, limit.type, limit.ability.name) > 0
        return True


def _weapons(wargear: Wargear, kind: str | None, ability: str | None) -> int:
    # 11th edition's weapon tables call the Pistol ability by another name, and its options do not.
    names = {"pistol", "close-quarters"} if ability == "pistol" else {ability}
    return sum(
        count
        for gear, count in wargear.items()
        if any(
            kind in (None, weapon.kind)
            and (ability is None or any(a.name in names for a in weapon.abilities))
            for weapon in gear.weapons
        )
    )

"""What a datasheet's compiled composition, loadout and options say of its models and wargear."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache, cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

from warlex.model.base import EQUIPMENT_KINDS
from warlex.model.ir import Node, walk
from warlex.model.ir.equipment.composition import Lineup, Loadout, ModelCount, UnitMaximum
from warlex.model.ir.equipment.wargear import Holder, Item, WargearOption
from warlex.model.records import ModelRecord, WeaponRecord
from warlex.play.table.loadouts import default_items
from warlex.play.table.setup import ModelSetup
from warlex.play.table.units import name_key
from warlex.store import Datasheet

N = TypeVar("N", bound=Node)

# How alike two spellings of one name must be. A weapon that no text names is likely to be misnamed.
_SAME_MODEL, _SAME_WEAPON, _SAME_UNNAMED_WEAPON = 0.6, 0.9, 0.75


class Equipment:
    """It holds only records, so that the cache below does not keep its datasheet alive."""

    def __init__(self, sheet: Datasheet) -> None:
        rules = [rule for rule in sheet.rules if rule.kind in EQUIPMENT_KINDS]
        self._nodes = list(walk(tuple(rule.ir.equipment for rule in rules if rule.ir)))
        self._doubtful = {rule.kind for rule in rules if rule.status != "compiled"}
        self._doubtful.update(sheet.unknown_rules)
        self._name = sheet.name
        self._lines = sheet.models or ()
        self._weapons = [weapon.record for weapon in sheet.weapons or ()]
        self._smallest_priced = min((price.models for price in sheet.prices or () if price.models), default=1)
        # The profiles of the weapon that an item names, which a datasheet can spell in two ways.
        self.profiles = cache(self._profiles)
        # A number of a weapon that no unit of a size can exceed, if one is known.
        self.most_carried = cache(self._most_carried)
        self.line_of = cache(self._line_of)
        self._holder = cache(self._model_named)
        self.lineups = sorted(self.nodes(Lineup), key=_least)
        self.loadouts = [each for each in self.nodes(Loadout) if not each.holder.added_by]

    def nodes(self, kind: type[N]) -> Iterator[N]:
        return (node for node in self._nodes if isinstance(node, kind))

    @property
    def knows_loadout(self) -> bool:
        return bool(self.loadouts) and "loadout" not in self._doubtful

    @cached_property
    def largest(self) -> int | None:
        """The most models that the unit can have, if that is known."""
        if not self.lineups or "composition" in self._doubtful:
            return None
        return min([max(map(_most, self.lineups)), *(each.most for each in self.nodes(UnitMaximum))])

    def default_models(self, size: int | None) -> list[ModelSetup]:
        """The smallest unit, or one of this size, before any option is taken."""
        names = [name for name, count in self._counts(size).items() for _ in range(count)]
        wargear: list[Counter[str]] = [Counter() for _ in names]
        for index, item in default_items(self.loadouts, names, lambda name: [self._holder(name)]):
            # The unit's own items go with its first model.
            wargear[index or 0][item.name] += item.count or 1
        alike = Counter((name, tuple(items.items())) for name, items in zip(names, wargear, strict=True))
        return [ModelSetup(name, count, dict(items)) for (name, items), count in alike.items()]

    def _profiles(self, item: str) -> list[WeaponRecord]:
        if found := [weapon for weapon in self._weapons if weapon.name.casefold() == item.casefold()]:
            return found
        key = _key(item)
        if key not in (keys := [_key(weapon.name) for weapon in self._weapons]):
            within = [name for name in self._unnamed_weapons if key in name or name in key]
            close = get_close_matches(key, self._unnamed_weapons, 1, _SAME_UNNAMED_WEAPON)
            close = close or get_close_matches(key, keys, 1, _SAME_WEAPON)
            key = close[0] if close else within[0] if len(within) == 1 else key
        return [weapon for weapon in self._weapons if _key(weapon.name) == key]

    def _most_carried(self, weapon: str, size: int | None) -> int | None:
        size = size or self.largest
        if size is None or not self.knows_loadout or "wargear_option" in self._doubtful:
            return None

        def among(items: Iterable[tuple[str, int]]) -> int:
            return sum(count for name, count in items if weapon in (p.name for p in self.profiles(name)))

        most = sum(
            self._most_holders(each.holder, size, each.every.count if each.every else None)
            * among((item.name, item.count or 1) for item in each.items)
            for each in self.loadouts
        )
        for option in self.nodes(WargearOption):
            for change in option.changes:
                gained = max(
                    (among((i.name, i.count or 1) for i in kit.items) for kit in change.kits), default=0
                )
                if gained and (option.for_each or change.picks is None or change.times is None):
                    return None
                holders = self._most_holders(
                    option.holder, size, option.every.count if option.every else None
                )
                most += holders * gained * (change.picks or 1) * (change.times or 1)
        return most or None

    def _line_of(self, model: str) -> ModelRecord | None:
        """The stat line whose name is most like the model's.

        A model that is like none takes a line that no model is like, such as "other models".
        """
        index = self._likest_line(model)
        if index is None:
            taken = {self._likest_line(entry.name) for lineup in self.lineups for entry in lineup.models}
            index = next((index for index in range(len(self._lines)) if index not in taken), 0)
        return self._lines[index] if self._lines else None

    def commonest_first(self, model: str) -> tuple[int, int]:
        """A key for the order in which a unit is made up, and in which it loses its models."""
        line = self.line_of(model)
        entries = self.lineups[0].models if self.lineups else ()
        return -sum(each.most for each in entries if self.line_of(each.name) is line), (
            line and line.wounds
        ) or 0

    def _counts(self, size: int | None) -> dict[str, int]:
        """Too small a unit has lost some of its commonest models, and too large a one has more of them."""
        fitting = (each for each in self.lineups if size is None or size <= _most(each))
        lineup = next(fitting, max(self.lineups, key=_most, default=None))
        entries = lineup.models if lineup else self._one_of_each_line(size or self._smallest_priced)
        entries = sorted(entries, key=lambda each: (*self.commonest_first(each.name), -each.most))
        counts: Counter[str] = Counter()
        least = sum(each.least for each in entries)
        missing = (size or (lineup and least) or self._smallest_priced) - least
        for entry in entries:
            change = max(-entry.least, min(missing, entry.most - entry.least))
            counts[entry.name] += entry.least + change
            missing -= change
        counts[entries[0].name] += missing
        return +counts

    def _one_of_each_line(self, size: int) -> Sequence[ModelCount]:
        """Stands in for a composition that is not known."""
        names = [line.name for line in self._lines] or [self._name]
        return [ModelCount(name=name, least=int(size >= len(names)), most=size) for name in names]

    def _model_named(self, holder: str) -> str:
        """The model of the composition that a holder names."""
        names = [entry.name for lineup in self.lineups for entry in lineup.models]
        known = {
            name_key(name): name for name in names or [line.name for line in self._lines] or [self._name]
        }
        close = get_close_matches(name_key(holder), known, 1, _SAME_MODEL)
        return known[close[0]] if close else holder

    def _most_holders(self, holder: Holder, size: int, every: int | None) -> int:
        name = holder.name and self._holder(holder.name)
        exact = holder.name and name_key(holder.name) == name_key(name or "")
        named = (sum(each.most for each in lineup.models if each.name == name) for lineup in self.lineups)
        models = min(size, max(named, default=size) or size) if exact else size
        count = 1 if holder.which == "this_unit" else holder.count
        return models if count is None else min(models, count * (size // every if every else 1))

    def _likest_line(self, model: str) -> int | None:
        words, names = _words(model), [_words(line.name) for line in self._lines]
        like = (index for index, name in enumerate(names) if name & words)
        return max(like, key=lambda index: (len(names[index] & words), -len(names[index])), default=None)

    @cached_property
    def _unnamed_weapons(self) -> list[str]:
        named = {_key(item.name) for item in self.nodes(Item)}
        return sorted({_key(weapon.name) for weapon in self._weapons} - named)


_known: WeakKeyDictionary[Datasheet, Equipment] = WeakKeyDictionary()


def equipment_of(sheet: Datasheet) -> Equipment:
    if sheet not in _known:
        _known[sheet] = Equipment(sheet)
    return _known[sheet]


def _least(lineup: Lineup) -> int:
    return sum(each.least for each in lineup.models)


def _most(lineup: Lineup) -> int:
    return sum(each.most for each in lineup.models)


def _key(item: str) -> str:
    return name_key(item).removeprefix("the ").replace(" ", "")


def _words(name: str) -> set[str]:
    return {name_key(word) for word in name.split()}

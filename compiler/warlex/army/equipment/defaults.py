"""What each model of a line-up has before any option is taken."""

from collections import Counter
from dataclasses import dataclass

from warlex.army.equipment.armoury import Armoury, Gear
from warlex.army.equipment.sizes import Counts
from warlex.model.ir.equipment.wargear import Holder, PerModels
from warlex.play.table.loadouts import default_items

Wargear = Counter[Gear]


@dataclass
class Models:
    """Models that are alike. The unit itself, which can hold wargear too, has no name."""

    name: str | None
    count: int
    wargear: Wargear


def default_models(armoury: Armoury, counts: Counts) -> list[Models]:
    names = [name for name, count in counts.items() for _ in range(count)]
    models, unit = [Models(name, 1, Counter()) for name in names], Models(None, 1, Counter())
    lines = [loadout for loadout, _ in armoury.loadouts]
    for index, item in default_items(lines, names, lambda name: armoury.models_like(name) or names):
        (unit if index is None else models[index]).wargear[armoury.of(item)] += item.count or 1
    return merged([*models, unit])


def holder_names(armoury: Armoury, holder: Holder) -> list[str]:
    """The models that a holder can be. A name that the composition lacks could be any of them."""
    return (holder.name and armoury.models_like(holder.name)) or armoury.model_names


def times(armoury: Armoury, every: PerModels | None, counts: Counts) -> int:
    if every is None:
        return 1
    names = (every.name and armoury.models_like(every.name)) or counts
    return sum(counts.get(name, 0) for name in names) // max(every.count, 1)


def merged(models: list[Models]) -> list[Models]:
    alike: dict[tuple[str | None, frozenset[tuple[Gear, int]]], Models] = {}
    for each in models:
        key = each.name, frozenset(each.wargear.items())
        alike.setdefault(key, Models(each.name, 0, each.wargear)).count += each.count
    return list(alike.values())

"""What each model of a line-up has before any option is taken."""

from collections import Counter
from dataclasses import dataclass

from warlex.army.equipment.armoury import Armoury, Gear
from warlex.army.equipment.sizes import Counts
from warlex.model.ir.equipment.composition import Loadout
from warlex.model.ir.equipment.wargear import Holder, PerModels, UnitSize

Wargear = Counter[Gear]


@dataclass
class Models:
    """Models that are alike. The unit itself, which can hold wargear too, has no name."""

    name: str | None
    count: int
    wargear: Wargear


def default_models(armoury: Armoury, counts: Counts) -> list[Models]:
    models = [Models(name, 1, Counter()) for name, count in counts.items() for _ in range(count)]
    unit = Models(None, 1, Counter())
    # A line about some models comes before one about all of them, which is then for the rest.
    loadouts = sorted(
        (loadout for loadout, _ in armoury.loadouts if fits_size(loadout.size, counts)),
        key=lambda loadout: (loadout.additional, loadout.holder.count is None, loadout.holder.name is None),
    )
    for loadout in loadouts:
        for model in (
            [unit] if loadout.holder.which == "this_unit" else _owners(armoury, loadout, models, counts)
        ):
            for item in loadout.items:
                model.wargear[armoury.of(item)] += item.count or 1
    return merged([*models, unit])


def _owners(armoury: Armoury, loadout: Loadout, models: list[Models], counts: Counts) -> list[Models]:
    names = holder_names(armoury, loadout.holder)
    owners = [m for m in models if m.name in names and (loadout.additional or not m.wargear)]
    if loadout.holder.count is None:
        return owners
    return owners[: loadout.holder.count * times(armoury, loadout.every, counts)]


def holder_names(armoury: Armoury, holder: Holder) -> list[str]:
    """The models that a holder can be. A name that the composition lacks could be any of them."""
    return (holder.name and armoury.models_like(holder.name)) or armoury.model_names


def fits_size(size: UnitSize | None, counts: Counts) -> bool:
    total = sum(counts.values())
    return size is None or (size.least or 0) <= total <= (size.most or total)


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

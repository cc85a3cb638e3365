"""Hands out the items of a datasheet's loadout lines among the models of a unit."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from warlex.model.ir.equipment.composition import Loadout
from warlex.model.ir.equipment.wargear import Item, UnitSize


def default_items(
    loadouts: Iterable[Loadout], models: Sequence[str], called: Callable[[str], Collection[str]]
) -> Iterator[tuple[int | None, Item]]:
    """Each item with the index of its model, or with None if the unit itself has it.

    `called` gives the names, among `models`, that a name in a line can mean.
    """

    def indexes(name: str | None) -> list[int]:
        names = called(name) if name else models
        return [index for index, model in enumerate(models) if model in names]

    equipped: set[int] = set()
    # A line about some models comes before one about all of them, which is then for the rest.
    for line in sorted(loadouts, key=lambda e: (e.additional, not e.holder.count, not e.holder.name)):
        if not fits_size(line.size, len(models)):
            continue
        if line.holder.which == "this_unit":
            yield from ((None, item) for item in line.items)
            continue
        owners = [index for index in indexes(line.holder.name) if line.additional or index not in equipped]
        if line.holder.count:
            times = len(indexes(line.every.name)) // line.every.count if line.every else 1
            owners = owners[: line.holder.count * times]
        if line.items:
            equipped.update(owners)
        yield from ((index, item) for index in owners for item in line.items)


def fits_size(size: UnitSize | None, models: int) -> bool:
    return size is None or (size.least or 0) <= models <= (size.most or models)

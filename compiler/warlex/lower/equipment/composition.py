"""Lowers composition.lark."""

from warlex.lower.equipment._pending import Mark
from warlex.lower.equipment.names import canonical_model
from warlex.lower.forest import amend, require
from warlex.model.ir.base import Node
from warlex.model.ir.equipment.composition import (
    Composition,
    DestroyedWith,
    Lineup,
    Loadout,
    ModelCount,
    ModelsRequire,
    UnitMaximum,
)
from warlex.model.ir.equipment.wargear import Holder, Item


def composition(*parts: UnitMaximum | Lineup) -> tuple[Node, ...]:
    lineups = tuple(part for part in parts if isinstance(part, Lineup))
    return (*(part for part in parts if isinstance(part, UnitMaximum)), Composition(lineups=lineups))


def lineup(*rows: tuple[ModelCount, ...]) -> Lineup:
    return Lineup(models=tuple(models for row in rows for models in row))


def model_count(counted: range, name: str, epic_hero: bool | None, mark: Mark | None) -> ModelCount:
    require(not name.lower().startswith("models "), "it says how many models there are, not which")
    least, most = counted[0], counted[-1]
    name = canonical_model(name, many=most > 1)
    return ModelCount(
        name=name, least=least, most=most, epic_hero=bool(epic_hero), mark=mark.stars if mark else None
    )


def lone_hero(name: str, epic_hero: bool) -> ModelCount:
    return model_count(range(1, 2), name, epic_hero, None)


def model_range(*bounds: int) -> range:
    require(bounds[0] <= bounds[-1] > 0, "the range of models is empty")
    return range(bounds[0], bounds[-1] + 1)


def unit_maximum(most: int) -> UnitMaximum:
    return UnitMaximum(most=most)


def models_require(models: ModelCount, requires: ModelCount) -> ModelsRequire:
    return ModelsRequire(models=models, requires=requires)


def destroyed_with(master: str, models: str) -> DestroyedWith:
    return DestroyedWith(
        master=canonical_model(master, many=False), models=canonical_model(models, many=True)
    )


def loadouts(
    owners: tuple[Holder, ...], additional: bool | None, items: tuple[Item, ...]
) -> tuple[Loadout, ...]:
    loose = any(owner.which in ("any", "up_to") for owner in owners) or any(item.up_to for item in items)
    require(not loose, "a loadout lists fixed equipment, but this one offers a choice")
    first, *others = (owner.but(which="all") if owner.which in ("each", "a") else owner for owner in owners)
    return tuple(
        Loadout(holder=owner, items=items, additional=bool(additional)) for owner in (first, *others)
    )


def added_models(holder: Holder, ability: str) -> Holder:
    return amend(holder, added_by=ability)

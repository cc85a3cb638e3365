"""The models of a unit, and what they are equipped with."""

from warlex.model.ir.base import Node
from warlex.model.ir.equipment.wargear import Holder, Item, PerModels, UnitSize


class ModelCount(Node):
    """From `least` to `most` models of one name, which is singular and in capitals."""

    name: str
    least: int
    most: int
    epic_hero: bool = False
    # The asterisks that point to a footnote, which is part of the datasheet's loadout.
    mark: int | None = None


class Lineup(Node):
    """One way to make up a unit."""

    models: tuple[ModelCount, ...]

    def unordered(self) -> tuple[str, ...]:
        return ("models",)


class Composition(Node):
    """The unit is one of these line-ups."""

    lineups: tuple[Lineup, ...]

    def unordered(self) -> tuple[str, ...]:
        return ("lineups",)


class UnitMaximum(Node):
    """The unit has at most this many models in all."""

    most: int


class ModelsRequire(Node):
    """The unit can contain `models` only if it contains `requires` too."""

    models: ModelCount
    requires: ModelCount


class DestroyedWith(Node):
    """When the unit's model named `master` is destroyed, so are all of those named `models`."""

    models: str
    master: str


class Loadout(Node):
    """What each holder is equipped with before any option is taken."""

    holder: Holder
    items: tuple[Item, ...]
    # On top of what another line gives the same models.
    additional: bool = False
    every: PerModels | None = None
    size: UnitSize | None = None

    def unordered(self) -> tuple[str, ...]:
        return ("items",)

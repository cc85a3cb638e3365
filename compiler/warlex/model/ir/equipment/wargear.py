"""Items, the models that hold them, and wargear options with their limits."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from warlex.model.ir.base import Node
from warlex.model.values import WeaponAbility


class Item(Node):
    """A weapon or other wargear, by its name in lower case. A plural without a number has no count."""

    name: str
    count: int | None = None
    up_to: bool = False
    # On top of those of the same name that the model has.
    additional: bool = False


class Carries(Node):
    """The model has all of these items, at least one of them, or none."""

    items: tuple[Item, ...]
    has: Literal["all", "any", "none"] = "all"

    def unordered(self) -> tuple[str, ...]:
        return ("items",)


class Holder(Node):
    """Some of a unit's models, or the unit itself. `name` is in capitals; without one, any model will do.

    `all` acts together, where `any` is any number of them. `exactly` and `up_to` have a `count`.
    """

    which: Literal["this_model", "this_unit", "the", "all", "any", "exactly", "up_to"]
    count: int | None = None
    name: str | None = None
    # Not a model that an earlier line is about, or on top of the number that an earlier line allows.
    besides: Literal["other", "additional"] | None = None
    carries: Carries | None = None
    # The ability that brings these models into the unit.
    added_by: str | None = None


class PerModels(Node):
    """Once for every whole `count` models in the unit, or for every so many of the named ones."""

    count: int
    name: str | None = None


class UnitSize(Node):
    """The unit has a number of models within these bounds."""

    least: int | None = None
    most: int | None = None


class Irreplaceable(Node):
    """The model cannot have these items replaced. With no `items`, it is what the model has just taken."""

    items: tuple[Item, ...] = ()

    def unordered(self) -> tuple[str, ...]:
        return ("items",)


class ItemLimit(Node):
    """A model or unit has `most` of the item at most. With no `item`, each choice is counted on its own."""

    most: int
    per: Literal["model", "unit"]
    item: Item | None = None
    every: PerModels | None = None
    # In a unit of this size the limit is `then_most` instead.
    unless: UnitSize | None = None
    then_most: int | None = None


class NotTogether(Node):
    """A model cannot have all of these items at once."""

    items: tuple[Item, ...]

    def unordered(self) -> tuple[str, ...]:
        return ("items",)


class OnePerModel(Node):
    """A model can take only one of the datasheet's options whose footnote has this number of asterisks."""

    mark: int | None = None


class WeaponLimit(Node):
    """A model has at most `most` weapons of a type, or with an ability."""

    most: int
    type: Literal["ranged", "melee"] | None = None
    ability: WeaponAbility | None = None


class WeaponProviso(Node):
    """A model can have `count` weapons of a type only if one of them has the ability."""

    count: int
    type: Literal["ranged", "melee"]
    ability: WeaponAbility


WargearLimit: TypeAlias = Annotated[
    Irreplaceable | ItemLimit | NotTogether | OnePerModel | WeaponLimit | WeaponProviso,
    Field(discriminator="kind"),
]


class Kit(Node):
    """Items that are taken together, with the limits that taking them brings."""

    items: tuple[Item, ...]
    limits: tuple[WargearLimit, ...] = ()

    def unordered(self) -> tuple[str, ...]:
        return ("items", "limits")


class WargearChange(Node):
    """A model gives up `replaces`, if any, and takes `picks` of the kits: any number if that is null."""

    replaces: tuple[Item, ...] = ()
    # It gives up its weapon of this type, whichever that is.
    replaces_any: Literal["ranged", "melee"] | None = None
    kits: tuple[Kit, ...]
    picks: int | None = 1
    up_to: bool = False
    # Whether one kit can be picked twice; null where the text does not say.
    duplicates: bool | None = None
    # How often one model can make the change; null for as long as it has the items to give up.
    times: int | None = 1

    def unordered(self) -> tuple[str, ...]:
        return ("replaces", "kits")


class WargearOption(Node):
    """Each holder can make one of the changes. `limits` hold whichever kit it takes."""

    holder: Holder
    changes: tuple[WargearChange, ...]
    compulsory: bool = False
    every: PerModels | None = None
    size: UnitSize | None = None
    # The option is there once for each of these that the holder has.
    for_each: Item | None = None
    limits: tuple[WargearLimit, ...] = ()

    def unordered(self) -> tuple[str, ...]:
        return ("changes", "limits")

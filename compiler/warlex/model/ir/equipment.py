"""Wargear options, unit composition, loadouts, leaders and transport."""

from typing import TypeAlias

from warlex.model.ir.base import Node


class Item(Node):
    """A weapon or other piece of wargear, by its name in lower case."""

    name: str
    count: int | None = None


EquipmentRule: TypeAlias = Item

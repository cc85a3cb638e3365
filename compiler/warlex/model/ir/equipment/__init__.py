"""Wargear options, unit composition, loadouts, leaders and transport."""

from typing import TypeAlias

from warlex.model.ir.equipment.composition import (
    Composition,
    DestroyedWith,
    Loadout,
    ModelsRequire,
    UnitMaximum,
)
from warlex.model.ir.equipment.leaders import (
    Attachment,
    AttachmentNeeds,
    LeaderSlots,
    LeadersSeparate,
    Leads,
    LosesKeyword,
    LostIfUnattached,
    Merger,
    MergesInto,
)
from warlex.model.ir.equipment.transport import (
    Bulk,
    CannotEmbark,
    CannotTransport,
    Capacity,
    SplitEmbarks,
    SplitsEvenly,
    SplitUnit,
)
from warlex.model.ir.equipment.wargear import Item, WargearOption

__all__ = ["EquipmentRule", "Item"]

EquipmentRule: TypeAlias = (
    WargearOption
    | Composition
    | UnitMaximum
    | ModelsRequire
    | DestroyedWith
    | Loadout
    | Leads
    | Attachment
    | AttachmentNeeds
    | LeadersSeparate
    | LeaderSlots
    | LostIfUnattached
    | LosesKeyword
    | Merger
    | MergesInto
    | Capacity
    | Bulk
    | CannotTransport
    | CannotEmbark
    | SplitUnit
    | SplitsEvenly
    | SplitEmbarks
)

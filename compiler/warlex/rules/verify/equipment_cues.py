"""The nodes that account for each cue word in the equipment language."""

from collections.abc import Callable, Mapping

from warlex.model.ir.base import Node
from warlex.model.ir.equipment.composition import DestroyedWith, Loadout, ModelsRequire, UnitMaximum
from warlex.model.ir.equipment.filters import KeywordSet, ModelFilter
from warlex.model.ir.equipment.leaders import (
    Attachment,
    AttachmentNeeds,
    LeaderLimit,
    LeaderSlots,
    LeadersSeparate,
    Leads,
    LostIfUnattached,
    Merger,
    MergesInto,
)
from warlex.model.ir.equipment.transport import (
    Berths,
    CannotEmbark,
    CannotTransport,
    Capacity,
    SplitEmbarks,
    SplitsEvenly,
    SplitUnit,
)
from warlex.model.ir.equipment.wargear import (
    Carries,
    Holder,
    Irreplaceable,
    Item,
    ItemLimit,
    NotTogether,
    OnePerModel,
    WargearChange,
    WargearOption,
    WeaponLimit,
    WeaponProviso,
)

_LIMITS = Irreplaceable | ItemLimit | NotTogether | OnePerModel | WeaponLimit | WeaponProviso | LeaderLimit


def _permits(node: Node) -> bool:
    match node:
        case WargearOption():
            return not node.compulsory
        case WargearChange():
            return node.duplicates is True
    of_models = _LIMITS | UnitMaximum | ModelsRequire | ModelFilter
    of_leaders = Leads | LostIfUnattached | Attachment | LeaderSlots | Merger
    of_transports = Capacity | CannotTransport | SplitUnit | SplitsEvenly | SplitEmbarks
    return isinstance(node, (of_models, of_leaders, of_transports))


def _forbids(node: Node) -> bool:
    if isinstance(node, WargearChange):
        return node.duplicates is False
    return isinstance(node, _LIMITS | AttachmentNeeds | LostIfUnattached | CannotTransport | CannotEmbark)


def _negates(node: Node) -> bool:
    match node:
        case Carries():
            return node.has == "none"
        case WargearChange():
            return node.duplicates is False
        case Attachment():
            return node.only_if_unattached
        case SplitUnit():
            return node.only_if_unsplit
    return isinstance(node, ItemLimit | LostIfUnattached | Merger)


def _tests(node: Node) -> bool:
    match node:
        case WargearOption():
            return node.size is not None or node.holder.carries is not None
        case Loadout():
            return node.size is not None
        case Holder() | Capacity() | AttachmentNeeds():
            return node.carries is not None
    of_leaders = Attachment | LeadersSeparate | LostIfUnattached | Merger | MergesInto
    return isinstance(node, (WeaponProviso, ModelsRequire, DestroyedWith, SplitsEvenly, of_leaders))


def _makes_an_exception(node: Node) -> bool:
    return isinstance(node, AttachmentNeeds) or (isinstance(node, ItemLimit) and node.unless is not None)


def _replaces(node: Node) -> bool:
    return isinstance(node, Capacity) and (node.role == "instead" or node.carries is not None)


def _caps(node: Node) -> bool:
    match node:
        case Item():
            return node.up_to or node.count == 1
        case Holder():
            # That a lone model can do a thing already means up to one.
            return node.which == "up_to" or node.count == 1
    return isinstance(node, LeaderSlots | Berths | WargearChange)


ACCOUNTS_FOR: Mapping[str, Callable[[Node], bool]] = {
    "can": _permits,
    "cannot": _forbids,
    "not": _negates,
    "not both": _negates,
    "if": _tests,
    "unless": _makes_an_exception,
    "non": lambda node: isinstance(node, KeywordSet) and node.without is not None,
    "excluding": lambda node: isinstance(node, ModelFilter) and node.excluding is not None,
    "instead": _replaces,
    "until": lambda node: isinstance(node, MergesInto),
    "once per": lambda node: isinstance(node, ItemLimit) and node.per == "unit",
    "up to": _caps,
}

"""The nodes that give each cue word a typed home in the equipment language."""

from collections.abc import Callable
from typing import Any

from warlex.model.ir.base import Node
from warlex.model.ir.equipment import composition, filters, leaders, transport, wargear
from warlex.rules.verify.words import Homes

_LIMITS = (
    wargear.Irreplaceable,
    wargear.ItemLimit,
    wargear.NotTogether,
    wargear.OnePerModel,
    wargear.WeaponLimit,
    wargear.WeaponProviso,
    leaders.LeaderLimit,
)


def _home(*kinds: type[Node], **fields: Any) -> Callable[[Node], bool]:
    """A node of one of the kinds, or with one of the fields at that value; `...` stands for any but null."""

    def holds(node: Node) -> bool:
        found = ((vars(node).get(name), value) for name, value in fields.items())
        return isinstance(node, kinds) or any(
            got is not None if value is ... else got == value for got, value in found
        )

    return holds


def _has_carrier(node: Node) -> bool:
    return isinstance(node, wargear.WargearOption) and node.holder.carries is not None


def _either(*homes: Callable[[Node], bool]) -> Callable[[Node], bool]:
    return lambda node: any(home(node) for home in homes)


HOMES: Homes = {
    "can": _home(
        *_LIMITS,
        composition.UnitMaximum,
        composition.ModelsRequire,
        filters.ModelFilter,
        leaders.Leads,
        leaders.LostIfUnattached,
        leaders.Attachment,
        leaders.LeaderSlots,
        leaders.Merger,
        transport.Capacity,
        transport.CannotTransport,
        transport.SplitUnit,
        transport.SplitsEvenly,
        transport.SplitEmbarks,
        compulsory=False,
        duplicates=True,
    ),
    "cannot": _home(
        *_LIMITS,
        leaders.AttachmentNeeds,
        leaders.LostIfUnattached,
        transport.CannotTransport,
        transport.CannotEmbark,
        duplicates=False,
    ),
    "must": _home(transport.SplitEmbarks, compulsory=True),
    "if": _either(
        _has_carrier,
        _home(
            wargear.WeaponProviso,
            composition.ModelsRequire,
            composition.DestroyedWith,
            leaders.Attachment,
            leaders.LeadersSeparate,
            leaders.LostIfUnattached,
            leaders.Merger,
            leaders.MergesInto,
            transport.SplitsEvenly,
            size=...,
            carries=...,
        ),
    ),
    "unless": _home(leaders.AttachmentNeeds, unless=...),
    "not": _home(
        wargear.ItemLimit,
        leaders.LostIfUnattached,
        leaders.Merger,
        has="none",
        duplicates=False,
        only_if_unattached=True,
        only_if_unsplit=True,
    ),
    "non": _home(without=...),
    "excluding": _home(excluding=...),
    "instead": _home(role="instead", carries=...),
    "until": _home(leaders.MergesInto),
    "once per": _home(per="unit"),
    # That a lone model can do a thing already means up to one.
    "up to": _home(
        leaders.LeaderSlots, transport.Berths, wargear.WargearChange, up_to=True, which="up_to", count=1
    ),
}

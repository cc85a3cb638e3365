"""A whole rule."""

from typing import Annotated

from warlex.model.ir.base import Node
from warlex.model.ir.descriptions import TAGGED, Thing, Trigger
from warlex.model.ir.equipment import EquipmentRule
from warlex.model.ir.scopes import Effect, in_any_order


class Unparsed(Node):
    """A sentence that did not compile. The other fields of its rule then tell only part of what it does."""

    reason: str


class RuleIR(Node):
    """A whole rule."""

    # A stratagem's WHEN: any one of these.
    when: tuple[Trigger, ...] = ()
    # A stratagem's TARGET: all of these, and what else the block says about choosing them.
    targets: tuple[Thing, ...] = ()
    targeting: tuple[Effect, ...] = ()
    # Who can have an enhancement.
    bearer: Thing | None = None
    effects: tuple[Effect, ...] = ()
    restrictions: tuple[Effect, ...] = ()
    equipment: tuple[Annotated[EquipmentRule, TAGGED], ...] = ()
    unparsed: tuple[Unparsed, ...] = ()

    def unordered(self) -> tuple[str, ...]:
        return (
            "when",
            "equipment",
            *(name for name in ("effects", "restrictions") if in_any_order(getattr(self, name))),
        )

"""A whole rule."""

from typing import Annotated

from pydantic import Field

from warlex.model.ir.base import Node
from warlex.model.ir.equipment import EquipmentRule


class Unparsed(Node):
    """A sentence that did not compile."""

    reason: str


class RuleIR(Node):
    """A whole rule."""

    equipment: tuple[Annotated[EquipmentRule, Field(discriminator="kind")], ...] = ()
    unparsed: tuple[Unparsed, ...] = ()

"""The IR: a closed vocabulary of frozen nodes, each tagged by `kind`."""

from warlex.model.ir.base import Node, dump, walk
from warlex.model.ir.equipment import Item
from warlex.model.ir.rule import RuleIR, Unparsed

__all__ = ["Item", "Node", "RuleIR", "Unparsed", "dump", "walk"]

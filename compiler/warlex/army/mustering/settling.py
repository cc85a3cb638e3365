"""Settles the conditions that a rule puts on its army, such as which units it includes."""

from warlex.army.mustering.clauses import Clause
from warlex.army.mustering.judge import Judge
from warlex.model import ir
from warlex.model.compiled import CompiledText
from warlex.model.ir import DetachmentFrom
from warlex.model.ir.army_conditions import UsesDetachment
from warlex.model.ir.base import map_children
from warlex.store import Rule


class ArmyConditions:
    """What `Situation.army` takes."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._settled: dict[Rule, CompiledText | None] = {}

    def settled(self, rule: Rule) -> CompiledText | None:
        """The rule with each condition that the list settles made true or false. None if it has none."""
        if rule not in self._settled:
            whole = rule.ir and self._within(rule.ir, rule)
            changed = None if whole is rule.ir else rule.wordings[0].model_copy(update={"ir": whole})
            self._settled[rule] = changed
        return self._settled[rule]

    def _within(self, node: ir.Node, rule: Rule) -> ir.Node:
        if (answer := self._answer(node, rule)) is not None:
            # All of nothing is true, and any of nothing is false.
            return (ir.AllOf if answer else ir.AnyOf)(conditions=(), span=node.span)
        return map_children(node, lambda child: self._within(child, rule))

    def _answer(self, node: ir.Node, rule: Rule) -> bool | None:
        army = self._judge.army
        owners = [unit for unit in army.units if rule.owner is unit.sheet or rule in unit.enhancements]
        match node:
            case DetachmentFrom() | UsesDetachment() | ir.Holds(subject=ir.Named(name="army faction")):
                pass
            case ir.Holds(subject=ir.Role(role="your_army")) if all(unit.sheet for unit in army.units):
                pass
            case ir.Holds(subject=ir.Role(role="this_model"), predicate=ir.State(state="warlord")):
                # Of several units with the rule, it is not known which one is attacking.
                answers = {unit.contents.warlord for unit in owners}
                return answers.pop() if len(answers) == 1 and army.warlords else None
            case ir.Holds(subject=ir.Selector(label=None), predicate=ir.State(state="warlord")) if (
                army.warlords
            ):
                pass
            case _:
                return None
        return self._judge.holds(node, Clause(node, rule, None))

"""A rule as the evaluator holds it: whose it is, and what the player has said about it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from warlex.model import ir
from warlex.model.base import RuleKind
from warlex.play.interpreter.bearing import effects_on_attacks
from warlex.play.interpreter.deeds import critical_in
from warlex.play.table.units import Part, Side
from warlex.play.truth import Truth, granted

_PAYING = ("spend", "discard")


@dataclass(frozen=True, eq=False)
class Script:
    """A compiled rule's IR, with what is worked out from it once."""

    rule: ir.RuleIR

    @cached_property
    def bearing(self) -> frozenset[int]:
        """The `id` of each effect that bears on attacks. Equal nodes in two places stay apart."""
        return frozenset(map(id, effects_on_attacks(self.rule)))

    @cached_property
    def definitions(self) -> dict[int, Any]:
        return {node.label: node for node in labelled(self.rule)}

    @cached_property
    def picked(self) -> frozenset[int]:
        selections = tuple(node.selected for node in ir.walk(self.rule) if isinstance(node, ir.Select))
        return frozenset(node.label for node in labelled((self.rule.when, self.rule.targets, selections)))

    @cached_property
    def asks_for_criticals(self) -> bool:
        return critical_in(self.rule) is not None

    @cached_property
    def price(self) -> str | None:
        """A cost or limit that stands beside the effects, rather than around them."""
        for node in ir.walk(self.rule):
            if isinstance(node, ir.LimitAct) and getattr(node.action, "verb", None) == "use":
                return "its use is limited"
            if isinstance(node, ir.Act) and getattr(node.action, "verb", None) in _PAYING:
                return "it has a cost"
        return None


@dataclass(frozen=True, eq=False)
class Clause:
    """One rule on one side of an attack."""

    script: Script
    kind: RuleKind
    side: Side
    # The part of the unit whose datasheet has the rule; None for any other rule.
    part: Part | None = None
    # Why it waits to be used, where that follows from where it is printed and not from its words.
    gate: str | None = None
    used: bool = False
    assumed: bool = False
    # The options that the player picks, as folded names or numbers.
    options: tuple[str, ...] = ()
    # It defines an ability of the attacking weapon.
    of_weapon: bool = False

    def settled(self, truth: Truth) -> Truth:
        return granted(truth, "unknown") if self.assumed else truth


def labelled(value: object) -> list[Any]:
    """The selectors and groups in `value` that define a label."""
    return [node for node in ir.walk(value) if isinstance(node, ir.Selector | ir.Group) and node.label]

"""What is gathered on the way down through a rule's scopes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from warlex.model import ir
from warlex.play.interpreter.clauses import labelled
from warlex.play.interpreter.effects import Place
from warlex.play.interpreter.judge import Judge
from warlex.play.truth import Truth, every

BY_DICE = "it depends on how each attack's dice fall"
_MOST_LABELS = 3


@dataclass(frozen=True)
class Path:
    """The way down to an effect."""

    place: Place
    truth: Truth
    failed: ir.Node | None = None
    limited: bool = False
    # It lasts only for a phase in which this attack is not made.
    out_of_phase: ir.Node | None = None

    def given(self, truth: Truth, **changes: Any) -> "Path":
        return replace(self, truth=every((self.truth, truth)), place=replace(self.place, **changes))


def bindings(judge: Judge, condition: Any) -> Iterator[Judge]:
    """The judge with each way of binding the labels that the condition brings in."""
    denied = {id(n) for part in ir.walk(condition) if isinstance(part, ir.Not) for n in labelled(part)}
    things = [n for n in labelled(condition) if id(n) not in denied and n.label not in judge.labels]
    things = [thing for thing in things if getattr(thing, "noun", None) != "objective_marker"][:_MOST_LABELS]
    if not things:
        yield judge
        return
    for entities in product(*(tuple(judge.candidates(thing)) for thing in things)):
        labels = {thing.label: entity for thing, entity in zip(things, entities, strict=True)}
        yield replace(judge, labels={**judge.labels, **labels})

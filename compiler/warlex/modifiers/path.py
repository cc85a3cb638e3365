"""What is gathered on the way down through a rule's scopes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product

from warlex.model import ir
from warlex.modifiers.conditions import Formula, every, keeping
from warlex.modifiers.descriptions import BODIES, labelled
from warlex.modifiers.facts import LASTING
from warlex.modifiers.relevance import is_attack
from warlex.modifiers.rows import RollStat
from warlex.modifiers.view import ATTACK, BEARER, ELSEWHERE, Body, Entity, View, noun_of

BY_DICE = "it depends on how each attack’s dice fall"
# Each label multiplies the ways of binding them.
_MOST_LABELS = 4


@dataclass(frozen=True)
class Path:
    """The way down to an effect."""

    view: View
    when: Formula = True
    # The phases in which it is set off. They bind only an effect that ends with its phase.
    phases: Formula = True
    # When this attack is the one that set it off, which is the attack of a bare "the Hit roll".
    occasion: Formula = True
    # Why no row can say what happens here, and the node at fault.
    refusal: tuple[str, ir.Node] | None = None
    in_attack: bool = False
    limited: bool = False
    # It happens to one attack or roll, not to each.
    once: bool = False
    # The rolls that set it off.
    triggering: tuple[ir.Roll, ...] = ()
    after_failed: RollStat | None = None
    # It applies once for each full so many of the things that the rule counts.
    every: int | None = None

    def given(self, formula: Formula) -> "Path":
        return self if formula is True else replace(self, when=every((self.when, formula)))

    def refused(self, reason: str, node: ir.Node) -> "Path":
        return replace(self, refusal=self.refusal or (reason, node))


def bindings(view: View, things: Mapping[int, ir.Node]) -> Iterator[View]:
    """The view with each way of binding these labels to what takes part, or to something else."""
    open_ = [(label, each) for label, thing in things.items() if (each := _candidates(view, label, thing))]
    labels, candidates = zip(*open_[:_MOST_LABELS], strict=True) if open_ else ((), ())
    for entities in product(*candidates):
        yield view.with_labels(dict(zip(labels, entities, strict=True)))


def bindings_in(path: Path, condition: object) -> Iterator[Path]:
    """The path with each way of binding the labels that a condition brings in."""
    view = path.view
    nodes = list(ir.walk(condition))
    denied = labelled(tuple(node for node in nodes if isinstance(node, ir.Not)))
    # The unit that the bearer leads can only be its own.
    led: dict[int, Entity] = {
        label: BEARER.unit
        for node in nodes
        if isinstance(node, ir.Holds) and view.bound(node.subject) in (BEARER, BEARER.unit)
        for part in (node.predicate.conditions if isinstance(node.predicate, ir.AllOf) else (node.predicate,))
        if isinstance(part, ir.Relation) and part.relation in ("leading", "attached_to")
        if isinstance(part.object, ir.Selector) and (label := part.object.label)
    }
    # A condition can also point ahead, to a label that its effects bring in.
    ahead = {
        n.label: view.definitions[n.label]
        for n in nodes
        if isinstance(n, ir.Ref) and n.label in view.definitions
    }
    things = {label: thing for label, thing in (ahead | labelled(condition)).items() if label not in denied}
    for bound in bindings(view.with_labels(led), things):
        taking_part = (
            bound.fits(thing, entity)
            for label, thing in things.items()
            if label not in view.labels and (entity := bound.labels.get(label, ELSEWHERE)) != ELSEWHERE
        )
        if (fitting := keeping(every(taking_part), LASTING)) is not False:
            yield replace(path, view=bound).given(fitting)


def _candidates(view: View, label: int, thing: ir.Node) -> tuple[Entity, ...]:
    if label in view.labels:
        return ()
    if is_attack(thing):
        return (*(ATTACK,) * view.in_attack, ELSEWHERE)
    members = thing.members if isinstance(thing, ir.Group) else (thing,)
    if not all(
        isinstance(each, ir.Selector | ir.Role | ir.Ref) and noun_of(each) in BODIES for each in members
    ):
        return ()
    bodies = (Body(each.who, noun_of(thing) != "model") for each in view.present)
    return (*bodies, ELSEWHERE)

"""One form for the ways of saying that a stratagem costs less when it targets a unit."""

from collections.abc import Sequence

from warlex.model.ir import Node, Ref, Role, State
from warlex.model.ir.descriptions import Action, Event, Involving, Relation, Selector, Thing, Trigger, UnitOf
from warlex.model.ir.effects import Act, ModifyCharacteristic, Select
from warlex.model.ir.scopes import If, May, When
from warlex.model.ir.simple_descriptions import Done

_THIS_UNIT = Role(role="this_unit")
_BEARERS = {State(state="friendly"), Relation(relation="having", object=Role(role="this_ability"))}
_A_STRATAGEM = Selector(noun="stratagem", quantifier="a")
_BE_TARGETED = Action(verb="be_targeted", details=(Involving(preposition="by", thing=_A_STRATAGEM),))


def as_discount(offer: Node) -> When | None:
    """To be able to target a unit for less is to be able to pay less when it is targeted."""
    match offer:
        case When(triggers=(Trigger(events=(Event(subject=unit),)),), effects=(May(effects=(cut,)),)) if unit:
            return _discount(unit, cut) if offer.triggers == _when_targeted(unit) else None
        case May(by=None, effects=(Select(selected=Selector(noun="model", count=1) as model), *steps)):
            if model.label is None or set(model.filters) != _BEARERS:
                return None
            its_unit = UnitOf(model=Ref(label=model.label, noun="model"))
            return _discount(model.but(noun="unit"), _after_targeting(its_unit, steps))
        case May(by=None):
            return _discount(_THIS_UNIT, _after_targeting(_THIS_UNIT, offer.effects))
    return None


def _discount(unit: Thing, cut: Node | None) -> When | None:
    if not isinstance(cut, ModifyCharacteristic) or cut.characteristic != "cp_cost":
        return None
    unlabelled = unit.but(label=None) if isinstance(unit, Selector) else unit
    return When(triggers=_when_targeted(unlabelled), effects=(May(effects=(cut,)),))


def _when_targeted(unit: Thing) -> tuple[Trigger, ...]:
    return (Trigger(events=(Event(subject=unit, action=_BE_TARGETED),)),)


def _after_targeting(unit: Thing, steps: Sequence[Node]) -> Node | None:
    """The second of two steps, if the first targets the unit with any stratagem."""
    target = Action(verb="target", object=unit, details=(Involving(preposition="with", thing=_A_STRATAGEM),))
    ways = (
        Act(subject=Role(role="you"), modality="must", action=target),
        Act(subject=unit, modality="can", action=_BE_TARGETED),
    )
    match steps:
        case [first, If(condition=Done(), effects=(cut,))] if first in ways:
            return cut
        case [first, second] if first in ways:
            return second
    return None

"""English for transport text."""

from warlex.model.ir.equipment.transport import (
    Berths,
    Bulk,
    CannotEmbark,
    CannotTransport,
    Capacity,
    SpaceByWounds,
    SplitEmbarks,
    SplitsEvenly,
    SplitUnit,
)
from warlex.render.english import english
from warlex.render.equipment.filters import such
from warlex.render.equipment.wargear import models


@english.register
def _space_by_wounds(space: SpaceByWounds) -> str:
    phrase = "a number of models equal to their Wounds characteristic"
    if space.example is None:
        return phrase
    example = f"a model with a Wounds characteristic of {space.example}"
    return f"{phrase}, e.g. {example} would take up the space of {space.example} models"


@english.register
def _berths(berths: Berths) -> str:
    phrase = f"{berths.count} {such(berths.passengers, berths.of[:-1] if berths.count == 1 else berths.of)}"
    if berths.space is None:
        return phrase
    space = f"{berths.space} models" if isinstance(berths.space, int) else english(berths.space)
    return f"{phrase} (these models take up the space of {space})"


@english.register
def _capacity(capacity: Capacity) -> str:
    berths = " and ".join(map(english, capacity.berths))
    if capacity.carries:
        return (
            f"if this model is {english(capacity.carries)}, it has a transport capacity of {berths} instead"
        )
    if capacity.role == "main":
        return f"this model has a transport capacity of {berths}"
    phrase = f"this model can {capacity.role} transport {berths}"
    if not capacity.leaves:
        return phrase
    return f"{phrase}; while doing so, its transport capacity is reduced to {english(capacity.leaves)}"


@english.register
def _bulk(bulk: Bulk) -> str:
    where = "while embarking within a TRANSPORT and while embarked within a TRANSPORT, " * bulk.anywhere
    space = f"{bulk.space} {models(bulk.space)}"
    return f"{where}each {such(bulk.passengers, 'model')} takes up the space of {space}"


@english.register
def _cannot_transport(rule: CannotTransport) -> str:
    return f"this model cannot transport {such(rule.passengers)}"


@english.register
def _cannot_embark(rule: CannotEmbark) -> str:
    return f"this unit cannot embark within a {such(rule.transport, 'model')}"


@english.register
def _split_unit(rule: SplitUnit) -> str:
    return (
        "at the start of the Declare Battle Formations step, you can select one friendly "
        f"{such(rule.unit, 'unit')}{' that has not been split' * rule.only_if_unsplit}"
    )


@english.register
def _splits_evenly(rule: SplitsEvenly) -> str:
    phrase = f"if you do, that unit is split into {rule.into} units, as equal in size as possible"
    if not rule.undivided:
        return phrase
    return (
        f"{phrase} (if you are splitting a unit that has the {rule.undivided.title()} ability, "
        "only one of the new units can use that ability during the battle)"
    )


@english.register
def _split_embarks(_: SplitEmbarks) -> str:
    return (
        "one of these units must start the battle embarked within this model; "
        "the other can start the battle embarked within another TRANSPORT, or be deployed as a separate unit"
    )

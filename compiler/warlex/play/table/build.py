"""Makes the units on the table out of datasheets and setups."""

from collections.abc import Iterable, Iterator, Sequence
from weakref import WeakKeyDictionary

from warlex.model.records import InvulnerableSave, ModelRecord
from warlex.play.table.equipment import Equipment, equipment_of
from warlex.play.table.setup import ModelSetup, UnitSetup, as_setup
from warlex.play.table.states import with_implied
from warlex.play.table.units import Part, Side, StatGroup, Unit, name_key
from warlex.store import Datasheet
from warlex.text.diagnostics import UsageError

MOST_MODELS = 100

_default_parts: WeakKeyDictionary[Datasheet, dict[tuple[int | None, Side, int], Part]] = WeakKeyDictionary()


def build_unit(
    side: Side,
    members: Sequence[Datasheet | UnitSetup],
    *,
    models: int | None = None,
    states: Iterable[str] = (),
    wounds_left: int | None = None,
) -> Unit:
    """The first is the unit, and the others its leaders."""
    parts = [_part(as_setup(each), None if n else models, side, n) for n, each in enumerate(members)]
    return Unit(side, tuple(parts), set(with_implied(states) if states else ()), wounds_left)


def _part(setup: UnitSetup, size: int | None, side: Side, place: int) -> Part:
    """Parts are told apart by identity, so each place in each side's unit has its own."""
    sheet = setup.datasheet
    if setup.models:
        if size is not None:
            raise UsageError(f"the models of {sheet.name} are given, so its size cannot be set too")
        if any(each.count < 1 or min(each.wargear.values(), default=1) < 1 for each in setup.models):
            raise UsageError(f"the counts of {sheet.name}’s models and wargear must be at least 1")
        _check_size(sum(each.count for each in setup.models))
        return _part_with(sheet, setup.models, leader=place > 0)
    known = _default_parts.setdefault(sheet, {})
    if (key := (size, side, place)) not in known:
        _check_size(1 if size is None else size)
        known[key] = _part_with(sheet, equipment_of(sheet).default_models(size), leader=place > 0)
    return known[key]


def _check_size(models: int) -> None:
    if not 1 <= models <= MOST_MODELS:
        raise UsageError(f"a unit has from 1 to {MOST_MODELS} models, not {models}")


def _part_with(sheet: Datasheet, models: Sequence[ModelSetup], *, leader: bool) -> Part:
    names = [*(rule.name for rule in sheet.abilities), *(link.name for link in sheet.army_rules or ())]
    return Part(
        sheet.id,
        sheet.name,
        sheet.keywords,
        _stat_groups(equipment_of(sheet), models),
        sheet.core_abilities or (),
        frozenset(name_key(name) for name in names if name),
        leader,
        tuple(models),
    )


def _stat_groups(equipment: Equipment, models: Sequence[ModelSetup]) -> tuple[StatGroup, ...]:
    """The commonest models come first."""
    lines: list[ModelRecord] = []
    members: list[list[ModelSetup]] = []
    for each in sorted(models, key=lambda each: equipment.commonest_first(each.name)):
        if line := equipment.line_of(each.name):
            line = _with_own_saves(line, each.name, equipment)
            if line not in lines:
                lines.append(line)
                members.append([])
            members[lines.index(line)].append(each)
    return tuple(
        StatGroup(line, sum(each.count for each in group), tuple(group))
        for line, group in zip(lines, members, strict=True)
    )


def _with_own_saves(line: ModelRecord, model: str, equipment: Equipment) -> ModelRecord:
    """Settles each invulnerable save that excludes one of the unit's models."""
    names = {name_key(entry.name) for lineup in equipment.lineups for entry in lineup.models}

    def settled(save: InvulnerableSave) -> Iterator[InvulnerableSave]:
        if name_key(save.excluding or "") not in names:
            yield save
        elif name_key(save.excluding or "") != name_key(model):
            yield save.model_copy(update={"conditional": False})

    saves = line.invulnerable_saves or ()
    if not any(save.excluding for save in saves):
        return line
    own = tuple(each for save in saves for each in settled(save))
    return line.model_copy(update={"invulnerable_saves": own})

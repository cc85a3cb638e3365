"""An army's units and rules, as the attack calculator takes them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from warlex.army.names import NameIndex
from warlex.army.result import Army, ArmyUnit
from warlex.play import ModelSetup, Situation, UnitSetup
from warlex.store import Rule, UnknownNameError

_NUMBERED = re.compile(r"(?P<name>.+?) ?# ?(?P<number>\d{1,3})")


def army_situation(army: Army, situation: Situation | None = None) -> Situation:
    """The situation with the army's detachments in force, and the conditions on the army settled."""
    situation = situation or Situation()
    return replace(situation, army=army.conditions, detachments=(*army.detachments, *situation.detachments))


def army_setups(army: Army) -> list[UnitSetup]:
    """Each unit that has a datasheet, with its leaders."""
    return [
        unit_setup(army, unit) for unit in army.units if unit.datasheet and _bodyguard(army, unit) is unit
    ]


def unit_setup(army: Army, unit: ArmyUnit) -> UnitSetup:
    """The whole attached unit that this one is part of."""
    guard = _bodyguard(army, unit)
    leaders = [_alone(army, leader) for leader in army.attached_to(guard) if leader.datasheet]
    return replace(_alone(army, guard), leaders=leaders)


def find_unit(army: Army, name: str) -> tuple[ArmyUnit, list[str]]:
    """The unit that `Name` or `Name#2` means, and a warning if it could have been another."""
    numbered = _NUMBERED.fullmatch(name)
    plain, number = (numbered["name"], int(numbered["number"])) if numbered else (name, 1)
    known = [(unit.name, at) for at, unit in enumerate(army.units) if unit.datasheet]
    index = NameIndex(known)
    found = [army.units[at] for at in index.exact(plain) or index.exact(plain.rpartition("/")[2])]
    if not 0 < number <= len(found):
        copies = Counter(each for each, _ in known)
        names = [each + f"#{n}" * (n > 1) for each, most in copies.items() for n in range(1, most + 1)]
        message = f"no unit {name!r} in the list, as {army.snapshot.id} knows it; it has {', '.join(names)}"
        raise UnknownNameError(message, names)
    first = found[0].name
    warning = f'the list has {len(found)} of {first}, and this is the first; "{first}#2" is the next'
    return found[number - 1], [warning] if found[1:] and not numbered else []


def setup_warnings(army: Army, units: list[ArmyUnit]) -> Iterator[str]:
    """Where the attacks of these units may not be those that the list means."""
    if not army.detachments:
        yield f"the list names no detachment of {army.snapshot.id}, so no detachment or army rule is in force"
    faulty = {problem.unit for problem in army.problems if problem.kind in ("wargear", "unit_size")}
    for unit in units:
        if unit.datasheet is None:
            yield f"{army.snapshot.id} has no datasheet for {unit.name}, which is left out"
        elif not unit.model_groups:
            yield f"the models of {unit.name} are not known, so it has its datasheet’s default"
        elif not unit.wargear_checked or unit.name in faulty:
            yield f"the wargear of {unit.name} is not known to be legal, and is taken as listed"
        if unit.enhancement and not unit.enhancement_id:
            yield f"{army.snapshot.id} has no enhancement {unit.enhancement}, which is left out"


def members(army: Army, unit: ArmyUnit) -> list[ArmyUnit]:
    guard = _bodyguard(army, unit)
    return [guard, *army.attached_to(guard)]


def _bodyguard(army: Army, unit: ArmyUnit) -> ArmyUnit:
    guard = unit if unit.bodyguard_index is None else army.units[unit.bodyguard_index]
    return guard if guard.datasheet else unit


def _alone(army: Army, unit: ArmyUnit) -> UnitSetup:
    assert unit.datasheet
    enhancement = army.snapshot.get(unit.enhancement_id) if unit.enhancement_id else None
    rule = enhancement if isinstance(enhancement, Rule) else None
    return UnitSetup(unit.datasheet, _models(unit), enhancement=rule, points=unit.points)


def _models(unit: ArmyUnit) -> list[ModelSetup]:
    """What no model was found to carry goes to those that have the fewest weapons of its kind."""
    models = [
        (group.name, Counter({item.name: item.count for item in group.wargear}))
        for group in unit.model_groups
        for _ in range(group.count)
    ]
    kinds = {item.name: {weapon.kind for weapon in item.weapons} for item in unit.wargear}
    for item in sorted(unit.wargear, key=lambda item: -item.count) if models else ():
        alike = [name for name, kind in kinds.items() if kind == kinds[item.name]]
        for _ in range(item.count - sum(wargear[item.name] for _, wargear in models)):
            _, wargear = min(models, key=lambda model: (model[1][item.name], sum(model[1][n] for n in alike)))
            wargear[item.name] += 1
    groups = Counter((name, tuple(sorted(wargear.items()))) for name, wargear in models)
    return [ModelSetup(name, count, dict(wargear)) for (name, wargear), count in groups.items()]

"""What a datasheet does not allow. The odds are still given, as a rule elsewhere may allow it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from warlex.model.records import WeaponRecord
from warlex.play.table.equipment import equipment_of
from warlex.play.table.units import Unit
from warlex.store import Datasheet, Detachment, Rule


def unit_warnings(unit: Unit, sheets: Sequence[Datasheet]) -> Iterator[str]:
    sheet, *leaders = sheets
    size, largest = sum([each.count for each in unit.parts[0].models]), equipment_of(sheet).largest
    if largest and size > largest:
        yield f"{sheet.name} cannot have {size} models: its datasheet allows {largest} at most"
    if left := unit.wounds_left:
        wounds = [
            stat_group.line.wounds
            for part in unit.parts
            for stat_group in part.stat_groups
            if stat_group.line.wounds
        ]
        if wounds and left > max(wounds):
            yield f"no model of {unit.title} can have {left} wounds left: it has {max(wounds)} at most"
    for leader, times in Counter(leaders).items() if leaders else ():
        if _can_join(leader, sheet) is False:
            yield f"{leader.name} cannot be attached to {sheet.name}"
        elif times > 1:
            yield f"{leader.name} is attached to {sheet.name} {times} times"


def detachment_warnings(sheet: Datasheet, detachments: Iterable[Detachment]) -> Iterator[str]:
    for each in detachments:
        theirs, ours = (owner.subfaction or owner.faction.name for owner in (each, sheet))
        chapters = {each.subfaction, sheet.subfaction} - {None}
        if each.faction is not sheet.faction or len(chapters) > 1:
            yield f"{each.name} is a detachment of {theirs}, and {sheet.name} is a unit of {ours}"


def rule_warnings(
    rules: Sequence[Rule], sheets: Sequence[Datasheet], detachments: Sequence[Detachment]
) -> Iterator[str]:
    """For the rules that the player uses, and that the army does not have."""
    for rule in rules:
        if rule.faction not in (
            None,
            *(each.faction for each in chain[Datasheet | Detachment](sheets, detachments)),
        ):
            ours = f"{sheets[0].name} is a unit of {sheets[0].faction}"
            yield f"{rule.name} is a rule of {rule.faction}, and {ours}"
        elif detachments and isinstance(rule.owner, Detachment) and rule.owner not in detachments:
            yield f"{rule.name} is a rule of {rule.owner.name}, which is not among the army’s detachments"


def loadout_warnings(
    sheet: Datasheet, weapons: Sequence[tuple[int, WeaponRecord]], size: int | None
) -> Iterator[str]:
    """`size` is None where the player has not said how many models there are."""
    if len(weapons) == weapons[0][0] == 1:
        return
    equipment = equipment_of(sheet)
    counts = Counter[tuple[str, str]]()
    for count, weapon in weapons:
        counts[weapon.name, weapon.kind] += count
    unit = f"{sheet.name} with {size} model{'s' * (size != 1)}" if size else sheet.name
    over = False
    for weapon in {(weapon.name, weapon.kind): weapon for _, weapon in weapons}.values():
        count, most = counts[weapon.name, weapon.kind], equipment.most_carried(weapon.name, size)
        if most and count > most:
            over = True
            yield f"{unit} cannot have {count} × {weapon.name}: it can have {most} at most"
    melee = sum(count for count, weapon in weapons if _is_main_melee_weapon(weapon))
    if not over and (models := size or equipment.largest) and melee > models:
        yield f"{unit} cannot fight with {melee} weapons: a model uses one, besides any with Extra Attacks"


def _is_main_melee_weapon(weapon: WeaponRecord) -> bool:
    return weapon.kind == "melee" and all(ability.name != "extra attacks" for ability in weapon.abilities)


def _can_join(leader: Datasheet, unit: Datasheet) -> bool | None:
    """None where the sources do not say."""
    listed = [*(leader.leads or ()), *(leader.supports or ())]
    if any(link.id == unit.id or link.name == unit.name for link in listed):
        return True
    if any(link.id == leader.id for link in unit.led_by or ()):
        return True
    if listed:
        # Some units can be led by whoever can lead another.
        return None if any(rule.kind == "leader" for rule in unit.rules) else False
    abilities = leader.core_abilities
    joins = abilities is None or any(each.name in ("leader", "support") for each in abilities)
    return None if joins or any(rule.kind == "leader" for rule in leader.rules) else False

"""The part of a diff that touches one army, and what became of its price and its legality."""

import os
from typing import get_args

from warlex.army.checks.core import BATTLE_SIZES, size_key
from warlex.army.formats import open_list
from warlex.army.names import stem
from warlex.army.result import Army
from warlex.army.stages import check_list
from warlex.diff import Change, Diff, FieldChange, OwnerInfo, diff_snapshots
from warlex.diff.changes import ArmyChange, ArmyState
from warlex.model.ir import walk
from warlex.model.values import CoreAbility, CoreAbilityName, WeaponAbility, WeaponAbilityName
from warlex.store import Snapshot

_ABILITIES = {stem(name) for name in (*get_args(CoreAbilityName), *get_args(WeaponAbilityName))}


def diff_army(path: str | os.PathLike[str], old: Snapshot, new: Snapshot) -> Diff:
    """What changed for the list in a file. Each snapshot judges it by its own rules, whenever it was made."""
    written = open_list(path)
    armies = check_list(written, old), check_list(written, new)
    diff = diff_snapshots(old, new)
    owners = tuple(owner for owner in diff.owners if _is_in(owner, armies))
    keys = {owner.key for owner in owners}
    changes = (_for_army(change, armies, owners) for change in diff.changes if _touches(change, armies, keys))
    parts = {
        "army": ArmyChange(title=armies[1].title, old=_state(armies[0]), new=_state(armies[1])),
        "changes": tuple(filter(None, changes)),
        # These count whole factions.
        "counts": (),
        "owners": owners,
        "notes": tuple(note for note in diff.notes if note.owner_key in keys),
    }
    return diff.model_copy(update=parts)


def _state(army: Army) -> ArmyState:
    return ArmyState(
        points=army.points,
        known_points=army.known_points,
        legal=army.legal,
        problems=tuple(map(str, army.problems)),
        unchecked=tuple(map(str, army.unchecked)),
    )


def _is_in(owner: OwnerInfo, armies: tuple[Army, Army]) -> bool:
    return any(
        id in (*(unit.datasheet_id for unit in army.units), *(each.id for each in army.detachments))
        for id, army in zip((owner.old_id, owner.new_id), armies, strict=True)
        if id
    )


def _touches(change: Change, armies: tuple[Army, Army], keys: set[str]) -> bool:
    units = [unit for army in armies for unit in army.units]
    ids = {change.old_id, change.new_id}
    if change.kind == "parameter":
        return _uses_parameter(change.name or "", armies)
    if change.mode != "standard":
        return False
    if change.kind == "enhancement":
        taken = {stem(unit.enhancement) for unit in units if unit.enhancement}
        is_taken = any(stem(name) in taken for name in (change.name, change.old_name) if name)
        return is_taken and not keys.isdisjoint(change.owner_keys)
    if change.kind == "army_rule":
        rules = [rule for unit in units for rule in unit.rules if rule.kind == "army_rule"]
        is_ours = armies[1].faction in (change.faction, *change.shared_by)
        return any(rule.id in ids or (is_ours and rule.name == change.name) for rule in rules)
    if change.faction is None:
        return change.kind == "stratagem" or stem(change.name or "") in _abilities(armies)
    return not keys.isdisjoint(change.owner_keys)


def _uses_parameter(name: str, armies: tuple[Army, Army]) -> bool:
    """All do but those of other battle sizes, and of abilities that the army lacks."""
    topic = name.partition(".")[0]
    if topic in map(size_key, BATTLE_SIZES):
        return any(topic == size_key(army.battle_size or "") for army in armies)
    return stem(topic) not in _ABILITIES or stem(topic) in _abilities(armies)


def _abilities(armies: tuple[Army, Army]) -> set[str]:
    """The core and weapon abilities that its units have, or that their rules or its stratagems name."""
    found: list[object] = []
    for army in armies:
        rules = [rule for each in army.detachments for rule in each.stratagems]
        for unit in army.units:
            found += (unit.datasheet.core_abilities or ()) if unit.datasheet else ()
            found += (ability for item in unit.wargear for each in item.weapons for ability in each.abilities)
            rules += unit.rules
        found += (node for rule in dict.fromkeys(rules) for node in walk(rule.ir))
    return {stem(each.name) for each in found if isinstance(each, CoreAbility | WeaponAbility)}


def _for_army(change: Change, armies: tuple[Army, Army], owners: tuple[OwnerInfo, ...]) -> Change | None:
    """Without the other datasheets that share it, and the weapons that the army does not carry."""
    ours = [owner for owner in owners if owner.key in change.owner_keys]
    update: dict[str, object] = {"shared_by": (), "owner_keys": tuple(owner.key for owner in ours)}
    if change.kind == "army_rule" and armies[1].faction in change.shared_by:
        update["faction"] = armies[1].faction
    if change.shared_by and ours:
        update |= {
            "owner": ours[0].name,
            "shared_by": tuple(owner.name for owner in ours) if ours[1:] else (),
        }
    if change.kind == "datasheet" and change.change == "changed":
        fields = tuple(field for field in change.fields if _is_carried(field, change, armies))
        if not fields:
            return None
        if fields != change.fields:
            summary = f"{change.name}: {'; '.join(field.summary for field in fields)}."
            verdicts = {field.verdict for field in fields} - {None}
            verdict = "mixed" if len(verdicts) > 1 else next(iter(verdicts), None)
            update |= {"fields": fields, "summary": summary, "verdict": verdict}
    return change.model_copy(update=update)


def _is_carried(field: FieldChange, change: Change, armies: tuple[Army, Army]) -> bool:
    if not field.path.startswith("weapons["):
        return True
    ids = change.old_id, change.new_id
    units = [
        u for army, id in zip(armies, ids, strict=True) for u in army.units if id and u.datasheet_id == id
    ]
    weapon = stem(
        field.path.removeprefix("weapons[").rpartition("]")[0].partition(" – ")[0].partition(" (")[0]
    )
    return any(weapon == stem(item.name) for unit in units for item in unit.wargear)

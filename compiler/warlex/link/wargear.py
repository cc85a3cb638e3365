"""Checks the wargear that a source lists against the profiles and abilities that the datasheet has."""

from collections.abc import Collection, Iterable

from warlex.link.findings import Findings, listed
from warlex.link.spelling import singular_key
from warlex.model.raw import RawDatasheet
from warlex.model.records import WeaponRecord


def find_unknown_weapons(
    raws: list[RawDatasheet],
    weapons: Iterable[WeaponRecord],
    all_weapons: Collection[str],
    findings: Findings,
) -> tuple[str, ...]:
    """The listed wargear that has no profile. `all_weapons` has the key of each weapon of the snapshot."""
    items = {singular_key(item.name): item for raw in raws for item in raw.wargear}
    profiles = {singular_key(weapon.name): weapon.name for weapon in weapons}
    abilities = {singular_key(rule.name) for raw in raws for rule in raw.rules if rule.name}
    # An ability accounts for an item, unless other datasheets show that the item is a weapon too.
    missing = [
        item
        for key, item in items.items()
        if key not in profiles and (key not in abilities or key in all_weapons)
    ]
    if not missing:
        return ()
    names = listed(item.name for item in missing)
    unlisted = [name for key, name in profiles.items() if key not in items]
    if len(unlisted) >= len(missing):
        message = f"its wargear list has {names} where its profiles have {listed(unlisted)}"
        findings.warn("weapon_name_mismatch", message, missing[0].place)
        return ()
    findings.warn("missing_profile", f"no source gives a profile for {names}", missing[0].place)
    return tuple(sorted(item.name for item in missing))

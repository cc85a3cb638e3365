"""Weapon profiles."""

from dataclasses import dataclass

from warlex.link.cells import Cells
from warlex.link.findings import Findings, listed
from warlex.link.ids import Ids, id_under
from warlex.link.source_records import SourceRecord, cluster, grouped, places
from warlex.link.spelling import name_key
from warlex.lower.values import parse_weapon_ability
from warlex.model.base import Place
from warlex.model.raw import RawWeapon
from warlex.model.records import WeaponRecord
from warlex.model.values import Dice, OtherWeaponAbility, WeaponAbility

_NUMBERS = ("range", "skill", "ap")
_QUANTITIES = ("attacks", "strength", "damage")


@dataclass(slots=True)
class _Row:
    """One source's row, typed."""

    numbers: tuple[int | None, ...]
    quantities: tuple[int | Dice | None, ...]
    abilities: tuple[WeaponAbility | OtherWeaponAbility, ...]
    printed: dict[str, str]
    place: Place

    @property
    def content(self) -> str:
        return " ".join(
            map(str, (*self.numbers, *self.quantities, *self.abilities, self.printed.get("dice")))
        )


def merge_weapons(
    source_records: list[SourceRecord[RawWeapon]], ids: Ids, owner: Findings
) -> tuple[WeaponRecord, ...]:
    """Every profile that any source gives the owner, in the order of the preferred source."""
    weapons = []
    origins = {source_record.origin for source_record in source_records}
    named = grouped(
        source_records, lambda s: (s.raw.kind, name_key(s.raw.name), name_key(s.raw.profile or ""))
    )
    for same_name in named.values():
        raw = same_name[0].raw
        title = f"{raw.name} – {raw.profile}" if raw.profile else raw.name
        rows = [SourceRecord(_read(seen.raw, owner.part(title)), seen.origin) for seen in same_name]
        profiles = cluster(rows, lambda row: row.content, _similarity)
        if len(profiles) > 1:
            profiles.sort(key=lambda rows: rows[0].raw.content)
        for profile in profiles:
            findings = owner.part(title, ids.take(id_under(owner.record_id, raw.kind, raw.name, raw.profile)))
            weapons.append(_merge(raw, profile, findings))
            if lacking := origins - {row.origin for row in profile}:
                message = f"the weapon is not in {listed(origin.path for origin in lacking)}"
                findings.warn("conflict", message, profile[0].raw.place)
    return tuple(weapons)


def _read(raw: RawWeapon, findings: Findings) -> _Row:
    cells = Cells(findings, raw.place, {"dice": raw.dice.strip()} if raw.dice else {})
    reach = None if (raw.range or "").strip().lower() == "melee" else raw.range
    numbers = (cells.number("range", reach), cells.number("skill", raw.skill), cells.number("ap", raw.ap))
    quantities = tuple(cells.quantity(name, getattr(raw, name)) for name in _QUANTITIES)
    abilities = {str(ability): ability for ability in map(parse_weapon_ability, raw.abilities)}
    return _Row(numbers, quantities, tuple(abilities[a] for a in sorted(abilities)), cells.printed, raw.place)


def _similarity(one: _Row, other: _Row) -> float:
    cells = zip((*one.numbers, *one.quantities), (*other.numbers, *other.quantities), strict=True)
    return sum(a == b for a, b in cells)


def _merge(raw: RawWeapon, profile: list[SourceRecord[_Row]], findings: Findings) -> WeaponRecord:
    rows = [source_record.raw for source_record in profile]
    reach, skill, ap = (
        findings.pick(name, [(row.numbers[column], row.place) for row in rows])
        for column, name in enumerate(_NUMBERS)
    )
    attacks, strength, damage = (
        findings.pick(name, [(row.quantities[column], row.place) for row in rows])
        for column, name in enumerate(_QUANTITIES)
    )
    abilities = findings.pick("abilities", [(row.abilities, row.place) for row in rows], show=listed) or ()
    for ability in abilities:
        if isinstance(ability, OtherWeaponAbility):
            message = f"[{ability}] is not a weapon ability of the core rules, and is kept by name"
            findings.warn("unknown_weapon_ability", message, rows[0].place)
    return WeaponRecord(
        id=findings.record_id,
        name=raw.name,
        profile=raw.profile,
        kind=raw.kind,
        range=reach,
        attacks=attacks,
        skill=skill,
        strength=strength,
        ap=ap,
        damage=damage,
        abilities=abilities,
        printed=rows[0].printed,
        provenance=places(profile),
    )

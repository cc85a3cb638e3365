"""Changes to stat lines and weapons."""

from collections.abc import Iterator, Sequence

from warlex.diff.changes import FieldChange
from warlex.diff.fields import (
    HIGHER,
    LOWER,
    Value,
    member_changes,
    presence_change,
    rename,
    value_change,
    within,
)
from warlex.diff.pairing import Pairing
from warlex.diff.words import name_likeness, singular, spelling
from warlex.model.records import ModelRecord, WeaponRecord
from warlex.model.values import WeaponAbility

# Each column with its heading, its unit and the direction that suits the owner.
_Columns = dict[str, tuple[str, str, int]]
_MODEL: _Columns = {
    "move": ("M", '"', HIGHER),
    "toughness": ("T", "", HIGHER),
    "save": ("Sv", "+", LOWER),
    "wounds": ("W", "", HIGHER),
    "leadership": ("Ld", "+", LOWER),
    "oc": ("OC", "", HIGHER),
}
_WEAPON: _Columns = {
    "range": ("range", '"', HIGHER),
    "attacks": ("A", "", HIGHER),
    "skill": ("skill", "+", LOWER),
    "strength": ("S", "", HIGHER),
    "ap": ("AP", "", LOWER),
    "damage": ("D", "", HIGHER),
}


def model_changes(olds: Sequence[ModelRecord], news: Sequence[ModelRecord]) -> Iterator[FieldChange]:
    pairing = Pairing(olds, news, lambda model: model.name)
    pairing.by_key("spelling", lambda model: spelling(model.name), lambda a, b: _agreement(a, b, _MODEL))
    pairing.by_score("near_name", lambda a, b: _near(name_likeness(a.name, b.name), _agreement(a, b, _MODEL)))
    pairing.by_key("contents", lambda model: _cells(model, _MODEL))
    pairing.only_one()
    for pair in pairing.pairs:
        label = pair.new.name if max(len(olds), len(news)) > 1 else ""
        fields = (*_cell_changes(pair.old, pair.new, _MODEL), *_invulnerable_changes(pair.old, pair.new))
        yield from within(f"models[{pair.new.name}]", label, fields)
    for models, own, gained in ((pairing.old, olds, False), (pairing.new, news, True)):
        # Some sources give models with the same stats a line each, and others one line.
        paired = {_cells(model, _MODEL) for model in own if model not in models}
        for model in models:
            if _cells(model, _MODEL) not in paired:
                yield presence_change("models", f"a stat line for {model.name}", model.name, gained=gained)


def _invulnerable_changes(old: ModelRecord, new: ModelRecord) -> Iterator[FieldChange]:
    if old.invulnerable_saves is None or new.invulnerable_saves is None:
        return
    before, after = (
        {save.against: save.value for save in sorted(saves, key=lambda save: -save.value)}
        for saves in (old.invulnerable_saves, new.invulnerable_saves)
    )
    for against in sorted(before.keys() | after.keys(), key=str):
        path = f"invulnerable[{against}]" if against else "invulnerable"
        label = f"invulnerable save against {against} attacks" if against else "invulnerable save"
        if against in before and against in after:
            yield from value_change(path, label, before[against], after[against], good=LOWER, unit="+")
        else:
            value, gained = (before | after)[against], against in after
            field = presence_change(path, f"a {value}+ {label}", value, gained=gained)
            yield field.model_copy(update={"verdict": "better" if gained else "worse"})


def weapon_changes(olds: Sequence[WeaponRecord], news: Sequence[WeaponRecord]) -> Iterator[FieldChange]:
    def agreement(a: WeaponRecord, b: WeaponRecord) -> float:
        return _agreement(a, b, _WEAPON) + (_abilities(a) == _abilities(b)) / 10

    def near(a: WeaponRecord, b: WeaponRecord) -> float:
        return _near(name_likeness(_title(a), _title(b)), agreement(a, b)) if a.kind == b.kind else 0

    pairing = Pairing(_distinct(olds), _distinct(news), _title)
    pairing.by_key("spelling", lambda weapon: (weapon.kind, spelling(_title(weapon))), agreement)
    pairing.by_score("near_name", near)
    pairing.by_key("contents", _weapon_values)
    for pair in sorted(pairing.pairs, key=lambda pair: (pair.new.kind != "ranged", _title(pair.new))):
        old, new = pair.old, pair.new
        path = f"weapons[{_title(new)}]"
        if singular(_title(old)) != singular(_title(new)):
            yield rename(f"{path}.name", _title(old), _title(new))
        abilities = member_changes("abilities", _abilities(old), _abilities(new))
        yield from within(path, _title(new), (*_cell_changes(old, new, _WEAPON), *abilities))
    for weapons, gained in ((pairing.old, False), (pairing.new, True)):
        for weapon in sorted(weapons, key=_title):
            label = f"the {weapon.kind} weapon {_title(weapon)}"
            yield presence_change("weapons", label, _title(weapon), gained=gained)


def _title(weapon: WeaponRecord) -> str:
    return f"{weapon.name} – {weapon.profile}" if weapon.profile else weapon.name


def _weapon_values(weapon: WeaponRecord) -> tuple[object, ...]:
    return weapon.kind, *_cells(weapon, _WEAPON), *sorted(_abilities(weapon).values())


def _distinct(weapons: Sequence[WeaponRecord]) -> list[WeaponRecord]:
    return list({(spelling(_title(weapon)), _weapon_values(weapon)): weapon for weapon in weapons}.values())


def _abilities(weapon: WeaponRecord) -> dict[str, str]:
    """Each ability by what stays when its number changes."""
    return {
        f"{ability.name} {ability.against}"
        if isinstance(ability, WeaponAbility)
        else spelling(ability.name): f"[{str(ability).upper()}]"
        for ability in weapon.abilities
    }


def _cells(row: ModelRecord | WeaponRecord, columns: _Columns) -> tuple[Value, ...]:
    """A row's values, with a dash for each that is printed as none: sources write that in several ways."""
    values = ((column, getattr(row, column)) for column in columns)
    return tuple("-" if value is None and column in row.printed else value for column, value in values)


def _cell_changes(
    old: ModelRecord | WeaponRecord, new: ModelRecord | WeaponRecord, columns: _Columns
) -> Iterator[FieldChange]:
    for column, before, after in zip(columns, _cells(old, columns), _cells(new, columns), strict=True):
        label, unit, good = columns[column]
        if isinstance(new, WeaponRecord) and column == "skill":
            label = "BS" if new.kind == "ranged" else "WS"
        # Exports have printed an Objective Control of nothing in both ways.
        if column != "oc" or {before, after} != {"-", 0}:
            yield from value_change(column, label, before, after, good=good, unit=unit)


def _agreement(old: ModelRecord | WeaponRecord, new: ModelRecord | WeaponRecord, columns: _Columns) -> float:
    return sum(a == b for a, b in zip(_cells(old, columns), _cells(new, columns), strict=True)) / len(columns)


def _near(name: float, agreement: float) -> float:
    return name + agreement if name >= 0.75 and name + agreement >= 1.3 else 0
